import type * as api from "holm";
import { number, optional, options } from "./checks";
import { colour, vec } from "./places";

const INNER_SHARE = 0.7;

/** Checks a light, and returns it as `LightInfo` in the page has it. Without a place, it is in the middle of its entity. */
export function describeLight(given: api.Light): object {
  const it = options(given, "colour", "intensity", "range", "angle", "direction", "offset", "flicker");
  const outer = optional(it.angle, (angle) => (number(angle, "`angle`", 1, 179) * Math.PI) / 360);
  const metres = (way: api.Vector, what: string): number[] =>
    vec.scale(way, 1).map((part) => number(part, what, -100, 100));
  return {
    at: optional(it.offset, (offset) => metres(offset, "`offset`")),
    direction: metres(it.direction ?? [0, 0, 1], "`direction`"),
    colour: colour(it.colour ?? "#ffdcb0"),
    intensity: number(it.intensity ?? 10, "`intensity`", 0, 100_000),
    range: optional(it.range, (range) => number(range, "`range`", 0.1, 60)) ?? null,
    cone: outer === undefined ? null : [outer * INNER_SHARE, outer],
    flicker: number(it.flicker ?? 0, "`flicker`", 0, 1),
  };
}
