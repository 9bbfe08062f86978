import {
  Euler,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  type PerspectiveCamera,
  Quaternion,
  Vector3,
} from "three";
import type { Downloads } from "../downloads";
import type { PropsInfo } from "../scene";
import type { Detail } from "./detail";
import { loadPieces, type Piece, reachOf } from "./pieces";
import { RestingGroup } from "./resting-group";
import { RECHOOSE_METRES, SHADOW_MARGIN, ViewCone } from "./view-cone";

const NUMBERS_PER_PLACEMENT = 9;

/** Everything that stands still: one draw call for each model and material, holding the copies that may be seen. */
export class Props {
  readonly group = new RestingGroup();
  private readonly cone = new ViewCone();

  private constructor(private readonly sets: PropSet[]) {
    // Meshes are grouped by material, since each change of material sends all its uniforms again.
    const byMaterial = new Map<unknown, InstancedMesh[]>();
    for (const mesh of sets.flatMap((set) => set.meshes)) {
      const alike = byMaterial.get(mesh.material) ?? [];
      alike.push(mesh);
      byMaterial.set(mesh.material, alike);
    }
    for (const mesh of [...byMaterial.values()].flat()) this.group.add(mesh);
  }

  static async build(infos: PropsInfo[], downloads: Downloads, detail: Detail): Promise<Props> {
    const materials = new Map<string, Material>();
    const build = async (info: PropsInfo): Promise<PropSet> =>
      new PropSet(info, await loadPieces(info, downloads, materials), detail);
    return new Props(await Promise.all(infos.map(build)));
  }

  /** Has the copies chosen again. Call it when the detail has changed. */
  reconsider(): void {
    this.cone.reset();
  }

  follow(camera: PerspectiveCamera): void {
    if (!this.cone.follow(camera)) return;
    this.group.position.copy(camera.position);
    for (const set of this.sets) set.choose(this.cone);
  }
}

class PropSet {
  readonly meshes: InstancedMesh[];
  private readonly matrices: Float32Array;
  private readonly radii: Float32Array;
  private readonly chosen: InstancedBufferAttribute;
  private count = 0;
  /** The first this many chosen copies are near enough to cast shadows. */
  private shadowCount = 0;

  constructor(
    private readonly info: PropsInfo,
    pieces: Piece[],
    private readonly detail: Detail,
  ) {
    const total = info.placements.length / NUMBERS_PER_PLACEMENT;
    const radius = reachOf(pieces);
    this.matrices = new Float32Array(total * 16);
    this.radii = new Float32Array(total);
    const [matrix, origin, scale, turn, euler] = [
      new Matrix4(),
      new Vector3(),
      new Vector3(),
      new Quaternion(),
      new Euler(),
    ];
    for (let copy = 0; copy < total; copy++) {
      const at = copy * NUMBERS_PER_PLACEMENT;
      scale.fromArray(info.placements, at + 3);
      turn.setFromEuler(euler.set(info.placements[at + 6], info.placements[at + 7], info.placements[at + 8], "YXZ"));
      matrix.compose(origin, turn, scale).toArray(this.matrices, copy * 16);
      this.radii[copy] = radius * Math.max(scale.x, scale.y, scale.z) + RECHOOSE_METRES;
    }

    this.chosen = new InstancedBufferAttribute(new Float32Array(total * 16), 16);
    this.meshes = pieces.map(({ geometry, material, depthMaterial, castsShadow }) => {
      const mesh = new InstancedMesh(geometry, material, 0);
      Object.assign(mesh, {
        instanceMatrix: this.chosen,
        frustumCulled: false,
        customDepthMaterial: depthMaterial,
        castShadow: castsShadow,
        receiveShadow: true,
      });
      mesh.onBeforeShadow = () => {
        mesh.count = this.shadowCount;
      };
      mesh.onBeforeRender = () => {
        mesh.count = this.count;
      };
      return mesh;
    });
  }

  /** Keeps the copies within the cone, and those near enough to throw a shadow into view. */
  choose({ eye, heading, cosine }: ViewCone): void {
    const { placements, castsShadow } = this.info;
    const chosen = this.chosen.array;
    const { reach, fog, shadowReach } = this.detail;
    const drawDistance = Math.min((this.info.drawDistance ?? Number.POSITIVE_INFINITY) * reach, fog);
    this.count = 0;
    for (let pass = 0; pass < 2; pass++) {
      this.shadowCount = this.count;
      for (let copy = 0; copy < this.radii.length; copy++) {
        const x = placements[copy * NUMBERS_PER_PLACEMENT] - eye.x;
        const y = placements[copy * NUMBERS_PER_PLACEMENT + 1] - eye.y;
        const z = placements[copy * NUMBERS_PER_PLACEMENT + 2] - eye.z;
        const distance = Math.sqrt(x * x + y * y + z * z);
        const radius = this.radii[copy];
        const isNear = castsShadow && distance - radius < SHADOW_MARGIN * shadowReach;
        const isAhead = x * heading.x + y * heading.y + z * heading.z + 2 * radius > distance * cosine;
        if (distance - radius > drawDistance || (pass === 0 ? !isNear : isNear || !isAhead)) continue;
        const at = this.count++ * 16;
        for (let part = 0; part < 16; part++) chosen[at + part] = this.matrices[copy * 16 + part];
        // Positions are relative to the camera, since 32 bits would make them shake far from the origin.
        chosen[at + 12] = x;
        chosen[at + 13] = y;
        chosen[at + 14] = z;
      }
    }
    for (const mesh of this.meshes) mesh.visible = this.count > 0;
    this.chosen.clearUpdateRanges();
    this.chosen.addUpdateRange(0, this.count * 16);
    this.chosen.needsUpdate = true;
  }
}
