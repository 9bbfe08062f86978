// Models and pictures that tests and benchmarks make for themselves.
import { encode } from "fast-png";

/** `colourAt` gives the red, green and blue of a pixel. */
export function png(side, colourAt) {
  const data = new Uint8Array(side * side * 3);
  for (let at = 0; at < side * side; at++) data.set(colourAt(at % side, Math.floor(at / side)), at * 3);
  return encode({ width: side, height: side, channels: 3, data }, { zlib: { level: 1 } });
}

/** A grid of `cells` squares a side, bent by `pointAt(u, v)`. It faces the side from which u turns left into v. */
export function surface(cells, pointAt) {
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const [u, v] = [column / cells, row / cells];
      const [point, inside] = [pointAt(u, v), Math.min(Math.max(v, 1e-3), 1 - 1e-3)];
      const from = pointAt(u, inside);
      const [a, b] = [pointAt(u + 1e-4, inside), pointAt(u, inside + 1e-4)].map((to) =>
        to.map((it, axis) => it - from[axis]),
      );
      const normal = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
      positions.push(...point);
      normals.push(...normal.map((it) => it / Math.hypot(...normal)));
      uvs.push(u, v);
      const [at, above] = [row * (cells + 1) + column, (row + 1) * (cells + 1) + column];
      if (row < cells && column < cells) indices.push(at, at + 1, above, above, at + 1, above + 1);
    }
  }
  return { positions, normals, uvs, indices };
}

/** A lumpy ball about the origin, with twice `cells` squared triangles. */
export function rock(cells, radius, seed = 0) {
  return surface(cells, (u, v) => {
    const [turn, rise] = [2 * Math.PI * (u % 1), Math.PI * v];
    const [x, y, z] = [Math.sin(turn) * Math.sin(rise), -Math.cos(rise), Math.cos(turn) * Math.sin(rise)];
    const lumps = 0.16 * Math.sin(3 * x + seed) * Math.cos(4 * z + 2 * seed) + 0.05 * Math.sin(9 * y + 7 * x + seed);
    const length = radius * (1 + lumps + 0.01 * Math.sin(31 * z + seed) * Math.sin(27 * y));
    return [x * length, y * length, z * length];
  });
}

/** Each node has a `mesh` as `surface` gives it, and a glTF `material`. A texture's index is a place in `pictures`. */
export function glb(nodes, pictures = []) {
  const [chunks, bufferViews, accessors] = [[], [], []];
  let byteLength = 0;
  const view = (array) => {
    const bytes = Buffer.concat(
      [new Uint8Array(array.buffer, array.byteOffset, array.byteLength)],
      Math.ceil(array.byteLength / 4) * 4,
    );
    chunks.push(bytes);
    byteLength += bytes.length;
    return bufferViews.push({ buffer: 0, byteOffset: byteLength - bytes.length, byteLength: array.byteLength }) - 1;
  };
  const accessor = (numbers, width) => {
    const [Type, componentType, type] =
      width === 1 ? [Uint32Array, 5125, "SCALAR"] : [Float32Array, 5126, `VEC${width}`];
    return (
      accessors.push({ bufferView: view(Type.from(numbers)), componentType, type, count: numbers.length / width }) - 1
    );
  };
  const meshes = nodes.map(({ mesh: { positions, normals, uvs, indices } }, material) => {
    const attributes = { POSITION: accessor(positions, 3), NORMAL: accessor(normals, 3), TEXCOORD_0: accessor(uvs, 2) };
    return { primitives: [{ attributes, indices: accessor(indices, 1), material }] };
  });
  const distinct = [...new Set(nodes.map(({ material }) => material))];
  for (const [primitive] of meshes.map((mesh) => mesh.primitives))
    primitive.material = distinct.indexOf(nodes[primitive.material].material);
  const images = pictures.map((picture) => ({ bufferView: view(picture), mimeType: "image/png" }));
  const json = JSON.stringify({
    ...{ asset: { version: "2.0" }, scenes: [{ nodes: [...nodes.keys()] }], materials: distinct, meshes, images },
    nodes: nodes.map(({ mesh, material, ...node }, at) => ({ ...node, mesh: at })),
    ...{ textures: images.map((_, source) => ({ source })), accessors, bufferViews, buffers: [{ byteLength }] },
  });
  const text = Buffer.from(json.padEnd(Math.ceil(json.length / 4) * 4));
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const header = words(0x46546c67, 2, 28 + text.length + byteLength, text.length, 0x4e4f534a);
  return Buffer.concat([header, text, words(byteLength, 0x004e4942), ...chunks]);
}

export function matte(colour, more = {}) {
  return { pbrMetallicRoughness: { metallicFactor: 0, baseColorFactor: [...colour, 1].slice(0, 4), ...more } };
}
