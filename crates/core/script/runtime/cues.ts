/** What the server tells a page to show or play. The page and the test runner read these same types. */
export type Cue =
  | { type: "clear" }
  | { type: "toast"; text: string; seconds: number }
  | { type: "say"; text: string }
  | { type: "objective"; text: string }
  | { type: "counter"; label: string; value: number | string }
  | { type: "bar"; label: string; value: number; max: number; colour?: string }
  | { type: "marker"; label: string; at: Point; entity?: number; colour?: string }
  | { type: "scoreboard"; title: string; rows: (string | number)[][] }
  | { type: "dialogue"; id: number; speaker?: string; text: string; choices: string[] }
  | { type: "sound"; name: string; at?: Point; volume: number; pitch: number }
  | { type: "effect"; name: string; at: Point; to?: Point; colour?: string }
  | { type: "camera"; camera: CameraSetting }
  | { type: "message"; name: string; message: unknown }
  // The rest come from the server itself.
  | {
      type: "party";
      code: string;
      you: number;
      leader: number | null;
      most: number;
      members: PartyMember[];
      isGuest: boolean;
    }
  /** Each ball as its id, its place and its velocity. */
  | { type: "volley"; kind: number; by: number; battery: number; balls: number[][] }
  | { type: "impact"; ball: number; kind: number; on: "water" | "land" | "body"; at: Point }
  /** Each as its id, X and Z. */
  | { type: "mates"; mates: [number, number, number][] }
  | { type: "standing"; role: Role }
  /** Something of this player's has been saved. */
  | { type: "progress" }
  | { type: "players"; total: number; players: Listed[] }
  | { type: "saving"; isFailing: boolean }
  | { type: "farewell"; text: string }
  | { type: "invitation"; from: string; code: string }
  | { type: "problems"; problems: string[] }
  | { type: "failure"; text: string }
  | { type: "areas"; areas: AreaOutline[] }
  | { type: "paths"; paths: Point[][] }
  /** Each run is a map and its length in ticks. */
  | { type: "replay"; runs: [string, number][]; run: number; tick: number; rate: number; players: [string, Point][] };

export type Point = readonly [number, number, number];

export interface AreaOutline {
  name: string;
  at: Point;
  size: [number, number];
  radius: number;
  /** In radians. */
  turn: number;
  /** Null if it has no top. */
  height: number | null;
}

export type Role = "player" | "moderator" | "owner";

export interface Listed {
  account: number;
  name: string;
  map: string;
  role: Role;
  isBlocked: boolean;
}

export interface PartyMember {
  number: number;
  name: string;
  map: string;
}

/** Angles are in degrees. */
export interface CameraSetting {
  mode: "third_person" | "first_person" | "top_down" | "fixed" | "side";
  distance?: number;
  pitch?: number;
  yaw?: number;
  at?: Point;
  lookAt?: Point;
}
