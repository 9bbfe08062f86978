const TURN = 2 * Math.PI;

/** The shorter way round from one angle to another. */
export function turnBetween(from: number, to: number): number {
  return to - from - TURN * Math.round((to - from) / TURN);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}
