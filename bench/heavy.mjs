// What 2 million triangles and 100 MB of unoptimised art cost a phone: as one level, and as a model for each thing. All of it is solid.
// Exits with 1 if a budget is exceeded.
import { setup } from "../web/tests/support/build.js";
import { Harness, until } from "../web/tests/support/harness.js";
import { glb, matte, png, rock, surface } from "../web/tests/support/models.js";
import { countTextures, drag, drawNothing, watchFirstStep, watchFrames } from "./page.mjs";
import { PHONE, report, SIXTH } from "./phone.mjs";

const LINK = { offline: false, latency: 50, downloadThroughput: 20e6 / 8, uploadThroughput: 10e6 / 8 };
const [ROCKS, PICTURES, LOADS] = [90, 6, 3];

setup();
const harness = new Harness();
try {
  const pictures = Array.from({ length: PICTURES }, (_, at) => stone(at));
  const textured = pictures.map((_, index) => matte([1, 1, 1], { baseColorTexture: { index } }));
  const ground = surface(320, (u, v) => [120 * v - 60, 0.4 * Math.sin(40 * u) * Math.sin(33 * v), 120 * u - 60]);
  const rocks = Array.from({ length: ROCKS }, (_, at) => {
    const [turn, metres] = [at * 2.4, 8 + 5 * Math.sqrt(at)];
    const material =
      at < PICTURES - 1 ? textured[at + 1] : matte([0.3 + (at % 7) / 10, 0.2 + (at % 5) / 8, 0.2 + (at % 3) / 6]);
    return {
      mesh: rock(100, 1.2 + (at % 4) / 2, at),
      material,
      translation: [Math.sin(turn) * metres, 1, Math.cos(turn) * metres],
    };
  });
  const nodes = [{ mesh: ground, material: textured[0] }, ...rocks];
  const alone = ({ mesh, material }) => {
    const picture = pictures[textured.indexOf(material)];
    return picture ? glb([{ mesh, material: textured[0] }], [picture]) : glb([{ mesh, material }]);
  };
  await measure("one level", [{ file: glb(nodes, pictures) }]);
  await measure(
    "separate models",
    nodes.map((node) => ({ file: alone(node), at: node.translation })),
  );
} finally {
  await harness.close();
}

/** @type {(seed: number) => Uint8Array} */
function stone(seed) {
  let state = seed + 1;
  return png(2048, (x, y) => {
    state = (state * 48271) % 2147483647;
    const shade = 110 + 45 * Math.sin(x / 23 + 3 * Math.sin(y / 41 + seed)) + 20 * Math.sin(y / 7) + (state % 24);
    return [shade + 9 * seed, shade + 30 - 6 * seed + ((state >> 8) % 6), shade - 25 + ((state >> 16) % 6)];
  });
}

/** @type {(name: string, models: { file: Buffer, at?: number[] }[]) => Promise<void>} */
async function measure(name, models) {
  const props = models.map(({ at = [0, 0, 0] }, index) => `[[prop]]\nmodel = "${index}.glb"\nat = [${at}]\n`);
  const files = Object.fromEntries(models.map(({ file }, index) => [`${index}.glb`, file]));
  const folder = harness.world({ ...files, "world.toml": "", "maps/yard.toml": props.join("") });
  console.log(`${name}: ${(models.reduce((sum, { file }) => sum + file.length, 0) / 1e6).toFixed(0)} MB`);
  let server;
  for (const time of ["first", "second"]) {
    if (server) await new Promise((resolve) => server.child.once("exit", resolve).kill());
    const began = performance.now();
    server = await harness.serve(folder);
    console.log(`      the server's ${time} start, s: ${((performance.now() - began) / 1000).toFixed(1)}`);
  }
  const loads = [];
  let page;
  while (loads.length < LOADS) {
    await page?.context().close();
    page = await harness.page(PHONE);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", LINK);
    for (const script of [drawNothing, countTextures, watchFirstStep]) await page.addInitScript(script);
    await page.goto(`${server.url}?name=Ann${loads.length}&quality=low`, { waitUntil: "commit" });
    loads.push(await until(page, () => window.firstStep));
  }
  const most = (/** @type {Record<string, number>[]} */ list, /** @type {string} */ key) =>
    Math.max(...list.map((it) => it[key]));
  report("fetched before the first step, MB", most(loads, "bytes") / 1e6, 10);
  report(`link to first step, s (slowest of ${loads.map((it) => it.seconds.toFixed(2))})`, most(loads, "seconds"), 5);
  // The player goes on walking, and looks round.
  const frames = [];
  for (let turn = 0; turn < 12; turn++) {
    frames.push(...(await page.evaluate(watchFrames, turn % 4 === 0 ? 240 : 30)));
    await page.evaluate(drag, [SIXTH, 0]);
  }
  report("draw calls", most(frames, "drawCalls"), 80);
  report("triangles", most(frames, "triangles"), 150_000);
  report("textures, MB", (await page.evaluate(() => textureBytes())) / 1e6, 64);
  console.log(`      corrections: ${await page.evaluate(() => holm.stats().corrections)}`);
  await page.context().close();
  server.child.kill();
}
