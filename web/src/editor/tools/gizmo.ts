import { effect } from "@preact/signals";
import { MathUtils, Object3D, Quaternion, Vector3 } from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import type { Editor } from "../editor";
import { isBox, positionOf, rotationOf } from "../things";
import { Moving, movable } from "./moving";
import type { Drag } from "./tool";

const TURN_STEP = MathUtils.degToRad(15);
const PIXELS_TO_DOUBLE = 150;
const LABELS = { translate: "Move", rotate: "Turn", scale: "Scale" };

/** The arrows, rings and cubes by which the selection is moved, turned and scaled. */
export class Gizmo {
  private readonly controls: TransformControls;
  private readonly proxy = new Object3D();

  constructor(private readonly editor: Editor) {
    const { viewport, selection } = editor;
    // It is given no element, since it is told of the pointer by the tool.
    this.controls = new TransformControls(viewport.camera);
    this.controls.size = 0.9;
    viewport.scene.add(this.proxy, this.controls.getHelper());
    this.controls.addEventListener("axis-changed", () => viewport.redraw());
    viewport.beforeFrame.push(() => this.place());
    effect(() => {
      for (const watched of [selection.things, editor.mode, editor.tool]) watched.value;
      viewport.redraw();
    });
  }

  hover(event: PointerEvent): boolean {
    this.controls.pointerHover(this.pointer(event));
    return this.controls.object !== undefined && this.controls.axis !== null;
  }

  press(event: PointerEvent): Drag | undefined {
    const { controls, proxy, editor } = this;
    this.place();
    editor.viewport.scene.updateMatrixWorld();
    if (!this.hover(event)) return undefined;
    const [moving, pivot, turned, { snapping }] = [
      new Moving(editor),
      proxy.position.clone(),
      proxy.quaternion.clone(),
      editor,
    ];
    const isSnapped = snapping.grid.value > 0;
    Object.assign(controls, { rotationSnap: isSnapped ? TURN_STEP : null, scaleSnap: isSnapped ? 0.05 : null });
    controls.pointerDown(this.pointer(event));
    const axes = (["x", "y", "z"] as const).filter((axis) => controls.axis?.includes(axis.toUpperCase()));
    const end = (): void => {
      controls.pointerUp(null);
      editor.viewport.redraw();
    };
    const start = event;
    return {
      move: (event) => {
        controls.pointerMove({ ...this.pointer(event), button: -1 } as PointerEvent);
        const { scale, position, quaternion } = proxy;
        if (controls.mode === "rotate")
          moving.show({ pivot, turn: quaternion.clone().multiply(turned.clone().invert()) });
        else if (controls.mode === "scale") {
          // The controls divide by how far from the middle the drag began, which for the middle cube is almost nothing.
          const pixels = event.clientX - start.clientX + start.clientY - event.clientY;
          if (controls.axis === "XYZ")
            scale.setScalar(Math.max(Math.round(20 * 2 ** (pixels / PIXELS_TO_DOUBLE)), 1) / 20);
          const most = [...scale].reduce((a, b) => (Math.abs(b - 1) > Math.abs(a - 1) ? b : a));
          moving.show({
            pivot,
            scale: moving.things.length > 1 ? new Vector3().setScalar(Math.abs(most)) : scale.clone(),
          });
        } else {
          const anchor = (moving.anchor ?? pivot).clone();
          // A box's sides, and not its middle, go on the grid.
          const move = snapping.snap(
            position.clone().sub(pivot),
            isBox(moving.things[0]) ? moving.bounds.min : anchor,
            moving.bounds,
            axes,
            moving.isOther,
          );
          position.copy(pivot).add(move);
          moving.show({ move });
        }
      },
      finish: () => {
        moving.finish(LABELS[controls.mode]);
        end();
      },
      cancel: () => {
        moving.cancel();
        end();
      },
    };
  }

  private pointer({ clientX, clientY }: PointerEvent): PointerEvent {
    const { left, top, width, height } = this.editor.viewport.canvas.getBoundingClientRect();
    return { x: ((clientX - left) / width) * 2 - 1, y: 1 - ((clientY - top) / height) * 2, button: 0 } as PointerEvent;
  }

  private place(): void {
    const { controls, proxy, editor } = this;
    if (controls.dragging) return;
    const [things, mode, { land, figures }] = [
      movable(editor.selection.things.peek()),
      editor.mode.peek(),
      editor.viewport,
    ];
    const isAlone = things.length === 1;
    const isUnused = editor.tool.peek() !== editor.selecting || editor.selection.previews.peek().size > 0;
    if (things.length === 0 || isUnused || (mode === "scale" && isAlone && isBox(things[0]))) {
      controls.detach();
      return;
    }
    const bounds = figures.boundsOf(things);
    const middle = bounds.getCenter(new Vector3()).setY(bounds.min.y);
    proxy.position.copy(
      isAlone
        ? positionOf(things[0], land)
        : middle.setX(editor.snapping.round(middle.x)).setZ(editor.snapping.round(middle.z)),
    );
    proxy.quaternion.copy(isAlone && mode === "scale" ? rotationOf(things[0]) : new Quaternion());
    proxy.scale.setScalar(1);
    const isFlat = land.isSideView;
    Object.assign(controls.attach(proxy), {
      mode,
      showX: !(isFlat && mode === "rotate"),
      showZ: !isFlat || mode === "rotate",
    });
  }
}
