import { expect, type Seen, type TestPlayer, type TestWorld, test } from "holm/test";
import { MAX_AMMO, POINTS, SECONDS } from "./scripts/rules";

function isRoundOn(player: TestPlayer): boolean | undefined {
  return player.screen.objective?.startsWith("Time left");
}

/** Chases a target and throws until it is down, refilling on the way if need be. */
async function knockOut(world: TestWorld, player: TestPlayer, target: Seen): Promise<void> {
  while (target.health) {
    await world.until(() => player.health);
    if (player.fields.ammo === 0) await refill(world, player);
    await player.walkTo(target, { within: 3, run: true });
    player.lookAt(target);
    await player.press("throw");
    await world.wait(0.5);
  }
}

async function refill(world: TestWorld, player: TestPlayer): Promise<void> {
  await player.walkTo(player.screen.markers["Snow pile"], { within: 1, run: true });
  await world.until(() => player.fields.ammo === MAX_AMMO);
}

test("snowballs run out, and a pile refills them", async (world) => {
  const ann = await world.join("Ann");
  await ann.walkTo([5, -16]);
  for (let throws = 0; throws <= MAX_AMMO; throws++) {
    await ann.press("throw");
    await world.wait(0.4);
  }
  expect(ann.screen.effects.filter((it) => it === "snowball")).toHaveLength(MAX_AMMO);
  expect(ann.screen.toasts).toContain("Out of snowballs! Find a pile.");
  await refill(world, ann);
  expect(ann.screen.bars.Snowballs).toBe(MAX_AMMO);
  expect(ann.screen.markers).toEqual({});
});

test("a throw on a slow connection hits a running player", async (world) => {
  const ann = await world.join("Ann", { latency: 0.3 });
  const bob = await world.join("Bob");
  await Promise.all([ann.walkTo([0, -19]), bob.walkTo([-6, -11])]);
  bob.lookAt([8, -11]);
  bob.steer({ forward: 1, run: true });
  await world.wait(0.8);
  ann.lookAt(ann.entities("player")[0]);
  await ann.press("throw");
  await world.until(() => bob.health === 2, { seconds: 1 });
  expect(bob.entities("player")[0].clip).toBe("Throw");
  expect(bob.screen.sounds).toContain("splat");
});

test("a hit knocks you back, and a dash gets you away", async (world) => {
  const ann = await world.join("Ann");
  const bob = await world.join("Bob");
  await Promise.all([ann.walkTo([-4, -18]), bob.walkTo([0, -18])]);
  await world.wait(0.5);
  const [stood] = bob.position;
  ann.lookAt(ann.entities("player")[0]);
  await ann.press("throw");
  await world.wait(1);
  const [landed] = bob.position;
  expect(landed - stood).toBeGreaterThan(1);
  bob.lookAt([10, -18]);
  bob.dash();
  await world.wait(0.4);
  expect(bob.position[0] - landed).toBeGreaterThan(2.5);
});

test("a knockout wins the round, and goes on the leaderboard", async (world) => {
  const ann = await world.join("Ann");
  const bob = await world.join("Bob");
  await world.until(() => isRoundOn(ann));
  while (!ann.screen.toasts.includes(`You got Bob! +${POINTS.player}`)) {
    await world.until(() => ann.entities("player")[0].health);
    await knockOut(world, ann, ann.entities("player")[0]);
  }
  await world.until(() => bob.health === 3, { seconds: 4 });
  expect(bob.screen.toasts).toContain("Ann got you!");

  const { score } = ann.fields;
  await world.until(() => bob.screen.scoreboards["Best ever"], { seconds: SECONDS.round });
  expect(bob.screen.toasts).toContain("Ann won the round!");
  expect(bob.screen.scoreboards["This round"][1]).toEqual(["Bob", 0]);
  expect(world.data.best).toEqual([{ account: ann.account, name: "Ann", score }]);

  await world.until(() => !isRoundOn(ann));
  await world.until(() => isRoundOn(ann));
  expect(ann.fields.score).toBe(0);
});

test("alone, snowmen score once the warm-up is over, and throw back", async (world) => {
  const ann = await world.join("Ann");
  await knockOut(world, ann, ann.entities("snowman")[0]);
  expect(ann.screen.toasts).toContain("You got a snowman!");
  expect(ann.fields.score).toBe(0);

  await world.until(() => isRoundOn(ann));
  const standing = () => world.until(() => ann.entities("snowman").find((it) => it.health));
  await knockOut(world, ann, await standing());
  expect(ann.fields.score).toBe(POINTS.snowman);
  await ann.walkTo(await standing(), { within: 3 });
  await world.until(() => ann.health !== 3);
});

test("the seventh player gets a valley of their own", async (world) => {
  const players: TestPlayer[] = [];
  for (const name of ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus"]) players.push(await world.join(name));
  expect(players[0].entities("player")).toHaveLength(5);
  expect(players[6].instance).not.toBe(players[0].instance);
});
