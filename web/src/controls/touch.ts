import { element } from "../hud/element";
import type { Look } from "./look";

const STICK_PIXELS = 45;
/** Pushing the stick this far beyond its rim runs. */
const RUN_REACH = 1.6;
const RADIANS_PER_PIXEL = 0.006;

interface Finger {
  id: number;
  x: number;
  y: number;
}

/** A stick that appears under a finger on the left half of the screen. A finger on the right half looks around. */
export class Touch {
  forward = 0;
  right = 0;
  isRunning = false;
  private stick: Finger | undefined;
  private looker: Finger | undefined;

  constructor(
    canvas: HTMLCanvasElement,
    look: Look,
    private readonly onChange: () => void,
  ) {
    canvas.addEventListener("pointerdown", ({ pointerType, pointerId: id, clientX: x, clientY: y }) => {
      if (pointerType !== "touch") return;
      if (x < innerWidth / 2) this.stick ??= { id, x, y };
      else this.looker ??= { id, x, y };
    });
    addEventListener("pointermove", ({ pointerId: id, clientX: x, clientY: y }) => {
      if (id === this.stick?.id) this.push(x - this.stick.x, y - this.stick.y);
      if (id !== this.looker?.id) return;
      look.turn((x - this.looker.x) * RADIANS_PER_PIXEL, (y - this.looker.y) * RADIANS_PER_PIXEL);
      this.looker = { id, x, y };
      onChange();
    });
    for (const type of ["pointerup", "pointercancel"] as const) {
      addEventListener(type, ({ pointerId }) => this.lift(pointerId));
    }
    for (const type of ["blur", "orientationchange"]) addEventListener(type, () => this.lift());
  }

  /** Without an id, lifts every finger. */
  private lift(id?: number): void {
    if (id === undefined || id === this.looker?.id) this.looker = undefined;
    if (id !== undefined && id !== this.stick?.id) return;
    this.stick = undefined;
    this.push(0, 0);
  }

  private push(x: number, y: number): void {
    const reach = Math.max(Math.hypot(x, y), STICK_PIXELS);
    this.right = x / reach;
    this.forward = -y / reach;
    this.isRunning = reach > STICK_PIXELS * RUN_REACH;
    element("stick").hidden = !this.stick;
    element("stick").style.translate = `${this.stick?.x ?? 0}px ${this.stick?.y ?? 0}px`;
    element("stick-knob").style.translate = `${this.right * STICK_PIXELS}px ${-this.forward * STICK_PIXELS}px`;
    this.onChange();
  }
}
