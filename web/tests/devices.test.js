import { join } from "node:path";
import { expect } from "vitest";
import { fingers, PORTRAIT, plugIn } from "./support/devices.js";
import { field, test } from "./support/fixtures.js";
import { BUNDLED, me, until } from "./support/harness.js";

const SCRIPTED = {
  ...field({ world: 'script = "main.ts"\nactions.wave = { key = "F" }\nkinds.guide = { prompt = "Talk" }' }),
  "main.ts": `import { map } from "holm";
    map.spawn("guide", [0, 1]).onInteract(async (player) => player.toast(await player.ask("Well?", ["One", "Two"])));
    map.onAction("wave", (player) => player.toast("Waved"));`,
};

function boom() {
  const [camera, { position }] = [holm.camera().position, holm.me()];
  return Math.hypot(camera[0] - position[0], camera[2] - position[2]);
}

test("two fingers zoom, and the stick recentres after a cancel, a turn of the screen or a lift on a button", async ({
  harness,
}) => {
  const page = await harness.join((await harness.serve(harness.world(field()))).url, "Ann", "quality=none", PORTRAIT);
  const { devtools, touch } = await fingers(page);
  const before = await page.evaluate(boom);
  await touch("touchStart", [150, 400, 0], [210, 400, 1]);
  await touch("touchMove", [100, 400, 0], [260, 400, 1]);
  await expect.poll(() => page.evaluate(boom)).toBeLessThan(before / 2);
  await touch("touchEnd");
  expect((await me(page)).position).toEqual([0, 0, 0]);

  const rotate = () =>
    devtools.send("Emulation.setDeviceMetricsOverride", {
      ...{ width: 740, height: 360, deviceScaleFactor: 1, mobile: true },
      screenOrientation: { type: "landscapePrimary", angle: 90 },
    });
  const liftOnButton = () => touch("touchMove", [320, 690]).then(() => touch("touchEnd"));
  for (const end of [() => touch("touchCancel"), liftOnButton, rotate]) {
    await touch("touchStart", [80, 500]);
    await touch("touchMove", [80, 455]);
    await until(page, () => holm.me().gait === "walk");
    await end();
    await until(page, () => holm.me().gait === "idle");
    expect(await page.locator("#stick").isHidden()).toBe(true);
  }
});

test("fingers sail and fire, and every control keeps clear of a notch and of the others", async ({ harness }) => {
  const { url } = await harness.serve();
  for (const [width, height, insets] of [
    [360, 740, { top: 44, bottom: 34 }],
    [740, 360, { left: 44, right: 44, bottom: 21 }],
  ]) {
    const page = await harness.join(url, `Ann ${width}`, "quality=none&map=sea", {
      ...PORTRAIT,
      viewport: { width, height },
    });
    const { devtools, touch } = await fingers(page);
    await devtools.send("Emulation.setSafeAreaInsetsOverride", { insets });
    await page.getByRole("button", { name: "To ship" }).tap();
    await page.locator("#password-offer-no").dispatchEvent("click");
    await page.getByRole("button", { name: "Walk the deck" }).waitFor();
    const from = await me(page);
    await touch("touchStart", [90, height - 110]);
    await touch("touchMove", [90, height - 155]);
    await until(page, (z) => holm.me().position[2] > z + 3, from.position[2]);
    await touch("touchEnd");
    await expect
      .poll(
        () =>
          page
            .getByRole("button", { name: "Fire" })
            .tap()
            .then(() => page.evaluate(() => holm.stats().sounds)),
        { timeout: 60_000 },
      )
      .toBeGreaterThan(0);

    await page.locator("#password-offer").waitFor({ state: "hidden" });
    const boxes = await page.$$eval("#hud button, #figures > *", (all) =>
      all
        .filter((it) => it.checkVisibility())
        .map((it) => ({ ...it.getBoundingClientRect().toJSON(), text: it.textContent })),
    );
    const { left = 0, right = 0, top = 0, bottom = 0 } = insets;
    const isInside = (it) =>
      it.left >= left && it.top >= top && it.right <= width - right && it.bottom <= height - bottom;
    const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(boxes.length).toBeGreaterThan(10);
    expect(boxes.filter((box) => !isInside(box) || boxes.some((other) => overlap(box, other)))).toEqual([]);
    await page.close();
  }
});

test("a gamepad walks, looks, acts, talks and works the settings, and stops when it is unplugged", async ({
  harness,
}) => {
  const page = await harness.join((await harness.serve(harness.world(SCRIPTED))).url, "Ann");
  const { set, press } = await plugIn(page);
  const [A, B, X, Y, MENU, DOWN, LEFT] = [0, 1, 2, 3, 9, 13, 14];
  await press(Y);
  await page.getByText("Waved").waitFor();
  await page.locator("#prompt").getByText("X", { exact: true }).waitFor();
  await press(X);
  await page.getByText("Well?").waitFor();
  for (const button of [DOWN, DOWN, A]) await press(button);
  await page.locator("#toasts").getByText("Two").waitFor();

  for (const button of [MENU, DOWN, DOWN, DOWN, LEFT]) await press(button);
  expect(await page.getByLabel("View distance").inputValue()).toBe("0.95");
  await press(B);
  await set({ axes: [0.1, -1, 1, 0] });
  await until(page, () => holm.me().gait === "walk" && holm.camera().yaw < -0.5);
  await page.evaluate(() => Object.assign(pad, { connected: false }));
  await until(page, () => holm.me().gait === "idle");
});

test("a gamepad sails, fires and walks the street", async ({ harness }) => {
  const { url } = await harness.serve();
  const sailor = await harness.join(url, "Ann", "quality=low&map=sea", { viewport: { width: 200, height: 120 } });
  const helm = await plugIn(sailor);
  await helm.press(3);
  await until(sailor, () => holm.me().post === "helm");
  await helm.set({ axes: [-0.5, -1, 0, 0] });
  await until(sailor, () => holm.me().yaw > 0.3 && holm.me().position[2] > 66);
  const flying = until(sailor, () => holm.stats().balls > 0);
  await helm.press(7);
  await flying;
  await sailor.close();

  const walker = await harness.join(url, "Bob", "quality=none&map=street");
  await (await plugIn(walker)).set({ axes: [1, 0, 0, 0] });
  await until(walker, () => holm.me().position[0] > -20);
});

test("sound starts with the first touch, is heard only near its place, and comes back after an interruption", async ({
  harness,
}) => {
  const files = field({
    world: 'sounds.hum = "hum.wav"',
    map: 'ambience = [{ sound = "hum" }, { sound = "hum", at = [0, 14], reach = 8 }, { sound = "hum", when = "night" }]',
  });
  const { url } = await harness.serve(
    harness.world({ ...files, "hum.wav": { copy: join(BUNDLED, "sounds/portal.wav") } }),
  );
  const page = await harness.page(PORTRAIT);
  await page.addInitScript(() => {
    // The test driver's own calls would count as a touch.
    Object.defineProperty(navigator, "userActivation", { value: undefined });
    window.AudioContext = class extends AudioContext {
      constructor() {
        super();
        window.audio = this;
      }
    };
  });
  await page.goto(`${url}?name=Ann&quality=none`);
  await until(page, () => holm.me() && holm.stats().snapshots > 10);
  expect(await page.evaluate(() => holm.stats().loops)).toBe(0);
  await page.touchscreen.tap(300, 400);
  await until(page, () => holm.stats().loops === 1);
  await page.evaluate(() => audio.suspend());
  await until(page, () => holm.stats().loops === 0);
  await page.touchscreen.tap(300, 400);
  await until(page, () => holm.stats().loops === 1);
  await page.keyboard.down("KeyW");
  await until(page, () => holm.stats().loops === 2);
  await until(page, () => holm.stats().loops === 1);
});
