import type { Point } from "./cues";
import type { Shape } from "./shapes";

/** `src/natives.rs`. An entity is named by its handle, as a number. Each throws if it is refused. */
interface Native {
  catalogue: string;
  documents: string;
  ticks(): number;
  date(): number;
  random(): number;
  /** Of the action being told: from, direction, and ticks ago. */
  aim(): number[];
  wakeAt(tick: number): void;
  /** Asks to be called to flush saved data at the end of the tick. */
  dirty(): void;
  /** -1 if it is gone. */
  kindOf(handle: number): number;
  position(handle: number): [number, number, number];
  field(handle: number, index: number): number | string | boolean;
  setField(handle: number, index: number, value: number | string | boolean): void;
  /** With a handle of -1, to everyone. */
  show(handle: number, slot: string, json: string): void;
  showNear(json: string, x: number, y: number, z: number): void;
  /** Both take and give JSON: an `Order` of `src/orders.rs` and a `Question` of `src/questions.rs`. */
  order(handle: number, json: string): void;
  ask(json: string): string;
}

/** `Catalogue` in `src/program.rs`. */
export interface Catalogue {
  map: string;
  tickRate: number;
  /** The names of each map's areas. */
  maps: Record<string, string[]>;
  areas: { name: string; position: Point }[];
  kinds: KindInfo[];
  actions: string[];
  /** Those that a script cannot have. */
  commands: string[];
  items: string[];
  sounds: string[];
  effects: string[];
  data: Record<"player" | "party" | "map" | "world", Shape>;
  messages: Record<string, Shape>;
}

export interface KindInfo {
  id: string;
  isTouchable: boolean;
  fields: string[];
  clips: string[];
  bones: string[];
  /** By item: its bone, null for none, or -1 if the model lacks it. */
  mounts: (number | null)[];
}

// It is taken off the global object before any of the world's code runs.
const global = globalThis as { holmNative?: Native };
export const native = global.holmNative as Native;
delete global.holmNative;

export const catalogue: Catalogue = JSON.parse(native.catalogue);
export const KIND_NAMES = catalogue.kinds.map((kind) => kind.id);
export const PLAYER_KIND = KIND_NAMES.indexOf("player");

export function ask<Answer>(question: object | string): Answer {
  return JSON.parse(native.ask(JSON.stringify(question)));
}
