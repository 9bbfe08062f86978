// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.
export type Point = readonly [number, number, number];
export type Role = "player" | "moderator" | "owner";

export type AreaOutline = { name: string, at: Point, size: [number, number], radius: number, 
/**
 * In radians.
 */
turn: number, 
/**
 * It is null if the area has no top.
 */
height: number | null, };

export type Channel = "world" | "nearby" | "party" | "private" | "sent" | "emote" | "announcement" | "map" | "team";

export type ListedPlayer = { account: number, name: string, map: string, role: Role, isBlocked: boolean, };

export type PartyMember = { number: number, name: string, map: string, };

export type ServerUiEvent = { "type": "party", code: string, you: number, leader: number | null, most: number, members: Array<PartyMember>, isGuest: boolean, } | { "type": "volley", kind: number, by: number, battery: number, projectiles: Array<[number, number, number, number, number, number, number]>, } | { "type": "impact", projectile: number, kind: number, on: Surface, at: Point, } | { "type": "partyPositions", positions: Array<[number, number, number]>, } | { "type": "role", role: Role, } | { "type": "channels", channels: Array<Channel>, } | { "type": "voice", hasParty: boolean, refusal: string | null, } | { "type": "progress" } | { "type": "players", total: number, players: Array<ListedPlayer>, } | { "type": "saving", isFailing: boolean, } | { "type": "farewell", text: string, } | { "type": "invitation", from: string, code: string, } | { "type": "problems", problems: Array<string>, } | { "type": "failure", text: string, } | { "type": "areas", areas: Array<AreaOutline>, } | { "type": "paths", paths: Point[][], } | { "type": "replay", runs: Array<[string, number]>, run: number, tick: number, rate: number, players: [string, Point][], };

export type Surface = "water" | "land" | "body";
