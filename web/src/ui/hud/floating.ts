import { createRef, type RefObject } from "preact";
import type { Box, FreeSpace } from "./free-space";

/** The room under a sign for the arrow that points at its place. */
const ARROW_PIXELS = 7;

/** An element that floats over a point of the screen. It moves in every frame, so it is written to directly. */
export class Floating {
  readonly node: RefObject<HTMLDivElement | null> = createRef();
  /** Where it points, in shares of the screen. It is hidden while it has no point. */
  point: { x: number; y: number } | undefined;
  private size: { width: number; height: number } | undefined;
  private shown = "";

  /** Call when its text or the screen has changed. */
  forgetSize(): void {
    this.size = undefined;
  }

  /** `side` is the edge of the screen beyond which its place lies, if there is one. */
  arrange(space: FreeSpace, mostPixels?: number, side = ""): void {
    const [node, { point }] = [this.node.current, this];
    if (!node) return;
    this.size ??= { width: node.offsetWidth, height: node.offsetHeight };
    const { width, height } = this.size;
    const wanted = point && {
      left: Math.round(point.x * space.screen.width - width / 2),
      top: Math.round(point.y * space.screen.height - height - ARROW_PIXELS),
      width,
      height,
    };
    const box = wanted && space.take(wanted, mostPixels);
    const arrow = box && wanted ? arrowOf(box, wanted, side) : "";
    const shown = box ? `${box.left}px ${box.top}px` : "";
    // Restyling is costly, and a far sign seldom moves by a whole pixel.
    if (shown + arrow === this.shown) return;
    this.shown = shown + arrow;
    Object.assign(node.style, { translate: shown, visibility: box ? "inherit" : "" });
    node.dataset.arrow = arrow;
  }
}

/** A sign that has been pushed aside has no arrow, since that would point at the wrong thing. */
function arrowOf(box: Box, wanted: Box, side: string): string {
  if (side) return side;
  return Math.abs(box.left - wanted.left) < box.width / 4 && box.top <= wanted.top + box.height ? "down" : "";
}
