import { type BufferGeometry, DoubleSide, Float32BufferAttribute, type Material, Matrix4 } from "three";
import type { KindInfo } from "../scene";
import { scaleErrors } from "./levels";
import { materialFor } from "./materials";
import { freeze, type Model, mergeByMaterial, type SingleMesh } from "./models";
import { Palette } from "./palette";
import type { Piece } from "./pieces";
import { patch } from "./shaders";

/** Merges some of a kind's meshes by material, facing +Z and at the kind's size. */
export function fittedPieces(model: Model, meshes: SingleMesh[], kind: KindInfo): Piece[] {
  const fitting = fittingOf(kind);
  const parts = mergeByMaterial(meshes, (geometry, mesh) => void freeze(geometry, mesh).applyMatrix4(fitting), true);
  return parts.map(({ geometry, source }) =>
    pieceOf(geometry, materialFor(source), fitting, takesTint(model, source, kind)),
  );
}

/**
 * Is like `fittedPieces`, but draws plain materials as one, whether they take the tint or not. A
 * craft has many joints, and changing materials is most of what each costs to draw.
 */
export function craftPieces(model: Model, meshes: SingleMesh[], kind: KindInfo, isTwoSided: boolean): Piece[] {
  const [fitting, palette] = [fittingOf(kind), new Palette()];
  const adapt = (geometry: BufferGeometry, mesh: SingleMesh): void => {
    palette.paint(freeze(geometry, mesh).applyMatrix4(fitting), mesh);
    if (palette.materialOf(mesh) === mesh.material) return;
    const shares = Array(geometry.attributes.position.count).fill(Number(takesTint(model, mesh.material, kind)));
    geometry.setAttribute("tintShare", new Float32BufferAttribute(shares, 1));
  };
  return mergeByMaterial(meshes, adapt, true, palette.materialOf).map(({ geometry, source }) => {
    const material = materialFor(source);
    if (isTwoSided) material.side = DoubleSide;
    if (geometry.hasAttribute("tintShare"))
      return { ...pieceOf(geometry, tintedByVertex(material), fitting, true), canShare: true };
    return pieceOf(geometry, material, fitting, takesTint(model, source, kind));
  });
}

export function fittingOf({ solid, model }: KindInfo): Matrix4 {
  const fitting = new Matrix4().makeRotationY(-(model?.facing ?? 0));
  if (!solid || !model) return fitting;
  return fitting.premultiply(new Matrix4().makeScale(...solid.modelScale)).setPosition(...solid.modelOffset);
}

function pieceOf(geometry: BufferGeometry, material: Material, fitting: Matrix4, isTinted: boolean): Piece {
  scaleErrors(geometry, fitting.getMaxScaleOnAxis());
  return { geometry, material, castsShadow: true, receivesShadow: true, isTinted };
}

function takesTint(model: Model, material: Material, kind: KindInfo): boolean {
  return model.materialIndex(material) === (kind.model ? kind.model.tintMaterial : 0);
}

function tintedByVertex(material: Material): Material {
  return patch(material, "tinted by vertex", (shader) => {
    const colouring = "vColor = vec4(color * mix(vec3(1.0), instanceColor, tintShare), 1.0);";
    shader.vertexShader = `attribute float tintShare;\n${shader.vertexShader.replace("#include <color_vertex>", colouring)}`;
  });
}
