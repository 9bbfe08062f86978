import {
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

const FRAMES_PER_SECOND = 30;
/** Five clips of this many frames fit the tallest texture that every device has. */
const MOST_FRAMES = 400;
export const FLOATS_PER_BONE = 12;

/** A run of rows in a character's poses. Its last row is the pose at its very end. */
export interface BakedClip {
  firstRow: number;
  rows: number;
  seconds: number;
}

/** A kind's model with its clips sampled, ready to be drawn any number of times. */
export interface Character {
  height: number;
  parts: (Part & { isTinted: boolean })[];
  bones: number;
  /** Row by row, each bone's 3 × 4 matrix from the vertices in the file to a figure that stands at the origin, facing +Z. */
  poses: Float32Array;
  /** By gait. */
  clips: BakedClip[];
  /** The bones that turn with the head, and the point that they turn about in each row. */
  headBones: number[];
  necks: Float32Array;
}

/** A joint of a skin, or a mesh that moves as one piece. */
interface Bone {
  node: Object3D;
  bind: Matrix4;
}

export async function bake(kind: KindInfo, downloads: Downloads): Promise<Character> {
  const info = kind.model;
  const model = info ? await loadModel(info.url, info.hiddenNodes, downloads) : standIn();
  const bones: Bone[] = [];
  const skeletons = new Map<Skeleton, number>();
  const parts = mergeByMaterial(model.meshes, (geometry, mesh) => bindToBones(geometry, mesh, bones, skeletons));
  const head = info && info.headNode !== null ? await model.node(info.headNode) : undefined;

  const sources = GAITS.map((_, gait) => info?.clips[gait]?.index);
  const mixer = new AnimationMixer(model.root);
  // With no idle clip it stands in the first pose of its walk, which looks better than the bind pose.
  const strike = (index: number | undefined, seconds: number): void => {
    const clip = model.clips[index ?? sources[1] ?? -1];
    mixer.stopAllAction();
    if (clip) Object.assign(mixer.clipAction(clip).setLoop(LoopOnce, 1), { clampWhenFinished: true }).play();
    mixer.setTime(seconds);
    model.root.updateMatrixWorld(true);
  };
  strike(sources[0], 0);
  const upright = standUpright(model.meshes, kind.height, info?.facing ?? 0);

  const [poses, necks, matrix, neck] = [[] as number[], [] as number[], new Matrix4(), new Vector3()];
  const baked = new Map<number | undefined, BakedClip>();
  for (const index of new Set(sources)) {
    const seconds = model.clips[index ?? -1]?.duration ?? 0;
    const rows = Math.min(Math.max(Math.ceil(seconds * FRAMES_PER_SECOND), 1) + 1, MOST_FRAMES);
    baked.set(index, { firstRow: necks.length / 3, rows, seconds: seconds || 1 });
    for (let row = 0; row < rows; row++) {
      strike(index, (seconds * row) / (rows - 1));
      for (const { node, bind } of bones) {
        matrix.multiplyMatrices(upright, node.matrixWorld).multiply(bind).transpose();
        poses.push(...matrix.elements.slice(0, FLOATS_PER_BONE));
      }
      necks.push(...(head?.getWorldPosition(neck).applyMatrix4(upright) ?? neck));
    }
  }

  const underHead = new Set<Object3D>();
  head?.traverse((node) => underHead.add(node));
  return {
    height: kind.height,
    parts: parts.map((part) => ({
      ...part,
      isTinted: model.materialIndex(part.source) === (info ? info.tintMaterial : 0),
    })),
    bones: Math.max(bones.length, 1),
    poses: Float32Array.from(bones.length > 0 ? poses : { length: (necks.length / 3) * FLOATS_PER_BONE }),
    clips: sources.map((index) => baked.get(index) as BakedClip),
    headBones: bones.flatMap(({ node }, index) => (underHead.has(node) ? [index] : [])),
    necks: Float32Array.from(necks),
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
  return { root, meshes, clips: [], node: async () => root, materialIndex: (material) => Number(material !== body) };
}
