import { cyclic } from "./maths.ts";

/** A seeded linear congruential generator, so every run makes the same files. */
export class Random {
  constructor(private state: number) {}

  readonly next = (): number => {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  };

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  spread(reach: number): number {
    return this.between(-reach, reach);
  }

  pick<T>(items: readonly T[]): T {
    return cyclic(items, Math.floor(this.next() * items.length));
  }
}
