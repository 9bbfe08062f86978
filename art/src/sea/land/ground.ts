import { Vector3 } from "three";
import { cyclic } from "../../maths.ts";
import { mix, palette, type Ramp, shade } from "../../palette.ts";
import { Random } from "../../random.ts";
import { polygon } from "../../shape/primitives.ts";
import { normalOf, Shape, type Vertex } from "../../shape/shape.ts";
import { type Field, nearest, noise, type Trail } from "./relief.ts";

export const SEABED = -4;
const EXTENT = 170;
const TURF_LINE = 1.85;
/** Ground whose normal is lower than this is bare rock. */
const STEEP = 0.8;

export interface Soil {
  sand: Ramp;
  turf: Ramp;
  rock: Ramp;
  path?: Ramp;
}

/** A jittered lattice of triangles `cell` across, wherever the ground is above the seabed. */
export function groundMesh(height: Field, cell: number): Shape {
  const random = new Random(5);
  const count = Math.ceil(EXTENT / cell);
  const corners = new Map<string, Vector3>();
  const corner = (column: number, row: number): Vector3 => {
    const made = corners.get(`${column} ${row}`);
    if (made) return made;
    const x = (column + (row & 1) / 2 + random.spread(0.13)) * cell;
    const z = (row * Math.sin(Math.PI / 3) + random.spread(0.13)) * cell;
    const point = new Vector3(x, Math.max(SEABED, height(x, z)), z);
    corners.set(`${column} ${row}`, point);
    return point;
  };
  const faces: Shape[] = [];
  for (let row = -count; row < count; row++) {
    for (let column = -count; column < count; column++) {
      const [a, b] = [corner(column, row), corner(column + 1, row)];
      const [above, below] = [corner(column + (row & 1), row + 1), corner(column + (row & 1), row - 1)];
      for (const triangle of [
        [a, above, b],
        [a, b, below],
      ])
        if (triangle.some(({ y }) => y > SEABED)) faces.push(polygon(triangle, palette.white));
    }
  }
  return Shape.join(...faces);
}

/** Cuts a shape where `value` is 0, without moving its surface, so that colours can meet along a clean line. */
export function split(shape: Shape, value: (position: Vector3) => number): [negative: Shape, positive: Shape] {
  const side = (sign: number): Shape =>
    Shape.join(
      ...shape.faces.map((face) => {
        const corners = face.flatMap(({ position }, index) => {
          const next = cyclic(face, index + 1).position;
          const [here, there] = [value(position), value(next)];
          const crossing = here < 0 !== there < 0 ? [position.clone().lerp(next, here / (here - there))] : [];
          return here < 0 === sign < 0 ? [position, ...crossing] : crossing;
        });
        return corners.length < 3 ? Shape.join() : polygon(corners, palette.white);
      }),
    );
  return [side(-1), side(1)];
}

/** Colours depend on position alone, so that faces share their vertices and the file stays small. */
export function paintGround(mesh: Shape, soil: Soil, paths: readonly Trail[]): Shape {
  const mottle = ({ position: { x, z } }: Vertex): number => 0.17 * noise(x, z, 24) + 0.09 * noise(x, z, 5);
  const rock = mesh.keep((face) => normalOf(face).y < STEEP);
  const [sand, upland] = split(
    mesh.keep((face) => normalOf(face).y >= STEEP),
    ({ x, y, z }) => y - TURF_LINE - 0.15 * noise(x, z, 14),
  );
  const [path, turf] = split(
    upland,
    ({ x, z }) => Math.min(99, ...paths.map((trail) => nearest(trail, x, z).distance)) - 3.1,
  );
  return Shape.join(
    rock.paint((vertex) => shade(soil.rock, 0.2 + Math.min(0.45, vertex.position.y / 25) + 1.3 * mottle(vertex))),
    sand.paint((vertex) => {
      const { y } = vertex.position;
      return mix(shade(soil.sand, 0.25 + 0.33 * y + 0.5 * mottle(vertex)), palette.shallows, (-y - 0.5) / 3.5);
    }),
    path.paint((vertex) => shade(soil.path ?? soil.sand, 0.25 + mottle(vertex))),
    turf.paint((vertex) => shade(soil.turf, 0.55 + Math.min(0.2, vertex.position.y / 80) + mottle(vertex))),
  );
}
