// The official TypeScript client, which validates each result, a failure's too,
// against the outputSchema that it last listed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { here, origin, program, serve } from "./rig.js";

const examples = JSON.parse(readFileSync(here("../../../generated/examples.json")));

const transports = {
  async HTTP(t, box) {
    const url = new URL(await serve(t, box));
    return (token) => new StreamableHTTPClientTransport(url, { requestInit: { headers: { Authorization: `Bearer ${token}` } } });
  },
  stdio: (_, box) => (token) =>
    new StdioClientTransport({ command: program, args: ["stdio", ...box.flags], env: { CURSOR_AUTH_TOKEN: token }, stderr: "ignore" }),
};

for (const [name, prepare] of Object.entries(transports)) {
  test(`TypeScript SDK over ${name}`, async (t) => {
    const box = await origin(t);
    const transportFor = await prepare(t, box);
    const [clients, listed] = [{}, {}];
    for (const [kind, token] of Object.entries(box.tokens)) {
      const client = (clients[kind] = new Client({ name: "conformance", version: "1" }));
      t.after(() => client.close());
      await client.connect(transportFor(token));
      listed[kind] = (await client.listTools()).tools.map((tool) => tool.name);
    }
    async function call(kind, tool, args) {
      assert.ok(listed[kind].includes(tool), `${tool} is not listed for ${kind}, so its result would go unvalidated`);
      const result = await clients[kind].callTool({ name: tool, arguments: args });
      assert.ok(!result.isError, `${tool}: ${result.content[0].text}`);
      return result;
    }

    // No example can name an upload, whose address depends on the sandbox's port.
    const pull = { owner: "acme", name: "web", number: 1 };
    const { body } = (await call("installationUser", "pull_request_read", pull)).structuredContent;
    const upload = await call("user", "get_pull_request_attachment", { ...pull, url: body.match(/\((http.*)\)/)[1] });
    assert.equal(upload.content[1].type, "image");

    for (const example of examples) {
      await call(example.token, example.tool, example.arguments);
    }
    t.diagnostic(`${examples.length} examples called`);

    const failure = await clients.user.callTool({ name: "get_repository", arguments: { owner: "acme", name: "missing" } });
    assert.equal(failure.isError, true);
    assert.equal(failure.structuredContent.data.category, "not_found");
  });
}
