/** Levels of detail. The server makes them, as further lists of triangles over a model's own vertices. */
import { BufferAttribute, BufferGeometry } from "three";

/** The error that is allowed for each metre of distance, at low and at high quality. It is about a pixel or two. */
const TOLERANCE = { low: 0.004, high: 0.002 };
const USUAL_FIELD_OF_VIEW = 50;
/** To keep within a budget of triangles, the tolerance may grow to this many times its own. */
export const MOST_COARSENESS = 16;
const SPARED_METRES = 4;

export interface Levels {
  /** How far each level strays from the model. The first is zero. */
  errors: number[];
  /** The meshes that were merged, each with its triangles at every level. */
  clusters: Uint32Array[][];
}

const known = new WeakMap<BufferGeometry, Levels>();

export function setLevels(geometry: BufferGeometry, levels: Levels): void {
  known.set(geometry, levels);
}

export function levelsOf(geometry: BufferGeometry): Levels {
  return known.get(geometry) ?? { errors: [0], clusters: [[Uint32Array.from(geometry.index?.array ?? [])]] };
}

/** The geometries must be of one model. */
export function errorsOf(parts: { geometry: BufferGeometry }[]): number[] {
  return known.get(parts[0]?.geometry)?.errors ?? [0];
}

/** Call it for a geometry that is drawn at another size than its model's scene has. */
export function scaleErrors(geometry: BufferGeometry, scale: number): void {
  const levels = known.get(geometry);
  if (levels) levels.errors = levels.errors.map((error) => error * scale);
}

/** Returns the parts with only the triangles of one level, and without those that have none there. */
export function atLevel<P extends { geometry: BufferGeometry }>(parts: P[], level: number): P[] {
  if (level === 0) return parts;
  return parts.flatMap((part) => {
    const lists = levelsOf(part.geometry).clusters.map((cluster) => cluster[level]);
    const indices = new Uint32Array(lists.reduce((sum, list) => sum + list.length, 0));
    let at = 0;
    for (const list of lists) {
      indices.set(list, at);
      at += list.length;
    }
    const { attributes, boundingSphere } = part.geometry;
    const geometry = Object.assign(new BufferGeometry(), {
      attributes,
      boundingSphere,
      index: new BufferAttribute(indices, 1),
    });
    return at > 0 ? [{ ...part, geometry }] : [];
  });
}

export function trianglesOf(parts: { geometry: BufferGeometry }[]): number {
  return parts.reduce((sum, { geometry }) => sum + (geometry.index ?? geometry.attributes.position).count / 3, 0);
}

/** Returns the coarsest level whose error is allowed. */
export function levelFor(errors: number[], allowed: number): number {
  let level = errors.length - 1;
  while (level > 0 && errors[level] > allowed) level--;
  return level;
}

/** Returns the error that is allowed at a distance. What is near is spared most of any `coarseness`, since it would show. */
export function allowedError(metres: number, tolerance: number, coarseness: number): number {
  return metres * tolerance * Math.min(coarseness, 1 + metres / SPARED_METRES);
}

export function toleranceOf(fieldOfView: number, isHigh: boolean): number {
  return ((isHigh ? TOLERANCE.high : TOLERANCE.low) * fieldOfView) / USUAL_FIELD_OF_VIEW;
}
