import type * as api from "holm";
import { actionIndex, pressListeners, releaseListeners, shoot } from "./actions";
import { areas } from "./area";
import {
  choice,
  flag,
  fold,
  guardSpelling,
  likeliest,
  number,
  optional,
  options,
  refuse,
  text,
  unknown,
  vector,
} from "./checks";
import { assertTouchable, Entity, entitiesOf, entityOf, handleOf, kindIndex } from "./entity";
import type { Fitted } from "./generated/calls";
import { instance } from "./instance";
import { assertUnrestrained, Listeners } from "./jobs";
import { ask, catalogue, KIND_NAMES, native, PLAYER_KIND } from "./native";
import { HOTBAR, type Source, showEveryone, slotOf } from "./panels";
import { point, spot } from "./places";
import { joinListeners, type Player, players } from "./player";
import { openSaved, startSaving } from "./saved-entities";
import { lendScreen, mapScreen } from "./screen";
import { SubjectListeners, subjectOf } from "./subjects";
import { travel } from "./travel";
import { SharedDocument } from "./update";

const AREA_NAMES = catalogue.areas.map((area) => area.name);
const AUDIENCES = ["everyone", "party", "owner"] as const;
const AREA_TAGS = catalogue.areas.flatMap((area) => area.tags);
const MOST_TAGS = 16;
/** The folded tags that `spawn` has been given. */
const spawnedTags = new Set<string>();
export const MESSAGE_NAMES = Object.keys(catalogue.messages);

const mapDocument = new SharedDocument(`map ${catalogue.map.toLowerCase()}`, catalogue.data.map, "map");

export const listeners = {
  spectate: new Listeners<[Player]>(),
  leave: new Listeners<[Player]>(),
  away: new Listeners<[Player]>(),
  returned: new Listeners<[Player]>(),
  party: new Listeners<[Player]>(),
  hit: new Listeners<[Entity, number, Entity | undefined]>(),
  death: new Listeners<[Entity, Entity | undefined]>(),
  respawn: new Listeners<[Entity]>(),
  boarded: new Listeners<[Player, Entity]>(),
  alighted: new Listeners<[Player, Entity]>(),
  fall: new Listeners<[Entity]>(),
  interact: new SubjectListeners<[Player, never]>(),
  touch: new SubjectListeners<[Player, never]>(),
  collide: new SubjectListeners<[never, ...api.Met]>(),
  entered: new SubjectListeners<[Player, api.Area]>(),
  left: new SubjectListeners<[Player, api.Area]>(),
  message: MESSAGE_NAMES.map(() => new Listeners<[Player, unknown]>()),
  command: new Map<string, Listeners<[Player, string]>>(),
};

export interface GameMap extends Omit<api.Screen, "panel" | "hotbar"> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: `lendScreen` adds those methods
export class GameMap implements api.GameMap {
  readonly id = catalogue.map;
  readonly instance = instance;
  #isLocked = false;

  get time(): number {
    return native.ticks() / catalogue.tickRate;
  }

  get hour(): number {
    return ask({ hour: null });
  }

  get players(): api.Player[] {
    return [...players].filter((player) => !player.isSpectator);
  }

  get spectators(): api.Player[] {
    return [...players].filter((player) => player.isSpectator);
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

  areas(tag: string): api.Area[] {
    const wanted = areaTag(tag);
    return areas.filter((area) => area.tags.some((other) => fold(other) === wanted));
  }

  find(name: string): Entity {
    const found = entityOf(ask<number | null>({ find: text(name, "the name").trim() }) ?? -1);
    if (!found) choice(name, `entity in ${this.id} called`, catalogue.names);
    return found as Entity;
  }

  tagged(tag: string): api.Entity[] {
    const found = entitiesOf(ask({ tagged: text(tag, "the tag").trim() }));
    // A tag that nothing has yet may come with a later spawn, so only what looks like a slip is refused.
    const likeness = found.length > 0 || spawnedTags.has(fold(tag)) ? 0 : likeliest(tag, catalogue.tags)[1];
    if (likeness >= 0.75 && likeness < 1) throw unknown("tag", tag, catalogue.tags);
    return found;
  }

  launch<K extends api.Kind>(
    name: K,
    from: api.Vector,
    velocity: api.Vector,
    given?: api.LaunchOptions,
  ): api.Entity<K> {
    assertUnrestrained();
    const { by, damage = 0, gravity = 9.8, seconds = 10 } = options(given, "by", "damage", "gravity", "seconds");
    const launch = {
      kind: spawnableKind(name),
      from: vector(from, "`from`"),
      velocity: vector(velocity, "the velocity"),
      gravity: number(gravity, "`gravity`", 0, 200),
      seconds: number(seconds, "`seconds`", 0, 60),
      damage: number(damage, "`damage`", 0, 1e9),
      by: optional(by, (it) => handleOf(it, "`by`")),
    };
    return new Entity(ask({ launch }), launch.kind) as never;
  }

  spawn<K extends api.Kind>(name: K, at: api.Place, given?: api.SpawnOptions): api.Entity<K> {
    assertUnrestrained();
    const kind = spawnableKind(name);
    const chosen = options(given, "name", "radius", "yaw", "tags", "owner", "audience", "saved");
    const audience = AUDIENCES[choice(chosen.audience ?? "everyone", "audience", AUDIENCES)];
    const hasOwner = chosen.owner instanceof Entity && chosen.owner.isPlayer();
    if (!hasOwner && (chosen.owner || audience !== "everyone")) refuse("`owner`", "a player", chosen.owner);
    const isSaved = catalogue.kinds[kind].isSaved && chosen.saved !== false;
    if (chosen.saved && !isSaved) throw new Error(`add \`saved = true\` to [kinds.${name}] first`);
    if (isSaved && hasOwner) throw new Error("a saved entity outlasts any `owner`: keep their account in a field");
    if (isSaved) openSaved();
    const spawn = {
      kind,
      place: spot(at),
      name: text(chosen.name ?? "", "`name`", 100),
      tags: tagsOf(chosen.tags ?? []),
      radius: number(chosen.radius ?? 0, "`radius`", 0, 100_000),
      yaw: optional(chosen.yaw, (yaw) => number(yaw, "`yaw`") % 360),
      owner: (chosen.owner as Player | undefined)?.live(),
      audience,
    };
    const entity = Object.assign(new Entity(ask({ spawn }), kind), { ownTags: spawn.tags });
    if (isSaved) startSaving(entity);
    return entity as never;
  }

  fits(kind: string, at: api.Place, given?: { yaw?: number }): boolean {
    const yaw = number(options(given, "yaw").yaw ?? 0, "`yaw`") % 360;
    return ask<Fitted>({ fit: { kind: kindIndex(kind), at: point(at), yaw } }).fits;
  }

  travel(travellers: readonly api.Player[], destination: string, given?: api.TravelOptions): Promise<boolean> {
    return travel(travellers, destination, given);
  }

  panel(name: string, source: Source): void {
    showEveryone(players, slotOf(name), source);
  }

  hotbar(source: Source): void {
    showEveryone(players, HOTBAR, source);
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
    return joinListeners.add(handler);
  }

  onSpectate(handler: (player: Player) => unknown): api.Cancel {
    return listeners.spectate.add(handler);
  }

  onLeave(handler: (player: Player) => unknown): api.Cancel {
    return listeners.leave.add(handler);
  }

  onParty(handler: (player: Player) => unknown): api.Cancel {
    return listeners.party.add(handler);
  }

  onAction(name: string, handler: (player: Player, aim: api.Aim) => unknown): api.Cancel {
    return pressListeners[actionIndex(name)].add(handler);
  }

  onRelease(name: string, handler: (player: Player, aim: api.Aim, seconds: number) => unknown): api.Cancel {
    return releaseListeners[actionIndex(name)].add(handler);
  }

  onInteract(kind: string, handler: (player: Player, entity: never) => unknown): api.Cancel {
    return listeners.interact.add(subjectOf(kind), handler);
  }

  onTouch(kind: string, handler: (player: Player, entity: never) => unknown): api.Cancel {
    const subject = subjectOf(kind);
    if (typeof subject === "number") assertTouchable(subject);
    return listeners.touch.add(subject, handler);
  }

  onCollide(kind: string, handler: (entity: never, ...met: api.Met) => unknown): api.Cancel {
    const subject = subjectOf(kind);
    for (const index of typeof subject === "number" ? [subject] : KIND_NAMES.keys()) ask({ hearCollisions: index });
    return listeners.collide.add(subject, handler);
  }

  onEnter(tag: string, handler: (player: Player, area: api.Area) => unknown): api.Cancel {
    return listeners.entered.add(areaTag(tag), handler);
  }

  onExit(tag: string, handler: (player: Player, area: api.Area) => unknown): api.Cancel {
    return listeners.left.add(areaTag(tag), handler);
  }

  onAway(handler: (player: Player) => unknown): api.Cancel {
    return listeners.away.add(handler);
  }

  onReturn(handler: (player: Player) => unknown): api.Cancel {
    return listeners.returned.add(handler);
  }

  onBoard(handler: (player: Player, carrier: Entity) => unknown): api.Cancel {
    return listeners.boarded.add(handler);
  }

  onAlight(handler: (player: Player, carrier: Entity) => unknown): api.Cancel {
    return listeners.alighted.add(handler);
  }

  onFall(handler: (entity: Entity) => unknown): api.Cancel {
    return listeners.fall.add(handler);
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

function spawnableKind(name: unknown): number {
  const kind = kindIndex(name);
  if (kind === PLAYER_KIND) throw new Error("players are not spawned: they join");
  if (catalogue.kinds[kind].isScenery) throw new Error("scenery is not spawned: add a kind with `solid = true`");
  return kind;
}

/** Returns the tag folded. A world's script runs in every map, so a tag of any of them will do. */
function areaTag(tag: unknown): string {
  const tags = [...AREA_TAGS, ...catalogue.tags];
  return fold(tags[choice(tag, "area with the tag", tags)]);
}

function tagsOf(given: readonly string[]): string[] {
  if (!Array.isArray(given) || given.length > MOST_TAGS) refuse("`tags`", `a list of up to ${MOST_TAGS} words`, given);
  const tags = given.map((tag) => text(tag, "a tag", 100).trim());
  for (const tag of tags) if (spawnedTags.size < 1000) spawnedTags.add(fold(tag));
  return tags;
}

lendScreen(GameMap.prototype, () => mapScreen);
guardSpelling(GameMap.prototype);

export const map: api.GameMap = new GameMap();
