import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { say, until } from "./support/harness.js";
import { findOverlaps, findSmallTargets } from "./support/overlap.js";

const PHONES = [
  [320, 568],
  [360, 740],
  [390, 844],
  [430, 932],
].flatMap((size) => [size, size.toReversed()]);
const TABLETS = [
  [768, 1024],
  [1024, 768],
];
const DESKTOPS = [
  [800, 600],
  [1280, 720],
  [1920, 1080],
  [500, 900],
];
const FILES = {
  ...field({
    world: `voice = true\nscript = "main.ts"\nkinds.clerk = { prompt = "Поговорить с корабельным мастером" }
      actions = { a = { key = "f", label = "Подзорная труба" }, b = { key = "r", label = "На корабль" } }`.replaceAll(
      /^ +/gm,
      "",
    ),
    map: 'spawn = [{ kind = "clerk", around = [1, 1] }]\nlocation = [{ label = "Rock", at = [0, 200], prop = [{ model = "models/rock.glb", at = [0, 0] }] }]',
  }),
  "main.ts": `import { map } from "holm";
    const long = "Проведите шлюп через все ворота, не задев буйков, и потопите мишени бортовым залпом. ";
    map.onJoin((player) => {
      player.objective(long);
      player.counter("Черепа", "0 / 13");
      player.bar("Прочность корпуса", 0.5);
      player.toast(long, { seconds: 60 });
      player.scoreboard("Капитаны", [["Анна", 12], ["Борис", 7]]);
      player.say(long);
      for (const [index, at] of [[0, 30], [0.5, 31], [-60, 10], [60, 10], [0, -40]].entries()) player.marker("Ворота " + index, at);
    });
    map.onCommand("bar", (player) => player.hotbar(() => [1, 2, 3, 4, 5].map((it) => ({ button: "Меч " + it, onPress() {} }))));
    map.onCommand("ask", (player) => void player.ask(long, ["Да, капитан", "Нет"], { speaker: "Барнаби" }));
    map.onCommand("shop", (player) => player.panel("shop", { title: "Верфь", items: [long, { button: "Купить", onPress() {} }] }));`,
};

async function open(harness, options) {
  const server = await harness.serve(harness.world(FILES));
  const page = await harness.join(`http://127.0.0.1:${server.port}/`, "Ann", "quality=none", {
    locale: "ru",
    ...options,
  });
  await page.locator("#microphone").waitFor();
  await say(page, "Привет всем, кто меня слышит!");
  return { page, server };
}

async function expectClear(page, sizes, state, leastMarkers = 0) {
  for (const [width, height] of sizes) {
    await page.setViewportSize({ width, height });
    const where = `${state} at ${width} by ${height}`;
    await expect.poll(() => page.evaluate(findOverlaps), { message: where, timeout: 10_000 }).toEqual([]);
    await expect
      .poll(() => page.locator("#markers p:visible").count(), { message: where, timeout: 10_000 })
      .toBeGreaterThanOrEqual(leastMarkers);
  }
}

test.for([
  ["a touch screen", [...PHONES, ...TABLETS], { hasTouch: true, isMobile: true }],
  ["a desktop", DESKTOPS, {}],
])("nothing in a full HUD covers anything else on %s, in a long language", async ([, sizes, options], { harness }) => {
  const { page, server } = await open(harness, options);
  await expectClear(page, sizes, "playing", 1);
  await page.locator("#chart").click();
  await expectClear(page, sizes, "the open chart");
  await page.keyboard.press("Escape");
  await say(page, "/bar");
  await page.locator("#hotbar").waitFor();
  await expectClear(page, sizes, "a hotbar");
  await page.keyboard.press("Enter");
  await expectClear(page, sizes, "writing");
  await page.keyboard.press("Escape");
  for (const [command, shown] of [
    ["/ask", "#dialogue"],
    ["/shop", ".panel"],
  ]) {
    await say(page, command);
    await page.locator(shown).waitFor();
    await expectClear(page, sizes, command.slice(1));
    await page.keyboard.press("Escape");
    await page.locator(shown).waitFor({ state: "hidden" });
  }
  server.child.kill();
  await page.locator("#stalled").waitFor();
  await expectClear(page, sizes, "reconnecting");
});

test("on a phone, everything is large enough to press, and no field makes it zoom", async ({ harness }) => {
  const options = { hasTouch: true, isMobile: true, viewport: { width: 360, height: 740 } };
  const { page, server } = await open(harness, options);
  for (const name of ["voice", "party", "players", "settings", "account"]) {
    await page.locator(`#${name}-button`).tap();
    await page.locator(`#${name}`).evaluate((panel) => panel.querySelector("details")?.setAttribute("open", ""));
    expect(await page.evaluate(findSmallTargets), name).toEqual([]);
  }
  await page.keyboard.press("Escape");
  await page.locator("#touch-chat").tap();
  expect(await page.evaluate(findSmallTargets)).toEqual([]);
  const joining = await harness.page(options);
  await joining.goto(`${server.url}?quality=none`);
  await joining.getByRole("textbox").first().waitFor();
  expect(await joining.evaluate(findSmallTargets)).toEqual([]);
});

test("key hints come back, a slider leaves the walking keys alone, and a rebound key does one thing", async ({
  harness,
}) => {
  const page = await harness.join((await harness.serve(harness.world(field()))).url, "Ann");
  await page.keyboard.press("KeyH");
  await page.locator("#hints").waitFor({ state: "hidden" });
  await page.getByRole("button", { name: "Key hints" }).click();
  await page.locator("#hints").getByText("Walk").waitFor();

  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByLabel("Ambience").focus();
  await page.keyboard.down("KeyW");
  await until(page, () => holm.me().position[2] > 1);
  await page.keyboard.up("KeyW");

  await page.locator("#settings summary").click();
  await page.locator("#key-Space").click();
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Escape");
  const { position } = await until(page, () => holm.me().gait === "idle" && holm.me());
  await page.keyboard.down("Space");
  await page.keyboard.press("ArrowUp");
  await until(page, () => holm.me().position[1] > 0.5);
  await until(page, () => holm.me().position[1] < 0.01);
  expect((await page.evaluate(() => holm.me())).position[2]).toBeCloseTo(position[2], 1);
});

test("a pin shows on the chart, and not over the view", async ({ harness }) => {
  const script = `import { map } from "holm";
    map.onJoin((player) => player.marker("Home", [0, 60]));
    map.onCommand("pin", (player) => player.marker("Won", [20, 0], { colour: "#ff00ff", pin: "1" }));`;
  const page = await harness.join((await harness.serve(harness.world({ ...FILES, "main.ts": script }))).url, "Ann");
  const countPinned = () =>
    page.locator("#chart-canvas").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((red, at) => at % 4 === 0 && red > 250 && data[at + 1] < 5 && data[at + 2] > 250).length;
    });
  await page.locator("#markers").getByText("Home").waitFor();
  expect(await countPinned()).toBe(0);
  await say(page, "/pin");
  await expect.poll(countPinned, { timeout: 10_000 }).toBeGreaterThan(20);
  expect(await page.locator("#markers").getByText("Won").count()).toBe(0);
});

test.for([
  ["has no pointer lock", () => delete Element.prototype.requestPointerLock],
  [
    "refuses it by an event alone",
    () => {
      Element.prototype.requestPointerLock = () =>
        void setTimeout(() => document.dispatchEvent(new Event("pointerlockerror")));
    },
  ],
])("a click acts in a browser that %s", async ([, disable], { harness }) => {
  const files = {
    ...field({ world: 'script = "main.ts"\nactions.throw = { key = "click" }' }),
    "main.ts": `import { map } from "holm";
      map.onAction("throw", (player) => player.objective("Thrown"));`,
  };
  const page = await harness.join((await harness.serve(harness.world(files))).url, "Ann");
  await page.evaluate(disable);
  await page.locator("#view").click();
  await page.getByText("Thrown").waitFor();
});
