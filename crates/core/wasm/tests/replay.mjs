// Plays a recorded conversation into the committed core, and writes the player's row after every tick.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Core, initSync } from "../../../../web/core/core.js";

const folder = process.argv[2];
const { memory } = initSync({ module: readFileSync(new URL("../../../../web/core/core_bg.wasm", import.meta.url)) });
const ticks = JSON.parse(readFileSync(join(folder, "ticks.json"), "utf8"));
const core = new Core();
core.load(readFileSync(join(folder, "level")));
core.enter(0);

const rows = ticks.map(([now, frame, steering, lift, jumps]) => {
  core.receive(now, Uint8Array.from(frame));
  core.steer(...steering);
  core.lift(lift);
  if (jumps) core.jump();
  core.update(now);
  core.draw();
  const address = core.rows_address();
  return Buffer.from(memory.buffer.slice(address, address + 12 * 8));
});
writeFileSync(join(folder, "rows"), Buffer.concat(rows));
console.log(JSON.parse(core.stats()).corrections);
