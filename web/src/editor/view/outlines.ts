import {
  BufferGeometry,
  Euler,
  Float32BufferAttribute,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Vector3,
} from "three";
import type { Peer } from "../peers";
import { colourOf, type Figure } from "./figure";

const OWN = "#ffb020";
const HOVERED = "#ffffff";
const MOST_OUTLINED = 2000;
/** Pairs of a box's corners, whose bits say which end of each axis they are at. */
const EDGES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];

/** The boxes round what each person has selected, and the others' cameras. They show through everything. */
export class Outlines extends LineSegments<BufferGeometry, LineBasicMaterial> {
  constructor() {
    super(
      new BufferGeometry(),
      new LineBasicMaterial({ vertexColors: true, depthTest: false, transparent: true, toneMapped: false, fog: false }),
    );
    this.frustumCulled = false;
  }

  draw(
    find: (id: string) => Figure | undefined,
    own: Iterable<string>,
    hovered: string[],
    peers: Peer[],
    guides: Vector3[],
  ): void {
    const [points, colours] = [[] as Vector3[], [] as number[]];
    const add = (more: Vector3[], colour: string): void => {
      for (const point of more) colourOf(colour).toArray(colours, 3 * (points.push(point) - 1));
    };
    const outline = (ids: Iterable<string>, colour: string): void => {
      for (const figure of [...ids].slice(0, MOST_OUTLINED).flatMap((id) => find(id) ?? [])) {
        const [item] = figure.items;
        const [{ min, max }, matrix] =
          figure.items.length === 1 ? [item.look.bounds, item.matrix] : [figure.bounds, new Matrix4()];
        const corner = (bits: number): Vector3 =>
          new Vector3((bits & 1 ? max : min).x, (bits & 2 ? max : min).y, (bits & 4 ? max : min).z);
        if (item)
          add(
            EDGES.map((bits) => corner(bits).applyMatrix4(matrix)),
            colour,
          );
      }
    };
    for (const { selected, colour, camera } of peers) {
      outline(selected, colour);
      const pose = new Matrix4()
        .makeRotationFromEuler(new Euler(camera[4], camera[3], 0, "YXZ"))
        .setPosition(camera[0], camera[1], camera[2]);
      const corner = (bits: number): Vector3 =>
        bits & 4 ? new Vector3() : new Vector3(bits & 1 ? 0.5 : -0.5, bits & 2 ? 0.3 : -0.3, -0.8);
      add(
        EDGES.map((bits) => corner(bits).applyMatrix4(pose)),
        colour,
      );
    }
    outline(hovered, HOVERED);
    outline(own, OWN);
    add(guides, HOVERED);
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setFromPoints(points)
      .setAttribute("color", new Float32BufferAttribute(colours, 3));
  }
}
