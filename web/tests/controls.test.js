import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { me, until } from "./support/harness.js";

async function alone(harness, options, contents) {
  const { url } = await harness.serve(harness.world(field(contents)));
  return harness.join(url, "Ann", "quality=none", options);
}

function gait(page, wanted) {
  return until(page, (wanted) => holm.me().gait === wanted, wanted);
}

/** Waits for the server to run on, during which something that should not happen would have. */
async function snapshotsPass(page) {
  await until(page, (count) => holm.stats().snapshots > count + 10, await page.evaluate(() => holm.stats().snapshots));
}

test("the key where W is walks forward on AZERTY", async ({ harness }) => {
  const page = await alone(harness);
  await page.dispatchEvent("body", "keydown", { code: "KeyW", key: "z" });
  await until(page, () => holm.me().position[2] > 1);
});

test("keys do not stick after a blur, the chat box or a right click", async ({ harness }) => {
  const page = await alone(harness);
  const interruptions = [
    () => page.evaluate(() => dispatchEvent(new Event("blur"))),
    () => page.mouse.click(300, 200, { button: "right" }),
    () => page.keyboard.press("Enter"),
  ];
  for (const interrupt of interruptions) {
    await page.keyboard.down("KeyW");
    await gait(page, "walk");
    await interrupt();
    await gait(page, "idle");
    await page.keyboard.up("KeyW");
  }
});

test("the Enter that confirms composed text sends nothing", async ({ harness }) => {
  const page = await alone(harness);
  await page.keyboard.press("Enter");
  await page.keyboard.insertText("にほん");
  await page.dispatchEvent("#chat-input", "keydown", { key: "Enter", isComposing: true });
  await page.dispatchEvent("#chat-input", "keydown", { key: "Enter", keyCode: 229 });
  await page.keyboard.insertText("ご");
  await page.keyboard.press("Enter");
  await page.getByText("Ann: にほんご").waitFor();
  expect(await page.locator("#chat-log p").allTextContents()).toEqual(["Ann joined", "Ann: にほんご"]);
});

test("a hidden tab with no frames and no timers stays in the world, and sends no burst", async ({ harness }) => {
  const page = await alone(harness);
  const { id } = await me(page);
  await page.evaluate(() => {
    for (let timer = 0; timer < 1000; timer++) clearInterval(timer);
  });
  await page.keyboard.down("KeyW");
  await until(page, () => holm.stats().snapshots > 120);
  const { bytesOut, snapshots } = await page.evaluate(() => holm.stats());
  expect(bytesOut / snapshots).toBeLessThan(30);
  expect(await until(page, () => holm.me().position[2] > 5 && holm.me())).toMatchObject({ id });
});

test("the camera zooms, and stays out of the ground and walls", async ({ harness }) => {
  const page = await alone(harness, {}, { map: "[[box]]\nat = [0, -12]\nsize = [60, 30, 2]" });
  await page.mouse.move(320, 390);
  await page.mouse.wheel(0, -700);
  await until(page, () => holm.camera().position[2] > -3);
  await page.mouse.wheel(0, 5000);
  await until(page, () => holm.camera().position[2] < -10.7);
  await snapshotsPass(page);
  expect((await page.evaluate(() => holm.camera())).position[2]).toBeGreaterThan(-10.85);

  await page.mouse.down();
  await page.mouse.move(320, 10, { steps: 4 });
  const { position } = await until(page, () => holm.camera().pitch > 0.8 && holm.camera());
  expect(position[1]).toBeGreaterThan(0.15);
});

test("the touch stick walks, and recentres when its finger is cancelled", async ({ harness }) => {
  const page = await alone(harness, { hasTouch: true, isMobile: true });
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x: 100, y: 200, id: 0 }, { x: 400, y: 200, id: 1 });
  await touch("touchMove", { x: 100, y: 155, id: 0 }, { x: 480, y: 200, id: 1 });
  await until(page, () => holm.me().gait === "walk" && holm.me().yaw < -0.3);
  await touch("touchCancel");
  await gait(page, "idle");
});
