// Runs Holm and Colyseus on the same workloads, one at a time. Needs Linux, openssl and Node 22 or newer.
// Each takes the path that players take on the internet: WebTransport for Holm, and a WebSocket with TLS for Colyseus.
import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { EXECUTABLE, ROOT, setup } from "../web/tests/support/build.js";
import { chart } from "./chart.mjs";

/** @typedef {{ server: string, workload: string, players: number } & Record<string, any>} Result */

const PEER = join(ROOT, "bench/colyseus");
/** Colyseus is saturated beyond this, and has no town. */
const MOST_PEER_PLAYERS = 1000;
const STANDARD = "crowd:250 crowd:500 crowd:1000 crowd:2000 crowd:3000 plaza:1000 town:1000".split(" ");
const COLUMNS = [
  "cpu",
  "serialCpu",
  "rssMiB",
  "snapshotHz",
  "simHz",
  "inputHz",
  "bytesPerClientPerSecond",
  "bytesPerEntityUpdate",
  "tickP99Ms",
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "15" }, chart: { type: "string" } },
});
const loads = positionals.length > 0 ? positionals : STANDARD;
if (Number.parseInt(process.versions.node, 10) < 22)
  fail(`Colyseus needs Node 22 or newer, and this is ${process.version}.`);
if (!loads.every((load) => /^(crowd|plaza|town):\d+$/.test(load))) {
  fail("usage: node bench/compare.mjs [--seconds 15] [--chart FILE.svg] [crowd:700 plaza:1000 ...]");
}

setup();
if (!existsSync(join(PEER, "node_modules"))) prepare("npm", ["ci", "--no-audit", "--no-fund"], PEER);

/** @type {Result[]} */
const results = loads.flatMap((load) => {
  const [workload, players] = load.split(":");
  const flags = ["--workload", workload, "--players", players, "--seconds", values.seconds];
  const holm = measure("Holm", EXECUTABLE, ["bench", ...flags, "--transport", "webtransport", "--light"]);
  if (workload === "town" || Number(players) > MOST_PEER_PLAYERS) return [holm];
  return [holm, measure("Colyseus", process.execPath, [join(PEER, "run.mjs"), ...flags])];
});

const rows = results.map((result) => [
  `${result.workload} ${result.players}`,
  result.server,
  result.ok,
  ...COLUMNS.map((key) => result[key] ?? ""),
]);
const heading = ["Workload", "Server", "ok", ...COLUMNS];
for (const row of [heading, heading.map(() => "---"), ...rows]) console.error(`| ${row.join(" | ")} |`);
if (values.chart) writeFileSync(values.chart, chart(results.filter(({ workload }) => workload === "crowd")));
process.exitCode = results.every(({ ok }) => ok) ? 0 : 1;

/** @type {(server: string, program: string, args: string[]) => Result} */
function measure(server, program, args) {
  const { stdout } = spawnSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  if (!stdout?.startsWith("{")) fail(`${server} gave no result.`);
  const result = { server, ...JSON.parse(stdout) };
  console.log(JSON.stringify(result));
  return result;
}

/** @type {(program: string, args: string[], cwd: string) => void} */
function prepare(program, args, cwd) {
  if (spawnSync(program, args, { cwd, stdio: ["ignore", 2, 2] }).status !== 0)
    fail(`${program} ${args.join(" ")} failed.`);
}

/** @type {(message: string) => never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}
