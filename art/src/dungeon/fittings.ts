import { type Color, Vector3 } from "three";
import { patch } from "../games/pieces.ts";
import { type Pair, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette, ramps, shade } from "../palette.ts";
import { fire } from "../props/fire.ts";
import { divide } from "../props/masonry.ts";
import { Random } from "../random.ts";
import { dimmed, lathe, slab, spar } from "../sea/forms.ts";
import { barrel as cask } from "../sea/stores.ts";
import { oval } from "../shape/decal.ts";
import { around, bead, boxAround, pad, plate, prop, sticker } from "../shape/kit.ts";
import { hull, lump, polygon } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { longBone, skull } from "./skull.ts";

const { bark, gold, ink, iron, tint, tintShade } = palette;

/** A cool grey, against which bones, gold and flames stand out. */
const rock = (light: number): Color => mix(shade(ramps.flint, light), shade(ramps.cave, light), 0.3);

function keyhole(size: number): Shape {
  const slot = sticker(
    [
      [-0.4, -1],
      [0.4, -1],
      [0, 0.5],
    ],
    0,
    ink,
  );
  return Shape.join(sticker(oval([0, 0.4], [0.45, 0.45], 8), 0, ink), slot).scale([size, size, 1]);
}

/** The same from both sides. Its top is tinted too, since from above that may be all that shows. */
export function door(): Model {
  const planks = times(6, (index) =>
    slab(
      [0.47, 2.8, index % 2 ? 0.24 : 0.28],
      [(index - 2.5) * 0.47, 0, 0],
      shade(ramps.timber, index % 2 ? 0.08 : 0.2),
    ),
  );
  const bands = [0.4, 2.1].map((y) => slab([2.7, 0.26, 0.34], [0, y, 0], tintShade));
  const studs = [0.53, 2.23].flatMap((y) => times(4, (index) => bead(0.07, [(index - 1.5) * 0.66, y, 0.17], iron, 4)));
  const frame = Shape.join(
    slab([0.2, 2.76, 0.4], [1.4, 0, 0], iron).withMirror(),
    slab([3, 0.24, 0.4], [0, 2.76, 0], tint),
  );
  const lock = plate(oval([0, 1.38], [0.58, 0.58], 8), 0.38, tint);
  const face = Shape.join(...studs, keyhole(0.32).move([0, 1.4, 0.198]));
  return { ...prop(...planks, ...bands, frame, lock, around(2, face)), colliders: [boxAround("door", frame)] };
}

function chestWithLid(degrees: number): Model {
  const vault = (width: number, radius: number, color = bark): Shape => {
    const arc = times(
      6,
      (index): Pair => [radius * Math.cos((index * Math.PI) / 5), 0.8 * radius * Math.sin((index * Math.PI) / 5)],
    );
    return plate(arc, width, color).turn([0, 90, 0]);
  };
  const lid = Shape.join(
    vault(1.14, 0.38, palette.leather),
    vault(0.14, 0.41, gold).move([0.42, -0.005, 0]).withMirror(),
    slab([0.22, 0.26, 0.06], [0, -0.16, 0.4], gold),
    keyhole(0.07).move([0, -0.03, 0.435]),
  );
  const trunk = Shape.join(
    slab([1.12, 0.5, 0.74], [0, 0, 0], bark),
    slab([1.2, 0.08, 0.8], [0, 0.44, 0], palette.leatherDark),
    slab([0.14, 0.44, 0.8], [0.42, 0, 0], gold).withMirror(),
  );
  const hinged = lid.move([0, 0, 0.39]).turn([-degrees, 0, 0]).move([0, 0.52, -0.39]);
  return {
    ...prop(trunk, patch(1.04, 0.64, ink).move([0, 0.525, 0]), hinged),
    colliders: [boxAround("chest", trunk, lid.move([0, 0.52, -0.035]))],
  };
}

export const chest = (): Model => chestWithLid(0);

export function openChest(): Model {
  const random = new Random(4);
  const hoard = lump([0.5, 0.14, 0.3], 22, 0.08, random)
    .move([0, 0.52, 0])
    .paint((_, [{ position }]) => shade(ramps.gold, 0.25 + 0.2 * Math.sin(40 * position.x)));
  const coin = lathe(6, [
    [0.075, 0, palette.goldShade],
    [0.075, 0.03, palette.goldSun],
    [0, 0.03],
  ]);
  const coins = times(10, (index) => {
    const [x, z] = [((index % 5) - 2) * 0.19, (index < 5 ? 0.13 : -0.1) + random.spread(0.06)];
    return coin.turn([random.spread(25), 0, random.spread(25)]).move([x, 0.65 - 0.5 * x * x, z]);
  });
  return {
    ...chestWithLid(100),
    glows: [{ name: "Gold", shape: Shape.join(hoard, ...coins), light: dimmed(gold, 0.3) }],
  };
}

export function brazier(): Model {
  const bowl = lathe(8, [
    [0, 0.55, iron],
    [0.25, 0.58],
    [0.45, 0.82, palette.goldShade],
    [0.48, 0.92],
    [0.39, 0.92, palette.soot],
    [0.35, 0.84, palette.rustShade],
    [0, 0.86],
  ]);
  const leg = Shape.join(
    spar([0, 0.03, 0.38], [0, 0.66, 0.18], 0.05, iron),
    slab([0.14, 0.07, 0.16], [0, 0, 0.38], iron),
  );
  const stand = Shape.join(bowl, around(4, leg));
  return { ...prop(stand), glows: fire(0.85, [0, 0.84, 0]), colliders: [boxAround("brazier", stand)] };
}

/** Its origin is on the wall from which it leans. */
export function torch(): Model {
  const stave = lathe(6, [
    [0, -0.35, bark],
    [0.035, -0.33],
    [0.055, 0.2, iron],
    [0.12, 0.3],
    [0.12, 0.36, ink],
    [0, 0.36],
  ]);
  return {
    ...prop(
      plate(oval([0, 0], [0.12, 0.2], 6), 0.04, iron).move([0, 0, 0.02]),
      slab([0.13, 0.06, 0.24], [0, -0.03, 0.13], iron),
      stave.turn([16, 0, 0]).move([0, 0, 0.18]),
    ),
    glows: fire(0.45, [0, 0.32, 0.28]),
  };
}

export function pillar(): Model {
  const drums = times(4, (index) => {
    const y = 0.45 + index * 0.53;
    return lathe(8, [
      [0.36, y, rock(0.2)],
      [0.41, y + 0.04, rock(index % 2 ? 0.55 : 0.7)],
      [0.41, y + 0.5],
      [0.36, y + 0.53],
    ]);
  });
  const ends = Shape.join(
    pad([1.1, 0.3, 1.1], [0, 0, 0], rock(0.45)),
    lathe(8, [
      [0.52, 0.3, rock(0.75)],
      [0.36, 0.47],
    ]),
    lathe(8, [
      [0.36, 2.55, rock(0.55)],
      [0.52, 2.72],
    ]),
    pad([1.1, 0.28, 1.1], [0, 2.72, 0], rock(0.75)),
  );
  return { ...prop(ends, ...drums), colliders: [boxAround("pillar", ends)] };
}

export function barrel(): Model {
  const lid = lathe(8, [
    [0.28, 1.012, palette.biscuit],
    [0, 1.012],
  ]);
  const shape = Shape.join(cask(1), lid, slab([0.5, 0.03, 0.08], [0, 1, 0], bark));
  return { ...prop(shape), colliders: [boxAround("barrel", shape)] };
}

export function bones(): Model {
  return prop(
    skull().scale([0.7, 0.7, 0.7]).turn([-25, 20, 0]).move([-0.2, 0.01, -0.1]),
    longBone([-0.05, 0.06, 0.35], [0.5, 0.06, 0.02], 0.035),
    longBone([0.15, 0.06, -0.08], [0.42, 0.11, 0.4], 0.035),
    longBone([-0.55, 0.05, 0.15], [-0.28, 0.05, 0.38], 0.028),
  );
}

/** It tiles, and may be turned by quarters to hide the repeat. */
export function flagstones(): Model {
  const random = new Random(6);
  const stones = divide([-2, 2], 4, random).flatMap(([back, front], row) =>
    divide([-2, 2], row % 2 ? 3 : 4, random).map(([left, right]) => {
      const [x, z, w, d] = [
        (left + right) / 2,
        (back + front) / 2,
        (right - left) / 2 - 0.03,
        (front - back) / 2 - 0.03,
      ];
      const chip = (): number => random.between(0.04, 0.16);
      const outline: Pair[] = [
        [-w, d - chip()],
        [-w + chip(), d],
        [w - chip(), d],
        [w, d - chip()],
        [w, -d + chip()],
        [w - chip(), -d],
        [-w + chip(), -d],
        [-w, -d + chip()],
      ];
      const color = mix(rock(random.between(0.28, 0.52)), palette.moss, random.next() < 0.2 ? 0.14 : 0);
      return polygon(
        outline.map(([across, along]) => new Vector3(x + across, 0.02, z + along)),
        color,
      );
    }),
  );
  return prop(patch(4, 4, dimmed(rock(0), 0.7)).move([0, 0.01, 0]), ...stones);
}

/** Eight steps, which climb 2 m towards -Z. They collide as a ramp. */
export function stairs(): Model {
  const steps = times(8, (index) => {
    const [top, z] = [0.25 * (index + 1), 1.75 - 0.5 * index];
    return Shape.join(
      slab([2.4, top - 0.07, 0.46], [0, 0, z - 0.02], rock(0.1)),
      slab([2.4, 0.07, 0.5], [0, top - 0.07, z], rock(0.5 + 0.04 * index + 0.08 * (index % 2))),
    );
  });
  const kerb = Shape.join(
    ...times(4, (index) =>
      pad([0.3, 0.5 * index + 0.75, 1], [1.35, 0, 1.5 - index], rock(index % 2 ? 0.35 : 0.45), 0.04),
    ),
  );
  const profile: Pair[] = [
    [0, 2.25],
    [0, -2],
    [2, -2],
    [2, -1.5],
  ];
  const ramp = hull(profile.flatMap(([y, z]) => [new Vector3(-1.5, y, z), new Vector3(1.5, y, z)]));
  return { ...prop(...steps, kerb.withMirror()), colliders: [{ name: "ramp", shape: ramp }] };
}
