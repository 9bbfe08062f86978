import type { Vector3 } from "three";
import { cyclic, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette, ramps, shade } from "../palette.ts";
import { circle, ellipsoid, hull, stitch } from "../shape/primitives.ts";
import { normalOf, Shape } from "../shape/shape.ts";

const CROWN_POINTS = 6;

export function gem(): Model {
  const staggered = (radius: number, y: number): Vector3[] => circle(16, radius, y).filter((_, index) => index % 2);
  const cut = hull([...circle(1, 0, 0), ...staggered(0.3, 0.38), ...staggered(0.3, 0.42), ...circle(8, 0.19, 0.6)]);
  // Matte shading cannot glint, so the glints are painted on.
  const shape = cut.paint(({ position }, face) => {
    const { x, y, z } = normalOf(face);
    const glint = Math.sin(3 * Math.atan2(x, z) + 5 * y) * Math.hypot(x, z);
    return mix(palette.ruby, palette.white, 0.28 * glint + 0.55 * position.y ** 2);
  });
  return { glows: [{ name: "Gem", shape, light: palette.ruby.clone().multiplyScalar(0.3) }] };
}

export function crown(): Model {
  const sides = CROWN_POINTS * 2;
  const zigzag = (inset: number): Vector3[] =>
    times(sides, (side) =>
      cyclic(side % 2 ? circle(sides, 0.22 - inset, 0.12) : circle(sides, 0.25 - inset, 0.24), side),
    );
  const foot = circle(sides, 0.215, 0);
  const loops = [
    foot,
    circle(sides, 0.222, 0.045),
    circle(sides, 0.205, 0.055),
    zigzag(0),
    zigzag(0.025),
    circle(sides, 0.18, 0),
    foot,
  ];
  const band = stitch(loops, [palette.gold]).paint(({ position }) => shade(ramps.gold, 0.45 + 2 * position.y));
  const ornaments = times(CROWN_POINTS, (index) =>
    Shape.join(
      ellipsoid([0.028, 0.028, 0.028], 5, 3, palette.goldSun).move([0, 0.25, 0.24]),
      ellipsoid([0.03, 0.04, 0.02], 4, 2, index % 2 ? palette.aqua : palette.ruby).move([0, 0.11, 0.217]),
    ).turn([0, (360 * index) / CROWN_POINTS, 0]),
  );
  // A little light of its own keeps gold from going brown in shade.
  return {
    glows: [{ name: "Gold", shape: Shape.join(band, ...ornaments), light: palette.gold.clone().multiplyScalar(0.15) }],
  };
}
