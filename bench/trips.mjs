// What the server and a page hold over fifty trips between islands. Needs Linux and `cargo build --release`.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUNDLED, Harness, say, until } from "../web/tests/support/harness.js";

const ISLANDS = "crown fever haven cinder hollow pilgrim stack boneyard halo port".split(" ");
const TRIPS = 50;
/** Long enough for both sides to load what is near and free the rest. */
const STAY_MS = 2500;

const harness = new Harness();
const folder = harness.world({ ".": { copy: BUNDLED } });
const command = 'map.onCommand("go", (player, area) => player.teleport(map.area(area)));';
appendFileSync(join(folder, "scripts/sea/main.ts"), command);
try {
  const { url, child } = await harness.serve(folder);
  const page = await harness.join(url, "Ann", "quality=low&map=sea", { viewport: { width: 320, height: 200 } });
  const tools = await page.context().newCDPSession(page);
  for (let trip = 1; trip <= TRIPS; trip++) {
    const before = await page.evaluate(() => holm.me().position[0]);
    await say(page, `/go ${ISLANDS[(trip - 1) % ISLANDS.length]}_beach`);
    await until(page, (x) => Math.abs(holm.me().position[0] - x) > 50, before);
    await page.waitForTimeout(STAY_MS);
    if (trip % ISLANDS.length > 0) continue;
    await tools.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await tools.send("Runtime.getHeapUsage");
    const { geometries, textures, wasmBytes } = await page.evaluate(() => holm.stats());
    const serverKiB = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]);
    const [heapKiB, buffersKiB, wasmKiB] = [usedSize, backingStorageSize, wasmBytes].map((it) => Math.round(it / 1024));
    console.log(JSON.stringify({ trip, serverKiB, heapKiB, buffersKiB, wasmKiB, geometries, textures }));
  }
} finally {
  await harness.close();
}
