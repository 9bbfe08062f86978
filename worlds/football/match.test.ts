import { expect, type TestPlayer, type TestWorld, test } from "holm/test";
import { GOAL_LINE, GOALS_TO_WIN, SECONDS } from "./scripts/rules";

function isInPlay(player: TestPlayer): boolean | undefined {
  return player.screen.objective?.startsWith("First to");
}

function result(player: TestPlayer): string | undefined {
  return player.screen.objective?.match(/^(Red wins|Blue wins|A draw).*/)?.[0];
}

/** One moment of play: get behind the ball, dribble it towards a spot, and dash into it once that is near. */
function attack(player: TestPlayer, [goalX, goalZ]: [number, number]): void {
  const [ballX, , ballZ] = player.entities("ball")[0].position;
  const [x, , z] = player.position;
  const range = Math.hypot(goalX - ballX, goalZ - ballZ);
  const [aheadX, aheadZ] = [(goalX - ballX) / range, (goalZ - ballZ) / range];
  const behind = (ballX - x) * aheadX + (ballZ - z) * aheadZ;
  const aside = (x - ballX) * aheadZ - (z - ballZ) * aheadX;
  player.steer({ forward: 1, run: true });
  if (behind > 0.3 && Math.abs(aside) < 0.25 * behind) {
    player.lookAt([ballX, ballZ]);
    if (range < 12 && behind < 1.8) player.dash();
    return;
  }
  // From in front of the ball, the way behind it is round its side.
  const round = behind < 0.3 ? Math.sign(aside || 1) * 1.4 : 0;
  player.lookAt([ballX - aheadX * 1.5 + aheadZ * round, ballZ - aheadZ * 1.5 - aheadX * round]);
}

/** Attacks a goal until a condition holds, always aiming at the side that its keeper has left open. */
async function play(world: TestWorld, player: TestPlayer, goalX: number, isDone: () => unknown): Promise<void> {
  const keeper = player.entities("keeper").find((it) => it.position[0] * goalX > 0);
  const step = (): unknown => {
    if (isInPlay(player)) attack(player, [goalX, Number(keeper?.position[2]) > 0 ? -2.2 : 2.2]);
    else player.steer();
    return isDone();
  };
  await world.until(step, { seconds: 2 * SECONDS.match });
  player.steer();
}

test("three goals win the match, and all go back to the lobby", async (world) => {
  const ann = await world.join("Ann", { map: "stadium" });
  const bob = await world.join("Bob", { map: "stadium" });
  await world.until(() => isInPlay(ann));
  expect([ann.fields.team, bob.fields.team]).toEqual(["Red", "Blue"]);
  expect(ann.entities("striker")).toHaveLength(0);

  await play(world, ann, GOAL_LINE, () => result(ann));
  expect(result(ann)).toBe(`Red wins, ${GOALS_TO_WIN} – 0!`);
  expect(bob.screen.toasts).toContain("Ann scores!");
  expect(bob.screen.scoreboards.Scorers).toEqual([["Ann", "Red", ann.fields.goals]]);
  expect(world.leaderboard("scorers").rank(ann)?.score).toBe(ann.fields.goals);

  const { goals } = ann.fields;
  await world.until(() => ann.map === "lobby" && bob.map === "lobby" && bob.screen.scoreboards["Most goals ever"]);
  expect(bob.screen.scoreboards["Most goals ever"]).toEqual([[1, "Ann", goals]]);
});

test("a dash sends the ball much faster than a run, even on a slow connection", async (world) => {
  const ann = await world.join("Ann", { map: "stadium", latency: 0.25 });
  await world.join("Bob", { map: "stadium" });
  await world.until(() => isInPlay(ann));
  const [ball] = ann.entities("ball");
  await ann.walkTo([0, -3]);
  ann.lookAt(ball);
  ann.steer({ forward: 1 });
  await world.until(() => ball.velocity[2] > 1);
  expect(Math.hypot(...ball.velocity)).toBeLessThan(10);
  await world.wait(0.2);
  await world.until(() => ball.position[2] - ann.position[2] < 1.5);
  ann.lookAt(ball);
  ann.dash();
  await world.until(() => Math.hypot(...ball.velocity) > 15, { seconds: 0.5 });
});

test("the keeper stops a shot that comes straight at it", async (world) => {
  const ann = await world.join("Ann", { map: "stadium" });
  const bob = await world.join("Bob", { map: "stadium" });
  await world.until(() => isInPlay(ann));
  await bob.walkTo([8, 8]);
  const [ball] = ann.entities("ball");
  ann.lookAt([GOAL_LINE, 0]);
  ann.steer({ forward: 1 });
  await world.until(() => ball.position[0] > 11 && ball.position[0] - ann.position[0] < 1.5);
  ann.dash();
  ann.steer();
  await world.until(() => ball.velocity[0] < -1);
  await world.wait(1);
  expect(ann.screen.counters.Score).toBe("Red 0 – 0 Blue");
});

test("an own goal counts for the other team", async (world) => {
  const ann = await world.join("Ann", { map: "stadium" });
  await world.join("Bob", { map: "stadium" });
  await play(world, ann, -GOAL_LINE, () => ann.screen.toasts.includes("An own goal by Ann!"));
  expect(ann.screen.counters.Score).toBe("Red 0 – 1 Blue");
  expect(ann.screen.objective).toBe("Goal for Blue!");
  expect(world.leaderboard("scorers").top()).toEqual([]);
});

test("the computer plays for a team that has nobody, and scores", async (world) => {
  const ann = await world.join("Ann", { map: "stadium" });
  await world.until(() => isInPlay(ann));
  await world.wait(5);
  expect(ann.screen.sounds, "Robo waits for the kick-off").not.toContain("kick");
  await ann.walkTo([0, 0]);
  await world.until(() => ann.screen.toasts.includes("Robo scores!"), { seconds: SECONDS.match });
  expect(ann.screen.counters.Score).toBe("Red 0 – 1 Blue");
  const bob = await world.join("Bob", { map: "stadium" });
  await world.until(() => ann.entities("striker").length === 0);
  await bob.leave();
  await world.until(() => ann.entities("striker").length === 1);
});

test("a match against the computer is played to its end", async (world) => {
  const ann = await world.join("Ann", { map: "stadium" });
  await play(world, ann, GOAL_LINE, () => result(ann));
  // Either side may win, so this checks that the result tells of the goals that were seen.
  const [red, blue] = String(ann.screen.counters.Score).match(/\d+/g)?.map(Number) ?? [];
  expect(result(ann)).toContain(`${red} – ${blue}!`);
  expect(ann.screen.sounds.filter((it) => it === "roar")).toHaveLength(red + blue);
});

test("the clock ends a match in which nobody scores", async (world) => {
  const ann = await world.join("Ann", { map: "stadium" });
  await world.join("Bob", { map: "stadium" });
  expect(await world.until(() => result(ann), { seconds: SECONDS.match + 10 })).toBe("A draw, 0 – 0!");
  expect(ann.screen.counters.Time).toBe("0:00");
});
