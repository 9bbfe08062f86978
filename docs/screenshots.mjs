// Takes the README's pictures again: `node docs/screenshots.mjs`. Needs `npm ci` in web/, and Chromium.
import { join } from "node:path";
import { drag } from "../bench/page.mjs";
import { go, takeHelm, tourWorld } from "../bench/tour.mjs";
import { setup } from "../web/tests/support/build.js";
import { Harness, until } from "../web/tests/support/harness.js";

const WIDE = { viewport: { width: 1100, height: 550 }, bypassCSP: true };
const CLUTTER = "#chat-log, #toasts, #coach, #hints, #stalled { display: none }";

setup();
const harness = new Harness();
try {
  /** Ann, who takes the picture, and Bob, who has followed her link. */
  const pair = async (/** @type {string} */ map, /** @type {(ann: any) => Promise<void>} */ prepare) => {
    const { url } = await harness.serve(tourWorld(harness, 13));
    const ann = await harness.join(url, "Ann", `quality=high&map=${map}`, WIDE);
    await prepare(ann);
    const link = await until(ann, () => holm.party()?.link);
    return [ann, await harness.join(url, "Bob", `quality=none&avatar=captain&${link.split("?")[1]}`)];
  };

  const meadow = await pair("meadow", (ann) => go(ann, [1, -1, -8]));
  await go(meadow[1], [3, 2.5, 205]);
  await shoot("meadow", meadow);

  const street = await pair("street", (ann) => go(ann, [-4.5, 0, 90]));
  await go(street[1], [-2, 0, -90]);
  await shoot("street", street);

  const sea = await pair("sea", (ann) => takeHelm(ann).then(() => go(ann, [-455, 1240, 75])));
  await sea[0].evaluate(drag, [250, -20]);
  await sea[0].keyboard.down("KeyW");
  await until(sea[0], () => holm.me().position[0] > -455);
  await sea[0].keyboard.press("Space");
  await shoot("sea", sea);
} finally {
  await harness.close();
}

/** @type {(name: string, pages: import("playwright-core").Page[]) => Promise<void>} */
async function shoot(name, [ann, bob]) {
  await ann.screenshot({ path: join(import.meta.dirname, `images/${name}.jpg`), quality: 72, style: CLUTTER });
  for (const page of [ann, bob]) await page.close();
}
