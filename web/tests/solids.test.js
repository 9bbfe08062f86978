import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { freshPicture, me, say, until } from "./support/harness.js";

const KARTS = {
  world: 'kinds.kart = { vehicle = { speed = 12 }, prompt = "Drive" }',
  map: '[[spawn]]\nkind = "kart"\naround = [0, 2]\nradius = 0\nyaw = 0',
};

async function enter(harness, { script = "", world = "", map }, query = "quality=none", options = {}) {
  const main = `import { map } from "holm";\n${script}`;
  const files = { ...field({ world: `script = "main.ts"\n${world}`, map }), "main.ts": main };
  const { url } = await harness.serve(harness.world(files));
  return harness.join(url, "Ann", query, options);
}

function offer(page, text) {
  return page.locator("#prompt", { hasText: text }).waitFor();
}

/** Waits for the server to run on, during which something that should not happen would have. */
async function snapshotsPass(page) {
  await until(page, (count) => holm.stats().snapshots > count + 10, await page.evaluate(() => holm.stats().snapshots));
}

test("a door blocks the way until it is opened, and a chair is sat on and left", async ({ harness }) => {
  const page = await enter(harness, {
    world: 'kinds.chair = { solid = true, size = [2, 0.8, 0.5], seat = true, prompt = "Sit" }',
    map: `box = [{ name = "door", at = [0, 2], size = [8, 3, 0.3], prompt = "Open" }]
      spawn = [{ kind = "chair", around = [0, 7], radius = 0 }]`,
    script: `const door = map.find("door");
      door.onInteract(() => door.moveTo([0, 20, 2], { seconds: 0.5 }));`,
  });
  await page.keyboard.down("KeyW");
  await until(page, () => holm.me().position[2] > 1.3);
  await snapshotsPass(page);
  expect((await me(page)).position[2]).toBeLessThan(1.85);

  await offer(page, "Open");
  await page.keyboard.press("KeyE");
  await offer(page, "Sit");
  await page.keyboard.up("KeyW");
  await page.keyboard.press("KeyE");
  await offer(page, "Stand up");
  expect((await me(page)).post).toBe("seat");
  expect(await page.locator("#hints").textContent()).not.toMatch(/Walk|Jump/);
  await page.keyboard.press("KeyE");
  await until(page, () => holm.me().post === undefined);
});

test("the keys drive a kart, and the camera swings in behind it", async ({ harness }) => {
  const page = await enter(harness, KARTS);
  await offer(page, "Drive");
  await page.keyboard.press("KeyE");
  await offer(page, "Get out");
  expect(await page.locator("#hints").textContent()).toMatch(/^Accelerate.*Steer.*Drift/);

  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(500, 200, { steps: 3 });
  await page.mouse.up();
  await until(page, () => Math.sin(holm.camera().yaw) < -0.6);
  await page.keyboard.down("KeyW");
  await page.locator("#speed", { hasText: "43 km/h" }).waitFor();
  await until(page, () => Math.cos(holm.camera().yaw) > 0.99);
  expect(Math.abs((await me(page)).position[0])).toBeLessThan(0.5);

  await page.keyboard.down("KeyD");
  await until(page, () => Math.sin(holm.me().yaw) < -0.7 && Math.sin(holm.camera().yaw) < -0.5);
  await page.keyboard.up("KeyD");
  await page.keyboard.up("KeyW");
  await page.keyboard.press("KeyE");
  await page.locator("#speed").waitFor({ state: "hidden" });
});

test("the touch stick drives under a top-down camera, and held buttons climb and sink", async ({ harness }) => {
  const contents = {
    world: 'kinds.kart = { vehicle = { flies = true }, prompt = "Fly" }',
    map: `camera = { mode = "top_down", yaw = 90 }\n${KARTS.map}`,
  };
  const page = await enter(harness, contents, "quality=none", { hasTouch: true, isMobile: true });
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  const hold = async (name, condition) => {
    const { x, y, width, height } = await page.getByRole("button", { name }).boundingBox();
    await touch("touchStart", { x: x + width / 2, y: y + height / 2 });
    await until(page, condition);
    await touch("touchEnd");
  };
  await offer(page, "Fly");
  expect(await page.getByRole("button", { name: "Sink" }).count()).toBe(0);
  await page.tap("#prompt");
  await hold("Climb", () => holm.me().position[1] > 4);
  await hold("Sink", () => holm.me().position[1] < 2);

  await touch("touchStart", { x: 100, y: 200 });
  await touch("touchMove", { x: 100, y: 155 });
  const { position } = await until(page, () => holm.me().position[2] > 8 && holm.me());
  expect(Math.abs(position[0])).toBeLessThan(0.5);
});

test("a player flies with the keys and with a gamepad", async ({ harness }) => {
  const page = await enter(harness, { script: "map.onJoin((player) => player.setMovement({ flies: true }));" });
  await page.locator("#hints", { hasText: "SinkC" }).waitFor();
  await page.keyboard.down("Space");
  await until(page, () => holm.me().position[1] > 5);
  await page.keyboard.up("Space");
  await page.keyboard.down("KeyC");
  await until(page, () => holm.me().position[1] < 3);
  await page.keyboard.up("KeyC");

  const hold = (button) =>
    page.evaluate((button) => {
      const buttons = [0, 1].map((index) => ({ pressed: index === button }));
      navigator.getGamepads = () => [{ connected: true, mapping: "standard", axes: [], buttons }];
      dispatchEvent(new Event("gamepadconnected"));
    }, button);
  await hold(0);
  await until(page, () => holm.me().position[1] > 5);
  await hold(1);
  await until(page, () => holm.me().position[1] < 3);
  await page.locator("#hints", { hasText: "SinkB" }).waitFor();
});

test("what a script tints, resizes or hides is drawn so", async ({ harness }) => {
  const contents = {
    map: `box = [
      { name = "wall", at = [0, 8], size = [8, 6, 0.3], colour = "#ff0000" },
      ${["ice", "trampoline", "conveyor", "ladder", "water", "boost"].map((surface) => `{ at = [9, -9], size = [1, 1, 1], surface = "${surface}" }`)}
    ]`,
    script: `const wall = map.find("wall");
      map.onCommand("tint", () => (wall.tint = "#ff00ff"));
      map.onCommand("narrow", () => (wall.scale = [0.4, 1, 1]));
      map.onCommand("hide", () => (wall.isVisible = false));
      map.onCommand("vanish", (player) => player.hideNode("islander"));
      map.onJoin((player) => (player.tint = "#ff0000"));`,
  };
  const page = await enter(harness, contents, "quality=low", { viewport: { width: 320, height: 200 } });
  const isRed = ([red, green, blue]) => red > 60 && green < red / 4 && blue < red / 4;
  const isMagenta = ([red, green, blue]) => red > 60 && green < red / 4 && blue > red / 2;
  const share = (colour) =>
    expect.poll(async () => (await freshPicture(page)).share([0, 0, 1, 1], colour), { timeout: 60_000 });

  await share(isRed).toBeGreaterThan(0.1);
  await say(page, "/tint");
  await share(isMagenta).toBeGreaterThan(0.1);
  await say(page, "/narrow");
  await share(isMagenta).toBeLessThan(0.08);
  await say(page, "/hide");
  await share(isMagenta).toBe(0);
  await share(isRed).toBeGreaterThan(0);
  await say(page, "/vanish");
  await share(isRed).toBe(0);
  expect(harness.errors).toEqual([]);
});
