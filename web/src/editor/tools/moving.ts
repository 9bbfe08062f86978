import type { Box3, Vector3 } from "three";
import type { Editor } from "../editor";
import type { Table } from "../format";
import type { Thing } from "../project";
import { hasPlace, positionOf } from "../things";
import { opsFor, type Transform, transformed } from "../transform";

/** One drag of the selected things: shown while it lasts, and saved as one edit. */
export class Moving {
  readonly things: Thing[];
  readonly bounds: Box3;
  /** The place of the first, which is what snaps to the grid. */
  readonly anchor: Vector3 | undefined;
  private readonly ids: Set<string>;
  private changes: [Thing, Table][] = [];

  constructor(private readonly editor: Editor) {
    this.things = movable(editor.selection.things.peek());
    this.ids = new Set(this.things.map(({ id }) => id));
    this.bounds = editor.viewport.figures.boundsOf(this.things);
    this.anchor = this.things[0] && positionOf(this.things[0], editor.viewport.land);
  }

  readonly isOther = ({ id }: Thing): boolean => !this.ids.has(id);

  show(change: Transform | ((thing: Thing) => Table)): this {
    const changed =
      typeof change === "function" ? change : (thing: Thing) => transformed(thing, change, this.editor.viewport.land);
    this.changes = this.things.map((thing) => [thing, changed(thing)]);
    this.editor.selection.preview(this.changes);
    return this;
  }

  finish(label: string): void {
    const { project, selection } = this.editor;
    void project.edit(
      label,
      this.changes.flatMap(([thing, value]) => opsFor(selection.file.peek(), thing, value)),
    );
    this.cancel();
  }

  cancel(): void {
    this.changes = [];
    this.editor.selection.preview([]);
  }
}

export function movable(things: Thing[]): Thing[] {
  return things.filter((thing) => hasPlace(thing) && thing.value.locked !== true);
}
