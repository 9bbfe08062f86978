import { expect } from "vitest";
import { metric, startCluster, XTASK } from "./support/cluster.js";
import { field, test } from "./support/fixtures.js";
import { say, until } from "./support/harness.js";
import { callWebhook, SECRETS } from "./support/outside.js";

Object.assign(process.env, SECRETS);

const FILES = {
  ...field({
    world: 'script = "main.ts"\nstart = "field"\ndata.player.coins = 0',
    map: 'portal = [{ to = "hall", around = [0, 12], radius = 6 }]',
  }),
  "maps/hall.toml": "terrain = { size = [60, 60] }",
  "maps/cellar.toml": "terrain = { size = [50, 50] }",
  "main.ts": `import { map } from "holm";
    map.onJoin((player) => { player.counter("Coins", player.data.coins); player.objective("In the " + map.id); });
    map.onCommand("earn", (player) => player.counter("Coins", ++player.data.coins));
    map.onCommand("down", (player) => player.travel("cellar"));`,
};

async function earn(page, count) {
  await say(page, "/earn");
  await page.locator(".counter").getByText(String(count), { exact: true }).waitFor();
}

test.skipIf(!XTASK)(
  "a portal leads to another node, the admin page shows it, and the page outlives its own node",
  async ({ harness }) => {
    const [one, ...others] = (await startCluster(harness, FILES)).nodes;
    const [page, admin] = await harness.tabs(2);
    await page.goto(`${one.url}?name=Ann&quality=none${one.ownerPass}`);
    await until(page, () => window.holm?.me());
    await earn(page, 1);
    await page.keyboard.down("KeyW");
    await page.getByText("In the hall").waitFor();
    await page.keyboard.up("KeyW");
    await earn(page, 2);
    expect([await metric(one, "holm_relayed"), await metric(one, "holm_people")]).toEqual([1, 0]);

    await admin.goto(`${one.url}admin`);
    await admin.getByRole("row", { name: /^(two|three) .* Running 1 hall/ }).waitFor();
    await admin.close();
    expect(harness.errors).toEqual([]);

    one.child.kill("SIGKILL");
    const counts = () => Promise.all(others.map((node) => metric(node, "holm_nodes")));
    await expect.poll(counts, { timeout: 60_000 }).toEqual([2, 2]);
    await until(page, () => holm.me());
    await earn(page, 3);
    await say(page, "/down");
    await page.getByText("In the cellar").waitFor();
    await earn(page, 4);
  },
);

const MATCHES = {
  ...field({
    world: `script = "main.ts"
      start = "field"
      data.world.paid = 0
      messages.news = { text = "" }
      webhooks.sale.secret = "HOOK"
      kinds.crate = { solid = true, saved = true }
      queues.trio = { map = "ring", size = 3 }`,
    map: 'instances = "when_full"\nmax_players = 1',
  }),
  "maps/ring.toml": 'terrain.size = 60\ninstances = "fresh"',
  "main.ts": `import { map, world } from "holm";
    map.onJoin((player) => player.objective(map.id + " " + map.instance.code));
    map.onCommand("play", (player) => player.queue("trio"));
    map.onCommand("list", async (player) => player.toast("Listed " + (await world.instances()).map((it) => it.players).join("")));
    map.onCommand("news", () => world.send("news", { text: "Extra!" }));
    map.onCommand("home", (player) => player.travel("ring", { key: "shared" }));
    map.onCommand("build", () => map.spawn("crate", [5, 5]));
    map.onCommand("paid", (player) => player.toast("Paid " + world.data.paid));
    world.onMessage("news", ({ text }) => map.counter(text, 1));
    world.onWebhook("sale", () => world.update((data) => data.paid++));`,
};

test.skipIf(!XTASK)("queues, lists, messages, keys and webhooks span the nodes", async ({ harness }) => {
  const { nodes } = await startCluster(harness, MATCHES);
  const pages = [];
  for (const [index, { url }] of nodes.entries()) pages.push(await harness.join(url, `P${index}`));
  const people = await Promise.all(nodes.map((node) => metric(node, "holm_people")));
  expect(people.filter((count) => count > 0).length).toBeGreaterThan(1);
  await say(pages[0], "/list");
  await pages[0].getByText("Listed 111").waitFor();
  await say(pages[1], "/news");
  for (const page of pages) await page.getByText("Extra!").waitFor();

  const calls = nodes.flatMap(({ port }) => ["a", "b"].map((id) => [port, id]));
  await expect
    .poll(() => Promise.all(calls.map((call) => callWebhook(...call, "{}"))), { timeout: 60_000 })
    .toEqual(calls.map(() => 200));

  for (const page of pages) await say(page, "/play");
  const codes = await Promise.all(pages.map((page) => page.getByText(/^ring \w+/).textContent()));
  expect(new Set(codes).size).toBe(1);
  await say(pages[2], "/paid");
  await pages[2].getByText("Paid 2").waitFor();

  await Promise.all(pages.map((page) => say(page, "/home")));
  for (const page of pages) await page.getByText(codes[0]).waitFor({ state: "detached" });
  await until(pages[0], () => holm.entities().length === 2);
  await say(pages[0], "/build");
  await until(pages[2], () => holm.entities().some((it) => it.kind === "crate"));
  expect(harness.errors).toEqual([]);
});
