// The numbers to play with. The tests import them too.
export const PRICES = { crook: 6, boots: 10, dog: 16 };
export type Good = keyof typeof PRICES;

/** How near a sheep lets each of them come, in metres. */
export const REACH = { hands: 4, crook: 6.5, dog: 5 };

export const WORTH = { white: 2, golden: 5 };

export function flockSize(level: number): number {
  return Math.min(1 + 2 * level, 40);
}
