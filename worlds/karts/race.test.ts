import { expect, type TestPlayer, type TestWorld, test } from "holm/test";
import { DRIVERS, LAPS, SECONDS, STOPS } from "./scripts/rules";

function waitForStart(world: TestWorld, player: TestPlayer): Promise<boolean> {
  return world.until(() => player.screen.objective?.startsWith("Go!"));
}

async function driveLap(player: TestPlayer): Promise<void> {
  for (const stop of STOPS) await player.driveTo(stop, { within: 7 });
}

function names(player: TestPlayer): (string | number)[] {
  return player.screen.scoreboards.Race.map(([, name]) => name);
}

test("a race runs from the countdown to the flag, and ends in the lobby", async (world) => {
  const ann = await world.join("Ann", { map: "circuit" });
  await world.until(() => ann.screen.objective === "3…");
  expect(ann.post).toBe("helm");
  const [, , gridZ] = ann.position;
  ann.steer({ forward: 1 });
  await world.until(() => ann.screen.objective === "1…");
  expect(ann.position[2]).toBeCloseTo(gridZ, 1);
  await waitForStart(world, ann);

  for (let lap = 1; lap <= LAPS; lap++) {
    await driveLap(ann);
    expect(ann.screen.counters.Lap).toBe(`${lap} of ${LAPS}`);
  }
  await world.until(() => ann.screen.objective?.includes("wins!"));
  ann.steer();
  expect(ann.screen.toasts).toContain("Last lap!");
  await world.until(() => ann.screen.toasts.includes(`You finished ${ann.screen.counters.Place}!`), { seconds: 1 });
  expect(ann.screen.objective).toContain(`${names(ann)[0]} wins!`);
  expect(ann.screen.sounds).toContain("rev");
  const best = world.leaderboard("laps").rank(ann)?.score;
  expect(best).toBeLessThan(35);

  await world.until(() => ann.map === "lobby" && ann.screen.scoreboards["Best laps ever"]);
  expect(ann.screen.scoreboards["Best laps ever"]).toEqual([[1, "Ann", `${best?.toFixed(2)} s`]]);
});

test("the ramp throws a kart into the air", async (world) => {
  const ann = await world.join("Ann", { map: "circuit", latency: 0.2 });
  await waitForStart(world, ann);
  for (const stop of STOPS.slice(0, 14)) await ann.driveTo(stop, { within: 7 });
  await world.until(() => ann.position[1] > 2, { seconds: 2 });
});

test("going back over the line is no lap, and the computer races on to the end", async (world) => {
  const ann = await world.join("Ann", { map: "circuit" });
  await waitForStart(world, ann);
  await ann.driveTo([-73, 12]);
  ann.steer({ forward: -1 });
  await world.until(() => ann.position[2] < -8);
  await ann.driveTo([-73, 8]);
  ann.steer({ forward: -1 });
  await world.until(() => ann.screen.markers["This way"]);
  ann.steer();
  await ann.press("rescue");
  await world.until(() => !ann.screen.markers["This way"]);
  expect(ann.screen.counters).toEqual({ Place: "6th", Lap: `1 of ${LAPS}` });

  await world.until(() => ann.screen.objective?.includes("wins!"), { seconds: LAPS * 40 + SECONDS.stragglers });
  const times = ann.screen.scoreboards.Race.map(([, , time]) => time);
  expect(times.filter(Boolean)).toHaveLength(DRIVERS.length - 1);
  expect(world.leaderboard("laps").top()).toEqual([]);
});

test("a friend takes over a kart from the computer, and hands it back", async (world) => {
  const ann = await world.join("Ann", { map: "circuit" });
  await waitForStart(world, ann);
  await world.wait(3);
  const bob = await world.join("Bob", { map: "circuit" });
  await world.until(() => names(ann).includes("Bob"));
  expect(names(ann)).not.toContain("Ace");
  const kart = await world.until(() => ann.entities("kart").find((it) => it.id === bob.carrier?.id));
  await world.until(() => Math.hypot(...kart.velocity) < 1);

  await bob.leave();
  await world.until(() => names(ann).includes("Ace"));
  await world.until(() => Math.hypot(...kart.velocity) > 10);
});
