// Starts the built programs for the checks: a sandbox, and a server in front of it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export const here = (path) => join(import.meta.dirname, path);
export const program = here("../../../bin/origin-mcp");

// No child sees the user's credentials, proxies or settings.
const bare = { PATH: process.env.PATH };

// start runs a server until the test ends, and returns the JSON that it prints first.
async function start(t, command, args, stream, env) {
  const child = spawn(command, [...args, "--listen", "127.0.0.1:0"], { env: { ...bare, ...env } });
  const closed = once(child, "close");
  t.after(() => (child.kill(), closed));
  const [line] = await Promise.race([
    once(createInterface({ input: child[stream] }), "line"),
    closed.then(([status]) => Promise.reject(new Error(`${command} exited with ${status}`))),
  ]);
  return JSON.parse(line);
}

// origin returns a fresh sandbox's credentials, and the flags that offer every tool on it.
export async function origin(t, ...flags) {
  const box = await start(t, here("../../../bin/origin-sandbox"), ["--json", "--no-live-demo", ...flags], "stdout");
  return { ...box, flags: ["--origin-url", box.url, "--toolsets", "all", "--attachment-hosts", "127.0.0.1", "--commit-author", "Author <author@acme.example>"] };
}

// serve returns the MCP endpoint of a new server.
export async function serve(t, box, env) {
  return (await start(t, program, ["serve", ...box.flags], "stderr", env)).url;
}

// withHeaders returns the URL of a proxy that adds headers and changes nothing else.
export async function withHeaders(t, url, headers) {
  const proxy = createServer((incoming, outgoing) => {
    const options = { method: incoming.method, headers: [...incoming.rawHeaders, ...Object.entries(headers).flat()] };
    const forwarded = request(url, options, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.rawHeaders)));
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

// run runs an installed checker in a home of its own, with no browser or keychain.
// onLine is given each line of its output as it comes.
export async function run(t, checker, args, onLine = () => {}) {
  const home = mkdtempSync(join(tmpdir(), "conformance-"));
  t.after(() => rmSync(home, { recursive: true }));
  const env = { ...bare, HOME: home, NO_COLOR: "1", MCP_AUTO_OPEN_ENABLED: "false", MCP_INSPECTOR_SECRET_STORE: "memory" };
  const child = spawn(here(`node_modules/.bin/${checker}`), args, { cwd: home, env, stdio: ["ignore", "pipe", "pipe"] });
  createInterface({ input: child.stdout }).on("line", onLine);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}
