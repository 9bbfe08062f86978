import { CatmullRomCurve3, type Color, Vector3 } from "three";
import stops from "../../../worlds/karts/scripts/stops.json" with { type: "json" };
import { cyclic, type Pair, times } from "../maths.ts";
import type { Model, Part } from "../model.ts";
import { mix, palette } from "../palette.ts";
import { cushion, hull, polygon } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { bothWays, chequers, chevron, lathe, panel, patch, pillar, slab, stripedPole } from "./pieces.ts";

function wheel(name: string, x: number, z: number, radius: number, width: number): Part {
  const half = width / 2;
  const tyre = lathe(10, [
    [0, -half, palette.goldSun],
    [radius * 0.5, -half, palette.soot],
    [radius * 0.85, -half, palette.soot],
    [radius, -half * 0.6, palette.soot],
    [radius, half * 0.6, palette.soot],
    [radius * 0.85, half, palette.soot],
    [radius * 0.5, half, palette.goldSun],
    [0, half, palette.goldSun],
  ]);
  // A spoke across the hub shows that the wheel turns.
  const spoke = pillar(radius, width + 0.02, 0.06, palette.iron).move([0, -half - 0.01, 0]);
  return { name, origin: [x, radius, z], shape: Shape.join(tyre, spoke).turn([0, 0, 90]).move([x, radius, z]) };
}

/** It is 2.2 m long. The driver sits at (0, 0.3, -0.25). */
export function kart(): Model {
  const section = (x: number, low: number, high: number, z: number): Vector3[] =>
    [-x, x].flatMap((side) => [
      new Vector3(side, low, z),
      new Vector3(side, high - 0.07, z),
      new Vector3(side * 0.6, high, z),
    ]);
  const nose = hull([...section(0.36, 0.15, 0.62, 0.28), ...section(0.28, 0.15, 0.34, 1.02)]);
  const pods = cushion([0.28, 0.3, 0.8], 0.07).move([0.46, 0.3, -0.02]).withMirror();
  const wing = pillar(1.3, 0.06, 0.3, palette.tint).turn([12, 0, 0]).move([0, 0.8, -0.94]);
  const seat = cushion([0.66, 0.5, 0.14], 0.05).move([0, 0.45, -0.66]);
  const steering = lathe(8, [
    [0.17, 0, palette.soot],
    [0.17, 0.04, palette.soot],
    [0, 0.04, palette.soot],
  ]);
  const exhaust = lathe(6, [
    [0.06, 0, palette.silver],
    [0.09, 0.3, palette.ink],
    [0, 0.25, palette.ink],
  ]);
  const shape = Shape.join(
    slab(
      [
        [-0.45, 0.45],
        [0.1, 0.2],
        [-0.95, 0.95],
      ],
      palette.iron,
    ),
    cushion([1.25, 0.16, 0.18], 0.05).move([0, 0.2, 1.01]),
    patch(0.16, 0.78, palette.white).turn([20.7, 0, 0]).move([0, 0.488, 0.65]),
    slab(
      [
        [-0.26, 0.26],
        [0.2, 0.5],
        [-0.98, -0.72],
      ],
      palette.flint,
    ),
    pillar(0.05, 0.35, 0.12, palette.iron).move([0.2, 0.48, -0.92]).withMirror(),
    exhaust.turn([-80, 0, 0]).move([0.15, 0.3, -0.79]).withMirror(),
    steering.twoSided().turn([-60, 0, 0]).move([0, 0.76, 0.16]),
    pillar(0.05, 0.25, 0.05, palette.iron).turn([-45, 0, 0]).move([0, 0.58, 0.34]),
  );
  const parts = [
    wheel("WheelFrontL", 0.6, 0.66, 0.23, 0.24),
    wheel("WheelFrontR", -0.6, 0.66, 0.23, 0.24),
    wheel("WheelBackL", 0.6, -0.72, 0.29, 0.34),
    wheel("WheelBackR", -0.6, -0.72, 0.29, 0.34),
  ];
  return { shape, tinted: Shape.join(nose, pods, wing, seat), parts, flat: true };
}

const SECTIONS = 160;
const ROAD = 0.03;

/** The road through the stops that the script of `karts` races by. It is 14 m wide, and 16 m between its barriers. */
export function track(): Model {
  const middle = new CatmullRomCurve3(
    stops.map(([x, z]) => new Vector3(x, 0, z)),
    true,
  );
  const point = (section: number, [left, y]: Pair): Vector3 => {
    const share = (section % SECTIONS) / SECTIONS;
    const { x, z } = middle.getTangentAt(share);
    return middle.getPointAt(share).add(new Vector3(z * left, y, -x * left));
  };
  /** A strip that faces up if its first edge is on the right. Sections that have no colour are left out. */
  const strip = (from: Pair, to: Pair, colors: readonly (Color | null)[]): Shape => {
    const quads = times(SECTIONS, (section) => {
      const color = cyclic(colors, section);
      const corners = [point(section, from), point(section + 1, from), point(section + 1, to), point(section, to)];
      return color ? [polygon(corners, color)] : [];
    });
    return Shape.join(...quads.flat());
  };
  const wall = (left: number, height: number, colors: readonly Color[]): Shape =>
    Shape.join(
      strip([left - 0.4, -0.2], [left - 0.4, height], colors),
      strip([left - 0.4, height], [left + 0.4, height], colors),
      strip([left + 0.4, height], [left + 0.4, -0.2], colors),
    );
  const tarmac = mix(palette.flintShade, palette.flint, 0.15);
  const kerb = [palette.coral, palette.white];
  const fours = (color: Color): Color[] => [...times(4, () => color), ...times(4, () => palette.white)];
  const shape = Shape.join(
    strip([-7, ROAD], [7, ROAD], [tarmac]),
    strip([-0.15, 2 * ROAD], [0.15, 2 * ROAD], [palette.cream, null]),
    strip([-8, ROAD], [-7, ROAD], kerb),
    strip([7, ROAD], [8, ROAD], kerb),
    wall(-8.4, 0.9, fours(palette.cornflower)),
    wall(8.4, 0.9, fours(palette.gold)),
  );
  // The barriers are taller than they look, so that nobody flies over them.
  const barriers = Shape.join(wall(-8.4, 5, [palette.white]), wall(8.4, 5, [palette.white]));
  return { shape, colliders: [{ name: "barriers", shape: barriers }], flat: true };
}

/** It spans the road, over a chequered line. */
export function gantry(): Model {
  const shape = Shape.join(
    stripedPole(0.45, 8, 8, palette.coral).move([9.3, 0, 0]).withMirror(),
    pillar(18, 1.8, 0.4, palette.coral).move([0, 5.9, 0]),
    bothWays(chequers(24, 2, 0.7).move([0, 6.8, 0.23])),
    chequers(14, 3, 1).turn([-90, 0, 0]).move([0, 0.08, 0]),
  );
  return { shape, flat: true };
}

/** It is 4 × 5 m, and points to +Z. */
export function boostPad(): Model {
  const pad = pillar(4, 0.08, 5, palette.navy);
  const arrows = times(3, (index) => chevron(3.4, 1.5, palette.aqua).move([0, 0.11, (index - 1) * 1.5]));
  return {
    shape: pad,
    glows: [{ name: "Arrows", shape: Shape.join(...arrows), light: palette.aqua }],
    colliders: [{ name: "pad", shape: pad }],
    flat: true,
  };
}

/** It is as wide as the road, and rises by 1.5 m over the 8 m towards +Z. */
export function ramp(): Model {
  const corners = [-8, 8].flatMap((x) => [new Vector3(x, 0, -4), new Vector3(x, 0, 4), new Vector3(x, 1.5, 4)]);
  const wedge = hull(corners).paint(() => palette.carrot);
  const arrows = times(6, (index) =>
    chevron(4, 2.4, palette.white).move([((index % 3) - 1) * 5, 0.03, index < 3 ? -1.6 : 1.8]),
  );
  const painted = Shape.join(...arrows)
    .turn([-10.62, 0, 0])
    .move([0, 0.75, 0]);
  return { shape: Shape.join(wedge, painted), colliders: [{ name: "ramp", shape: wedge }], flat: true };
}

export function cone(): Model {
  const body = lathe(8, [
    [0.3, 0.06, palette.carrot],
    [0.22, 0.35, palette.white],
    [0.15, 0.6, palette.carrot],
    [0.07, 0.9, palette.carrot],
    [0, 0.9, palette.carrot],
  ]);
  return { shape: Shape.join(pillar(0.75, 0.06, 0.75, palette.carrot), body), flat: true };
}

/** A board on two legs, which faces +Z. Its arrows point to the right at a `yaw` of 90. */
function bendSign(yaw: number): Model {
  const arrows = times(3, (index) =>
    chevron(1.2, 1, palette.white)
      .turn([0, yaw, 0])
      .turn([90, 0, 0])
      .move([(index - 1) * 1.2, 2.3, 0.12]),
  );
  const legs = pillar(0.15, 1.6, 0.15, palette.iron).move([1.5, 0, 0]).withMirror();
  return { shape: Shape.join(pillar(4, 1.6, 0.16, palette.coral).move([0, 1.5, 0]), legs, ...arrows), flat: true };
}

export const leftSign = (): Model => bendSign(-90);
export const rightSign = (): Model => bendSign(90);

/** A hot-air balloon, with its basket on the origin. */
export function balloon(): Model {
  const radii = [0.7, 2.4, 4, 4.5, 3.9, 2.3, 0];
  const heights = [2.2, 4.2, 6.4, 8.6, 10.8, 12.3, 12.8];
  const colors = [palette.coral, palette.cream, palette.gold, palette.coral, palette.cream, palette.teal];
  const envelope = lathe(
    12,
    radii.map((radius, index) => [radius, cyclic(heights, index), cyclic(colors, index)]),
  );
  const ropes = panel(0.06, 1.4, palette.ink).twoSided().move([0.6, 1.6, 0]).withMirror();
  return { shape: Shape.join(envelope, ropes, pillar(1.4, 1, 1.4, palette.leather)), flat: true };
}
