// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.
import type { UiEvent, Point } from "../../../../core/script/runtime/ui-events";

/**
 * Something that has reached a client.
 */
export type ClientEvent = { "type": "load" } | { "type": "placed", map: string, isArrival: boolean, } | { "type": "uiEvent", slot: string, uiEvent: UiEvent, } | { "type": "disconnect", reason: string, };

export type ClientRequest = { "see": [number, number] | null } | { "list": number | null } | { "area": number } | { "portal": string } | { "ground": readonly number[] } | { "stride": { goal: Point, run: boolean, within: number, } } | { "steer": { forward: number, right: number, lift: number, run: boolean, } } | { "drive": Point } | { "lookAt": Point } | { "aimAt": [Point, Point] } | "fire" | "jump" | "dash" | { "press": number } | { "release": number } | { "pointAt": Point | null } | { "reply": { key: number, turn: number, numbers: Array<number>, text: string, } } | "interact" | { "answer": [number, number | null] } | { "say": string } | { "speak": boolean | null } | "hearing" | { "custom": [string, string] } | { "joinParty": string } | "leave" | "loseConnection";

/**
 * One request, as it is sent.
 */
export type Exchange = { url: string, method: string, headers: Array<[string, string]>, body: string | null, };

export type OutsideRequest = { "reply": [string, Reply | null] } | "requests" | { "webhook": { name: string, id: string, body: string, } } | { "delivered": number };

/**
 * What the server has of a player. The data is JSON.
 */
export type PlayerData = { account: string, instance: number, data: string, partyData: string, };

/**
 * What a script calls the places aboard a carrier.
 */
export type Post = "deck" | "helm" | "guns" | "seat";

/**
 * A read of saved data that a map does not hold.
 */
export type Query = { "get": { key: string, } } | { "list": { collection: string, prefix: string, after?: string | null, limit: number, } } | { "top": { board: string, isLowestFirst: boolean, limit: number, } } | { "rank": { key: string, isLowestFirst: boolean, } };

/**
 * The names of its headers are in lower case.
 */
export type Reply = { status: number, headers: Array<[string, string]>, body: string, };

export type Request = "catalogue" | "seconds" | "random" | { "log": string } | { "sharedData": string | null } | { "playerRecord": string } | { "query": Query } | "date" | { "skip": number } | { "outside": OutsideRequest } | { "expectFailure": string } | { "failure": number } | { "restart": { isCrash: boolean, } } | { "hold": boolean } | { "join": { name: string, map?: string | null, party?: string | null, latency: number, } } | { "testClient": [number, ClientRequest] };

/**
 * An entity as one client sees it.
 */
export type Sight = { id: number, kind: number, name: string, position: Point, velocity: Point, carrier: number | null, post: Post | null, height: number, 
/**
 * In degrees.
 */
yaw: number, fields: [number, number | string | boolean][], health: number | null, label: string | null, prompt: string | null, clip: number | null, tint: [number, number, number] | null, hidden: boolean, 
/**
 * How often the client that sees it has been corrected.
 */
corrections: number, items: Array<number>, };
