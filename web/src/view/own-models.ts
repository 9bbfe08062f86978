import type { Object3D } from "three";
import { loadModel } from "./models";
import type { Stage } from "./stage";
import { loadStillModel } from "./still-model";

/** Loads one of `[client.models]` as it is in its file, or else makes a still copy of a kind or an item. */
export async function loadOwnModel(name: string, { info, downloads }: Stage): Promise<Object3D> {
  const url = info.client.models[name];
  if (typeof url === "string") {
    const { root, clips } = await loadModel(url, [], downloads);
    return Object.assign(root, { animations: clips });
  }
  const subject = info.items.find((item) => item.name === name) ?? info.kinds.find((kind) => kind.id === name);
  if (!subject) throw new Error(`there is no \`${name}\` in [client.models], [items] or [kinds]`);
  return loadStillModel(subject, downloads);
}
