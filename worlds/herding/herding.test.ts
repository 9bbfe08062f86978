import { expect, type Seen, type TestPlayer, type TestWorld, test } from "holm/test";
import { flockSize, type Good, PRICES, REACH, WORTH } from "./scripts/rules";

function gap(a: Pick<Seen, "position">, b: Pick<Seen, "position">): number {
  return Math.hypot(a.position[0] - b.position[0], a.position[2] - b.position[2]);
}

/** Herds as a person would: circles round behind the nearest sheep, then walks it towards the pen. */
async function herdUntil(world: TestWorld, player: TestPlayer, isDone: () => boolean): Promise<void> {
  let sheep: Seen<"sheep"> | undefined;
  while (!isDone()) {
    if (!sheep?.exists || sheep.fields.penned) sheep = player.entities("sheep").find((it) => !it.fields.penned);
    if (sheep) {
      const [x, , z] = sheep.position;
      // One that is beside or behind the pen must first be brought round to the front.
      const isInFront = z < 4 || (z < 10 && Math.abs(x) < Math.max(4, 12 - z));
      const [goalX, goalZ] = isInFront ? [0, Math.abs(x) > 4 ? 4 : 12] : [Math.sign(x) * 12, Math.abs(x) > 8 ? 0 : z];
      const behind = Math.atan2(x - goalX, z - goalZ);
      const now = Math.atan2(player.position[0] - x, player.position[2] - z);
      const turn = Math.atan2(Math.sin(behind - now), Math.cos(behind - now));
      const angle = now + Math.max(-0.6, Math.min(0.6, turn));
      const radius = (player.data.owns.crook ? REACH.crook : REACH.hands) + (Math.abs(turn) < 0.4 ? -1.5 : 1);
      const place = [x + Math.sin(angle) * radius, z + Math.cos(angle) * radius] as const;
      // If that place is in a fence or a tree, never mind: the sheep will move.
      await player.walkTo(place, { run: true }).catch(() => {});
    }
    await world.wait(0.05);
  }
}

async function buy(player: TestPlayer, good: Good): Promise<void> {
  await player.walkTo(player.entities("keeper")[0], { run: true });
  await player.interact();
  await player.choose(player.screen.dialogue?.choices.find((it) => it.toLowerCase().startsWith(good)));
}

async function earnAndBuy(world: TestWorld, player: TestPlayer, good: Good): Promise<void> {
  await herdUntil(world, player, () => player.party.data.coins >= PRICES[good]);
  await buy(player, good);
  expect(player.data.owns[good]).toBe(true);
}

test("two friends share a flock and a purse, and a stranger has neither", async (world) => {
  const ann = await world.join("Ann");
  const bob = await world.join("Bob", { friend: ann });
  const cy = await world.join("Cy");
  expect(bob.instance).toBe(ann.instance);
  expect(cy.instance).not.toBe(ann.instance);
  expect(bob.entities("sheep")).toHaveLength(flockSize(1));

  await Promise.all([ann, bob].map((it) => herdUntil(world, it, () => it.party.data.level === 2)));
  await world.until(() => bob.entities("sheep").length === flockSize(2));
  expect(bob.screen.counters.Level).toBe(2);
  expect(bob.screen.counters.Coins).toBe(flockSize(1) * WORTH.white);
  expect(cy.party.data).toEqual({ coins: 0, level: 1 });

  await buy(bob, "crook");
  expect(ann.entities("player")[0].items).toEqual(["crook"]);
  expect(ann.screen.counters.Coins).toBeLessThan(PRICES.crook);
  expect(ann.data.owns.crook).toBe(false);
});

test("Meg gives no credit", async (world) => {
  const ann = await world.join("Ann");
  await buy(ann, "dog");
  expect(ann.screen.toasts).toContain("Not enough coins. Pen some more sheep!");
  expect(ann.entities("dog")).toEqual([]);
});

test("a crook moves sheep from further away", async (world) => {
  const ann = await world.join("Ann");
  await earnAndBuy(world, ann, "crook");
  const sheep = await world.until(() => ann.entities("sheep").find((it) => !it.fields.penned));
  await ann.walkTo(sheep, { within: REACH.hands + 1, run: true });
  await world.until(() => gap(ann, sheep) > REACH.crook - 0.2, { seconds: 2 });
});

test("boots make you faster", async (world) => {
  const ann = await world.join("Ann");
  const timeALap = async () => {
    await ann.walkTo([-8, -12]);
    const start = world.time;
    await ann.walkTo([8, -12]);
    return world.time - start;
  };
  const barefoot = await timeALap();
  await earnAndBuy(world, ann, "boots");
  expect(await timeALap()).toBeLessThan(barefoot * 0.8);
});

test("a dog runs where you whistle, comes back, and leaves with you", async (world) => {
  const ann = await world.join("Ann");
  await earnAndBuy(world, ann, "dog");
  const bob = await world.join("Bob", { friend: ann });
  const [dog] = bob.entities("dog");
  await ann.walkTo([0, -10]);
  ann.lookAt([20, -10]);
  await ann.press("whistle");
  await world.until(() => gap(dog, { position: [11, 0, -10] }) < 1.5, { seconds: 6 });
  await world.until(() => gap(dog, ann) < 3, { seconds: 8 });
  await ann.leave();
  await world.until(() => !dog.exists, { seconds: 2 });
});
