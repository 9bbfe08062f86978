// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.
import type { Point } from "./ui-events";

export type AreaInfo = { name: string, position: Point, tags: Array<string>, };

/**
 * Who is told of an entity or a field.
 */
export type Audience = "everyone" | "party" | "owner";

/**
 * An entity is named by the bits of its handle.
 */
export type Call = { "type": "timer", id: number, } | { "type": "entered", entity: number, area: number, } | { "type": "left", entity: number, area: number, } | { "type": "interacted", player: number, with: number, } | { "type": "touched", player: number, with: number, } | { "type": "boarded", player: number, carrier: number, } | { "type": "alighted", player: number, carrier: number, } | { "type": "acted", player: number, action: number, from: [number, number, number], direction: [number, number, number], ticksAgo: number, } | { "type": "hit", entity: number, by: number | null, amount: number, } | { "type": "died", entity: number, by: number | null, } | { "type": "respawned", entity: number, } | { "type": "gone", entity: number, } | { "type": "collided", entity: number, other: number | null, point: [number, number, number], speed: number, } | { "type": "fell", entity: number, } | { "type": "stopped", entity: number, hasArrived: boolean, } | { "type": "joined", player: number, } | { "type": "leaving", player: number, } | { "type": "partyChanged", player: number, } | { "type": "command", player: number, name: string, text: string, } | { "type": "answered", player: number, dialogue: number, choice: number | null, } | { "type": "message", player: number, index: number, json: string, } | { "type": "settled", promise: number, outcome: Outcome, text: string, } | { "type": "addPlayer", player: number, account: string, party: PartyInfo, } | { "type": "setParty", player: number, party: PartyInfo, } | { "type": "setQueueAside", player: number, } | { "type": "restoreQueue" };

/**
 * What the runtime needs to know of the world and of its own map.
 */
export type Catalogue = { map: string, tickRate: number, isSideView: boolean, 
/**
 * The names of each map's areas.
 */
maps: { [key in string]: Array<string> }, areas: Array<AreaInfo>, kinds: Array<KindInfo>, 
/**
 * The tags in the world's kinds and in all its maps.
 */
tags: Array<string>, 
/**
 * The names of the map's scenery and spawns.
 */
names: Array<string>, 
/**
 * The nodes of each model that the map's named scenery has, and by part which of those it has.
 */
partNodes: Array<Array<string>>, partModels: Array<number | null>, 
/**
 * The commands that a script cannot have.
 */
commands: Array<string>, actions: Array<string>, items: Array<string>, sounds: Array<string>, effects: Array<string>, data: Schema, messages: { [key in string]: Shape }, };

export type ClipEnding = "fade" | "hold" | "loop";

export type DashChanges = { speed?: number | null, seconds?: number | null, cooldown?: number | null, };

export type EntityCommand = { "put": { place: Place, yaw?: number | null, } } | { "face": number } | { "home": { place: Place, yaw?: number | null, } } | "remove" | { "label": string | null } | { "prompt": string | null } | { "tint": number | null } | { "freeze": boolean } | { "rotation": Point } | { "scale": Point } | { "visible": boolean } | { "solid": boolean } | { "node": { node: number, isHidden: boolean, } } | { "attachTo": { parent: number, place: [Point, Point] | null, } } | "release" | { "push": { impulse: Point, at: Point | null, } } | { "health": Health } | { "damage": { amount: number, by?: number | null, } } | { "respawn": Place | null } | { "knock": readonly number[] } | { "movement": MovementChanges } | { "play": { clip: number, isUpperBody: boolean, ending: ClipEnding, rate: number, } } | "stopPlaying" | { "attach": Worn } | { "detach": number } | { "walkTo": { to: Point, run: boolean, } } | { "patrol": { stops: Point[], pause: number, run: boolean, } } | { "follow": { target: Who, within: number, distance: number, } } | { "flee": { from: Who, within: number, } } | { "wander": { every: number, rest: number, range: number, } } | "stop" | { "board": { carrier: number, post: Post, } };

/**
 * The answer to an `entityInfo` request.
 */
export type EntityInfo = { name: string, velocity: Point, 
/**
 * In degrees.
 */
yaw: number, rotation: Point, scale: Point, tags: Array<string>, part: number | null, parent: number | null, isVisible: boolean, isSolid: boolean, label: string | null, prompt: string | null, tint: string | null, carrier: number | null, crew: Array<number>, isSwimming: boolean, isFrozen: boolean, health: Health | null, };

export type Glide = { entity: number, 
/**
 * A position, or degrees if it `is_turn`.
 */
to: Point, isTurn: boolean, seconds: number, ease: boolean, };

export type Health = { left: number, most: number, };

/**
 * A hinge's limits and speed are in degrees.
 */
export type Join = { entity: number, 
/**
 * The other end is this entity, or else the place.
 */
other?: number | null, place: Point, kind: JoinKind, at: Point | undefined, axis: Point, limits?: [number, number] | null, speed?: number | null, length?: number | null, stiffness?: number | null, damping?: number | null, };

export type JoinKind = "hinge" | "slider" | "rope" | "spring";

/**
 * What becomes of a score when the same player submits another.
 */
export type Keep = "best" | "latest" | "sum";

export type KindInfo = { id: string, isTouchable: boolean, isScenery: boolean, 
/**
 * Whether it has anything that a tint would colour.
 */
canTint: boolean, fields: Array<string>, clips: Array<string>, bones: Array<string>, 
/**
 * By item: its bone, none if it needs none, or -1 if the model lacks it.
 */
mounts: Array<number | null>, };

export type Launch = { kind: number, from: Point, velocity: Point, gravity: number, seconds: number, damage: number, by?: number | null, };

export type Leaderboard = { isLowestFirst: boolean, keep: Keep, };

export type MovementChanges = { speed?: number | null, acceleration?: number | null, friction?: number | null, gravity?: number | null, jump?: number | null, airJumps?: number | null, airControl?: number | null, run?: number | null, flies?: boolean | null, hasDash?: boolean | null, dash: DashChanges, 
/**
 * These multiply the rest.
 */
factors: MovementFactors, };

export type MovementFactors = { speed: number, acceleration: number, friction: number, gravity: number, jump: number, };

/**
 * How a promise ends.
 */
export type Outcome = "committed" | "threw" | "cancelled" | "failed" | "answered";

export type PartyInfo = { 
/**
 * The key of the party's saved data.
 */
key: string, members: Array<PartyMember>, };

export type PartyMember = { account: string, name: string, };

export type Place = { "area": number } | { "at": readonly number[] };

/**
 * What a script calls the places aboard a carrier.
 */
export type Post = "deck" | "helm" | "guns" | "seat";

/**
 * A read of saved data that the room does not hold.
 */
export type Query = { "get": { key: string, } } | { "list": { collection: string, prefix: string, after?: string | null, limit: number, } } | { "top": { board: string, isLowestFirst: boolean, limit: number, } } | { "rank": { key: string, isLowestFirst: boolean, } };

export type Ray = { from: Point, direction: Point, ticksAgo: number, reach: number, radius: number, kind?: number | null, shooter?: number | null, ignore?: number | null, };

/**
 * The answer to a shot that hits something.
 */
export type RayHit = { entity: number | null, point: Point, normal: Point, distance: number, };

export type Schema = { player: Shape, party: Shape, map: Shape, world: Shape, 
/**
 * The shape of the entries of each collection.
 */
collections: { [key in string]: Shape }, leaderboards: { [key in string]: Leaderboard }, };

export type ScriptRequest = { "entityInfo": number } | { "hour": null } | { "ground": readonly number[] } | { "all": number | null } | { "nearby": { at: Point, metres: number, kind?: number | null, } } | { "inArea": { area: number, kind?: number | null, } } | { "contains": { area: number, at: Point, entity?: number | null, } } | { "shoot": Ray } | { "spawn": Spawn } | { "launch": Launch } | { "glide": Glide } | { "join": Join } | { "breakJoint": number } | { "hearCollisions": number } | { "find": string } | { "tagged": string } | { "movedArea": number } | { "attachArea": { area: number, to: [number, Point] | null, } } | { "colour": string } | { "travel": { player: number, map: string, arrive?: string | null, } } | { "lock": boolean } | { "command": string } | { "query": { promise: number, query: Query, } } | { "log": string };

/**
 * The type and default of saved data, or of a message. The script runtime's `shapes.ts` checks values against it.
 */
export type Shape = { "type": "flag", initial: boolean, } | { "type": "number", initial: number, } | { "type": "text", initial: string, } | { "type": "list", of: Shape, initial: unknown[], } | { "type": "table", of: Shape, } | { "type": "record", fields: { [key in string]: Shape }, };

export type Spawn = { kind: number, place: Place, name: string, tags: Array<string>, radius: number, yaw?: number | null, owner?: number | null, audience: Audience, };

export type Who = { "kind": number } | { "one": number };

/**
 * One of the world's items, on one of the model's nodes.
 */
export type Worn = { item: number, 
/**
 * With `None`, the item is attached to the figure as a whole.
 */
node: number | null, };
