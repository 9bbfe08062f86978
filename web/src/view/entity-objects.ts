import { Group, type Scene } from "three";
import { type Figures, HIDDEN, ID, PITCH, ROLL, ROW_LENGTH, SCALE_X, X, YAW } from "../figures";
import { dispose } from "./dispose";

/** Entities are drawn in batches, so one has an object of its own only once a client script has asked for it. */
export class EntityObjects {
  private readonly objects = new Map<number, { group: Group; replaces: boolean; isShown: boolean; row: number }>();

  constructor(private readonly scene: Scene) {}

  get isEmpty(): boolean {
    return this.objects.size === 0;
  }

  get(id: number, replaces: boolean | undefined, figures: Figures): Group | undefined {
    const row = figures.rowOf(id);
    if (row < 0) return undefined;
    const object = this.objects.get(id) ?? { group: new Group(), replaces: false, isShown: true, row };
    this.objects.set(id, Object.assign(object, { row, replaces: replaces ?? object.replaces }));
    if (!object.group.parent) this.scene.add(object.group);
    place(object.group, figures.numbers, row);
    return object.group;
  }

  forget(): void {
    this.objects.clear();
  }

  /** Finds the entities' rows, and hides those that are replaced. It must run before they are drawn. */
  prepare({ numbers, start, end }: Figures): void {
    for (const object of this.objects.values()) object.row = -1;
    for (let row = start; row < end; row += ROW_LENGTH) {
      const object = this.objects.get(numbers[row + ID]);
      if (!object) continue;
      object.row = row;
      object.isShown = numbers[row + HIDDEN] === 0;
      if (object.replaces) numbers[row + HIDDEN] = 1;
    }
  }

  /** It must run after whatever is afloat has been lifted. */
  follow({ numbers }: Figures): void {
    for (const [id, { group, isShown, row }] of this.objects) {
      if (row < 0) {
        dispose(group.removeFromParent());
        this.objects.delete(id);
      } else {
        group.visible = isShown;
        place(group, numbers, row);
      }
    }
  }
}

function place(group: Group, numbers: Float64Array, row: number): void {
  group.position.fromArray(numbers, row + X);
  group.rotation.set(numbers[row + PITCH], numbers[row + YAW], numbers[row + ROLL], "YXZ");
  group.scale.fromArray(numbers, row + SCALE_X);
}
