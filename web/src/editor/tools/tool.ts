/** What the left button does. */
export interface Tool {
  /** It is shown under the picture. */
  readonly hint: string;
  hover(event: PointerEvent): void;
  press(event: PointerEvent): Drag | undefined;
  leave(): void;
}

export interface Drag {
  move(event: PointerEvent): void;
  finish(event: PointerEvent): void;
  cancel(): void;
}

const LEAST_DRAG_PIXELS = 4;

export function hasDragged(from: PointerEvent, to: PointerEvent): boolean {
  return Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) >= LEAST_DRAG_PIXELS;
}
