import type { Look } from "./look";

const RADIANS_PER_PIXEL = 0.0035;
const ZOOM_PER_PIXEL = 0.0012;
const PIXELS_PER_WHEEL_LINE = 30;
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
const RIGHT_BUTTON = 2;

/** A click captures the mouse, and a drag turns without capturing it. The right button circles the avatar. */
export function followMouse(canvas: HTMLCanvasElement, look: Look, onChange: () => void): void {
  let dragged: number | undefined;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") return;
    dragged = 0;
    look.isOrbiting = event.button === RIGHT_BUTTON;
  });
  addEventListener("pointerup", (event) => {
    if (dragged !== undefined && dragged < CLICK_PIXELS && event.button === 0) {
      // Browsers refuse just after Escape, and dragging still works, so a refusal needs no message.
      Promise.resolve(canvas.requestPointerLock?.()).catch(() => {});
    }
    dragged = undefined;
    look.isOrbiting = false;
  });
  addEventListener("pointermove", (event) => {
    if (event.buttons === 0) dragged = undefined;
    if (dragged === undefined && document.pointerLockElement !== canvas) return;
    if (dragged !== undefined) dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    look.turn(event.movementX * RADIANS_PER_PIXEL, event.movementY * RADIANS_PER_PIXEL);
    onChange();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
      look.zoomBy(Math.exp(pixels * ZOOM_PER_PIXEL));
    },
    { passive: false },
  );
}
