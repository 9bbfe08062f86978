import { join } from "node:path";
import { expect } from "vitest";
import { test } from "./support/fixtures.js";
import { freshPicture, until } from "./support/harness.js";

const SAMPLES = process.env.HOLM_SAMPLES;

const WORLD = `
[kinds.player]
model = "Soldier.glb"
height = 1.8
facing = 180

[kinds.fox]
model = "Fox.glb"
height = 0.8
wander = { every = 3 }
flee = { from = "player", within = 50 }
`;

const MAP = `
terrain = { heightmap = "map.jpg", size = [1000, 1000], height = [0, 60], texture = "tree.png" }
start = { around = [0, 20, 0], radius = 0 }

[[prop]]
model = "collision-world.glb"
at = [0, 18, 0]

[[spawn]]
kind = "fox"
count = 10
around = [30, 30]
`;

test.skipIf(!SAMPLES)("a world of other people's files can be walked through", async ({ harness }) => {
  const paths = [
    "gltf/Soldier.glb",
    "gltf/Fox.glb",
    "gltf/collision-world.glb",
    "heightmaps/map.jpg",
    "heightmaps/tree.png",
  ];
  const copies = Object.fromEntries(paths.map((path) => [path.split("/")[1], { copy: join(SAMPLES, path) }]));
  const { url } = await harness.serve(harness.world({ ...copies, "world.toml": WORLD, "maps/land.toml": MAP }));
  const page = await harness.join(url, "Ann", "quality=low", { viewport: { width: 400, height: 260 } });

  // The terrain is at 9 m here, so only the level can hold the player up.
  const { position } = await until(page, () => holm.me().clip === "Idle" && holm.me().gait === "idle" && holm.me());
  expect(position[1]).toBeGreaterThan(15);
  await until(page, () => holm.entities().some((it) => it.kind === "fox" && it.clip === "Run"));
  const picture = await freshPicture(page);
  const floor = picture.at(150, 190);
  expect(
    picture.share([0.49, 0.5, 0.51, 0.62], (colour) =>
      colour.some((part, index) => Math.abs(part - floor[index]) > 25),
    ),
  ).toBeGreaterThan(0.5);

  await page.keyboard.down("KeyW");
  await until(page, () => holm.me().position[2] > 2);
  expect(harness.errors).toEqual([]);
});
