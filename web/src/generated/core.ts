// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.

// The columns of a figure's row.
export const PLACE = 0;
export const ID = 1;
export const KIND = 2;
export const X = 3;
export const Y = 4;
export const Z = 5;
export const YAW = 6;
export const PITCH = 7;
export const ROLL = 8;
export const AIM_YAW = 9;
export const AIM_PITCH = 10;
export const THROTTLE = 11;
export const STEERING = 12;
export const GAIT = 13;
export const RATE = 14;
export const DRIFT = 15;
export const REVISION = 16;
export const LOOK = 17;
export const CARRIER = 18;
export const PART = 19;
export const SCALE_X = 20;
export const SCALE_Y = 21;
export const SCALE_Z = 22;
export const HIDDEN = 23;
export const SEATED = 24;
export const SPEED = 25;
export const FIXED = 26;
export const ROW_LENGTH = 27;
export const GAITS = ["idle", "walk", "run", "jump", "fall"] as const;
export const STATIONS = ["off", "deck", "driver", "gunner", "passenger"] as const;
export const PROBE = 72;

export type Channel = "world" | "nearby" | "party" | "private" | "sent" | "emote" | "announcement" | "map" | "team";

export type ChatKind = "joined" | "left" | "notice" | Channel;

export type ClipEnding = "fade" | "hold" | "loop";

export type CoreEvent = { "type": "load", name: string, map: string, levelUrl: string, sceneUrl: string, isReload: boolean, } | { "type": "placed", yaw: number, isArrival: boolean, } | { "type": "uiEvent", slot: string, json: string, } | { "type": "chat", kind: ChatKind, name: string, account: string, text: string, isStaff: boolean, } | { "type": "voice", account: string, name: string, entity: number | null, channel: VoiceChannel, sequence: number, opus: Array<number>, loudness: number, } | { "type": "disconnect", reason: DisconnectReason, message: string, };

export type DisconnectReason = "OtherVersion" | "Malformed" | "TooFast" | "Silent" | "TooSlow" | "Full" | "NoSuchMap" | "Stopping" | "Replaced" | "Kicked" | "Banned" | "Uninvited" | "Unavailable" | "SignedOut" | "Left" | "Crowded" | "Busy" | "Crashed" | "Renamed";

export type FieldState = { index: number, value: boolean | number | string, };

export type Health = { left: number, most: number, };

/**
 * What scripts have changed about a figure.
 */
export type Looks = { label?: string, health?: Health, tint?: number, performance?: PlayingClip, 
/**
 * Each item, and its node or -1.
 */
worn: Array<[number, number]>, hiddenNodes: Array<number>, ropes: Array<RopeEnds>, };

export type PlayingClip = { clip: number, 
/**
 * `began` is a tick, and `age` is in seconds.
 */
began: number, age: number, rate: number, isUpperBody: boolean, ending: ClipEnding, };

/**
 * `from` is in the figure's own space, from its pivot. `to` is measured from the position of `entity`, if there is one.
 */
export type RopeEnds = { from: [number, number, number], entity: number | null, to: [number, number, number], };

export type Stats = { roundTripSeconds: number, snapshots: number, corrections: number, delaySeconds: number, };

export type VoiceChannel = "nearby" | "map" | "party";
