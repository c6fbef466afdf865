// The official TypeScript client, which validates each result, a failure's too,
// against the outputSchema that it last listed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { origin, program, serve } from "./rig.js";
import { tour } from "./tour.js";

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
    const [listed, called] = [new Set(), new Set()];
    const clients = {};
    const callers = {};

    for (const [kind, token] of Object.entries(box.tokens)) {
      const client = (clients[kind] = new Client({ name: "conformance", version: "1" }));
      t.after(() => client.close());
      await client.connect(transportFor(token));
      const offered = (await client.listTools()).tools.map((tool) => tool.name);
      offered.forEach((tool) => listed.add(tool));
      callers[kind] = async (tool, args) => {
        assert.ok(offered.includes(tool), `${tool} is not listed for ${kind}, so its result would go unvalidated`);
        const result = await client.callTool({ name: tool, arguments: args });
        assert.ok(!result.isError, `${tool}: ${result.content[0].text}`);
        called.add(tool);
        return JSON.parse(result.content[0].text);
      };
    }

    await tour(callers);
    t.diagnostic(`${called.size} of ${listed.size} tools called`);

    const failure = await clients.user.callTool({ name: "get_repository", arguments: { owner: "acme", name: "missing" } });
    assert.equal(failure.isError, true);
    assert.equal(failure.structuredContent.data.category, "not_found");
  });
}
