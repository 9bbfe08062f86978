import type { Color } from "three";
import { panel } from "../games/pieces.ts";
import { type Pair, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette } from "../palette.ts";
import { lathe, slab } from "../sea/forms.ts";
import { around, bead, boxAround, plate, prop, sticker } from "../shape/kit.ts";
import { circle, hull, loft } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

const { bark, biscuit, cream, stone, stoneShade, stoneSun, tint, white } = palette;

export function signpost(): Model {
  const scrawl = Shape.join(
    panel(0.34, 0.06, bark).move([-0.15, 0, 0.046]),
    panel(0.22, 0.06, bark).move([0.2, 0, 0.046]),
  );
  const arrow = (color: Color): Shape =>
    Shape.join(
      plate(
        [
          [-0.45, -0.15],
          [0.42, -0.15],
          [0.62, 0],
          [0.42, 0.15],
          [-0.45, 0.15],
        ],
        0.08,
        color,
      ),
      around(2, scrawl),
    );
  const post = slab([0.14, 2, 0.14], [0, 0, 0], bark);
  return {
    ...prop(
      post,
      bead(0.11, [0, 2.06, 0], palette.leather),
      lathe(6, [
        [0.3, 0, stone],
        [0.22, 0.18, stoneSun],
        [0, 0.2],
      ]),
      arrow(biscuit).turn([0, 0, 4]).move([0.2, 1.7, 0.11]),
      arrow(cream).turn([0, 180, -3]).move([-0.2, 1.28, 0.11]),
    ),
    colliders: [boxAround("post", post)],
  };
}

export function mailbox(): Model {
  const arch = (radius: number, floor: number): Pair[] => [
    [-radius, floor],
    [radius, floor],
    ...times(
      6,
      (index): Pair => [radius * Math.cos((index * Math.PI) / 5), 1.1 + radius * Math.sin((index * Math.PI) / 5)],
    ),
  ];
  const post = slab([0.12, 0.86, 0.12], [0, 0, 0], bark);
  const body = plate(arch(0.2, 0.9), 0.6, tint);
  return {
    ...prop(
      post,
      slab([0.34, 0.05, 0.54], [0, 0.85, 0], palette.leather),
      body,
      sticker(arch(0.16, 0.94), 0.305, cream),
      panel(0.22, 0.04, palette.ink).move([0, 1.12, 0.31]),
      slab([0.17, 0.012, 0.14], [0, 0, 0], white).turn([15, 10, 0]).move([0, 1.105, 0.35]),
      slab([0.025, 0.44, 0.04], [0.215, 1.05, 0.05], palette.iron),
      slab([0.03, 0.14, 0.2], [0.215, 1.35, -0.07], palette.coral),
    ),
    colliders: [boxAround("mailbox", post, body)],
  };
}

export function fountain(): Model {
  const foam = mix(palette.sea, white, 0.55);
  const basin = lathe(12, [
    [1.75, 0, stoneShade],
    [1.7, 0.12, stone],
    [1.62, 0.12],
    [1.62, 0.45, stoneSun],
    [1.72, 0.47],
    [1.72, 0.6],
    [1.38, 0.6, stone],
    [1.38, 0.42, palette.sea],
    [1.12, 0.42, mix(palette.sea, white, 0.2)],
    [1.02, 0.42, palette.sea],
    [0, 0.42],
  ]);
  const tier = lathe(8, [
    [0.42, 0.42, stone],
    [0.2, 0.7],
    [0.18, 1.1],
    [0.68, 1.36, stoneSun],
    [0.72, 1.48],
    [0.58, 1.48, palette.sea],
    [0.56, 1.44],
    [0.14, 1.44, stone],
    [0.1, 1.8, foam],
    [0.2, 2.02],
    [0.14, 2.16],
    [0, 2.2],
  ]);
  const stream = Shape.join(
    loft(4, [
      [[0, 1.46, 0.54], [0.08, 0.03], foam],
      [
        [0, 1.5, 0.74],
        [0.08, 0.03],
      ],
      [[0, 1.2, 0.93], 0.05],
      [[0, 0.42, 1.05], 0.04],
    ]),
    lathe(6, [
      [0.2, 0.425, white],
      [0, 0.52],
    ]).move([0, 0, 1.05]),
  );
  return {
    ...prop(basin, tier, around(4, stream).turn([0, 45, 0])),
    colliders: [
      { name: "basin", shape: hull([...circle(12, 1.72, 0), ...circle(12, 1.72, 0.6)]) },
      { name: "tier", shape: hull([...circle(8, 0.7, 0.6), ...circle(8, 0.7, 1.5)]) },
    ],
  };
}
