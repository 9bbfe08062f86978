// The bundled world, with every mission open, and chat commands that go anywhere in it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUNDLED, say, until } from "../web/tests/support/harness.js";

const SCRIPT = `import { map } from "holm";
map.onCommand("go", (player, text) => {
  const [x, z, yaw] = text.split(" ").map(Number);
  (player.carrier ?? player).teleport([x, z], { yaw });
  if (player.carrier) player.carrier.health = player.carrier.maxHealth = 1e6;
});`;

/** @type {(harness: import("../web/tests/support/harness.js").Harness, hour?: number) => string} */
export function tourWorld(harness, hour = 11) {
  const text = (/** @type {string} */ path) => readFileSync(join(BUNDLED, path), "utf8");
  return harness.world({
    ".": { copy: BUNDLED },
    "tour.ts": SCRIPT,
    "world.toml": `script = "tour.ts"\n${text("world.toml")}`,
    "maps/sea.toml": text("maps/sea.toml").replace(/hour = \d+/, `hour = ${hour}`),
    "scripts/sea/runs.ts": text("scripts/sea/runs.ts").replace("needs <= skulls", "true"),
  });
}

/** @type {(page: import("playwright-core").Page, place: number[]) => Promise<void>} */
export async function go(page, [x, z, yaw = 0]) {
  await say(page, `/go ${x} ${z} ${yaw}`);
  await until(page, (x) => Math.abs(holm.me().position[0] - x) < 7, x);
  await until(page, (count) => holm.stats().snapshots > count + 25, await page.evaluate(() => holm.stats().snapshots));
}

/** @type {(page: import("playwright-core").Page) => Promise<void>} */
export async function takeHelm(page) {
  await page.keyboard.press("KeyR");
  await until(page, () => holm.me().post === "helm");
}
