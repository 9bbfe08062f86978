import type * as api from "holm";
import { areas } from "./area";
import { choice, flag, guardSpelling, number, optional, options, refuse, text, vector } from "./checks";
import { Entity, entitiesOf, entityOf, handleOf, kindIndex } from "./entity";
import type { RayHit } from "./generated/calls";
import { assertUnrestrained, Listeners } from "./jobs";
import { ask, catalogue, KIND_NAMES, native, PLAYER_KIND } from "./native";
import { point, spot } from "./places";
import { type Player, players } from "./player";
import { lendScreen, mapScreen } from "./screen";
import { SharedDocument } from "./update";

const AREA_NAMES = catalogue.areas.map((area) => area.name);
const AUDIENCES = ["everyone", "party", "owner"] as const;
export const MESSAGE_NAMES = Object.keys(catalogue.messages);

const mapDocument = new SharedDocument(`map ${catalogue.map.toLowerCase()}`, catalogue.data.map, "map");

export const listeners = {
  join: new Listeners<[Player]>(),
  leave: new Listeners<[Player]>(),
  party: new Listeners<[Player]>(),
  hit: new Listeners<[Entity, number, Entity | undefined]>(),
  death: new Listeners<[Entity, Entity | undefined]>(),
  respawn: new Listeners<[Entity]>(),
  action: catalogue.actions.map(() => new Listeners<[Player, api.Aim]>()),
  interact: KIND_NAMES.map(() => new Listeners<[Player, never]>()),
  touch: KIND_NAMES.map(() => new Listeners<[Player, never]>()),
  message: MESSAGE_NAMES.map(() => new Listeners<[Player, unknown]>()),
  command: new Map<string, Listeners<[Player, string]>>(),
};

/** A ray, as `ScriptRequest::Shoot` takes it. */
export interface Ray {
  from: api.Vector;
  direction: api.Vector;
  ticksAgo: number;
}

export function shoot(ray: Ray, given: api.RayOptions | undefined, shooter?: Entity): api.Hit | undefined {
  const { reach = 100, radius = 0, kind, ignore } = options(given, "reach", "radius", "kind", "ignore");
  const hit = ask<RayHit | null>({
    shoot: {
      ...ray,
      reach: number(reach, "`reach`", 0, 1000),
      radius: number(radius, "`radius`", 0, 20),
      kind: optional(kind, kindIndex),
      shooter: shooter?.handle,
      ignore: optional(ignore, (it) => handleOf(it, "`ignore`")),
    },
  });
  return hit ? { ...hit, entity: entityOf(hit.entity ?? -1) } : undefined;
}

export interface GameMap extends api.Screen {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: `lendScreen` adds those methods
export class GameMap implements api.GameMap {
  readonly id = catalogue.map;
  #isLocked = false;

  get time(): number {
    return native.ticks() / catalogue.tickRate;
  }

  get hour(): number {
    return ask({ hour: null });
  }

  get players(): api.Player[] {
    return [...players];
  }

  get data(): object {
    return mapDocument.data;
  }

  get isLocked(): boolean {
    return this.#isLocked;
  }

  set isLocked(isLocked: boolean) {
    assertUnrestrained();
    ask({ lock: flag(isLocked, "isLocked") });
    this.#isLocked = isLocked;
  }

  update<Result>(change: (data: object) => Result): Promise<Result> {
    return mapDocument.update(change);
  }

  area(name: string): api.Area {
    return areas[choice(name, `area in ${this.id} called`, AREA_NAMES)];
  }

  spawn<K extends api.Kind>(name: K, at: api.Place, given?: api.SpawnOptions): api.Entity<K> {
    assertUnrestrained();
    const kind = kindIndex(name);
    if (kind === PLAYER_KIND) throw new Error("players are not spawned: they join");
    const chosen = options(given, "name", "radius", "yaw", "owner", "audience");
    const audience = AUDIENCES[choice(chosen.audience ?? "everyone", "audience", AUDIENCES)];
    const hasOwner = chosen.owner instanceof Entity && chosen.owner.isPlayer();
    if (!hasOwner && (chosen.owner || audience !== "everyone")) refuse("`owner`", "a player", chosen.owner);
    const spawn = {
      kind,
      place: spot(at),
      name: text(chosen.name ?? "", "`name`", 100),
      radius: number(chosen.radius ?? 0, "`radius`", 0, 100_000),
      yaw: optional(chosen.yaw, (yaw) => number(yaw, "`yaw`") % 360),
      owner: (chosen.owner as Player | undefined)?.live(),
      audience,
    };
    return new Entity(ask({ spawn }), kind) as never;
  }

  entities<K extends api.Kind>(kind?: K): api.Of<K>[] {
    return entitiesOf(ask({ all: optional(kind, kindIndex) ?? null }));
  }

  nearby<K extends api.Kind>(at: api.Place, metres: number, kind?: K): api.Of<K>[] {
    const nearby = { at: point(at), metres: number(metres, "the distance", 0, 1e6), kind: optional(kind, kindIndex) };
    return entitiesOf<K>(ask({ nearby })).filter((entity) => entity !== at);
  }

  ray(from: api.Vector, direction: api.Vector, given?: api.RayOptions): api.Hit | undefined {
    return shoot({ from: vector(from, "`from`"), direction: vector(direction, "the direction"), ticksAgo: 0 }, given);
  }

  onJoin(handler: (player: Player) => unknown): api.Cancel {
    return listeners.join.add(handler);
  }

  onLeave(handler: (player: Player) => unknown): api.Cancel {
    return listeners.leave.add(handler);
  }

  onParty(handler: (player: Player) => unknown): api.Cancel {
    return listeners.party.add(handler);
  }

  onAction(name: string, handler: (player: Player, aim: api.Aim) => unknown): api.Cancel {
    return listeners.action[choice(name, "action", catalogue.actions)].add(handler);
  }

  onInteract<K extends api.Kind>(kind: K, handler: (player: Player, entity: api.Of<K>) => unknown): api.Cancel {
    return listeners.interact[kindIndex(kind)].add(handler);
  }

  onTouch<K extends api.Kind>(kind: K, handler: (player: Player, entity: api.Of<K>) => unknown): api.Cancel {
    if (!catalogue.kinds[kindIndex(kind)].isTouchable) throw new Error(`add \`touch = true\` to [kinds.${kind}] first`);
    return listeners.touch[kindIndex(kind)].add(handler);
  }

  onHit(handler: (victim: Entity, amount: number, by: Entity | undefined) => unknown): api.Cancel {
    return listeners.hit.add(handler);
  }

  onDeath(handler: (victim: Entity, by: Entity | undefined) => unknown): api.Cancel {
    return listeners.death.add(handler);
  }

  onRespawn(handler: (entity: Entity) => unknown): api.Cancel {
    return listeners.respawn.add(handler);
  }

  onCommand(command: string, handler: (player: Player, text: string) => unknown): api.Cancel {
    const name = text(command, "a command", 32).replace(/^\//, "").toLowerCase();
    if (!/^\S+$/.test(name)) refuse("a command", "one word", command);
    if (catalogue.commands.includes(name))
      throw new Error(`/${name} is one of Holm's own commands: choose another name`);
    if (!listeners.command.has(name)) ask({ command: name });
    const handlers = listeners.command.get(name) ?? new Listeners();
    listeners.command.set(name, handlers);
    return handlers.add(handler);
  }

  onMessage(name: string, handler: (player: Player, message: never) => unknown): api.Cancel {
    return listeners.message[choice(name, "message", MESSAGE_NAMES)].add(handler as never);
  }
}

lendScreen(GameMap.prototype, () => mapScreen);
guardSpelling(GameMap.prototype);

export const map: api.GameMap = new GameMap();
