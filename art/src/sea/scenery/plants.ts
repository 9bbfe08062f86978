import { type Triple, times } from "../../maths.ts";
import { mix, palette, type Ramp, ramps, shade } from "../../palette.ts";
import type { Random } from "../../random.ts";
import { loft, lump } from "../../shape/primitives.ts";
import { Shape } from "../../shape/shape.ts";
import { lathe, sheet, spar } from "../forms.ts";
import { type Scenery, trunk } from "./scenery.ts";

/** A whorl of arching leaves, each folded along its rib. */
function fronds(count: number, length: number, droop: number, random: Random): Shape {
  const [rib, edge, tip]: [Triple, Triple, Triple] = [
    [0, 0.27, 0.52],
    [0.2, 0.12, 0.5],
    [0, -droop, 1],
  ];
  const leaf = Shape.join(sheet([[0, 0, 0], edge, rib], palette.leaf), sheet([rib, edge, tip], palette.leaf))
    .withMirror()
    .paint(({ position }) => shade(ramps.leaf, 0.25 + 0.55 * position.z + 0.5 * position.y))
    .scale([length, length, length]);
  return Shape.join(
    ...times(count, (index) => leaf.turn([random.spread(16), (360 * index) / count + random.spread(12), 0])),
  );
}

export function palm(random: Random): Scenery {
  const [height, lean] = [random.between(7, 12), random.between(0.8, 3)];
  const stem = loft(
    4,
    times(4, (ring) => [[0, (ring / 3) * (height + 0.6) - 0.6, lean * (ring / 3) ** 2], 0.5 - 0.09 * ring]),
  ).paint(({ position }) => mix(palette.bark, palette.leather, position.y / height));
  const crown = fronds(7, random.between(4.2, 5.4), 0.25, random).move([0, height - 0.1, lean]);
  return { shape: stem, leaves: crown, solid: trunk(0.42, 3.5), radius: 2.2 };
}

export function fern(random: Random): Scenery {
  return { shape: Shape.join(), leaves: fronds(4, random.between(1.8, 2.8), -0.25, random), radius: 1 };
}

function foliage(radii: Triple, corners: number, ramp: Ramp, random: Random): Shape {
  const light = random.between(0.4, 0.65);
  return lump(radii, corners, 0.12, random).paint(({ position }) => shade(ramp, light + (0.4 * position.y) / radii[1]));
}

export function shrub(random: Random, ramp: Ramp = ramps.leaf): Scenery {
  const size = random.between(1.1, 2.1);
  return {
    shape: Shape.join(),
    leaves: foliage([size, size * 0.7, size], 10, ramp, random).move([0, size * 0.3, 0]),
    radius: size * 0.7,
  };
}

export function broadleaf(random: Random, height: number, ramp: Ramp = ramps.leaf): Scenery {
  const spread = height * random.between(0.4, 0.52);
  const shape = lathe(4, [
    [height * 0.085, -0.8, palette.barkShade],
    [height * 0.04, 1.5],
    [height * 0.03, height * 0.8],
  ]);
  const leaves = Shape.join(
    foliage([spread, spread * 0.55, spread], 16, ramp, random).move([0, height * 0.82, 0]),
    foliage([spread * 0.6, spread * 0.38, spread * 0.6], 10, ramp, random).move([spread * 0.55, height * 0.62, 0]),
  );
  return { shape, leaves, solid: trunk(height * 0.05, 4), radius: 2.6 };
}

export function cypress(random: Random): Scenery {
  const height = random.between(7, 11);
  const spire = lathe(6, [
    [0.5, -0.5],
    [1.5, height * 0.25],
    [1.1, height * 0.6],
    [0, height],
  ]);
  return {
    shape: Shape.join(),
    leaves: spire.paint(({ position }) => shade(ramps.needle, 0.2 + position.y / height)),
    solid: trunk(0.8, 3),
    radius: 1.8,
  };
}

export function deadTree(random: Random): Scenery {
  const height = random.between(5, 8);
  const limbs = times(3, (limb) => {
    const y = height * (0.35 + 0.15 * limb);
    const elbow: Triple = [1.7 - 0.3 * limb, y + 0.8, 0];
    return Shape.join(
      spar([0, y, 0], elbow, 0.22, palette.tar, 3, 0.14),
      spar(elbow, [2.1, y + 2.6, 0.4], 0.15, palette.tar, 3, 0),
    ).turn([0, limb * 130, 0]);
  });
  return {
    shape: Shape.join(spar([0, -1, 0], [0.3, height, 0], 0.55, palette.tar, 4, 0), ...limbs),
    solid: trunk(0.35, 3),
    radius: 2,
  };
}
