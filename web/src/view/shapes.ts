import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  Vector3,
} from "three";
import type { SolidInfo } from "../scene";

/** A sphere has a football's twelve patches, so that it can be seen to roll. */
const PATCH = { cosine: Math.cos((18 * Math.PI) / 180), shade: 0.3 };
/** A sphere that is narrower than this, in metres, has a quarter of the triangles. */
const SMALL_SPHERE = 0.6;

/** Makes a solid kind's plain shape, squeezed into a cube of side 1 about the origin. */
export function unitShape({ shape, size: [width, height] }: Pick<SolidInfo, "shape" | "size">): BufferGeometry {
  switch (shape) {
    case "box":
      return new BoxGeometry();
    case "sphere":
      return ball(width < SMALL_SPHERE ? 2 : 5);
    case "capsule": {
      const length = Math.max(height / width, 1);
      return new CapsuleGeometry(0.5, length - 1, 5, 16).scale(1, 1 / length, 1);
    }
    case "cylinder":
      return new CylinderGeometry(0.5, 0.5, 1, 24);
    case "wedge":
      return wedge();
  }
}

function ball(detail: number): BufferGeometry {
  const geometry = new IcosahedronGeometry(0.5, detail);
  const { position } = geometry.attributes;
  const corners = new IcosahedronGeometry(1, 0).attributes.position;
  const patches = Array.from({ length: corners.count }, (_, at) => new Vector3().fromBufferAttribute(corners, at));
  const shades = new Float32Array(position.count * 3).fill(1);
  const [middle, vertex] = [new Vector3(), new Vector3()];
  for (let first = 0; first < position.count; first += 3) {
    middle.setScalar(0);
    for (let at = first; at < first + 3; at++) middle.add(vertex.fromBufferAttribute(position, at));
    middle.normalize();
    if (patches.some((patch) => patch.dot(middle) > PATCH.cosine)) shades.fill(PATCH.shade, first * 3, first * 3 + 9);
  }
  return geometry.setAttribute("color", new BufferAttribute(shades, 3));
}

/** A wedge is a box whose top edge at -Z has been lowered to its base. */
function wedge(): BufferGeometry {
  const geometry = new BoxGeometry();
  const { position } = geometry.attributes;
  for (let at = 0; at < position.count; at++) if (position.getZ(at) < 0) position.setY(at, -0.5);
  geometry.computeVertexNormals();
  return geometry;
}
