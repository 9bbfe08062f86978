import { type Color, Vector3 } from "three";
import { ease, TAU, type Triple, times } from "../maths.ts";
import { mix, palette } from "../palette.ts";
import { loft, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

/** A point on an upright oval round the head; bearing 0 is the face. */
export function around(degrees: number, radius: number, height: number): Vector3 {
  const angle = (TAU * degrees) / 360;
  return new Vector3(Math.sin(angle) * radius, height, Math.cos(angle) * radius * 0.92);
}

/** A ridged, pointed lock that hangs from under the hat. */
export function lock([bearing, radius, height]: Triple, halfWidth: number, tip: Triple): Shape {
  const left = around(bearing - halfWidth, radius, height);
  const right = around(bearing + halfWidth, radius, height);
  const end = around(...tip);
  const ridge = around((bearing * 2 + tip[0]) / 3, Math.max(radius, tip[1]) + 0.022, (height * 3 + tip[2] * 2) / 5);
  return stitch(
    [
      [left, end, right],
      [ridge, ridge, ridge],
    ],
    [palette.hair],
  );
}

/** Closes the back of the skull, up to the hat. */
export function mop(): Shape {
  return loft(
    12,
    [
      [
        [0, 1.15, -0.06],
        [0.17, 0.14],
      ],
      [
        [0, 1.24, -0.04],
        [0.268, 0.222],
      ],
      [
        [0, 1.36, -0.02],
        [0.285, 0.25],
      ],
      [
        [0, 1.41, -0.02],
        [0.25, 0.19],
      ],
    ],
    { axis: [0, 1, 0] },
  ).keep((face) => face.every(({ position }) => position.z < 0));
}

/** Paints hair lighter towards the top. */
export function sunlit(hair: Shape, color: Color, sun: Color): Shape {
  return hair.paint(({ position }) => mix(sun, color, ease(position.y, 1.45, 1.15)));
}

export function tousledHair(): Shape {
  const fringe = [
    lock([-40, 0.252, 1.51], 22, [-54, 0.28, 1.375]),
    lock([-12, 0.245, 1.535], 22, [-30, 0.272, 1.425]),
    lock([14, 0.245, 1.535], 24, [0, 0.272, 1.4]),
    lock([40, 0.252, 1.51], 22, [50, 0.278, 1.39]),
  ];
  const sideburn = lock([72, 0.258, 1.475], 30, [74, 0.282, 1.3]);
  const nape = times(3, (index) =>
    lock([112 + index * 28, 0.284, 1.37], 22, [110 + index * 28, 0.29, 1.19 - index * 0.022]),
  );
  const hair = Shape.join(mop(), ...fringe, Shape.join(sideburn, ...nape).withMirror());
  return sunlit(hair, palette.hair, palette.hairSun).bind("Head");
}
