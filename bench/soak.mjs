// 1,000 players in the bundled world, and 50 more who keep coming and going, recorded and then replayed.
// `node bench/soak.mjs [MINUTES]` needs Linux.
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setup } from "../web/tests/support/build.js";
import { Harness } from "../web/tests/support/harness.js";

const MINUTES = Number(process.argv[2] ?? 30);

setup();
const harness = new Harness();
try {
  const recording = join(harness.world({}), "soak.holm");
  const { port, child } = await harness.serve(undefined, "serve", "--record", recording);
  const url = `http://127.0.0.1:${port}/`;
  const bots = harness.run("bots", url, "--count", "1000", "--area", "600", "--seconds", `${MINUTES * 60}`);
  bots.stdout.pipe(process.stdout);
  const [exited, passing] = [once(bots, "exit"), churn(url, () => bots.exitCode !== null)];
  for (let minute = 1; minute <= MINUTES; minute++) {
    await sleep(60_000);
    const [status, metrics] = [
      readFileSync(`/proc/${child.pid}/status`, "utf8"),
      await (await fetch(`${url}metrics`)).text(),
    ];
    const sum = (/** @type {string} */ name) =>
      [...metrics.matchAll(new RegExp(`^holm_${name}[{ ].*?([\\d.]+)$`, "gm"))].reduce(
        (all, [, value]) => all + Number(value),
        0,
      );
    const figures = ["players", "crashes_total", "script_failures_total", "save_failures_total"].map(
      (it) => `${it} ${sum(it)}`,
    );
    console.log(`${minute} min: ${(/VmRSS:\s*(\d+)/.exec(status)[1] / 1024).toFixed(1)} MiB, ${figures.join(", ")}`);
  }
  const [status] = await exited;
  console.log(`${await passing} others came and went`);
  child.kill();
  await once(child, "exit");

  console.log(`the recording has ${(statSync(recording).size / 1e6).toFixed(0)} MB`);
  const replay = harness.run("replay", recording, "--verify");
  replay.stdout.pipe(process.stdout);
  process.exitCode = (await once(replay, "exit"))[0] || status;
} finally {
  await harness.close();
}

/** @type {(url: string, isOver: () => boolean) => Promise<number>} */
async function churn(url, isOver) {
  let count = 0;
  while (!isOver()) {
    const visitors = harness.run("bots", url, "--count", "50", "--seconds", "10");
    visitors.stdout.resume();
    if ((await once(visitors, "exit"))[0] === 0) count += 50;
  }
  return count;
}
