import type { Core } from "../core/core.js";

/** The columns of a figure's row. `crates/wasm` writes them. */
export const PLACE = 0;
export const ID = 1;
export const KIND = 2;
export const X = 3;
export const Y = 4;
export const Z = 5;
export const YAW = 6;
export const HEAD_YAW = 7;
export const HEAD_PITCH = 8;
export const GAIT = 9;
export const RATE = 10;
export const DRIFT = 11;
export const ROW_LENGTH = 12;

export const GAITS = ["idle", "walk", "run", "jump", "fall"] as const;

/** The player and all that it sees, read in place from the core's memory. The player's row is the first. */
export class Figures {
  /** Rows lie from `start` up to `end`. After any call into the core, call `followMemory`. */
  numbers: Float64Array = new Float64Array(0);
  start = 0;
  end = 0;
  ownName = "";

  constructor(
    private readonly core: Core,
    private readonly memory: WebAssembly.Memory,
  ) {}

  refresh(): void {
    const count = this.core.draw();
    this.start = this.core.rows_address() / Float64Array.BYTES_PER_ELEMENT;
    this.end = this.start + count * ROW_LENGTH;
    this.followMemory();
  }

  nameAt(row: number): string {
    const name = row === this.start ? this.ownName : (this.core.name_at(this.numbers[row + PLACE]) ?? "");
    this.followMemory();
    return name;
  }

  /** When the core's memory grows, views of it go empty. */
  followMemory(): void {
    if (this.numbers.length === 0) this.numbers = new Float64Array(this.memory.buffer);
  }
}
