import { Document, type Material, type Mesh, type Node, NodeIO, type Scene } from "@gltf-transform/core";
import { type Triple, vector } from "../maths.ts";
import type { Model, Part } from "../model.ts";
import type { Shape } from "../shape/shape.ts";
import { colliderPrimitive, flatPrimitive, visiblePrimitive } from "./primitive.ts";
import { addBones, addSkin } from "./skin.ts";

function addMeshes(document: Document, scene: Scene, name: string, model: Model): void {
  const { shape, tinted, leaves, glows = [], colliders = [], parts = [], rig, flat } = model;
  const material = (label: string): Material =>
    document
      .getRoot()
      .listMaterials()
      .find((made) => made.getName() === label) ??
    document.createMaterial(label).setMetallicFactor(0).setRoughnessFactor(1);
  const draw = (mesh: Mesh, drawn: Shape, label: string): Material => {
    const primitive = flat ? flatPrimitive(document, drawn) : visiblePrimitive(document, drawn, rig?.bones);
    mesh.addPrimitive(primitive.setMaterial(material(label)));
    return material(label);
  };
  const partNode = (part: Part, parentOrigin: Triple): Node => {
    const [x, y, z] = part.origin;
    const own = document.createMesh();
    draw(own, part.shape.move([-x, -y, -z]), "Matte");
    if (part.tinted) draw(own, part.tinted.move([-x, -y, -z]), "Tint");
    const node = document.createNode(part.name).setMesh(own);
    for (const child of part.children ?? []) node.addChild(partNode(child, part.origin));
    return node.setTranslation(vector(part.origin).sub(vector(parentOrigin)).toArray());
  };

  const mesh = document.createMesh();
  const matte = shape ? draw(mesh, shape, "Matte") : null;
  if (tinted) draw(mesh, tinted, "Tint");
  if (leaves) draw(mesh, leaves, "Leaves");
  for (const { name, shape, light } of glows) draw(mesh, shape, name).setEmissiveFactor([light.r, light.g, light.b]);
  const node = document.createNode(name).setMesh(mesh);
  scene.addChild(node);
  if (rig) node.setSkin(addSkin(document, scene, rig));
  for (const part of parts) node.addChild(partNode(part, [0, 0, 0]));

  for (const collider of colliders) {
    const solid = document.createMesh().addPrimitive(colliderPrimitive(document, collider.shape).setMaterial(matte));
    scene.addChild(document.createNode(`${collider.name}_collider`).setMesh(solid));
  }
}

export function encodeGlb(name: string, model: Model): Promise<Uint8Array> {
  const document = new Document();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  if (model.shape || model.tinted || model.leaves || model.glows) addMeshes(document, scene, name, model);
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
