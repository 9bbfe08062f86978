import { type Color, DynamicDrawUsage, InstancedBufferAttribute, type Matrix4 } from "three";
import { PieceMesh } from "./piece-mesh";
import type { Piece } from "./pieces";
import { RestingGroup } from "./resting-group";

const FIRST_CAPACITY = 8;

/** Any number of copies of some pieces, each with a matrix and a tint, in one draw call for each piece. */
export class Copies {
  /** The copies are stored relative to this group's position, which should be near the camera for the sake of precision. */
  readonly group = new RestingGroup();
  /** They may be moved to another parent, to which the copies' matrices are then relative. */
  readonly meshes: PieceMesh[];
  private matrices = attribute(FIRST_CAPACITY, 16);
  private tints = attribute(FIRST_CAPACITY, 3);
  private readonly matrixRange = { start: 0, count: 0 };
  private added = 0;
  private shadowed = 0;

  constructor(pieces: Piece[]) {
    this.meshes = pieces.map((piece) => {
      const mesh = new PieceMesh(piece, piece.isTinted ? this.tints : null);
      mesh.instanceMatrix = this.matrices;
      this.group.add(Object.assign(mesh, { visible: false }));
      return mesh;
    });
    this.group.visible = false;
  }

  /** Copies cast shadows up to the last that needs one, so add those first where you can. */
  add({ elements }: Matrix4, tint: Color, needsShadow = true): void {
    if (this.added === this.matrices.count) this.grow();
    const out = this.matrices.array;
    const at = this.added * 16;
    for (let cell = 0; cell < 12; cell++) out[at + cell] = elements[cell];
    out[at + 12] = elements[12] - this.group.position.x;
    out[at + 13] = elements[13] - this.group.position.y;
    out[at + 14] = elements[14] - this.group.position.z;
    out[at + 15] = 1;
    const tints = this.tints.array;
    const red = this.added++ * 3;
    if (needsShadow) this.shadowed = this.added;
    const { fround } = Math;
    if (tints[red] === fround(tint.r) && tints[red + 1] === fround(tint.g) && tints[red + 2] === fround(tint.b)) return;
    tint.toArray(tints, red);
    this.tints.needsUpdate = true;
  }

  /** Has the copies that were added drawn, in place of the earlier ones, until the next call. */
  commit(): void {
    const count = this.added;
    for (let index = 0; index < this.meshes.length; index++)
      this.meshes[index].show(count, this.shadowed).visible = count > 0;
    this.added = this.shadowed = 0;
    this.group.visible = count > 0;
    if (count === 0) return;
    this.matrixRange.count = count * 16;
    this.matrices.updateRanges[0] = this.matrixRange;
    this.matrices.needsUpdate = true;
  }

  private grow(): void {
    const [matrices, tints] = [attribute(this.added * 2, 16), attribute(this.added * 2, 3)];
    matrices.array.set(this.matrices.array);
    tints.array.set(this.tints.array);
    [this.matrices, this.tints] = [matrices, tints];
    for (const mesh of this.meshes) {
      // This frees only the buffers that are being replaced.
      mesh.dispose();
      mesh.instanceMatrix = matrices;
      mesh.instanceColor &&= tints;
    }
  }
}

function attribute(capacity: number, size: number): InstancedBufferAttribute {
  return new InstancedBufferAttribute(new Float32Array(capacity * size), size).setUsage(DynamicDrawUsage);
}
