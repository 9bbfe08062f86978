import { type BufferGeometry, Color, type Material, MeshStandardMaterial } from "three";
import { hasTextures, keyOf, materialFor } from "./materials";
import type { SingleMesh } from "./models";

/** Lets plain materials that differ only in colour be drawn as one, by putting their colours into the vertices. */
export class Palette {
  private readonly byLook = new Map<string, Material>();
  private readonly byMaterial = new Map<Material, Material>();

  readonly materialOf = ({ material }: SingleMesh): Material => {
    if (!this.byMaterial.has(material)) this.byMaterial.set(material, this.whitened(material));
    return this.byMaterial.get(material) ?? material;
  };

  /** Takes a mesh's plain copy. */
  paint(geometry: BufferGeometry, mesh: SingleMesh): void {
    if (this.materialOf(mesh) === mesh.material) return;
    const [{ array }, colour] = [geometry.attributes.color, (mesh.material as MeshStandardMaterial).color.toArray()];
    for (let at = 0; at < array.length; at++) array[at] *= colour[at % 3];
  }

  private whitened(material: Material): Material {
    const isPlain = material instanceof MeshStandardMaterial && !hasTextures(material) && material.alphaTest === 0;
    if (!isPlain || materialFor(material).transparent) return material;
    const [roughness, metalness] = [material.roughness, material.metalness].map((it) => Math.round(it * 20) / 20);
    const white = Object.assign(material.clone(), {
      name: "",
      color: new Color(),
      vertexColors: true,
      roughness,
      metalness,
    });
    const key = keyOf(materialFor(white));
    if (!this.byLook.has(key)) this.byLook.set(key, white);
    return this.byLook.get(key) ?? white;
  }
}
