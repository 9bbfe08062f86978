import { Plane, Ray, type Triangle, Vector3 } from "three";

const SWIM_DEPTH = -1.2;
const MAX_SLOPE = Math.cos((25 * Math.PI) / 180);
const HALF_PATH = 2;
const EXTENT = 200;
const SIZE = 2 * EXTENT;

const cellOf = (x: number, z: number): number => (Math.round(z) + EXTENT) * SIZE + Math.round(x) + EXTENT;

/** Where a walker or a swimmer can be, on a grid of metres. */
export class Footing {
  private readonly floor = new Float32Array(SIZE * SIZE).fill(SWIM_DEPTH);
  private readonly blocked = new Uint8Array(SIZE * SIZE);

  constructor(triangles: readonly Triangle[]) {
    const slopeOf = (triangle: Triangle): number => Math.abs(triangle.getPlane(new Plane()).normal.y);
    for (const triangle of triangles) this.cover(triangle, slopeOf(triangle) < MAX_SLOPE);
    for (const wall of triangles.filter((triangle) => slopeOf(triangle) < 0.4)) this.fence(wall);
  }

  floorAt(x: number, z: number): number {
    return this.floor[cellOf(x, z)] ?? SWIM_DEPTH;
  }

  isOpen(x: number, z: number): boolean {
    return !this.blocked[cellOf(x, z)];
  }

  /** Floods from a point along ways that are wide and gentle enough. */
  reachedFrom(start: Vector3): (place: Vector3) => boolean {
    const reached = new Set([cellOf(start.x, start.z)]);
    for (const cell of reached) {
      for (const next of [cell - 1, cell + 1, cell - SIZE, cell + SIZE]) {
        const step = Math.abs((this.floor[next] ?? Infinity) - (this.floor[cell] ?? 0));
        if (step <= 0.47 && !reached.has(next) && this.isWide(next)) reached.add(next);
      }
    }
    return ({ x, z }) => reached.has(cellOf(x, z));
  }

  private isWide(cell: number): boolean {
    for (let z = -HALF_PATH; z <= HALF_PATH; z++)
      for (let x = -HALF_PATH; x <= HALF_PATH; x++)
        if (Math.hypot(x, z) <= HALF_PATH && this.blocked[cell + z * SIZE + x]) return false;
    return true;
  }

  private cover({ a, b, c }: Triangle, isSteep: boolean): void {
    const [low, high] = [a.clone().min(b).min(c).ceil(), a.clone().max(b).max(c)];
    for (let z = low.z; z <= high.z; z++) {
      for (let x = low.x; x <= high.x; x++) {
        const hit = new Ray(new Vector3(x, 500, z), new Vector3(0, -1, 0)).intersectTriangle(
          a,
          b,
          c,
          false,
          new Vector3(),
        );
        if (!hit || hit.y <= this.floorAt(x, z)) continue;
        this.floor[cellOf(x, z)] = hit.y;
        this.blocked[cellOf(x, z)] = Number(isSteep);
      }
    }
  }

  private fence({ a, b, c }: Triangle): void {
    const steps = Math.ceil(2 * Math.max(a.distanceTo(b), a.distanceTo(c)));
    for (let u = 0; u <= steps; u++) {
      for (let v = 0; u + v <= steps; v++) {
        const { x, y, z } = a
          .clone()
          .lerp(b, u / steps)
          .addScaledVector(c.clone().sub(a), v / steps);
        const above = y - this.floorAt(x, z);
        if (above > 0.4 && above < 1.8) this.blocked[cellOf(x, z)] = 1;
      }
    }
  }
}
