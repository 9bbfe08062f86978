import {
  Box3,
  BoxGeometry,
  type Color,
  Group,
  type Material,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  Vector3,
} from "three";
import type { Downloads } from "../downloads";
import type { KindInfo } from "../scene";
import { Copies } from "./copies";
import { craftPieces, fittingOf } from "./fitted-pieces";
import { plainKart } from "./kart";
import { loadModel, type Model, type SingleMesh } from "./models";
import type { PieceMesh } from "./piece-mesh";
import { reachOf, shareMaterials } from "./pieces";

/** A piece with less than this share of the largest one's vertices is a ship's or a gun's trim, and casts no shadow. */
const TRIM_SHARE = 0.1;
const FURLED = 0.14;
/** How far a front wheel turns at full lock, in radians. */
const FULL_LOCK = 0.45;
const MOVING = { ship: /^(sail|mount|barrel)/i, vehicle: /^(wheel|rotor)/i };

/** The meshes that move with one node. */
interface Joint {
  role: string;
  pivot: Vector3;
  size: Vector3;
  copies: Copies;
}

/** How one copy is placed and set. */
export interface Setting {
  matrix: Matrix4;
  tint: Color;
  /** How far the sail is set, from 0 to 1. */
  sail: number;
  traverse: number;
  elevation: number;
  /** From -1 for left to 1 for right. */
  steering: number;
  /** How many metres the wheels have rolled, and how many radians the rotors have turned. */
  rolled: number;
  whirled: number;
}

const [local, scratch] = [new Matrix4(), new Matrix4()];

/**
 * Every ship, gun or vehicle of one kind. Nodes move by how their names start: a Sail furls, a Mount turns, a Barrel also rises,
 * a Wheel rolls and a Rotor spins.
 */
export class RigidModel {
  readonly meshes: PieceMesh[] = [];
  /** How far the model reaches from its origin, however its parts are turned, before it is scaled. */
  readonly reach: number = 0;
  private readonly joints: Joint[] = [];

  /** `meshes` are those of the model's that are shown. Equal materials are shared through `materials`. */
  constructor(model: Model, meshes: SingleMesh[], kind: KindInfo, materials: Map<string, Material>) {
    const moving = kind.vehicle ? MOVING.vehicle : MOVING.ship;
    // The meshes of a wheel that has several materials may be named as wheels too, but must turn about one centre.
    const moves = (node: Object3D): boolean => moving.test(node.name) && (!kind.vehicle || model.nodes.includes(node));
    const byNode = new Map<Object3D | undefined, SingleMesh[]>();
    for (const mesh of meshes) {
      let node: Object3D | null = mesh;
      while (node && !moves(node)) node = node.parent;
      byNode.set(node ?? undefined, [...(byNode.get(node ?? undefined) ?? []), mesh]);
    }
    for (const [node, own] of byNode) {
      const role = moving.exec(node?.name ?? "")?.[1].toLowerCase() ?? "";
      const pieces = shareMaterials(craftPieces(model, own, kind, role === "sail"), materials);
      const most = Math.max(...pieces.map(({ geometry }) => geometry.attributes.position.count));
      const bounds = new Box3();
      for (const piece of pieces) {
        piece.geometry.computeBoundingBox();
        bounds.union(piece.geometry.boundingBox ?? bounds);
        piece.castsShadow = kind.vehicle !== null || piece.geometry.attributes.position.count > most * TRIM_SHARE;
        piece.receivesShadow = role !== "sail";
      }
      const pivot = new Vector3();
      if (kind.vehicle) bounds.getCenter(pivot);
      else node?.getWorldPosition(pivot).applyMatrix4(fittingOf(kind));
      const size = bounds.getSize(new Vector3());
      const swept = pivot.length() + bounds.distanceToPoint(pivot) + size.length();
      this.reach = Math.max(this.reach, role === "" || role === "sail" ? reachOf(pieces) : swept);
      const copies = new Copies(pieces);
      this.joints.push({ role, pivot, size, copies });
      this.meshes.push(...copies.meshes);
    }
  }

  add(setting: Setting, needsShadow: boolean): void {
    for (let index = 0; index < this.joints.length; index++) {
      const joint = this.joints[index];
      const matrix = joint.role ? move(joint, setting).premultiply(setting.matrix) : setting.matrix;
      joint.copies.add(matrix, setting.tint, needsShadow);
    }
  }

  /** Sends this frame's copies to be drawn, and starts the next frame's. */
  commit(): void {
    for (let index = 0; index < this.joints.length; index++) this.joints[index].copies.commit();
  }
}

/** Whether a kind is a ship, a gun or a vehicle, whose nodes move. */
export function isCraft({ isRigid, hull, guns, vehicle }: KindInfo): boolean {
  return isRigid && (hull !== null || guns !== null || vehicle !== null);
}

export async function loadCraft(kind: KindInfo, downloads: Downloads): Promise<Model> {
  if (kind.model) return loadModel(kind.model.url, kind.model.hiddenNodes, downloads);
  return kind.vehicle && kind.solid ? plainKart(kind.solid.size, kind.vehicle) : standIn(kind);
}

/** Returns a joint's matrix within its model. */
function move({ role, pivot, size }: Joint, setting: Setting): Matrix4 {
  if (role === "sail") {
    const spread = FURLED + (1 - FURLED) * setting.sail;
    return local.makeScale(1, spread, 1).setPosition(0, pivot.y * (1 - spread), 0);
  }
  if (role === "mount") return local.makeRotationY(setting.traverse);
  if (role === "barrel") local.makeRotationX(-setting.elevation);
  else if (role === "wheel") {
    local.makeRotationX((2 * setting.rolled) / Math.max(size.y, 0.01));
    if (pivot.z > 0) local.premultiply(scratch.makeRotationY(-setting.steering * FULL_LOCK));
  } else if (size.y < size.x && size.y < size.z) local.makeRotationY(setting.whirled);
  else if (size.x < size.z) local.makeRotationX(setting.whirled);
  else local.makeRotationZ(setting.whirled);
  local.setPosition(pivot).multiply(scratch.makeTranslation(-pivot.x, -pivot.y, -pivot.z));
  return role === "barrel" ? local.premultiply(scratch.makeRotationY(setting.traverse)) : local;
}

/** Makes a placeholder for a ship or a gun that has no model. */
function standIn({ hull }: KindInfo): Model {
  const material = new MeshLambertMaterial();
  const box = (name: string, size: number[], y: number, z = 0): SingleMesh =>
    Object.assign(new Mesh(new BoxGeometry(...size).translate(0, 0, z), material).translateY(y), { name });
  const meshes = hull
    ? [box("", [hull[0], 2.6, hull[1]], 0)]
    : [box("Mount", [1.2, 1.2, 1.2], 0.6), box("Barrel", [0.4, 0.4, 2], 1.5, 0.6)];
  const root = new Group().add(...meshes);
  root.updateMatrixWorld(true);
  return { root, meshes, clips: [], nodes: [], materialIndex: () => 0 };
}
