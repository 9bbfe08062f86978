/** A box on the screen, in CSS pixels. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** What floating signs keep clear of: each part of the HUD that has a place of its own, and whatever a world has added. */
const FIXED = [
  "#corner-buttons > *, #figures > :not(.panels), .panel, #chart, .scoreboard, #speakers, #corner > .paper, .popover",
  "#stalled, #toasts p, #middle > *, #bar > *, #chat-log p, #chat-box, #hints, #hints-button, .touch, #own > * > *",
].join();
const CHANGES = {
  childList: true,
  subtree: true,
  characterData: true,
  attributeFilter: ["hidden", "class", "open", "aria-expanded"],
};
const GAP_PIXELS = 4;
/** A marker's arrow lies outside its box, so boxes keep this far from the screen's edges. */
const EDGE_PIXELS = 14;

/** Finds places for markers and bubbles where they cover no other part of the HUD, nor each other. */
export class FreeSpace {
  private fixed: Box[] | undefined;
  private taken: Box[] = [];
  /** It is kept here because reading `innerWidth` can force a layout. */
  screen = { width: 0, height: 0 };

  /** Calls `onChange` whenever the fixed parts may have moved, until the returned function is called. */
  watch(roots: HTMLElement[], onChange: () => void): () => void {
    const change = (): void => {
      this.fixed = undefined;
      onChange();
    };
    const [observer, ending] = [new MutationObserver(change), new AbortController()];
    for (const root of roots) observer.observe(root, CHANGES);
    for (const type of ["resize", "scroll", "animationend", "transitionend"])
      addEventListener(type, change, { capture: true, signal: ending.signal });
    return () => {
      observer.disconnect();
      ending.abort();
    };
  }

  /** Frees all but the fixed parts. Those are measured only after a change, since measuring forces a layout. */
  reset(): void {
    if (!this.fixed) this.screen = { width: innerWidth, height: innerHeight };
    this.fixed ??= [...document.querySelectorAll(FIXED)]
      .filter((it) => it.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }) ?? true)
      .map((it) => it.getBoundingClientRect())
      // A plain object is much quicker to read than a DOMRect.
      .map(({ left, top, width, height }) => ({ left, top, width, height }))
      .filter(({ width, height }) => width * height > 0 && width * height < innerWidth * innerHeight * 0.9);
    this.taken = [...this.fixed];
  }

  /** Takes the free place that is nearest to the wanted one. There is none if it would be more than `mostPixels` away. */
  take(wanted: Box, mostPixels = Number.POSITIVE_INFINITY): Box | undefined {
    const best = this.isFree(wanted) && isOnScreen(wanted, this.screen) ? wanted : this.search(wanted, mostPixels);
    if (best) this.taken.push(best);
    return best;
  }

  private search(wanted: Box, mostPixels: number): Box | undefined {
    const lefts = this.candidates(wanted, "left", "width");
    const tops = this.candidates(wanted, "top", "height");
    const box = { ...wanted };
    let best: Box | undefined;
    let least = mostPixels ** 2;
    for (let column = 0; column < lefts.length; column++) {
      box.left = lefts[column];
      for (let row = 0; row < tops.length; row++) {
        box.top = tops[row];
        const squared = (box.left - wanted.left) ** 2 + (box.top - wanted.top) ** 2;
        if (squared >= least || !this.isFree(box)) continue;
        best = { ...box };
        least = squared;
      }
    }
    return best;
  }

  private isFree(box: Box): boolean {
    for (let index = 0; index < this.taken.length; index++) if (overlap(box, this.taken[index])) return false;
    return true;
  }

  /** Lists where a box could start along one axis: where it wants to, or against something that is taken. */
  private candidates(wanted: Box, start: "left" | "top", size: "width" | "height"): number[] {
    const last = this.screen[size] - EDGE_PIXELS - wanted[size];
    if (last < EDGE_PIXELS) return [];
    const places = [Math.max(Math.min(wanted[start], last), EDGE_PIXELS)];
    for (let index = 0; index < this.taken.length; index++) {
      const other = this.taken[index];
      const before = other[start] - wanted[size] - GAP_PIXELS;
      const after = other[start] + other[size] + GAP_PIXELS;
      if (before >= EDGE_PIXELS && before <= last) places.push(before);
      if (after >= EDGE_PIXELS && after <= last) places.push(after);
    }
    return places;
  }
}

function isOnScreen({ left, top, width, height }: Box, screen: { width: number; height: number }): boolean {
  return Math.min(left, top, screen.width - left - width, screen.height - top - height) >= EDGE_PIXELS;
}

function overlap(a: Box, b: Box): boolean {
  const gap = GAP_PIXELS - 0.01;
  return (
    a.left < b.left + b.width + gap &&
    b.left < a.left + a.width + gap &&
    a.top < b.top + b.height + gap &&
    b.top < a.top + a.height + gap
  );
}
