import { type Triple, vector } from "../maths.ts";
import { palette } from "../palette.ts";
import { blend } from "../rig/skeleton.ts";
import { decals, oval } from "../shape/decal.ts";
import { loft, polygon } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

export function scarf(): Shape {
  const collar = loft(
    8,
    [
      [[0, 0.985, 0.025], [0.15, 0.125], palette.coral],
      [
        [0, 1.05, 0.01],
        [0.195, 0.178],
      ],
      [
        [0, 1.115, 0.005],
        [0.16, 0.145],
      ],
      [[0, 1.15, 0], 0],
    ],
    { axis: [0, 1, 0.15] },
  );
  const tail = loft(4, [
    [[0.11, 1.07, -0.08], [0.035, 0.025], palette.coral],
    [
      [0.24, 1.03, -0.25],
      [0.06, 0.032],
    ],
    [[0.285, 1.0, -0.37], [0.068, 0.03], palette.cream],
    [[0.3, 0.99, -0.41], [0.07, 0.026], palette.coral],
    [
      [0.315, 0.98, -0.45],
      [0.072, 0],
    ],
  ]);
  return Shape.join(
    collar.bind("Spine"),
    tail.bind(({ z }) => blend(z, ["Scarf", -0.15], ["ScarfTip", -0.35])),
  );
}

export function shoulderStrap(): Shape {
  const corners: Triple[] = [
    [0.105, 0.87, 0.148],
    [0.155, 0.85, 0.122],
    [0.135, 1.01, 0.104],
    [0.085, 1.01, 0.126],
  ];
  const lower: Triple[] = [
    [0.165, 0.76, 0.088],
    [0.188, 0.78, 0.056],
    [0.155, 0.85, 0.122],
    [0.105, 0.87, 0.148],
  ];
  return Shape.join(...[corners, lower].map((strip) => polygon(strip.map(vector), palette.leather)));
}

/** Modelled facing +Z, where decals go, and then turned onto the back. */
export function backpack(): Shape {
  const bag = loft(
    8,
    [
      [[0, 0.73, 0], 0, palette.leather],
      [
        [0, 0.745, 0],
        [0.145, 0.09],
      ],
      [[0, 0.875, 0], [0.152, 0.105], palette.leatherDark],
      [
        [0, 0.965, 0],
        [0.135, 0.085],
      ],
      [[0, 0.995, -0.01], 0],
    ],
    { axis: [0, 1, 0], roundness: 0.5 },
  );
  const clasp = decals(bag, [
    {
      outline: [
        [-0.08, 0.876],
        [0, 0.815],
        [0.08, 0.876],
      ],
      color: palette.leatherDark,
    },
    { outline: oval([0, 0.848], [0.025, 0.025], 6), color: palette.gold, layer: 2.5 },
  ]);
  const halfBedroll = loft(
    8,
    [
      [[0, 0, 0], 0.062, palette.cream],
      [[0, 0.08, 0], 0.06, palette.teal],
      [[0, 0.12, 0], 0.06, palette.cream],
      [[0, 0.19, 0], 0.064, palette.teal],
      [[0, 0.2, 0], 0],
    ],
    { axis: [0, 1, 0] },
  );
  const pack = Shape.join(bag, clasp, halfBedroll.turn([0, 0, -90]).withMirror().move([0, 0.69, 0.01]));
  return Shape.join(
    pack.turn([0, 180, 0]).move([0, 0, -0.225]).bind("Pack"),
    shoulderStrap().withMirror().bind("Spine"),
  );
}
