import { type Color, Vector3 } from "three";
import type { Pair } from "../maths.ts";
import { palette } from "../palette.ts";
import { oval } from "../shape/decal.ts";
import { polygon } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

/** A skull and crossbones 2 m wide, drawn `lift` clear of each side of the plane z = 0. */
export function jollyRoger(lift: number): Shape {
  const patch = (outline: readonly Pair[], color: Color, layer: number): Shape =>
    polygon(
      outline.map(([x, y]) => new Vector3(x, y, lift * (1 + 0.3 * layer))),
      color,
    );
  const { cream, ink } = palette;
  const bone = Shape.join(
    patch(
      [
        [0, -0.08],
        [0.9, -0.08],
        [0.9, 0.08],
        [0, 0.08],
      ],
      cream,
      0,
    ),
    patch(oval([0.93, 0.09], [0.12, 0.12], 5), cream, 0),
    patch(oval([0.93, -0.09], [0.12, 0.12], 5), cream, 0),
  );
  const front = Shape.join(
    Shape.join(bone.turn([0, 0, 22]), bone.turn([0, 0, -22]))
      .move([0, -0.55, 0])
      .withMirror(),
    patch(oval([0, 0.42], [0.56, 0.52], 10), cream, 1),
    patch(
      [
        [-0.27, -0.3],
        [0.27, -0.3],
        [0.33, 0.1],
        [-0.33, 0.1],
      ],
      cream,
      1,
    ),
    patch(oval([0.22, 0.36], [0.16, 0.17], 6), ink, 2).withMirror(),
    patch(
      [
        [-0.08, 0.04],
        [0.08, 0.04],
        [0, 0.2],
      ],
      ink,
      2,
    ),
    patch(
      [
        [0.07, -0.3],
        [0.11, -0.3],
        [0.11, -0.1],
        [0.07, -0.1],
      ],
      ink,
      2,
    ).withMirror(),
  );
  return Shape.join(front, front.turn([0, 180, 0]));
}
