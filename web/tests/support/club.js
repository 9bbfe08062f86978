import { expect } from "vitest";
import { field } from "./fixtures.js";
import { until } from "./harness.js";

export const WIDE = { viewport: { width: 1200, height: 900 } };
export const PASSWORD = "a long password";
export const COINS = {
  ...field({ world: 'script = "main.ts"\ndata.player.coins = 0' }),
  "main.ts": `import { map } from "holm";
    map.onJoin((player) => player.counter("Coins", player.data.coins));
    map.onCommand("earn", (player) => { player.teleport([30, 40]); player.counter("Coins", ++player.data.coins); });`,
};

/** Olga has opened the owner's link, and has the game and the admin page open. */
export async function club(harness, files = field(), ...flags) {
  const folder = harness.world(files);
  const server = await harness.serve(folder, "serve", ...flags);
  const [olga, admin] = await harness.tabs(2, WIDE);
  await olga.goto(`${server.url}?quality=none${server.ownerPass}`);
  await choose(olga, "Olga");
  await olga.getByRole("log").getByText("You are now this world's owner.").waitFor();
  expect(olga.url()).not.toContain("#");
  expect((await admin.goto(`${server.url}admin`)).status()).toBe(200);
  return { ...server, folder, olga, admin };
}

export function press(within, name) {
  return within.getByRole("button", { name, exact: true }).click();
}

/** On the join screen: as a newcomer of that name, or else as whoever is returning. */
export async function choose(page, name) {
  if (name) await page.locator("#name").fill(name);
  await press(page, name ? "Join" : "Continue");
  return until(page, () => holm.me());
}

export async function enter(page, url, name) {
  await page.goto(`${url}?quality=none`);
  return choose(page, name);
}

export function hasCoins(page, count) {
  return page.locator(".counter").getByText(String(count), { exact: true }).waitFor();
}

export async function openMenu(page) {
  if (await page.locator("#account").isHidden()) await press(page, "Your account");
  return page.locator("#account");
}

export async function addPassword(page) {
  const menu = await openMenu(page);
  await menu.getByLabel("New password").fill(PASSWORD);
  await press(menu, "Add");
  await menu.getByText("Your password is set.").waitFor();
  await page.keyboard.press("Escape");
}

/** With the form of the join screen or of the admin page. */
export async function signIn(page, name, password = PASSWORD) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await press(page, "Sign in");
}

/** Opens the admin page, and tells whether it lets them in. */
export async function isStaff(page, url) {
  await page.goto(`${url}admin`);
  await page.locator(":is(#board, #locked):not([hidden])").waitFor();
  return page.locator("#board").isVisible();
}

/** Returns the card of a player on the admin page. */
export async function pick(admin, name) {
  await admin.locator("#players bdi").getByText(name, { exact: true }).click();
  await admin.locator("#chosen:not([inert])").getByRole("heading", { name, exact: true }).waitFor();
  return admin.locator("#chosen");
}
