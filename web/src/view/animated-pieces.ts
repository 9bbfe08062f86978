import { AnimationMixer, Box3, LoopPingPong, Matrix4, MeshDepthMaterial, Sphere } from "three";
import { Binding, writePose } from "./binding";
import { materialFor } from "./materials";
import { type Model, mergeByMaterial, type SingleMesh } from "./models";
import type { Piece } from "./pieces";
import { poseArray, poseTexture, skinned } from "./skinning";

const IN_PLACE = { key: "in place", declarations: "", row: "0", place: "" };
/** A model may reach this much further as it moves than at rest. */
const REACH = 1.5;
const IDENTITY = new Matrix4();

const clock = { seconds: 0 };

/** Sets the time by which every prop plays its clips. It is the map's, so all players see the same. */
export function runClips(time: { seconds: number }): void {
  clock.seconds = time.seconds;
}

/** Makes the pieces of a prop that plays clips. All its copies share one pose, which is worked out only while any is drawn. */
export function animatedPieces(model: Model, meshes: SingleMesh[], clips: number[], castsShadow: boolean): Piece[] {
  const playsMorphs = clips.some((clip) =>
    model.clips[clip].tracks.some((it) => it.name.endsWith(".morphTargetInfluences")),
  );
  const [binding, bounds, mixer] = [new Binding(model, playsMorphs), new Box3(), new AnimationMixer(model.root)];
  for (const mesh of meshes) bounds.expandByObject(mesh, true);
  const parts = mergeByMaterial(meshes, (geometry, mesh) => binding.bind(geometry, mesh));
  const [pose, morphs] = [poseArray(1, binding.bones.length), binding.morphTexture()];
  const texture = poseTexture(pose, binding.bones.length);
  for (const clip of clips.map((index) => model.clips[index])) {
    const action = mixer.clipAction(clip).play();
    if (clip.userData.wrap === "pingpong") action.loop = LoopPingPong;
  }
  let posedAt = Number.NaN;
  const strike = (): void => {
    if (posedAt === clock.seconds) return;
    posedAt = clock.seconds;
    mixer.setTime(posedAt);
    model.root.updateMatrixWorld(true);
    writePose(binding.bones, IDENTITY, pose, 0);
    texture.needsUpdate = true;
  };
  strike();
  const sphere = bounds.getBoundingSphere(new Sphere());
  sphere.radius *= REACH;
  return parts.map(({ geometry, source }) => {
    Object.assign(geometry, { boundingBox: bounds, boundingSphere: sphere });
    const material = skinned(materialFor(source), geometry, texture, morphs, IN_PLACE);
    const earlier = material.onBeforeRender;
    material.onBeforeRender = (...drawing) => {
      earlier.apply(material, drawing);
      strike();
    };
    const depthMaterial = skinned(new MeshDepthMaterial(), geometry, texture, morphs, IN_PLACE);
    return { geometry, material, depthMaterial, castsShadow, receivesShadow: true, isTinted: true };
  });
}
