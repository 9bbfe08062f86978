import { type Color, Ray, Vector3 } from "three";
import { cyclic, type Pair, TAU, times } from "../maths.ts";
import { type Face, Shape, triangleOf, type Vertex } from "./shape.ts";

/** Enough to clear the creases of a low-poly surface and the depth buffer's precision. */
const LAYER_THICKNESS = 0.004;

/** The point of `surface` seen at (x, y) from +Z, raised by some layers and shaded like the surface. */
function project(surface: Shape, [x, y]: Pair, layer: number): Vertex {
  // Slightly off centre, so the ray cannot slip between two faces that meet on the mirror plane.
  const ray = new Ray(new Vector3(x + 1e-7, y + 1e-7, 10), new Vector3(0, 0, -1));
  for (const face of surface.faces) {
    const [a, b, c] = face;
    const hit = ray.intersectTriangle(a.position, b.position, c.position, true, new Vector3());
    const normal = hit && triangleOf(face).getInterpolation(hit, a.normal, b.normal, c.normal, new Vector3());
    if (hit && normal) {
      return { ...a, normal: normal.normalize(), position: hit.addScaledVector(normal, layer * LAYER_THICKNESS) };
    }
  }
  throw new Error(`A decal misses its surface at ${x}, ${y}`);
}

export interface Decal {
  /** Anticlockwise, and with every point in sight of their average. */
  outline: readonly Pair[];
  color: Color;
  layer?: number;
  /** Blends into the surface's colour at the edge. */
  soft?: boolean;
}

/** Draws flat features, such as a face's, on the front of a convex surface. */
export function decals(surface: Shape, list: readonly Decal[]): Shape {
  const faces = list.flatMap(({ outline, color, layer = 1, soft }) => {
    const mean = (axis: 0 | 1): number => outline.reduce((sum, point) => sum + point[axis], 0) / outline.length;
    const centre = { ...project(surface, [mean(0), mean(1)], layer), color };
    const edge = outline.map((point) => ({ ...project(surface, point, layer), ...(soft ? {} : { color }) }));
    return edge.map((vertex, index): Face => [centre, vertex, cyclic(edge, index + 1)]);
  });
  return new Shape(faces);
}

export function oval([x, y]: Pair, [width, height]: Pair, sides: number): Pair[] {
  return times(sides, (side) => {
    const angle = (TAU * (side + 0.5)) / sides;
    return [x + width * Math.cos(angle), y + height * Math.sin(angle)];
  });
}
