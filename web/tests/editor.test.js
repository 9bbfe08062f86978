import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { openEditor, startEditor } from "./support/editor.js";
import { test } from "./support/fixtures.js";
import { picture, say, until } from "./support/harness.js";
import { glb, matte, png, rock } from "./support/models.js";

const MAP = "maps/m.toml";
const YARD = `# The yard\r\nterrain = { size = 100 }\r\nstart = { around = [0, -4], radius = 0 }\r\nbox = [\r\n  { at = [4, 4], size = 2, colour = "red" }, # crate\r\n  { at = [-4, 4], size = 2 },\r\n]\r\n`;
const POLL = { timeout: 120_000 };

async function open(harness, files = {}, quality = "none") {
  const server = await startEditor(harness, harness.world({ "world.toml": "", [MAP]: YARD, ...files }));
  return { server, map: () => server.read(MAP), ...(await openEditor(harness, server, quality)) };
}

test("a thing is dragged, resized, typed at and deleted, and undo restores every byte", async ({ harness }) => {
  const { page, map, click, drag, press, button, settle } = await open(harness);
  await drag([
    [4, 2, 4],
    [6, 2, 1],
  ]);
  expect(map()).toBe(YARD.replace("[4, 4]", "[6, 1]"));
  await press("3");
  await drag([
    [6, 2, 1],
    [6, 4, 1],
  ]);
  expect(map()).toContain('{ at = [6, 1], size = [2, 4, 2], colour = "red" }, # crate\r\n');
  await page.getByLabel("yaw", { exact: true }).fill("12,5");
  await press("Enter");
  expect(map()).toContain("yaw = 12.5 }");
  await press("1");
  await click([-4, 2, 4]);
  await press("Delete");
  await button("Add box");
  expect(map().match(/\{ at/g)).toHaveLength(2);
  for (let step = 0; step < 5; step++) await button("Undo");
  await settle();
  expect([map(), harness.errors]).toEqual([YARD, []]);
});

test("an arrow moves along one axis, and a box selects many, which become a prefab that its copies follow", async ({
  harness,
}) => {
  const { page, server, map, click, drag, press, button } = await open(harness, {}, "low");
  await click([-4, 2, 4]);
  await drag([
    [-4, 2.6, 4],
    [-4, 5.6, 4],
  ]);
  expect(map()).toContain("{ at = [-4, 4, 4], size = 2 }");
  await press("Escape");
  await drag([
    [9, 6, 4],
    [-8, 0, 2],
  ]);
  await button("Save as prefab");
  await page.getByLabel("Name the prefab").fill("pair");
  await page.keyboard.press("Enter");
  await expect.poll(map, POLL).toContain('[[prefab]]\r\nof = "pair"\r\nat = [0, 4]');
  await button("Edit prefab");
  await click([4, 2, 0]);
  await page.getByLabel("colour", { exact: true }).fill("blue");
  await press("Enter");
  expect(server.read("prefabs/pair.toml")).toContain('at = [4, 0]\nsize = 2\ncolour = "blue"');
  await button("Back to the map");
  const blueShare = async () =>
    (await picture(page)).share([0.2, 0.1, 0.75, 0.7], ([red, green, blue]) => blue > 100 && red + green < 40);
  await expect.poll(blueShare, POLL).toBeGreaterThan(0.002);
  expect(harness.errors).toEqual([]);
});

test("a platform keeps its comments, scales gently, and fits a side view; a new island opens above the ground", async ({
  harness,
}) => {
  const lift = "[[platform]]\nat = [ 4.0, 4 ]\nsize = [2, 0.5, 2]\npath = [\n  [7, 4], # far\n  [4, 8], # back\n]\n";
  const first = `terrain.size = 100\nstart = { around = [0, -4] }\n[[prop]]\nmodel = "rock.glb"\nat = [-4, 0]\n${lift}`;
  const files = { [MAP]: first, "rock.glb": glb([{ mesh: rock(8, 1), material: matte([1, 1, 1]) }]) };
  const { page, server, map, point, click, press, button, settle } = await open(harness, files);
  await click([-4, 0.9, 0]);
  await press("3");
  const [x, y] = await point([-4, 0]);
  await page.mouse.move(x + 1, y);
  await settle();
  await page.mouse.down();
  await page.mouse.move(x + 31, y - 30, { steps: 2 });
  await page.mouse.up();
  await expect.poll(map, POLL).toContain("scale = 1.3\n");
  await press("1");
  await click([4, 0.5, 4]);
  await press("ArrowUp");
  expect(map()).toContain(lift.replace("4 ]", "4.5 ]").replace("4]", "4.5]").replace("8]", "8.5]"));
  await press("Control+c");
  const newMap = async (name, sort) => {
    await button("New map");
    await page.getByLabel("It starts as").selectOption(sort);
    await page.getByLabel("Name the new map").fill(name);
    await page.keyboard.press("Enter");
    await until(
      page,
      (name) => holmEditor.selection.file.value.includes(name) && holmEditor.viewport.land.isLoaded,
      name,
    );
  };
  await newMap("lane", "A side view");
  await page.locator("#view").focus();
  await press("Control+v");
  expect(server.read("maps/lane.toml")).toMatch(/path = \[\[[^,]+, [^,]+\], \[[^,]+, [^,]+\]\]/);
  await newMap("island", "An island");
  await until(page, () => holmEditor.viewport.camera.position.y > 5);
  await button("Basics");
  await button("Portal");
  await click([0, 6]);
  expect(server.read("maps/island.toml")).toContain('to = "lane"');
  expect(await page.evaluate(() => holmEditor.project.problems.value.filter((it) => !it.isWarning))).toEqual([]);
});

test("a dropped model is copied and placed, and a drag lays more edge to edge", async ({ harness }) => {
  const { page, server, map, point, drag, settle } = await open(harness);
  const drop = async (bytes) => {
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "..\\Big rock.glb"));
        return transfer;
      },
      [...bytes],
    );
    const [clientX, clientY] = await point([0, 8]);
    await page.locator("#view").dispatchEvent("drop", { dataTransfer, clientX, clientY });
  };
  const first = glb([{ mesh: rock(8, 1), material: matte([1, 1, 1]) }]);
  await drop(first);
  await expect.poll(map, POLL).toContain('model = "models/_Big rock.glb"\r\nat = [0, 8]');
  await drop(glb([{ mesh: rock(4, 1), material: matte([1, 0, 0]) }]));
  await page.getByRole("button", { name: "Keep the old one" }).click();
  await expect.poll(() => map().match(/\[\[prop/g).length, POLL).toBe(2);
  expect(readFileSync(join(server.folder, "models/_Big rock.glb")).equals(first)).toBe(true);
  await page.getByTitle("models/_Big rock.glb").click();
  await settle();
  await drag([
    [-4, -1],
    [2.5, -1],
  ]);
  expect(map().match(/, -1\]/g)).toHaveLength(4);
});

test("two build together while a third plays on, and a text editor's save shows", async ({ harness }) => {
  const script =
    'import { map } from "holm";\nlet count = 0;\nmap.onCommand("count", (player) => player.toast("Count " + ++count));';
  const door = `${YARD.replace('colour = "red"', 'name = "door"')}script = "m.ts"\r\nspawn = [{ kind = "cat", around = [9, 9] }]\r\n`;
  const ann = await open(harness, { "m.ts": script, [MAP]: door, "world.toml": "kinds.cat = {}" });
  const [bo, player] = [await openEditor(harness, ann.server), await harness.join(ann.server.url, "Cy")];
  await say(player, "/count");
  await player.getByText("Count 1").waitFor();
  const cat = await until(player, () => holm.entities().find((it) => it.kind === "cat")?.id);

  const seesDrag = () => until(bo.page, () => holmEditor.peers.all.value[0]?.dragged[0]?.value.at.join() === "0,2");
  await ann.drag(
    [
      [-4, 2, 4],
      [0, 2, 2],
    ],
    seesDrag,
  );
  await bo.drag([
    [4, 2, 4],
    [7, 2, 4],
  ]);
  await until(player, () => holm.entities().some((it) => it.name === "door" && it.position[0] === 7));
  await player.keyboard.down("KeyW");
  await until(player, () => holm.me()?.position[2] > 0.3 && holm.me().gait === "idle");
  expect((await player.evaluate(() => holm.me().position))[2]).toBeLessThan(1);
  await player.keyboard.up("KeyW");
  await say(player, "/count");
  await player.getByText("Count 2").waitFor();
  expect(await player.evaluate(() => holm.entities().find((it) => it.kind === "cat").id)).toBe(cat);

  await ann.press("Control+z");
  expect(ann.map()).toBe(door.replace("[4, 4]", "[7, 4]"));
  writeFileSync(join(ann.server.folder, MAP), `${ann.map()}oops`);
  await bo.page.getByText("has an error, so it is left alone").waitFor();
  writeFileSync(join(ann.server.folder, MAP), `${YARD}light = [{ at = [0, 0], range = 900 }]`);
  await bo.page.getByRole("button", { name: /^Problems/ }).click();
  await bo.page.getByRole("button", { name: /bad value for `range`/ }).click();
  expect(await bo.page.getByLabel("range", { exact: true }).inputValue()).toBe("900");
});

test("an edit that is made while the connection is down is saved when it is back", async ({ harness }) => {
  const { page, map, click } = await open(harness);
  await click([4, 2, 4]);
  await page.evaluate(() => {
    holmEditor.connection.socket.close();
    dispatchEvent(new KeyboardEvent("keydown", { code: "Delete" }));
  });
  await expect.poll(map, POLL).not.toContain("crate");
});

test("terrain is sculpted, painted and planted, and one key plays from that spot", async ({ harness }) => {
  const files = {
    "sand.png": png(4, () => [200, 180, 90]),
    "bush.glb": glb([{ mesh: rock(4, 0.3), material: matte([0, 1, 0]) }]),
  };
  const { page, server, drag, press, button } = await open(harness, files);
  const bytes = (name) => readFileSync(join(server.folder, `terrain/m-${name}.png`));
  await press("t");
  await button("Add a heightmap");
  await until(page, () => holmEditor.viewport.land.heights);
  const flat = bytes("heights");
  const hasRisen = () => until(page, () => holmEditor.viewport.land.heightAt(0, 1) > 1);
  await drag([[0, 1]], hasRisen);
  await press("Control+z");
  expect(bytes("heights").equals(flat)).toBe(true);
  await press("Control+y");
  for (const [label, file, name] of [
    ["Add a texture", "sand.png", "paint"],
    ["Add plants", "bush.glb", "plants"],
  ]) {
    await page.getByLabel(label).selectOption(file);
    await until(
      page,
      (name) =>
        name === "paint"
          ? holmEditor.viewport.land.paint && holmEditor.brushes.brush.value.type === "Paint"
          : holmEditor.brushes.mask,
      name,
    );
    const blank = bytes(name);
    await drag([
      [-8, 12],
      [8, 12],
    ]);
    expect(bytes(name).equals(blank)).toBe(false);
  }
  const plants = await until(
    page,
    () => holmEditor.viewport.surroundings.info.props.find((it) => it.url && it.placements.length > 0)?.placements,
  );
  expect(plants.filter((_, at) => at % 9 === 2).every((z) => Math.abs(z - 12) < 7)).toBe(true);

  await press("p");
  // This asks from outside the frame, whose first, empty document may be replaced at any moment.
  await until(page, () => document.querySelector("iframe").contentWindow.holm?.me()?.position[1] > 0.3);
  await page.keyboard.press("p");
  await page.getByRole("button", { name: "Play" }).waitFor();
  expect(harness.errors).toEqual([]);
});

test("every tool and tab can be reached in a narrow window", async ({ harness }) => {
  const { page, settle } = await open(harness);
  for (const width of [1024, 760]) {
    await page.setViewportSize({ width, height: 640 });
    await settle();
    const covered = await page.locator("#toolbar button, #shelf .tabs > *").evaluateAll((controls) =>
      controls.flatMap((control) => {
        const { right, top, height } = control.getBoundingClientRect();
        return control.contains(document.elementFromPoint(right - 4, top + height / 2)) ? [] : [control.outerHTML];
      }),
    );
    expect(covered).toEqual([]);
  }
});

test("an empty folder offers the examples, and a script's error shows in its pane", async ({ harness }) => {
  const server = await startEditor(harness, harness.world({}));
  const { page, button } = await openEditor(harness, server);
  expect(readdirSync(server.folder)).toEqual([]);
  await page.getByRole("button", { name: /starter/ }).click();
  await button("Scripts");
  await button("gems.ts");
  await page.locator(".cm-line", { hasText: "import" }).first().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("let oops = ;");
  await page.locator(".cm-lintRange-error").first().waitFor();
  expect(server.read("scripts/gems.ts")).toMatch(/let oops = ;$/);
});

test("the editor needs its secret, its origin and its host, and `serve` has none", async ({ harness }) => {
  const { port, secret, folder, link } = await startEditor(harness, harness.world({ "world.toml": "", [MAP]: YARD }));
  const status = (to, path, headers) =>
    new Promise((resolve) => {
      const method = path === "/edit" ? "GET" : "PUT";
      request({ host: "127.0.0.1", port: to, path, method, headers }, (answer) =>
        resolve(answer.resume().statusCode),
      ).end();
    });
  const [upload, own] = ["/edit/file?path=a.png", { authorization: `Bearer ${secret}` }];
  const refused = [
    {},
    { authorization: "Bearer " },
    { ...own, origin: "http://holm.test" },
    { ...own, host: "holm.test" },
  ];
  expect(await Promise.all(refused.map((headers) => status(port, upload, headers)))).toEqual([401, 401, 403, 403]);
  expect(existsSync(join(folder, "a.png"))).toBe(false);
  expect(await status(port, upload, own)).toBe(204);
  const stranger = await harness.page();
  await stranger.goto(`${link}?quality=none#guess`);
  await stranger.getByText("This link is not the editor's").waitFor();

  const served = await harness.serve(folder);
  expect(await status(served.port, "/edit", {})).toBe(404);
  const player = await harness.join(served.url, "Ann", "quality=low");
  expect(
    await player.evaluate(() =>
      performance.getEntriesByType("resource").filter(({ name }) => /editor|script-pane/.test(name)),
    ),
  ).toEqual([]);
});
