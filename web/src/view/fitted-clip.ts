import {
  AnimationClip,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  Mesh,
  NumberKeyframeTrack,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from "three";
import type { Downloads } from "../downloads";
import type { Model } from "./models";

const PROPERTIES = {
  translation: ["position", VectorKeyframeTrack],
  rotation: ["quaternion", QuaternionKeyframeTrack],
  scale: ["scale", VectorKeyframeTrack],
  weights: ["morphTargetInfluences", NumberKeyframeTrack],
} as const;

/** A clip from another file, which `crates/content/import/src/rig/retarget.rs` has fitted to a model's nodes. */
interface FittedClip {
  seconds: number;
  wrap: string | null;
  tracks: { node: number; property: keyof typeof PROPERTIES; isStepped: boolean; times: number[]; values: number[] }[];
}

export async function loadFittedClip(url: string, { nodes }: Model, downloads: Downloads): Promise<AnimationClip> {
  const { seconds, wrap, tracks }: FittedClip = JSON.parse(new TextDecoder().decode(await downloads.get(url)));
  const converted = tracks.flatMap(({ node, property, isStepped, times, values }): KeyframeTrack[] => {
    const [name, Track] = PROPERTIES[property];
    // A node whose mesh has several materials becomes a group of meshes.
    const meshes = [nodes[node], ...nodes[node].children.filter((child) => !nodes.includes(child))];
    const targets =
      property === "weights" ? meshes.filter((it) => it instanceof Mesh && it.morphTargetInfluences) : [nodes[node]];
    return targets.map(
      ({ uuid }) => new Track(`${uuid}.${name}`, times, values, isStepped ? InterpolateDiscrete : InterpolateLinear),
    );
  });
  return Object.assign(new AnimationClip("", seconds, converted), { userData: { wrap } });
}
