import type { Triple } from "../../maths.ts";
import { palette } from "../../palette.ts";
import { normalOf, Shape } from "../../shape/shape.ts";
import { lathe, slab } from "../forms.ts";

/** Something to bake into an island. It stands on the origin and faces +Z. */
export interface Scenery {
  shape: Shape;
  solid?: Shape;
  glow?: Shape;
  /** What the wind moves. */
  leaves?: Shape;
  /** The room that it keeps from what is scattered later. */
  radius: number;
}

export const bottomless = (shape: Shape): Shape => shape.keep((face) => normalOf(face).y > -0.95);

/** The cheapest collider, for something too tall to stand on. */
export const trunk = (radius: number, height: number): Shape =>
  lathe(3, [
    [radius * 1.3, -1],
    [radius * 1.1, height],
  ]);

/** A box collider that reaches 2 m into the ground. */
export const bulk = ([x, y, z]: Triple): Shape => bottomless(slab([x, y + 2, z], [0, -2, 0], palette.white));

export function together(radius: number, ...things: Omit<Scenery, "radius">[]): Scenery {
  const all = (part: "shape" | "solid" | "glow" | "leaves"): Shape =>
    Shape.join(...things.flatMap((thing) => thing[part] ?? []));
  return { shape: all("shape"), solid: all("solid"), glow: all("glow"), leaves: all("leaves"), radius };
}
