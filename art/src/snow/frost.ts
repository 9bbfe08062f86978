import { ramps, shade } from "../palette.ts";
import type { Shape } from "../shape/shape.ts";

/** Paints snow: white on top and blue beneath, so that its form shows against white ground. */
export function frosted(shape: Shape, light = 0.6): Shape {
  return shape.paint(({ normal }) => shade(ramps.snow, light + 0.45 * normal.y));
}
