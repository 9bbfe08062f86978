import { type Color, Matrix3, Matrix4, Triangle, Vector3 } from "three";
import { rotation, type Triple } from "../maths.ts";

/** Skin weights by bone name. */
export type Weights = Readonly<Record<string, number>>;

export interface Vertex {
  readonly position: Vector3;
  readonly normal: Vector3;
  readonly color: Color;
  readonly weights?: Weights;
}

/** Wound anticlockwise as seen from outside. */
export type Face = readonly [Vertex, Vertex, Vertex];

export const triangleOf = ([a, b, c]: Face): Triangle => new Triangle(a.position, b.position, c.position);
export const centreOf = (face: Face): Vector3 => triangleOf(face).getMidpoint(new Vector3());
export const normalOf = (face: Face): Vector3 => triangleOf(face).getNormal(new Vector3());

const placeKey = ({ position }: Vertex): string => position.clone().multiplyScalar(1e4).round().toArray().join();

/** An immutable set of coloured triangles. Every method returns a new shape. */
export class Shape {
  constructor(readonly faces: readonly Face[]) {}

  static join(...shapes: Shape[]): Shape {
    return new Shape(shapes.flatMap((shape) => shape.faces));
  }

  map(change: (vertex: Vertex, face: Face) => Partial<Vertex>): Shape {
    const changed = (vertex: Vertex, face: Face): Vertex => ({ ...vertex, ...change(vertex, face) });
    return new Shape(
      this.faces.map((face) => [changed(face[0], face), changed(face[1], face), changed(face[2], face)]),
    );
  }

  keep(isKept: (face: Face) => boolean): Shape {
    return new Shape(this.faces.filter(isKept));
  }

  move(offset: Triple): Shape {
    return this.transform(new Matrix4().makeTranslation(...offset));
  }

  turn(degrees: Triple): Shape {
    return this.transform(new Matrix4().makeRotationFromQuaternion(rotation(degrees)));
  }

  scale(factors: Triple): Shape {
    return this.transform(new Matrix4().makeScale(...factors));
  }

  paint(colorAt: (vertex: Vertex, face: Face) => Color): Shape {
    return this.map((vertex, face) => ({ color: colorAt(vertex, face) }));
  }

  /** Skins the shape rigidly to one bone, or by weights that vary with position. */
  bind(to: string | ((position: Vector3) => Weights)): Shape {
    return this.map(({ position }) => ({ weights: typeof to === "string" ? { [to]: 1 } : to(position) }));
  }

  /** Adds the mirror image across X, in which bones named `…L` become `…R`. */
  withMirror(): Shape {
    const mirror = this.scale([-1, 1, 1]).map(({ weights }) => ({
      weights: weights && Object.fromEntries(Object.entries(weights).map(([bone, w]) => [bone.replace(/L$/, "R"), w])),
    }));
    return Shape.join(this, mirror.rewound());
  }

  /** Adds back faces with the same normals, so thin things are lit alike from both sides. */
  twoSided(): Shape {
    return Shape.join(this, this.rewound());
  }

  smooth(): Shape {
    const sums = new Map<string, Vector3>();
    for (const face of this.faces) {
      for (const [corner, vertex] of face.entries()) {
        const [a, b] = face.filter((_, other) => other !== corner).map((v) => v.position.clone().sub(vertex.position));
        // Weighting by corner angle hides which way each quad was split.
        const share = normalOf(face).multiplyScalar(a && b ? a.angleTo(b) : 0);
        sums.set(placeKey(vertex), share.add(sums.get(placeKey(vertex)) ?? new Vector3()));
      }
    }
    return this.map((vertex) => ({ normal: sums.get(placeKey(vertex))?.normalize() ?? vertex.normal }));
  }

  /** Leans normals towards their face's: 1 is fully flat shaded. */
  faceted(amount = 1): Shape {
    return this.map(({ normal }, face) => ({ normal: normal.clone().lerp(normalOf(face), amount).normalize() }));
  }

  private rewound(): Shape {
    return new Shape(this.faces.map(([a, b, c]) => [a, c, b]));
  }

  private transform(matrix: Matrix4): Shape {
    const normalMatrix = new Matrix3().getNormalMatrix(matrix);
    return this.map(({ position, normal }) => ({
      position: position.clone().applyMatrix4(matrix),
      normal: normal.clone().applyNormalMatrix(normalMatrix),
    }));
  }
}
