// One Chromium page speaks and another listens, on loopback and then across a link that loses packets.
// `node bench/voice.mjs [SECONDS]`
import { createSocket } from "node:dgram";
import { setTimeout as sleep } from "node:timers/promises";
import { setup } from "../web/tests/support/build.js";
import { Harness, until } from "../web/tests/support/harness.js";
import * as speech from "../web/tests/support/speech.js";

const SECONDS = Number(process.argv[2] ?? 30);
const LINKS = {
  "WebSocket, loopback": { transport: "websocket" },
  "WebTransport, loopback": { transport: "any" },
  "WebTransport, 5% loss at 150 ms": { transport: "any", loss: 0.05, roundTripMs: 150 },
};
const BUDGETS = { mouthToEarMs: 200, gapMs: 120 };
/** The speech is never quieter than five times this, so any 10 ms below it is part of a gap. */
const SILENCE = 0.004;

setup();
const results = {};
for (const [name, link] of Object.entries(LINKS)) {
  const harness = new Harness();
  results[name] = await measure(harness, link).finally(() => harness.close());
}
console.table(results);
const [socket, datagrams, lossy] = Object.values(results);
const slowest = Math.max(socket["median mouth to ear, ms"], datagrams["median mouth to ear, ms"]);
process.exitCode = Number(!(slowest < BUDGETS.mouthToEarMs && lossy["longest gap, ms"] <= BUDGETS.gapMs));

/** @typedef {{ transport: string, loss?: number, roundTripMs?: number }} Link */

/** @type {(harness: Harness, link: Link) => Promise<Record<string, number>>} */
async function measure(harness, link) {
  speech.useMicrophone(harness, speech.synthesise(SECONDS + 30));
  const { port } = await harness.serve(
    harness.world({ "world.toml": "voice = true", "maps/field.toml": "terrain.size = 50\nstart.radius = 1" }),
  );
  const [speaker, listener] = [await open(harness, port, link, "Ann"), await open(harness, port, link, "Bob")];
  await speaker.getByRole("button", { name: "Microphone" }).click();
  await until(listener, () => taps.ear && holm.voice().hearing.length > 0);
  await speech.takeSound(listener, "ear");
  await sleep(SECONDS * 1000);
  await listener.evaluate(() => taps.ear.context.suspend());
  const [ear, mouth] = [await speech.takeSound(listener, "ear"), await speech.takeSound(speaker, "mouth")];
  const seconds = speech.locateSeconds(speech.spectrum(ear), speech.spectrum(mouth));
  const delays = seconds.map(({ shiftMs }) => ear.startMs - mouth.startMs - shiftMs + ear.deviceMs + mouth.deviceMs);
  let [gap, longest] = [0, 0];
  for (let at = 0; at + 480 < ear.samples.length; at += 480) {
    gap = speech.loudness(ear.samples.subarray(at, at + 480)) < SILENCE ? gap + 10 : 0;
    longest = Math.max(longest, gap);
  }
  return {
    "median mouth to ear, ms": Math.round(median(delays)),
    "of which devices, ms": Math.round(ear.deviceMs + mouth.deviceMs),
    "longest gap, ms": longest,
    "median likeness": Number(median(seconds.map((it) => it.likeness)).toFixed(2)),
  };
}

/** @type {(values: number[]) => number} */
function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** A handshake that loses packets may fall back on a WebSocket, and is then made again. */
async function open(
  /** @type {Harness} */ harness,
  /** @type {number} */ port,
  /** @type {Link} */ link,
  /** @type {string} */ name,
) {
  for (let tries = 1; tries <= 10; tries++) {
    const page = await harness.page({ bypassCSP: true });
    await page.addInitScript(speech.tapSound);
    if (link.loss) {
      await page.route("**/datagrams", (route) => divert(harness, route, link));
      // A page judges how long to wait for WebTransport by its WebSocket, which takes two round trips to open.
      await page.routeWebSocket("**/play", (socket) =>
        sleep(2 * link.roundTripMs).then(() => socket.connectToServer()),
      );
    }
    await page.goto(`http://127.0.0.1:${port}/?name=${name}&quality=none&transport=${link.transport}`);
    await page.getByRole("button", { name: "Voice settings" }).click();
    await page.getByLabel("Reduce echo and noise").uncheck();
    await until(page, () => holm.stats().snapshots > 10);
    if (link.transport === "websocket" || (await page.evaluate(() => holm.stats().datagrams)) > 0) return page;
    await page.close();
  }
  throw new Error("WebTransport never connected");
}

/** Sends a page's WebTransport through a relay that delays and drops packets, each way. */
async function divert(
  /** @type {Harness} */ harness,
  /** @type {any} */ route,
  /** @type {Link} */ { loss = 0, roundTripMs = 0 },
) {
  const [offer, relay] = [await (await route.fetch()).json(), createSocket("udp4")];
  const server = Number(new URL(offer.url).port);
  let [client, isOpen] = [0, true];
  relay.on("message", (packet, { port }) => {
    if (port !== server) client = port;
    if (Math.random() < loss) return;
    setTimeout(() => isOpen && relay.send(packet, port === server ? client : server, "127.0.0.1"), roundTripMs / 2);
  });
  await new Promise((resolve) => relay.bind(0, "127.0.0.1", resolve));
  harness.defer(() => {
    isOpen = false;
    relay.close();
  });
  await route.fulfill({ json: { ...offer, url: `https://127.0.0.1:${relay.address().port}/play` } });
}
