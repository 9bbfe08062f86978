import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "./support/build.js";
import { test } from "./support/fixtures.js";
import { say, until } from "./support/harness.js";

const RELEASE = join(ROOT, "fixtures/release-1");

function read(name) {
  return JSON.parse(readFileSync(join(RELEASE, name), "utf8"));
}

test("a browser that played the first release comes back with its player, data and settings", async ({ harness }) => {
  const { players, maps, world } = read("expected.json").sqlite;
  const dev = players.find(({ name }) => name === "Dev");
  const folder = harness.world({ world: { copy: join(RELEASE, "world") }, data: { copy: join(RELEASE, "data") } });
  const { url } = await harness.serve(join(folder, "world"), "serve", "--data", join(folder, "data"));
  const localStorage = Object.entries(read("browser.json")).map(([name, value]) => ({ name, value }));
  const page = await harness.page({ storageState: { origins: [{ origin: new URL(url).origin, localStorage }] } });

  await page.goto(`${url}?quality=none`);
  await page.locator("#returning").getByText("Welcome back").waitFor();
  await page.getByRole("button", { name: "Continue" }).click();
  expect(await until(page, () => holm.me())).toMatchObject({ name: "Dev", position: [8, 0, -6], health: 75 });
  await say(page, "/show");
  const shown = await page.locator("#toasts").getByText(/^\[\{/).textContent();
  expect(JSON.parse(shown)).toEqual([dev.data, dev.foundedParty.data, maps.field, world]);

  await page.keyboard.down("KeyI");
  await until(page, () => holm.me().position[0] > 9);
  await page.keyboard.up("KeyI");
  await page.getByRole("button", { name: "Settings" }).click();
  const form = page.locator("#settings-form");
  expect(await form.evaluate((form) => Object.fromEntries(new FormData(form)))).toMatchObject({
    quality: "low",
    viewDistance: "0.6",
    effectsVolume: "0.25",
    ambienceVolume: "0",
    sensitivity: "1.5",
    invertsLook: "on",
    reducesMotion: "on",
  });
  expect(harness.errors).toEqual([]);
});
