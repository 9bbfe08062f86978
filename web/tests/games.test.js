import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "./support/build.js";
import { field, test } from "./support/fixtures.js";
import { freshPicture, me, say, until } from "./support/harness.js";

const STARTER = join(ROOT, "worlds/starter");
const SMALL = { viewport: { width: 320, height: 200 } };

function scripted(script, { world = "", map = "" } = {}) {
  const main = `import { after, map } from "holm";\n${script}`;
  return { ...field({ world: `script = "main.ts"\nstart = "field"\n${world}`, map }), "main.ts": main };
}

test("a portal leads on over one socket, with the next map preloaded and the chat kept", async ({ harness }) => {
  const files = scripted("map.objective(map.id)", { map: 'portal = [{ to = "hall", around = [0, 5], radius = 2 }]' });
  const { url } = await harness.serve(harness.world({ ...files, "maps/hall.toml": "terrain = { size = 50 }" }));
  const [page, sockets, levels] = [await harness.page(), [], new Set()];
  page.on("websocket", (socket) => sockets.push(socket));
  page.on("requestfinished", (request) => request.url().endsWith(".level") && levels.add(request.url()));
  await page.goto(`${url}?name=Ann&quality=none`);
  await expect.poll(() => levels.size, { timeout: 60_000 }).toBe(2);
  await say(page, "before");
  await page.getByText("Ann: before").waitFor();
  await page.keyboard.down("KeyW");
  await until(page, () => holm.me().map === "hall");
  await page.locator(".objective").getByText("hall").waitFor();
  expect(await page.locator("#chat-log p").allTextContents()).toEqual(["Ann joined", "Ann: before"]);
  expect([sockets.length, await page.locator("#fade.dark").count()]).toEqual([1, 0]);
});

test("fifty crossings leave geometries, textures and the core's memory level", async ({ harness }) => {
  const script = `map.onJoin((p) => { p.attach("hat"); map.effect("puff", p); p.counter("Trips", p.data.trips); });
    map.onAction("go", (p) => { p.data.trips++; p.travel(map.id === "hall" ? "field" : "hall"); });`;
  const world = `data.player.trips = 0\nactions.go = { key = "G", cooldown = 0 }\neffects.puff = {}
    items.hat = { model = "models/flowers.glb", bone = "Head" }`;
  const hall = `terrain = { size = 50 }\nprop = [{ model = "models/rock.glb", at = [0, 5] }]
    portal = [{ to = "field", around = [0, 9] }]\nplatform = [{ at = [3, 6], size = 1, spin = 9 }]`;
  const { url } = await harness.serve(harness.world({ ...scripted(script, { world }), "maps/hall.toml": hall }));
  const page = await harness.join(url, "Ann", "quality=low", { viewport: { width: 160, height: 100 } });
  const samples = [];
  for (let trip = 1; trip <= 50; trip++) {
    await page.keyboard.press("KeyG");
    await until(page, (trip) => document.querySelector(".counter b")?.textContent === String(trip), trip);
    await until(page, (frames) => holm.stats().frames > frames, await page.evaluate(() => holm.stats().frames));
    samples.push(await page.evaluate(() => holm.stats()));
  }
  // What is in view, and so uploaded, varies a little. A leak of one a trip would add thirty.
  const most = (key, from, to) => Math.max(...samples.slice(from, to).map((stats) => stats[key]));
  for (const key of ["geometries", "textures"]) expect(most(key, 40, 50), key).toBeLessThan(most(key, 0, 10) + 6);
  expect(most("wasmBytes", 40, 50)).toBeLessThanOrEqual(most("wasmBytes", 0, 10) + 65_536);
  expect(harness.errors).toEqual([]);
});

test("a party link brings a friend to you, and so does an invitation", async ({ harness }) => {
  const files = scripted('map.onCommand("far", (p) => p.teleport([300, 300]));');
  const { url } = await harness.serve(harness.world(files));
  const ann = await harness.join(url, "Ann");
  await say(ann, "/far");
  await until(ann, () => holm.me().position[0] === 300);
  await ann.getByRole("button", { name: "Invite" }).click();
  const link = new URL(await ann.getByLabel("This link brings").inputValue());
  const bob = await harness.join(url, "<i>Bob", `quality=none&${link.searchParams}`);
  expect((await me(bob)).position[0]).toBeCloseTo(300, -1);

  const cat = await harness.join(url, "Cat");
  await ann.getByLabel("Or invite someone").fill("cat");
  await ann.keyboard.press("Enter");
  await cat.getByRole("button", { name: "Join" }).click();
  await ann.locator("#party").getByText("Cat").waitFor();
  await cat.getByRole("button", { name: "Party of 3" }).click();
  expect(await cat.locator("#party li").allTextContents()).toEqual([
    "Annleader, in field",
    "<i>Bobin field",
    "Catin field",
  ]);
  await cat.getByRole("button", { name: "Leave the party" }).click();
  await bob.getByRole("button", { name: "Party of 2" }).waitFor();
});

test("a script's interface shows as text, and works by key and by touch", async ({ harness }) => {
  const script = `map.spawn("sign", [0, 1]).onInteract(async (p) => p.toast(await p.ask("<b>Tea?", ["No", "<u>Yes"])));
    map.scoreboard("<i>Top", [["<s>Ann", 3]]); map.bar("Tide", 1, { max: 4 }); map.marker("Home", [0, 50]);
    map.onAction("ring", (p) => { p.sound("bell", { at: p }); p.counter("Rings", ++p.data.rings); });`;
  const world = `kinds.sign.prompt = "Read"\nactions.ring = { key = "R", label = "Ring" }\nsounds.bell = "bell.wav"\ndata.player.rings = 0`;
  const bell = { copy: join(STARTER, "sounds/gem.wav") };
  const { url } = await harness.serve(harness.world({ ...scripted(script, { world }), "bell.wav": bell }));
  const page = await harness.join(url, "Ann");
  await page.getByRole("button", { name: "Read" }).waitFor();
  await page.keyboard.press("KeyE");
  await page.getByText("<b>Tea?").waitFor();
  await page.keyboard.press("Digit2");
  await page.locator("#toasts").getByText("<u>Yes").waitFor();
  expect(await page.locator(".scoreboard").textContent()).toBe("<i>Top<s>Ann3");
  expect(await page.getByLabel("Tide").evaluate((bar) => bar.position)).toBe(0.25);
  await page.locator("#markers").getByText("50 m").waitFor();
  await expect
    .poll(async () => (await page.keyboard.press("KeyR")) ?? page.evaluate(() => holm.stats().sounds), {
      timeout: 60_000,
    })
    .toBeGreaterThan(0);

  const phone = await harness.join(url, "Bob", "quality=none", { hasTouch: true, isMobile: true });
  await phone.getByRole("button", { name: "Ring" }).tap();
  await phone.locator(".counter").getByText("1").waitFor();
  await phone.getByRole("button", { name: "Read" }).tap();
  await phone.locator("#dialogue").getByRole("button", { name: "No" }).tap();
  await phone.locator("#toasts").getByText("No").waitFor();
});

test("each camera stands, steers and aims in its own way", async ({ harness }) => {
  const script = `map.onCommand("use", (p, mode) => { p.teleport([0, 0], { yaw: 0 }); p.camera({ mode, yaw: 90, at: [0, 9, 30] }); });
    map.onAction("point", (p, aim) => p.objective(aim.direction.map((part) => Math.round(part) || 0).join()));`;
  const files = scripted(script, {
    world: 'actions.point = { key = "click", cooldown = 0 }',
    map: 'camera = "first_person"',
  });
  const page = await harness.join((await harness.serve(harness.world(files))).url, "Ann");
  await until(page, () => Math.hypot(...holm.camera().position.map((it, axis) => it - [0, 1.445, 0][axis])) < 0.01);
  await page.mouse.click(320, 200);
  await until(page, () => document.pointerLockElement !== null);
  await page.mouse.down();
  await page.mouse.up();
  await page.locator(".objective").getByText("0,0,1").waitFor();

  await say(page, "/use top_down");
  const above = await until(
    page,
    () => holm.camera().mode === "top_down" && !document.pointerLockElement && holm.camera(),
  );
  expect([above.position[0] < -5, above.position[1] > 12]).toEqual([true, true]);
  await page.mouse.click(100, 200);
  await page.locator(".objective").getByText("0,0,-1").waitFor();
  await page.keyboard.down("KeyW");
  await until(page, () => holm.me().position[0] > 2 && Math.abs(holm.me().position[2]) < 0.1);
  await page.keyboard.up("KeyW");

  await say(page, "/use fixed");
  await until(page, () => holm.camera().mode === "fixed");
  await page.keyboard.down("KeyW");
  expect((await until(page, () => holm.me().position[2] < -2 && holm.camera())).position).toEqual([0, 9, 30]);
});

test("an item rides on its bone, and a clip from another file moves the upper body alone", async ({ harness }) => {
  const world = `kinds.model = { model = "models/islander.glb", height = 6, clips.cheer = "cheer.glb" }
    items.gem = { model = "gem.glb", bone = "HandR", height = 0.9 }`;
  const script = `const model = map.spawn("model", [0, 6], { yaw: 180 });
    map.onCommand("wear", () => model.attach("gem"));
    map.onCommand("cheer", () => model.play("cheer", { upperBody: true, ending: "loop", rate: 0.3 }));`;
  const art = {
    "gem.glb": { copy: join(STARTER, "models/gem.glb") },
    "cheer.glb": { copy: join(STARTER, "clips/cheer.glb") },
  };
  const { url } = await harness.serve(
    harness.world({ ...scripted(script, { world, map: 'camera = "first_person"' }), ...art }),
  );
  const page = await harness.join(url, "Ann", "quality=low", SMALL);
  const isPink = ([red, green, blue]) => red > 1.6 * green && blue > 1.15 * green;
  const pinkIn = (box) => expect.poll(async () => (await freshPicture(page)).share(box, isPink), { timeout: 120_000 });
  const [low, high] = [
    [0.15, 0.3, 0.45, 0.55],
    [0.15, 0, 0.45, 0.2],
  ];
  await pinkIn(low).toBe(0);
  await say(page, "/wear");
  await pinkIn(low).toBeGreaterThan(0.02);
  await pinkIn(high).toBe(0);
  await say(page, "/cheer");
  await pinkIn(high).toBeGreaterThan(0.02);
  expect(await page.evaluate(() => holm.entities()[0])).toMatchObject({
    items: ["gem"],
    played: "cheer",
    clip: "Idle",
  });
});
