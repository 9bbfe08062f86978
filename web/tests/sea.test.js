import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { BUNDLED, freshPicture, me, say, until } from "./support/harness.js";

const SMALL = { viewport: { width: 320, height: 200 } };

/** Plays in the page itself, with keys and the mouse, so that a slow machine does not make it a slow sailor. */
function sailGullRock() {
  const key = (code, isDown) => dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code }));
  const drag = (movementX, movementY) => {
    const mouse = (type, button) => new MouseEvent(type, { button, bubbles: true });
    dispatchEvent(new PointerEvent("pointermove", { buttons: 2 }));
    document.getElementById("view").dispatchEvent(mouse("mousedown", 2));
    dispatchEvent(new PointerEvent("pointermove", { buttons: 2, movementX, movementY }));
    dispatchEvent(mouse("mouseup", 2));
  };
  const turn = (from, to) => to - from - 2 * Math.PI * Math.round((to - from) / (2 * Math.PI));
  const gates = [
    [68, 263],
    [85, 331],
    [88, 401],
  ];
  setInterval(() => {
    const all = holm.entities();
    const ship = all.find((it) => it.id === holm.me().carrier);
    const way = ([x, z]) => [
      Math.atan2(x - ship.position[0], z - ship.position[2]),
      Math.hypot(x - ship.position[0], z - ship.position[2]),
    ];
    if (gates[0] && way(gates[0])[1] < 11) gates.shift();
    const targets = all.filter((it) => it.kind === "target" && it.health > 0);
    const [bearing, metres] = gates[0]
      ? way(gates[0])
      : (targets.map(({ position }) => way([position[0], position[2]])).sort((a, b) => a[1] - b[1])[0] ?? [0, 0]);
    const abeam = gates[0] ? 0 : Math.sign(turn(bearing, ship.yaw)) * Math.max(Math.PI / 2 - (metres / 30 - 1), 0);
    const error = turn(ship.yaw, bearing + abeam);
    key("KeyW", true);
    key("KeyA", error > 0.1);
    key("KeyD", error < -0.1);
    if (gates[0]) return;
    drag(Math.round(-turn(holm.camera().yaw, bearing) / 0.0035), 0);
    if (metres < 55) key("Space", true);
  }, 50);
}

test("a player boards, sails the gates, sinks the targets and earns a skull that outlasts a reload", async ({
  harness,
}) => {
  const { url } = await harness.serve();
  const page = await harness.join(url, "Ann", "quality=none&map=sea");
  await page.getByText("0 / 13").waitFor();
  await page.keyboard.press("KeyR");
  await until(page, () => holm.me().post === "helm");
  await page.getByRole("button", { name: "Walk the deck" }).waitFor();
  await page.evaluate(sailGullRock);
  await page.getByText("1 / 13").waitFor({ timeout: 240_000 });
  await page.getByText("Sail to Dead Man's Cay").waitFor();

  const { carrier } = await me(page);
  await page.reload();
  await until(page, () => window.holm?.me()?.post === "helm");
  expect((await me(page)).carrier).toBe(carrier);
  await page.keyboard.press("KeyL");
  await page.getByText("✓ Won").waitFor();
  await page.getByRole("tab", { name: "Hold" }).click();
  await page.getByText("You have 60 gold").waitFor();
  expect(harness.errors).toEqual([]);
}, 300_000);

test("the sea, a ship and its broadside are drawn, by day and by night, 99 km out", async ({ harness }) => {
  const world = `script = "main.ts"
    kinds.boat = { model = "sloop.glb", prompt = "Board", ship = {}, guns = { speed = 12, effects = { fire = "puff" } } }
    effects.puff = { seconds = 30, speed = 0.1, gravity = 0 }`;
  const script = `import { map } from "holm";
    map.onJoin((player) => player.board(map.spawn("boat", [99000, 99000], { yaw: 0 }), "helm"));`;
  const brightness = [];
  for (const hour of [12, 0]) {
    const files = {
      ...field({ world }),
      "maps/field.toml": `sea = {}\nsky = { hour = ${hour} }`,
      "main.ts": script,
      "sloop.glb": { copy: join(BUNDLED, "sea/ships/sloop.glb") },
    };
    const page = await harness.join((await harness.serve(harness.world(files))).url, "Ann", "quality=low", SMALL);
    await until(page, () => holm.me().post === "helm" && holm.camera().position[1] > 10);
    const picture = await freshPicture(page);
    expect(picture.share([0, 0.6, 0.3, 1], ([red, , blue]) => blue > red + 10)).toBeGreaterThan(0.9);
    if (hour === 12) expect(picture.share([0.45, 0.6, 0.55, 0.8], ([red, , blue]) => red > blue)).toBeGreaterThan(0.3);
    brightness.push(picture.at(10, 5)[2]);
    expect(await page.evaluate(() => holm.hour())).toBeCloseTo(hour);
    const flying = until(page, () => holm.stats().balls === 5);
    await page.keyboard.press("Space");
    await flying;
    await until(page, () => holm.stats().balls === 0 && holm.stats().particles > 0);
    await page.close();
  }
  expect(brightness[1]).toBeLessThan(brightness[0] / 2);
  expect(harness.errors).toEqual([]);
});

test("a ship is drawn only if it can be in view, and casts a shadow only if it is near", async ({ harness }) => {
  const world = `script = "main.ts"
    kinds.boat = { model = "sloop.glb", ship = {} }
    kinds.rival = { model = "sloop.glb", ship = {} }`;
  const script = `import { map } from "holm";
    const rival = map.spawn("rival", [0, -90]);
    map.onJoin((player) => player.board(map.spawn("boat", [0, 0], { yaw: 0 }), "helm"));
    map.onCommand("to", (_, text) => rival.teleport(text.split(" ").map(Number)));`;
  const files = {
    ...field({ world }),
    "maps/field.toml": "sea = {}",
    "main.ts": script,
    "sloop.glb": { copy: join(BUNDLED, "sea/ships/sloop.glb") },
  };
  const page = await harness.join((await harness.serve(harness.world(files))).url, "Ann", "quality=low", SMALL);
  await until(page, () => holm.me().post === "helm" && holm.camera().position[1] > 10);
  const trianglesWithRivalAt = async (x, z) => {
    await say(page, `/to ${x} ${z}`);
    await until(page, (z) => holm.entities().some((it) => it.kind === "rival" && Math.abs(it.position[2] - z) < 1), z);
    await freshPicture(page);
    return page.evaluate(() => holm.stats().triangles);
  };
  const ahead = await trianglesWithRivalAt(10, 60);
  const behind = await trianglesWithRivalAt(0, -100);
  const near = await trianglesWithRivalAt(12, 0);
  expect(ahead - behind).toBeGreaterThan(2000);
  expect(near - ahead).toBeGreaterThan(2000);
  expect(harness.errors).toEqual([]);
});

test("trips between islands leave the page holding no more, and M opens the chart", async ({ harness }) => {
  const folder = harness.world({ ".": { copy: BUNDLED } });
  const command = 'map.onCommand("go", (player, area) => player.teleport(map.area(area)));';
  appendFileSync(join(folder, "scripts/sea/main.ts"), command);
  const page = await harness.join((await harness.serve(folder)).url, "Ann", "quality=low&map=sea", SMALL);
  const held = [];
  for (let trip = 0; trip < 10; trip++) {
    const isHome = trip % 2 === 1;
    await say(page, isHome ? "/go port_start" : "/go crown_beach");
    await until(page, (isHome) => holm.me().position[2] < 1000 === isHome, isHome);
    await until(page, (count) => holm.stats().locations === count, isHome ? 5 : 3);
    await freshPicture(page);
    expect((await me(page)).position[1]).toBeGreaterThan(0.5);
    if (isHome) held.push(await page.evaluate(() => holm.stats()));
  }
  // A thing is uploaded when it first comes into view, and the order in which locations arrive changes how the heap is laid
  // out. So any one round trip may add a little, but a leak adds on every one.
  for (const key of ["geometries", "textures", "wasmBytes"]) {
    const added = held.slice(1).map((stats, index) => stats[key] - held[index][key]);
    expect(Math.min(...added), `${key}: ${added}`).toBeLessThanOrEqual(0);
  }

  const chart = page.getByRole("button", { name: "Map" });
  const small = await chart.boundingBox();
  await page.keyboard.press("KeyM");
  await expect.poll(async () => (await chart.boundingBox()).width).toBeGreaterThan(small.width * 2);
  expect(harness.errors).toEqual([]);
});
