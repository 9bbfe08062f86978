import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";

export function certify(folder, name, ...more) {
  const [cert, key] = ["cert.pem", "key.pem"].map((file) => join(folder, file));
  const how = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split(" ");
  execFileSync("openssl", [...how, "-subj", `/CN=${name}`, "-out", cert, "-keyout", key, ...more], { stdio: "ignore" });
  return { cert, key };
}

export async function listen(harness, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  harness.defer(() => server.close());
  return server;
}

export async function freePorts(harness, count) {
  const servers = await Promise.all(Array.from({ length: count }, () => listen(harness)));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Runs a program until the test ends, and waits for it to print `ready`. */
export async function startProgram(harness, program, args, env, ready) {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  harness.defer(() => child.kill() && exited);
  let output = "";
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (more) => {
        output += more;
        if (output.includes(ready)) resolve();
      });
    child.on("close", () => reject(new Error(output)));
  });
  return child;
}
