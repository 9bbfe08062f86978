import type { Point, ServerUiEvent } from "./generated/ui-events";

export type { AreaOutline, ListedPlayer as Listed, Point, Role } from "./generated/ui-events";

/** What a script or the server tells a page to show or play. The page and the test runner read these same types. */
export type UiEvent =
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
  | ServerUiEvent;

/** Angles are in degrees. */
export interface CameraSetting {
  mode: "third_person" | "first_person" | "top_down" | "fixed" | "side";
  distance?: number;
  pitch?: number;
  yaw?: number;
  at?: Point;
  lookAt?: Point;
}
