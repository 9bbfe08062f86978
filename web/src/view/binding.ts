/** Ties a model's vertices to one list of bones, whether they move by skins, as rigid parts or by morph targets. */
import {
  type BufferGeometry,
  DataTexture,
  FloatType,
  Matrix4,
  type Object3D,
  RGBAFormat,
  type Skeleton,
  SkinnedMesh,
} from "three";
import { floats, type Model, type SingleMesh } from "./models";

export const FLOATS_PER_BONE = 12;
export const MORPH_TEXTURE_WIDTH = 2048;

/** A joint of a skin, or a mesh that moves as one piece. Without a node, it stands still. */
export interface Bone {
  node: Object3D | undefined;
  bind: Matrix4;
  /** Twelve of a mesh's morph weights take the place of a matrix, so that they are stored and blended as bones are. */
  weights?: { of: number[]; from: number };
}

const scratch = new Matrix4();

/** Writes each bone's present 3 × 4 matrix, row by row. `outer` is applied after it. */
export function writePose(bones: Bone[], outer: Matrix4, out: Float32Array, at: number): void {
  for (let index = 0; index < bones.length; index++) {
    const { node, bind, weights } = bones[index];
    if (node) scratch.multiplyMatrices(outer, node.matrixWorld).multiply(bind).transpose();
    else scratch.identity();
    const numbers = weights?.of ?? scratch.elements;
    for (let cell = 0; cell < FLOATS_PER_BONE; cell++)
      out[at + index * FLOATS_PER_BONE + cell] = numbers[(weights?.from ?? 0) + cell] ?? 0;
  }
}

export class Binding {
  readonly bones: Bone[] = [{ node: undefined, bind: new Matrix4() }];
  private readonly skeletons = new Map<Skeleton, number>();
  /** Eight numbers for each target that moves a vertex: its shift, the place of its weight, and its normal's shift. */
  private readonly shifts: number[] = [];
  private readonly hasEightJoints: boolean;
  private readonly hasMorphs: boolean;

  constructor({ meshes }: Model, playsMorphs: boolean) {
    this.hasEightJoints = meshes.some((mesh) => mesh.geometry.hasAttribute("joints_1"));
    this.hasMorphs = meshes.some((mesh) => mesh.morphTargetInfluences?.some((weight) => playsMorphs || weight !== 0));
  }

  /** Gives a mesh's plain copy the attributes that refer to `bones`, which it extends. */
  bind(geometry: BufferGeometry, mesh: SingleMesh): void {
    const [{ count }, own] = [geometry.attributes.position, mesh.geometry.attributes];
    const isSkinned = mesh instanceof SkinnedMesh;
    const first = isSkinned ? this.addSkeleton(mesh) : this.bones.push({ node: mesh, bind: new Matrix4() }) - 1;
    const [joints, weights] = [floats(own.skinIndex, count, 4), floats(own.skinWeight, count, 4, 0.25)];
    const [joints2, weights2] = [floats(own.joints_1, count, 4), floats(own.weights_1, count, 4)];
    for (let at = 0; at < count * 4; at++) {
      joints.array[at] += first;
      joints2.array[at] += first;
      // The loader has scaled the first four to add up to 1, as if there were no others.
      const others = weights2.array.subarray(at & ~3, (at & ~3) + 4);
      weights.array[at] *= 1 - others[0] - others[1] - others[2] - others[3];
    }
    geometry.setAttribute("joints", joints).setAttribute("weights", weights);
    if (this.hasEightJoints) geometry.setAttribute("joints2", joints2).setAttribute("weights2", weights2);
    if (this.hasMorphs) this.bindMorphs(geometry, mesh);
  }

  morphTexture(): DataTexture | undefined {
    if (!this.hasMorphs) return undefined;
    const rows = Math.floor(this.shifts.length / 4 / MORPH_TEXTURE_WIDTH) + 1;
    const numbers = new Float32Array(rows * MORPH_TEXTURE_WIDTH * 4);
    numbers.set(this.shifts);
    return Object.assign(new DataTexture(numbers, MORPH_TEXTURE_WIDTH, rows, RGBAFormat, FloatType), {
      needsUpdate: true,
    });
  }

  private addSkeleton({ skeleton, bindMatrix }: SkinnedMesh): number {
    const first = this.skeletons.get(skeleton) ?? this.bones.length;
    if (!this.skeletons.has(skeleton))
      skeleton.bones.forEach(
        (node, at) => void this.bones.push({ node, bind: skeleton.boneInverses[at].clone().multiply(bindMatrix) }),
      );
    this.skeletons.set(skeleton, first);
    return first;
  }

  /** Each vertex gets the start and the length of its run of `shifts`. */
  private bindMorphs(geometry: BufferGeometry, mesh: SingleMesh): void {
    const [weights, first] = [mesh.morphTargetInfluences ?? [], this.bones.length * FLOATS_PER_BONE];
    for (let from = 0; from < weights.length; from += FLOATS_PER_BONE)
      this.bones.push({ node: undefined, bind: new Matrix4(), weights: { of: weights, from } });
    const { position = [], normal = [] } = mesh.geometry.morphAttributes;
    const runs = floats(undefined, geometry.attributes.position.count, 2);
    for (let vertex = 0; vertex < runs.count; vertex++) {
      const start = this.shifts.length / 8;
      position.forEach((target, index) => {
        const [moved, turned] = [target, normal[index]].map((it) =>
          [0, 1, 2].map((axis) => it?.getComponent(vertex, axis) ?? 0),
        );
        if (moved.some(Boolean) || turned.some(Boolean)) this.shifts.push(...moved, first + index, ...turned, 0);
      });
      runs.setXY(vertex, start, this.shifts.length / 8 - start);
    }
    geometry.setAttribute("morphs", runs);
  }
}
