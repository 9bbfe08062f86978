import { type Color, IcosahedronGeometry, Vector3 } from "three";
import { cyclic, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette } from "../palette.ts";
import { Random } from "../random.ts";
import { ellipsoid, polygon } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { bothWays, lathe, panel, patch, pillar, slab } from "./pieces.ts";

/** A truncated icosahedron, 0.9 m across, which stands on the origin. */
export function ball(): Model {
  const { position } = new IcosahedronGeometry().attributes;
  if (!position) throw new Error("An icosahedron has no corners");
  const corners = times(position.count, (index) => new Vector3().fromBufferAttribute(position, index));
  const third = (from: Vector3, to: Vector3): Vector3 =>
    from
      .clone()
      .lerp(to, 1 / 3)
      .setLength(0.45);
  const hexagons = times(20, (face) => {
    const own = corners.slice(3 * face, 3 * face + 3);
    const outline = own.flatMap((from, index) => [
      third(from, cyclic(own, index + 1)),
      third(cyclic(own, index + 1), from),
    ]);
    return polygon(outline, palette.white);
  });
  const tips = corners.filter((it, index) => corners.findIndex((other) => other.distanceTo(it) < 0.01) === index);
  const pentagons = tips.map((tip) => {
    const first = tips.find((it) => it !== tip && it.distanceTo(tip) < 1.1) ?? tip;
    return polygon(
      times(5, (turn) => third(tip, first).applyAxisAngle(tip, (turn * 2 * Math.PI) / 5)),
      palette.ink,
    );
  });
  return {
    shape: Shape.join(...hexagons, ...pentagons)
      .smooth()
      .move([0, 0.45, 0]),
  };
}

/** The playing area is 40 m along X by 24 m, with its corners cut off by 3 m. */
export function pitch(): Model {
  const stripes = times(12, (index) =>
    patch(4, 30, mix(palette.leaf, palette.needle, index % 2 ? 0.4 : 0.1)).move([(index - 5.5) * 4, 0.015, 0]),
  );
  const line = (width: number, depth: number, x: number, z: number): Shape =>
    patch(width, depth, palette.white).move([x, 0.035, z]);
  const ring = (outer: number, inner: number): Shape =>
    lathe(28, [
      [outer, 0.035, palette.white],
      [inner, 0.035, palette.white],
    ]);
  const end = Shape.join(
    line(0.16, 18, 20, 0),
    line(0.16, 13.16, 14, 0),
    line(6, 0.16, 17, 6.5),
    line(6, 0.16, 17, -6.5),
  );
  const markings = Shape.join(bothWays(end), line(0.16, 24, 0, 0), ring(3.6, 3.44), ring(0.25, 0));
  return { shape: Shape.join(...stripes, markings), flat: true };
}

/** Its mouth is 7 m by 2.8 m, on the origin and facing +Z. It is 2.5 m deep. */
export function goal(): Model {
  const frame = Shape.join(
    pillar(0.24, 2.8, 0.24, palette.white).move([3.62, 0, 0]).withMirror(),
    pillar(7.48, 0.24, 0.24, palette.white).move([0, 2.8, 0]),
  );
  const net = (width: number, height: number): Shape => {
    const [columns, rows] = [Math.round(width / 0.5), Math.round(height / 0.5)];
    return Shape.join(
      ...times(columns + 1, (index) =>
        panel(0.05, height, palette.cream).move([width * (index / columns - 0.5), 0, 0]),
      ),
      ...times(rows + 1, (index) => panel(width, 0.05, palette.cream).move([0, height * (index / rows - 0.5), 0])),
    ).twoSided();
  };
  const nets = Shape.join(
    net(7.2, 2.9).move([0, 1.45, -2.5]),
    net(2.5, 2.9).turn([0, 90, 0]).move([3.6, 1.45, -1.25]).withMirror(),
    net(7.2, 2.5).turn([-90, 0, 0]).move([0, 2.9, -1.25]),
  );
  const solid = Shape.join(
    slab(
      [
        [-4, 4],
        [0, 3],
        [-3, -2.5],
      ],
      palette.white,
    ),
    slab(
      [
        [3.5, 4],
        [0, 3],
        [-2.5, 0.12],
      ],
      palette.white,
    ).withMirror(),
    slab(
      [
        [-3.5, 3.5],
        [2.8, 3],
        [-2.5, 0.12],
      ],
      palette.white,
    ),
  );
  return { shape: Shape.join(frame, nets), colliders: [{ name: "net", shape: solid }], flat: true };
}

/** Four rows of seats, 12 m wide, which face +Z and rise behind the origin. */
function stand(shirts: readonly Color[], roof: Color): Model {
  const random = new Random(17);
  const skins = [palette.skin, palette.skinTan, palette.skinCopper, palette.skinDeep];
  const rows = times(4, (row) => {
    const [y, z] = [0.7 + row * 0.7, -0.6 - row * 1.2];
    const fans = times(10, (seat) => {
      const shirt = random.pick(shirts);
      const body = lathe(5, [
        [0.3, 0, shirt],
        [0.33, 0.5, shirt],
        [0, 0.75, shirt],
      ]);
      const hair = random.pick([palette.hair, palette.blond, palette.curls, shirt]);
      const skin = random.pick(skins);
      const head = lathe(5, [
        [0, 0.6, skin],
        [0.24, 0.76, skin],
        [0.25, 1, hair],
        [0, 1.16, hair],
      ]);
      return Shape.join(body, head).move([(seat - 4.5) * 1.15 + random.spread(0.2), y, z]);
    });
    const step = pillar(12, y, 1.2, row % 2 ? palette.stone : palette.stoneSun).move([0, 0, z]);
    return Shape.join(step, ...fans.filter(() => random.next() < 0.85));
  });
  const awning = times(8, (index) =>
    patch(1.5, 3.4, index % 2 ? palette.white : roof)
      .twoSided()
      .turn([-10, 0, 0])
      .move([(index - 3.5) * 1.5, 5.6, -3.3]),
  );
  const posts = pillar(0.2, 5.35, 0.2, palette.white).move([5.8, 0, -4.8]).withMirror();
  return { shape: Shape.join(...rows, ...awning, posts), flat: true };
}

export const redStand = (): Model => stand([palette.coral, palette.coral, palette.white, palette.gold], palette.coral);
export const blueStand = (): Model =>
  stand([palette.cornflower, palette.cornflower, palette.white, palette.lagoon], palette.cornflower);

/** Its lamps face +Z. */
export function floodlight(): Model {
  const tilted = (shape: Shape): Shape => shape.turn([25, 0, 0]).move([0, 9, 0.2]);
  const lamps = times(6, (index) =>
    ellipsoid([0.32, 0.32, 0.12], 6, 2, palette.sunlight).move([
      ((index % 3) - 1) * 0.8,
      0.45 + Math.floor(index / 3) * 0.8,
      0.15,
    ]),
  );
  return {
    shape: Shape.join(pillar(0.3, 9.2, 0.3, palette.silver), tilted(pillar(2.6, 1.7, 0.25, palette.iron))),
    glows: [{ name: "Lamps", shape: tilted(Shape.join(...lamps)), light: palette.sunlight }],
    flat: true,
  };
}
