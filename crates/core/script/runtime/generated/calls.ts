// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.
import type { Point } from "./ui-events";

export type AreaInfo = { name: string, position: Point, tags: Array<string>, };

/**
 * Who is told of an entity or a field.
 */
export type Audience = "everyone" | "party" | "owner";

/**
 * A message from one map to others.
 */
export type Broadcast = { name: string, json: string, 
/**
 * The sender's map, and the id of its instance.
 */
from: [string, string], 
/**
 * Each of these narrows down who gets it.
 */
map: string | null, instance: string | null, };

/**
 * An entity is named by the bits of its handle.
 */
export type Call = { "type": "timer", id: number, } | { "type": "entered", entity: number, area: number, } | { "type": "left", entity: number, area: number, } | { "type": "interacted", player: number, with: number, } | { "type": "touched", player: number, with: number, } | { "type": "boarded", player: number, carrier: number, } | { "type": "alighted", player: number, carrier: number, } | { "type": "acted", player: number, action: number, from: [number, number, number], direction: [number, number, number], ticksAgo: number, 
/**
 * Where the ray through their pointer starts, and its direction.
 */
pointer: [[number, number, number], [number, number, number]] | null, isDown: boolean, } | { "type": "disconnected", player: number, isAway: boolean, } | { "type": "pressed", player: number, key: number, turn: number, numbers: Array<number>, text: string, } | { "type": "noticed", notice: Notice, } | { "type": "hit", entity: number, by: number | null, amount: number, } | { "type": "died", entity: number, by: number | null, } | { "type": "respawned", entity: number, } | { "type": "gone", entity: number, } | { "type": "collided", entity: number, other: number | null, point: [number, number, number], speed: number, } | { "type": "fell", entity: number, } | { "type": "stopped", entity: number, hasArrived: boolean, } | { "type": "joined", player: number, } | { "type": "leaving", player: number, } | { "type": "partyChanged", player: number, } | { "type": "command", player: number, name: string, text: string, } | { "type": "answered", player: number, dialogue: number, choice: number | null, } | { "type": "message", player: number, index: number, json: string, } | { "type": "settled", promise: number, outcome: Outcome, text: string, } | { "type": "addPlayer", player: number, account: string, party: PartyInfo, team: string, isSpectator: boolean, } | { "type": "setParty", player: number, party: PartyInfo, } | { "type": "setQueueAside", player: number, } | { "type": "restoreQueue" };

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
names: Array<string>, signs: Array<string>, 
/**
 * The nodes of each model that the map's named scenery has, and by part which of those it has.
 */
partNodes: Array<Array<string>>, partModels: Array<number | null>, 
/**
 * The commands that a script cannot have.
 */
commands: Array<string>, actions: Array<string>, 
/**
 * For each action that repeats while it is held, its cooldown.
 */
repeats: Array<number | null>, items: Array<string>, sounds: Array<string>, effects: Array<string>, data: Schema, messages: { [key in string]: Shape }, params: Shape, pictures: Array<string>, queues: { [key in string]: QueueInfo }, 
/**
 * The origins that `fetch` may reach.
 */
hosts: Array<string>, secrets: Array<string>, 
/**
 * The map that takes each webhook.
 */
webhooks: { [key in string]: string }, };

export type ClipEnding = "fade" | "hold" | "loop";

export type DashChanges = { speed?: number | null, seconds?: number | null, cooldown?: number | null, };

export type EntityCommand = { "put": { place: Place, yaw?: number | null, } } | { "face": number } | { "home": { place: Place, yaw?: number | null, } } | "remove" | { "label": string | null } | { "prompt": string | null } | { "lights": string | null } | { "tint": number | null } | { "freeze": boolean } | { "spectate": boolean } | { "rotation": Point } | { "scale": Point } | { "visible": boolean } | { "solid": boolean } | { "node": { node: number, isHidden: boolean, } } | { "attachTo": { parent: number, place: [Point, Point] | null, } } | "release" | { "push": { impulse: Point, at: Point | null, } } | { "health": Health } | { "damage": { amount: number, by?: number | null, } } | { "respawn": Place | null } | { "knock": readonly number[] } | { "movement": MovementChanges } | { "play": { clip: number, isUpperBody: boolean, ending: ClipEnding, rate: number, } } | "stopPlaying" | { "attach": Worn } | { "detach": number } | { "walkTo": { to: Point, run: boolean, } } | { "patrol": { stops: Point[], pause: number, run: boolean, } } | { "follow": { target: Who, within: number, distance: number, } } | { "flee": { from: Who, within: number, } } | { "wander": { every: number, rest: number, range: number, } } | "stop" | { "board": { carrier: number, post: Post, } };

/**
 * The answer to an `entityInfo` request.
 */
export type EntityInfo = { name: string, velocity: Point, 
/**
 * In degrees.
 */
yaw: number, rotation: Point, scale: Point, tags: Array<string>, part: number | null, parent: number | null, isVisible: boolean, isSolid: boolean, label: string | null, prompt: string | null, tint: string | null, carrier: number | null, post: Post | null, crew: Array<number>, isSwimming: boolean, isFrozen: boolean, health: Health | null, };

export type Fetch = { url: string, method: string, headers: Array<[string, string]>, body: string | null, 
/**
 * Each pair is a text that stands for a secret in the other fields, and that secret's name.
 */
secrets: Array<[string, string]>, };

export type Fit = { kind: number, at: Point, 
/**
 * In degrees.
 */
yaw: number, 
/**
 * The player whose private entities are in the way too.
 */
player?: number | null, };

export type Fitted = { position: Point, size: Point, fits: boolean, };

export type Glide = { entity: number, 
/**
 * A position, or degrees if it `is_turn`.
 */
to: Point, isTurn: boolean, seconds: number, ease: boolean, };

export type Health = { left: number, most: number, };

export type InstanceFilter = { map: string | null, code: string | null, key: string | null, limit: number, };

/**
 * Recordings hold this as JSON, so a field is never renamed.
 */
export type InstanceInfo = { id: string, code: string, 
/**
 * What its data and entities are saved under. It is empty for a map's only instance, and none if nothing can be saved.
 */
key: string | null, 
/**
 * This is JSON, or empty for the defaults.
 */
params: string, 
/**
 * How many players were sent to it when it was started.
 */
size: number, queue: string | null, mode: string, };

/**
 * A hinge's limits and speed are in degrees.
 */
export type Join = { entity: number, 
/**
 * The other end is this entity, or else the place.
 */
other?: number | null, place: Point, kind: JoinKind, at: Point | undefined, axis: Point, limits?: [number, number] | null, speed?: number | null, length?: number | null, stiffness?: number | null, damping?: number | null, };

export type JoinKind = "hinge" | "slider" | "rope" | "spring";

export type Journey = { 
/**
 * Each with their team, which may be empty.
 */
players: Array<[number, string]>, map: string, area: string | null, target: Target, 
/**
 * The JSON for an instance that has to be started.
 */
params: string, isSpectating: boolean, };

/**
 * What becomes of a score when the same player submits another.
 */
export type Keep = "best" | "latest" | "sum";

export type KindInfo = { id: string, isTouchable: boolean, isScenery: boolean, isSaved: boolean, 
/**
 * Whether it moves only when a script moves it.
 */
isFixture: boolean, 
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
 * Something from outside the map that a script hears of. Recordings hold this as JSON, so a field is never renamed.
 */
export type Notice = { "broadcast": Broadcast } | { "webhook": { call: number, name: string, id: string, body: string, } };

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
 * A read of saved data that a map does not hold.
 */
export type Query = { "get": { key: string, } } | { "list": { collection: string, prefix: string, after?: string | null, limit: number, } } | { "top": { board: string, isLowestFirst: boolean, limit: number, } } | { "rank": { key: string, isLowestFirst: boolean, } };

/**
 * How a queue forms its matches.
 */
export type QueueInfo = { map: string, size: number, 
/**
 * After `wait` seconds, a match starts with as few players as this.
 */
minSize: number, wait: number, teams: Array<string>, 
/**
 * How far apart the ratings in a match may be at first, and how much that grows in each second of waiting.
 */
ratingRange: number, ratingGrowth: number, fillsSeats: boolean, };

export type Ray = { from: Point, direction: Point, ticksAgo: number, reach: number, radius: number, kind?: number | null, shooter?: number | null, ignore?: number | null, };

/**
 * The answer to a shot that hits something.
 */
export type RayHit = { entity: number | null, point: Point, normal: Point, distance: number, };

export type Schema = { player: Shape, party: Shape, map: Shape, instance: Shape, world: Shape, 
/**
 * The shape of the entries of each collection.
 */
collections: { [key in string]: Shape }, leaderboards: { [key in string]: Leaderboard }, };

export type ScriptRequest = { "entityInfo": number } | { "hour": null } | { "ground": readonly number[] } | { "all": number | null } | { "nearby": { at: Point, metres: number, kind?: number | null, } } | { "inArea": { area: number, kind?: number | null, } } | { "contains": { area: number, at: Point, entity?: number | null, } } | { "shoot": Ray } | { "spawn": Spawn } | { "launch": Launch } | { "glide": Glide } | { "join": Join } | { "breakJoint": number } | { "hearCollisions": number } | { "find": string } | { "tagged": string } | { "movedArea": number } | { "attachArea": { area: number, to: [number, Point] | null, } } | { "colour": string } | { "travel": { player: number, map: string, arrive?: string | null, } } | { "lock": boolean } | { "command": string } | { "query": { promise: number, query: Query, } } | { "server": { promise: number | null, request: ServerRequest, } } | { "isShown": { player: number, slot: string, key: number, } } | { "fit": Fit } | { "outline": number } | { "log": string };

/**
 * A player is named by the bits of their handle.
 */
export type ServerRequest = { "fetch": Fetch } | { "travel": Journey } | { "queue": { players: Array<number>, queue: string, mode: string, rating: number, } } | { "leaveQueue": number } | { "instances": InstanceFilter } | { "send": Broadcast } | { "listen": string } | { "label": string } | { "team": { player: number, team: string, } } | { "voice": { player: number, rules: VoiceRules, } } | { "endWebhook": { call: number, hasSucceeded: boolean, } };

/**
 * The type and default of saved data, or of a message. The script runtime's `shapes.ts` checks values against it.
 */
export type Shape = { "type": "flag", initial: boolean, } | { "type": "number", initial: number, } | { "type": "text", initial: string, } | { "type": "list", of: Shape, initial: unknown[], } | { "type": "table", of: Shape, } | { "type": "record", fields: { [key in string]: Shape }, };

export type Spawn = { kind: number, place: Place, name: string, tags: Array<string>, radius: number, yaw?: number | null, owner?: number | null, audience: Audience, };

/**
 * Which instance of its map a journey leads to.
 */
export type Target = "usual" | "fresh" | { "key": string } | { "id": string };

/**
 * Whom a player's voice reaches, and whom they hear.
 */
export type VoiceRules = { room: string, 
/**
 * The other rooms that they hear.
 */
hears: Array<string>, 
/**
 * In metres. With none, their voice carries across the map.
 */
range: number | null, 
/**
 * Whether every room hears them, at any distance.
 */
isOnStage: boolean, isMuted: boolean, };

export type Who = { "kind": number } | { "one": number };

/**
 * One of the world's items, on one of the model's nodes.
 */
export type Worn = { item: number, 
/**
 * With `None`, the item is attached to the figure as a whole.
 */
node: number | null, };
