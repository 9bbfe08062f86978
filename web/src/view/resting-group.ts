import { Group, type Object3D } from "three";

/** A group whose children never move within it, and cost nothing while it is hidden. */
export class RestingGroup extends Group {
  override add(...children: Object3D[]): this {
    for (const child of children) child.matrixAutoUpdate = false;
    return super.add(...children);
  }

  override updateMatrixWorld(force?: boolean): void {
    if (this.visible) super.updateMatrixWorld(force);
  }
}
