import { expect, test } from "holm/test";
import { flat, Sailor } from "./tests/seamanship";
import { embark, play, reload, VOYAGE, win } from "./tests/voyage";

test("the street's pier leads to the quay, where a sloop waits, and the quay leads back", async (world) => {
  const ann = await world.join("Ann", { map: "street" });
  await ann.walkTo(ann.portal("sea"), { run: true });
  await ann.walkTo(ann.portal("street"));
  expect(ann.map).toBe("street");
  await ann.walkTo(ann.portal("sea"));
  await ann.walkTo([2, 64]);
  await ann.interact();
  expect([ann.post, ann.carrier?.kind]).toEqual(["deck", "sloop"]);
  await ann.interact();
  expect(ann.post).toBe("helm");
});

test(
  "one player wins all thirteen skulls, and sees the ending",
  async (world) => {
    let ann = await embark(world, "Ann");
    await win(ann, 9);

    // The Boneyard's tide waits for a player who is away.
    await ann.takeHelm();
    await ann.sail(...VOYAGE[9][1], ann.player.area("boneyard_anchorage"));
    const tide = (): number => {
      const [minutes, seconds] = String(ann.player.screen.counters.Tide).split(":").map(Number);
      return 60 * minutes + seconds;
    };
    const before = tide();
    ann = await reload(ann, 50);
    expect(before - tide()).toBeLessThan(3);

    await play(ann, "boneyard", []);
    for (const [id, course] of VOYAGE.slice(10)) await play(ann, id, course);
    await world.wait(1);
    expect(ann.player.screen.counters.Skulls).toBe("13 / 13");
    expect(ann.player.screen.dialogue?.speaker).toBe("The end");
    expect(ann.player.data.gold).toBeGreaterThan(1710);
  },
  { seconds: 5000 },
);

test(
  "a ship that is sunk comes back whole, a chest mends it, and the mission can be tried again",
  async (world) => {
    const ann = await embark(world, "Ann");
    const { player } = ann;
    await win(ann, 1);
    await ann.sail(...VOYAGE[1][1]);
    await ann.anchor(player.area("deadman_anchorage"));
    await world.until(() => ann.ship.health === 0, { seconds: 200 });
    await world.until(() => ann.ship.health === 100);
    expect(player.screen.toasts).toContain("Your ship was sunk. Try again!");
    expect([player.post, ann.has("deadman")]).toEqual(["helm", false]);

    await world.wait(5);
    await ann.anchor(player.area("deadman_anchorage"));
    await world.until(() => player.screen.markers.Repairs, { seconds: 100 });
    await ann.anchor(player.screen.markers.Repairs, 3);
    expect([ann.ship.health, player.screen.toasts.includes("Hull repaired")]).toEqual([100, true]);
    await play(ann, "deadman", []);
  },
  { seconds: 900 },
);

test(
  "a race waits for a player who is away, and one that is lost can be run again",
  async (world) => {
    let ann = await embark(world, "Ann");
    await win(ann, 3);
    const [x, , z] = ann.player.area("halo_gate_1");
    await ann.sail(...VOYAGE[3][1]);
    await ann.anchor([x - 70, z + 5]);
    const sal = ann.player.entities("rival")[0].position;
    ann = await reload(ann, 30);
    expect(flat(ann.player.entities("rival")[0].position, sal)).toBeLessThan(10);
    await world.until(() => ann.player.screen.toasts.includes("Quick Sal won. Try again!"), { seconds: 150 });
    await world.wait(1);
    await world.until(() => ann.player.screen.markers.Gate);
    await ann.gates();
    await world.until(() => ann.has("halo"), { seconds: 5 });
  },
  { seconds: 900 },
);

test(
  "two crew one ship, then take an island each, and share every skull",
  async (world) => {
    const ann = await embark(world, "Ann");
    await ann.sail([20, 130]);
    const bob = new Sailor(world, await world.join("Bob", { friend: ann.player }));
    await world.until(() => bob.player.carrier?.id === ann.ship.id);
    bob.player.steer({ forward: 1 });
    await world.wait(1);
    bob.player.steer();
    await bob.player.interact();
    expect(bob.player.post).toBe("guns");

    // Ann only steers.
    await ann.gates();
    while (!bob.has("gull")) {
      const target = bob.enemy("target");
      if (target && bob.player.aimAt(target)) bob.player.fire();
      await ann.circle(target?.position ?? ann.ship.position, 30);
    }
    await play(ann, ...VOYAGE[1]);

    await ann.takeHelm();
    await bob.player.press("logbook");
    await bob.player.click("Take my own sloop");
    expect(bob.player.post).toBe("helm");
    expect(bob.ship.id).not.toBe(ann.ship.id);
    await Promise.all([
      play(ann, ...VOYAGE[2]),
      play(bob, "stack", [
        [330, 620],
        [-200, 540],
      ]),
    ]);
    await world.wait(1);
    for (const { player } of [ann, bob]) {
      expect([...player.data.skulls].sort()).toEqual(["deadman", "gull", "jaws", "stack"]);
      expect(player.screen.counters.Skulls).toBe("4 / 13");
    }
  },
  { seconds: 900 },
);

test("a stranger can neither board a ship, nor hurt it, nor shoot its targets", async (world) => {
  const [ann, eve] = [await embark(world, "Ann"), await embark(world, "Eve")];
  await ann.sail([40, 180]);
  await ann.gates();
  const targets = await world.until(() => ann.enemy("target") && ann.player.entities("target"));
  await ann.anchor([targets[0].position[0] + 40, targets[0].position[2]]);

  await eve.sail([150, 200]);
  await eve.anchor([targets[0].position[0] + 40, targets[0].position[2] - 45]);
  expect(eve.player.entities("target")).toEqual([]);
  for (const goal of [targets[0].position, ann.ship.position]) {
    const until = world.time + 30;
    await eve.bombard(
      () => goal,
      () => world.time > until,
    );
  }
  expect([targets[0].health, ann.ship.health]).toEqual([6, 100]);

  await eve.jumpOverboard(ann.ship.position);
  const attempt = async (): Promise<void> => eve.player.interact();
  expect(await attempt().catch((error) => error.message)).toContain("nothing with a prompt");
});

test("skulls and the ship are as they were on the next visit", async (world) => {
  const ann = await embark(world, "Ann");
  await win(ann, 1);
  await ann.anchor([200, 560]);
  await ann.player.leave();
  await world.wait(70);
  const back = await world.join("Ann");
  await world.until(() => back.carrier);
  expect([back.map, back.post, back.screen.counters.Skulls]).toEqual(["sea", "helm", "1 / 13"]);
  expect(flat(back.position, [200, 560])).toBeLessThan(20);
});

test("whoever leaves a party leaves its ship, its mission and the skulls that are not theirs", async (world) => {
  const ann = await embark(world, "Ann");
  await win(ann, 1);
  await ann.sail(...VOYAGE[1][1], ann.player.area("deadman_anchorage"));
  const bob = new Sailor(world, await world.join("Bob", { friend: ann.player }));
  await world.until(() => bob.player.carrier && bob.enemy("shore_gun"));
  expect(bob.player.screen.counters.Skulls).toBe("1 / 13");
  await ann.player.say("/leave");
  await world.wait(2);
  expect([bob.player.post, bob.player.screen.counters.Skulls]).toEqual(["helm", "0 / 13"]);
  expect(bob.ship.id).not.toBe(ann.ship.id);
  const [hers, his] = [ann, bob].map(({ player }) => player.entities("shore_gun").map((gun) => gun.id));
  expect([hers.length, hers.filter((id) => his.includes(id))]).toEqual([3, []]);
});

test("a passenger who has been away comes back aboard the friend's ship", async (world) => {
  const ann = await embark(world, "Ann");
  await ann.sail([-20, 130]);
  const bob = await world.join("Bob", { friend: ann.player });
  await world.until(() => bob.carrier);
  await bob.leave();
  await ann.anchor([-300, 500]);
  await world.wait(30);
  const back = await world.join("Bob");
  await world.until(() => back.carrier?.id === ann.ship.id, { seconds: 3 });
});
