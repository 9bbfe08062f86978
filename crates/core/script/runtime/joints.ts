import type * as api from "holm";
import { choice, number, optional, options, refuse, vector } from "./checks";
import { assertUnrestrained } from "./jobs";
import { ask } from "./native";
import type { Point } from "./ui-events";

const TYPES = ["hinge", "slider", "rope", "spring"] as const;
const OPTIONS = {
  hinge: ["at", "axis", "limits", "speed"],
  slider: ["axis", "limits", "speed"],
  rope: ["at", "length"],
  spring: ["at", "length", "stiffness", "damping"],
} as const;

/** Joins a body to the entity `other`, or without one to `place`. */
export function join(entity: number, other: number | undefined, place: Point, given: api.Joint): api.Cancel {
  assertUnrestrained();
  const kind = TYPES[choice(given?.type, "type of joint", TYPES)];
  const { at, axis = [0, 1, 0], limits, speed, length, stiffness, damping } = options(given, "type", ...OPTIONS[kind]);
  const joint = ask<number>({
    join: {
      entity,
      other,
      place,
      kind,
      at: optional(at, (it) => vector(it, "`at`")),
      axis: vector(axis, "`axis`"),
      limits: optional(limits, (it) => range(it, kind === "hinge" ? 180 : 10_000)),
      speed: optional(speed, (it) => number(it, "`speed`", -3600, 3600)),
      length: optional(length, (it) => number(it, "`length`", 0, 10_000)),
      stiffness: optional(stiffness, (it) => number(it, "`stiffness`", 0, 1e9)),
      damping: optional(damping, (it) => number(it, "`damping`", 0, 1e9)),
    },
  });
  return () => {
    assertUnrestrained();
    ask({ breakJoint: joint });
  };
}

function range(given: unknown, most: number): [number, number] {
  if (!Array.isArray(given) || given.length !== 2 || given[0] > given[1]) refuse("`limits`", "[least, most]", given);
  return [number(given[0], "a limit", -most, most), number(given[1], "a limit", -most, most)];
}
