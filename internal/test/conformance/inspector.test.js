// The Inspector's check that every tool's schemas are portable between clients.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { here, origin, run, serve } from "./rig.js";

const everyTool = new Set(readdirSync(here("../../../generated/tools/definitions")).map((file) => basename(file, ".json")));

for (const era of ["legacy", "modern"]) {
  test(`Inspector --strict, ${era} protocol`, async (t) => {
    const box = await origin(t);
    const url = await serve(t, box);
    const checked = new Set();
    for (const kind of ["user", "installation", "app"]) {
      const { status, stdout, stderr } = await run(t, "mcp-inspector", [
        ...["--cli", url, "--transport", "http", "--protocol-era", era, "--method", "tools/list", "--strict"],
        ...["--header", `Authorization: Bearer ${box.tokens[kind]}`, "--stored-auth-only"],
      ]);
      assert.equal(status, 0, stderr);
      assert.equal(stderr, "", "the Inspector has warnings");
      JSON.parse(stdout).tools.forEach((tool) => checked.add(tool.name));
    }
    assert.deepEqual(checked, everyTool);
    t.diagnostic(`${checked.size} tools checked`);
  });
}
