import type { Collider } from "../model.ts";
import type { Shape } from "../shape/shape.ts";

/** From the middle of the floor to each wall. */
export const REACH = 12;

export interface Section {
  shape: Shape;
  colliders: Collider[];
}
