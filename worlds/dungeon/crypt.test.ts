import { expect, type Seen, type TestPlayer, type TestWorld, test } from "holm/test";

const ENEMIES = ["rat", "slime", "skeleton", "king"];
const LOOT = ["coin", "gem", "potion", "axe", "key"];

function near(hero: TestPlayer, kinds: string[], metres: number): Seen | undefined {
  const [x, , z] = hero.position;
  const isNear = (it: Seen): boolean => Math.hypot(it.position[0] - x, it.position[2] - z) < metres;
  return hero.entities().find((it) => kinds.includes(it.kind) && it.health !== 0 && isNear(it));
}

async function descend(world: TestWorld, hero: TestPlayer): Promise<void> {
  await hero.walkTo(hero.portal("crypt"));
  await world.until(() => hero.map === "crypt" && hero.entities("door").length > 0);
}

/** Walks to a spot, and attacks until no enemy is near. */
async function fight(hero: TestPlayer, spot: [number, number]): Promise<void> {
  await hero.walkTo(spot);
  for (let enemy = near(hero, ENEMIES, 9); enemy; enemy = near(hero, ENEMIES, 9)) {
    hero.lookAt(enemy);
    hero.steer({ forward: near(hero, ENEMIES, 2.2) ? 0 : 1 });
    if ((hero.health ?? 0) < 50 && !hero.screen.hotbar[2]?.isDisabled) await hero.useSlot(3);
    await hero.press("attack");
  }
  hero.steer();
}

async function gather(world: TestWorld, hero: TestPlayer): Promise<void> {
  await world.wait(0.3);
  for (let loot = near(hero, LOOT, 8); loot; loot = near(hero, LOOT, 8)) {
    await hero.walkTo(loot.position, { within: 0.4 });
    await world.wait(0.3);
  }
}

async function clear(world: TestWorld, party: TestPlayer[], spot: [number, number]): Promise<void> {
  do await Promise.all(party.map((hero) => fight(hero, spot)));
  while (party.some((hero) => near(hero, ENEMIES, 7) || hero.position[2] > 16));
  await gather(world, party[0]);
}

async function use(world: TestWorld, party: TestPlayer[], spot: [number, number]): Promise<void> {
  await Promise.all(party.map((hero) => hero.walkTo(spot)));
  await world.race(...party.map((hero) => () => hero.interact()));
  await world.wait(1.5);
}

async function playToTheEnd(world: TestWorld, party: TestPlayer[]): Promise<void> {
  await Promise.all(party.map((hero) => descend(world, hero)));
  await clear(world, party, [0, 12]);
  await clear(world, party, [-13, 10]);
  expect(party[0].screen.objective).toBe("Unlock the blue door.");
  await use(world, party, [6.8, 10]);
  await clear(world, party, [13, 10]);
  await use(world, party, [0, 5.2]);
  await clear(world, party, [0, -2]);
  await use(world, party, [0, -8.6]);
  for (const hero of party) {
    expect(hero.data.bag.crown).toBe(1);
    await hero.click("Back to the hall");
    await world.until(() => hero.map === "hall" && hero.items.includes("crown"));
    expect(hero.health).toBe(100);
  }
}

test("one hero clears the crypt, wields the axe, and sells gems for a shield", async (world) => {
  const ann = await world.join("Ann");
  await playToTheEnd(world, [ann]);
  await ann.useSlot(2);
  await ann.walkTo(ann.entities("merchant")[0]);
  await ann.interact();
  await ann.click("Sell gem");
  await ann.click("Buy shield");
  expect(ann.data.bag).toMatchObject({ coin: 7, gem: 5, shield: 1 });
  await world.until(() => ann.items.includes("shield"));
  expect([...ann.items].sort()).toEqual(["axe", "crown", "shield"]);
  await descend(world, ann);
  expect(ann.entities("rat")).toHaveLength(5);
});

test("two friends clear it together, while a stranger has a crypt of their own", async (world) => {
  const ann = await world.join("Ann");
  const bo = await world.join("Bo", { friend: ann, latency: 0.2 });
  const cy = await world.join("Cy");
  await descend(world, cy);
  await playToTheEnd(world, [ann, bo]);
  expect(ann.data.bag.coin + bo.data.bag.coin).toBe(38);
  expect(ann.data.bag.axe + bo.data.bag.axe).toBe(1);
  expect(cy.entities("rat")).toHaveLength(5);
  expect(cy.data.bag.crown).toBe(0);
});

test("a door needs its key", async (world) => {
  const ann = await world.join("Ann");
  await descend(world, ann);
  await use(world, [ann], [0, 5.2]);
  expect(ann.screen.toasts).toContain("It needs the gold key.");
  expect(ann.entities("door")).toHaveLength(2);
});

test("a pack comes together, and whoever falls wakes at the entrance with their goods", async (world) => {
  const ann = await world.join("Ann");
  await descend(world, ann);
  const { bag } = ann.data;
  await ann.walkTo([0, 14.5]);
  await world.until(() => ann.entities("rat").every((rat) => rat.position[2] > 11.5), { seconds: 5 });
  await world.until(() => ann.health === 0);
  await world.until(() => ann.health === 100);
  expect(ann.position[2]).toBeGreaterThan(18);
  expect(ann.data.bag).toEqual(bag);
});
