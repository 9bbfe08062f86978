import { ramps, shade } from "../palette.ts";
import { type Bounds, block } from "../props/masonry.ts";
import type { Shape } from "../shape/shape.ts";

/** Palest on top, so that it stands out when seen from above. */
export function plank(bounds: Bounds, light = 0.5): Shape {
  return block(bounds).paint(({ normal }) => shade(ramps.timber, light + 0.2 * normal.y));
}
