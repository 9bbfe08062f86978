// 200 ordinary clients play while 200 others flood, stall, send garbage and reconnect, all on a server of its own.
// `node bench/abuse.mjs [SECONDS]` needs Linux.
import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, setup } from "../web/tests/support/build.js";
import { Harness } from "../web/tests/support/harness.js";

const [SECONDS, CLIENTS, READINGS] = [Number(process.argv[2] ?? 180), 200, 6];
const VERSION = Number(
  /VERSION: u32 = (\d+)/.exec(readFileSync(join(ROOT, "crates/core/protocol/src/lib.rs"), "utf8"))[1],
);
const UPGRADE = `GET /play HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${"A".repeat(22)}==\r\n\r\n`;
/** The protocol's messages, as bytes. */
const HELLO = [0, VERSION, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0];
const READY = [1, 0];
const CHAT = [3, 100, ...Buffer.alloc(100, "x")];
const PLAYERS = [9, 0];

/** Each misbehaves on one connection, and is started again when that has closed. */
const VICES = {
  "floods chat": (socket) => flood(socket, frame(CHAT)),
  "floods requests": (socket) => flood(socket, frame(PLAYERS)),
  "floods pings": (socket) => flood(socket, frame([], 0x89)),
  "never reads": async (socket) => {
    await enter(socket);
    socket.pause();
    for (let second = 0; second < 45 && socket.writable; second++) await sleep(1000, socket.write(frame(PLAYERS)));
  },
  "never finishes its request": async (socket) => {
    for (const letter of UPGRADE) if (socket.writable) await sleep(1000, socket.write(letter));
  },
  "sends garbage messages": async (socket) => {
    await enter(socket);
    while (socket.writable) await sleep(20, socket.write(frame([randomInt(12), ...randomBytes(randomInt(20))])));
  },
  "sends garbage bytes": (socket) => sleep(100, socket.write(`${randomInt(2) ? UPGRADE : ""}${randomBytes(5000)}`)),
  "joins and vanishes": async (socket) => sleep(randomInt(500), await enter(socket)),
};

setup();
const harness = new Harness();
try {
  const world = harness.world({
    "world.toml": "",
    "maps/field.toml": "terrain.size = 400\nstart.radius = 50\nmax_players = 5000",
  });
  // All clients have one address, whose limits would turn the ordinary ones away with the rest.
  const { port, child } = await harness.serve(world, "serve", "--max-per-address", "1000000");
  const metric = async (/** @type {string} */ name) =>
    Number(
      new RegExp(`^holm_${name}\\S* (.*)`, "m").exec(await (await fetch(`http://127.0.0.1:${port}/metrics`)).text())[1],
    );
  const bots = harness.run("bots", `http://127.0.0.1:${port}/`, "--count", `${CLIENTS}`, "--seconds", `${SECONDS}`);
  bots.stdout.pipe(process.stdout);
  const exited = once(bots, "exit");
  while ((await metric("players")) < CLIENTS) await sleep(50);

  const probe = connect(port, "127.0.0.1");
  await Promise.race([enter(probe), once(probe, "close")]);
  while (probe.writable && (await metric("players")) === CLIENTS) await sleep(50);
  if (!probe.writable) throw new Error("the server refuses this file's messages: has the protocol changed?");
  probe.destroy();

  const connections = Object.fromEntries(Object.keys(VICES).map((name) => [name, 0]));
  for (let index = 0; index < CLIENTS; index++) {
    void misbehave(
      port,
      Object.keys(VICES)[index % Object.keys(VICES).length],
      connections,
      () => bots.exitCode !== null,
    );
  }
  for (let reading = 1; reading <= READINGS; reading++) {
    await sleep((SECONDS * 1000) / READINGS - 200);
    const kib = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1];
    console.log(
      `${Math.round((reading * SECONDS) / READINGS)} s: ${(kib / 1024).toFixed(1)} MiB, ${await metric("players")} avatars`,
    );
  }
  [process.exitCode] = await exited;
  console.log("connections made by each kind:", connections, "crashes:", await metric("crashes_total"));
} finally {
  await harness.close();
}

/** @type {(port: number, vice: string, counts: Record<string, number>, isOver: () => boolean) => Promise<void>} */
async function misbehave(port, vice, counts, isOver) {
  while (!isOver()) {
    const socket = connect(port, "127.0.0.1")
      .on("error", () => {})
      .resume();
    counts[vice]++;
    await Promise.race([VICES[vice](socket), new Promise((resolve) => socket.on("close", resolve))]).catch(() => {});
    socket.destroy();
    await sleep(randomInt(200));
  }
}

async function enter(/** @type {import("node:net").Socket} */ socket) {
  for (const bytes of [UPGRADE, frame(HELLO), frame(READY)]) {
    socket.write(bytes);
    await once(socket, "data");
  }
}

/** @type {(socket: import("node:net").Socket, bytes: Buffer) => Promise<void>} */
async function flood(socket, bytes) {
  await enter(socket);
  const many = Buffer.alloc(bytes.length * 1000, bytes);
  while (socket.writable) await sleep(0, await new Promise((resolve) => socket.write(many, resolve)));
}

/** A short WebSocket frame, with a mask of zeros. */
function frame(/** @type {number[]} */ bytes, head = 0x82) {
  return Buffer.from([head, 0x80 | bytes.length, 0, 0, 0, 0, ...bytes]);
}
