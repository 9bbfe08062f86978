import { times } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { loft, type Ring } from "../shape/primitives.ts";

const THICKNESS = 0.028;
const HOOK_RADIUS = 0.125;
/** The grip is at the height of the islander's fist, so the foot just clears the ground. */
const FOOT = -0.6;
const HOOK_CENTRE = FOOT + 1.5 - HOOK_RADIUS - THICKNESS;

/** The hook opens towards +Z. */
export function crook(): Model {
  const hook = times(8, (index): Ring => {
    const angle = (index * Math.PI) / 6;
    return [
      [0, HOOK_CENTRE + HOOK_RADIUS * Math.sin(angle), HOOK_RADIUS * (1 - Math.cos(angle))],
      THICKNESS,
      palette.biscuit,
    ];
  });
  const shape = loft(6, [
    [[0, FOOT, 0], 0, palette.leather],
    [[0, FOOT + 0.01, 0], THICKNESS * 0.85],
    [[0, -0.12, 0], THICKNESS, palette.coral],
    [[0, 0.12, 0], THICKNESS, palette.leather],
    ...hook,
    [[0, HOOK_CENTRE - 0.13, 0.215], THICKNESS],
    [[0, HOOK_CENTRE - 0.19, 0.25], THICKNESS * 1.2],
    [[0, HOOK_CENTRE - 0.21, 0.27], 0],
  ]);
  return { shape };
}
