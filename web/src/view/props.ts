import {
  BoxGeometry,
  type BufferGeometry,
  Euler,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  MeshLambertMaterial,
  type PerspectiveCamera,
  Quaternion,
  Texture,
  Vector3,
} from "three";
import type { Downloads } from "../downloads";
import type { PropLook, PropsInfo } from "../scene";
import type { Detail } from "./detail";
import { freeze, loadModel, matte, mergeByMaterial } from "./models";
import { RestingGroup } from "./resting-group";
import { swaying, weigh } from "./wind";

const LEAVES = /^(leaves|leaf|foliage)/i;
const NUMBERS_PER_PLACEMENT = 9;
/** How far the camera moves or turns before the copies to draw are chosen again. */
const RECHOOSE_METRES = 3;
const RECHOOSE_RADIANS = 0.2;

interface Surface {
  geometry: BufferGeometry;
  material: Material;
}

/** Everything that stands still: one draw call for each model and material, holding the copies that may be seen. */
export class Props {
  readonly group = new RestingGroup();
  private readonly heading = new Vector3();
  private readonly chosenHeading = new Vector3();
  private chosenAspect = 0;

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
      new PropSet(info, await surfaces(info, downloads, materials), detail);
    return new Props(await Promise.all(infos.map(build)));
  }

  /** Has the copies chosen again. Call it when the detail has changed. */
  reconsider(): void {
    this.chosenAspect = 0;
  }

  follow(camera: PerspectiveCamera): void {
    const hasMoved = camera.position.distanceTo(this.group.position) > RECHOOSE_METRES;
    const hasTurned = camera.getWorldDirection(this.heading).dot(this.chosenHeading) < Math.cos(RECHOOSE_RADIANS);
    if (!hasMoved && !hasTurned && camera.aspect === this.chosenAspect) return;
    this.group.position.copy(camera.position);
    this.chosenHeading.copy(this.heading);
    this.chosenAspect = camera.aspect;
    const toCorner = Math.atan(Math.tan((camera.fov * Math.PI) / 360) * Math.hypot(1, camera.aspect));
    for (const set of this.sets) set.choose(camera.position, this.heading, Math.cos(toCorner + RECHOOSE_RADIANS));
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
    surfaces: Surface[],
    private readonly detail: Detail,
  ) {
    const total = info.placements.length / NUMBERS_PER_PLACEMENT;
    const radius = Math.max(0, ...surfaces.map(({ geometry }) => reachFromOrigin(geometry)));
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
    this.meshes = surfaces.map(({ geometry, material }) => {
      const mesh = new InstancedMesh(geometry, material, 0);
      Object.assign(mesh, {
        instanceMatrix: this.chosen,
        frustumCulled: false,
        castShadow: info.castsShadow,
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

  /** Keeps the copies within a cone about `heading`, and those near enough to throw a shadow into view. */
  choose(eye: Vector3, heading: Vector3, coneCosine: number): void {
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
        const isNear = castsShadow && distance - radius < 1.7 * shadowReach;
        const isAhead = x * heading.x + y * heading.y + z * heading.z + 2 * radius > distance * coneCosine;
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

export async function surfaces(
  info: PropLook,
  downloads: Downloads,
  materials: Map<string, Material>,
): Promise<Surface[]> {
  if (!info.url)
    return [{ geometry: new BoxGeometry(), material: new MeshLambertMaterial({ color: info.colour ?? "white" }) }];
  const { meshes } = await loadModel(info.url, info.hiddenNodes, downloads);
  const parts = mergeByMaterial(meshes, freeze);
  for (const { geometry } of parts) geometry.computeBoundingBox();
  const height = Math.max(0.01, ...parts.map(({ geometry }) => geometry.boundingBox?.max.y ?? 0));
  const hasLeaves = parts.some(({ source }) => LEAVES.test(source.name));
  return parts.map(({ geometry, source }) => {
    const material = matte(source);
    // Leaves use an alpha test, since blended ones would have to be sorted, and are shaded many times over.
    if (material.transparent && material.opacity === 1 && (info.sway > 0 || LEAVES.test(source.name)))
      Object.assign(material, { transparent: false, depthWrite: true, alphaTest: 0.5 });
    const sways = info.sway > 0 && (!hasLeaves || LEAVES.test(source.name));
    if (sways) weigh(geometry, info.sway, hasLeaves ? undefined : height);
    return { geometry, material: shared(sways ? swaying(material) : material, materials) };
  });
}

/**
 * Reuses an equal material if there is one. Models often have such materials, and each change of material costs time and garbage
 * in every frame.
 */
function shared(material: Material, materials: Map<string, Material>): Material {
  if (Object.values(material).some((value) => value instanceof Texture)) return material;
  const key = JSON.stringify({ ...material.toJSON(), uuid: "", name: "" });
  if (!materials.has(key)) materials.set(key, material);
  return materials.get(key) ?? material;
}

function reachFromOrigin(geometry: BufferGeometry): number {
  geometry.computeBoundingSphere();
  return geometry.boundingSphere ? geometry.boundingSphere.center.length() + geometry.boundingSphere.radius : 0;
}
