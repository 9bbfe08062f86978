// Builds an island with a race track in the editor, by the mouse alone, and takes the README's first picture: `node docs/editor-screenshot.mjs`.
import { join } from "node:path";
import { setup } from "../web/tests/support/build.js";
import { openEditor, startEditor } from "../web/tests/support/editor.js";
import { Harness, until } from "../web/tests/support/harness.js";
import { png } from "../web/tests/support/models.js";

const WINDOW = { width: 1440, height: 810 };
const aim = () => {
  const { camera } = holmEditor.viewport;
  camera.position.set(-24, 31, -34);
  camera.lookAt(0, 0, 19);
};
const TRACK = Array.from({ length: 33 }, (_, at) => {
  const angle = (at / 16) * Math.PI;
  return [-27 * Math.sin(angle), 20 - (20 + 3 * Math.sin(3 * angle)) * Math.cos(angle)];
});

setup();
const harness = new Harness();
try {
  const server = await startEditor(harness, harness.world({}));
  const editor = await openEditor(harness, server, "none", WINDOW);
  const { page, click, drag, press, button } = editor;
  const place = async (/** @type {string} */ name, /** @type {number[][]} */ spots, turns = 0) => {
    await page.locator(".card > button", { hasText: new RegExp(`^${name}$`) }).click();
    for (let turn = 0; turn < turns; turn++) await press("r");
    for (const spot of spots) await click(spot);
  };
  await page.getByRole("button", { name: /karts/ }).click();
  await button("New map");
  await page.getByLabel("It starts as").selectOption("An island");
  await page.getByLabel("Name the new map").fill("island");
  await press("Enter");
  await until(page, () => holmEditor.selection.file.value === "maps/island.toml" && holmEditor.viewport.land.heights);
  const asphalt = png(64, (x, y) => Array(3).fill(66 + ((x * x * 31 + y * y * 17 + x * y) % 13)));
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "asphalt.png", mimeType: "image/png", buffer: Buffer.from(asphalt) });
  await page.evaluate(aim);

  await press("t");
  for (let step = 0; step < 3; step++) await press("]");
  await drag([[2, 22]], () => until(page, () => holmEditor.viewport.land.heightAt(2, 22) > 9));
  await page.getByLabel("Add plants").selectOption("models/oak.glb");
  await until(page, () => holmEditor.brushes.mask);
  await drag([
    [8, 22],
    [-8, 22],
  ]);
  await drag([
    [42, 30],
    [20, 55],
    [-20, 55],
  ]);
  await page.getByLabel("Add a texture").selectOption("pictures/asphalt.png");
  await until(page, () => holmEditor.viewport.land.paint && holmEditor.brushes.brush.value.type === "Paint");
  await page.getByLabel("Size").fill("5");
  await page.getByLabel("Strength").fill("1");
  await drag(TRACK);

  await button("Models");
  await place("red-stand", [[36, 16]], 3);
  await place("kart", [TRACK[1], TRACK[2], TRACK[5]], 3);
  await place("boost", [TRACK[8]]);
  await place("gantry", [TRACK[0]], 1);
  await page.close();

  // Drawing in software is slow, so only this page draws.
  const shown = await openEditor(harness, server, "high", WINDOW);
  await shown.page.getByLabel("Map", { exact: true }).first().selectOption("maps/island.toml");
  await until(shown.page, () => holmEditor.viewport.land.paint && holmEditor.viewport.surroundings.info);
  await shown.page.evaluate(aim);
  await shown.page.locator("#outline button", { hasText: "gantry" }).click();
  await shown.settle();
  await shown.page.waitForTimeout(20_000);
  await shown.page.screenshot({ path: join(import.meta.dirname, "images/editor.jpg"), quality: 80, timeout: 120_000 });
} finally {
  await harness.close();
}
