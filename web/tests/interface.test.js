import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { AdaptiveQuality, STEPS } from "../src/view/adaptive-quality.ts";
import { Phrasebook } from "../src/words/phrasebook.ts";
import { ROOT } from "./support/build.js";
import { field, test } from "./support/fixtures.js";
import { BUNDLED, say, until } from "./support/harness.js";

const TINY = { viewport: { width: 160, height: 100 } };

/** The words in Latin letters that are shown, or read out, under a part of the page. */
function latinWords(root) {
  const shown = [...root.querySelectorAll("*")].filter(
    (it) => it.checkVisibility() && !it.matches("kbd, option, #keys button"),
  );
  const texts = shown.flatMap((it) => [
    ...[...it.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.nodeValue),
    ...["aria-label", "placeholder", "title"].map((name) => it.getAttribute(name) ?? ""),
  ]);
  return [...new Set(texts.join(" ").match(/[A-Za-z]{3,}/g))];
}

test("the interface's languages have the same texts and placeholders", () => {
  const [zh, ru] = ["zh", "ru"].map((tag) => JSON.parse(readFileSync(join(ROOT, `web/src/words/${tag}.json`), "utf8")));
  expect(Object.keys(zh)).toEqual(Object.keys(ru));
  const placeholders = (text) => (text.match(/\{\w+\}/g) ?? []).sort();
  for (const [original, text] of [zh, ru].flatMap(Object.entries))
    expect(placeholders(text), original).toEqual(placeholders(original));
});

test("a phrasebook fills placeholders, prefers the fuller pattern, and leaves the unknown alone", () => {
  const book = new Phrasebook({
    Rock: "岩",
    "Sail to {a}": "驶向{a}",
    "{a} or {b}": "{a}或{b}",
    "Sail to {a} now": "$& {a}!",
  });
  const texts = ["Sail to Rock or {b}", "Sail to Rock now", "Sail to ", "constructor", `${"x or ".repeat(400)}y`];
  expect(texts.map((text) => book.translate(text).slice(0, 14))).toEqual([
    "驶向岩或{b}",
    "$& 岩!",
    "Sail to ",
    "constructor",
    "x或x或x或x或x or x",
  ]);
});

for (const [locale, name] of [
  ["zh-CN", "小明"],
  ["ru-RU", "Маша"],
]) {
  test(`in ${locale}, the join screen, the sea and every menu have no English`, async ({ harness }) => {
    const page = await harness.page({ locale, viewport: { width: 900, height: 700 } });
    await page.goto(`${(await harness.serve()).url}?quality=none`);
    await page.locator("#avatars img").first().waitFor();
    const english = () => page.locator("body").evaluate(latinWords);
    await expect.poll(english, { timeout: 30_000 }).toEqual([]);
    await page.locator("#name").fill(name);
    await page.keyboard.press("Enter");
    await until(page, () => holm.me());
    await page.goto(`${page.url()}&map=sea`);
    await page.locator("#name").press("Enter");
    await page.locator("#figures .objective").waitFor();
    for (const menu of ["party", "players", "settings", "account"]) {
      await page.locator(`#${menu}-button`).click();
      await expect.poll(english).toEqual([]);
    }
    await page.keyboard.press("Escape");
    await say(page, "Jump");
    await page.getByRole("log").getByText(`${name}: Jump`).waitFor();
  });
}

test("a player's name is never translated", () => {
  expect(new Phrasebook({ Map: "地图", "To {name}": "→ {name}" }).translate("To Map")).toBe("→ Map");
});

test("a world brings a language of its own, which a script's texts follow", async ({ harness }) => {
  const files = {
    ...field({ world: 'script = "main.ts"' }),
    "main.ts": 'import { map } from "holm"; map.onJoin((player) => player.objective("Find 3 gems, " + player.name));',
    "translations/pt_BR.toml":
      '"Find {count} gems, {name}" = "<i>{name}</i>, ache {count} joias"\nPlayers = "Jogadores"',
  };
  const { url } = await harness.serve(harness.world(files));
  const page = await harness.join(url, "Ana", "quality=none", { locale: "pt-BR" });
  await page.getByText("<i>Ana</i>, ache 3 joias").waitFor();
  await page.getByRole("button", { name: "Jogadores" }).waitFor();
  await (await harness.join(url, "Bob")).getByText("Find 3 gems, Bob").waitFor();
});

test("settings work by keyboard alone, and are kept", async ({ harness }) => {
  const page = await harness.join((await harness.serve(harness.world(field()))).url, "Ann");
  const tabTo = async (label) => {
    const isThere = (label) =>
      [
        document.activeElement.ariaLabel,
        document.activeElement.labels?.[0]?.firstChild.nodeValue,
        document.activeElement.textContent,
      ].includes(label);
    for (let presses = 0; !(await page.evaluate(isThere, label)); presses++) {
      expect(presses, label).toBeLessThan(30);
      await page.keyboard.press("Tab");
    }
  };
  for (const [label, ...keys] of [
    ["Settings", "Enter"],
    ["Language", "End"],
    ["Reduce motion", "Space"],
    ["Keys", "Enter"],
    ["Forward: W", "Enter", "KeyS"],
  ]) {
    await tabTo(label);
    for (const key of keys) await page.keyboard.press(key);
  }
  await page.getByRole("button", { name: "Backward: W" }).waitFor();
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Reload to apply" }).press("Enter")]);
  await until(page, () => window.holm?.me());
  expect(await page.evaluate(() => [document.documentElement.lang, document.body.className])).toEqual(["ru", "still"]);
  await page.keyboard.down("KeyS");
  await until(page, () => holm.me().position[2] > 1);
});

test("a newcomer is taught to walk, to look and to find the portal, once", async ({ harness }) => {
  const page = await harness.join((await harness.serve()).url, "Ann");
  await page.getByText("Walk with W A S D").waitFor();
  await page.keyboard.down("KeyS");
  await page.getByText("move the mouse to look round").waitFor();
  await page.keyboard.up("KeyS");
  await page.mouse.move(200, 150);
  await page.mouse.down();
  await page.mouse.move(400, 150, { steps: 4 });
  await page.locator("#markers").getByText("Harbour Street").waitFor();
  await page.locator("#coach").waitFor({ state: "hidden" });
  await page.reload();
  await until(page, () => window.holm?.me() && holm.stats().snapshots > 10);
  expect(await page.locator("#coach").isHidden()).toBe(true);
});

test("no WebGL 2, a full map and a model that does not load each have a plain message and a way on", async ({
  harness,
}) => {
  const world = 'script = "main.ts"\nkinds.late = { model = "late.glb" }';
  const files = {
    ...field({ world, map: "max_players = 1" }),
    "late.glb": { copy: join(BUNDLED, "models/rabbit.glb") },
    "main.ts": 'import { map } from "holm"; map.onCommand("make", (_, kind) => map.spawn(kind, [0, 4]));',
  };
  const { url } = await harness.serve(harness.world(files));
  const flat = await harness.page();
  await flat.addInitScript(() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null }));
  await flat.goto(url);
  await flat.getByText("This browser cannot draw 3D").waitFor();
  await flat.getByRole("button", { name: "Try again" }).waitFor();

  const ann = await harness.join(url, "Ann", "quality=low", TINY);
  await ann.route("**/*.glb", (route) => route.abort());
  await say(ann, "/make late");
  await ann.getByText("A model did not load").waitFor();
  await until(ann, () => holm.stats().characters === 2);

  const late = await harness.page();
  await late.goto(`${url}?name=Bob&quality=none`);
  await late.getByText("This map is full.").waitFor();
  await late.getByRole("button", { name: "Join again" }).waitFor();
});

test("each job keeps its rate, idle ones sleep, and an unfocused or hidden window draws less or nothing", async ({
  harness,
}) => {
  const page = await harness.page(TINY);
  await page.addInitScript(() => {
    // The page's frames and their clock are the test's, so that the rates do not depend on the machine.
    const [waiting, realNow] = [[], performance.now.bind(performance)];
    window.requestAnimationFrame = (call) => waiting.push(call);
    window.play = (frames) => {
      const before = holm.jobs();
      for (let frame = 0; frame < frames; frame++) {
        window.frameTime = (window.frameTime ?? realNow()) + 1000 / 60;
        performance.now = () => window.frameTime;
        for (const call of waiting.splice(0)) call();
      }
      return Object.fromEntries(Object.entries(holm.jobs()).map(([name, runs]) => [name, runs - before[name]]));
    };
    WebGL2RenderingContext.prototype.drawElements = () => {};
  });
  const files = { ...field(), "maps/field.toml": "sea = {}\nsky = { day = 600 }" };
  await page.goto(`${(await harness.serve(harness.world(files))).url}?name=Ann&quality=low`);
  await until(page, () => window.holm?.me());
  const [focused, unfocused, hidden] = await page.evaluate(() => {
    play(10);
    const changes = [
      () => {},
      () => dispatchEvent(new Event("blur")),
      () => Object.defineProperty(document, "hidden", { value: true }),
    ];
    return changes.map((change) => {
      change();
      return play(360);
    });
  });
  expect(focused).toMatchObject({
    motion: 360,
    drawing: 360,
    water: 180,
    sky: 2,
    particles: 0,
    shots: 0,
    wake: 0,
    adapting: 0,
  });
  expect([unfocused.drawing, hidden.drawing]).toEqual([60, 0]);
});

test("quality falls until frames are quick, rises when they stay so, and ignores a screen that is simply slow", () => {
  const run = (quality, seconds, frameMs) => {
    let changes = 0;
    for (let ms = 0; ms < seconds * 1000; ms += frameMs(quality.step))
      changes += Number(quality.observe(frameMs(quality.step)));
    return [quality.step, changes];
  };
  const strained = (step) => Math.max(60 * STEPS[step].resolution ** 2 * STEPS[step].reach, 16.7);
  const quality = new AdaptiveQuality();
  expect(run(quality, 6, strained)[0]).toBe(2);
  expect(run(quality, 60, () => 16.7)[0]).toBe(0);
  expect(run(new AdaptiveQuality(), 600, (step) => (step < 2 ? 33 : 16.7))[1]).toBeLessThan(12);
  expect(run(new AdaptiveQuality(), 600, () => 33.3)).toEqual([0, STEPS.length]);
});

test("left to itself, a page that draws slowly lowers its resolution", async ({ harness }) => {
  const page = await harness.page(TINY);
  await page.addInitScript(() => {
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) {
      for (const until = performance.now() + 50; performance.now() < until; );
      clear.call(this, mask);
    };
  });
  await page.goto(`${(await harness.serve(harness.world(field()))).url}?name=Ann`);
  await until(page, () => window.holm?.stats().pixelRatio === 0.5 && document.getElementById("view").width === 80);
});
