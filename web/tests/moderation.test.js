import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { expect } from "vitest";
import { Labels } from "../src/admin/labels.ts";
import { EXECUTABLE } from "./support/build.js";
import {
  addPassword,
  COINS,
  choose,
  club,
  enter,
  hasCoins,
  isStaff,
  openMenu,
  pick,
  press,
  WIDE,
} from "./support/club.js";
import { field, test } from "./support/fixtures.js";
import { say, until } from "./support/harness.js";

function hear(page, text) {
  return page.getByRole("log").getByText(text).first().waitFor();
}

async function rename(page, name) {
  const menu = await openMenu(page);
  await press(menu, "Change name");
  await menu.getByLabel("New name").fill(name);
  await press(menu, "Rename");
  await until(page, (name) => holm.me()?.name === name, name);
  await page.keyboard.press("Escape");
}

test("a whisper goes to whoever was meant when the typing began", async ({ harness }) => {
  const { url } = await harness.serve(harness.world(field()));
  const [ann, bob, cat] = [
    await harness.join(url, "Ann"),
    await harness.join(url, "Bob"),
    await harness.join(url, "Cat"),
  ];
  await say(bob, "/w Ann first");
  await hear(ann, "first");
  await say(ann, "/w Cat aside");
  await hear(ann, "aside");
  await ann.keyboard.press("Enter");
  await ann.keyboard.type("/r for");
  await say(cat, "/w Ann second");
  await hear(ann, "second");
  await rename(bob, "Rob");
  await rename(cat, "Bob");
  await ann.keyboard.type(" the first");
  await ann.keyboard.press("Enter");
  await hear(bob, "from Ann: for the first");

  await ann.keyboard.press("Enter");
  await ann.keyboard.type("/w Rob secret");
  await rename(bob, "Robert");
  await rename(cat, "Rob");
  await ann.getByRole("log").getByText("Rob joined").nth(1).waitFor();
  await ann.keyboard.press("Enter");
  await hear(ann, "Rob is now another player's name");
  await ann.locator("#chat-input").fill("the end");
  await ann.keyboard.press("Enter");
  await hear(cat, "the end");
  expect(await cat.getByText(/for the first|secret/).count()).toBe(0);
});

test("a mute on a computer is explained, shown, lifted for one person, and has no way out", async ({ harness }) => {
  const { url, olga, admin } = await club(harness);
  const [page, tab] = await harness.tabs(2, WIDE);
  await enter(page, url, "Mal");
  await say(olga, "/mute Mal for 10 minutes");
  await hear(olga, "Mal is muted for 10 minutes.");

  await tab.goto(`${url}?name=Alt&quality=none`);
  await until(tab, () => window.holm?.me());
  await addPassword(tab);
  await tab.reload();
  await until(tab, () => window.holm?.me());
  await say(tab, "free at last");
  await hear(tab, "That was not sent: you are muted");

  await page.reload();
  await press(page, "Not you?");
  await choose(page, "Bob");
  await hear(page, "because of someone who has used the same browser");
  const listed = admin.locator("#sanctions");
  await listed.getByText("the guests of the browser that they used").waitFor();
  await listed.getByText("It has also landed on Bob").waitFor();
  await say(olga, "/unmute Bob");
  await hear(olga, "Bob can chat again. Mal is still muted.");
  await hear(page, "You can chat again.");
  await say(page, "thank you");
  await hear(olga, "Bob: thank you");
  await listed.getByText("Freed from it: Bob").waitFor();
  await press(listed, "Free");
  await hear(tab, "You can chat again.");
  await listed.getByText("Mal is muted").waitFor();
  expect(await olga.getByText("free at last").count()).toBe(0);
});

test("a report keeps its evidence over a reload, is hidden from its subject, and can be read once closed", async ({
  harness,
}) => {
  const { url, olga, admin } = await club(harness);
  const [[max, maxs], ann] = [await harness.tabs(2, WIDE), await harness.page(WIDE)];
  await enter(max, url, "Max");
  await enter(ann, url, "Ann");
  await say(olga, "/promote Max");
  for (const line of ["/w Ann one", "two", "/w Ann three"]) {
    await say(max, line);
    await hear(ann, line.split(" ").at(-1));
  }
  await enter(ann, url);
  await press(ann, "Players");
  await ann.locator("#players-list").getByText("Max").click();
  await press(ann, "Report…");
  await ann.keyboard.type("unkind");
  await ann.keyboard.press("Enter");
  await hear(ann, "with their last 3 messages");
  await admin.locator("#reports").getByText("unkind").waitFor();
  const quotes = await admin.locator("#reports blockquote").allTextContents();
  expect(quotes.map((it) => /^\d+:\d\d:\d\d.*, (.*)/.exec(it)[1])).toEqual([
    "private one",
    "world two",
    "private three",
  ]);

  await press(admin.locator("#reports"), "Close");
  await admin.getByText("Closed reports").click();
  await admin.locator("#closed-reports").getByText("Closed by Olga").waitFor();
  await say(ann, "/report Max again");
  await admin.locator("#reports").getByText("again").waitFor();
  expect(await isStaff(maxs, url)).toBe(true);
  await Promise.all([maxs.waitForResponse(/closed-reports/), maxs.getByText("Closed reports").click()]);
  await maxs.locator("#deeds").getByText("promote").waitFor();
  expect(await maxs.locator("#board").textContent()).not.toMatch(/unkind|again|resolve/);
});

test("a double click gives one order", async ({ harness }) => {
  const { url, admin } = await club(harness);
  await harness.join(url, "Max");
  for (const label of ["7A", "7B", "7C"]) {
    await admin.getByLabel("Label").fill(label);
    await press(admin, "Make a link");
    await admin.locator("#invitations").getByText(label).waitFor();
  }
  await admin.getByRole("button", { name: "Revoke" }).first().dblclick({ delay: 60 });
  await (await pick(admin, "Max")).getByRole("button", { name: "Make moderator" }).dblclick({ delay: 60 });
  await admin.getByLabel("Announcement").fill("done");
  await press(admin, "Announce");
  await admin.locator("#deeds").getByText("done").waitFor();
  const deeds = (await admin.locator("#deeds li").allTextContents()).map((it) => /· (\w+)/.exec(it)[1]);
  expect(deeds.slice(0, 4)).toEqual(["announce", "promote", "revoke", "invite"]);
});

test("a world is closed by a saved switch, and knows who came by which invitation", async ({ harness }) => {
  const { url, admin, folder, child } = await club(harness);
  await admin.getByLabel("Label").fill("Class 7B");
  await press(admin, "Make a link");
  await admin.locator("#invitation").waitFor();
  const link = (await admin.locator("#invitation").inputValue()).replace("#", "?quality=none#");
  const [ann, bob] = [await harness.page(), await harness.page()];
  for (const [page, name] of [
    [ann, "Ann"],
    [bob, "Bob"],
  ]) {
    await page.goto(link);
    await choose(page, name);
  }
  await admin.getByLabel("Only invited players can join").check();
  await admin.getByText("Used by 2").click();
  await press(admin.locator("#invitations p").filter({ hasText: "Bob" }), "Withdraw");
  await bob.getByText("Your invitation has been withdrawn.").waitFor();
  await bob.goto(link);
  await press(bob, "Continue");
  await bob.getByText("Ask the host for another.").waitFor();

  child.kill();
  await once(child, "exit");
  const again = await harness.serve(folder, "serve", "--listen", `127.0.0.1:${new URL(url).port}`);
  expect((await enter(ann, again.url)).name).toBe("Ann");
  await bob.goto(again.url);
  await bob.getByText("needs an invitation link").waitFor();
});

test("links carry the players' address, whichever the maker uses", async ({ harness }) => {
  const { olga, admin } = await club(harness, field(), "--public-url", "http://play.example/isle/");
  await press(admin, "Make a link");
  await admin.locator("#invitation").waitFor();
  expect(await admin.locator("#invitation").inputValue()).toMatch(/^http:\/\/play\.example\/isle\/#invite=/);
  expect((await until(olga, () => holm.party())).link).toMatch(/^http:\/\/play\.example\/isle\/\?party=/);
});

test("the switches and the word list hold for players, and not for staff", async ({ harness }) => {
  const { url, olga, admin } = await club(harness);
  const [ann, bob] = [await harness.join(url, "Ann"), await harness.join(url, "Bob")];
  await admin.getByLabel("Mute everyone").check();
  await hear(ann, "The staff have muted everyone");
  await say(ann, "unheard");
  await hear(ann, "That was not sent: the staff have muted everyone");
  await say(olga, "listen");
  await hear(bob, "listen");
  await admin.getByLabel("Mute everyone").uncheck();
  await admin.getByLabel("Turn off private chat").check();
  await hear(ann, "Private chat is off.");
  await say(ann, "/w Bob unheard");
  await hear(ann, "That was not sent: private chat is off");
  await say(ann, "/w Olga help");
  await hear(olga, "from Ann: help");
  await admin.getByLabel("Word list").fill("twit*\r\nunheard");
  await press(admin, "Save the list");
  await admin.getByRole("status").getByText("2 entries").waitFor();
  await say(ann, "U.N.H.E.A.R.D");
  await hear(ann, "a word that this world does not allow");
  await bob.goto(`${url}?name=Twitface&quality=none`);
  await bob.getByText("Choose another name.").waitFor();
  expect((await choose(bob, "Cat")).name).toBe("Cat");
  expect(await olga.getByText(/u.?n.?h.?e.?a.?r.?d/i).count()).toBe(0);
});

test("on a phone, an owner finds an absent player, renames, backs up, deletes and restores them", async ({
  harness,
}) => {
  const { url, olga, folder, child } = await club(harness, COINS);
  const zoe = await harness.page();
  await enter(zoe, url, "Zoë Ångström");
  await say(zoe, "/earn");
  await hasCoins(zoe, 1);
  const storageState = await zoe.context().storageState();
  await zoe.close();
  const phone = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
  const admin = await harness.page({ ...phone, storageState: await olga.context().storageState() });
  expect(await isStaff(admin, url)).toBe(true);
  await admin.getByLabel("Find a player").fill("angs");
  await admin.locator("#players").getByText("Olga").waitFor({ state: "detached" });
  const card = await pick(admin, "Zoë Ångström");
  const faults = await admin.evaluate(() =>
    [...document.querySelectorAll("button, select, input:not([type=checkbox]), label, summary, nav a")]
      .filter((it) => it.checkVisibility())
      .map((it) => [it.outerHTML, it.getBoundingClientRect()])
      .filter(([, box]) => box.height < 43 || box.left < 0 || box.right > 360),
  );
  expect([faults, await admin.evaluate(() => document.documentElement.scrollWidth)]).toEqual([[], 360]);

  await card.getByLabel("New name").fill("Zoe");
  await press(card, "Rename");
  await card.getByRole("heading", { name: "Zoe", exact: true }).waitFor();
  const [exported] = await Promise.all([admin.waitForEvent("download"), press(card, "Export")]);
  expect(exported.suggestedFilename()).toBe("Zoe.json");
  const [backup] = await Promise.all([admin.waitForEvent("download"), press(admin, "Download a backup")]);
  const file = await backup.path();
  await press(card, "Delete…");
  await press(admin, "Delete for good");
  await card.waitFor({ state: "hidden" });

  child.kill();
  await once(child, "exit");
  execFileSync(EXECUTABLE, ["restore", file, folder]);
  await harness.serve(folder, "serve", "--listen", `127.0.0.1:${new URL(url).port}`);
  const back = await harness.page({ storageState });
  expect((await enter(back, url)).name).toBe("Zoe");
  await hasCoins(back, 1);
});

test("names on the map never cover each other", () => {
  const labels = new Labels(360, 380);
  const boxes = Array.from({ length: 60 }, (_, at) => labels.place(180 + (at % 3), 190, 30 + (at % 7) * 8)).filter(
    Boolean,
  );
  expect(boxes.length).toBeGreaterThan(11);
  for (const a of boxes)
    expect(boxes.filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).toEqual([
      a,
    ]);
});
