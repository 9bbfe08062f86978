import { type Color, Vector3 } from "three";
import { ConvexHull } from "three/addons/math/ConvexHull.js";
import { cyclic, type Pair, TAU, type Triple, times, vector } from "../maths.ts";
import { palette } from "../palette.ts";
import type { Random } from "../random.ts";
import { type Face, Shape, triangleOf, type Vertex } from "./shape.ts";

/** A convex outline, listed anticlockwise. All its corners share one normal, even if it is a little bent. */
export function polygon(corners: readonly Vector3[], color: Color): Shape {
  const normal = new Vector3();
  for (const [index, corner] of corners.entries()) normal.add(corner.clone().cross(cyclic(corners, index + 1)));
  normal.normalize();
  const vertex = (index: number): Vertex => ({ position: cyclic(corners, index), normal, color });
  const fan = times(corners.length - 2, (index): Face => [vertex(0), vertex(index + 1), vertex(index + 2)]);
  return new Shape(fan).keep((face) => triangleOf(face).getArea() > 1e-9);
}

/** A radius of 0 closes the tube. A colour lasts from its ring until the next ring that has one. */
export type Ring = readonly [centre: Triple, radius: number | Pair, color?: Color];

/** Joins loops of points with quads; each band takes the colour of the loop it starts from. */
export function stitch(loops: readonly (readonly Vector3[])[], colors: readonly Color[]): Shape {
  const quads = times(loops.length - 1, (band) => {
    const [from, to] = [cyclic(loops, band), cyclic(loops, band + 1)];
    return from.map((corner, side) =>
      polygon([corner, cyclic(from, side + 1), cyclic(to, side + 1), cyclic(to, side)], cyclic(colors, band)),
    );
  });
  return Shape.join(...quads.flat());
}

/**
 * A smooth tube through rings. A ring's first radius lies along X, so the path must not run along X.
 * Rings face along the path unless `axis` fixes their direction; `roundness` below 1 squares them off.
 */
export function loft(sides: number, rings: readonly Ring[], style: { axis?: Triple; roundness?: number } = {}): Shape {
  const centre = (index: number): Vector3 => vector(cyclic(rings, Math.max(0, Math.min(index, rings.length - 1)))[0]);
  const squared = (value: number): number => Math.sign(value) * Math.abs(value) ** (style.roundness ?? 1);
  const loops = rings.map(([, radius], index) => {
    const along = (style.axis ? vector(style.axis) : centre(index + 1).sub(centre(index - 1))).normalize();
    const across = new Vector3(1, 0, 0).projectOnPlane(along).normalize();
    const front = across.clone().cross(along);
    const [width, depth] = typeof radius === "number" ? [radius, radius] : radius;
    return times(sides, (side) =>
      centre(index)
        .addScaledVector(across, width * squared(Math.sin((TAU * side) / sides)))
        .addScaledVector(front, depth * squared(Math.cos((TAU * side) / sides))),
    );
  });
  const colors = rings.map((_, index) => rings.slice(0, index + 1).findLast((ring) => ring[2])?.[2] ?? palette.white);
  return stitch(loops, colors).smooth();
}

export function ellipsoid(radii: Triple, sides: number, bands: number, color: Color): Shape {
  const rings = times(bands + 1, (band): Ring => {
    const latitude = (Math.PI * band) / bands;
    return [[0, -Math.cos(latitude), 0], Math.sin(latitude), color];
  });
  return loft(sides, rings).scale(radii);
}

/** A flat-shaded box about the origin; `nudge` may displace each corner. */
export function box(size: Triple, color: Color, nudge: () => Triple = () => [0, 0, 0]): Shape {
  const corner = (x: number, y: number, z: number): Vector3 =>
    new Vector3(x, y, z).multiply(vector(size)).divideScalar(2).add(vector(nudge()));
  const level = (y: number): Vector3[] => [corner(-1, y, 1), corner(1, y, 1), corner(1, y, -1), corner(-1, y, -1)];
  const [bottom, top] = [level(-1), level(1)];
  return Shape.join(stitch([bottom, top], [color]), polygon(top, color), polygon(bottom.toReversed(), color));
}

export function hull(points: Vector3[]): Shape {
  const faces = new ConvexHull().setFromPoints(points).faces.map(({ edge }) => {
    return polygon([edge.head().point, edge.next.head().point, edge.next.next.head().point], palette.white);
  });
  return Shape.join(...faces);
}

/** A soft block about the origin: a box with its edges cut back by `bevel`. */
export function cushion(size: Triple, bevel: number): Shape {
  const points = times(24, (index) => {
    const corner = size.map((length, axis) => {
      const sign = (index >> axis) & 1 ? 1 : -1;
      return sign * (length / 2 - (axis === index >> 3 ? 0 : bevel));
    });
    return new Vector3().fromArray(corner);
  });
  return hull(points).smooth();
}

/** A level loop about the Y axis, in the order that `stitch` faces outwards when loops go upwards. */
export function circle(sides: number, radius: number, y: number): Vector3[] {
  return times(sides, (side) => new Vector3().setFromCylindricalCoords(radius, (TAU * side) / sides, y));
}

/** A closed, irregular ball of `2 * corners - 4` faces at most. */
export function lump(radii: Triple, corners: number, roughness: number, random: Random): Shape {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  const twist = random.spread(Math.PI);
  const points = times(corners, (index) => {
    const polar = Math.acos(1 - (2 * index + 1) / corners);
    const azimuth = twist + index * goldenAngle + random.spread(roughness);
    return new Vector3().setFromSphericalCoords(1 + random.spread(roughness), polar, azimuth);
  });
  return hull(points).scale(radii);
}
