import { expect, type TestPlayer, test } from "holm/test";
import { flat, type Sailor } from "./tests/seamanship";
import { embark, gunnerFor, play, reload, VOYAGE, win } from "./tests/voyage";

function purse({ data }: TestPlayer): { gold: number; cargo: number } {
  return { gold: data.gold, cargo: Object.values(data.cargo).reduce((sum, count) => sum + count, 0) };
}

/** Sails up and down the open water east of Gull Rock, hauling in and shooting open all that it meets. */
async function cruise(sailor: Sailor, gunner: Sailor, isOver: () => unknown): Promise<void> {
  for (let leg = 0; !isOver(); leg++) {
    const goal = [leg % 2 ? 170 : 330, leg % 2 ? 560 : -60] as const;
    while (!isOver() && flat(sailor.ship.position, goal) > 30) {
      const [box, { Salvage }] = [gunner.enemy("strongbox"), sailor.player.screen.markers];
      if (box && flat(box.position, sailor.ship.position) < 70 && gunner.player.aimAt(box)) gunner.player.fire();
      await sailor.head(Salvage ?? goal);
    }
  }
}

async function visitYard(sailor: Sailor): Promise<void> {
  const [x, , z] = sailor.player.area("yard_rum");
  await sailor.anchor([x - 28, z]);
  await sailor.world.until(() => sailor.player.screen.panels.shipwright, { seconds: 3 });
}

test("nothing is met before the first skull, whose bounty is paid once and buys a stronger hull", async (world) => {
  let ann = await embark(world, "Ann");
  await win(ann, 1);
  expect(ann.player.screen.toasts.filter((it) => /adrift|strongbox|corsair/.test(it))).toEqual([]);
  for (const seconds of [0, 65]) ann = await reload(ann, seconds);
  expect([ann.player.data.gold, ann.player.screen.counters.Gold]).toEqual([60, "60"]);

  await world.until(() => ann.player.screen.markers.Shipwright, { seconds: 3 });
  await visitYard(ann);
  await ann.player.click("60 gold");
  expect([ann.player.data.gold, ann.player.data.upgrades.hull, ann.ship.health]).toEqual([0, 1, 130]);
  expect(ann.player.screen.panels.shipwright.buttons.some((it) => it.label.endsWith("gold") && !it.isDisabled)).toBe(
    false,
  );
  await world.restart({ crash: true });
  await world.wait(2);
  expect([ann.player.data.gold, ann.player.data.upgrades.hull]).toEqual([0, 1]);
});

test(
  "a crew shares what it finds, and what either buys improves their ship",
  async (world) => {
    const ann = await embark(world, "Ann");
    await ann.anchor([20, 150]);
    const bob = await gunnerFor(ann, "Bob");
    await win(ann, 1);
    await cruise(ann, bob, () => ann.player.data.gold >= 210 && ann.player.data.cargo.rum > 0);
    expect(purse(bob.player)).toEqual(purse(ann.player));

    await ann.sail([200, 330]);
    await visitYard(ann);
    const [{ gold, cargo }, { player }] = [ann.player.data, ann];
    await player.click(`Sell for ${20 * cargo.rum}`, { beside: "Rum" });
    expect([player.data.gold, player.data.cargo.rum]).toEqual([gold + 20 * cargo.rum, 0]);
    await player.click("40 gold", { beside: "Rose" });
    await player.click("100 gold", { beside: "Ruby" });
    const lanterns = await world.until(() => bob.player.entities("ruby_lanterns")[0], { seconds: 1 });
    expect(ann.ship.tint).toBe("#ff7fb4");
    await player.click("Take off", { beside: "Ruby" });
    await world.until(() => !lanterns.exists, { seconds: 1 });
    expect(player.data.looks).toEqual(["rose", "ruby"]);

    await bob.player.click("90 gold");
    await bob.player.click("110 gold");
    await ann.sail([200, 560]);
    expect(Math.hypot(...ann.ship.velocity)).toBeCloseTo(15.4, 1);
    await ann.sail(...VOYAGE[1][1]);
    await ann.anchor(player.area("deadman_anchorage"));
    const gun = await world.until(() => bob.enemy("shore_gun"));
    await ann.bombard(
      () => gun,
      () => gun.health !== 24,
    );
    await world.wait(1);
    expect([16.5, 9, 1.5, 0]).toContain(gun.health);
  },
  { seconds: 1200 },
);

test(
  "a corsair comes after two skulls, and leaves gold and cargo when she sinks",
  async (world) => {
    const ann = await embark(world, "Ann");
    await win(ann, 2);
    await ann.takeHelm();
    await ann.sail([330, 560]);
    await cruise(ann, ann, () => ann.player.screen.markers.Enemy);
    const [corsair, { gold, cargo }] = [await world.until(() => ann.enemy("cutter")), purse(ann.player)];
    await ann.fight(
      () => corsair,
      () => corsair.health === 0,
    );
    await world.until(() => purse(ann.player).gold >= gold + 30, { seconds: 1 });
    await ann.anchor(await world.until(() => ann.player.screen.markers.Salvage, { seconds: 3 }));
    expect(purse(ann.player).cargo).toBeGreaterThan(cargo);
  },
  { seconds: 1500 },
);

test(
  "chain shot slows the ship that it hits",
  async (world) => {
    const ann = await embark(world, "Ann");
    await ann.anchor([20, 150]);
    const bob = await gunnerFor(ann, "Bob");
    await win(ann, 1);
    await cruise(ann, bob, () => ann.player.data.gold >= 320);
    await ann.sail([200, 330]);
    await visitYard(ann);
    await ann.player.click("320 gold");
    await ann.sail([200, 560]);
    await play(ann, ...VOYAGE[1]);
    await ann.takeHelm();
    await ann.sail([330, 560]);
    await cruise(ann, bob, () => ann.player.screen.markers.Enemy);
    const corsair = await world.until(() => ann.enemy("cutter"));
    const [health, speed] = [corsair.health, (): number => Math.hypot(...corsair.velocity)];
    await world.until(() => speed() > 7, { seconds: 20 });
    while (corsair.health === health) {
      if (bob.player.aimAt(corsair)) bob.player.fire();
      await ann.circle(corsair.position, 55);
    }
    await world.wait(2);
    for (let second = 0; second < 3; second++) {
      expect(speed()).toBeLessThan(4.6);
      await world.wait(1);
    }
  },
  { seconds: 2000 },
);

test("a leak that is patched mends the hull", async (world) => {
  const ann = await embark(world, "Ann");
  const { player } = ann;
  await win(ann, 1);
  await ann.sail(...VOYAGE[1][1]);
  await ann.anchor(player.area("deadman_anchorage"));
  const leak = await world.until(() => player.entities("leak")[0], { seconds: 200 });
  await ann.anchor([450, 530]);
  const hull = ann.ship.health ?? 0;
  await player.interact();
  await ann.swim(leak.position, 1.2);
  await player.interact();
  expect([ann.ship.health, player.post, leak.exists]).toEqual([hull + 15, "deck", false]);
});

test("the chart has a pin on each island and yard, and the logbook and Bess are there from the start", async (world) => {
  const ann = await world.join("Ann", { map: "sea" });
  await world.wait(1);
  expect(Object.keys(ann.screen.markers).filter((it) => it.startsWith("pin "))).toHaveLength(13 + 5);
  await ann.press("logbook");
  expect(ann.screen.panels.logbook.text).toContain("Gull Rock\n! Open\nDead Man's Cay\nSkulls needed: 1");
  await ann.walkTo(ann.entities("shipwright")[0]);
  await ann.interact();
  expect(Object.keys(ann.screen.panels)).toEqual(["shipwright"]);
});
