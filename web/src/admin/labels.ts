const LINE_PIXELS = 14;
const GAP_PIXELS = 3;
/** How many lines above and below its place a label may stand. */
const MOST_LINES_AWAY = 5;

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Finds each label a spot on a picture where it covers nothing that came before it. */
export class Labels {
  private readonly taken: Box[] = [];

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {}

  reserve(box: Box): void {
    this.taken.push(box);
  }

  /** Finds room for a label of this width near a point. Returns undefined if there is none near enough. */
  place(x: number, y: number, width: number, mostLinesAway = MOST_LINES_AWAY): Box | undefined {
    for (let lines = 0; lines <= mostLinesAway; lines++) {
      const rise = LINE_PIXELS * (lines + 1) + GAP_PIXELS;
      for (const top of [y - rise - LINE_PIXELS / 2, y + rise - LINE_PIXELS / 2]) {
        for (const wanted of [x - width / 2, x + LINE_PIXELS, x - width - LINE_PIXELS]) {
          const left = Math.max(Math.min(wanted, this.width - width - GAP_PIXELS), GAP_PIXELS);
          const box = { left, top, right: left + width, bottom: top + LINE_PIXELS };
          if (top < 0 || box.bottom > this.height || this.taken.some((other) => overlap(box, other))) continue;
          this.reserve(box);
          return box;
        }
      }
    }
    return undefined;
  }
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right + GAP_PIXELS && b.left < a.right + GAP_PIXELS && a.top < b.bottom && b.top < a.bottom;
}
