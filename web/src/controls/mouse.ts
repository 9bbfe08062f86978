import type { Look } from "./look";

const RADIANS_PER_PIXEL = 0.0035;
const ZOOM_PER_PIXEL = 0.0012;
const PIXELS_PER_WHEEL_LINE = 30;
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
const RIGHT_BUTTON = 2;

/** A click captures the mouse, and a drag turns without capturing it. The right button circles the avatar. */
export class Mouse {
  /** The pointer's last position. Undefined while the player uses touch. */
  pointer: { x: number; y: number } | undefined;
  private dragged: number | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    look: Look,
    onChange: () => void,
    onPress: (code: string) => void,
  ) {
    // Unlike `pointerdown`, this also comes for a second button while the first is held.
    canvas.addEventListener("mousedown", ({ button, clientX: x, clientY: y }) => {
      if (!this.pointer) return;
      this.pointer = { x, y };
      this.dragged = 0;
      look.isOrbiting = button === RIGHT_BUTTON && !look.isFirstPerson;
      if (button === RIGHT_BUTTON) onPress("RightClick");
      else if (button === 0 && (look.isOverhead || this.isCaptured)) onPress("Click");
    });
    addEventListener("pointerdown", ({ pointerType, clientX: x, clientY: y }) => {
      this.pointer = pointerType === "touch" ? undefined : { x, y };
    });
    addEventListener("mouseup", ({ button }) => {
      const isClick = this.dragged !== undefined && this.dragged < CLICK_PIXELS && button === 0;
      // Browsers refuse pointer lock just after Escape, and always in some iframes. Dragging still turns, and a click still acts.
      if (isClick && !look.isOverhead && !this.isCaptured) {
        Promise.resolve(canvas.requestPointerLock?.()).catch(() => onPress("Click"));
      }
      this.dragged = undefined;
      look.isOrbiting = false;
    });
    addEventListener("pointermove", (event) => {
      if (event.pointerType === "touch") return;
      this.pointer = { x: event.clientX, y: event.clientY };
      if (event.buttons === 0) this.dragged = undefined;
      if (this.dragged === undefined && !this.isCaptured) return;
      if (this.dragged !== undefined) this.dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      look.turn(event.movementX * RADIANS_PER_PIXEL, event.movementY * RADIANS_PER_PIXEL);
      onChange();
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    const zoom = (event: WheelEvent): void => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
      look.zoomBy(Math.exp(pixels * ZOOM_PER_PIXEL));
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }

  private get isCaptured(): boolean {
    return document.pointerLockElement === this.canvas;
  }
}
