// The page's budgets, on an emulated phone in the bundled world. Exits with 1 if any is exceeded.
import { setup } from "../web/tests/support/build.js";
import { Harness, until } from "../web/tests/support/harness.js";
import { countTextures, drag, drawNothing, paceTheStreet, watchFirstStep, watchFrames } from "./page.mjs";
import { PHONE, report, SIXTH } from "./phone.mjs";
import { go, takeHelm, tourWorld } from "./tour.mjs";

const LINK = { offline: false, latency: 100, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };
/** A time is the median of this many. */
const ROUNDS = 5;
/** Half a minute of play, by when the page's code has been compiled. */
const WARM_FRAMES = 1800;
const PLACES = {
  meadow: [
    [0, -4],
    [20, 48],
    [-60, -40],
    [140, 60],
    [-180, 170],
    [250, -230],
    [-300, -120],
    [60, 330],
  ],
  street: [
    [-24, 0],
    [-8, 0],
    [8, 0],
    [22, 0],
  ],
  sea: [
    [20, 90],
    [68, 300],
    [380, 660],
    [0, 1000],
    [-470, 770],
    [-330, 240],
    [660, 1130],
    [-410, 1250],
    [540, 130],
    [-900, 1030],
    [90, 1530],
    [950, 640],
    [-530, 1830],
    [350, 2150],
  ],
};

setup();
const harness = new Harness();
try {
  await measureLoading((await harness.serve()).url);
  const { url } = await harness.serve(tourWorld(harness));
  for (const [map, places] of Object.entries(PLACES)) await measureMap(url, map, places);
} finally {
  await harness.close();
}

/** From an empty cache, with the key that walks held from the first moment that it can be. */
async function measureLoading(/** @type {string} */ url) {
  const loads = [];
  while (loads.length < ROUNDS) {
    const page = await harness.page(PHONE);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", LINK);
    await page.addInitScript(drawNothing);
    await page.addInitScript(watchFirstStep);
    await page.goto(`${url}?name=Ann${loads.length}`, { waitUntil: "commit" });
    loads.push(await until(page, () => window.firstStep));
    await page.context().close();
  }
  const sorted = (/** @type {string} */ key) => loads.map((load) => load[key]).sort((a, b) => a - b);
  report("client code, kB", sorted("codeBytes").at(-1) / 1e3, 500);
  report("fetched before the first step, MB", sorted("bytes").at(-1) / 1e6, 2);
  report(
    `link to first step, s (median of ${sorted("seconds").map((it) => it.toFixed(2))})`,
    sorted("seconds")[ROUNDS >> 1],
    3,
  );
}

/** @type {(url: string, map: string, places: number[][]) => Promise<void>} */
async function measureMap(url, map, places) {
  const page = await harness.page(PHONE);
  await page.addInitScript(drawNothing);
  await page.addInitScript(countTextures);
  await page.goto(`${url}?name=${map}&map=${map}&quality=low`);
  await until(page, () => window.holm?.me());
  if (map === "sea") await takeHelm(page);
  const views = [];
  for (const place of places) {
    await go(page, place);
    for (let turn = 0; turn < 12; turn++) {
      // Half of the views are from as far back as the camera goes.
      if (turn % 6 === 0) await page.locator("#view").dispatchEvent("wheel", { deltaY: turn === 0 ? 5000 : -1235 });
      await page.evaluate(drag, [SIXTH, 0]);
      const [, view] = await page.evaluate(watchFrames, 2);
      views.push({ ...view, place, textureBytes: await page.evaluate(() => textureBytes()) });
    }
  }
  const heaviest = (/** @type {string} */ key) => views.reduce((a, b) => (b[key] > a[key] ? b : a));
  report(`${map}: draw calls at ${heaviest("drawCalls").place}`, heaviest("drawCalls").drawCalls, 80);
  report(`${map}: triangles at ${heaviest("triangles").place}`, heaviest("triangles").triangles, 150_000);
  report(`${map}: textures, MB`, heaviest("textureBytes").textureBytes / 1e6, 64);

  if (map === "street") await go(page, places[0]).then(() => page.evaluate(paceTheStreet));
  const beginRound = map === "street" ? async () => {} : () => setOut(page, heaviest("drawCalls").place);
  const times = await timeScript(page, beginRound);
  const what = `all script a frame at a quarter speed, ms (median of ${times.map((it) => it.toFixed(1))})`;
  report(`${map}: ${what}`, times[ROUNDS >> 1], 8);
  await page.context().close();
}

/** @type {(page: import("playwright-core").Page, place: number[]) => Promise<void>} */
async function setOut(page, place) {
  await page.keyboard.up("KeyW");
  await go(page, place);
  await page.keyboard.down("KeyW");
}

/**
 * Returns the milliseconds of script a frame in each round, least first.
 * @type {(page: import("playwright-core").Page, beginRound: () => Promise<void>) => Promise<number[]>}
 */
async function timeScript(page, beginRound) {
  await beginRound();
  const devtools = await page.context().newCDPSession(page);
  await page.waitForFunction((frames) => holm.stats().frames > frames, WARM_FRAMES, { polling: 500, timeout: 0 });
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return [
      metrics.find(({ name }) => name === "ScriptDuration").value,
      await page.evaluate(() => holm.stats().frames),
    ];
  };
  const times = [];
  while (times.length < ROUNDS) {
    await beginRound();
    const [secondsBefore, framesBefore] = await read();
    await page.waitForFunction((frames) => holm.stats().frames > frames + 300, framesBefore, { polling: 500 });
    const [seconds, frames] = await read();
    times.push(((seconds - secondsBefore) * 1000) / (frames - framesBefore));
  }
  return times.sort((a, b) => a - b);
}
