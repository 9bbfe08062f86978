import {
  type AnimationClip,
  AnimationMixer,
  Box3,
  type BufferGeometry,
  CapsuleGeometry,
  Group,
  LoopOnce,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  type Skeleton,
  SkinnedMesh,
  SphereGeometry,
  Vector3,
} from "three";
import type { Downloads } from "../downloads";
import { GAITS } from "../figures";
import type { KindInfo } from "../scene";
import { floats, loadModel, type Model, mergeByMaterial, type Part, type SingleMesh } from "./models";
import { retarget } from "./retarget";

const FRAMES_PER_SECOND = 30;
/** Five clips of this many frames fit the tallest texture that every device has. */
const MOST_FRAMES = 400;
export const FLOATS_PER_BONE = 12;

/** A run of rows in `poses`. Its last row is the pose at its very end. */
export interface BakedClip {
  /** Row by row, each bone's 3 × 4 matrix from the vertices in the file to a figure that stands at the origin, facing +Z. */
  poses: Float32Array;
  firstRow: number;
  rows: number;
  seconds: number;
}

/** The bones that move with a node, and the joint that they hang from: a point that `bone` carries. */
export interface Limb {
  bones: number[];
  bone: number;
  pivot: Vector3;
}

/** A kind's model with its clips sampled, ready to be drawn any number of times. */
export interface Character {
  height: number;
  spin: number;
  parts: (Part & { isTinted: boolean })[];
  bones: number;
  /** Those of all the gaits. */
  poses: Float32Array;
  gaits: BakedClip[];
  head: Limb | undefined;
  spine: Limb | undefined;
  /** Any of its clips, sampled when it is first asked for. */
  clip(index: number): BakedClip;
  /** The bone that carries a node, where the node is as the figure stands, and the way from there to that bone's space. */
  joint(node: number): { bone: number; standing: Vector3; toBind: Matrix4 };
}

/** A joint of a skin, or a mesh that moves as one piece. Without a node, it stands still. */
interface Bone {
  node: Object3D | undefined;
  bind: Matrix4;
}

export async function bake(kind: KindInfo, downloads: Downloads): Promise<Character> {
  const info = kind.model;
  const model = info ? await loadModel(info.url, info.hiddenNodes, downloads) : standIn();
  const borrow = async (url: string): Promise<AnimationClip> => retarget(await loadModel(url, [], downloads), model);
  const clips = await Promise.all(
    (info?.clips ?? []).map(({ url, index }) => (url ? borrow(url) : model.clips[index])),
  );
  const bones: Bone[] = [{ node: undefined, bind: new Matrix4() }];
  const skeletons = new Map<Skeleton, number>();
  const parts = mergeByMaterial(model.meshes, (geometry, mesh) => bindToBones(geometry, mesh, bones, skeletons));
  for (const node of [info?.headNode, info?.spineNode].map((index) => model.nodes[index ?? -1])) {
    if (node && !bones.some((bone) => bone.node === node)) bones.push({ node, bind: new Matrix4() });
  }

  const sources = GAITS.map((_, gait) => info?.gaits[gait] ?? -1);
  const mixer = new AnimationMixer(model.root);
  // With no idle clip it stands in the first pose of its walk, which looks better than the bind pose.
  const strike = (index: number, seconds: number): void => {
    const clip = clips[index] ?? clips[sources[1]];
    mixer.stopAllAction();
    if (clip) Object.assign(mixer.clipAction(clip).setLoop(LoopOnce, 1), { clampWhenFinished: true }).play();
    mixer.setTime(seconds);
    model.root.updateMatrixWorld(true);
  };
  strike(sources[0], 0);
  const upright = standUpright(model.meshes, kind.height, info?.facing ?? 0);
  const skinning = ({ node, bind }: Bone, out: Matrix4): Matrix4 =>
    node ? out.multiplyMatrices(upright, node.matrixWorld).multiply(bind) : out.identity();

  /** Samples clips into one array. */
  const sample = (indices: number[]): BakedClip[] => {
    const [numbers, matrix] = [[] as number[], new Matrix4()];
    const runs = indices.map((index) => {
      const seconds = clips[index]?.duration ?? 0;
      const rows = Math.min(Math.max(Math.ceil(seconds * FRAMES_PER_SECOND), 1) + 1, MOST_FRAMES);
      const firstRow = numbers.length / (bones.length * FLOATS_PER_BONE);
      for (let row = 0; row < rows; row++) {
        strike(index, (seconds * row) / (rows - 1));
        for (const bone of bones)
          numbers.push(...skinning(bone, matrix).transpose().elements.slice(0, FLOATS_PER_BONE));
      }
      return { firstRow, rows, seconds: seconds || 1 };
    });
    const poses = Float32Array.from(numbers);
    return runs.map((run) => ({ ...run, poses }));
  };
  const distinct = [...new Set(sources)];
  const baked = new Map(sample(distinct).map((clip, at) => [distinct[at], clip]));
  const clip = (index: number): BakedClip =>
    baked.get(index) ?? (baked.set(index, sample([index])[0]).get(index) as BakedClip);

  const joint = (index: number): ReturnType<Character["joint"]> => {
    const node: Object3D | undefined = model.nodes[index];
    const kin: Object3D[] = node ? [node] : [];
    node?.traverseAncestors((ancestor) => kin.push(ancestor));
    node?.traverse((descendant) => kin.push(descendant));
    const bone = kin.map((it) => bones.findIndex((bone) => bone.node === it)).find((found) => found >= 0) ?? 0;
    strike(sources[0], 0);
    const standing = node?.getWorldPosition(new Vector3()).applyMatrix4(upright) ?? new Vector3();
    return { bone, standing, toBind: skinning(bones[bone], new Matrix4()).invert() };
  };
  const limb = (index: number | null | undefined): Limb | undefined => {
    if (index === null || index === undefined) return undefined;
    const [{ bone, standing, toBind }, under] = [joint(index), new Set<Object3D | undefined>()];
    model.nodes[index].traverse((node) => under.add(node));
    return {
      bones: bones.flatMap(({ node }, at) => (under.has(node) ? [at] : [])),
      bone,
      pivot: standing.applyMatrix4(toBind),
    };
  };
  const tinted = info ? info.tintMaterial : 0;
  return {
    ...{ height: kind.height, spin: kind.spin, bones: bones.length, poses: clip(sources[0]).poses, clip, joint },
    parts: parts.map((part) => ({ ...part, isTinted: model.materialIndex(part.source) === tinted })),
    gaits: sources.map(clip),
    head: limb(info?.headNode),
    spine: limb(info?.spineNode),
  };
}

/** Gives a geometry `joints` and `weights` that refer to `bones`, which it extends. */
function bindToBones(
  geometry: BufferGeometry,
  mesh: SingleMesh,
  bones: Bone[],
  skeletons: Map<Skeleton, number>,
): void {
  const { count } = geometry.attributes.position;
  const joints = floats(mesh.geometry.attributes.skinIndex, count, 4);
  let first = bones.length;
  if (mesh instanceof SkinnedMesh) {
    const { skeleton, bindMatrix } = mesh;
    if (!skeletons.has(skeleton)) {
      skeletons.set(skeleton, first);
      bones.push(
        ...skeleton.bones.map((node, index) => ({
          node,
          bind: skeleton.boneInverses[index].clone().multiply(bindMatrix),
        })),
      );
    }
    first = skeletons.get(skeleton) ?? first;
    geometry.setAttribute("weights", floats(mesh.geometry.attributes.skinWeight, count, 4));
  } else {
    bones.push({ node: mesh, bind: new Matrix4() });
    joints.array.fill(0);
    geometry.setAttribute("weights", floats(undefined, count, 4, 0.25));
  }
  joints.array.set(joints.array.map((joint) => joint + first));
  geometry.setAttribute("joints", joints);
}

/** Scales the model as it is now posed to `height`, whatever its units, and stands it on the origin. */
function standUpright(meshes: SingleMesh[], height: number, facing: number): Matrix4 {
  const bounds = new Box3();
  for (const mesh of meshes) bounds.expandByObject(mesh, true);
  if (bounds.isEmpty()) return new Matrix4();
  const scale = height / (bounds.max.y - bounds.min.y || 1);
  // An origin under the model is the artist's own choice of pivot. One off to the side is not.
  const isOverOrigin = bounds.containsPoint(new Vector3(0, bounds.min.y, 0));
  const feet = (isOverOrigin ? new Vector3() : bounds.getCenter(new Vector3())).setY(bounds.min.y);
  return new Matrix4()
    .makeRotationY(-facing)
    .scale(new Vector3(scale, scale, scale))
    .multiply(new Matrix4().makeTranslation(feet.negate()));
}

/** What a kind without a model looks like. */
function standIn(): Model {
  const [body, dark] = [new MeshLambertMaterial(), new MeshLambertMaterial({ color: "#3b2f23" })];
  const eyes = [-0.12, 0.12].map((x) => new Mesh(new SphereGeometry(0.06, 6, 4).translate(x, 0.5, 0.32), dark));
  const meshes = [new Mesh(new CapsuleGeometry(0.35, 1.1, 3, 10), body), ...eyes];
  const root = new Group().add(...meshes);
  return { root, meshes, clips: [], nodes: [], materialIndex: (material) => Number(material !== body) };
}
