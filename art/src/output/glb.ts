import { Document, type Material, NodeIO, type Scene } from "@gltf-transform/core";
import type { Model } from "../model.ts";
import type { Shape } from "../shape/shape.ts";
import { colliderPrimitive, visiblePrimitive } from "./primitive.ts";
import { addBones, addSkin } from "./skin.ts";

function addMeshes(document: Document, scene: Scene, name: string, model: Model): void {
  const { shape, tinted, glows = [], colliders = [], rig } = model;
  const mesh = document.createMesh();
  const draw = (part: Shape, label: string): Material => {
    const material = document.createMaterial(label).setMetallicFactor(0).setRoughnessFactor(1);
    mesh.addPrimitive(visiblePrimitive(document, part, rig?.bones).setMaterial(material));
    return material;
  };

  const matte = shape ? draw(shape, "Matte") : null;
  if (tinted) draw(tinted, "Tint");
  for (const { name, shape, light } of glows) draw(shape, name).setEmissiveFactor([light.r, light.g, light.b]);
  const node = document.createNode(name).setMesh(mesh);
  scene.addChild(node);
  if (rig) node.setSkin(addSkin(document, scene, rig));

  for (const collider of colliders) {
    const solid = document.createMesh().addPrimitive(colliderPrimitive(document, collider.shape).setMaterial(matte));
    scene.addChild(document.createNode(`${collider.name}_collider`).setMesh(solid));
  }
}

export function encodeGlb(name: string, model: Model): Promise<Uint8Array> {
  const document = new Document();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  if (model.shape || model.tinted || model.glows) addMeshes(document, scene, name, model);
  else if (model.rig) addBones(document, scene, model.rig);

  for (const { name, at, scale } of model.markers ?? []) {
    scene.addChild(
      document
        .createNode(name)
        .setTranslation([...at])
        .setScale(scale ? [...scale] : [1, 1, 1]),
    );
  }
  return new NodeIO().writeBinary(document);
}
