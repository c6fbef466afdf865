// The official conformance scenarios that apply to a server with only tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import { here, origin, run, serve, withHeaders } from "./rig.js";

const scenarios = {
  "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
  "2026-07-28": [
    "server-stateless",
    "tools-list",
    "caching",
    "http-header-validation",
    "server-sse-multiple-streams",
    "input-required-result-unsupported-methods",
    "dns-rebinding-protection",
  ],
};

// This scenario calls the first tool listed, with no arguments.
const narrowing = { "http-header-validation": { "X-MCP-Tools": "list_namespaces" } };

test("conformance scenarios", async (t) => {
  const box = await origin(t);
  const server = await serve(t, box);
  for (const [revision, names] of Object.entries(scenarios)) {
    for (const name of names) {
      await t.test(`${revision} ${name}`, async (t) => {
        // The runner cannot send a token itself.
        const url = await withHeaders(t, server, { Authorization: `Bearer ${box.tokens.user}`, ...narrowing[name] });
        const { status, stdout, stderr } = await run(t, "conformance", [
          ...["server", "--url", url, "--spec-version", revision, "--scenario", name],
          ...["--expected-failures", here("expected-failures.yml")],
        ]);
        assert.equal(status, 0, stdout + stderr);
        assert.match(stdout, /^Passed: [1-9]/m, "a scenario that checks nothing must not pass");
        t.diagnostic(stdout.match(/^Passed: .*/m)[0]);
      });
    }
  }
});
