import { Vector3 } from "three";
import { times } from "../maths.ts";
import { palette } from "../palette.ts";
import { ellipsoid, loft, polygon } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

const POLE_HEIGHT = 3;
const PANELS = 8;

/** A pole standing on the origin, its flag streaming towards +X. */
export function pennant(): Shape {
  const edge = (panel: number, side: number): Vector3 => {
    const along = panel / PANELS;
    const ripple = Math.sin(along * 8) * Math.sqrt(along);
    return new Vector3(
      along * 2.3,
      POLE_HEIGHT - 0.6 + side * 0.45 * (1 - along) - 0.2 * along + 0.08 * ripple,
      0.22 * ripple,
    );
  };
  const panels = times(PANELS, (panel) => {
    const corners = [edge(panel, -1), edge(panel + 1, -1), edge(panel + 1, 1), edge(panel, 1)];
    const color = panel === 1 ? palette.cream : palette.coral;
    return [polygon(corners, color), polygon(corners.toReversed(), color)];
  });
  const pole = loft(5, [
    [[0, 0, 0], 0.07, palette.bark],
    [[0, POLE_HEIGHT, 0], 0.045],
  ]);
  return Shape.join(
    pole,
    ellipsoid([0.11, 0.11, 0.11], 5, 3, palette.gold).move([0, POLE_HEIGHT, 0]),
    ...panels.flat(),
  );
}
