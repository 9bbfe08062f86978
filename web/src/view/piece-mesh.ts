import { type InstancedBufferAttribute, InstancedMesh, MeshDepthMaterial } from "three";
import { hasTextures, isShadowless } from "./materials";
import type { Piece } from "./pieces";

/** The meshes that are blended. `Translucent` draws their copies, in order. */
export const blendedMeshes = new Set<PieceMesh>();

/**
 * What draws the shadows of plain materials, without tints and with them. The default is shared by all meshes, and would look its
 * shader up again for each that differs from the last. These two outlive every map.
 */
const PLAIN_DEPTH = [0, 1].map(() => Object.assign(new MeshDepthMaterial(), { dispose: (): void => {} }));

/** Copies of a piece, of which only the first few cast shadows. */
export class PieceMesh extends InstancedMesh {
  shown = 0;
  private shadowed = 0;
  private readonly mayCastShadow: boolean;
  private readonly isBlended: boolean;

  constructor(
    { geometry, material, depthMaterial, castsShadow, receivesShadow }: Piece,
    tints: InstancedBufferAttribute | null = null,
  ) {
    super(geometry, material, 0);
    const isPlain = material.alphaTest === 0 && !hasTextures(material);
    this.instanceColor = tints;
    this.customDepthMaterial = depthMaterial ?? (isPlain ? PLAIN_DEPTH[tints ? 1 : 0] : new MeshDepthMaterial());
    this.mayCastShadow = castsShadow && !isShadowless(material);
    this.receiveShadow = receivesShadow;
    this.frustumCulled = false;
    this.isBlended = material.transparent;
    if (!this.isBlended) return;
    if (!geometry.boundingSphere) geometry.computeBoundingSphere();
    blendedMeshes.add(this);
    geometry.addEventListener("dispose", () => blendedMeshes.delete(this));
  }

  /** Has the first `shown` copies drawn, and the first `shadowed` of those cast shadows. */
  show(shown: number, shadowed: number): this {
    this.shown = shown;
    this.shadowed = shadowed;
    // three.js would set a draw call up even for no copies.
    this.castShadow = this.mayCastShadow && shadowed > 0;
    return this;
  }

  override onBeforeShadow(): void {
    this.count = this.shadowed;
  }

  override onBeforeRender(): void {
    this.count = this.isBlended ? 0 : this.shown;
  }
}
