import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  Float32BufferAttribute,
  type Material,
  MeshLambertMaterial,
} from "three";
import type { Downloads } from "../downloads";
import type { FinishInfo, PropLook, SurfaceLook } from "../scene";
import { animatedPieces } from "./animated-pieces";
import { applyFinish, hasTextures, keyOf, loadTexture, materialFor } from "./materials";
import { freeze, loadModel, type Model, mergeByMaterial, type SingleMesh } from "./models";
import { Palette } from "./palette";
import { SURFACE_COLOURS, surfaceMaterials } from "./surfaces";
import { swaying, weigh } from "./wind";

const LEAVES = /^(leaves|leaf|foliage)/i;

/** What one draw call draws of something that has no skeleton. */
export interface Piece {
  geometry: BufferGeometry;
  material: Material;
  /** Only a material that has holes needs this for its shadow. */
  depthMaterial?: Material;
  castsShadow: boolean;
  receivesShadow: boolean;
  /** Whether each copy's own colour multiplies the material's. */
  isTinted: boolean;
  /** Whether its material has no uniforms of its own, so that an equal one can take its place. */
  canShare?: boolean;
}

/** Loads the pieces of a prop or a platform. */
export async function loadPieces(look: PropLook, downloads: Downloads): Promise<Piece[]> {
  if (!look.url && !look.surface && !look.finish) return [colouredBox(look)];
  if (!look.url) return [await finishedPiece(new BoxGeometry(), look, downloads, boxColour(look))];
  const model = await loadPropModel(look, downloads);
  return propPieces(model, model.meshes, look);
}

/** Its colour is in its vertices, so that plain boxes of all colours can be drawn together. */
function colouredBox(look: PropLook): Piece {
  const [geometry, colour] = [new BoxGeometry(), new Color(boxColour(look)).toArray()];
  geometry.setAttribute(
    "color",
    new Float32BufferAttribute(Array(geometry.attributes.position.count).fill(colour).flat(), 3),
  );
  return { ...plainPiece(geometry, look), canShare: true };
}

/** Any lightmap is put on the model's own materials. */
export async function loadPropModel({ url, hiddenNodes, lightmap }: PropLook, downloads: Downloads): Promise<Model> {
  const [model, baked] = await Promise.all([
    loadModel(url ?? "", hiddenNodes, downloads),
    lightmap && loadTexture(lightmap, downloads),
  ]);
  for (const { material } of baked ? model.meshes : [])
    Object.assign(material, { lightMap: Object.assign(baked ?? {}, { channel: 1 }), lightMapIntensity: Math.PI });
  return model;
}

export async function finishedPiece(
  geometry: BufferGeometry,
  look: { surface: SurfaceLook | null; castsShadow: boolean; finish: FinishInfo | null },
  downloads: Downloads,
  colour?: string,
): Promise<Piece> {
  const piece = plainPiece(geometry, look, colour);
  if (look.finish) await applyFinish(piece.material as MeshLambertMaterial, look.finish, downloads);
  return piece;
}

export function boxColour({ colour, surface }: PropLook): string {
  return colour ?? (surface ? SURFACE_COLOURS[surface.kind] : "white");
}

/** The geometry must fill a cube of side 1 about the origin, since a surface takes its measures from the scale. */
export function plainPiece(
  geometry: BufferGeometry,
  { surface, castsShadow }: { surface: SurfaceLook | null; castsShadow: boolean },
  color = "white",
): Piece {
  const material = new MeshLambertMaterial({ color, vertexColors: geometry.hasAttribute("color") });
  return {
    geometry,
    ...(surface ? surfaceMaterials(material, surface) : { material }),
    castsShadow: castsShadow && surface?.kind !== "water",
    receivesShadow: true,
    isTinted: true,
  };
}

export function propPieces(
  model: Model,
  meshes: SingleMesh[],
  { sway, castsShadow, clips }: Pick<PropLook, "sway" | "castsShadow" | "clips">,
): Piece[] {
  if (clips.length > 0) return animatedPieces(model, meshes, clips, castsShadow);
  const hasLeaves = meshes.some(({ material }) => LEAVES.test(material.name));
  const palette = new Palette();
  const adapt = (geometry: BufferGeometry, mesh: SingleMesh): void => {
    palette.paint(freeze(geometry, mesh), mesh);
    // A trunk sways by nothing, so that it can be drawn together with its leaves.
    if (sway > 0 && hasLeaves) weigh(geometry, LEAVES.test(mesh.material.name) ? sway : 0, undefined);
  };
  const parts = mergeByMaterial(meshes, adapt, sway === 0 && !hasLeaves, palette.materialOf);
  for (const { geometry } of parts) geometry.computeBoundingBox();
  const height = Math.max(0.01, ...parts.map(({ geometry }) => geometry.boundingBox?.max.y ?? 0));
  return parts.map(({ geometry, source }) => {
    const own = materialFor(source);
    // Leaves use an alpha test, since blended ones would have to be sorted, and are shaded many times over.
    if (own.transparent && own.opacity === 1 && (sway > 0 || LEAVES.test(source.name)))
      Object.assign(own, { transparent: false, depthWrite: true, alphaTest: 0.5 });
    if (sway > 0 && !hasLeaves) weigh(geometry, sway, height);
    const material = sway > 0 ? swaying(own) : own;
    return { geometry, material, castsShadow, receivesShadow: true, isTinted: true, canShare: true };
  });
}

/** Returns how far the pieces reach from their origin. */
export function reachOf(pieces: Piece[]): number {
  let reach = 0;
  for (const { geometry } of pieces) {
    if (!geometry.boundingSphere) geometry.computeBoundingSphere();
    const sphere = geometry.boundingSphere;
    if (sphere) reach = Math.max(reach, sphere.center.length() + sphere.radius);
  }
  return reach;
}

/**
 * Gives pieces the equal materials in `materials`, and adds those that are new. Models often have such materials, and each change
 * of material costs time and garbage in every frame.
 */
export function shareMaterials(pieces: Piece[], materials: Map<string, Material>): Piece[] {
  for (const piece of pieces) {
    if (!piece.canShare || hasTextures(piece.material)) continue;
    const key = keyOf(piece.material);
    piece.material = materials.get(key) ?? piece.material;
    materials.set(key, piece.material);
  }
  return pieces;
}
