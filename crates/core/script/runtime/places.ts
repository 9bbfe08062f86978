import type * as api from "holm";
import { number, refuse, vector } from "./checks";
import type { Place } from "./generated/calls";
import { ask } from "./native";
import type { Point } from "./ui-events";

/** An entity or an area. */
export abstract class Located {
  abstract get position(): Point;
}

export const areaIndices = new WeakMap<object, number>();

export function spot(place: unknown): Place {
  const area = areaIndices.get(place as object);
  if (area !== undefined) return { area };
  if (place instanceof Located) return { at: place.position };
  const isPlace = Array.isArray(place) && [2, 3].includes(place.length) && place.every(Number.isFinite);
  return isPlace ? { at: place } : refuse("a place", "[x, z], [x, y, z] (all finite), an entity or an area", place);
}

export function point(place: unknown): Point {
  const found = spot(place);
  if ("area" in found) return (place as Located).position;
  return found.at.length === 3 ? (found.at as Point) : ask({ ground: found.at });
}

/** Checks a colour, and returns it as `#rrggbb`. */
export function colour(value: unknown): string {
  const found = typeof value === "string" ? ask<string | null>({ colour: value.slice(0, 100).toWellFormed() }) : null;
  return found ?? refuse("a colour", 'like "#d94f30" or "gold"', value);
}

export const vec: api.Vectors = {
  add: (a, b) => combine(a, b, 1),
  sub: (a, b) => combine(a, b, -1),
  scale: (a, factor) => combine([0, 0, 0], a, number(factor, "the factor")),
  distance: (a, b) => Math.hypot(...combine(a, b, -1)),
  direction: (from, to) => vec.scale(vec.sub(to, from), 1 / Math.max(vec.distance(from, to), 1e-9)),
  yaw(direction) {
    const [x, , z] = vector(direction, "the direction");
    return (Math.atan2(x, z) * 180) / Math.PI;
  },
  ahead(yaw) {
    const radians = (number(yaw, "the yaw") * Math.PI) / 180;
    return [Math.sin(radians), 0, Math.cos(radians)];
  },
};

function combine(first: Point, second: Point, factor: number): Point {
  const [a, b] = [vector(first, "a vector"), vector(second, "a vector")];
  return [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];
}
