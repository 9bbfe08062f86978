import type { Model, Part } from "../../model.ts";
import { palette, ramps, shade } from "../../palette.ts";
import { cushion } from "../../shape/primitives.ts";
import { centreOf, Shape } from "../../shape/shape.ts";
import { lathe, slab, spar } from "../forms.ts";
import { cannon } from "../stores.ts";

export function shoreGun(): Model {
  const { bark, gold, iron, wine } = palette;
  const base = lathe(10, [
    [1.4, 0],
    [1.32, 0.35],
    [1.2, 0.37],
    [1.15, 0.7],
    [0, 0.7],
  ]).paint((_, face) => {
    const { x, y, z } = centreOf(face);
    return shade(
      ramps.stone,
      0.35 + 0.3 * y + 0.2 * Math.sin(Math.floor((Math.atan2(x, z) * 5) / Math.PI) * 2.4 + Math.floor(y / 0.36) * 2),
    );
  });
  const cheek = Shape.join(
    slab([0.2, 0.4, 1.4], [0.52, 0.85, -0.1], wine),
    slab([0.2, 0.42, 0.7], [0.52, 1.25, 0], wine),
  );
  const barrel: Part = {
    name: "Barrel",
    origin: [0, 1.5, 0],
    shape: Shape.join(
      cannon(iron, gold, 10).scale([2.6, 2.6, 2.9]).move([0, 1.5, 1.95]),
      lathe(6, [
        [0, -0.68, gold],
        [0.13, -0.66],
        [0.13, 0.66],
        [0, 0.68],
      ])
        .turn([0, 0, 90])
        .move([0, 1.5, 0]),
      spar([0, 1.85, -0.6], [0, 2.15, -0.72], 0.035, palette.cream, 4, 0.01),
    ),
  };
  const carriage = Shape.join(
    lathe(10, [
      [1, 0.7, iron],
      [1, 0.85, bark],
      [0, 0.85],
    ]),
    cheek.withMirror(),
  );
  return { shape: base, parts: [{ name: "Mount", origin: [0, 0.7, 0], shape: carriage, children: [barrel] }] };
}

export function block(): Model {
  const stone = cushion([1, 1, 1], 0.07).faceted();
  return { shape: stone.paint(({ position, normal }) => shade(ramps.stone, 0.55 + 0.3 * position.y + 0.1 * normal.x)) };
}
