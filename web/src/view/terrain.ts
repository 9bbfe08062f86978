import {
  Box3,
  ClampToEdgeWrapping,
  DataTexture,
  Group,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshLambertMaterial,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
  Vector3,
} from "three";
import type { Downloads } from "../downloads";
import type { TerrainInfo } from "../scene";
import type { Detail } from "./detail";
import { disposeMaterial } from "./dispose";
import { loadTexture } from "./materials";
import { patch } from "./shaders";
import { TerrainPatches } from "./terrain-patches";

/** A patch is split in four when the camera is nearer than this share of its width. */
const SPLIT_DISTANCE = 0.4;
/** How far the camera moves before the patches are chosen again, in metres. */
const RECHOOSE_METRES = 4;
/** Beyond this many, the patches that are not in use are freed. */
const KEPT_PATCHES = 160;

/** A quadtree of patches: the ground that the simulation has near the camera, and coarser further off. */
export class Terrain {
  readonly group = new Group();
  private readonly meshes = new Map<string, Mesh>();
  private readonly chosenAt = new Vector3(Number.POSITIVE_INFINITY, 0, 0);
  private readonly bounds = new Box3();

  private constructor(
    readonly patches: TerrainPatches,
    private readonly material: MeshLambertMaterial,
  ) {}

  static async build(
    info: TerrainInfo,
    heights: Float32Array,
    downloads: Downloads,
    { isHigh }: Detail,
    /** It takes the place of the painted map. */
    shares?: Texture,
  ): Promise<Terrain> {
    const [map, ...paints] = await Promise.all([
      info.texture ? loadTexture(info.texture, downloads) : speckles(),
      ...info.paints.map((url, at) => (at === 0 && shares) || loadTexture(url, downloads)),
    ]);
    const material = new MeshLambertMaterial({ map, vertexColors: true });
    if (paints.length > 1) paint(material, info, paints);
    return new Terrain(new TerrainPatches(info, heights, isHigh ? 64 : 32), material);
  }

  get paint(): ImageBitmap | undefined {
    return this.material.userData.shares?.image;
  }

  /** Has the patches that hold any of these rows and columns built again, since their heights have changed. */
  forget([top, bottom, left, right]: number[]): void {
    for (const [key, mesh] of this.meshes) {
      const [column, row, stride] = key.split(" ").map(Number);
      const span = stride * this.patches.cells;
      if (column > right || column + span < left || row > bottom || row + span < top) continue;
      mesh.geometry.dispose();
      this.meshes.delete(key);
    }
    this.chosenAt.x = Number.POSITIVE_INFINITY;
  }

  follow(eye: Vector3): void {
    if (eye.distanceTo(this.chosenAt) < RECHOOSE_METRES) return;
    this.chosenAt.copy(eye);
    this.group.clear();
    const { columns, rows } = this.patches;
    this.choose(0, 0, 2 ** Math.max(0, Math.ceil(Math.log2((Math.max(columns, rows) - 1) / this.patches.cells))));
    if (this.meshes.size <= KEPT_PATCHES) return;
    for (const [key, mesh] of this.meshes) {
      if (mesh.parent) continue;
      mesh.geometry.dispose();
      this.meshes.delete(key);
    }
  }

  dispose(): void {
    for (const mesh of this.meshes.values()) mesh.geometry.dispose();
    disposeMaterial(this.material);
  }

  /** `stride` is how many of the grid's cells one cell of the patch spans. */
  private choose(column: number, row: number, stride: number): void {
    const { patches, bounds } = this;
    if (column >= patches.columns - 1 || row >= patches.rows - 1) return;
    const span = stride * patches.cells;
    bounds.min.set(patches.x(column), Number.NEGATIVE_INFINITY, patches.z(row));
    bounds.max.set(patches.x(column + span), Number.POSITIVE_INFINITY, patches.z(row + span));
    if (stride > 1 && bounds.distanceToPoint(this.chosenAt) < (bounds.max.x - bounds.min.x) * SPLIT_DISTANCE) {
      for (let quarter = 0; quarter < 4; quarter++) {
        this.choose(column + ((quarter & 1) * span) / 2, row + ((quarter >> 1) * span) / 2, stride / 2);
      }
      return;
    }
    const key = `${column} ${row} ${stride}`;
    const mesh = this.meshes.get(key) ?? new Mesh(patches.build(column, row, stride), this.material);
    mesh.position.set(patches.x(column), 0, patches.z(row));
    mesh.receiveShadow = true;
    this.meshes.set(key, mesh);
    this.group.add(mesh);
  }
}

/** Lays each texture over the ground, as much as its channel of the painted map says. */
function paint(material: MeshLambertMaterial, { size }: TerrainInfo, [shares, ...textures]: Texture[]): void {
  Object.assign(shares, { colorSpace: NoColorSpace, wrapS: ClampToEdgeWrapping, wrapT: ClampToEdgeWrapping });
  const named = Object.fromEntries([["shares", shares], ...textures.map((texture, at) => [`layer${at}`, texture])]);
  Object.assign(material.userData, named);
  const layers = textures.map((_, at) => ` + painted[${at}] * texture2D(layer${at}, vMapUv).rgb`).join("");
  const blend = `$&
vec3 painted = texture2D(shares, onTerrain).rgb * vec3(${[0, 1, 2].map((at) => Number(at < textures.length))});
float covered = dot(painted, vec3(1.0));
diffuseColor.rgb = (diffuseColor.rgb * max(1.0 - covered, 0.0)${layers}) / max(covered, 1.0);`;
  patch(material, `painted ${textures.length}`, (shader) => {
    for (const [name, value] of Object.entries({ ...named, terrainSize: size })) shader.uniforms[name] = { value };
    const locate = "$&\nonTerrain = (modelMatrix * vec4(position, 1.0)).xz / terrainSize + 0.5;";
    shader.vertexShader = `uniform vec2 terrainSize;\nvarying vec2 onTerrain;\n${shader.vertexShader.replace("void main() {", locate)}`;
    const declarations = `uniform sampler2D ${Object.keys(named)};\nvarying vec2 onTerrain;\n`;
    shader.fragmentShader = declarations + shader.fragmentShader.replace("#include <color_fragment>", blend);
  });
}

/** Makes a faint noise texture. On plain ground, players could not tell that they were moving. */
function speckles(): Texture {
  const side = 16;
  const pixels = new Uint32Array(side * side).map(() => 0xff000000 + 0x010101 * Math.floor(236 + Math.random() * 20));
  const texture = new DataTexture(new Uint8Array(pixels.buffer), side, side);
  return Object.assign(texture, {
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    ...{ wrapS: RepeatWrapping, wrapT: RepeatWrapping, colorSpace: SRGBColorSpace, anisotropy: 4, needsUpdate: true },
  });
}
