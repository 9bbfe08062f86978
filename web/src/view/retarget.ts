import { AnimationClip, type KeyframeTrack, type Object3D, PropertyBinding } from "three";
import type { Model } from "./models";

/** Adapts a clip from another file to a model whose bones have the same names, but perhaps another prefix and size. */
export function retarget(source: Model, index: number, target: Model): AnimationClip {
  const clip = source.clips[index];
  const own = new Map(target.nodes.map((node) => [stem(node), node]));
  const tracks = clip.tracks.flatMap((track): KeyframeTrack[] => {
    const { nodeName, propertyName } = PropertyBinding.parseTrackName(track.name);
    const from = PropertyBinding.findNode(source.root, nodeName) as Object3D | null;
    const to = from && own.get(stem(from));
    if (!from || !to) return [];
    const copy = Object.assign(track.clone(), { name: `${to.uuid}.${propertyName}` });
    const scale = propertyName === "position" ? to.position.length() / from.position.length() : 1;
    if (Number.isFinite(scale)) copy.values.set(copy.values.map((value) => value * scale));
    return [copy];
  });
  return Object.assign(new AnimationClip(clip.name, clip.duration, tracks), { userData: clip.userData });
}

/** Does the same as `stem` in `crates/content/world/src/clips.rs`. The loader keeps the name from the file in `userData`. */
function stem(node: Object3D): string {
  return String(node.userData.name ?? node.name)
    .replace(/.*[:|]/, "")
    .toLowerCase();
}
