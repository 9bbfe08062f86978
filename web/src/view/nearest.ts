/** A radius that settles, over a few frames, on one that holds at most `most` things. It needs no sorting. */
export class Nearest {
  radius: number;
  private within = 0;

  constructor(
    private readonly most: number,
    private readonly largestRadius: number,
  ) {
    this.radius = largestRadius;
  }

  /** Counts one thing within the radius. Returns whether there is room for it. */
  admit(): boolean {
    return ++this.within <= this.most;
  }

  endFrame(): void {
    if (this.within > this.most) this.radius *= Math.max(Math.sqrt((0.85 * this.most) / this.within), 0.5);
    else if (this.within < 0.7 * this.most) this.radius = Math.min(this.radius * 1.03, this.largestRadius);
    this.within = 0;
  }
}
