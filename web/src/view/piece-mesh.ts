import { InstancedMesh, MeshDepthMaterial } from "three";
import { isShadowless } from "./materials";
import type { Piece } from "./pieces";

/** The meshes that are blended. `Translucent` draws their copies, in order. */
export const blendedMeshes = new Set<PieceMesh>();

/** Copies of a piece, of which only the first few cast shadows. */
export class PieceMesh extends InstancedMesh {
  shown = 0;
  shadowed = 0;
  private readonly isBlended: boolean;

  constructor({ geometry, material, depthMaterial, castsShadow, receivesShadow }: Piece) {
    super(geometry, material, 0);
    // The default depth material is shared, and would look its shader up again for each mesh that differs from the last.
    this.customDepthMaterial = depthMaterial ?? new MeshDepthMaterial();
    this.castShadow = castsShadow && !isShadowless(material);
    this.receiveShadow = receivesShadow;
    this.frustumCulled = false;
    this.isBlended = material.transparent;
    if (!this.isBlended) return;
    if (!geometry.boundingSphere) geometry.computeBoundingSphere();
    blendedMeshes.add(this);
    geometry.addEventListener("dispose", () => blendedMeshes.delete(this));
  }

  override onBeforeShadow(): void {
    this.count = this.shadowed;
  }

  override onBeforeRender(): void {
    this.count = this.isBlended ? 0 : this.shown;
  }
}
