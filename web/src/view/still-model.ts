import { AnimationMixer, BoxGeometry, CapsuleGeometry, type Color, Group, Mesh, type MeshLambertMaterial } from "three";
import type { Downloads } from "../downloads";
import type { ItemInfo, KindInfo } from "../scene";
import { fittedPieces } from "./fitted-pieces";
import { materialFor } from "./materials";
import { freeze, loadModel, mergeByMaterial } from "./models";
import { type Piece, plainPiece } from "./pieces";
import { isCraft, loadCraft } from "./rigid-model";
import { unitShape } from "./shapes";

const UNTINTED = "#b8ab94";

/** Makes a copy of a kind or an item out of ordinary meshes. It stands at the origin, faces +Z and does not move. */
export async function loadStillModel(subject: KindInfo | ItemInfo, downloads: Downloads): Promise<Group> {
  const group = new Group();
  if ("id" in subject) {
    for (const { geometry, material, isTinted } of await piecesOf(subject, downloads)) {
      const colour: Color | undefined = (material as MeshLambertMaterial).color;
      if (isTinted) colour?.multiply(colour.clone().set(UNTINTED));
      group.add(new Mesh(geometry, material));
    }
  } else {
    const { meshes } = await loadModel(subject.url, subject.hiddenNodes, downloads);
    for (const { geometry, source } of mergeByMaterial(meshes, freeze))
      group.add(new Mesh(geometry.scale(subject.scale, subject.scale, subject.scale), materialFor(source)));
  }
  return group;
}

async function piecesOf(kind: KindInfo, downloads: Downloads): Promise<Piece[]> {
  const { solid, height } = kind;
  if (kind.model || isCraft(kind)) {
    const model = await loadCraft(kind, downloads);
    const idle = kind.isRigid ? undefined : kind.model?.clips[kind.model.gaits[0] ?? -1];
    if (idle && !idle.url) {
      const mixer = new AnimationMixer(model.root);
      mixer.clipAction(model.clips[idle.index]).play();
      mixer.update(idle.cut?.[0] ?? 0);
      model.root.updateMatrixWorld(true);
    }
    return fittedPieces(model, model.meshes, kind);
  }
  const figure = kind.isRigid ? new BoxGeometry(height, height, height) : new CapsuleGeometry(height / 5, height * 0.6);
  const geometry = solid ? unitShape(solid).scale(...solid.size) : figure;
  return [plainPiece(geometry.translate(0, (solid?.size[1] ?? height) / 2, 0), { surface: null, castsShadow: false })];
}
