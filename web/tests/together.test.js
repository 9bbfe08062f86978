import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { freshPicture, me, until } from "./support/harness.js";

const SMALL = { viewport: { width: 480, height: 300 } };

/** Waits until `page` sees the player called `name` pass a test of its entity. */
function seen(page, name, condition = "true") {
  const find = `holm.entities().find((it) => it.name === ${JSON.stringify(name)} && (${condition}))`;
  // Given text, Playwright would use `eval` in the page, which its policy forbids.
  return until(page, new Function(`return ${find}`));
}

test("two people walk, chat and part, over plain http", async ({ harness }) => {
  const { url } = await harness.serve();
  const ann = await harness.page();
  await ann.goto(`${url}?quality=none`);
  await ann.getByLabel("What is your name?").fill("Ann");
  expect(await ann.evaluate(() => [isSecureContext, holm.me()])).toEqual([false, undefined]);
  await ann.keyboard.press("Enter");
  expect(await until(ann, () => holm.me())).toMatchObject({ name: "Ann", map: "meadow" });
  const bob = await harness.join(url, "<i>Bob</i>");
  await until(ann, () => holm.entities().filter((it) => it.kind === "rabbit").length === 10);

  for (const [walker, watcher] of [
    [ann, bob],
    [bob, ann],
  ]) {
    const { name, position } = await me(walker);
    await walker.keyboard.down("KeyW");
    await seen(watcher, name, `it.position[2] > ${position[2] + 2}`);
    await walker.keyboard.up("KeyW");
    await until(walker, () => holm.me().clip === "Idle");
    await seen(watcher, name, "it.clip === 'Idle'");
  }

  await ann.keyboard.press("Enter");
  await ann.keyboard.type("<img src=x> wasd 你好");
  await ann.keyboard.press("Enter");
  await bob.getByText("Ann: <img src=x> wasd 你好").waitFor();
  await ann.getByText("<i>Bob</i> joined").waitFor();
  expect(await ann.locator("#chat-log :is(i, img)").count()).toBe(0);

  await bob.close();
  await ann.getByText("<i>Bob</i> left").waitFor();
  await until(ann, () => holm.entities().every((it) => it.kind !== "player"));
  expect(harness.errors).toEqual([]);
});

test("rabbits run from each of two players at 2.4 times their clip's rate", async ({ harness }) => {
  const world = `kinds.rabbit = { model = "models/rabbit.glb", flee = { from = "player", within = 20 } }`;
  const map = [-30, 30].map((x) => `[[spawn]]\nkind = "rabbit"\naround = [${x}, 0]\n`).join("");
  const { url } = await harness.serve(harness.world(field({ world, map })));
  const pages = [await harness.join(url, "Ann"), await harness.join(url, "Bob")];
  for (const [page, key, side] of [
    [pages[0], "KeyA", 1],
    [pages[1], "KeyD", -1],
  ]) {
    const rabbit = (side) => holm.entities().find((it) => it.kind === "rabbit" && it.position[0] * side > 0);
    expect((await until(page, rabbit, side)).position[0]).toBe(30 * side);
    await page.keyboard.down(key);
    const flees = (side) =>
      holm.entities().some((it) => it.position[0] * side > 36 && Math.abs(it.clipRate - 2.4) < 0.05);
    await Promise.all(pages.map((watcher) => until(watcher, flees, side)));
    await page.keyboard.up(key);
  }
});

test("others see a run, a jump, a turned head and the world's own fields", async ({ harness }) => {
  const files = field();
  files["world.toml"] =
    `[kinds.player]\nmodel = "models/islander.glb"\nfields = { mood = "a:b", gold = { default = 5, audience = "owner" } }`;
  const { url } = await harness.serve(harness.world(files));
  const [ann, bob] = [await harness.join(url, "Ann"), await harness.join(url, "Bob")];
  expect((await seen(bob, "Ann")).fields).toEqual({ mood: "a:b" });
  expect((await me(ann)).fields).toEqual({ mood: "a:b", gold: 5 });

  await ann.mouse.move(300, 200);
  await ann.mouse.down();
  await ann.mouse.move(500, 120, { steps: 4 });
  await ann.mouse.up();
  expect((await seen(bob, "Ann", "it.head.yaw < -0.6 && it.head.pitch > 0.2")).yaw).toBe(0);

  await ann.keyboard.down("ShiftLeft");
  await ann.keyboard.down("KeyW");
  await seen(bob, "Ann", "it.clip === 'Run' && it.yaw < -0.6");
  await expect
    .poll(
      async () => {
        await ann.keyboard.press("Space");
        return bob.evaluate(() => ["Jump", "Fall"].includes(holm.entities()[0].clip));
      },
      { timeout: 60_000 },
    )
    .toBe(true);
});

test("a drawn frame shows sky, terrain, a shadow and both characters", async ({ harness }) => {
  const { url } = await harness.serve();
  const ann = await harness.join(url, "Ann", "quality=low", SMALL);
  const picture = await freshPicture(ann);
  const isGrass = ([red, green, blue]) => green > red && red > blue && green > 110;
  const isSky = ([red, , blue]) => blue > 190 && blue > red + 20;
  expect(picture.share([0.6, 0.7, 1, 1], isGrass)).toBeGreaterThan(0.7);
  expect(picture.share([0, 0, 1, 0.25], isSky)).toBeGreaterThan(0.02);
  expect(picture.share([0.485, 0.48, 0.515, 0.7], isGrass)).toBeLessThan(0.4);

  // Unseen walls stop Bob at a known place, however late his keys are let go.
  const map =
    "box = [{ at = [0, 4], size = [20, 2, 1], visible = false }, { at = [-4, 0], size = [1, 2, 20], visible = false }]";
  const { url: fieldUrl } = await harness.serve(harness.world(field({ map })));
  await ann.goto(`${fieldUrl}?name=Ann&quality=low`);
  await until(ann, () => window.holm?.me());
  const isShadow = ([red, green, blue]) => green > red && red > blue && green < 125;
  const alone = await freshPicture(ann);
  expect(alone.share([0.54, 0.6, 0.66, 0.74], isShadow)).toBeGreaterThan(0.08);

  const bob = await harness.join(fieldUrl, "Bob");
  await bob.keyboard.down("KeyW");
  await bob.keyboard.down("KeyD");
  await seen(ann, "Bob", "it.position[0] < -3 && it.position[2] > 3");
  const together = await freshPicture(ann);
  const isNew = (colour, x, y) => colour.some((part, index) => Math.abs(part - alone.at(x, y)[index]) > 40);
  expect(together.share([0.68, 0.34, 0.78, 0.55], isNew)).toBeGreaterThan(0.1);
  expect(await ann.evaluate(() => holm.stats().characters)).toBe(2);
  expect(harness.errors).toEqual([]);
});
