// Signing in: the official TypeScript client and conformance scenarios, each with
// Chromium as the person, and the pages themselves. SCREENSHOTS=DIR keeps pictures.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import axe from "axe-core";
import { approve, browser, freePort, installed, listen } from "./person.js";
import { origin, run, serve } from "./rig.js";

async function redis(t, program) {
  const port = await freePort();
  const child = spawn(program, ["--bind", "127.0.0.1", "--port", port, "--save", ""]);
  const closed = once(child, "close");
  t.after(() => (child.kill(), closed));
  for await (const line of createInterface({ input: child.stdout })) {
    if (line.includes("Ready to accept connections")) return `redis://127.0.0.1:${port}`;
  }
  throw new Error("redis-server did not start");
}

// replicas returns the URL of a balancer that never sends two requests running to
// the same one. It is another site than the sandbox, as cookies see it.
async function replicas(t, box, redisURL) {
  const urls = [];
  const port = await listen(t, (incoming, outgoing) => {
    urls.reverse();
    const options = { method: incoming.method, path: incoming.url, headers: incoming.rawHeaders };
    const forwarded = request(urls[0], options, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.rawHeaders)));
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  const flags = [...box.flags, "--public-url", `http://localhost:${port}`, "--redis-url", redisURL];
  const env = { ORIGIN_APP_ID: box.appId, ORIGIN_INSTALLATION_ID: box.installationId, ORIGIN_APP_PRIVATE_KEY: box.appPrivateKey };
  urls.push(await serve(t, { flags }, env), await serve(t, { flags }, env));
  return `http://localhost:${port}/mcp`;
}

// A Provider is what the SDK asks an application to keep.
class Provider {
  constructor(redirectUrl) {
    this.redirectUrl = redirectUrl;
    this.clientMetadata = { client_name: "TypeScript SDK", redirect_uris: [redirectUrl] };
  }
  clientInformation = () => this.client;
  saveClientInformation = (client) => void (this.client = client);
  tokens = () => this.saved;
  saveTokens = (tokens) => void (this.saved = tokens);
  codeVerifier = () => this.verifier;
  saveCodeVerifier = (verifier) => void (this.verifier = verifier);
  redirectToAuthorization = (url) => void (this.authorizationUrl = url);
}

async function signInAndRefresh(t, chrome, url, callback) {
  const authProvider = new Provider(callback);
  const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
  const client = new Client({ name: "conformance", version: "1" });
  t.after(() => client.close());
  const refused = transport();
  await assert.rejects(client.connect(refused), UnauthorizedError);
  await refused.finishAuth((await approve(chrome, authProvider.authorizationUrl)).searchParams.get("code"));
  await client.connect(transport());
  await client.listTools();

  const refreshTokens = new Set();
  for (let round = 0; round < 3; round++) {
    const result = await client.callTool({ name: "list_repositories", arguments: { owner: "acme", filter: "web" } });
    assert.equal(result.structuredContent.repositories[0].fullName, "acme/web");
    refreshTokens.add(authProvider.saved.refresh_token);
    authProvider.saved.access_token += "-spoilt"; // This client refreshes on a 401.
  }
  assert.equal(refreshTokens.size, 3);
}

async function register(issuer, name, redirect) {
  const reply = await fetch(`${issuer}/oauth/register`, { method: "POST", body: JSON.stringify({ client_name: name, redirect_uris: [redirect] }) });
  return (await reply.json()).client_id;
}

test("OAuth", async (t) => {
  const executable = installed(t, "chromium");
  if (!executable) return;
  const [chrome, box] = await Promise.all([browser(t, executable), origin(t, "--oauth")]);
  const callback = `http://127.0.0.1:${await listen(t, (_, reply) => reply.end("Back at the client."))}/callback`;

  await t.test("TypeScript SDK, one server", (t) => signInAndRefresh(t, chrome, `${box.url}/mcp`, callback));

  await t.test("TypeScript SDK, two replicas", async (t) => {
    const server = installed(t, "redis-server");
    if (server) await signInAndRefresh(t, chrome, await replicas(t, box, await redis(t, server)), callback);
  });

  await t.test("conformance scenarios", async (t) => {
    const id = await register(box.url, "Conformance", "http://127.0.0.1/callback");
    const args = ["authorization", "--url", box.url, "--client-id", id, "--resource", `${box.url}/mcp`, "--port", await freePort()];
    let approved;
    const { status, stdout, stderr } = await run(t, "conformance", args, (line) => {
      if (line.startsWith(`${box.url}/oauth/authorize?`)) approved = approve(chrome, line);
    });
    await approved;
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /authorization-server-metadata-endpoint: [1-9]\d* passed, 0 failed/);
    assert.match(stdout, /authorization-code-grant: [1-9]\d* passed, 0 failed/);
  });

  const authorizeURL = async (name, redirect, more) =>
    `${box.url}/oauth/authorize?` +
    new URLSearchParams({
      ...{ client_id: await register(box.url, name, redirect), response_type: "code", state: "s" },
      ...{ code_challenge: "c".repeat(43), code_challenge_method: "S256", ...more },
    });

  await t.test("the pages are accessible, and fit a phone", async () => {
    const pages = {
      consent: await authorizeURL("Example Editor", callback),
      "consent-site": await authorizeURL(`<img src=x>${"W".repeat(99)}`, `https://${"long-name.".repeat(9)}example/cb`, { scope: "read" }),
      problem: await authorizeURL("Example Site", "https://site.example/cb", { code_challenge: "" }),
      origin: `${box.url}/codebase/apps/user-confirmation?` + new URLSearchParams({ installation_id: box.installationId, redirect_uri: callback }),
    };
    for (const [colorScheme, viewport] of Object.entries({ light: { width: 1100, height: 800 }, dark: { width: 340, height: 700 } })) {
      const page = await chrome.newPage({ colorScheme, viewport });
      const refusals = [];
      page.on("console", (message) => message.text().includes("Content Security Policy") && refusals.push(message.text()));
      for (const [name, url] of Object.entries(pages)) {
        await page.goto(url);
        assert.deepEqual(refusals, [], name);
        assert.equal(await page.locator("img, script").count(), 0, name);
        assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), `${name} scrolls sideways`);
        const { violations } = await page.evaluate(`${axe.source}; axe.run()`);
        assert.deepEqual(violations.map((v) => `${v.help}: ${v.nodes[0].html}`), [], `${name}, ${colorScheme}`);
        if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`), fullPage: true });
        refusals.length = 0; // Playwright adds a style of its own for a picture.
      }
    }
  });

  await t.test("cancelling tells the client", async () => {
    const page = await chrome.newPage({ javaScriptEnabled: false });
    await page.goto(await authorizeURL("Example Editor", callback));
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.waitForURL((at) => at.searchParams.get("error") === "access_denied" && at.searchParams.get("iss") === box.url);
  });
});
