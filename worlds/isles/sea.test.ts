import { expect, type TestPlayer, type TestWorld, test } from "holm/test";
import { MISSIONS } from "./tests/missions";
import { flat, Sailor, type Spot } from "./tests/seamanship";

/** Each island, and the open water that leads to it from the last. */
const VOYAGE: [string, Spot[]][] = [
  ["gull", []],
  ["deadman", [[300, 540]]],
  [
    "jaws",
    [
      [330, 620],
      [100, 760],
    ],
  ],
  [
    "halo",
    [
      [0, 1230],
      [-200, 1230],
      [-680, 950],
    ],
  ],
  [
    "stack",
    [
      [-640, 700],
      [-400, 500],
    ],
  ],
  [
    "fever",
    [
      [-150, 160],
      [200, 130],
      [480, 90],
    ],
  ],
  [
    "pilgrim",
    [
      [660, 130],
      [720, 400],
    ],
  ],
  [
    "fort",
    [
      [400, 1280],
      [0, 1260],
      [-300, 1200],
    ],
  ],
  [
    "hollow",
    [
      [-400, 1180],
      [-780, 940],
    ],
  ],
  [
    "boneyard",
    [
      [-900, 950],
      [-750, 940],
      [-250, 1200],
      [-50, 1480],
    ],
  ],
  [
    "cinder",
    [
      [90, 1500],
      [500, 1100],
      [800, 600],
    ],
  ],
  [
    "haven",
    [
      [900, 620],
      [780, 640],
      [400, 1200],
      [-200, 1500],
      [-480, 1740],
    ],
  ],
  [
    "crown",
    [
      [-530, 1800],
      [-400, 1780],
      [100, 1950],
    ],
  ],
];

async function embark(world: TestWorld, name: string, friend?: TestPlayer): Promise<Sailor> {
  const sailor = new Sailor(world, await world.join(name, friend ? { friend } : { map: "sea" }));
  await sailor.takeHelm();
  return sailor;
}

async function play(sailor: Sailor, id: string, course: Spot[]): Promise<void> {
  await sailor.takeHelm();
  await sailor.sail(...course);
  await MISSIONS[id](sailor);
  await sailor.world.until(() => sailor.has(id), { seconds: 5 });
}

async function win(sailor: Sailor, islands: number): Promise<void> {
  for (const [id, course] of VOYAGE.slice(0, islands)) await play(sailor, id, course);
}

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
    const ann = await embark(world, "Ann");
    await win(ann, 13);
    await world.wait(1);
    expect(ann.player.screen.counters.Skulls).toBe("13 / 13");
    expect(ann.player.screen.dialogue?.speaker).toBe("The end");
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
  "a race that is lost can be run again",
  async (world) => {
    const ann = await embark(world, "Ann");
    await win(ann, 3);
    const [x, , z] = ann.player.area("halo_gate_1");
    await ann.sail(...VOYAGE[3][1]);
    await ann.anchor([x - 70, z + 5]);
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
    await bob.player.press("ship");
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
  await world.wait(30);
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
  await ann.sail([-300, 500]);
  const back = await world.join("Bob");
  await world.until(() => back.carrier?.id === ann.ship.id, { seconds: 3 });
});
