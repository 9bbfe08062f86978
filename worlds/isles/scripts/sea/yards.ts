// Where the shipwrights are: on the quay, and in four yards out at sea.
import type { Player, Vector } from "holm";
import { type AreaName, flat, spot } from "./places";
import { GOODS, type Good } from "./wares";

export interface Yard {
  at: Vector;
  /** The cargo that it pays double for. */
  wants?: Good;
}

const TRADING_METRES = 45;

export const YARDS: Yard[] = [
  { at: spot("yard_quay") },
  ...GOODS.map((good) => ({ at: spot(`yard_${good.id}` as AreaName), wants: good })),
];

export function yardWithin({ position }: Player, metres = TRADING_METRES): Yard | undefined {
  const near = YARDS.filter(({ at }) => flat(at, position) < metres);
  return near.sort((a, b) => flat(a.at, position) - flat(b.at, position))[0];
}
