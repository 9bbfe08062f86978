import { type Lookup, map, type Vector } from "holm";

export type AreaName = Lookup<"area", string>;

/** No area moves, and each is asked for many times a second for every player. */
const known = new Map<AreaName, Vector>();

export function spot(name: AreaName): Vector {
  if (!known.has(name)) known.set(name, map.area(name).position);
  return known.get(name) as Vector;
}

/** The places that an island's model marks as `NAME_1`, `NAME_2` and so on. */
export function spots(name: string, count: number): Vector[] {
  return Array.from({ length: count }, (_, index) => spot(`${name}_${index + 1}` as AreaName));
}

/** The distance as the chart has it. */
export function flat(a: Vector, b: Vector): number {
  return Math.hypot(a[0] - b[0], a[2] - b[2]);
}

export function clock(seconds: number): string {
  const whole = Math.max(Math.ceil(seconds), 0);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
