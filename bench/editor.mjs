// How soon an edit reaches its file and a second editor's page, with nothing drawn. Exits with 1 if a budget is exceeded.
import { encode } from "../web/node_modules/fast-png/lib/index.js";
import { setup } from "../web/tests/support/build.js";
import { openEditor, startEditor } from "../web/tests/support/editor.js";
import { Harness, until } from "../web/tests/support/harness.js";
import { glb, matte, rock } from "../web/tests/support/models.js";
import { report } from "./phone.mjs";

const EDITS = 40;
const PAUSE_MS = 400;
const SIDE = 2049;

setup();
const harness = new Harness();
try {
  for (const count of [200, 20_000]) {
    const props = Array.from(
      { length: count },
      (_, at) => `[[prop]]\nmodel = "rock.glb"\nat = [${5 + (at % 200) * 2}, ${5 + Math.floor(at / 200) * 2}]\n`,
    );
    const files = { "rock.glb": glb([{ mesh: rock(8, 0.5), material: matte([1, 1, 1]) }]) };
    await measure(
      `moving one of ${count} props`,
      100,
      { ...files, "maps/m.toml": `terrain.size = 1000\n\n${props.join("\n")}` },
      async ({ page }, turn) => {
        await page.evaluate(
          (at) => holmEditor.selection.set([[...holmEditor.selection.doc.things.keys()][at]]),
          turn * 4 + 1,
        );
        return () => page.keyboard.press("ArrowUp");
      },
    );
  }
  const data = Uint16Array.from(
    { length: SIDE * SIDE },
    (_, at) => 13_000 + 900 * Math.sin((at % SIDE) / 31) * Math.cos(at / SIDE / 43) + ((at * 7919) % 13),
  );
  const terrain = {
    "heights.png": encode({ width: SIDE, height: SIDE, depth: 16, channels: 1, data }),
    "maps/m.toml": 'terrain = { size = 1024, heightmap = "heights.png", height = [-20, 80] }',
  };
  await measure(`a stroke on ${SIDE} pixels`, 200, terrain, async ({ page, point }, turn) => {
    await until(page, () => holmEditor.viewport.land.heights !== undefined);
    await page.keyboard.press("t");
    await page.mouse.move(...(await point([-8, turn % 10])));
    await page.mouse.down({ button: "left" });
    await page.mouse.move(...(await point([8, turn % 10])), { steps: 8 });
    return () => page.mouse.up();
  });
} finally {
  await harness.close();
}

/**
 * `prepare` returns the input that finishes an edit. The server tells of an edit only once it is on disk.
 * @type {(what: string, most: number, files: object, prepare: (editor: any, turn: number) => Promise<() => Promise<void>>) => Promise<void>}
 */
async function measure(what, most, files, prepare) {
  const server = await startEditor(harness, harness.world({ "world.toml": "", ...files }));
  const [ann, bo] = [await openEditor(harness, server), await openEditor(harness, server)];
  await ann.page.evaluate(() => {
    for (const type of ["keydown", "pointerup"])
      addEventListener(type, () => Object.assign(window, { began: Date.now() }), true);
  });
  await bo.page.evaluate(() => {
    window.heard = [];
    holmEditor.connection.listen(({ type }) => ["changed", "painted"].includes(type) && heard.push(Date.now()));
  });
  const times = [];
  for (let turn = 0; turn < EDITS; turn++) {
    const finish = await prepare(ann, turn);
    await finish();
    const heard = await until(bo.page, (at) => heard[at], turn);
    times.push(heard - (await ann.page.evaluate(() => began)));
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  times.sort((a, b) => a - b);
  report(
    `${what}, ms at p90 (median ${times[EDITS >> 1]}, slowest ${times.at(-1)})`,
    times[Math.floor(EDITS * 0.9)],
    most,
  );
  for (const { page } of [ann, bo]) await page.context().close();
  server.child.kill();
}
