import type { Document, Primitive } from "@gltf-transform/core";
import { times } from "../maths.ts";
import type { Bone } from "../rig/skeleton.ts";
import type { Shape, Vertex } from "../shape/shape.ts";
import { addAccessor } from "./accessor.ts";

const BYTE = 255;

/** Rounding lets equal vertices weld; adding 0 turns -0 into 0. */
const rounded = (values: number[]): number[] => values.map((value) => Math.round(value * 1e4) / 1e4 + 0);

function influences({ weights = {} }: Vertex, bones: readonly Bone[]): { joints: number[]; shares: number[] } {
  const used = Object.entries(weights)
    .map(([name, weight]) => ({
      joint: bones.findIndex((bone) => bone.name === name),
      share: Math.round(weight * BYTE),
    }))
    .filter(({ share }) => share > 0);
  const [first] = used;
  if (!first || used.some(({ joint }) => joint < 0)) throw new Error(`Bad skin weights: ${JSON.stringify(weights)}`);
  // glTF wants the bytes to sum to exactly 255.
  first.share += BYTE - used.reduce((sum, { share }) => sum + share, 0);
  return { joints: times(4, (slot) => used[slot]?.joint ?? 0), shares: times(4, (slot) => used[slot]?.share ?? 0) };
}

const position = (vertex: Vertex): number[] => rounded(vertex.position.toArray());
const normal = (vertex: Vertex): number[] => rounded(vertex.normal.toArray());
const color = ({ color: { r, g, b } }: Vertex): number[] => [r, g, b].map((c) => Math.round(Math.min(c, 1) * BYTE));

/** Indexes the shape, sharing vertices that `identity` cannot tell apart. */
function welded(document: Document, shape: Shape, identity: (vertex: Vertex) => unknown): [Primitive, Vertex[]] {
  const vertices: Vertex[] = [];
  const seen = new Map<string, number>();
  const indices = shape.faces.flat().map((vertex) => {
    const key = JSON.stringify(identity(vertex));
    const index = seen.get(key) ?? vertices.push(vertex) - 1;
    seen.set(key, index);
    return index;
  });
  const primitive = document
    .createPrimitive()
    .setIndices(addAccessor(document, "SCALAR", new Uint16Array(indices)))
    .setAttribute("POSITION", addAccessor(document, "VEC3", new Float32Array(vertices.flatMap(position))));
  return [primitive, vertices];
}

/** Positions only, so the mesh is closed by index as well as in space. */
export function colliderPrimitive(document: Document, shape: Shape): Primitive {
  return welded(document, shape, position)[0];
}

export function flatPrimitive(document: Document, shape: Shape): Primitive {
  const [primitive, vertices] = welded(document, shape, (vertex) => [position(vertex), color(vertex)]);
  const colors = addAccessor(document, "VEC3", new Uint8Array(vertices.flatMap(color)));
  return primitive.setAttribute("COLOR_0", colors.setNormalized(true));
}

export function visiblePrimitive(document: Document, shape: Shape, bones?: readonly Bone[]): Primitive {
  const [primitive, vertices] = welded(document, shape, (v) => [position(v), normal(v), color(v), v.weights]);
  const colors = addAccessor(document, "VEC3", new Uint8Array(vertices.flatMap(color)));
  primitive
    .setAttribute("NORMAL", addAccessor(document, "VEC3", new Float32Array(vertices.flatMap(normal))))
    .setAttribute("COLOR_0", colors.setNormalized(true));
  if (!bones) return primitive;

  const skinning = vertices.map((vertex) => influences(vertex, bones));
  const weights = addAccessor(document, "VEC4", new Uint8Array(skinning.flatMap(({ shares }) => shares)));
  return primitive
    .setAttribute("JOINTS_0", addAccessor(document, "VEC4", new Uint8Array(skinning.flatMap(({ joints }) => joints))))
    .setAttribute("WEIGHTS_0", weights.setNormalized(true));
}
