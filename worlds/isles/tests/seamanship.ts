// How a test player sails and fights: with the stick, the aim and the keys, by what is on their screen.
import type { Vector } from "holm";
import type { Seen, TestPlayer, TestWorld } from "holm/test";

export type Spot = readonly [number, number] | Vector;

export function flat(a: Spot, b: Spot): number {
  return Math.hypot(a[0] - b[0], a[a.length - 1] - b[b.length - 1]);
}

export function bearing(from: Spot, to: Spot): number {
  return (Math.atan2(to[0] - from[0], to[to.length - 1] - from[from.length - 1]) * 180) / Math.PI;
}

function turn(from: number, to: number): number {
  return to - from - 360 * Math.round((to - from) / 360);
}

export class Sailor {
  constructor(
    readonly world: TestWorld,
    readonly player: TestPlayer,
  ) {}

  get ship(): Seen {
    if (!this.player.carrier) throw new Error(`${this.player.name} is not aboard: ${this.player.screen.objective}`);
    return this.player.carrier;
  }

  has(skull: string): boolean {
    return this.player.data.skulls.some((it) => it === skull);
  }

  async takeHelm(): Promise<void> {
    if (this.player.post === "helm") return;
    await this.world.wait(1);
    await this.player.press("ship");
    await this.world.until(() => this.player.post === "helm" && this.player.carrier);
  }

  /** Holds a heading at about a speed, for a moment. */
  async hold(heading: number, speed = 99): Promise<void> {
    const { yaw, velocity } = this.ship;
    const error = turn(yaw, heading);
    const wanted = Math.abs(error) > 50 ? Math.min(speed, 6) : speed;
    const forward = Math.hypot(velocity[0], velocity[2]) < wanted ? 1 : -1;
    this.player.steer({ forward, right: Math.max(Math.min(-error / 18, 1), -1) });
    await this.world.wait(0.2);
  }

  /** Steers for a place, for a moment. */
  async head(goal: Spot): Promise<void> {
    await this.hold(bearing(this.ship.position, goal));
  }

  async sail(...course: Spot[]): Promise<void> {
    for (const goal of course) await this.steerFor(goal, () => flat(this.ship.position, goal) < 12);
  }

  /** Sails to a place, and stops there. */
  async anchor(goal: Spot, within = 6): Promise<void> {
    const left = (): number => flat(this.ship.position, goal);
    await this.steerFor(
      goal,
      () => left() < within,
      () => Math.max(left() / 5, 2),
    );
    this.player.steer({ forward: -1 });
    await this.world.until(() => Math.hypot(...this.ship.velocity) < 0.5);
    this.player.steer();
  }

  /** Follows the markers of a course. */
  async gates(): Promise<void> {
    const { markers } = this.player.screen;
    for (let gate = markers.Gate; gate; gate = this.player.screen.markers.Gate) {
      await this.steerFor(gate, () => flat(this.player.screen.markers.Gate ?? [1e6, 0], gate) > 1);
    }
  }

  /** Circles an enemy, firing whenever the guns bear. */
  async fight(enemy: () => Seen | Vector | undefined, isOver: () => unknown, metres = 55): Promise<void> {
    const until = this.world.time + 240;
    while (!isOver()) {
      if (this.world.time > until)
        throw new Error(`The fight goes on and on: ${JSON.stringify(this.player.screen.bars)}`);
      const target = enemy();
      if (!target) {
        await this.hold(this.ship.yaw, 0);
        continue;
      }
      const at = "position" in target ? target.position : target;
      if (flat(this.ship.position, at) < metres * 2.2 && this.player.aimAt(target)) this.player.fire();
      const { bars, markers } = this.player.screen;
      if (bars.Hull < 0.45 && markers.Repairs) await this.hold(bearing(this.ship.position, markers.Repairs));
      else await this.circle(at, metres);
    }
  }

  /** Keeps a place abeam, for a moment. */
  async circle(at: Spot, metres: number): Promise<void> {
    const [way, excess] = [bearing(this.ship.position, at), flat(this.ship.position, at) / metres - 1];
    const side = Math.sign(turn(way, this.ship.yaw) || 1);
    await this.hold(way + side * Math.max(90 - excess * 70, 0), excess > 0.8 ? 99 : 9);
  }

  /** Fires from where it lies, turning only to bring the guns to bear. */
  async bombard(target: () => Seen | Vector | undefined, isOver: () => unknown): Promise<void> {
    for (const until = this.world.time + 180; !isOver(); await this.world.wait(0.2)) {
      if (this.world.time > until) throw new Error(`It will not fall: ${JSON.stringify(this.player.screen.bars)}`);
      const goal = target();
      const bears = goal && this.player.aimAt(goal);
      if (bears) this.player.fire();
      this.player.steer({ right: goal && !bears ? 1 : 0 });
    }
    this.player.steer();
  }

  async jumpOverboard(towards: Vector): Promise<void> {
    const { player, world } = this;
    if (player.post !== "deck") await player.interact();
    await world.until(() => player.post === "deck");
    player.lookAt(towards);
    player.steer({ forward: 1, run: true });
    for (let jumps = 0; player.post && jumps < 20; jumps++) {
      player.jump();
      await world.wait(0.8);
    }
    await this.swim(towards);
  }

  /** Makes straight for a place. */
  async swim(goal: Vector, within = 3): Promise<void> {
    const { player, world } = this;
    player.steer({ forward: 1, run: true });
    await world.until(() => {
      player.lookAt(goal);
      return flat(player.position, goal) < within;
    });
    player.steer();
  }

  /** The nearest of a kind that is still afloat or standing. */
  enemy(...kinds: Seen["kind"][]): Seen | undefined {
    return this.player.entities().find((it) => kinds.includes(it.kind) && it.health !== 0);
  }

  private clearOfMines(heading: number): number {
    const { position } = this.ship;
    for (const mine of this.player.entities("mine")) {
      const [metres, off] = [flat(position, mine.position), turn(heading, bearing(position, mine.position))];
      const berth = (Math.asin(Math.min(6 / metres, 1)) * 180) / Math.PI;
      if (metres < 40 && Math.abs(off) < berth) return heading + off - Math.sign(off) * Math.min(berth, 25);
    }
    return heading;
  }

  private async steerFor(goal: Spot, isThere: () => boolean, speed = (): number => 99): Promise<void> {
    const until = this.world.time + 40 + flat(this.ship.position, goal) / 6;
    while (!isThere()) {
      if (this.world.time > until)
        throw new Error(`${this.ship.position.map(Math.round)} is not yet ${goal}: ${this.player.screen.objective}`);
      await this.hold(this.clearOfMines(bearing(this.ship.position, goal)), speed());
    }
  }
}
