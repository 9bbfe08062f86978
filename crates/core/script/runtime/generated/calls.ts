// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.
import type { Point } from "./ui-events";

export type AreaInfo = { name: string, position: Point, };

/**
 * Who is told of an entity or a field.
 */
export type Audience = "everyone" | "party" | "owner";

/**
 * An entity is named by the bits of its handle.
 */
export type Call = { "type": "timer", id: number, } | { "type": "entered", entity: number, area: number, } | { "type": "left", entity: number, area: number, } | { "type": "interacted", player: number, with: number, } | { "type": "touched", player: number, with: number, } | { "type": "acted", player: number, action: number, from: [number, number, number], direction: [number, number, number], ticksAgo: number, } | { "type": "hit", entity: number, by: number | null, amount: number, } | { "type": "died", entity: number, by: number | null, } | { "type": "respawned", entity: number, } | { "type": "gone", entity: number, } | { "type": "stopped", entity: number, hasArrived: boolean, } | { "type": "joined", player: number, } | { "type": "leaving", player: number, } | { "type": "partyChanged", player: number, } | { "type": "command", player: number, name: string, text: string, } | { "type": "answered", player: number, dialogue: number, choice: number | null, } | { "type": "message", player: number, index: number, json: string, } | { "type": "settled", promise: number, outcome: Outcome, text: string, } | { "type": "addPlayer", player: number, account: string, party: PartyInfo, } | { "type": "setParty", player: number, party: PartyInfo, } | { "type": "setQueueAside", player: number, } | { "type": "restoreQueue" };

/**
 * What the runtime needs to know of the world and of its own map.
 */
export type Catalogue = { map: string, tickRate: number, 
/**
 * The names of each map's areas.
 */
maps: { [key in string]: Array<string> }, areas: Array<AreaInfo>, kinds: Array<KindInfo>, 
/**
 * The commands that a script cannot have.
 */
commands: Array<string>, actions: Array<string>, items: Array<string>, sounds: Array<string>, effects: Array<string>, data: Schema, messages: { [key in string]: Shape }, };

export type ClipEnding = "fade" | "hold" | "loop";

export type DashChanges = { speed?: number | null, seconds?: number | null, cooldown?: number | null, };

export type EntityCommand = { "put": { place: Place, yaw?: number | null, } } | { "face": number } | { "home": Place } | "remove" | { "label": string | null } | { "prompt": string | null } | { "tint": number | null } | { "freeze": boolean } | { "health": Health } | { "damage": { amount: number, by?: number | null, } } | { "respawn": Place | null } | { "knock": readonly number[] } | { "movement": MovementChanges } | { "play": { clip: number, isUpperBody: boolean, ending: ClipEnding, rate: number, } } | "stopPlaying" | { "attach": Worn } | { "detach": number } | { "walkTo": { to: Point, run: boolean, } } | { "patrol": { stops: Point[], pause: number, run: boolean, } } | { "follow": { target: Who, within: number, distance: number, } } | { "flee": { from: Who, within: number, } } | { "wander": { every: number, rest: number, range: number, } } | "stop" | { "board": { carrier: number, post: Post, } };

/**
 * The answer to an `entityInfo` request.
 */
export type EntityInfo = { name: string, velocity: Point, 
/**
 * In degrees.
 */
yaw: number, label: string | null, prompt: string | null, tint: string | null, carrier: number | null, crew: Array<number>, isSwimming: boolean, isFrozen: boolean, health: Health | null, };

export type Health = { left: number, most: number, };

/**
 * What becomes of a score when the same player submits another.
 */
export type Keep = "best" | "latest" | "sum";

export type KindInfo = { id: string, isTouchable: boolean, fields: Array<string>, clips: Array<string>, bones: Array<string>, 
/**
 * By item: its bone, none if it needs none, or -1 if the model lacks it.
 */
mounts: Array<number | null>, };

export type Leaderboard = { isLowestFirst: boolean, keep: Keep, };

export type MovementChanges = { speed?: number | null, acceleration?: number | null, friction?: number | null, gravity?: number | null, jump?: number | null, airJumps?: number | null, airControl?: number | null, run?: number | null, hasDash?: boolean | null, dash: DashChanges, };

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
export type Post = "deck" | "helm" | "guns";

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

export type ScriptRequest = { "entityInfo": number } | { "hour": null } | { "ground": readonly number[] } | { "all": number | null } | { "nearby": { at: Point, metres: number, kind?: number | null, } } | { "inArea": { area: number, kind?: number | null, } } | { "contains": { area: number, at: Point, entity?: number | null, } } | { "shoot": Ray } | { "spawn": Spawn } | { "travel": { player: number, map: string, arrive?: string | null, } } | { "lock": boolean } | { "command": string } | { "query": { promise: number, query: Query, } } | { "log": string };

/**
 * The type and default of saved data, or of a message. The script runtime's `shapes.ts` checks values against it.
 */
export type Shape = { "type": "flag", initial: boolean, } | { "type": "number", initial: number, } | { "type": "text", initial: string, } | { "type": "list", of: Shape, initial: unknown[], } | { "type": "table", of: Shape, } | { "type": "record", fields: { [key in string]: Shape }, };

export type Spawn = { kind: number, place: Place, name: string, radius: number, yaw?: number | null, owner?: number | null, audience: Audience, };

export type Who = { "kind": number } | { "one": number };

/**
 * One of the world's items, on one of the model's nodes.
 */
export type Worn = { item: number, 
/**
 * With `None`, the item is attached to the figure as a whole.
 */
node: number | null, };
