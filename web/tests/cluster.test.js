import { expect } from "vitest";
import { metric, startCluster, XTASK } from "./support/cluster.js";
import { field, test } from "./support/fixtures.js";
import { say, until } from "./support/harness.js";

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
