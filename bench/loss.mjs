// Chromium on each transport at once, across a link that loses packets, between two network namespaces of its own.
// `node bench/loss.mjs [SECONDS] [WALKERS]` needs Linux, root, iproute2 and a C compiler.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXECUTABLE, setup } from "../web/tests/support/build.js";
import { Harness, until } from "../web/tests/support/harness.js";

const [LOSS, ROUND_TRIP_MS, SECONDS] = [0.05, 150, Number(process.argv[2] ?? 300)];
const [SERVER, CLIENT] = ["server", "client"].map((name) => `holm-${name}-${process.pid}`);
const ADDRESSES = { [SERVER]: "10.77.0.1", [CLIENT]: "10.77.0.2" };
const URL = `http://${ADDRESSES[SERVER]}:7700/`;
const WALKERS = Number(process.argv[3] ?? 8);

setup();
const harness = new Harness();
try {
  await connectNamespaces();
  const world = harness.world({ "world.toml": "", "maps/field.toml": "terrain.size = 400\nstart.radius = 5" });
  await once(
    start("ip", "netns", "exec", SERVER, EXECUTABLE, "serve", world, "--listen", `${ADDRESSES[SERVER]}:7700`),
    "data",
  );
  // On the server's side of the link, so that only the watcher's own losses count.
  start(
    "ip",
    "netns",
    "exec",
    SERVER,
    EXECUTABLE,
    "bots",
    URL,
    "--count",
    `${WALKERS}`,
    "--area",
    "20",
    "--seconds",
    "86400",
  );

  const flags = `--unsafely-treat-insecure-origin-as-secure=${URL} --host-resolver-rules=`;
  const chromium = join(harness.world({}), "chromium");
  const script = `#!/bin/sh\nexec ip netns exec ${CLIENT} "${process.env.HOLM_CHROMIUM ?? "chromium"}" "$@" ${flags}\n`;
  writeFileSync(chromium, script, { mode: 0o755 });
  process.env.HOLM_CHROMIUM = chromium;
  const pages = { WebSocket: await open("websocket"), WebTransport: await open("any") };
  const results = await Promise.all(Object.values(pages).map((page) => page.evaluate(watch, SECONDS)));
  console.table(Object.fromEntries(Object.keys(pages).map((name, index) => [name, results[index]])));
  const [socket, datagrams] = results.map((result) => result["freezes over 100 ms"]);
  process.exitCode = Number(!(datagrams * 10 <= socket));
} finally {
  await harness.close();
}

/** @type {(program: string, ...rest: string[]) => import("node:stream").Readable} */
function start(program, ...rest) {
  const child = spawn(program, rest, { stdio: ["ignore", "pipe", "ignore"] });
  harness.defer(() => child.kill() && once(child, "exit"));
  return child.stdout;
}

async function connectNamespaces() {
  const ip = (/** @type {string} */ line) => execFileSync("ip", line.split(" "));
  for (const name of [SERVER, CLIENT]) {
    ip(`netns add ${name}`);
    harness.defer(() => ip(`netns delete ${name}`));
  }
  const link = join(harness.world({}), "link");
  execFileSync("cc", ["-O2", "-o", link, join(import.meta.dirname, "link.c")]);
  await once(start("ip", "netns", "exec", SERVER, link, "near", "far", `${ROUND_TRIP_MS / 2}`, `${LOSS}`), "data");
  ip(`-n ${SERVER} link set far netns ${CLIENT}`);
  for (const [name, device] of [
    [SERVER, "near"],
    [CLIENT, "far"],
  ]) {
    ip(`-n ${name} address add ${ADDRESSES[name]}/24 dev ${device}`);
    for (const each of [device, "lo"]) ip(`-n ${name} link set ${each} up`);
  }
}

/** A handshake that loses packets may fall back, and is then made again. */
async function open(/** @type {string} */ transport) {
  for (let tries = 1; tries <= 10; tries++) {
    const page = await harness.join(URL, transport, `quality=none&transport=${transport}`);
    await until(page, (count) => holm.entities().length >= count && holm.stats().snapshots > 60, WALKERS);
    if (transport === "websocket" || (await page.evaluate(() => holm.stats().datagrams)) > 0) return page;
    console.log("fell back on a WebSocket");
    await page.close();
  }
  throw new Error("WebTransport never connected");
}

/** Runs in the page, which walks about meanwhile. It is frozen while none of the walkers moves at a tenth of their speed. */
async function watch(/** @type {number} */ seconds) {
  const [before, began, freezes, keys] = [holm.stats(), performance.now(), [], ["KeyW", "KeyD", "KeyS", "KeyA"]];
  const places = () =>
    new Map(
      holm
        .entities()
        .filter(({ name }) => !/^(any|websocket)/.test(name))
        .map((it) => [it.id, it.position]),
    );
  let [last, then, moved, key] = [places(), began, began, -1];
  let [snapshots, heard, stalls, delays] = [before.snapshots, began, 0, []];
  while (then < began + seconds * 1000) {
    await new Promise((resolve) => setTimeout(resolve, 16));
    const [now, next] = [performance.now(), places()];
    const metres = [...next].map(([id, [x, , z]]) =>
      Math.hypot(x - (last.get(id)?.[0] ?? x), z - (last.get(id)?.[2] ?? z)),
    );
    if (Math.max(...metres) > (0.5 * (now - then)) / 1000) {
      if (then - moved > 100) freezes.push(then - moved);
      moved = now;
    }
    const stats = holm.stats();
    if (stats.snapshots > snapshots)
      [snapshots, heard, stalls] = [stats.snapshots, now, stalls + Number(now - heard > 150)];
    delays.push(stats.delayMs);
    [last, then] = [next, now];
    if (Math.floor((now - began) / 500) === key) continue;
    dispatchEvent(new KeyboardEvent("keyup", { code: keys[key++ % 4] }));
    dispatchEvent(new KeyboardEvent("keydown", { code: keys[key % 4] }));
  }
  const since = (/** @type {string} */ name) => holm.stats()[name] - before[name];
  return {
    "freezes over 100 ms": freezes.length,
    "longest, ms": Math.round(Math.max(0, ...freezes)),
    "frozen, s": Math.round(freezes.reduce((sum, ms) => sum + ms, 0) / 100) / 10,
    "gaps over 150 ms": stalls,
    "median delay, ms": Math.round(delays.sort((a, b) => a - b)[delays.length >> 1]),
    corrections: since("corrections"),
    "snapshots/s": Math.round((since("snapshots") / seconds) * 10) / 10,
    "bytes/s in": Math.round(since("bytesIn") / seconds),
  };
}
