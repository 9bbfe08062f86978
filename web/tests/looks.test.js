import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "./support/build.js";
import { test } from "./support/fixtures.js";
import { freshPicture, me, say, until } from "./support/harness.js";
import { glb, matte, png, rock, surface } from "./support/models.js";

const SMALL = { viewport: { width: 320, height: 200 } };
/** The camera looks along +Z, so +X is on the left. The player is behind it. */
const STUDIO = `terrain = { size = [400, 400], colour = "#808080" }
start = { around = [0, -20], radius = 0 }
camera = { mode = "fixed", at = [0, 2, -5], look_at = [0, 2, 0] }\n`;
const [MIDDLE, LEFT, RIGHT] = [
  [160, 100],
  [110, 100],
  [210, 100],
];
const brightness = (pixel) => pixel[0] + pixel[1] + pixel[2];
const strongest = (pixel) =>
  ["red", "green", "blue"].find((_, at) => pixel.every((it, other) => other === at || pixel[at] > it + 30));
/** A square of 2 m that faces the camera. */
const pane = () => surface(1, (u, v) => [1 - 2 * u, 2 * v - 1, 0]);

async function shoot(harness, map, files = {}, quality = "low") {
  const { url } = await harness.serve(harness.world({ "world.toml": "", ...files, "maps/m.toml": map }));
  const page = await harness.join(url, "Ann", `quality=${quality}`, SMALL);
  const picture = await freshPicture(page);
  expect(harness.errors).toEqual([]);
  return { page, ...picture };
}

test("a room is dark by day, until a light of the map or of a script shines in it", async ({ harness }) => {
  const boxes = [
    "[0, 2], size = [14, 5, 0.4]",
    "[0, -8], size = [14, 5, 0.4]",
    "[7, -3], size = [0.4, 5, 10]",
    "[-7, -3], size = [0.4, 5, 10]",
    "[0, 5, -3], size = [14, 0.4, 10]",
  ];
  const map = `${STUDIO}script = "m.ts"
box = [${boxes.map((it) => `{ at = ${it}, colour = "white" }`)}, { at = [-1.7, 2, 1], size = 0.1, name = "bulb" }]
light = [{ at = [1.7, 2, 1], colour = "red", range = 1.5 }]`;
  const script = `import { map } from "holm";
map.onCommand("on", (player) => { map.find("bulb").setLight({ colour: "blue", range: 1.5 }); player.teleport([1, 0, -20]); });`;
  const { page, at } = await shoot(harness, map, { "m.ts": script });
  const besideBulb = [RIGHT[0], RIGHT[1] + 8];
  expect([strongest(at(...LEFT)), brightness(at(...besideBulb)) < 300]).toEqual(["red", true]);
  await say(page, "/on");
  await until(page, () => holm.me().position[0] > 0.5);
  expect(strongest((await freshPicture(page)).at(...besideBulb))).toBe("blue");
});

/** A model of two panes side by side. */
const pair = (left, right) =>
  glb([left, right].map((material, at) => ({ mesh: pane(), material, translation: [1.3 - 2.6 * at, 2, 0] })));
const drawCalls = ({ page }) => page.evaluate(() => holm.stats().drawCalls);

test("a character's plain materials keep their colours and their tint in one draw call", async ({ harness }) => {
  const world = `kinds.twin = { model = "a.glb", height = 2, tint = "Tint", colour = "blue" }`;
  const map = `${STUDIO}spawn = [{ kind = "twin", around = [0, 0], radius = 0, yaw = 0 }]`;
  const tinted = { ...matte([1, 1, 1]), name: "Tint" };
  const show = async (left) => {
    const shot = await shoot(harness, map, { "world.toml": world, "a.glb": pair(left, tinted) });
    const colours = async () => {
      const { at } = await freshPicture(shot.page);
      return [LEFT, RIGHT].map(([x]) => strongest(at(x, 140)));
    };
    await expect.poll(colours, { timeout: 60_000 }).toEqual([left === tinted ? "blue" : "red", "blue"]);
    return drawCalls(shot);
  };
  expect(await show(matte([1, 0, 0]))).toBe(await show(tinted));
});

test("leaves sway while their trunk stands still, in one draw call", async ({ harness }) => {
  const map = `${STUDIO}prop = [{ model = "a.glb", at = [0, 0], sway = 0.5 }]`;
  const leaves = { ...matte([0, 0, 1]), name: "Leaves" };
  const tree = await shoot(harness, map, { "a.glb": pair(matte([1, 0, 0]), leaves) });
  const covered = ({ at }, colour) =>
    Array.from({ length: 320 }, (_, x) => Number(strongest(at(x, 110)) === colour)).join("");
  let later = tree;
  while (covered(later, "blue") === covered(tree, "blue")) later = await freshPicture(tree.page);
  expect(covered(tree, "red")).toContain("1".repeat(40));
  expect(covered(later, "red")).toBe(covered(tree, "red"));
  expect(await drawCalls(tree)).toBe(await drawCalls(await shoot(harness, map, { "a.glb": pair(leaves, leaves) })));
});

test("items are drawn on solid things and vehicles, and a lamp lights the sea", async ({ harness }) => {
  const world = `items.flag = { model = "flag.glb", offset = [0, 2, 0] }
kinds.post = { solid = true, size = [0.2, 0.5, 0.2], wears = ["flag"] }
kinds.kart = { vehicle = { speed = 12 }, wears = ["flag"] }`;
  const flag = glb([{ mesh: pane(), material: { ...matte([1, 0, 0]), doubleSided: true }, scale: [0.4, 0.4, 1] }]);
  const spawn = (kind, x) => `{ kind = "${kind}", around = [${x}, 0], radius = 0, yaw = 0 }`;
  const map = `${STUDIO}spawn = [${spawn("post", 1.2)}, ${spawn("kart", -1.2)}]`;
  const { page } = await shoot(harness, map, { "world.toml": world, "flag.glb": flag });
  const colours = async () => {
    const { at } = await freshPicture(page);
    return [strongest(at(...LEFT)), strongest(at(...RIGHT))];
  };
  await expect.poll(colours, { timeout: 60_000 }).toEqual(["red", "red"]);

  const { at } = await shoot(
    harness,
    `sea = { colour = "black", shallow_colour = "black" }
camera = { mode = "fixed", at = [0, 8, -5], look_at = [0, 0, 0] }
start = { around = [0, -20], radius = 0 }
light = [{ at = [0, 1.5, 0], colour = "red", intensity = 30, range = 3 }]`,
  );
  expect([strongest(at(...MIDDLE)), strongest(at(20, 100))]).toEqual(["red", undefined]);
});

test("blended things are drawn from back to front, whatever their order in the file", async ({ harness }) => {
  const box = (x, z, colour) => `{ at = [${x}, 2, ${z}], size = [1.5, 2, 0.1], colour = "${colour}", opacity = 0.85 }`;
  const boxes = [box(1.2, 0, "red"), box(1.2, 1, "blue"), box(-1.2, 1, "red"), box(-1.2, 0, "blue")];
  const { at } = await shoot(harness, `${STUDIO}box = [${boxes}]`);
  expect([strongest(at(...LEFT)), strongest(at(...RIGHT))]).toEqual(["red", "blue"]);
});

test("a client script's points can have a picture with holes", async ({ harness }) => {
  const script = `export default function ({ THREE, scene }) {
    const map = Object.assign(new THREE.DataTexture(new Uint8Array([255, 0, 0, 255]), 1, 1), { needsUpdate: true });
    const geometry = new THREE.BufferGeometry().setFromPoints([new THREE.Vector3(0, 2, 0)]);
    scene.add(new THREE.Points(geometry, new THREE.PointsMaterial({ map, alphaTest: 0.5, size: 20, sizeAttenuation: false })));
    window.hasPoints = true;
  }`;
  const { page } = await shoot(harness, STUDIO, { "world.toml": 'client.script = "client.ts"', "client.ts": script });
  await until(page, () => window.hasPoints);
  expect([strongest((await freshPicture(page)).at(...MIDDLE)), harness.errors]).toEqual(["red", []]);
});

test("metal reflects the environment, and strong emission glows beyond its edge", async ({ harness }) => {
  const mirror = matte([1, 1, 1], { metallicFactor: 1, roughnessFactor: 0 });
  const lamp = {
    ...matte([0, 0, 0]),
    emissiveFactor: [1, 0, 0],
    extensions: { KHR_materials_emissive_strength: { emissiveStrength: 8 } },
  };
  const nodes = [
    { mesh: pane(), material: mirror, translation: [1.2, 2.5, 0] },
    { mesh: pane(), material: lamp, translation: [-1.2, 2, 0], scale: [0.4, 0.4, 1] },
    { mesh: pane(), material: matte([0, 0, 0]), translation: [0, 2, 1], scale: [9, 9, 1] },
  ];
  const files = { "a.glb": glb(nodes), "sky.png": png(64, () => [0, 200, 0]) };
  const map = `${STUDIO}sky.environment = "sky.png"\nprop = [{ model = "a.glb", at = [0, 0, 0] }]`;
  const { at } = await shoot(harness, map, files, "high");
  expect(strongest(at(LEFT[0], 80))).toBe("green");
  expect(at(RIGHT[0] + 22, RIGHT[1])[0]).toBeGreaterThan(at(310, 10)[0] + 30);
});

test("boxes take textures, terrain is painted, and a lightmap lights its prop", async ({ harness }) => {
  const files = {
    "red.png": png(2, () => [255, 0, 0]),
    "blue.png": png(2, () => [0, 0, 255]),
    "paint.png": png(64, (x) => (x < 32 ? [255, 0, 0] : [0, 255, 0])),
    "a.glb": glb([{ mesh: pane(), material: matte([1, 1, 1]) }]),
  };
  const map = `${STUDIO.replace('colour = "#808080"', 'paint = "paint.png", textures = ["red.png", "blue.png"]').replace("400, 400", "60, 60")}
box = [{ at = [1.2, 2, 0], size = 1, texture = "red.png" }]
prop = [{ model = "a.glb", at = [-1.2, 2, 0], lightmap = "blue.png" }]`;
  const { at } = await shoot(harness, map, files);
  expect([LEFT, RIGHT, [20, 190], [300, 190]].map((spot) => strongest(at(...spot)))).toEqual([
    "red",
    "blue",
    "blue",
    "red",
  ]);
});

test("shadows reach the distance", async ({ harness }) => {
  const map = `${STUDIO.replace("[0, 2, -5], look_at = [0, 2, 0]", "[0, 30, -5], look_at = [0, 0, 80]")}
sky = { sun_elevation = 89, fog = 2000 }
box = [{ at = [20, 50, 80], size = [36, 1, 40] }]`;
  const { at } = await shoot(harness, map);
  expect(brightness(at(...LEFT))).toBeLessThan(brightness(at(...RIGHT)) * 0.85);
});

test("heavy art is drawn lightly in its own colours, and is walked on", async ({ harness }) => {
  const ground = surface(200, (u, v) => [60 * v - 30, 0.1 * Math.sin(90 * u), 60 * u - 30]);
  const nodes = [
    { mesh: ground, material: matte([0.5, 0.5, 0.5]) },
    { mesh: rock(150, 1), material: matte([1, 0, 0]), translation: [1.3, 2, 0] },
    { mesh: rock(150, 1), material: matte([0, 0, 1]), translation: [-1.3, 2, 0], scale: [-1, 1, 1] },
  ];
  const map = `${STUDIO.replace(/terrain.*\n/, "")}prop = [{ model = "a.glb" }]`;
  const { page, at } = await shoot(harness, map, { "a.glb": glb(nodes) });
  expect([strongest(at(...LEFT)), strongest(at(...RIGHT))]).toEqual(["red", "blue"]);
  expect((await page.evaluate(() => holm.stats())).triangles).toBeLessThan(100_000);

  const walker = await harness.join(page.url().split("?")[0], "Bob");
  await page.close();
  await walker.keyboard.down("KeyW");
  await until(walker, () => holm.me().position[2] > -8);
  expect(Math.abs((await me(walker)).position[1])).toBeLessThan(0.15);
});

test("a sign shows a picture or a video, and offers its link", async ({ harness }) => {
  const video = { copy: join(ROOT, "worlds/gallery/videos/voyage.webm") };
  const map = `${STUDIO.replace("[0, -20]", "[2.5, -1]")}
sign = [
  { at = [0, 2, 0], yaw = 180, size = [1, 1], picture = "blue.png", glow = true },
  { at = [2.5, 2, 0.5], yaw = 180, size = [1, 1], text = "Rules", link = "https://example.org/rules" },
  { at = [-1.2, 2, 0], yaw = 180, size = [1, 1], video = "film.mp4", glow = true },
]`;
  const { page } = await shoot(harness, map, { "blue.png": png(8, () => [0, 0, 255]), "film.mp4": video });
  const seen = new Set();
  await expect
    .poll(
      async () => {
        const { at } = await freshPicture(page);
        seen.add([80, 90, 100, 110, 120].map((y) => at(RIGHT[0], y)).join());
        return [strongest(at(...MIDDLE)), seen.size > 2];
      },
      { timeout: 120_000 },
    )
    .toEqual(["blue", true]);
  expect(await page.getByRole("link", { name: /example\.org/ }).getAttribute("href")).toBe("https://example.org/rules");
});

test("long music is streamed by ranges", async ({ harness }) => {
  const samples = Buffer.alloc(8 << 20);
  const header = Buffer.from(
    "RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x44\xac\0\0\x88\x58\x01\0\x02\0\x10\0data....",
    "latin1",
  );
  header.writeUInt32LE(36 + samples.length, 4);
  header.writeUInt32LE(samples.length, 40);
  const files = { "world.toml": 'sounds.song = "song.wav"', "song.wav": Buffer.concat([header, samples]) };
  const { url } = await harness.serve(
    harness.world({ ...files, "maps/m.toml": `${STUDIO}ambience = [{ sound = "song" }]` }),
  );
  const page = await harness.page();
  const answer = page.waitForResponse(/\.wav$/);
  await page.goto(`${url}?name=Ann&quality=none`);
  await until(page, () => window.holm?.me());
  await page.keyboard.press("KeyW");
  await until(page, () => holm.stats().loops === 1);
  expect((await answer).status()).toBe(206);
});
