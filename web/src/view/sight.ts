import type { Vector3 } from "three";

/** What decides which scenery is drawn, and at which level of detail. */
export interface Sight {
  eye: Vector3;
  heading: Vector3;
  /** Of the angle from the heading to the edge of the view. */
  cosine: number;
  /** What is nearer than this casts a shadow, whichever way it lies. */
  shadowMetres: number;
  /** Nothing further off is drawn. */
  metres: number;
  /** Scales the draw distances that the world gives. */
  reach: number;
  /** The error that is allowed for each metre of distance. */
  tolerance: number;
  coarseness: number;
}

/** Scenery that chooses what of it to draw. */
export interface Chooser {
  /** Returns how many triangles it will draw, with those of its shadows. */
  choose(sight: Sight): number;
}
