import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "vitest";
import { club } from "./support/club.js";
import { field, test } from "./support/fixtures.js";
import { me, say, until, urlOf } from "./support/harness.js";

const MARKUP = "<img src=x id=trap>";

function count(pages, selector) {
  return Promise.all(pages.map((page) => page.locator(selector).count()));
}

test("channels, bubbles, emotes and the player list, with markup as text everywhere", async ({ harness }) => {
  const { url } = await harness.serve(harness.world(field()));
  const pages = [await harness.join(url, "Ann"), await harness.join(url, MARKUP), await harness.join(url, "Cat")];
  const [ann, mal, cat] = pages;
  await until(ann, () => holm.entities().length === 2);
  await say(mal, `hello ${MARKUP}`);
  await ann.locator("#bubbles").getByText(`hello ${MARKUP}`).waitFor({ state: "attached" });

  await ann.getByRole("button", { name: "Players" }).click();
  const row = ann.locator("#players-list li").filter({ hasText: MARKUP });
  await row.getByText(MARKUP).click();
  await row.getByRole("button", { name: "Message" }).click();
  await ann.keyboard.type("between us");
  await ann.keyboard.press("Enter");
  await mal.getByRole("log").getByText("from Ann: between us").waitFor();
  await ann.keyboard.press("Enter");
  await ann.keyboard.press("Tab");
  await ann.keyboard.type("for all");
  await ann.keyboard.press("Enter");
  await cat.getByRole("log").getByText("Ann: for all").waitFor();
  expect(await cat.getByText("between us").count()).toBe(0);

  await cat.keyboard.press("Enter");
  await cat.getByRole("button", { name: "wave" }).click();
  await until(ann, () => holm.entities().find((it) => it.name === "Cat").played === "Wave");

  await say(ann, "/players");
  await row.getByRole("button", { name: "Block" }).click();
  await row.getByText("blocked").waitFor();
  await say(mal, "unheard");
  await cat.getByRole("log").getByText("unheard").waitFor();
  await say(cat, "afterwards");
  await ann.getByRole("log").getByText("afterwards").waitFor();
  expect(await ann.getByText("unheard").count()).toBe(0);
  expect([await count(pages, "#trap"), harness.errors]).toEqual([[0, 0, 0], []]);
});

test("the admin page shows the world live, and its actions reach players", async ({ harness }) => {
  const script = `import { map } from "holm";\nmap.onCommand("boom", (_, text) => { throw new Error(text); });`;
  const { url, olga, admin } = await club(harness, { ...field({ world: 'script = "main.ts"' }), "main.ts": script });
  const mal = await harness.join(url, MARKUP);
  const press = (name, within = "#actions") => admin.locator(within).getByRole("button", { name, exact: true }).click();
  await say(mal, `/boom ${MARKUP}`);
  await admin.locator("#failures").getByText(`main.ts:2: ${MARKUP}`).waitFor();
  await say(mal, `rude ${MARKUP}`);
  await olga.getByRole("log").getByText("rude").waitFor();
  await say(olga, `/report "${MARKUP}" ${MARKUP}`);
  await admin.locator("#reports blockquote").getByText(`rude ${MARKUP}`).waitFor();
  await admin
    .locator("#traffic-now")
    .getByText(/^(?!0\.0)[\d.]+ kB\/s out/)
    .waitFor();
  await admin
    .locator("#tick-now")
    .getByText(/p99 under (?!0\.0)/)
    .waitFor();
  const shareOf = (id, [red, green]) =>
    `document.getElementById("${id}").getContext("2d").getImageData(0, 0, 2000, 2000).data.some((it, at, all) => at % 4 === 0 && Math.abs(it - ${red}) < 3 && Math.abs(all[at + 1] - ${green}) < 3)`;
  await until(
    admin,
    [
      shareOf("map", [176, 202]),
      shareOf("map", [194, 81]),
      shareOf("tick", [194, 81]),
      shareOf("traffic", [194, 81]),
    ].join("&&"),
  );

  await press("Select", "#reports");
  await press("Teleport…");
  await admin.locator("#map").click({ position: { x: 30, y: 220 } });
  await until(mal, () => holm.me().position[0] < -20);
  await press("Bring to me");
  await until(mal, () => Math.abs(holm.me().position[0]) < 2);

  await admin.getByLabel("Announcement").fill(`Hear this ${MARKUP}`);
  await press("Announce", "#announce");
  await mal.locator("#toasts").getByText(`Hear this ${MARKUP}`).waitFor();
  await admin.getByLabel("Reason").fill(MARKUP);
  await press("Mute");
  await mal.getByText("You have been muted").waitFor();
  await press("Unmute", "#sanctions");
  await press("Kick");
  await mal.getByText(`You have been removed from this world. ${MARKUP}`).waitFor();
  await mal.getByRole("button", { name: "Join again" }).click();
  await until(mal, () => window.holm?.me());
  await press("Ban");
  await mal.getByText(/You are banned.*It ends in 10 minutes/).waitFor();
  await press("Close", "#reports");
  await admin.locator("#deeds li").nth(8).waitFor();
  expect([await count([admin, olga, mal], "#trap"), harness.errors]).toEqual([[0, 0, 0], []]);
});

test("an invitation from the admin page lets a newcomer in, who is no more than a guest", async ({ harness }) => {
  const { url, admin } = await club(harness, field(), "--invite-only");
  await admin.getByRole("button", { name: "Make a link" }).click();
  await admin.locator("#invitation").waitFor();
  const bob = await harness.page();
  await bob.goto(`${url}?name=Bob&quality=none`);
  await bob.getByText("needs an invitation link").waitFor();
  await bob.goto((await admin.locator("#invitation").inputValue()).replace("#", "?name=Bob&quality=none#"));
  await until(bob, () => window.holm?.me());
  await admin.locator("#invitations").getByText("For 29 more").waitFor();

  expect((await bob.goto(`${url}admin`)).status()).toBe(401);
  await bob.getByText("This page is for staff").waitFor();
  expect(await bob.getByText("Olga").count()).toBe(0);
});

test("a page of another origin cannot act with the owner's cookie", async ({ harness }) => {
  const { url, olga, admin } = await club(harness);
  const elsewhere = createServer((_, response) => response.end("<p>Another site on the same host"));
  await once(elsewhere.listen(0, "127.0.0.1"), "listening");
  harness.defer(() => elsewhere.close());
  await admin.goto(urlOf(elsewhere.address().port));
  const answer = admin.waitForResponse((response) => response.request().method() === "POST");
  const outcomes = await admin.evaluate(async (world) => {
    const order = { method: "POST", credentials: "include", body: '{"action":"announce","text":"forged"}' };
    await fetch(`${world}admin/act`, { ...order, mode: "no-cors" }).catch(() => {});
    const socket = new WebSocket(`${world.replace("http", "ws")}play`);
    const opening = new Promise((onopen, onerror) => Object.assign(socket, { onopen, onerror }));
    const posting = fetch(`${world}admin/act`, { ...order, headers: { "content-type": "application/json" } });
    const tries = await Promise.allSettled([
      opening,
      posting,
      fetch(`${world}admin/records`, { credentials: "include" }),
    ]);
    return tries.map((it) => it.status);
  }, url);
  expect([(await answer).status(), outcomes]).toEqual([403, ["rejected", "rejected", "rejected"]]);
  await say(olga, "/announce real");
  await olga.getByRole("log").getByText("real").waitFor();
  expect([await olga.getByText("forged").count(), (await me(olga)).name]).toEqual([0, "Olga"]);
});
