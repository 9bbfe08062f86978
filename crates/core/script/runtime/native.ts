import type { Catalogue, InstanceInfo, ScriptRequest } from "./generated/calls";
import type { Point } from "./ui-events";

/** Stands for a list, a record or a table within saved data. */
export type Cursor = { readonly isCursor: true };
type Scalar = number | string | boolean;

/** `src/data/natives.rs` implements these. In a value's JSON, a number in place of a list or an object indexes `parts`. */
interface DataNative {
  open(key: string): Cursor;
  openField(parent: Cursor, key: string): Cursor;
  openItem(list: Cursor, index: number): Cursor;
  /** Returns false if what is at that index is only a copy of the item. */
  moveTo(item: Cursor, index: number): boolean;
  /** Call before the cursor's value is replaced or removed. */
  detach(cursor: Cursor): void;
  /** Both give a number that identifies a list or an object, and undefined for what is absent. */
  getField(cursor: Cursor, key: string): Scalar | undefined;
  getItem(list: Cursor, index: number): Scalar | undefined;
  length(list: Cursor): number;
  keys(table: Cursor): string[];
  /** Gives the handler the steps to save this many items. */
  allowFor(items: number): void;
  putField(cursor: Cursor, key: string, json: string | undefined, parts: Cursor[]): void;
  splice(list: Cursor, from: number, to: number, json: string, parts: Cursor[]): void;
  erase(key: string): void;
  /** Keeps a player's document in the room until this handler's transaction has been decided. */
  retain(key: string): void;
  /** Returns whether the update's function is to run now. If so, `endUpdate` follows. */
  addUpdate(promise: number, key: string): boolean;
  endUpdate(hasThrown: boolean): void;
}

/** `src/natives.rs` implements these. An entity is named by its handle, as a number. Each throws if it is refused. */
interface Native extends DataNative {
  catalogue: string;
  instance: string;
  ticks(): number;
  date(): number;
  random(): number;
  setTimer(id: number, ticks: number, repeats: boolean): void;
  clearTimer(id: number): void;
  /** Ties a promise to the running handler's transaction. */
  addPromise(id: number, isEffect: boolean): void;
  /** Charges a continuation with the steps that its handler has used. */
  carry(steps: number): void;
  /** Returns the index of the entity's kind, or -1 if the entity is gone. */
  kindOf(handle: number): number;
  position(handle: number): [number, number, number];
  field(handle: number, index: number): number | string | boolean;
  setField(handle: number, index: number, value: number | string | boolean): void;
  /** Shows a UI event once the handler's transaction has committed. A handle of -1 means everyone. */
  show(handle: number, slot: string, json: string | undefined, ...near: [Point] | []): void;
  /** Both take and give JSON: an `EntityCommand`, and a `ScriptRequest` with its answer. */
  command(handle: number, json: string): void;
  ask(json: string): string;
}

// These are taken off the global object before any of the world's code runs. Weak references would show a script the
// timing of the garbage collector.
const global = globalThis as { holmNative?: Native; WeakRef?: unknown; FinalizationRegistry?: unknown };
export const native = global.holmNative as Native;
export const Weak = WeakRef;
delete global.holmNative;
delete global.WeakRef;
delete global.FinalizationRegistry;

export const catalogue: Catalogue = JSON.parse(native.catalogue);
export const instanceInfo: InstanceInfo = JSON.parse(native.instance);
export const KIND_NAMES = catalogue.kinds.map((kind) => kind.id);
export const PLAYER_KIND = KIND_NAMES.indexOf("player");

export function ask<Answer>(request: ScriptRequest): Answer {
  return JSON.parse(native.ask(JSON.stringify(request)));
}
