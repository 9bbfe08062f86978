import type { Accessor, Document, Node, Scene, Skin } from "@gltf-transform/core";
import { Matrix4 } from "three";
import { rotation, times, vector } from "../maths.ts";
import type { Rig } from "../model.ts";
import type { BonePose, Clip, Pose } from "../rig/clip.ts";
import { addAccessor } from "./accessor.ts";

const PATHS = { turn: "rotation", move: "translation", scale: "scale" } as const;
const PROPERTIES = ["turn", "move", "scale"] as const;
const SHORT = 32767;

function samples({ frames, loops, pose }: Clip): Pose[] {
  // Sampling phase 0 again makes a loop's first and last keys exactly equal.
  return times(frames + 1, (frame) => pose((loops ? frame % frames : frame) / frames));
}

function keyValue(joint: Node, property: keyof BonePose, pose: BonePose = {}): number[] {
  const { turn = [0, 0, 0], move = [0, 0, 0], scale = [1, 1, 1] } = pose;
  if (property === "scale") return [...scale];
  if (property === "move") return vector(move).add(vector(joint.getTranslation())).toArray();
  return [...rotation(turn)].map((part) => Math.round(part * SHORT));
}

/** Rotations are most of a clip, so they are stored as normalised shorts: half the size, and still core glTF. */
function keyAccessor(document: Document, property: keyof BonePose, values: number[]): Accessor {
  return property === "turn"
    ? addAccessor(document, "VEC4", new Int16Array(values)).setNormalized(true)
    : addAccessor(document, "VEC3", new Float32Array(values));
}

function addClip(document: Document, clip: Clip, joints: readonly Node[]): void {
  const poses = samples(clip);
  const animation = document.createAnimation(clip.name);
  const seconds = new Float32Array(poses.map((_, frame) => (clip.seconds * frame) / clip.frames));
  const input = addAccessor(document, "SCALAR", seconds);
  for (const joint of joints) {
    const bonePoses = poses.map((pose) => pose[joint.getName()]);
    for (const property of PROPERTIES.filter((name) => bonePoses.some((pose) => pose?.[name]))) {
      const values = bonePoses.flatMap((pose) => keyValue(joint, property, pose));
      const sampler = document.createAnimationSampler().setInput(input);
      sampler.setOutput(keyAccessor(document, property, values));
      const channel = document.createAnimationChannel().setTargetNode(joint).setTargetPath(PATHS[property]);
      animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
    }
  }
}

/** Adds the bones to the scene and their clips to the document. */
export function addBones(document: Document, scene: Scene, { bones, clips }: Rig): Node[] {
  const joints: Node[] = [];
  for (const { name, parent, origin } of bones) {
    const parentOrigin = vector(bones.find((bone) => bone.name === parent)?.origin ?? [0, 0, 0]);
    const joint = document.createNode(name).setTranslation(vector(origin).sub(parentOrigin).toArray());
    (joints.find((node) => node.getName() === parent) ?? scene).addChild(joint);
    joints.push(joint);
  }
  for (const clip of clips) addClip(document, clip, joints);
  return joints;
}

export function addSkin(document: Document, scene: Scene, rig: Rig): Skin {
  const skin = document.createSkin();
  for (const joint of addBones(document, scene, rig)) skin.addJoint(joint);
  const inverseBinds = rig.bones.flatMap(({ origin }) =>
    new Matrix4().makeTranslation(vector(origin).negate()).toArray(),
  );
  return skin.setInverseBindMatrices(addAccessor(document, "MAT4", new Float32Array(inverseBinds)));
}
