import type { Core } from "../core/core.js";

/** The columns of a figure's row. `crates/core/wasm` writes them. */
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
export const REVISION = 12;
/** The kind that it is drawn as, which for a player may be an avatar. */
export const LOOK = 13;
/** The id of the ship or the gun that it is aboard, or -1. */
export const CARRIER = 14;
export const ROW_LENGTH = 15;

export const GAITS = ["idle", "walk", "run", "jump", "fall"] as const;

const ENDINGS = ["fade", "hold", "loop"] as const;

/** What scripts have changed about a figure. */
export interface Looks {
  label: string | undefined;
  health: { left: number; most: number } | undefined;
  tint: number | undefined;
  /** `began` is a tick, and `age` is in seconds. */
  performance:
    | { clip: number; began: number; age: number; rate: number; isUpperBody: boolean; ending: (typeof ENDINGS)[number] }
    | undefined;
  /** Each item, and its node or -1. */
  worn: [number, number][];
}

/** The player and all that it sees, read in place from the core's memory. The player's row is the first. */
export class Figures {
  /** Rows lie from `start` up to `end`. After any call into the core, call `followMemory`. */
  numbers: Float64Array = new Float64Array(0);
  start = 0;
  end = 0;
  platformsStart = 0;
  ownName = "";
  /** On the map's clock. */
  seconds = 0;

  constructor(
    private readonly core: Core,
    private readonly memory: WebAssembly.Memory,
  ) {}

  refresh(): void {
    const count = this.core.draw();
    this.start = this.core.rows_address() / Float64Array.BYTES_PER_ELEMENT;
    this.end = this.start + count * ROW_LENGTH;
    this.platformsStart = this.core.platforms_address() / Float64Array.BYTES_PER_ELEMENT;
    this.seconds = this.core.seconds();
    this.followMemory();
  }

  /** -1 if it is not in view. */
  rowOf(id: number): number {
    for (let row = this.start; row < this.end; row += ROW_LENGTH) if (this.numbers[row + ID] === id) return row;
    return -1;
  }

  nameAt(row: number): string {
    const name = row === this.start ? this.ownName : (this.core.name_at(this.numbers[row + PLACE]) ?? "");
    this.followMemory();
    return name;
  }

  looksAt(row: number): Looks {
    this.followMemory();
    const place = this.numbers[row + PLACE];
    const [left, most, tint, clip, began, age, rate, upper, ending, ...worn] = this.core.looks_at(place);
    const label = this.core.label_at(place);
    this.followMemory();
    return {
      label,
      health: most < 0 ? undefined : { left, most },
      tint: tint < 0 ? undefined : tint,
      performance: clip < 0 ? undefined : { clip, began, age, rate, isUpperBody: upper > 0, ending: ENDINGS[ending] },
      worn: Array.from({ length: worn.length / 2 }, (_, index) => [worn[2 * index], worn[2 * index + 1]]),
    };
  }

  /** When the core's memory grows, views of it go empty. */
  followMemory(): void {
    if (this.numbers.length === 0) this.numbers = new Float64Array(this.memory.buffer);
  }
}
