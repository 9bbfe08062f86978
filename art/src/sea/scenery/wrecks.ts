import type { Color } from "three";
import { type Triple, times } from "../../maths.ts";
import { palette } from "../../palette.ts";
import type { Random } from "../../random.ts";
import { hull, loft } from "../../shape/primitives.ts";
import { centreOf, Shape } from "../../shape/shape.ts";
import { sheet, spar } from "../forms.ts";
import { shipHull } from "../ships/hull.ts";
import { bottomless, type Scenery, trunk } from "./scenery.ts";

const { barkShade, cream, driftwood, stoneSun } = palette;

export function brokenMast(random: Random, cloth: Color = stoneSun): Scenery {
  const height = random.between(10, 17);
  const y = height * 0.8;
  const rags = times(4, (rag) => {
    const x = rag * 1.5 - 3;
    return sheet(
      [
        [x, y, 0.4],
        [x + random.between(0.2, 1.3), y - random.between(2, 5.5), 0.9],
        [x + 1.5, y, 0.4],
      ],
      cloth,
    );
  });
  const shape = Shape.join(
    spar([0, -2, 0], [0, height, 0], 0.42, barkShade, 5, 0.18),
    spar([-3.6, y, 0.3], [3.6, y, 0.3], 0.18, barkShade, 4),
    ...rags,
  );
  return { shape: shape.turn([random.spread(14), 0, random.spread(18)]), solid: trunk(0.45, 2.5), radius: 2.5 };
}

/** The fore half of a ship, reared up, with its ribs bare where it broke. */
export function wreck(length: number, band: Color, random: Random): Scenery {
  const [beam, deck] = [length * 0.32, length * 0.11];
  const whole = shipHull({
    length,
    beam,
    deck,
    belly: 0.04,
    planks: palette.bark,
    band,
    trim: driftwood,
    boards: driftwood,
  });
  const fore = whole.keep((face) => centreOf(face).z > 0);
  const bulkhead = hull(
    fore.faces
      .flat()
      .map(({ position }) => position)
      .filter(({ y, z }) => y <= deck && z < length * 0.25),
  )
    .scale([0.9, 0.9, 0.9])
    .paint(() => palette.tar);
  const ribs = times(4, (rib) => {
    const z = (-0.5 - rib) * length * 0.08;
    const knee: Triple = [beam * 0.42, deck * 0.5, z];
    return Shape.join(
      spar([0, -deck * 0.6, z], knee, 0.3, barkShade, 3),
      spar(knee, [beam * 0.5, deck * (2.1 - 0.2 * rib), z], 0.3, barkShade, 3, 0.12),
    );
  });
  const sprit = spar([0, deck * 1.4, length * 0.42], [0, deck * 2.4, length * 0.68], 0.3, barkShade, 4, 0.1);
  const mast = brokenMast(random).shape.move([0, deck, length * 0.12]);
  const tilt: Triple = [-random.between(12, 26), 0, random.spread(22)];
  const corners: Triple[] = [
    [beam / 2, deck * 1.2, 0],
    [beam / 2.6, -deck * 1.5, 0],
    [beam / 2.3, deck * 1.2, length * 0.33],
    [0, deck * 1.6, length / 2],
    [0, -deck * 0.8, length * 0.4],
  ];
  const solid = bottomless(
    hull(
      sheet(corners, cream)
        .withMirror()
        .faces.flat()
        .map(({ position }) => position),
    ),
  );
  return {
    shape: Shape.join(fore, bulkhead, Shape.join(...ribs).withMirror(), sprit, mast).turn(tilt),
    solid: solid.turn(tilt),
    radius: length * 0.45,
  };
}

/** A whale's ribs, spine and skull, 45 m long, along Z. */
export function whale(): Scenery {
  const rise = (z: number): number => 13 * Math.cos(z / 16);
  const stations = times(7, (rib) => rib * 3.8 - 12);
  const ribs = stations.map((z) => {
    const top = rise(z);
    const arc = times(
      5,
      (joint): Triple => [
        top * 0.62 * Math.sin(joint * 0.5) + 0.1,
        -1.5 + ((top + 1.5) * (Math.cos(joint * 0.5) + 0.42)) / 1.42,
        z,
      ],
    );
    return Shape.join(
      ...arc
        .slice(1)
        .map((to, joint) => spar(arc[joint] ?? to, to, 0.72 - 0.09 * joint, cream, 4, 0.63 - 0.09 * joint)),
    );
  });
  const spine = loft(
    5,
    times(14, (joint) => {
      const z = joint * 3.2 - 26;
      return [[0, rise(z), z], (joint % 2 ? 1.15 : 0.7) * Math.min(1, 0.3 + joint / 6), joint % 2 ? cream : stoneSun];
    }),
  );
  const skull = loft(6, [
    [[0, 7.5, 14.5], 0, cream],
    [
      [0, 6.5, 16],
      [3.6, 2.8],
    ],
    [
      [0, 4, 20],
      [3.8, 2.6],
    ],
    [
      [0, 1, 27],
      [1.6, 1],
    ],
    [[0, 0, 30], 0],
  ]);
  const sockets = spar([2.2, 5.8, 18.5], [3.7, 6, 18.6], 1.1, palette.tar, 5, 0.5).withMirror();
  const posts = stations.map((z) => trunk(0.45, 3).move([rise(z) * 0.58, 0, z]));
  return {
    shape: Shape.join(Shape.join(...ribs).withMirror(), spine, skull, sockets),
    solid: Shape.join(Shape.join(...posts).withMirror(), skull),
    radius: 14,
  };
}
