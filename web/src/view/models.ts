import {
  type AnimationClip,
  BufferAttribute,
  BufferGeometry,
  type InterleavedBufferAttribute,
  type Material,
  Mesh,
  type MeshBasicMaterial,
  MeshLambertMaterial,
  MeshStandardMaterial,
  type Object3D,
  SkinnedMesh,
  Vector3,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Downloads } from "../downloads";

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
  const { scene, animations, parser } = await new GLTFLoader()
    .parseAsync(await downloads.get(url), "")
    .catch((cause: unknown) => {
      throw new Error("One of this world's models could not be read.", { cause });
    });
  const nodes: Object3D[] = await parser.getDependencies("node");
  for (const hidden of hiddenNodes) nodes[hidden].visible = false;
  const meshes: SingleMesh[] = [];
  scene.traverseVisible((object) => object instanceof Mesh && meshes.push(object));
  scene.updateMatrixWorld(true);
  if (parser.json.asset.extras?.flat) layFlat(meshes);
  return {
    root: scene,
    meshes,
    clips: animations,
    nodes,
    materialIndex: (material) => parser.associations.get(material)?.materials,
  };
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
): Part[] {
  const groups = new Map<Material, BufferGeometry[]>();
  for (const mesh of meshes) {
    const geometry = plainCopy(mesh);
    adapt(geometry, mesh);
    const group = groups.get(mesh.material) ?? [];
    group.push(geometry);
    groups.set(mesh.material, group);
  }
  return [...groups].map(([source, geometries]) => ({ source, geometry: mergeGeometries(geometries) }));
}

/** Matte shading is cheap on a phone, and does not turn metal black where there is nothing to reflect. */
export function matte(source: Material): Material {
  if (!(source instanceof MeshStandardMaterial)) return source.clone();
  const { color, map, normalMap, normalScale, emissive, emissiveMap, emissiveIntensity } = source;
  const { vertexColors, flatShading, side, transparent, opacity, alphaTest, depthWrite } = source;
  const surface = { color, map, normalMap, normalScale, emissive, emissiveMap, emissiveIntensity };
  return new MeshLambertMaterial({
    ...surface,
    vertexColors,
    flatShading,
    side,
    transparent,
    opacity,
    alphaTest,
    depthWrite,
  });
}

/** Copies `count` items of `size` plain floats each. Any number that the source lacks is `fallback`. */
export function floats(
  source: BufferAttribute | InterleavedBufferAttribute | undefined,
  count: number,
  size: number,
  fallback = 0,
): BufferAttribute {
  const copy = new BufferAttribute(new Float32Array(count * size).fill(fallback), size);
  for (let part = 0; source && part < Math.min(size, source.itemSize); part++) {
    for (let item = 0; item < count; item++) copy.setComponent(item, part, source.getComponent(item, part));
  }
  return copy;
}

/**
 * Copies a geometry into one standard layout. Files pack their vertices in many ways, and only geometries of one layout can be
 * merged.
 */
function plainCopy({ geometry: source, material, matrixWorld }: SingleMesh): BufferGeometry {
  const { position, normal, uv, uv1, color } = source.attributes;
  const geometry = new BufferGeometry()
    .setAttribute("position", floats(position, position.count, 3))
    .setAttribute("normal", floats(normal, position.count, 3))
    .setAttribute("uv", floats(uv, position.count, 2))
    .setAttribute("uv1", floats(uv1 ?? uv, position.count, 2));
  if (material.vertexColors)
    geometry.setAttribute("color", floats(color, position.count, material.transparent ? 4 : 3, 1));
  const indices = Array.from(
    { length: source.index?.count ?? position.count },
    (_, at) => source.index?.getX(at) ?? at,
  );
  // A mirrored node turns its triangles inside out.
  const isMirrored = matrixWorld.determinant() < 0;
  geometry.setIndex(isMirrored ? indices.map((_, at) => indices[at + 2 - 2 * (at % 3)]) : indices);
  if (!normal) geometry.computeVertexNormals();
  return geometry;
}
