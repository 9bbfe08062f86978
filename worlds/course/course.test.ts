import { expect, type Seen, type TestPlayer, type TestWorld, test } from "holm/test";

type Spot = [x: number, z: number];

/** Plays the course with the stick and the jump key, as a person would. */
class Runner {
  constructor(
    readonly world: TestWorld,
    readonly player: TestPlayer,
  ) {}

  distanceTo([x, z]: Spot): number {
    return Math.hypot(x - this.player.position[0], z - this.player.position[2]);
  }

  scenery(name: string): Seen {
    const found = this.player.entities().find((it) => it.name === name);
    if (!found) throw new Error(`The ${name} is not in view`);
    return found;
  }

  /** Heads straight for a spot, whatever is in the way. */
  async head(spot: Spot, within = 0.4): Promise<void> {
    this.player.steer({ forward: 1 });
    const hasArrived = (): boolean => {
      this.player.lookAt(spot);
      return this.distanceTo(spot) < within;
    };
    await this.world.until(hasArrived, { seconds: 10 });
    this.player.steer();
  }

  /** Runs to an edge, and jumps from there to a spot. */
  async leap(edge: Spot, spot: Spot): Promise<void> {
    await this.head(edge);
    this.player.jump();
    await this.head(spot);
  }

  /** Waits for a swing to come near, and jumps onto it. */
  async catchSwing(name: string, edge: number): Promise<void> {
    const swing = this.scenery(name);
    await this.world.until(() => Math.abs(swing.position[0]) > 1.4);
    await this.world.until(() => Math.abs(swing.position[0]) < 1.3);
    await this.head([this.player.position[0] / 2, edge]);
    this.player.jump();
    this.player.steer({ forward: 1 });
    await this.world.until(() => {
      this.player.lookAt([swing.position[0], swing.position[2] + 1]);
      return this.player.position[2] > swing.position[2];
    });
    this.player.steer();
  }

  async tiles(): Promise<void> {
    await this.leap([0, 5.8], [0, 8.75]);
    await this.leap([1, 9.7], [1.5, 12.25]);
    await this.leap([1, 13.2], [0, 15.75]);
    await this.leap([1, 16.7], [1.5, 19.25]);
    await this.leap([1.5, 20.2], [0, 29]);
  }

  async swingsAndBelts(): Promise<void> {
    await this.catchSwing("first swing", 29.9);
    await this.catchSwing("second swing", 34.8);
    await this.catchSwing("third swing", 40);
    await this.leap([this.player.position[0], 45.2], [0, 51]);
    for (let z = 55; z <= 75; z += 2) await this.head([0, z], 0.8);
  }

  async lavaAndLadder(): Promise<void> {
    await this.head([-3, 77]);
    await this.head([-9.1, 77]);
    await this.head([-9.1, 73]);
    await this.leap([-15.6, 73], [-21, 73]);
    await this.head([-24, 73]);
    await this.head([-24, 67]);
  }

  /** The bar may sweep the runner off, so this tries until the far side is reached. */
  async ice(): Promise<void> {
    const { player, world } = this;
    player.steer({ forward: 1 });
    await world.until(() => {
      const [x, , z] = player.position;
      const [sideways] = player.velocity;
      player.lookAt([x + (-24 - x) * 2 - sideways, z - 4]);
      if (z < 58.5 && z > 50) player.jump();
      return z < 43 && player.position[1] > 15.5;
    });
  }

  async poolAndTrampolines(): Promise<void> {
    await this.leap([-24, 26], [-24, 19]);
    await this.leap([-24, 17.2], [-24, 13.4]);
    await this.world.until(() => this.player.velocity[1] > 8);
    await this.head([-22.2, 7.8]);
    await this.world.until(() => this.player.velocity[1] > 8);
    await this.head([-22.5, 1]);
  }

  async gateAndLift(): Promise<void> {
    await this.head([-22.5, -1.5]);
    await this.world.wait(0.3);
    await this.player.interact();
    await this.head([-24, -2.5]);
    await this.head([-24, -6.5]);
    await this.world.until(() => this.player.position[1] > 21.95);
    await this.head([-24, -13]);
  }
}

async function join(world: TestWorld, name: string, latency?: number): Promise<Runner> {
  return new Runner(world, await world.join(name, { latency }));
}

test("the whole course can be run, and the time goes on the board", async (world) => {
  const ann = await join(world, "Ann", 0.15);
  const bob = await world.join("Bob");
  const { screen } = ann.player;
  await ann.tiles();
  await ann.swingsAndBelts();
  await ann.lavaAndLadder();
  await ann.ice();
  await ann.poolAndTrampolines();
  await ann.gateAndLift();

  await world.until(() => screen.scoreboards["Best times"] && bob.screen.scoreboards["Best times"]);
  expect(bob.screen.scoreboards["Best times"]).toEqual([[1, "Ann", screen.counters.Time]]);
  expect(world.leaderboard("times").rank(ann.player)?.score).toBeGreaterThan(30);
  expect(screen.bars.Checkpoints).toBe(8);
  expect(screen.sounds).toContain("boing");
  expect(screen.toasts).toContain("Your best time!");

  await ann.player.walkTo(ann.player.portal("stacks"));
  await world.until(() => screen.counters.Time === "0.0 s");
});

test("a tile vanishes under someone who dawdles, and comes back", async (world) => {
  const ann = await join(world, "Ann");
  await ann.leap([0, 5.8], [0, 8.75]);
  const tile = await world.until(() => ann.player.entities("scenery").find((it) => !it.isVisible), { seconds: 2 });
  await world.until(() => ann.player.screen.sounds.includes("splash"));
  await world.until(() => tile.isVisible);
  expect(ann.distanceTo([0, -2])).toBeLessThan(3);
});

test("a fall and the lava lead back to the last checkpoint, and R to the start", async (world) => {
  const ann = await join(world, "Ann", 0.2);
  await ann.tiles();
  await ann.head([-5, 26]);
  await world.until(() => ann.player.screen.counters.Falls === 1);
  await world.wait(0.5);
  expect(ann.distanceTo([0, 26])).toBeLessThan(1);

  await ann.head([0, 29]);
  await ann.swingsAndBelts();
  await ann.head([-6.2, 75]);
  await world.until(() => ann.player.screen.counters.Falls === 2);
  await world.wait(0.5);
  expect(ann.player.screen.sounds).toContain("sizzle");
  expect(ann.distanceTo([0, 75])).toBeLessThan(3);

  await ann.player.press("restart");
  await world.wait(0.3);
  expect(ann.player.screen.counters).toEqual({ Time: "0.0 s", Falls: 0 });
});
