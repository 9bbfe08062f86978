// One party's try at one mission. All that it spawns is theirs alone, and goes when it ends.
import {
  type Cancel,
  type Entity,
  every,
  type Kind,
  map,
  type Party,
  type Place,
  type Player,
  type SpawnOptions,
  type Vector,
  vec,
} from "holm";
import { hold, isAwaited } from "./absence";
import { isActor, isShip } from "./kinds";
import { lightShip } from "./lanterns";
import { type AreaName, flat, spot } from "./places";
import { shipOf } from "./ships";
import type { View } from "./view";

export interface Mission {
  id: string;
  name: string;
  /** How many skulls open it. */
  needs: number;
  /** It begins when a ship comes near here. */
  start: AreaName;
  briefing: string;
  /** Whether it opens fire as soon as it begins, so that no ship should come back to sea within its reach. */
  isGuarded?: boolean;
  /** Resolves once it is won. */
  play(run: Run): Promise<void>;
}

/** Whoever is further than this from both its start and its island is not playing it. */
const REACH_METRES = 300;
const GATE_METRES = 15;

export class Run {
  /** The members of the party who are near. */
  players: Player[];
  view: (player: Player) => View = () => ({ objective: this.mission.briefing });
  endedAt = Number.POSITIVE_INFINITY;
  private pausedAt: number | undefined;
  private pausedSeconds = 0;
  private readonly partyId: string;
  private readonly briefed = new Set<Player>();
  private readonly spawned: Entity[] = [];
  private readonly endings: Cancel[] = [];

  constructor(
    readonly mission: Mission,
    first: Player,
  ) {
    [this.players, this.partyId] = [[first], first.party.id];
  }

  get party(): Party {
    return this.players[0].party;
  }

  /** Its own clock, which stands still while all of its players are away. */
  get time(): number {
    return (this.pausedAt ?? map.time) - this.pausedSeconds;
  }

  /** Those of its players who can act. Nothing should count against the others. */
  get present(): Player[] {
    return this.players.filter((it) => it.exists && !isAwaited(it));
  }

  /** Those that its players are aboard. */
  get ships(): Entity[] {
    return this.players.flatMap((it) => (it.post && shipOf(it)) || []);
  }

  distanceTo({ position }: Entity): number {
    const { id, start } = this.mission;
    return Math.min(flat(position, spot(start)), flat(position, spot(`${id}_beach` as AreaName)));
  }

  muster(): void {
    const isMember = (it: Player): boolean => it.exists && it.party.id === this.partyId;
    const member = this.players.find(isMember) ?? map.players.find(isMember);
    this.players = member?.party.players.filter((it) => this.distanceTo(it) < REACH_METRES) ?? [];
    for (const player of this.players.filter((it) => !this.briefed.has(it))) {
      this.briefed.add(player);
      player.toast(`${this.mission.name}: ${this.mission.briefing}`, { seconds: 7 });
      player.sound("bell");
    }
    this.pause(this.players.every(isAwaited));
  }

  spawn<K extends Kind>(kind: K, at: Place, options: SpawnOptions = {}): Entity<K> {
    const entity = map.spawn(kind, at, { ...options, owner: this.players[0], audience: "party" });
    this.spawned.push(entity);
    if (isShip(entity)) lightShip(entity);
    if (this.pausedAt !== undefined && isActor(entity)) hold(entity, true);
    return entity;
  }

  /** Calls a function when it ends, such as one that cancels a handler. */
  finally(ending: Cancel): void {
    this.endings.push(ending);
  }

  every(seconds: number, handler: () => unknown): Cancel {
    const cancel = every(seconds, () => {
      if (this.players.some((it) => !it.exists)) this.muster();
      if (this.pausedAt === undefined) handler();
    });
    this.finally(cancel);
    return cancel;
  }

  /** If the run ends first, it never resolves. */
  until(condition: () => unknown): Promise<void> {
    return new Promise((resolve) => {
      const cancel = this.every(0.1, () => {
        if (!condition()) return;
        cancel();
        resolve();
      });
    });
  }

  /** Offers something to do with an entity, once. */
  async used(entity: Entity, prompt: string, isAllowed: (player: Player) => boolean = () => true): Promise<Player> {
    let user: Player | undefined;
    entity.prompt = prompt;
    const cancel = entity.onInteract((player) => {
      if (isAllowed(player)) user = player;
    });
    await this.until(() => user?.exists);
    cancel();
    entity.prompt = undefined;
    return user as Player;
  }

  /** Marks out a course with buoys, and waits until a ship has sailed it. `view` is given the number of gates passed. */
  async sail(from: Vector, gates: Vector[], view: (passed: number) => View): Promise<void> {
    const pairs = gates.map((gate, index) => {
      const course = vec.yaw(vec.sub(gate, gates[index - 1] ?? from));
      return [90, -90].map((turn) => this.spawn("buoy", vec.add(gate, vec.scale(vec.ahead(course + turn), 11))));
    });
    for (const buoy of pairs.flat()) buoy.tint = "#c9c4b8";
    for (const [passed, gate] of gates.entries()) {
      for (const buoy of pairs[passed]) buoy.tint = "#ffc21e";
      this.view = () => ({ ...view(passed), markers: { Gate: gate } });
      await this.until(() => this.ships.some((ship) => flat(ship.position, gate) < GATE_METRES));
      for (const buoy of pairs[passed]) buoy.tint = "#52b35a";
      for (const player of this.players) player.sound("bell", { pitch: 1 + passed / 12 });
    }
  }

  tell(text: string): void {
    for (const player of this.players) player.toast(text, { seconds: 5 });
  }

  fail(reason: string): void {
    if (!this.end()) return;
    this.tell(`${reason} Try again!`);
    this.view = () => ({
      objective: `${reason} It starts again in a moment.`,
      markers: { [this.mission.name]: spot(this.mission.start) },
    });
  }

  /** Returns whether it was still on. */
  end(): boolean {
    if (this.endedAt <= map.time) return false;
    this.endedAt = map.time;
    for (const ending of this.endings) ending();
    // A wreck is left to sink.
    for (const entity of this.spawned) if (entity.exists && !entity.isDead) entity.remove();
    return true;
  }

  private pause(isPaused: boolean): void {
    if (isPaused === (this.pausedAt !== undefined)) return;
    if (this.pausedAt !== undefined) this.pausedSeconds += map.time - this.pausedAt;
    this.pausedAt = isPaused ? map.time : undefined;
    for (const entity of this.spawned) if (isActor(entity)) hold(entity, isPaused);
  }
}

export function isAlive(entity: Entity): boolean {
  return entity.exists && !entity.isDead;
}

/** From 0 to 1. */
export function healthOf(entity: Entity): number {
  return entity.exists ? entity.health / entity.maxHealth : 0;
}

export function nearest<T extends Entity>(entities: T[], to: Entity): T | undefined {
  return entities.filter(isAlive).sort((a, b) => a.distanceTo(to) - b.distanceTo(to))[0];
}

/** What to say to someone who has business on land. */
export function ashore(player: Player, beach: AreaName, view: View): View {
  if (!player.carrier) return view;
  return {
    ...view,
    objective: "Sail close to the beach, leave the helm and jump over the side",
    markers: { Beach: spot(beach) },
  };
}
