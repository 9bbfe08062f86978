import { Document, type Material, NodeIO } from "@gltf-transform/core";
import type { Model } from "../model.ts";
import { colliderPrimitive, visiblePrimitive } from "./primitive.ts";
import { addSkin } from "./skin.ts";

export function encodeGlb(name: string, { shape, tinted, colliders = [], rig }: Model): Promise<Uint8Array> {
  const document = new Document();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  const material = (label: string): Material =>
    document.createMaterial(label).setMetallicFactor(0).setRoughnessFactor(1);

  const matte = material("Matte");
  const mesh = document.createMesh().addPrimitive(visiblePrimitive(document, shape, rig?.bones).setMaterial(matte));
  if (tinted) mesh.addPrimitive(visiblePrimitive(document, tinted, rig?.bones).setMaterial(material("Tint")));
  const node = document.createNode(name).setMesh(mesh);
  scene.addChild(node);
  if (rig) node.setSkin(addSkin(document, scene, rig));

  for (const collider of colliders) {
    const solid = document.createMesh().addPrimitive(colliderPrimitive(document, collider.shape).setMaterial(matte));
    scene.addChild(document.createNode(`${collider.name}_collider`).setMesh(solid));
  }
  return new NodeIO().writeBinary(document);
}
