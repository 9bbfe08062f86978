import { join } from "node:path";
import { test as base } from "vitest";
import { BUNDLED, Harness } from "./harness.js";

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's dependencies from this pattern
  harness: async ({}, use) => {
    const harness = new Harness();
    await use(harness);
    await harness.close();
  },
});

/** A flat field with the bundled player, who starts on the origin facing +Z. */
export function field({ world = "", map = "" } = {}) {
  return {
    "world.toml": `kinds.player = { model = "models/islander.glb", height = 1.7, tint = "Tint" }\n${world}`,
    "maps/field.toml": `terrain = { size = [2000, 2000] }\nstart = { around = [0, 0], radius = 0 }\n${map}`,
    models: { copy: join(BUNDLED, "models") },
  };
}
