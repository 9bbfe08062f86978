// What each node, PostgreSQL and NATS spend under four loads, and how long a page is out of play when a node goes.
// `node bench/cluster.mjs [costs | failover]` needs Linux.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, setup } from "../web/tests/support/build.js";
import { metric, startCluster } from "../web/tests/support/cluster.js";
import { Harness, say, until } from "../web/tests/support/harness.js";

const [SECONDS, PLAYERS, TRAVELLERS, VISITORS, TRIALS] = [20, 1000, 200, 100, 2];
const MAP = "open = true\nterrain.size = 1000\nstart.radius = 450\nmax_players = 5000";
const FILES = {
  "world.toml": 'script = "main.ts"\nstart = "field"\ndata.player.coins = 0',
  "maps/field.toml": MAP,
  "maps/east.toml": MAP,
  "maps/west.toml": MAP,
  "main.ts": `import { after, every, map } from "holm";
    const earn = (player) => player.counter("Coins", ++player.data.coins);
    map.onCommand("earn", earn);
    map.onJoin((player) => {
      player.counter("Coins", player.data.coins);
      if (player.name === "Ann") return;
      if (map.id === "field") after(Math.random() * 10, () => every(10, () => player.exists && earn(player)));
      else after(2 + Math.random() * 4, () => player.exists && player.travel(map.id === "east" ? "west" : "east"));
    });`,
};

setup();
execFileSync("cargo", ["build", "--package", "xtask"], { cwd: ROOT, stdio: "inherit" });
if (process.argv[2] !== "failover") {
  const rows = {};
  for (const load of [idle, direct, relayed, travelling, visiting]) {
    rows[load.name] = await inCluster(async (cluster) => measure(cluster, await load(cluster)));
  }
  console.table(rows);
}
if (process.argv[2] !== "costs") {
  const rows = {};
  for (const signal of ["SIGKILL", "SIGSTOP", "SIGTERM"]) {
    for (const victim of ["its map", "its connection", "both"]) {
      const seconds = [];
      while (seconds.length < TRIALS) seconds.push(await inCluster((cluster) => failOver(cluster, signal, victim)));
      rows[signal] = { ...rows[signal], [victim]: seconds.join(", ") };
    }
  }
  console.table(rows);
}

async function inCluster(work) {
  const harness = new Harness();
  try {
    return await work({ harness, ...(await startCluster(harness, FILES)) });
  } finally {
    await harness.close();
  }
}

// Each load returns the count of its events so far, if it has any.

async function idle() {}

async function direct(cluster) {
  await fill(cluster, 0, "field", PLAYERS);
}

async function relayed(cluster) {
  await fill(cluster, 0, "field", 1);
  await fill(cluster, 1, "field", PLAYERS);
}

async function travelling(cluster) {
  await fill(cluster, 0, "east", TRAVELLERS);
  const counts = () => Promise.all(cluster.nodes.map((node) => metric(node, "holm_handovers_total")));
  return async () => sum(await counts());
}

async function visiting({ harness, nodes }) {
  let [count, isOver] = [0, false];
  const churn = async () => {
    while (!isOver) {
      const bots = harness.run("bots", nodes[0].url, "--count", `${VISITORS}`, "--seconds", "1");
      bots.stdout.resume();
      if ((await once(bots, "exit"))[0] === 0) count += VISITORS;
    }
  };
  const ended = churn();
  harness.defer(() => {
    isOver = true;
    return ended;
  });
  return () => count;
}

async function fill({ harness, nodes }, index, map, count) {
  const goal = (await metric(nodes[2], "holm_cluster_people")) + count;
  const bots = harness.run("bots", `${nodes[index].url}?map=${map}`, "--count", `${count}`, "--seconds", "3600");
  bots.stdout.resume();
  while ((await metric(nodes[2], "holm_cluster_people")) < goal) {
    if (bots.exitCode !== null) throw new Error("the bots have stopped");
    await sleep(200);
  }
}

async function measure({ nodes, postgres, nats }, countEvents = () => 0) {
  const read = async () => ({
    ...Object.fromEntries(nodes.map(({ child }, index) => [`node ${index + 1}`, cpuSeconds(child.pid)])),
    PostgreSQL: sum(familyOf(postgres).map(cpuSeconds)),
    NATS: cpuSeconds(nats),
    "commits/s": sum(await Promise.all(nodes.map((node) => metric(node, "holm_saves_total")))),
    "disk kB/s": sum(familyOf(postgres).map((id) => figure(id, "io", "wchar"))) / 1000,
    "NATS kB/s in": figure(nats, "io", "rchar") / 1000,
    "events/s": await countEvents(),
  });
  await sleep(12_000);
  const before = await read();
  await sleep(SECONDS * 1000);
  const rates = Object.entries(await read()).map(([name, now]) => [name, (now - before[name]) / SECONDS]);
  return {
    ...Object.fromEntries(rates.map(([name, rate]) => [name, Number(rate.toFixed(rate < 2 ? 4 : 0))])),
    MiB: nodes.map(({ child }) => (figure(child.pid, "status", "VmRSS") / 1024).toFixed(1)).join(" "),
  };
}

/** The seconds for which a page has no snapshots. It must then still have its coin, and be able to earn another. */
async function failOver(cluster, signal, victim) {
  const { harness, nodes } = cluster;
  await fill(cluster, 0, "field", 20);
  const page = await harness.join(nodes[victim === "both" ? 0 : 1].url, "Ann");
  const earn = async (count) => {
    await say(page, "/earn");
    await page.locator(".counter").getByText(String(count), { exact: true }).waitFor();
  };
  await earn(1);
  // A node gives up no other until it has itself been renewing for a whole lease.
  await sleep(7000);
  await page.evaluate(() => {
    let [count, heard] = [holm.stats().snapshots, performance.now()];
    window.longest = 0;
    setInterval(() => {
      if (holm.stats().snapshots === count || !holm.me()) return;
      window.longest = Math.max(window.longest, performance.now() - heard);
      [count, heard] = [holm.stats().snapshots, performance.now()];
    }, 10);
  });
  const { child } = nodes[victim === "its connection" ? 1 : 0];
  child.kill(signal);
  harness.defer(() => child.kill("SIGKILL"));
  while ((await metric(nodes[2], "holm_nodes")) > 2) await sleep(100);
  await until(page, (count) => holm.stats().snapshots > count + 60, await page.evaluate(() => holm.stats().snapshots));
  await earn(2);
  return ((await page.evaluate(() => window.longest)) / 1000).toFixed(1);
}

/** With those of its children that have ended. */
function cpuSeconds(id) {
  return sum(readFileSync(`/proc/${id}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15).map(Number)) / 100;
}

function familyOf(id) {
  return [id, ...readFileSync(`/proc/${id}/task/${id}/children`, "utf8").split(" ").filter(Boolean)];
}

function figure(id, file, name) {
  return Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(readFileSync(`/proc/${id}/${file}`, "utf8"))[1]);
}

function sum(numbers) {
  return numbers.reduce((all, each) => all + each, 0);
}
