import type * as api from "holm";
import { boundedVector, choice, flag, guardSpelling, number, optional, options, refuse, text, vector } from "./checks";
import { fieldsOf, type Value } from "./fields";
import type { EntityCommand, EntityInfo, KindInfo, Who } from "./generated/calls";
import { Glide } from "./glides";
import { assertUnrestrained, Listeners } from "./jobs";
import { join } from "./joints";
import { describeLight } from "./lights";
import { MovementStack } from "./movement";
import { ask, catalogue, KIND_NAMES, native, PLAYER_KIND } from "./native";
import { colour, Located, point, spot, vec } from "./places";
import { Wait } from "./promises";
import type { Point } from "./ui-events";

const ENDINGS = ["fade", "hold", "loop"] as const;
const POSTS = ["deck", "helm", "guns", "seat"] as const;
const MOST_LABEL_CHARS = 100;
const NO_TAGS: string[] = [];
const MOST_DEGREES = 1e6;
/** A handle is an id times this, plus a slot. */
const SLOTS = 65_536;

/** Each entity that a script has met, so that it is the same object every time. */
export const known = new Map<number, Entity>();

/** `saved-entities.ts` sets these, since it and this module each need the other. They are called for saved entities alone. */
export const watchers = {} as { changed(entity: Entity): void; gone(entity: Entity): void };

/** Returns the entity with this handle, or undefined if it is gone. */
export function entityOf(handle: number): Entity | undefined {
  const entity = known.get(handle);
  if (entity || handle < 0) return entity;
  const kind = native.kindOf(handle);
  return kind < 0 ? undefined : new Entity(handle, kind);
}

export function entitiesOf<K extends api.Kind>(handles: number[]): api.Of<K>[] {
  return handles.map(entityOf) as never;
}

export function kindIndex(kind: unknown): number {
  return choice(kind, "kind", KIND_NAMES);
}

export function assertTouchable(kind: number): void {
  const { isTouchable, id } = catalogue.kinds[kind];
  if (!isTouchable) throw new Error(`add \`touch = true\` to [kinds.${id}] first`);
}

export function handleOf(entity: unknown, what: string): number {
  return entity instanceof Entity ? entity.handle : refuse(what, "an entity", entity);
}

export class Entity extends Located implements api.Entity {
  readonly handle: number;
  readonly kindIndex: number;
  readonly id: number;
  readonly kind: string;
  readonly name: string;
  readonly tags: readonly string[];
  isGone = false;
  /** Its key among the saved entities, and the tags that it was spawned with. */
  savedId: string | undefined;
  ownTags: string[] = NO_TAGS;
  interactions: Listeners<[api.Player]> | undefined;
  touches: Listeners<[api.Player]> | undefined;
  collisions: Listeners<api.Met> | undefined;
  hits: Listeners<[number, Entity | undefined]> | undefined;
  deaths: Listeners<[Entity | undefined]> | undefined;
  #walk: Wait<boolean> | undefined;
  #move: Glide | undefined;
  #turn: Glide | undefined;
  #movement: MovementStack | undefined;
  #fields: Record<string, Value> | undefined;

  constructor(handle: number, kindIndex: number) {
    super();
    this.handle = handle;
    this.kindIndex = kindIndex;
    this.id = Math.floor(handle / SLOTS);
    this.kind = KIND_NAMES[kindIndex];
    const { name, tags } = this.#facts();
    this.name = name;
    this.tags = Object.freeze(tags);
    known.set(handle, this);
  }

  get exists(): boolean {
    return !this.isGone;
  }

  get isSaved(): boolean {
    return this.savedId !== undefined;
  }

  get position(): Point {
    return native.position(this.live());
  }

  set position(_: Point) {
    throw new TypeError("`position` is read-only: use `teleport`, `moveTo` or `walkTo`");
  }

  get velocity(): Point {
    return this.#facts().velocity;
  }

  set velocity(_: Point) {
    throw new TypeError("`velocity` is read-only: use `knock`, or `teleport` to stop something dead");
  }

  get yaw(): number {
    return this.#facts().yaw;
  }

  set yaw(yaw: number) {
    this.#command({ face: number(yaw, "the yaw") % 360 });
    this.#turn?.end(false);
  }

  get rotation(): Point {
    return Object.freeze(this.#facts().rotation);
  }

  set rotation(rotation: Point) {
    this.#command({ rotation: boundedVector(rotation, "the rotation", MOST_DEGREES) });
    this.#turn?.end(false);
  }

  get scale(): Point {
    return Object.freeze(this.#facts().scale);
  }

  set scale(scale: Point | number) {
    const parts = typeof scale === "number" ? [scale, scale, scale] : vector(scale, "the scale");
    const [x, y, z] = parts.map((part) => number(part, "the scale", 0.01, 100));
    this.#command({ scale: [x, y, z] });
  }

  get isVisible(): boolean {
    return this.#facts().isVisible;
  }

  set isVisible(isVisible: boolean) {
    this.#command({ visible: flag(isVisible, "isVisible") });
  }

  get isSolid(): boolean {
    return this.#facts().isSolid;
  }

  set isSolid(isSolid: boolean) {
    this.#command({ solid: flag(isSolid, "isSolid") });
  }

  get parent(): Entity | undefined {
    return entityOf(this.#facts().parent ?? -1);
  }

  get fields(): Record<string, Value> {
    this.#fields ??= fieldsOf(this, () => this.#noteChange());
    return this.#fields;
  }

  get label(): string | undefined {
    return this.#facts().label ?? undefined;
  }

  set label(label: string | undefined) {
    this.#command({ label: optional(label, (it) => text(it, "a label", MOST_LABEL_CHARS)) ?? null });
  }

  setLight(light?: api.Light | false): void {
    const lights = optional(light, (it) => JSON.stringify(it === false ? [] : [describeLight(it)]));
    this.#command({ lights: lights ?? null });
  }

  get prompt(): string | undefined {
    return this.#facts().prompt ?? undefined;
  }

  set prompt(prompt: string | undefined) {
    this.#command({ prompt: optional(prompt, (it) => text(it, "a prompt", MOST_LABEL_CHARS)) ?? null });
  }

  get tint(): string | undefined {
    return this.#facts().tint ?? undefined;
  }

  set tint(tint: string | undefined) {
    if (tint && !this.#info.canTint)
      throw new Error(
        `a ${this.kind} has nothing to tint: name a material of its model, as \`tint\` in [kinds.${this.kind}]`,
      );
    this.#command({ tint: optional(tint, (it) => Number.parseInt(colour(it).slice(1), 16)) ?? null });
  }

  get isFrozen(): boolean {
    return this.#facts().isFrozen;
  }

  set isFrozen(isFrozen: boolean) {
    this.#command({ freeze: flag(isFrozen, "isFrozen") });
  }

  get carrier(): Entity | undefined {
    return entityOf(this.#facts().carrier ?? -1);
  }

  get post(): api.Post | undefined {
    return this.#facts().post ?? undefined;
  }

  get crew(): api.Player[] {
    return entitiesOf<"player">(this.#facts().crew);
  }

  get isSwimming(): boolean {
    return this.#facts().isSwimming;
  }

  get health(): number {
    return this.#health().left;
  }

  set health(left: number) {
    this.#command({ health: { ...this.#health(), left: number(left, "health") } });
  }

  get maxHealth(): number {
    return this.#health().most;
  }

  set maxHealth(most: number) {
    this.#command({ health: { ...this.#health(), most: number(most, "maxHealth", 0.001, 1e9) } });
  }

  get isDead(): boolean {
    return this.#facts().health?.left === 0;
  }

  isPlayer(): this is api.Player {
    return this.kindIndex === PLAYER_KIND;
  }

  distanceTo(place: api.Place): number {
    return vec.distance(this.position, point(place));
  }

  lookAt(place: api.Place): void {
    this.yaw = vec.yaw(vec.sub(point(place), this.position));
  }

  teleport(to: api.Place, given?: { yaw?: number }): void {
    const yaw = optional(options(given, "yaw").yaw, (yaw) => number(yaw, "the yaw") % 360);
    this.#command({ put: { place: spot(this.#keepingHeight(to)), yaw } });
    this.#move?.end(false);
    if (yaw !== undefined) this.#turn?.end(false);
  }

  moveTo(place: api.Place, given?: api.GlideOptions): Promise<boolean> {
    const to = point(this.#keepingHeight(place));
    this.#move ??= new Glide(this, false);
    this.#noteChange();
    return this.#move.start(to, given);
  }

  turnTo(rotation: number | Point, given?: api.GlideOptions): Promise<boolean> {
    const to = typeof rotation === "number" ? this.rotation.with(1, rotation) : rotation;
    this.#turn ??= new Glide(this, true);
    this.#noteChange();
    return this.#turn.start(boundedVector(to, "the rotation", MOST_DEGREES), given);
  }

  attachTo(parent: api.Entity, given?: { offset?: Point; rotation?: Point }): void {
    const { offset, rotation } = options(given, "offset", "rotation");
    const place: [Point, Point] = [
      boundedVector(offset ?? [0, 0, 0], "`offset`", 10_000),
      boundedVector(rotation ?? [0, 0, 0], "`rotation`", MOST_DEGREES),
    ];
    this.#command({ attachTo: { parent: handleOf(parent, "the parent"), place: offset || rotation ? place : null } });
    this.#endGlides();
  }

  release(velocity?: api.Vector): void {
    this.#command("release");
    if (velocity !== undefined) this.knock(velocity);
  }

  hideNode(name: string): void {
    for (const node of this.#nodes(name)) this.#command({ node: { node, isHidden: true } });
  }

  showNode(name: string): void {
    for (const node of this.#nodes(name)) this.#command({ node: { node, isHidden: false } });
  }

  push(impulse: api.Vector, given?: { at?: Point }): void {
    const at = optional(options(given, "at").at, (it) => boundedVector(it, "`at`", 1e6)) ?? null;
    this.#command({ push: { impulse: boundedVector(impulse, "the impulse", 1e9), at } });
  }

  joinTo(other: api.Place, joint: api.Joint): api.Cancel {
    return join(this.live(), other instanceof Entity ? other.live() : undefined, point(other), joint);
  }

  setHome(home: api.Place, given?: { yaw?: number }): void {
    const yaw = optional(options(given, "yaw").yaw, (yaw) => number(yaw, "the yaw") % 360);
    this.#command({ home: { place: spot(home), yaw } });
  }

  remove(): void {
    this.#steered("removed");
    this.#command("remove");
    this.forget();
  }

  damage(amount: number, by?: api.Entity): void {
    this.#health();
    this.#command({
      damage: { amount: number(amount, "the damage", 0), by: optional(by, (by) => handleOf(by, "`by`")) },
    });
  }

  respawn(at?: api.Place): void {
    this.#command({ respawn: optional(at, spot) ?? null });
  }

  knock(velocity: api.Vector): void {
    this.#command({ knock: vector(velocity, "the velocity").map((part) => number(part, "a knock", -100, 100)) });
  }

  setMovement(given?: api.Movement): void {
    this.#movementStack().set(given);
  }

  modifyMovement(factors: api.MovementFactors, given?: { seconds?: number }): api.Cancel {
    return this.#movementStack().modify(factors, given);
  }

  play(name: string, given?: api.PlayOptions): void {
    const { upperBody = false, ending = "fade", rate = 1 } = options(given, "upperBody", "ending", "rate");
    this.#command({
      play: {
        clip: choice(name, `clip of ${this.kind}`, this.#info.clips),
        isUpperBody: flag(upperBody, "upperBody"),
        ending: ENDINGS[choice(ending, "ending", ENDINGS)],
        rate: number(rate, "the rate", 0.01, 20),
      },
    });
  }

  stopPlaying(): void {
    this.#command("stopPlaying");
  }

  attach(name: string, bone?: string): void {
    const item = choice(name, "item", catalogue.items);
    const node = bone === undefined ? this.#info.mounts[item] : choice(bone, `bone of ${this.kind}`, this.#info.bones);
    if (node === -1)
      throw new Error(
        `a ${this.kind} lacks the \`bone\` of \`${name}\`: name another, as in attach("${name}", "Head")`,
      );
    this.#command({ attach: { item, node } });
  }

  detach(name: string): void {
    this.#command({ detach: choice(name, "item", catalogue.items) });
  }

  walkTo(place: api.Place, given?: { run?: boolean }): Promise<boolean> {
    this.#steer({ walkTo: { to: point(place), run: flag(options(given, "run").run ?? false, "`run`") } });
    this.#walk = Wait.ofHandler(false);
    return this.#walk.promise;
  }

  patrol(stops: api.Place[], given?: { pause?: number; run?: boolean }): void {
    const { pause = 0, run = false } = options(given, "pause", "run");
    if (!Array.isArray(stops) || stops.length < 2 || stops.length > 256) refuse("the stops", "2 to 256 places", stops);
    this.#steer({ patrol: { stops: stops.map(point), pause: number(pause, "`pause`", 0), run: flag(run, "`run`") } });
  }

  follow(leader: api.Entity | string, given?: { distance?: number; within?: number }): void {
    const { distance = 2, within = 50 } = options(given, "distance", "within");
    const lengths = { distance: number(distance, "`distance`", 0, 500), within: number(within, "`within`", 0.1, 500) };
    this.#steer({ follow: { target: target(leader), ...lengths } });
  }

  flee(threat: api.Entity | string, given?: { within?: number }): void {
    this.#steered("steered");
    const within = number(options(given, "within").within ?? 50, "`within`", 0.1, 500);
    this.#command({ flee: { from: target(threat), within } });
  }

  wander(given?: { every?: number; rest?: number; range?: number }): void {
    const { every = 3, rest = 0, range = 30 } = options(given, "every", "rest", "range");
    const checked = { every: number(every, "`every`", 0.1, 3600), rest: number(rest, "`rest`", 0, 1) };
    this.#steer({ wander: { ...checked, range: number(range, "`range`", 0, 100_000) } });
  }

  stop(): void {
    this.#steer("stop");
    this.#endGlides();
  }

  board(carrier: api.Entity, post = "deck"): void {
    const chosen = POSTS[choice(post, "post", POSTS)];
    this.#command({ board: { carrier: handleOf(carrier, "what is boarded"), post: chosen } });
    const sitting = this.isPlayer() ? undefined : this.#info.clips.find((clip) => /^sit/i.test(clip));
    if (sitting) this.play(sitting, { ending: "loop" });
  }

  onInteract(handler: (player: api.Player) => unknown): api.Cancel {
    this.live();
    this.interactions ??= new Listeners();
    return this.interactions.add(handler);
  }

  onTouch(handler: (player: api.Player) => unknown): api.Cancel {
    this.live();
    assertTouchable(this.kindIndex);
    this.touches ??= new Listeners();
    return this.touches.add(handler);
  }

  onCollide(handler: (...met: api.Met) => unknown): api.Cancel {
    this.live();
    ask({ hearCollisions: this.kindIndex });
    this.collisions ??= new Listeners();
    return this.collisions.add(handler);
  }

  onHit(handler: (amount: number, by: api.Entity | undefined) => unknown): api.Cancel {
    this.#health();
    this.hits ??= new Listeners();
    return this.hits.add(handler);
  }

  onDeath(handler: (by: api.Entity | undefined) => unknown): api.Cancel {
    this.#health();
    this.deaths ??= new Listeners();
    return this.deaths.add(handler);
  }

  toString(): string {
    return this.name ? `${this.kind} ${JSON.stringify(this.name)}` : `${this.kind} ${this.id}`;
  }

  toJSON(): string {
    return this.toString();
  }

  /** Returns the entity's handle, or throws if the entity is gone. */
  live(): number {
    if (!this.isGone) return this.handle;
    throw new Error(`${this.whyGone()}: check \`.exists\` first`);
  }

  whyGone(): string | undefined {
    return this.isGone ? `${this} ${this.isPlayer() ? "has left the map" : "has been removed"}` : undefined;
  }

  forget(): void {
    this.isGone = true;
    known.delete(this.handle);
    if (this.savedId !== undefined) watchers.gone(this);
    this.#endGlides();
    this.endWalk(false);
  }

  endWalk(hasArrived: boolean): void {
    this.#walk?.succeedSoon(hasArrived, this);
    this.#walk = undefined;
  }

  get #info(): KindInfo {
    return catalogue.kinds[this.kindIndex];
  }

  #facts(): EntityInfo {
    return ask({ entityInfo: this.live() });
  }

  /** A box is placed by its middle, so on a place of two numbers scenery keeps its height. */
  #keepingHeight(place: api.Place): api.Place {
    const isFlat = this.#info.isScenery && Array.isArray(place) && place.length === 2 && !catalogue.isSideView;
    return isFlat ? [place[0], this.position[1], place[1]] : place;
  }

  #endGlides(): void {
    this.#move?.end(false);
    this.#turn?.end(false);
  }

  #movementStack(): MovementStack {
    this.live();
    this.#movement ??= new MovementStack((movement) => {
      if (!this.isGone) this.#command({ movement });
    });
    return this.#movement;
  }

  /** Returns every node of its model that has this name. */
  #nodes(name: string): number[] {
    const { part } = this.#facts();
    const names = part === null ? this.#info.bones : (catalogue.partNodes[catalogue.partModels[part] ?? -1] ?? []);
    const chosen = names[choice(name, `node of ${this}`, names)];
    return names.flatMap((other, node) => (other === chosen ? [node] : []));
  }

  #health(): { left: number; most: number } {
    const { health } = this.#facts();
    if (this.#info.isScenery) throw new Error("scenery has no health: spawn a kind with `solid` and `health` instead");
    if (!health) throw new Error(`a ${this.kind} has no health: add \`health = 100\` to [kinds.${this.kind}]`);
    return health;
  }

  #command(command: EntityCommand): void {
    assertUnrestrained();
    native.command(this.live(), JSON.stringify(command));
    if (command !== "remove") this.#noteChange();
  }

  #noteChange(): void {
    if (this.savedId !== undefined) watchers.changed(this);
  }

  #steer(command: EntityCommand): void {
    this.#steered("steered");
    this.#command(command);
    this.endWalk(false);
  }

  #steered(verb: string): void {
    if (this.kindIndex === PLAYER_KIND) throw new Error(`a player cannot be ${verb} by a script`);
  }
}

guardSpelling(Entity.prototype);

function target(who: unknown): Who {
  return who instanceof Entity ? { one: who.live() } : { kind: kindIndex(who) };
}
