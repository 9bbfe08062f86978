import {
  type AnimationClip,
  BufferAttribute,
  BufferGeometry,
  type InterleavedBufferAttribute,
  type Material,
  Mesh,
  type MeshBasicMaterial,
  type Object3D,
  SkinnedMesh,
  Texture,
  Vector3,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Downloads } from "../downloads";
import { withRetries } from "../retry";
import { setLevels } from "./levels";

/** This many of a model's blended meshes are kept apart, so that they can be drawn in order. */
const MOST_BLENDED_APART = 32;

export type SingleMesh = Mesh<BufferGeometry, Material>;

export interface Model {
  root: Object3D;
  /** The meshes, without those of hidden nodes. */
  meshes: SingleMesh[];
  clips: AnimationClip[];
  /** In the file's order. */
  nodes: Object3D[];
  materialIndex(material: Material): number | undefined;
}

/** All of a model's triangles that share one material, as one geometry. */
export interface Part {
  geometry: BufferGeometry;
  source: Material;
}

export async function loadModel(url: string, hiddenNodes: number[], downloads: Downloads): Promise<Model> {
  const [bytes, loader] = [await downloads.get(url), new GLTFLoader()];
  if (isCompressed(bytes)) loader.setMeshoptDecoder((await withRetries(loadDecoder)).MeshoptDecoder);
  const { scene, animations, parser } = await loader.parseAsync(bytes, "").catch((cause: unknown) => {
    throw new Error("One of this world's models could not be read.", { cause });
  });
  const nodes: Object3D[] = await parser.getDependencies("node");
  for (const hidden of hiddenNodes) nodes[hidden].visible = false;
  const meshes: SingleMesh[] = [];
  scene.traverseVisible((object) => object instanceof Mesh && meshes.push(object));
  scene.updateMatrixWorld(true);
  if (parser.json.asset.extras?.flat) layFlat(meshes);
  const errors: number[] | undefined = parser.json.asset.extras?.holmErrors;
  const readLevels = async ({ geometry: { userData } }: SingleMesh): Promise<void> => {
    const lists = await Promise.all(
      userData.holmLevels.map((index: number) => parser.getDependency("accessor", index)),
    );
    userData.coarser = errors?.map((error, level) => ({ error, indices: lists[level]?.array ?? [] }));
  };
  if (errors) await Promise.all(meshes.map(readLevels));
  return {
    root: scene,
    meshes,
    clips: animations,
    nodes,
    materialIndex: (material) => parser.associations.get(material)?.materials,
  };
}

function loadDecoder(): Promise<typeof import("three/addons/libs/meshopt_decoder.module.js")> {
  return import("three/addons/libs/meshopt_decoder.module.js");
}

function isCompressed(glb: ArrayBuffer): boolean {
  const jsonEnd = glb.byteLength < 20 ? 0 : 20 + new DataView(glb).getUint32(12, true);
  return new TextDecoder().decode(glb.slice(0, jsonEnd)).includes('"EXT_meshopt_compression"');
}

/** A cut-out is drawn from back to front, in one call for each page of its atlas. */
function layFlat(meshes: SingleMesh[]): void {
  meshes.sort((a, b) => a.userData.drawOrder - b.userData.drawOrder);
  const pages = new Map<unknown, Material>();
  for (const mesh of meshes) {
    const page = (mesh.material as MeshBasicMaterial).map;
    mesh.material = pages.get(page) ?? mesh.material;
    pages.set(page, Object.assign(mesh.material, { vertexColors: true, forceSinglePass: true, alphaTest: 0.02 }));
  }
}

/** Puts a plain copy's vertices where the mesh now has them, with its skin and its morph targets. */
export function freeze(geometry: BufferGeometry, mesh: SingleMesh): BufferGeometry {
  if (mesh instanceof SkinnedMesh || mesh.morphTargetInfluences?.some(Boolean)) {
    const [{ position }, point] = [geometry.attributes, new Vector3()];
    for (let at = 0; at < position.count; at++) position.setXYZ(at, ...mesh.getVertexPosition(at, point).toArray());
    geometry.computeVertexNormals();
  }
  return geometry.applyMatrix4(mesh.matrixWorld);
}

/** Merges meshes by material, so that a model costs one draw call for each. `adapt` may change each plain copy. */
export function mergeByMaterial(
  meshes: SingleMesh[],
  adapt: (geometry: BufferGeometry, mesh: SingleMesh) => void,
  sortsBlended = false,
  materialOf = (mesh: SingleMesh): Material => mesh.material,
): Part[] {
  const groups = new Map<string, { source: Material; members: SingleMesh[]; geometries: BufferGeometry[] }>();
  let room = sortsBlended ? MOST_BLENDED_APART : 0;
  for (const mesh of meshes) {
    const source = materialOf(mesh);
    const geometry = plainCopy(mesh, source);
    adapt(geometry, mesh);
    const key = source.transparent && room-- > 0 ? mesh.uuid : source.uuid + geometry.hasAttribute("tangent");
    const group = groups.get(key) ?? { source, members: [], geometries: [] };
    group.members.push(mesh);
    group.geometries.push(geometry);
    groups.set(key, group);
  }
  return [...groups.values()].map(({ source, members, geometries }) => {
    const geometry = mergeGeometries(geometries);
    keepLevels(geometry, members);
    return { source, geometry };
  });
}

function keepLevels(merged: BufferGeometry, members: SingleMesh[]): void {
  const coarserOf = ({ geometry }: SingleMesh): { error: number; indices: ArrayLike<number> }[] =>
    geometry.userData.coarser;
  if (!coarserOf(members[0])) return;
  let [vertices, corners] = [0, 0];
  const clusters = members.map((mesh) => {
    const { index, attributes } = mesh.geometry;
    const coarser = coarserOf(mesh).map(({ indices }) => wound(indices, mesh, vertices));
    const finest = (merged.index as BufferAttribute).array.slice(corners, corners + (index?.count ?? 0));
    [vertices, corners] = [vertices + attributes.position.count, corners + finest.length];
    return [new Uint32Array(finest), ...coarser];
  });
  setLevels(merged, { errors: [0, ...coarserOf(members[0]).map(({ error }) => error)], clusters });
}

/** Copies a mesh's triangles, with its vertices counted from `first`. A mirrored node would turn them inside out. */
function wound(indices: ArrayLike<number>, { matrixWorld }: SingleMesh, first = 0): Uint32Array {
  const [copy, isMirrored] = [new Uint32Array(indices.length), matrixWorld.determinant() < 0];
  for (let at = 0; at < copy.length; at++) copy[at] = first + indices[isMirrored ? at + 2 - 2 * (at % 3) : at];
  return copy;
}

/** Copies `count` items of `size` plain floats each. Any number that the source lacks is `fallback`. */
export function floats(
  source: BufferAttribute | InterleavedBufferAttribute | undefined,
  count: number,
  size: number,
  fallback = 0,
): BufferAttribute {
  const copy = new BufferAttribute(new Float32Array(count * size).fill(fallback), size);
  if (source instanceof BufferAttribute && !source.normalized && source.itemSize === size)
    return copy.set(source.array);
  for (let part = 0; source && part < Math.min(size, source.itemSize); part++) {
    for (let item = 0; item < count; item++) copy.setComponent(item, part, source.getComponent(item, part));
  }
  return copy;
}

/**
 * Copies a geometry into one standard layout. Files pack their vertices in many ways, and only geometries of one layout can be
 * merged.
 */
function plainCopy(mesh: SingleMesh, material: Material): BufferGeometry {
  const { geometry: source, matrixWorld } = mesh;
  const { position, normal, uv, uv1, color, tangent } = source.attributes;
  const geometry = new BufferGeometry()
    .setAttribute("position", floats(position, position.count, 3))
    .setAttribute("normal", floats(normal, position.count, 3))
    .setAttribute("uv", floats(uv, position.count, 2))
    .setAttribute("uv1", floats(uv1 ?? uv, position.count, 2));
  if (material.vertexColors)
    geometry.setAttribute(
      "color",
      floats(color, position.count, material.transparent || material.alphaTest > 0 ? 4 : 3, 1),
    );
  for (const texture of Object.values(material)) {
    const name = texture instanceof Texture && texture.channel > 1 && `uv${texture.channel}`;
    if (name) geometry.setAttribute(name, floats(source.attributes[name], position.count, 2));
  }
  // The loader gives a mesh that has tangents a material of its own, whose normal map is the other way up.
  if (tangent) geometry.setAttribute("tangent", floats(tangent, position.count, 4, 1));
  geometry.setIndex(new BufferAttribute(wound(source.index?.array ?? [...Array(position.count).keys()], mesh), 1));
  const isMirrored = matrixWorld.determinant() < 0;
  const turned = geometry.attributes.tangent;
  for (let vertex = 0; isMirrored && vertex < turned?.count; vertex++) turned.setW(vertex, -turned.getW(vertex));
  if (!normal) geometry.computeVertexNormals();
  return geometry;
}
