import { Matrix4, type Object3D, Vector3 } from "three";
import type { Downloads } from "../downloads";
import { GAITS } from "../figures";
import type { KindInfo } from "../scene";
import { FLOATS_PER_BONE } from "./binding";
import { Rig, type Skin } from "./rig";
import { poseArray, TEXTURE_SIDE } from "./skinning";

/** Poses that cannot be blended need a row for every frame that the screen shows. */
const FRAMES_PER_SECOND = { usual: 30, snapping: 60 };
const MOST_FRAMES = 400;
/** Clips are sampled this much late, so that rounding never leaves a row just short of the key that it is meant to show. */
const JUST_AFTER_SECONDS = 2e-4;
const HIPS = /(hips|pelvis)$/i;

/** A run of rows in `poses`. Its last row is the pose at its very end. */
export interface BakedClip {
  /** Row by row, each bone's 3 × 4 matrix from the vertices in the file to a figure that stands at the origin, facing +Z. */
  poses: Float32Array;
  firstRow: number;
  rows: number;
  seconds: number;
  /** Whether the rows must be shown as they are, never blended. */
  snaps: boolean;
}

/** The bones that move with a node, and the joint that they hang from: a point that `bone` carries. */
export interface Limb {
  bones: number[];
  bone: number;
  pivot: Vector3;
  /** The height of the joint as the figure stands. */
  height: number;
}

/** A kind's model with its clips sampled, ready to be drawn any number of times. */
export interface Character {
  height: number;
  spin: number;
  skin: Skin;
  snaps: boolean;
  bones: number;
  /** The poses of all the gaits. */
  poses: Float32Array;
  gaits: BakedClip[];
  head: Limb | undefined;
  spine: Limb | undefined;
  /** The joint that it sits on, if it has one that can be told by its name or a spine. */
  hips: Limb | undefined;
  /** Returns any of the clips, which is sampled when it is first asked for. */
  clip(index: number): BakedClip;
  /**
   * Returns the bone that carries a node, the node's position as the figure stands, and the transform from there to that bone's
   * space.
   */
  joint(node: number): { bone: number; standing: Vector3; toBind: Matrix4 };
}

export async function bake(kind: KindInfo, downloads: Downloads): Promise<Character> {
  const info = kind.model;
  const rig = await Rig.load(info, kind.height, downloads);
  const { model, bones, snaps, skin } = rig;
  const sources = GAITS.map((_, gait) => info?.gaits[gait] ?? -1);
  const distinct = [...new Set(sources)];
  const baked = new Map(sample(rig, distinct).map((clip, at) => [distinct[at], clip]));
  const clip = (index: number): BakedClip =>
    baked.get(index) ?? (baked.set(index, sample(rig, [index])[0]).get(index) as BakedClip);

  const joint = (index: number): ReturnType<Character["joint"]> => {
    const node: Object3D | undefined = model.nodes[index];
    const kin: Object3D[] = node ? [node] : [];
    node?.traverseAncestors((ancestor) => kin.push(ancestor));
    node?.traverse((descendant) => kin.push(descendant));
    const bone = kin.map((it) => bones.findIndex((bone) => bone.node === it)).find((found) => found >= 0) ?? 0;
    rig.stand();
    const standing = node?.getWorldPosition(new Vector3()).applyMatrix4(rig.upright) ?? new Vector3();
    return { bone, standing, toBind: rig.skinning(bones[bone], new Matrix4()).invert() };
  };
  const limb = (index: number | null | undefined): Limb | undefined => {
    if (index === null || index === undefined) return undefined;
    const [{ bone, standing, toBind }, under] = [joint(index), new Set<Object3D | undefined>()];
    model.nodes[index].traverse((node) => under.add(node));
    return {
      bones: bones.flatMap(({ node }, at) => (under.has(node) ? [at] : [])),
      bone,
      height: standing.y,
      pivot: standing.applyMatrix4(toBind),
    };
  };
  const hips = model.nodes.findIndex((node) => HIPS.test(node.name));
  return {
    ...{ height: kind.height, spin: kind.spin, bones: bones.length, poses: clip(sources[0]).poses },
    ...{ skin, snaps, clip, joint },
    gaits: sources.map(clip),
    head: limb(info?.headNode),
    spine: limb(info?.spineNode),
    hips: skin.isFlat ? undefined : limb(hips < 0 ? info?.spineNode : hips),
  };
}

/** Samples clips into one array. */
function sample(rig: Rig, clips: number[]): BakedClip[] {
  const [{ snaps }, rowLength] = [rig, rig.bones.length * FLOATS_PER_BONE];
  const rate = snaps ? FRAMES_PER_SECOND.snapping : FRAMES_PER_SECOND.usual;
  const most = Math.max(Math.min(Math.floor((4 * TEXTURE_SIDE ** 2) / rowLength / GAITS.length), MOST_FRAMES), 2);
  const counts = clips.map((clip) => Math.min(Math.max(Math.round(rig.seconds(clip) * rate), 1) + 1, most));
  const poses = poseArray(
    counts.reduce((sum, rows) => sum + rows),
    rig.bones.length,
  );
  let nextRow = 0;
  return clips.map((clip, at) => {
    const [firstRow, rows, seconds] = [nextRow, counts[at], rig.seconds(clip)];
    for (let row = 0; row < rows; row++) {
      rig.strike(clip, (seconds * row) / (rows - 1) + JUST_AFTER_SECONDS);
      rig.write(poses, nextRow++ * rowLength);
    }
    return { poses, firstRow, rows, seconds: seconds || 1, snaps };
  });
}
