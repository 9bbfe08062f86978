import { Vector3 } from "three";
import { Downloads } from "../downloads";
import { Rig } from "../view/rig";
import type { Facts } from "./facts";
import { USUAL_HEIGHT } from "./playback";

/** A model whose own height is within these is most likely in metres. */
const LIKELY_METRES = [0.3, 4];

export async function fetchFacts(): Promise<Facts> {
  const facts: Facts | { error: string } = await (await fetch("facts")).json();
  if ("error" in facts) throw new Error(facts.error);
  return facts;
}

export function loadRig({ clips, gaits, hiddenNodes, isFlat }: Facts): Promise<Rig> {
  const ownClips = clips.map(({ name }, index) => ({ name, index, url: null, cut: null }));
  const unset = { headNode: null, spineNode: null, tintMaterial: null, tintNodes: [] };
  return Rig.load(
    { url: "model.glb", facing: 0, hiddenNodes, isFlat, clips: ownClips, gaits, ...unset },
    1,
    new Downloads(() => {}),
  );
}

/** Returns its width, height and depth in its file's own units, which for a flat model are pixels. */
export function measure({ isFlat }: Facts, rig: Rig): number[] {
  const sides = rig.bounds.getSize(new Vector3()).toArray();
  return sides.map((side) => Number((isFlat ? side * 100 : side).toPrecision(3)));
}

export function guessHeight(facts: Facts, rig: Rig): number {
  const [, tall] = measure(facts, rig);
  const isInMetres = !facts.isFlat && tall >= LIKELY_METRES[0] && tall <= LIKELY_METRES[1];
  return isInMetres ? Number(tall.toFixed(1)) : USUAL_HEIGHT;
}
