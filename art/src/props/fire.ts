import type { Triple } from "../maths.ts";
import type { Glow } from "../model.ts";
import { palette } from "../palette.ts";
import { dimmed } from "../sea/forms.ts";
import { around } from "../shape/kit.ts";
import { loft } from "../shape/primitives.ts";
import type { Shape } from "../shape/shape.ts";

function tongue(radius: number, height: number, lean: number): Shape {
  return loft(
    5,
    [
      [[0, 0, 0], radius * 0.6, palette.rustShade],
      [[0, height * 0.28, lean * 0.7], radius],
      [[0, height * 0.62, lean], radius * 0.55],
      [[radius * 0.4, height, lean * 0.6], 0],
    ],
    { axis: [0, 1, 0] },
  );
}

/** A yellow flame among orange ones, which stands on `at` and is about two thirds as wide as it is high. */
export function fire(height: number, at: Triple): Glow[] {
  const placed = (shape: Shape): Shape => shape.scale([height, height, height]).move(at);
  return [
    {
      name: "Flame",
      shape: placed(around(5, tongue(0.13, 0.62, 0.13).move([0, 0, 0.1]))),
      light: dimmed(palette.lava, 0.9),
    },
    { name: "FlameCore", shape: placed(tongue(0.23, 1, 0.02)), light: palette.lamplight },
  ];
}
