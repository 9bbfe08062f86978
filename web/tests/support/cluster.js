import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "./build.js";

/** Empty if there is no PostgreSQL or no NATS. */
export const XTASK = process.env.HOLM_XTASK ?? join(ROOT, "target/debug/xtask");

/** Three nodes that know of each other, and the process ids of their services. */
export async function startCluster(harness, files) {
  const services = spawn(XTASK, ["services"], { stdio: ["pipe", "pipe", "inherit"] });
  harness.defer(() => services.stdin.end() && once(services, "exit"));
  const lines = createInterface(services.stdout)[Symbol.asyncIterator]();
  const flags = (await lines.next()).value.split(" ");
  const [postgres, nats] = (await lines.next()).value.match(/\d+/g);
  const [folder, nodes] = [harness.world(files), []];
  for (const name of ["one", "two", "three"]) {
    const node = await harness.serve(folder, "serve", ...flags, "--node-name", name);
    // The nodes name each other by this address.
    nodes.push({ ...node, url: `http://127.0.0.1:${node.port}/` });
  }
  for (const node of nodes) while ((await metric(node, "holm_nodes")) < 3) await sleep(50);
  return { nodes, postgres, nats };
}

export async function metric({ url }, name) {
  const lines = (await (await fetch(`${url}metrics`)).text()).split("\n");
  return Number(lines.find((line) => line.startsWith(`${name} `)).split(" ")[1]);
}
