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
    this.fixed ??= [...document.querySelectorAll(FIXED)]
      .filter((it) => it.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }) ?? true)
      .map((it) => it.getBoundingClientRect())
      .filter(({ width, height }) => width * height > 0 && width * height < innerWidth * innerHeight * 0.9);
    this.taken = [...this.fixed];
  }

  /** Takes the free place that is nearest to the wanted one. There is none if it would be more than `mostPixels` away. */
  take(wanted: Box, mostPixels = Number.POSITIVE_INFINITY): Box | undefined {
    const { width, height } = wanted;
    const lefts = this.candidates(wanted, "left", "width", innerWidth);
    const tops = this.candidates(wanted, "top", "height", innerHeight);
    let [best, least]: [Box | undefined, number] = [undefined, mostPixels];
    for (const left of lefts) {
      for (const top of tops) {
        const pixels = Math.hypot(left - wanted.left, top - wanted.top);
        if (pixels >= least) break;
        const box = { left, top, width, height };
        if (!this.taken.some((other) => overlap(box, other))) [best, least] = [box, pixels];
      }
    }
    if (best) this.taken.push(best);
    return best;
  }

  /** Lists where a box could start along one axis, nearest first: where it wants to, or against something that is taken. */
  private candidates(wanted: Box, start: "left" | "top", size: "width" | "height", screen: number): number[] {
    const last = screen - EDGE_PIXELS - wanted[size];
    const places = [Math.max(Math.min(wanted[start], last), EDGE_PIXELS)];
    for (const other of this.taken)
      places.push(other[start] - wanted[size] - GAP_PIXELS, other[start] + other[size] + GAP_PIXELS);
    return places
      .filter((place) => place >= EDGE_PIXELS && place <= last)
      .sort((a, b) => Math.abs(a - wanted[start]) - Math.abs(b - wanted[start]));
  }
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
