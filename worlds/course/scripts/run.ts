// The map's script: the clock, the checkpoints and the leaderboard.
import { every, map, type Player, type Vector, vec, world } from "holm";
import "./obstacles";

interface Run {
  startedAt: number;
  /** How many checkpoints are behind the player. */
  reached: number;
  falls: number;
}

/** What follows each checkpoint, and the way to face for it. */
const STRETCHES: Record<string, { yaw: number; hint: string }> = {
  Swings: { yaw: 0, hint: "Jump from swing to swing." },
  Belts: { yaw: 0, hint: "Cross the belts. They pull you aside." },
  Lava: { yaw: -90, hint: "Keep off the lava." },
  Ladder: { yaw: 180, hint: "Walk into the ladder to climb it." },
  Ice: { yaw: 180, hint: "Cross the ice, and jump over the bar." },
  Pool: { yaw: 180, hint: "Dive in and swim across." },
  Trampolines: { yaw: 180, hint: "Bounce up to the gate." },
  Gate: { yaw: 180, hint: "Pull the lever, and ride the lift." },
};

const start = map.area("start");
const checkpoints = map.areas("checkpoint");
const times = world.leaderboard("times");
const runs = new Map<Player, Run>();

map.onJoin(async (player) => {
  getReady(player);
  await showBestTimes();
});
map.onLeave((player) => runs.delete(player));
map.onAction("restart", (player) => player.teleport(start, { yaw: 0 }));

map.area("pen").onEnter(getReady);
map.area("pen").onLeave((player) => {
  runs.set(player, { startedAt: map.time, reached: 0, falls: 0 });
  player.objective("Keep moving! The yellow tiles vanish.");
});

map.onEnter("checkpoint", (player, area) => {
  const run = runs.get(player);
  const reached = checkpoints.indexOf(area) + 1;
  if (!run || reached <= run.reached) return;
  run.reached = reached;
  const stretch = STRETCHES[area.name];
  player.setHome(area.position, { yaw: stretch.yaw });
  player.objective(stretch.hint);
  player.bar("Checkpoints", reached, { max: checkpoints.length, colour: "#ffcf4d" });
  player.sound("chime", { pitch: 0.8 + reached / 20 });
  map.effect("sparkle", above(player));
});

map.onTouch("lava", (player) => {
  map.effect("smoke", player);
  player.sound("sizzle");
  player.respawn();
  countFall(player);
});

map.onFall((entity) => {
  if (!entity.isPlayer()) return;
  entity.sound("splash");
  countFall(entity);
});

map.area("finish").onEnter(async (player) => {
  const run = runs.get(player);
  if (!run) return;
  runs.delete(player);
  const seconds = Math.round((map.time - run.startedAt) * 100) / 100;
  player.counter("Time", format(seconds));
  player.objective("You made it! Take the portal to try again.");
  player.play("cheer");
  player.sound("cheer");
  for (const colour of ["#ffcf4d", "#ff3d7f", "#3fd8e8"]) map.effect("confetti", above(player), { colour });
  map.say(`${player.name} finished in ${format(seconds)}.`);

  const best = await times.submit(player, seconds);
  if (player.exists)
    player.toast(best === seconds ? "Your best time!" : `Your best is ${format(best)}.`, { seconds: 6 });
  await showBestTimes();
});

every(0.1, () => {
  for (const [player, run] of runs) player.counter("Time", `${(map.time - run.startedAt).toFixed(1)} s`);
});

function getReady(player: Player): void {
  runs.delete(player);
  player.setHome(start, { yaw: 0 });
  player.objective("Race to the finish. The clock starts at the arch.");
  player.counter("Time", "0.0 s");
  player.counter("Falls", 0);
  player.bar("Checkpoints", 0, { max: checkpoints.length, colour: "#ffcf4d" });
}

function countFall(player: Player): void {
  const run = runs.get(player);
  if (!run) return;
  run.falls += 1;
  player.counter("Falls", run.falls);
}

async function showBestTimes(): Promise<void> {
  const rows = (await times.top(5)).map((it) => [it.rank, it.name, format(it.score)]);
  if (rows.length > 0) map.scoreboard("Best times", rows);
}

function format(seconds: number): string {
  return `${seconds.toFixed(2)} s`;
}

function above(player: Player): Vector {
  return vec.add(player.position, [0, 1.5, 0]);
}
