import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "./support/build.js";
import { fingers, PORTRAIT, plugIn } from "./support/devices.js";
import { field, test } from "./support/fixtures.js";
import { freshPicture, say, until } from "./support/harness.js";

const WIDE = { viewport: { width: 900, height: 620 } };
const [A, B, X, Y, DOWN, RIGHT] = [0, 1, 2, 3, 13, 15];
const FILES = {
  ...field({
    world: `script = "main.ts"
      client = { style = "own.css" }
      items.sword = { model = "sword.glb" }
      kinds.crate = { solid = true, size = [2, 1, 1] }
      actions.dig = { key = "click", point = true, cooldown = 0 }
      actions.scores = { key = "tab" }
      actions.spray = { key = "]", repeat = true, cooldown = 0.1 }`,
    map: "box = [{ at = [-5, 6], size = [3, 0.3, 3] }]",
  }),
  "sword.glb": { copy: join(ROOT, "worlds/dungeon/models/sword.glb") },
  "own.css": ".panel .rare { color: rgb(1, 2, 3) }",
  "translations/fr.toml": 'Shop = "Boutique"',
  "main.ts": `import { map } from "holm";
    const heard = [];
    const hear = (what) => map.objective(heard.push(what) && "Heard: " + heard.join(" "));
    const ware = (icon) => ({ button: icon, icon, count: 1200, detail: "5 coins", onPress: () => hear(icon) });
    map.onCommand("shop", (player) => player.panel("shop", () => ({ title: "Shop", onClose: () => hear("closed"), items: [
      { text: "<b>Welcome</b>", class: "rare" },
      { tabs: { Wares: [{ grid: ["sword", "crate", "player", "🍎"].map(ware) }], Work: [{ list: [
        { row: [{ icon: "sword" }, { list: ["Clear the cellar", { text: "Ten rats", style: "quiet" }] }, { button: "Take", onPress: () => hear("take") }] },
        { row: ["Slay the dragon", { button: "Locked", isDisabled: true, onPress: () => hear("locked") }] },
        { bar: "Fame", value: 0.4 },
      ] }] } },
      { slider: "Amount", max: 10, value: 2, onChange: hear },
      { field: "Note", placeholder: "For Mo", onSubmit: hear },
    ] })));
    map.hotbar([{ ...ware("sword"), isSelected: true }, undefined, { button: "Rest", onPress: () => hear("rest") }]);
    map.onAction("dig", (_, aim) => hear("dig" + Math.sign(aim.pointed().point[0])));
    map.onAction("scores", () => hear("down"));
    map.onRelease("scores", () => hear("up"));
    let sprays = 0;
    map.onAction("spray", () => ++sprays === 3 && hear("sprayed"));
    map.onCommand("build", async (player) => {
      const spot = await player.place("crate", { grid: 1, reach: 12 });
      map.spawn("crate", spot.position, { yaw: spot.yaw });
      hear("built" + spot.yaw);
    });`,
};

async function open(harness, options = WIDE, quality = "none") {
  const page = await harness.join(
    (await harness.serve(harness.world(FILES))).url,
    "Ann",
    `quality=${quality}`,
    options,
  );
  await page.locator("#hotbar").waitFor();
  await until(page, () => holm.camera().position[1] > 1);
  const hears = (words) => page.getByText(`Heard: ${words}`, { exact: true }).waitFor();
  return { page, hears, button: (name) => page.locator(".panel").getByRole("button", { name }) };
}

async function openShop(page) {
  await say(page, "/shop");
  await page.locator(".panel").waitFor();
}

test("a panel is worked by mouse, is styled and translated, and draws its icons", async ({ harness }) => {
  const { page, hears, button } = await open(harness, { ...WIDE, locale: "fr" }, "low");
  await openShop(page);
  expect(await page.locator(".panel h2").textContent()).toBe("Boutique");
  expect(await page.locator(".panel .count").first().textContent()).toBe("1\u202f200");
  await until(page, () => getComputedStyle(document.querySelector(".rare")).color === "rgb(1, 2, 3)");
  expect(await page.locator(".rare").textContent()).toBe("<b>Welcome</b>");
  await until(page, () => [...document.querySelectorAll(".panel img")].filter((it) => it.naturalWidth).length === 3);
  const covered = await page.locator(".panel img").evaluateAll((icons) =>
    icons.map((icon) => {
      const context = new OffscreenCanvas(32, 32).getContext("2d");
      context.drawImage(icon, 0, 0, 32, 32);
      return context.getImageData(0, 0, 32, 32).data.filter((value, at) => at % 4 === 3 && value > 0).length / 1024;
    }),
  );
  expect(
    covered.every((share) => share > 0.05 && share < 0.9),
    String(covered),
  ).toBe(true);
  await button("sword").dblclick({ delay: 60 });
  await page.getByRole("tab", { name: "Work" }).click();
  await button("Locked").click({ force: true });
  await button("Take").click();
  await page.getByLabel("Note").fill("w1");
  await page.keyboard.press("Enter");
  await button("Close").click();
  await hears("sword take w1 closed");
  expect(harness.errors).toEqual([]);
});

test("a panel and the hotbar are worked by keyboard and by gamepad", async ({ harness }) => {
  const { page, hears } = await open(harness);
  await openShop(page);
  for (const key of "ArrowDown ArrowDown ArrowRight Enter ArrowDown ArrowRight Escape".split(" "))
    await page.keyboard.press(key);
  await hears("crate 3 closed");
  await page.keyboard.press("Digit3");
  await hears("crate 3 closed rest");
  await openShop(page);
  const { press } = await plugIn(page);
  for (const button of [DOWN, DOWN, A, DOWN, RIGHT, B]) await press(button);
  await hears("crate 3 closed rest sword 3 closed");
  for (const button of [RIGHT, RIGHT, A]) await press(button);
  await hears("crate 3 closed rest sword 3 closed rest");
});

test("actions point, are held and repeat", async ({ harness }) => {
  const { page, hears } = await open(harness);
  await page.mouse.click(150, 450);
  await page.mouse.click(750, 450);
  await page.keyboard.down("Tab");
  await hears("dig1 dig-1 down");
  expect(await page.evaluate(() => [document.pointerLockElement, document.activeElement.tagName])).toEqual([
    null,
    "BODY",
  ]);
  await page.keyboard.up("Tab");
  await page.keyboard.down("BracketRight");
  await hears("dig1 dig-1 down up sprayed");
});

test("a ghost follows the mouse, shows whether it fits, and turns", async ({ harness }) => {
  const { page, hears } = await open(harness, WIDE, "low");
  await say(page, "/build");
  await page.locator("#placing").waitFor();
  const shareAt = async (x, y, isIt) => {
    await page.mouse.move(x * 900, y * 620);
    return (await freshPicture(page)).share([x - 0.03, y - 0.04, x + 0.03, y], isIt);
  };
  const isRed = ([red, green]) => red > green + 25;
  expect(await shareAt(0.3, 0.36, isRed)).toBeGreaterThan(0.05);
  expect(await page.locator("#placing .fits").count()).toBe(0);
  expect(await shareAt(0.3, 0.65, isRed)).toBe(0);
  await page.locator("#placing .fits").waitFor();
  await page.keyboard.press("KeyR");
  await page.mouse.down();
  await hears("built90");
  await page.mouse.up();
  await say(page, "/build");
  await page.locator("#placing").waitFor();
  const { press } = await plugIn(page);
  await press(Y);
  // The ghost leaves the mouse, and the first crate, once the page shows the gamepad's buttons.
  await page.locator("#placing .fits kbd", { hasText: "X" }).waitFor();
  await press(X);
  await hears("built90 built180");
  expect(harness.errors).toEqual([]);
});

test("on a phone, a tap points, places and presses, and all fits the screen", async ({ harness }) => {
  const { page, hears, button } = await open(harness, PORTRAIT);
  const { touch } = await fingers(page);
  await page.touchscreen.tap(60, 480);
  await touch("touchStart", [250, 400]);
  await touch("touchMove", [250, 440]);
  await touch("touchEnd");
  await hears("dig1");
  await say(page, "/build");
  await page.locator("#placing").waitFor();
  await page.touchscreen.tap(280, 420);
  await page.getByRole("button", { name: "Place" }).tap();
  await hears("dig1 built0");
  expect(await until(page, () => holm.entities()[0]?.position[0])).toBeLessThan(0);
  await openShop(page);
  for (const control of await page.locator(".panel :is(button, input), #hotbar button").all()) {
    const { x, width, height } = await control.boundingBox();
    expect(
      [x >= 0 && x + width <= 360, Math.min(width, height) >= 44],
      await control.evaluate((it) => it.outerHTML),
    ).toEqual([true, true]);
  }
  await button("crate").tap();
  // On a phone, a panel in the centre hides the objective.
  await page.keyboard.press("Escape");
  await hears("dig1 built0 crate closed");
});

test("a client script has packages, files, models and an entity's object", async ({ harness }) => {
  const files = {
    ...field({
      world: 'client = { script = "client.ts", files = { note = "note.txt" }, models = { sword = "sword.glb" } }',
    }),
    "sword.glb": FILES["sword.glb"],
    "note.txt": "hello",
    "node_modules/shout/index.js": "module.exports = (text) => text.toUpperCase();",
    "client.ts": `import shout from "shout";
      export default async function (page) {
        page.hud.append(shout(await (await fetch(page.file("note"))).text()));
        const sword = await page.model("sword");
        page.onFrame(() => page.object(page.me().id, { replace: true }).add(sword));
        window.swordAt = () => sword.getWorldPosition(new page.THREE.Vector3()).z;
      }`,
  };
  const page = await harness.join((await harness.serve(harness.world(files))).url, "Ann", "quality=low");
  await page.getByText("HELLO").waitFor();
  await page.keyboard.down("KeyW");
  await until(page, () => window.swordAt?.() > 2 && holm.stats().characters === 0);
  expect(harness.errors).toEqual([]);
});
