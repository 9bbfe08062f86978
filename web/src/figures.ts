import type { Core } from "../core/core.js";
import { ID, type Looks, PLACE, ROW_LENGTH } from "./generated/core";
import type { LightInfo } from "./scene";

export * from "./generated/core";

/** The player and all that it sees, read in place from the core's memory. The player's row is the first. */
export class Figures {
  /** Rows lie from `start` up to `end`. After any call into the core, call `followMemory`. */
  numbers: Float64Array = new Float64Array(0);
  start = 0;
  end = 0;
  platformsStart = 0;
  ownName = "";
  /** The time on the map's clock. */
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

  /** Returns where an entity's row starts, or -1 if it is not in view. */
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
    const looks = JSON.parse(this.core.looks_at(this.numbers[row + PLACE]));
    this.followMemory();
    return looks;
  }

  /** Returns the lights that a script has given it, if any. They may have no place. */
  lightsAt(row: number): Partial<LightInfo>[] | undefined {
    const json = this.core.lights_at(this.numbers[row + PLACE]);
    this.followMemory();
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** Renews the view of the core's memory, since a view goes empty when that memory grows. */
  followMemory(): void {
    if (this.numbers.length === 0) this.numbers = new Float64Array(this.memory.buffer);
  }
}
