import {
  Box3,
  BoxGeometry,
  type Color,
  DoubleSide,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshDepthMaterial,
  MeshLambertMaterial,
  type Object3D,
  Vector3,
} from "three";
import type { Downloads } from "../downloads";
import type { KindInfo } from "../scene";
import { freeze, loadModel, type Model, matte, mergeByMaterial, type SingleMesh } from "./models";
import { RestingGroup } from "./resting-group";

/** How many of one kind are drawn. */
const MOST_COPIES = 512;
/** A part with less than this share of the largest one's vertices is trim, and casts no shadow. */
const TRIM_SHARE = 0.1;
const FURLED = 0.14;
const MOVING = /^(sail|mount|barrel)/i;

/** The meshes that move with one node. */
interface Joint {
  role: string;
  pivot: Vector3;
  matrices: InstancedBufferAttribute;
  meshes: InstancedMesh[];
}

/** How one copy is placed and set. */
export interface Setting {
  matrix: Matrix4;
  tint: Color;
  /** How far the sail is set, from 0 to 1. */
  sail: number;
  traverse: number;
  elevation: number;
}

const [local, scratch] = [new Matrix4(), new Matrix4()];

/** Every ship, gun or block of one kind. Nodes whose names start with Sail furl, a Mount turns, and a Barrel also rises. */
export class RigidModel {
  readonly group = new RestingGroup();
  private readonly joints: Joint[] = [];
  private readonly tints = new InstancedBufferAttribute(new Float32Array(MOST_COPIES * 3), 3);
  private count = 0;

  private constructor(model: Pick<Model, "root" | "meshes" | "materialIndex">, kind: KindInfo) {
    const fitting = fittingOf(model.root, kind);
    const byNode = new Map<Object3D | undefined, SingleMesh[]>();
    for (const mesh of model.meshes) {
      let node: Object3D | null = mesh;
      while (node && !MOVING.test(node.name)) node = node.parent;
      byNode.set(node ?? undefined, [...(byNode.get(node ?? undefined) ?? []), mesh]);
    }
    for (const [node, own] of byNode) {
      const role = (!kind.block && MOVING.exec(node?.name ?? "")?.[1].toLowerCase()) || "";
      const matrices = new InstancedBufferAttribute(new Float32Array(MOST_COPIES * 16), 16);
      const parts = mergeByMaterial(own, (geometry, mesh) => void freeze(geometry, mesh).applyMatrix4(fitting));
      const most = Math.max(...parts.map(({ geometry }) => geometry.attributes.position.count));
      const meshes = parts.map(({ geometry, source }) => {
        const isTinted = model.materialIndex(source) === (kind.model ? kind.model.tintMaterial : 0);
        const material = Object.assign(matte(source), role === "sail" ? { side: DoubleSide } : {});
        return Object.assign(new InstancedMesh(geometry, material, 0), {
          ...{ instanceMatrix: matrices, instanceColor: isTinted ? this.tints : null },
          // Each mesh has its own depth material. The default is shared, and would look its shader up again for each mesh that
          // differs from the last.
          customDepthMaterial: new MeshDepthMaterial(),
          ...{
            frustumCulled: false,
            castShadow: geometry.attributes.position.count > most * TRIM_SHARE,
            receiveShadow: role !== "sail",
          },
        });
      });
      const pivot = node?.getWorldPosition(new Vector3()).applyMatrix4(fitting) ?? new Vector3();
      this.joints.push({ role, pivot, matrices, meshes });
      this.group.add(...meshes);
    }
  }

  static async load(kind: KindInfo, downloads: Downloads): Promise<RigidModel> {
    const { model } = kind;
    return new RigidModel(model ? await loadModel(model.url, model.hiddenNodes, downloads) : standIn(kind), kind);
  }

  add({ matrix, tint, sail, traverse, elevation }: Setting): void {
    if (this.count === MOST_COPIES) return;
    for (let index = 0; index < this.joints.length; index++) {
      const { role, pivot, matrices } = this.joints[index];
      if (role === "sail") {
        const spread = FURLED + (1 - FURLED) * sail;
        local.makeScale(1, spread, 1).setPosition(0, pivot.y * (1 - spread), 0);
      } else if (role === "barrel") {
        local
          .makeRotationX(-elevation)
          .setPosition(pivot)
          .multiply(scratch.makeTranslation(-pivot.x, -pivot.y, -pivot.z));
        local.premultiply(scratch.makeRotationY(traverse));
      } else if (role === "mount") local.makeRotationY(traverse);
      (role ? local.premultiply(matrix) : matrix).toArray(matrices.array, this.count * 16);
    }
    tint.toArray(this.tints.array, this.count++ * 3);
  }

  /** Sends this frame's copies to be drawn, and starts the next frame's. */
  commit(): void {
    this.group.visible = this.count > 0;
    this.tints.needsUpdate = this.count > 0;
    for (let index = 0; index < this.joints.length && this.count > 0; index++) {
      const { matrices, meshes } = this.joints[index];
      matrices.needsUpdate = true;
      for (let mesh = 0; mesh < meshes.length; mesh++) meshes[mesh].count = this.count;
    }
    this.count = 0;
  }
}

/** A block's model is stretched to its size, about its middle. Any other is only turned to face +Z. */
function fittingOf(root: Object3D, { block, model }: KindInfo): Matrix4 {
  if (!block) return new Matrix4().makeRotationY(-(model?.facing ?? 0));
  const bounds = new Box3().setFromObject(root);
  const scale = new Vector3(...block).divide(bounds.getSize(new Vector3()).addScalar(1e-6));
  return new Matrix4().scale(scale).multiply(new Matrix4().makeTranslation(bounds.getCenter(new Vector3()).negate()));
}

/** Makes a placeholder for a kind that has no model. */
function standIn({ hull, block }: KindInfo): Pick<Model, "root" | "meshes" | "materialIndex"> {
  const material = new MeshLambertMaterial();
  const box = (name: string, size: number[], y: number, z = 0): SingleMesh =>
    Object.assign(new Mesh(new BoxGeometry(...size).translate(0, 0, z), material).translateY(y), { name });
  const meshes = hull
    ? [box("", [hull[0], 2.6, hull[1]], 0)]
    : [box("Mount", [1.2, 1.2, 1.2], 0.6), ...(block ? [] : [box("Barrel", [0.4, 0.4, 2], 1.5, 0.6)])];
  const root = new Group().add(...meshes);
  root.updateMatrixWorld(true);
  return { root, meshes, materialIndex: () => 0 };
}
