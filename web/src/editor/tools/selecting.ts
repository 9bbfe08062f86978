import { signal } from "@preact/signals";
import { Plane, Vector3 } from "three";
import type { Editor } from "../editor";
import type { Thing } from "../project";
import { isBox, isOnGround, placeKey, positionOf, riseOf } from "../things";
import { Gizmo } from "./gizmo";
import { Handles } from "./handles";
import { Moving } from "./moving";
import { type Drag, hasDragged, type Tool } from "./tool";

/** Something that is at most this far from a surface stands on it. */
const STANDING_METRES = 0.12;

/** Selects by click and by box, and moves by the handles or by dragging a thing itself. */
export class Selecting implements Tool {
  readonly hint =
    "Click to select, Shift adds, Alt picks one of a group. Drag a thing to move it, or the ground to select by box.";
  /** The corners of the box that is being dragged, on the screen. */
  readonly band = signal<number[] | undefined>(undefined);
  private readonly gizmo: Gizmo;
  private readonly handles: Handles;

  constructor(private readonly editor: Editor) {
    this.gizmo = new Gizmo(editor);
    this.handles = new Handles(editor);
  }

  hover(event: PointerEvent): void {
    const { hovered } = this.editor.viewport;
    const thing = this.handles.at(event) || this.gizmo.hover(event) ? undefined : this.hitAt(event)?.thing;
    if (thing?.id !== hovered.value[0]) hovered.value = thing ? [thing.id] : [];
  }

  press(event: PointerEvent): Drag | undefined {
    const { selection } = this.editor;
    this.leave();
    const handled = this.handles.press(event) ?? this.gizmo.press(event);
    if (handled) return handled;
    const [hit, isAdding] = [this.hitAt(event), event.shiftKey || event.ctrlKey || event.metaKey];
    if (!hit?.thing || isAdding) return this.selectByBox(event, isAdding, hit?.thing);
    const ids = this.idsOf([hit.thing], event);
    if (!selection.ids.value.has(hit.thing.id)) selection.set(ids);
    return this.slide(event, hit.point, ids);
  }

  leave(): void {
    this.editor.viewport.hovered.value = [];
  }

  private hitAt(event: PointerEvent): ReturnType<Editor["viewport"]["pick"]> {
    return this.editor.viewport.pick(this.editor.viewport.rayAt(event), ({ value }) => value.locked !== true, false);
  }

  private idsOf(things: Thing[], { altKey }: PointerEvent): string[] {
    return altKey ? things.map(({ id }) => id) : this.editor.selection.withGroups(things);
  }

  private selectByBox(start: PointerEvent, isAdding: boolean, clicked: Thing | undefined): Drag {
    const { viewport, selection } = this.editor;
    const finish = (event: PointerEvent): void => {
      const band = this.band.value;
      const isInside = (middle: Vector3): boolean => {
        const spot = viewport.toScreen(middle);
        return (
          !!spot &&
          !!band &&
          spot.clientX >= band[0] &&
          spot.clientX <= band[2] &&
          spot.clientY >= band[1] &&
          spot.clientY <= band[3]
        );
      };
      const figures = band
        ? [...viewport.figures.all].filter(
            ({ thing, bounds }) =>
              thing.value.locked !== true && !bounds.isEmpty() && isInside(bounds.getCenter(new Vector3())),
          )
        : [];
      const ids = this.idsOf(band ? figures.map(({ thing }) => thing) : clicked ? [clicked] : [], event);
      if (isAdding && !band) selection.toggle(ids);
      else selection.set([...(isAdding ? selection.ids.value : []), ...ids]);
      this.band.value = undefined;
    };
    const move = (event: PointerEvent): void => {
      const [xs, ys] = [
        [start.clientX, event.clientX],
        [start.clientY, event.clientY],
      ];
      if (this.band.value || hasDragged(start, event))
        this.band.value = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    };
    return { move, finish, cancel: () => Object.assign(this.band, { value: undefined }) };
  }

  /** What stands on something goes on standing on whatever it is dragged over. What floats keeps its height. */
  private slide(start: PointerEvent, grabbed: Vector3, clickedIds: string[]): Drag {
    const { viewport, snapping, selection } = this.editor;
    const [moving, { land }] = [new Moving(this.editor), viewport];
    const feet = moving.things.map((thing) =>
      positionOf(thing, land).sub(new Vector3(0, isBox(thing) ? riseOf(thing, land) : 0, 0)),
    );
    const foot = feet.reduce((a, b) => (b.y < a.y ? b : a), feet[0] ?? grabbed);
    const supportAt = (point: Vector3): number => snapping.supportAt(point, moving.isOther);
    const [gap, groundGap] = [foot.y - supportAt(foot), foot.y - land.heightAt(foot.x, foot.z)];
    const plane = new Plane().setFromNormalAndCoplanarPoint(
      land.isSideView ? new Vector3(0, 0, 1) : new Vector3(0, 1, 0),
      grabbed,
    );
    let isDragging = false;
    const move = (event: PointerEvent): void => {
      isDragging ||= hasDragged(start, event);
      const to = viewport.rayAt(event).ray.intersectPlane(plane, new Vector3());
      if (!isDragging || !to || !moving.anchor) return;
      const anchor = isBox(moving.things[0]) ? moving.bounds.min : moving.anchor;
      const move = snapping.snap(
        to.sub(grabbed),
        anchor,
        moving.bounds,
        land.isSideView ? ["x", "y"] : ["x", "z"],
        moving.isOther,
      );
      const there = foot.clone().add(move);
      if (land.isSideView) move.z = 0;
      else if (Math.abs(gap) > STANDING_METRES) move.y = 0;
      else {
        const support = supportAt(there);
        const staysOnGround =
          Math.abs(groundGap) < 1e-3 && Math.abs(support - land.heightAt(there.x, there.z)) < STANDING_METRES;
        move.y =
          staysOnGround && moving.things.every((it) => isOnGround(it.value[placeKey(it)])) ? 0 : support + gap - foot.y;
      }
      moving.show({ move });
    };
    return {
      move,
      finish: () => (isDragging ? moving.finish("Move") : selection.set(clickedIds)),
      cancel: () => moving.cancel(),
    };
  }
}
