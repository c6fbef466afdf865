// A person at a browser, for the checks that sign in.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";

// installed returns a program's path. Without it the test is skipped, but not in CI.
export function installed(t, name) {
  try {
    return execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
  } catch {
    assert.notEqual(process.env.CI, "true", `${name} is not on PATH`);
    t.skip(`${name} is not on PATH`);
  }
}

// browser starts a Chromium that can reach only loopback.
export async function browser(t, executablePath) {
  const args = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"];
  const started = await chromium.launch({ executablePath, args });
  t.after(() => started.close());
  return started;
}

// listen serves on a free loopback port until the test ends, and returns the port.
export async function listen(t, handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.close(), server.closeAllConnections()));
  return server.address().port;
}

// freePort is for a program that cannot pick its own.
export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

// approve goes through both pages with scripts off, and returns where it ends.
export async function approve(chrome, url, access = "Read and write") {
  const page = await chrome.newPage({ javaScriptEnabled: false });
  await page.goto(String(url));
  await page.getByRole("radio", { name: access }).check();
  await page.getByRole("button", { name: "Continue to Origin" }).click();
  await page.getByRole("button", { name: "Confirm" }).click();
  await page.waitForURL((at) => at.pathname === "/callback");
  return new URL(page.url());
}
