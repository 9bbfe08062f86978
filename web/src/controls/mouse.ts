import type { InputListener } from "./actions";
import type { Look } from "./look";
import type { Pointer } from "./pointer";

const RADIANS_PER_PIXEL = 0.0035;
const ZOOM_PER_PIXEL = 0.0012;
const PIXELS_PER_WHEEL_LINE = 30;
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];
const CODES = ["Click", "MiddleClick", "RightClick"];

/** With Shift held, Firefox opens its menu without asking the page, and then reports no key or button that is let go. */
export function opensBrowserMenu({ button, shiftKey }: MouseEvent): boolean {
  return button === RIGHT && shiftKey && !document.pointerLockElement && CSS.supports("-moz-appearance", "none");
}

/**
 * A click captures the mouse, a drag turns without capturing it, and the right button circles the avatar. A mouse that is free
 * to point is never captured, and its right button turns.
 */
export class Mouse {
  /** It is false while the player uses touch. */
  isInUse = false;
  private dragged: number | undefined;
  private isForPanel = false;
  /** Whether the last click has asked for the pointer, and has yet to act. */
  private isLocking = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly look: Look,
    pointer: Pointer,
    private readonly listener: InputListener,
  ) {
    // Unlike `pointerdown`, this also comes for a second button while the first is held.
    canvas.addEventListener("mousedown", (event) => this.isInUse && !opensBrowserMenu(event) && this.press(event));
    addEventListener("pointerdown", ({ pointerType, clientX: x, clientY: y, target }) => {
      this.isInUse = pointerType !== "touch";
      if (this.isInUse && target === canvas) pointer.position = { x, y };
    });
    addEventListener("mouseup", ({ button }) => this.release(button));
    addEventListener("blur", () => CODES.map(listener.release));
    addEventListener("pointermove", (event) => {
      if (event.pointerType === "touch") return;
      this.isInUse = true;
      // The ghost of what is being placed stays where it was while the mouse is on its buttons.
      if (!(event.target as Element).closest?.("#placing")) pointer.position = { x: event.clientX, y: event.clientY };
      if (event.buttons === 0) this.dragged = undefined;
      if (this.dragged === undefined && !this.isCaptured) return;
      if (this.dragged !== undefined) this.dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      look.turn(event.movementX * RADIANS_PER_PIXEL, event.movementY * RADIANS_PER_PIXEL);
      listener.change();
    });
    document.addEventListener("pointerlockerror", () => this.clickUncaptured());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    const zoom = (event: WheelEvent): void => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
      look.zoomBy(Math.exp(pixels * ZOOM_PER_PIXEL));
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }

  /** While it is for a panel, a click that misses the panel neither captures the mouse nor acts. */
  follow(isForPanel: boolean): void {
    this.isForPanel = isForPanel;
    if (this.isCaptured && (isForPanel || this.look.isMouseFree)) document.exitPointerLock();
  }

  private get isCaptured(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** Whether the right button is for turning, so that it acts only if it is let go without a drag. */
  private get turnsByRightButton(): boolean {
    return this.look.isMouseFree && !this.look.isOverhead;
  }

  private press(event: MouseEvent): void {
    const [{ look }, { button }] = [this, event];
    this.dragged = look.isMouseFree && button === LEFT ? undefined : 0;
    look.isOrbiting = button === RIGHT && !look.isFirstPerson && !look.isMouseFree;
    if (this.isForPanel || (button === RIGHT && this.turnsByRightButton)) return;
    if (button === LEFT && !look.isOverhead && !look.isMouseFree && !this.isCaptured) return;
    if (CODES[button] && this.listener.press(CODES[button]) && button === MIDDLE) event.preventDefault();
  }

  private release(button: number): void {
    const { look, listener } = this;
    const isClick = this.dragged !== undefined && this.dragged < CLICK_PIXELS && !this.isForPanel;
    if (isClick && button === RIGHT && this.turnsByRightButton) listener.press(CODES[RIGHT]);
    // Browsers refuse pointer lock just after Escape, and always in some iframes. Dragging still turns, and a click still acts.
    if (isClick && button === LEFT && !look.isOverhead && !this.isCaptured) {
      this.isLocking = true;
      // Some browsers refuse through a promise, and some only by an event.
      if (this.canvas.requestPointerLock) this.canvas.requestPointerLock()?.catch(() => this.clickUncaptured());
      else this.clickUncaptured();
    }
    if (this.isInUse) listener.release(CODES[button]);
    this.dragged = undefined;
    look.isOrbiting = false;
  }

  private clickUncaptured(): void {
    if (!this.isLocking) return;
    this.isLocking = false;
    this.listener.press(CODES[LEFT]);
    this.listener.release(CODES[LEFT]);
  }
}
