import { Color, Vector3 } from "three";
import { type Face, normalOf, type Shape, triangleOf, type Vertex } from "../shape/shape.ts";

/** Samples along each side of a pixel. */
const SAMPLES = 4;

export type Shader = (color: Color, normal: Vector3) => Color;

export interface Pixel {
  /** Linear, and not premultiplied. */
  color: Color;
  coverage: number;
}

interface Sample {
  depth: number;
  color: Color;
}

function shadeAt(face: Face, shares: Vector3, shader: Shader): Color {
  const mean = (read: (vertex: Vertex) => Vector3): Vector3 =>
    face.reduce((sum, vertex, corner) => sum.addScaledVector(read(vertex), shares.getComponent(corner)), new Vector3());
  const color = new Color().setFromVector3(mean((vertex) => new Vector3().setFromColor(vertex.color)));
  return shader(color, mean(({ normal }) => normal).normalize());
}

/** The nearest surface at each point of a grid, row by row from the bottom. */
function sample(shape: Shape, size: number, shader: Shader): (Sample | undefined)[] {
  const samples = new Array<Sample | undefined>(size * size);
  for (const face of shape.move([0.5, 0.5, 0]).scale([size, size, size]).faces) {
    if (normalOf(face).z <= 0) continue;
    const flat = triangleOf(face).clone();
    const corners = [flat.a, flat.b, flat.c];
    const depths = new Vector3(flat.a.z, flat.b.z, flat.c.z);
    for (const corner of corners) corner.z = 0;
    const span = (axis: "x" | "y"): [number, number] => [
      Math.max(0, Math.floor(Math.min(...corners.map((corner) => corner[axis])))),
      Math.min(size, Math.max(...corners.map((corner) => corner[axis]))),
    ];
    const [[left, right], [bottom, top]] = [span("x"), span("y")];
    for (let y = bottom; y < top; y++) {
      for (let x = left; x < right; x++) {
        const shares = flat.getBarycoord(new Vector3(x + 0.5, y + 0.5, 0), new Vector3());
        if (!shares || Math.min(shares.x, shares.y, shares.z) < 0) continue;
        const depth = shares.dot(depths);
        if (depth > (samples[y * size + x]?.depth ?? -Infinity))
          samples[y * size + x] = { depth, color: shadeAt(face, shares, shader) };
      }
    }
  }
  return samples;
}

/** Draws the unit square about the origin, seen from +Z without perspective. Row 0 is at the top. */
export function rasterise(shape: Shape, size: number, shader: Shader): (column: number, row: number) => Pixel {
  const samples = sample(shape, size * SAMPLES, shader);
  return (column, row) => {
    const color = new Color(0, 0, 0);
    let hits = 0;
    for (let y = (size - 1 - row) * SAMPLES; y < (size - row) * SAMPLES; y++) {
      for (let x = column * SAMPLES; x < (column + 1) * SAMPLES; x++) {
        const hit = samples[y * size * SAMPLES + x];
        if (!hit) continue;
        color.add(hit.color);
        hits++;
      }
    }
    return { color: color.multiplyScalar(1 / Math.max(hits, 1)), coverage: hits / SAMPLES ** 2 };
  };
}
