import type { Color } from "three";
import { type Triple, times } from "../maths.ts";
import { Shape } from "../shape/shape.ts";
import { sheet } from "./forms.ts";

const PANELS = 5;

/** A tapering flag that hangs from the origin and flies towards +X. */
export function streamer(length: number, height: number, color: Color): Shape {
  const edge = (panel: number, side: number): Triple => {
    const along = panel / PANELS;
    return [along * length, (height / 2) * (side * (1 - 0.9 * along) - 1), 0.09 * length * Math.sin(along * 7)];
  };
  return Shape.join(
    ...times(PANELS, (panel) =>
      sheet([edge(panel, -1), edge(panel + 1, -1), edge(panel + 1, 1), edge(panel, 1)], color),
    ),
  );
}
