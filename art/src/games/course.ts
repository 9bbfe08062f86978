import { type Color, Vector3 } from "three";
import { cyclic, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette, ramps, shade } from "../palette.ts";
import { Random } from "../random.ts";
import { ellipsoid, loft, lump, polygon, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { bothWays, chequers, chevron, lathe, lettering, patch, pillar, slab, stripedPole } from "./pieces.ts";

/** A sea stack, whose origin is in the middle of a level top of 8 × 8 m. */
export function stack(): Model {
  const random = new Random(3);
  const outline = (reach: number, y: number, roughness: number): Vector3[] =>
    times(12, (index) => {
      const along = cyclic([-3.2, 0, 3.2], index);
      return new Vector3(along + random.spread(roughness), 0, 4 + random.spread(roughness))
        .applyAxisAngle(new Vector3(0, 1, 0), (Math.floor(index / 3) * Math.PI) / 2)
        .multiplyScalar(reach)
        .setY(y + random.spread(roughness));
    });
  const [lip, top] = [outline(1, -0.45, 0), outline(1, 0, 0)];
  const strata = [
    outline(1.25, -26, 0),
    outline(1.02, -16, 0.6),
    outline(0.92, -10, 0.5),
    outline(0.72, -6, 0.5),
    outline(0.8, -3, 0.4),
    outline(0.95, -1.2, 0.15),
    lip,
  ];
  const cliff = stitch(
    strata,
    [0.25, 0.5, 0.35, 0.7, 0.5, 0.2].map((light) => shade(ramps.sand, light - 0.2)),
  );
  const turf = Shape.join(stitch([lip, top], [palette.leaf]), polygon(top, palette.groundGrass));
  const shape = Shape.join(
    cliff.paint(({ color, position }) => mix(color, palette.rust, 0.25 - position.y / 40)),
    turf,
  );
  return { shape, flat: true };
}

function arch(text: string, color: Color): Model {
  const posts = stripedPole(0.22, 5.2, 8, color).move([3.2, 0, 0]).withMirror();
  const banner = pillar(6.4, 1.2, 0.16, color).move([0, 3.8, 0]);
  const words = bothWays(lettering(text, 0.75, palette.white).move([0, 4.4, 0.1]));
  const line = chequers(12, 2, 0.5).turn([-90, 0, 0]).move([0, 0.02, 0]);
  return { shape: Shape.join(posts, banner, words, line), colliders: [{ name: "posts", shape: posts }], flat: true };
}

export const startArch = (): Model => arch("START", palette.teal);
export const finishArch = (): Model => arch("FINISH", palette.coral);

export function flag(): Model {
  const cloth = polygon([new Vector3(0, 1.9, 0), new Vector3(1.4, 2.4, 0.2), new Vector3(0, 2.9, 0)], palette.ruby);
  const knob = ellipsoid([0.12, 0.12, 0.12], 6, 3, palette.gold).move([0, 3.05, 0]);
  return { shape: Shape.join(stripedPole(0.06, 3, 6, palette.silver), knob, cloth.twoSided()), flat: true };
}

/** A deck of 4 × 3.2 m, whose top is at the origin, on ropes that meet a beam 8 m above. */
export function swing(): Model {
  const planks = times(5, (index) =>
    pillar(0.8, 0.3, 3.2, shade(ramps.timber, index % 2 ? 0.45 : 0.65)).move([(index - 2) * 0.8, -0.3, 0]),
  );
  const rope = loft(4, [
    [[1.9, 0, 0], 0.05, palette.cream],
    [[0, 8, 0], 0.05],
  ]);
  const deck = pillar(4, 0.3, 3.2, palette.white).move([0, -0.3, 0]);
  return { shape: Shape.join(...planks, rope.withMirror()), colliders: [{ name: "deck", shape: deck }], flat: true };
}

/** A belt of 4 × 4 m that runs towards +Z. Its top is at the origin. */
export function conveyor(): Model {
  const belt = pillar(4, 0.5, 4, palette.iron).move([0, -0.5, 0]);
  const arrows = times(3, (index) => chevron(2.6, 1, palette.gold).move([0, 0.02, (index - 1) * 1.2]));
  const rails = patch(0.2, 4, palette.gold).move([1.9, 0.02, 0]).withMirror();
  return { shape: Shape.join(belt, rails, ...arrows), colliders: [{ name: "belt", shape: belt }], flat: true };
}

/** A tile of 2 × 2 m, with bubbles on it. */
export function lava(): Model {
  const random = new Random(12);
  const pool = pillar(2, 0.06, 2, palette.ink);
  const bubbles = times(4, (index) =>
    lump([0.25, 0.03, 0.2], 7, 0.2, random).move([
      (index % 2) - 0.5 + random.spread(0.2),
      0.06,
      (index >> 1) - 0.5 + random.spread(0.2),
    ]),
  );
  return {
    shape: Shape.join(...bubbles).paint(() => palette.gold),
    glows: [{ name: "Lava", shape: pool, light: palette.lava }],
    colliders: [{ name: "pool", shape: pool }],
    flat: true,
  };
}

export function ladder(): Model {
  const rails = pillar(0.14, 6, 0.14, palette.coral).move([0.7, 0, 0]).withMirror();
  const rungs = times(12, (index) => pillar(1.4, 0.09, 0.09, palette.white).move([0, 0.35 + index * 0.5, 0]));
  const colliders = [{ name: "ladder", shape: pillar(1.6, 6, 0.2, palette.white) }];
  return { shape: Shape.join(rails, ...rungs), colliders, flat: true };
}

/** It is 4 m across, on a long leg, and its bed is at the origin. */
export function trampoline(): Model {
  const shape = lathe(12, [
    [0.3, -16, palette.silver],
    [0.3, -1.2, palette.navy],
    [2, -0.35, palette.ruby],
    [2, 0, palette.ruby],
    [1.6, 0, palette.navy],
    [0.9, 0, palette.white],
    [0.6, 0, palette.navy],
    [0, 0, palette.navy],
  ]);
  return { shape, flat: true };
}

/** A bar of 8 m at the height of the shins, to be spun. */
export function sweeper(): Model {
  const bar = stripedPole(0.2, 8, 9, palette.coral).move([0, -4, 0]).turn([0, 0, 90]).move([0, 0.45, 0]);
  const hub = lathe(8, [
    [0.45, 0, palette.gold],
    [0.45, 0.8, palette.goldSun],
    [0, 0.95, palette.gold],
  ]);
  const solid = slab(
    [
      [-4, 4],
      [0.1, 0.65],
      [-0.2, 0.2],
    ],
    palette.white,
  );
  return { shape: Shape.join(bar, hub), colliders: [{ name: "bar", shape: solid }], flat: true };
}

/** It turns about its origin. */
export function lever(): Model {
  const knob = ellipsoid([0.2, 0.2, 0.2], 8, 4, palette.ruby).move([0, 1.3, 0]);
  const hub = ellipsoid([0.3, 0.3, 0.3], 8, 4, palette.iron);
  return { shape: Shape.join(pillar(0.09, 1.2, 0.09, palette.silver), knob, hub), flat: true };
}

export function trophy(): Model {
  const cup = lathe(10, [
    [0, 0, palette.goldShade],
    [0.45, 0, palette.goldShade],
    [0.4, 0.15, palette.gold],
    [0.1, 0.25, palette.gold],
    [0.1, 0.6, palette.gold],
    [0.45, 0.9, palette.goldSun],
    [0.55, 1.5, palette.goldShade],
    [0, 1.1, palette.goldShade],
  ]);
  const handle = loft(4, [
    [[0, 0.9, 0.4], 0.06, palette.gold],
    [[0, 1.05, 0.8], 0.06],
    [[0, 1.4, 0.85], 0.06],
    [[0, 1.4, 0.5], 0.06],
  ]);
  return { glows: [{ name: "Gold", shape: Shape.join(cup, bothWays(handle)), light: palette.barkShade }], flat: true };
}
