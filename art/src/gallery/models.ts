import { Document, type Material, type Node, NodeIO } from "@gltf-transform/core";
import {
  KHRMaterialsClearcoat,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsTransmission,
  KHRMaterialsVolume,
} from "@gltf-transform/extensions";
import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  IcosahedronGeometry,
  LatheGeometry,
  SphereGeometry,
  SplineCurve,
  TorusGeometry,
  TorusKnotGeometry,
  Vector2,
} from "three";
import { mergeGeometries, mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";
import { TAU, type Triple, times } from "../maths.ts";

const EXTENSIONS = [KHRMaterialsClearcoat, KHRMaterialsEmissiveStrength, KHRMaterialsTransmission, KHRMaterialsVolume];
const BRASS = "#e8bc66";

/** Builds a model with physical materials, which the vertex colours of a `Model` cannot express. */
export class Studio {
  readonly document = new Document();
  private readonly buffer = this.document.createBuffer();
  private readonly scene = this.document.createScene();

  material(name: string, colour: string, roughness: number, metal = 0): Material {
    const { r, g, b } = new Color(colour);
    const material = this.document.createMaterial(name).setBaseColorFactor([r, g, b, 1]);
    return material.setRoughnessFactor(roughness).setMetallicFactor(metal);
  }

  glow(name: string, colour: string, strength: number): Material {
    const { r, g, b } = new Color(colour);
    const extension = this.document.createExtension(KHRMaterialsEmissiveStrength);
    return this.material(name, "#000000", 1)
      .setEmissiveFactor([r, g, b])
      .setExtension(extension.extensionName, extension.createEmissiveStrength().setEmissiveStrength(strength));
  }

  add(material: Material, shapes: BufferGeometry[], parent?: Node): Node {
    const geometry = mergeVertices(mergeGeometries(shapes).deleteAttribute("uv"));
    geometry.normalizeNormals();
    const primitive = this.document
      .createPrimitive()
      .setMaterial(material)
      .setAttribute("POSITION", this.accessor("VEC3", new Float32Array(geometry.getAttribute("position").array)))
      .setAttribute("NORMAL", this.accessor("VEC3", new Float32Array(geometry.getAttribute("normal").array)))
      .setIndices(this.accessor("SCALAR", new Uint16Array(geometry.getIndex()?.array ?? [])));
    const node = this.document.createNode().setMesh(this.document.createMesh().addPrimitive(primitive));
    (parent ?? this.scene).addChild(node);
    return node;
  }

  /** Adds a clip in which each node makes so many whole turns about an axis, and so ends as it begins. */
  turn(name: string, seconds: number, nodes: [node: Node, axis: Triple, turns: number][]): void {
    const clip = this.document.createAnimation(name);
    const shares = times(17, (key) => key / 16);
    const input = this.accessor("SCALAR", new Float32Array(shares.map((share) => share * seconds)));
    for (const [node, axis, turns] of nodes) {
      const halfAngles = shares.map((share) => share * turns * Math.PI);
      const keys = halfAngles.flatMap((half) => [...axis.map((part) => part * Math.sin(half)), Math.cos(half)]);
      const output = this.accessor("VEC4", new Float32Array(keys));
      const sampler = this.document.createAnimationSampler().setInput(input).setOutput(output);
      const channel = this.document.createAnimationChannel().setTargetNode(node).setTargetPath("rotation");
      clip.addSampler(sampler).addChannel(channel.setSampler(sampler));
    }
  }

  encode(): Promise<Uint8Array> {
    this.document.getRoot().setDefaultScene(this.scene);
    return new NodeIO().registerExtensions(EXTENSIONS).writeBinary(this.document);
  }

  private accessor(type: "SCALAR" | "VEC3" | "VEC4", array: Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer>) {
    return this.document.createAccessor().setBuffer(this.buffer).setType(type).setArray(array);
  }
}

function block(size: Triple, middle: Triple): BufferGeometry {
  return new BoxGeometry(...size).translate(...middle);
}

function knot(studio: Studio): void {
  studio.add(studio.material("Gold", BRASS, 0.3, 1), [
    new TorusKnotGeometry(0.32, 0.1, 64, 8).translate(0, 0.62, 0),
    new CylinderGeometry(0.04, 0.2, 0.2, 12).translate(0, 0.1, 0),
  ]);
}

function vase(studio: Studio): void {
  const radii = [0.15, 0.27, 0.36, 0.3, 0.13, 0.1, 0.19];
  const outline = new SplineCurve(radii.map((radius, row) => new Vector2(radius, row * 0.18))).getPoints(16);
  const coat = studio.document.createExtension(KHRMaterialsClearcoat);
  const lacquer = studio
    .material("Lacquer", "#b8141f", 0.35)
    .setExtension(coat.extensionName, coat.createClearcoat().setClearcoatFactor(1).setClearcoatRoughnessFactor(0.08));
  studio.add(lacquer, [new LatheGeometry([...outline, new Vector2(0.02, 0.9)], 20)]);
}

function orb(studio: Studio): void {
  const transmission = studio.document.createExtension(KHRMaterialsTransmission);
  const volume = studio.document.createExtension(KHRMaterialsVolume);
  const glass = studio
    .material("Glass", "#c4f0f0", 0.05)
    .setExtension(transmission.extensionName, transmission.createTransmission().setTransmissionFactor(1))
    .setExtension(volume.extensionName, volume.createVolume().setThicknessFactor(0.5));
  studio.add(glass, [new SphereGeometry(0.42, 24, 14).translate(0, 0.5, 0)]);
  studio.add(studio.material("Brass", BRASS, 0.35, 1), [
    new CylinderGeometry(0.17, 0.24, 0.12, 16).translate(0, 0.06, 0),
  ]);
}

function neon(studio: Studio): void {
  const hoop = (radius: number): BufferGeometry => new TorusGeometry(radius, 0.022, 5, 28);
  studio.add(studio.glow("Pink", "#ff3d9a", 3), [hoop(0.4).translate(0, 0.42, 0)]);
  studio.add(studio.glow("Cyan", "#3de0ff", 3), [hoop(0.3).rotateY(1).translate(0, 0.8, 0)]);
}

function orrery(studio: Studio): void {
  const brass = studio.material("Brass", BRASS, 0.4, 0.8);
  const enamel = studio.material("Enamel", "#2f86b8", 0.3);
  studio.add(brass, [new CylinderGeometry(0.012, 0.012, 0.5, 5).translate(0, 1.1, 0)]);
  studio.add(studio.glow("Sun", "#ffc670", 2.5), [new IcosahedronGeometry(0.2, 2)]);
  const ring = (radius: number, parent?: Node): Node => {
    const node = studio.add(brass, [new TorusGeometry(radius, 0.022, 5, 32)], parent);
    const [x, y] = [radius * Math.cos(radius * TAU), radius * Math.sin(radius * TAU)];
    studio.add(enamel, [new SphereGeometry(0.07, 8, 6).translate(x, y, 0)], node);
    return node;
  };
  const outer = ring(0.85);
  const middle = ring(0.65, outer);
  studio.turn("Turn", 16, [
    [outer, [0, 1, 0], 1],
    [middle, [1, 0, 0], 2],
    [ring(0.45, middle), [0, 1, 0], -3],
  ]);
}

function frame(studio: Studio): void {
  const border = (width: number, height: number, bar: number, depth: number): BufferGeometry[] =>
    [-1, 1].flatMap((side) => [
      block([width + 2 * bar, bar, depth], [0, (side * (height + bar)) / 2, depth / 2]),
      block([bar, height, depth], [(side * (width + bar)) / 2, 0, depth / 2]),
    ]);
  studio.add(studio.material("Gilt", BRASS, 0.45, 0.5), border(2.4, 1.8, 0.05, 0.09));
  studio.add(studio.material("Walnut", "#3a2418", 0.5), border(2.5, 1.9, 0.1, 0.12));
}

function spot(studio: Studio): void {
  const aimed = (shape: BufferGeometry): BufferGeometry => shape.rotateX(TAU / 8).translate(0, -0.25, 0);
  studio.add(studio.material("Iron", "#26262b", 0.6), [
    block([0.03, 0.25, 0.03], [0, -0.125, 0]),
    aimed(new CylinderGeometry(0.07, 0.11, 0.28, 10)),
  ]);
  studio.add(studio.glow("Lens", "#fff0d8", 2), [
    aimed(new CylinderGeometry(0.09, 0.09, 0.02, 10).translate(0, -0.14, 0)),
  ]);
}

function seat(studio: Studio, width: number, hasBack: boolean): void {
  const legs = [-1, 1].map((side) => block([0.07, 0.33, 0.5], [side * (width / 2 - 0.08), 0.165, 0]));
  const back = hasBack ? [block([width, 0.55, 0.12], [0, 0.7, -0.3])] : [];
  studio.add(studio.material("Walnut", "#3a2418", 0.5), legs);
  studio.add(studio.material("Leather", "#9c3b32", 0.6), [block([width, 0.12, 0.6], [0, 0.39, 0]), ...back]);
}

export const GALLERY_MODELS: Record<string, (studio: Studio) => void> = {
  knot,
  vase,
  orb,
  neon,
  orrery,
  frame,
  spot,
  bench: (studio) => seat(studio, 1.5, false),
  chair: (studio) => seat(studio, 0.8, true),
};
