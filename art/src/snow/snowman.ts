import { type Pair, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { decals, oval } from "../shape/decal.ts";
import { box, circle, ellipsoid, hull, loft } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { frosted } from "./frost.ts";

const rolled = (radius: number, y: number): Shape =>
  frosted(ellipsoid([radius, radius * 0.9, radius], 10, 7, palette.snow)).move([0, y, 0]);

const coal = (surface: Shape, radius: number, spots: readonly Pair[]): Shape =>
  decals(
    surface,
    spots.map((spot) => ({ outline: oval(spot, [radius, radius], 6), color: palette.ink, layer: 3 })),
  );

function head(): Shape {
  const skull = rolled(0.32, 1.55);
  const smile = times(5, (index): Pair => [(index - 2) * 0.06, 1.435 + 0.012 * (index - 2) ** 2]);
  const nose = loft(5, [
    [[0, 1.55, 0.27], 0.055, palette.carrot],
    [[0, 1.54, 0.58], 0],
  ]);
  const hat = loft(
    10,
    [
      [[0, 0, 0], 0, palette.navy],
      [[0, 0, 0], 0.33],
      [[0, 0.035, 0], 0.33],
      [[0, 0.04, 0], 0.19, palette.gold],
      [[0, 0.12, 0], 0.2, palette.navy],
      [[0, 0.33, 0], 0.225],
      [[0, 0.335, 0], 0],
    ],
    { axis: [0, 1, 0] },
  );
  const eyes = coal(skull, 0.038, [
    [-0.11, 1.63],
    [0.11, 1.63],
  ]);
  return Shape.join(skull, eyes, coal(skull, 0.02, smile), nose, hat.turn([-10, 0, -10]).move([0.04, 1.76, -0.03]));
}

function scarf(): Shape {
  const collar = loft(10, [
    [[0, 1.24, 0], 0.3, palette.coral],
    [[0, 1.32, 0], 0.33],
    [[0, 1.4, 0], 0.24],
  ]);
  const tail = Shape.join(
    box([0.14, 0.36, 0.04], palette.coral),
    box([0.145, 0.05, 0.05], palette.cream).move([0, -0.1, 0]),
  );
  return Shape.join(collar, tail.turn([-22, 32, 0]).move([0.2, 1.15, 0.32]));
}

export function snowman(): Model {
  const [base, chest] = [rolled(0.58, 0.36), rolled(0.43, 1.02)];
  const arm = Shape.join(
    loft(4, [
      [[0.36, 1.08, 0], 0.035, palette.bark],
      [[0.72, 1.24, 0.03], 0.028],
      [[0.95, 1.42, 0.03], 0.015],
    ]),
    loft(4, [
      [[0.72, 1.24, 0.03], 0.025, palette.bark],
      [[0.75, 1.46, 0.06], 0.012],
    ]),
  );
  const buttons = Shape.join(
    coal(chest, 0.036, [
      [0, 1.12],
      [0, 0.95],
    ]),
    coal(base, 0.036, [[0, 0.62]]),
  );
  return {
    shape: Shape.join(base, chest, buttons, arm.withMirror(), scarf(), head()),
    colliders: [
      { name: "snowman", shape: hull([...circle(8, 0.56, -0.2), ...circle(8, 0.56, 0.55), ...circle(8, 0.27, 1.9)]) },
    ],
  };
}
