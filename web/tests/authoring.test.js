import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { freshPicture, me, until } from "./support/harness.js";

const isRed = ([red, green, blue]) => red > 2 * green && red > 2 * blue;
const MIDDLE = [0.3, 0.1, 0.7, 0.6];

test("a saved script, map or model shows where the player stands, and a broken save says why", async ({ harness }) => {
  const script = (text) => `import { map } from "holm";\nmap.objective(${text});`;
  const files = field({ map: 'script = "main.ts"\nprop = [{ model = "thing.glb", at = [4, 20] }]\n' });
  const folder = harness.world({ ...files, "main.ts": script('"one"') });
  const save = (path, text) => writeFileSync(join(folder, path), text);
  copyFileSync(join(folder, "models/rock.glb"), join(folder, "thing.glb"));
  const { url } = await harness.serve(folder, "dev");
  const page = await harness.join(url, "Ann", "quality=low", { viewport: { width: 480, height: 300 } });
  await page.keyboard.down("KeyW");
  await until(page, () => holm.me().position[2] > 1);
  await page.keyboard.up("KeyW");
  const { position } = await until(page, () => holm.me().gait === "idle" && holm.me());

  save("main.ts", script('"two"'));
  await page.getByText("two", { exact: true }).waitFor();
  save("main.ts", script("missing"));
  await page.getByRole("alert").getByText("main.ts:2: server scripts have no `missing`").waitFor();
  expect(await page.locator(".objective").textContent()).toBe("two");
  save("main.ts", script('"three"'));
  await page.locator("#dev-problems").waitFor({ state: "hidden" });

  expect((await freshPicture(page)).share(MIDDLE, isRed)).toBeLessThan(0.05);
  const { triangles } = await page.evaluate(() => holm.stats());
  copyFileSync(join(folder, "models/lookout.glb"), join(folder, "thing.glb"));
  await until(page, (before) => holm.stats().triangles > before + 500, triangles);
  const wall = `box = [{ at = [0, ${position[2] + 6}], size = [40, 20, 1], colour = "#f00" }]`;
  save("maps/field.toml", files["maps/field.toml"] + wall);
  await expect
    .poll(async () => (await freshPicture(page)).share(MIDDLE, isRed), { timeout: 120_000 })
    .toBeGreaterThan(0.5);
  expect((await me(page)).position[2]).toBeCloseTo(position[2], 0);
  expect(harness.errors).toEqual([]);
});

for (const [when, files, hasBegun] of [
  ["its script", "**/assets/*.js", () => document.body],
  ["its first map", "**/*.level", () => window.holm?.stats().bytesIn > 0],
]) {
  test(`a page joins though the world is saved many times while it fetches ${when}`, async ({ harness }) => {
    const folder = harness.world(field());
    const { url, port } = await harness.serve(folder, "dev");
    const level = async () => /[\w/]+\.level/.exec(await (await fetch(`http://127.0.0.1:${port}/`)).text())[0];
    const save = async (size) => {
      const before = await level();
      writeFileSync(join(folder, "maps/field.toml"), `terrain = { size = ${size} }`);
      await expect.poll(level, { timeout: 120_000 }).not.toBe(before);
    };
    await save(50);
    const page = await harness.page();
    let release;
    const hold = new Promise((resolve) => {
      release = resolve;
    });
    await page.route(files, (route) => hold.then(() => route.continue()));
    await page.goto(`${url}?name=Ann&quality=none`, { waitUntil: "commit" });
    await until(page, hasBegun);
    for (const size of [100, 200, 300]) await save(size);
    release();
    await until(page, () => document.querySelector("#curtain[hidden], #curtain.failed") !== null);
    expect(await page.locator("#curtain.failed").allTextContents()).toEqual([]);
    await until(page, () => holm.me());
  });
}

test("each tab is a player, and the overlay shows where you are and adds latency", async ({ harness }) => {
  const area = 'area = [{ name = "pond", around = [0, 9] }]';
  const { url } = await harness.serve(harness.world(field({ map: area })), "dev");
  const pages = await harness.tabs(2);
  for (const page of pages) {
    await page.goto(`${url}?quality=none`);
    await until(page, () => window.holm?.me());
  }
  const [first, page] = pages;
  expect(await until(first, () => holm.entities()[0]?.name)).toBe("Bob");
  await page.keyboard.press("Backquote");
  await page.getByText("field [0.0, 0.0, 0.0]").waitFor();
  await page.locator("#markers").getByText("pond").waitFor();
  await page.getByLabel("Added latency").selectOption("400");
  await until(page, () => holm.stats().roundTripMs > 350);
});

test("a client script adds to the page and the scene, and talks to the server's", async ({ harness }) => {
  const world = 'client = { script = "client.ts", style = "own.css" }\nmessages = { ping = 0, pong = "" }';
  const client = `import { colour } from "./look";
    export default function ({ hud, scene, THREE, send, onMessage }) {
      const button = hud.appendChild(Object.assign(document.createElement("button"), { id: "mine", textContent: "Ping" }));
      button.onclick = () => { send("ping", "not a number"); send("ping", 20); };
      onMessage("pong", (text) => { button.textContent = text; });
      scene.add(new THREE.Mesh(new THREE.TorusKnotGeometry(3, 2).translate(0, 3, 12), new THREE.MeshBasicMaterial({ color: colour })));
    }`;
  const server = 'import { map } from "holm"; map.onMessage("ping", (p, n) => p.send("pong", "Pong " + (n + 1)));';
  const scripts = { "client.ts": client, "look.ts": 'export const colour: string = "red";', "main.ts": server };
  const files = { ...field({ world, map: 'script = "main.ts"' }), ...scripts, "own.css": "#mine { margin: 40px; }" };
  const page = await harness.join((await harness.serve(harness.world(files))).url, "Ann", "quality=low");
  await page.getByText("Ping").click();
  await page.getByText("Pong 21").waitFor();
  await page.getByText("ping must be a finite number").waitFor();
  await until(page, () => getComputedStyle(document.querySelector("#mine")).marginTop === "40px");
  expect((await freshPicture(page)).share(MIDDLE, isRed)).toBeGreaterThan(0.2);
});
