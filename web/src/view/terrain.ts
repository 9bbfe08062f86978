import {
  Box3,
  DataTexture,
  Group,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshLambertMaterial,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
  Vector3,
} from "three";
import type { Downloads } from "../downloads";
import type { TerrainInfo } from "../scene";
import type { Detail } from "./detail";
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
  ): Promise<Terrain> {
    const map = info.texture ? await picture(await downloads.get(info.texture)) : speckles();
    Object.assign(map, {
      wrapS: RepeatWrapping,
      wrapT: RepeatWrapping,
      colorSpace: SRGBColorSpace,
      anisotropy: 4,
      needsUpdate: true,
    });
    return new Terrain(
      new TerrainPatches(info, heights, isHigh ? 64 : 32),
      new MeshLambertMaterial({ map, vertexColors: true }),
    );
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
    this.material.map?.dispose();
    this.material.dispose();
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

async function picture(bytes: ArrayBuffer): Promise<Texture> {
  return Object.assign(new Texture(await createImageBitmap(new Blob([bytes]))), { flipY: false });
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
  });
}
