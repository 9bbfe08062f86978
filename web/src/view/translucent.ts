import {
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  Matrix4,
  type Object3D,
  Vector3,
} from "three";
import { blendedMeshes, type PieceMesh } from "./piece-mesh";

/** Keeping the order may take this many draw calls. The copies that are further off are then in order only among their like. */
const MOST_RUNS = 40;

interface Copy {
  mesh: PieceMesh;
  index: number;
  distance: number;
  isUnderSea: boolean;
}

const [matrix, middle] = [new Matrix4(), new Vector3()];

/** Draws the blended copies of props and solids from back to front, with those under the sea before the sea. */
export class Translucent {
  readonly underSea = new Group();
  readonly aboveSea = new Group();
  /** The meshes that have drawn runs of each source's copies. */
  private readonly spares = new WeakMap<PieceMesh, InstancedMesh[]>();

  constructor(
    private readonly scene: Object3D,
    private readonly hasSea: boolean,
  ) {}

  /** It must run after the copies have been chosen. */
  follow(eye: Vector3): void {
    if (blendedMeshes.size + this.underSea.children.length + this.aboveSea.children.length === 0) return;
    const used = new Map<PieceMesh, number>();
    this.underSea.clear();
    this.aboveSea.clear();
    for (const run of runsOf(this.list(eye))) {
      const [{ mesh: source, isUnderSea }] = run;
      const mesh = this.meshFor(source, used.get(source) ?? 0, run.length);
      used.set(source, (used.get(source) ?? 0) + 1);
      for (const [at, { index }] of run.entries()) {
        mesh.instanceMatrix.copyAt(at, source.instanceMatrix, index);
        if (source.instanceColor) mesh.instanceColor?.copyAt(at, source.instanceColor, index);
      }
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
      mesh.count = run.length;
      mesh.matrix.copy(source.matrixWorld);
      mesh.matrixWorldNeedsUpdate = true;
      (isUnderSea ? this.underSea : this.aboveSea).add(mesh);
    }
  }

  /** The nearest is first. */
  private list(eye: Vector3): Copy[] {
    const copies: Copy[] = [];
    for (const mesh of blendedMeshes) {
      let top: Object3D = mesh;
      while (top.visible && top.parent) top = top.parent;
      if (top !== this.scene) continue;
      mesh.updateWorldMatrix(true, false, true);
      for (let index = 0; index < mesh.shown; index++) {
        middle.copy(mesh.geometry.boundingSphere?.center ?? middle);
        middle.applyMatrix4(matrix.fromArray(mesh.instanceMatrix.array, index * 16)).applyMatrix4(mesh.matrixWorld);
        copies.push({ mesh, index, distance: middle.distanceToSquared(eye), isUnderSea: this.hasSea && middle.y < 0 });
      }
    }
    return copies.sort((a, b) => a.distance - b.distance);
  }

  private meshFor(source: PieceMesh, place: number, count: number): InstancedMesh {
    const spares = this.spares.get(source) ?? [];
    if (spares.length === 0) source.geometry.addEventListener("dispose", () => spares.map((mesh) => mesh.dispose()));
    this.spares.set(source, spares);
    if (spares[place]?.instanceMatrix.count >= count) return spares[place];
    spares[place]?.dispose();
    const mesh = new InstancedMesh(source.geometry, source.material, 2 * count);
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    mesh.instanceColor = source.instanceColor && new InstancedBufferAttribute(new Float32Array(6 * count), 3);
    spares[place] = Object.assign(mesh, {
      frustumCulled: false,
      matrixAutoUpdate: false,
      receiveShadow: source.receiveShadow,
    });
    return mesh;
  }
}

/** Groups copies that can be drawn together. The result runs from back to front. */
function runsOf(nearestFirst: Copy[]): Copy[][] {
  const runs: Copy[][] = [];
  const distant = [new Map<PieceMesh, Copy[]>(), new Map<PieceMesh, Copy[]>()];
  for (const copy of nearestFirst) {
    const alike = distant[Number(copy.isUnderSea)];
    const run = runs.length < MOST_RUNS ? runs.at(-1) : alike.get(copy.mesh);
    if (run?.[0].mesh === copy.mesh && run[0].isUnderSea === copy.isUnderSea) run.push(copy);
    else {
      runs.push([copy]);
      if (runs.length >= MOST_RUNS) alike.set(copy.mesh, runs[runs.length - 1]);
    }
  }
  return runs.reverse().map((run) => run.reverse());
}
