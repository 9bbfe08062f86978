import { Group, type Mesh, type Object3D } from "three";

/** A group whose children never move within it, and cost nothing while it or they are hidden. */
export class RestingGroup extends Group {
  override add(...children: Object3D[]): this {
    for (const child of children) child.matrixAutoUpdate = false;
    return super.add(...children);
  }

  /** Adds meshes so that those of one material are drawn in a row, since each change of material sends all its uniforms again. */
  addByMaterial(meshes: Mesh[]): void {
    const byMaterial = new Map<unknown, Mesh[]>();
    for (const mesh of meshes) {
      const alike = byMaterial.get(mesh.material) ?? [];
      alike.push(mesh);
      byMaterial.set(mesh.material, alike);
    }
    for (const mesh of [...byMaterial.values()].flat()) this.add(mesh);
  }

  override updateMatrixWorld(): void {
    if (!this.visible) return;
    this.updateWorldMatrix(false, false, true);
    for (let index = 0; index < this.children.length; index++)
      if (this.children[index].visible) this.children[index].updateMatrixWorld(true);
  }
}
