import { times } from "../maths.ts";
import type { Model } from "../model.ts";
import { Random } from "../random.ts";
import { circle, hull, lump } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { frosted } from "./frost.ts";

const PILED_RADIUS = 0.15;
const LAYERS = 3;

export function ball(radius: number, corners: number, random: Random): Shape {
  return frosted(lump([radius, radius, radius], corners, 0.025, random).smooth());
}

export function snowball(): Model {
  return { shape: ball(0.08, 40, new Random(2)) };
}

export function snowPile(): Model {
  const random = new Random(27);
  const spacing = PILED_RADIUS * 1.9;
  const balls = times(LAYERS, (layer) => {
    const across = LAYERS - layer;
    const offset = (place: number): number => (place - (across - 1) / 2) * spacing;
    return times(across * across, (index) =>
      ball(PILED_RADIUS, 30, random).move([
        offset(index % across),
        0.13 + layer * 0.21,
        offset(Math.floor(index / across)),
      ]),
    );
  });
  const outline = hull([...circle(4, 0.58, -0.1), ...circle(4, 0.12, 0.7)]).turn([0, 45, 0]);
  return { shape: Shape.join(...balls.flat()), colliders: [{ name: "pile", shape: outline }] };
}
