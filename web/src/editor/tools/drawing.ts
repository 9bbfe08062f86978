import { Plane, Vector3 } from "three";
import type { Editor } from "../editor";
import { setOp, type Thing } from "../project";
import { PATH_KEYS } from "../things";
import { placeAt, tidy } from "../transform";
import type { Drag, Tool } from "./tool";

const GHOST = "ghost";
const HEIGHT_METRES = 3;
/** A drag along one line draws a wall of this thickness. */
const WALL_METRES = 0.5;

/** Returns the point on the grid, and on a surface, that is under the pointer. */
function cornerAt({ viewport, snapping }: Editor, event: PointerEvent): Vector3 | undefined {
  const [{ land }, ray] = [viewport, viewport.rayAt(event)];
  const hit = land.isSideView
    ? { point: land.meet(ray.ray), thing: undefined }
    : viewport.pick(ray, ({ id }) => id !== GHOST, true);
  const point = hit?.point?.setX(snapping.round(hit.point.x)).setZ(snapping.round(hit.point.z));
  return point?.setY(
    land.isSideView ? snapping.round(point.y) : hit?.thing ? point.y : land.heightAt(point.x, point.z),
  );
}

function crossAt(point: Vector3 | undefined): Vector3[] {
  return [0, 1, 2, 3, 4, 5].flatMap((end) =>
    point ? new Vector3().setComponent(end >> 1, end & 1 ? -0.3 : 0.3).add(point) : [],
  );
}

/** Draws a box from corner to corner. */
export class DrawingBoxes implements Tool {
  readonly hint = "Drag out the base of a box, or along one line for a wall. Then drag the dots on its faces.";

  constructor(private readonly editor: Editor) {}

  hover(event: PointerEvent): void {
    this.editor.viewport.guides.value = crossAt(cornerAt(this.editor, event));
  }

  press(start: PointerEvent): Drag | undefined {
    const { editor } = this;
    const [from, { land }] = [cornerAt(editor, start), editor.viewport];
    if (!from) return undefined;
    const plane = new Plane().setFromNormalAndCoplanarPoint(
      land.isSideView ? new Vector3(0, 0, 1) : new Vector3(0, 1, 0),
      from,
    );
    let box: Thing | undefined;
    const move = (event: PointerEvent): void => {
      const to = editor.viewport.rayAt(event).ray.intersectPlane(plane, new Vector3());
      const way = new Vector3(...(to ?? from).toArray().map((it) => editor.snapping.round(it))).sub(from);
      if (!land.isSideView) way.y = 0;
      if (way.length() < 0.05) return;
      const [x, y, z] = way.toArray().map((it) => tidy(Math.abs(it)) || WALL_METRES);
      const rise = (land.isSideView ? y : HEIGHT_METRES) / 2;
      const middle = way
        .multiplyScalar(0.5)
        .add(from)
        .add(new Vector3(0, land.isSideView ? 0 : rise, 0));
      box = {
        id: GHOST,
        list: "box",
        value: { at: placeAt(middle, land, true, rise), size: land.isSideView ? [x, y] : [x, HEIGHT_METRES, z] },
      };
      editor.selection.preview([[box, box.value]]);
    };
    const finish = (): void => {
      this.leave();
      if (!box) return;
      editor.commands.add("Draw a box", [box]);
      editor.useMode("scale");
    };
    return { move, finish, cancel: () => this.leave() };
  }

  leave(): void {
    this.editor.selection.preview([]);
    this.editor.viewport.guides.value = [];
  }
}

/** Adds a stop to the path of the selected platform or spawn with each click. */
export class DrawingPath implements Tool {
  readonly hint = "Click to add each stop of the path. Esc stops, and the stops can then be dragged.";

  constructor(private readonly editor: Editor) {}

  hover(event: PointerEvent): void {
    this.editor.viewport.guides.value = crossAt(cornerAt(this.editor, event));
  }

  press(event: PointerEvent): undefined {
    const { selection, project, viewport } = this.editor;
    const [[thing], point] = [selection.things.value, cornerAt(this.editor, event)];
    const key = thing && PATH_KEYS[thing.list];
    if (!key || !point) return;
    const [stops, own] = [thing.value[key], thing.value.at];
    // A platform that floats goes on at its own height, and a patrol starts where it spawns.
    const stop =
      Array.isArray(own) && own.length === 3
        ? placeAt(point.setY(own[1]), viewport.land, false)
        : placeAt(point, viewport.land, true);
    const first = key === "patrol" ? [thing.value.around ?? [0, 0], stop] : [stop];
    const op = Array.isArray(stops)
      ? setOp(selection.file.value, thing.id, [key, stops.length], stop)
      : setOp(selection.file.value, thing.id, [key], first);
    void project.edit("Add a stop", [op]);
  }

  leave(): void {
    this.editor.viewport.guides.value = [];
  }
}
