// The way through the game, for tests that begin some way into it.
import type { TestPlayer, TestWorld } from "holm/test";
import { MISSIONS } from "./missions";
import { Sailor, type Spot } from "./seamanship";

/** Each island, and the open water that leads to it from the last. */
export const VOYAGE: [string, Spot[]][] = [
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

export async function embark(world: TestWorld, name: string, friend?: TestPlayer): Promise<Sailor> {
  const sailor = new Sailor(world, await world.join(name, friend ? { friend } : { map: "sea" }));
  await sailor.takeHelm();
  return sailor;
}

export async function play(sailor: Sailor, id: string, course: Spot[]): Promise<void> {
  await sailor.takeHelm();
  await sailor.sail(...course);
  await MISSIONS[id](sailor);
  await sailor.world.until(() => sailor.has(id), { seconds: 5 });
}

export async function win(sailor: Sailor, islands: number): Promise<void> {
  for (const [id, course] of VOYAGE.slice(0, islands)) await play(sailor, id, course);
}

/** Brings a friend aboard by their link, and has them walk from the helm to man the guns. */
export async function gunnerFor(captain: Sailor, name: string): Promise<Sailor> {
  const { world } = captain;
  const player = await world.join(name, { friend: captain.player });
  await world.until(() => player.carrier?.id === captain.ship.id);
  await player.interact();
  await world.until(() => player.post === "guns", { seconds: 2 });
  return new Sailor(world, player);
}

/** Closes a player's page, and opens it again after a while. */
export async function reload({ world, player }: Sailor, seconds = 0): Promise<Sailor> {
  const { name } = player;
  await player.leave();
  await world.wait(seconds);
  const back = await world.join(name);
  await world.wait(1);
  return new Sailor(world, back);
}
