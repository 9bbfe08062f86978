// From saving a file under `holm dev` to seeing the change on an open page. Needs `cargo build --release`.
import { appendFileSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../web/tests/support/build.js";
import { Harness, until } from "../web/tests/support/harness.js";

const STARTER = join(ROOT, "worlds/starter");
const SAVES = 5;
const SETTLE_MS = 1500;

const harness = new Harness();
const folder = harness.world({ ".": { copy: STARTER } });
const changes = {
  script: () => {},
  map: (count) =>
    appendFileSync(join(folder, "maps/meadow.toml"), `\n[[box]]\nat = [${count}, 30]\nsize = [1, 1, 1]\n`),
  model: (count) =>
    copyFileSync(join(STARTER, `models/${count % 2 ? "gem" : "crown"}.glb`), join(folder, "models/gem.glb")),
};
try {
  const { url } = await harness.serve(folder, "dev");
  let count = 0;
  for (const quality of ["none", "low"]) {
    const page = await harness.join(url, "Ann", `quality=${quality}`, { viewport: { width: 320, height: 200 } });
    for (const [what, change] of Object.entries(changes)) {
      const times = [];
      while (times.length < SAVES) {
        await page.waitForTimeout(SETTLE_MS);
        const [mark, began] = [`save ${++count}.`, Date.now()];
        change(count);
        appendFileSync(join(folder, "scripts/meadow.ts"), `\nmap.onJoin((player) => player.counter("${mark}", 0));`);
        await until(page, (text) => document.body.textContent.includes(text), mark);
        times.push(Date.now() - began);
      }
      console.log(`quality=${quality}, ${what}: ${times.sort((a, b) => a - b).join(", ")} ms`);
    }
    await page.close();
  }
} finally {
  await harness.close();
}
