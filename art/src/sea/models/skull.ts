import type { Color } from "three";
import type { Model } from "../../model.ts";
import { palette, type Ramp, ramps, shade } from "../../palette.ts";
import { cushion, ellipsoid } from "../../shape/primitives.ts";
import { Shape } from "../../shape/shape.ts";
import { dimmed, lathe, slab } from "../forms.ts";

function bone(ramp: Ramp): Shape {
  const teeth = [0.045, 0.135].map((x) => slab([0.075, 0.11, 0.08], [x, 0.1, 0.29 - x * 0.25], palette.white));
  return Shape.join(
    Shape.join(
      ellipsoid([0.37, 0.31, 0.36], 8, 5, palette.white).move([0, 0.49, 0]),
      cushion([0.5, 0.22, 0.44], 0.06).move([0, 0.3, 0.11]),
      cushion([0.44, 0.11, 0.42], 0.035).move([0, 0.055, 0.1]),
      slab([0.4, 0.22, 0.26], [0, 0.05, -0.03], palette.white),
    ).paint(({ position }) => shade(ramp, 0.2 + position.y)),
    Shape.join(...teeth)
      .withMirror()
      .paint(() => ramp[2]),
  ).faceted();
}

function hollows(color: Color): Shape {
  const disc = (sides: number, radius: number): Shape =>
    lathe(sides, [
      [radius, -0.12, color],
      [radius, 0],
      [0, 0.012],
    ]).turn([-90, 180, 0]);
  return Shape.join(
    disc(6, 0.115).scale([1.05, 0.9, 1]).turn([0, 20, 22]).move([0.15, 0.47, 0.335]).withMirror(),
    disc(3, 0.06).move([0, 0.31, 0.35]),
    slab([0.34, 0.12, 0.34], [0, 0.09, 0.08], color),
  );
}

/** 0.8 m tall, and facing +Z. */
export const skullShape = (ramp: Ramp = ramps.gold): Shape => Shape.join(bone(ramp), hollows(palette.ink));

export function skull(): Model {
  const pupils = ellipsoid([0.035, 0.035, 0.02], 5, 2, palette.white).move([0.145, 0.46, 0.355]).withMirror();
  const shape = Shape.join(bone(ramps.gold), pupils);
  return { shape: hollows(palette.ink), glows: [{ name: "Gold", shape, light: dimmed(palette.gold, 0.4) }] };
}
