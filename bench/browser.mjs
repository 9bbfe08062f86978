// What a crowd costs the page: draw calls, script time and garbage for each frame, alone and among 500 others.
// Needs `npm ci` in web/, and Chromium.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setup } from "../web/tests/support/build.js";
import { BUNDLED, Harness, until } from "../web/tests/support/harness.js";
import { drawNothing, watchFrames } from "./page.mjs";

const CHARACTERS = 500;
const FRAMES = 450;

setup();
const harness = new Harness();
try {
  const meadow = readFileSync(join(BUNDLED, "maps/meadow.toml"), "utf8").replace(
    /^start = .*$/m,
    "start = { around = [0, 0], size = 24, yaw = 0 }",
  );
  const { url, port } = await harness.serve(harness.world({ ".": { copy: BUNDLED }, "maps/meadow.toml": meadow }));
  const page = await harness.join(url, "Ann", "quality=high", { viewport: { width: 320, height: 160 } });
  await page.evaluate(drawNothing);
  await page.keyboard.down("KeyS");
  await until(page, () => holm.me().position[2] < -16);
  await page.keyboard.up("KeyS");
  await page.mouse.move(160, 150);
  await page.mouse.wheel(0, 1000);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await measure(page, devtools);

  harness.run("bots", `http://127.0.0.1:${port}/`, "--count", `${CHARACTERS}`, "--seconds", "300", "--area", "12");
  await until(page, (count) => holm.stats().characters >= count, CHARACTERS);
  await measure(page, devtools);
} finally {
  await harness.close();
}

/** @type {(page: import("playwright-core").Page, devtools: import("playwright-core").CDPSession) => Promise<void>} */
async function measure(page, devtools) {
  const scriptSeconds = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration").value;
  await page.evaluate(watchFrames, FRAMES);
  const before = await scriptSeconds();
  const frames = await page.evaluate(watchFrames, FRAMES);
  const cpuSeconds = (await scriptSeconds()) - before;

  const sampling = {
    samplingInterval: 64,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  };
  await devtools.send("HeapProfiler.startSampling", sampling);
  await page.evaluate(watchFrames, FRAMES / 3);
  const { profile } = await devtools.send("HeapProfiler.stopSampling");

  const sorted = (/** @type {string} */ key) => frames.map((frame) => frame[key]).sort((a, b) => a - b);
  const rounded = (/** @type {number} */ value) => Number(value.toFixed(2));
  console.log(
    JSON.stringify({
      fewestCharacters: sorted("characters")[0],
      mostDrawCalls: sorted("drawCalls").at(-1),
      mostTriangles: sorted("triangles").at(-1),
      scriptCpuMsPerFrame: rounded((cpuSeconds * 1000) / FRAMES),
      frameCallbackMsMedian: rounded(sorted("scriptMs")[FRAMES >> 1]),
      frameCallbackMsP95: rounded(sorted("scriptMs")[Math.floor(FRAMES * 0.95)]),
      frameMsMedian: rounded(sorted("frameMs")[FRAMES >> 1]),
      garbageBytesPerFrame: Math.round(allocated(profile.head, false) / (FRAMES / 3)),
    }),
  );
}

/**
 * The bytes allocated under the game's frame callback.
 * @type {(node: any, isInFrame: boolean) => number}
 */
function allocated({ callFrame, selfSize, children }, isInFrame) {
  const isCounted = isInFrame || callFrame.functionName === "frame";
  return children.reduce((sum, child) => sum + allocated(child, isCounted), isCounted ? selfSize : 0);
}
