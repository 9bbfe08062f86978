import { Color, CylinderGeometry, type Group, Matrix4, Quaternion, Vector3 } from "three";
import { type Figures, ID, type Looks, X } from "../figures";
import { Copies } from "./copies";
import { plainPiece } from "./pieces";

const COLOUR = new Color("#8a6b42");
/** A rope's width in metres, and the least that it may be for each metre of distance, so that it stays a pixel wide. */
const WIDTH = { metres: 0.045, least: 0.0016 };
/** An end that is out of view is looked for once in this many frames, since the search reads every row. */
const SEARCH_STRIDE = 16;
const UP = new Vector3(0, 1, 0);

/** `row` is where the entity at its far end was last found, counted from the first row, or -1. */
export type Rope = Looks["ropes"][number] & { row: number };

/** Every rope and spring, each as a thin straight cord. */
export class Ropes {
  private readonly copies = new Copies([
    plainPiece(new CylinderGeometry(0.5, 0.5, 1, 5, 1, true), { surface: null, castsShadow: true }),
  ]);
  readonly group: Group = this.copies.group;
  private readonly from = new Vector3();
  private readonly to = new Vector3();
  private readonly size = new Vector3();
  private readonly turn = new Quaternion();
  private readonly matrix = new Matrix4();
  private frame = 0;

  begin(eye: Vector3): void {
    this.group.position.copy(eye);
  }

  add(rope: Rope, owner: { pivot: Vector3; rotation: Quaternion }, figures: Figures): void {
    const { from, to, size } = this;
    to.fromArray(rope.to);
    if (typeof rope.entity === "number") {
      const row = this.findEnd(rope, rope.entity, figures);
      if (row < 0) return;
      to.add(from.fromArray(figures.numbers, row + X));
    }
    from.fromArray(rope.from).applyQuaternion(owner.rotation).add(owner.pivot);
    size.y = to.sub(from).length();
    if (size.y === 0) return;
    from.addScaledVector(to, 0.5);
    size.x = size.z = Math.max(WIDTH.metres, from.distanceTo(this.group.position) * WIDTH.least);
    this.copies.add(this.matrix.compose(from, this.turn.setFromUnitVectors(UP, to.normalize()), size), COLOUR);
  }

  commit(): void {
    this.copies.commit();
    this.frame++;
  }

  private findEnd(rope: Rope, entity: number, figures: Figures): number {
    const last = figures.start + rope.row;
    if (rope.row >= 0 && last < figures.end && figures.numbers[last + ID] === entity) return last;
    if (rope.row < 0 && this.frame % SEARCH_STRIDE > 0) return -1;
    const row = figures.rowOf(entity);
    rope.row = row < 0 ? -1 : row - figures.start;
    return row;
  }
}
