import { join } from "node:path";
import { expect } from "vitest";
import { test } from "./support/fixtures.js";
import { BUNDLED, freshPicture, me, picture, until } from "./support/harness.js";

const isRed = ([red, green, blue]) => red > 120 && green < 70 && blue < 70;
const shifted = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];

/** A red square. `Lean` moves its fifth joint alone, and `Shrink` its morph target. */
function square() {
  const four = (values) => Array(4).fill(values).flat();
  const clip = (name, targetId, property, ...values) => {
    const keys = values.map((values, at) => ({ frame: at * 30, values }));
    return { name, targetedAnimations: [{ targetId, animation: { property, framePerSecond: 30, keys } }] };
  };
  const mesh = {
    ...{ materialId: "red", skeletonId: 0, morphTargetManagerId: 0, indices: [0, 1, 2, 2, 1, 3] },
    positions: [-1, 0, 0, 1, 0, 0, -1, 2, 0, 1, 2, 0],
    ...{ matricesIndices: four([0, 1, 2, 3]), matricesWeights: four([0.21, 0.21, 0.21, 0.21]) },
    ...{ matricesIndicesExtra: four([4, 0, 0, 0]), matricesWeightsExtra: four([0.16, 0, 0, 0]) },
  };
  return JSON.stringify({
    meshes: [mesh],
    materials: [{ id: "red", diffuse: [1, 0, 0], backFaceCulling: false, disableLighting: true }],
    skeletons: [
      {
        id: 0,
        bones: [0, 1, 2, 3, 4].map((id) => ({ id: `b${id}`, name: "b", parentBoneIndex: -1, matrix: shifted(0) })),
      },
    ],
    morphTargetManagers: [{ id: 0, targets: [{ id: "m", positions: mesh.positions.map((it) => it / 2) }] }],
    animationGroups: [
      clip("<b>Shrink", "m", "influence", [0], [1]),
      clip("Lean", "b4", "_matrix", shifted(0), shifted(500)),
    ],
  });
}

test("the viewer plays morph targets and fifth joints, shows the skeleton, and writes the TOML", async ({
  harness,
}) => {
  const { url } = await harness.serve(join(harness.world({ "a b.txt": square() }), "a b.txt"), "view");
  const page = await harness.page({ viewport: { width: 900, height: 500 } });
  await page.goto(url);
  const shown = async (clip, seconds, test = isRed) => {
    await page.getByLabel(clip).check();
    await page.getByLabel("Time").fill(String(seconds));
    await page
      .locator("#time")
      .getByText(`frame ${seconds * 30}`)
      .waitFor();
    return (await picture(page)).share([0, 0, 0.6, 0.85], test);
  };
  const whole = await shown("<b>Shrink", 0);
  expect(whole).toBeGreaterThan(0.1);
  expect((await shown("<b>Shrink", 1)) / whole).toBeCloseTo(0.25, 1);
  expect(await shown("Lean", 0)).toBe(whole);
  expect(await shown("Lean", 1)).toBe(0);

  const isPink = ([red, green, blue]) => red > 200 && green < 70 && blue > 120;
  expect(await shown("Lean", 0, isPink)).toBe(0);
  await page.getByLabel("Skeleton").check();
  await expect.poll(() => shown("Lean", 0, isPink), { timeout: 30_000 }).toBeGreaterThan(0);
  await page.getByLabel("Height").fill("3");
  await page.getByLabel("faces").selectOption("180");
  expect(await page.locator("#toml").textContent()).toContain('model = "models/a b.txt"\nheight = 3\nfacing = 180');
});

test("keys and the stick walk along the street, and its gate leads to the meadow", async ({ harness }) => {
  const { url } = await harness.serve();
  const ann = await harness.join(url, "Ann", "quality=none&map=street");
  const bob = await harness.join(url, "Bob", "quality=none&map=street", { hasTouch: true });
  const touch = await bob.context().newCDPSession(bob);
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 150, y: 200 }] });
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 100, y: 190 }] });
  await until(bob, () => holm.me()?.map === "meadow");

  const { position, yaw } = await me(ann);
  expect([position[1], position[2], yaw]).toEqual([0, 0, expect.closeTo(Math.PI / 2)]);
  await ann.keyboard.down("ArrowRight");
  await until(ann, () =>
    holm.entities().some((it) => it.name === "Marta" && it.position[0] < holm.me().position[0] + 1),
  );
  expect((await me(ann)).position[2]).toBe(0);
});

test("a cut-out flips to face its way, over layers that pass at their own speeds", async ({ harness }) => {
  const folder = harness.world({
    street: { copy: join(BUNDLED, "street") },
    "world.toml": "kinds.player = { model = 'street/captain_ske.json', height = 4, tint = 'tint', colour = '#f00' }",
    "maps/a.toml": `side.length = 400
      start = { around = [0, 0], radius = 0 }
      ledge = [{ at = [0, 1], width = 300, visible = false }]
      box = [{ at = [3.5, 0], size = [1, 9, 1], visible = false }, { at = [-5.5, 0], size = [1, 9, 1], visible = false }]
      layer = [{ picture = "street/market.png", at = [0, -4], height = 3, repeat = true },
               { picture = "street/town.png", at = [0, 5], height = 2, parallax = 0 }]`,
  });
  const page = await harness.join((await harness.serve(folder)).url, "Ann", "quality=low");
  // Walls end each walk. Where it stopped would otherwise depend on timing, and the near layer repeats.
  const walk = async (key, isFarEnough) => {
    await page.keyboard.down(key);
    await until(page, isFarEnough);
    await page.keyboard.up(key);
    await until(page, () => Math.abs(holm.camera().position[0] - holm.me().position[0]) < 0.01);
    return freshPicture(page);
  };
  const [right, left] = [
    await walk("KeyD", () => holm.me().position[0] > 2.2),
    await walk("KeyA", () => holm.me().position[0] < -4.2),
  ];
  const differs = (box, mirror) =>
    right.share(box, (pixel, x, y) => Math.abs(pixel[1] - left.at(mirror ? 639 - x : x, y)[1]) > 60);
  const [figure, far, near] = [
    [0.38, 0.3, 0.62, 0.7],
    [0, 0, 0.4, 0.15],
    [0, 0.85, 1, 1],
  ];
  expect(right.share(figure, isRed)).toBeGreaterThan(0.02);
  expect(differs(figure, true)).toBeLessThan(differs(figure, false) * 0.6);
  expect([differs(far), differs(near) > 0.1]).toEqual([0, true]);

  await page.keyboard.press("KeyW");
  await until(page, () => Math.abs(holm.me().position[1] - 1) < 0.001);
  await page.keyboard.down("KeyS");
  await until(page, () => holm.me().position[1] === 0);
});
