import type { Camera } from "../camera";
import { type Figures, ID, KIND, ROW_LENGTH, X, Y, Z } from "../figures";
import type { KindInfo } from "../scene";
import { element, isolated, make } from "./element";

const REACH_METRES = 30;
const MOST_BUBBLES = 10;
const STAY_MS = { least: 4000, perLetter: 50, most: 12_000 };
/** Nearer than this, the speaker is the camera. */
const NEAREST_METRES = 0.8;

const GAP_PIXELS = 8;

/** Its place is the middle of its lower edge. */
interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What players nearby have just said, over their heads. */
export class Bubbles {
  private readonly bubbles = new Map<number, { node: HTMLElement; timer: number; size?: DOMRect }>();
  private readonly spot = { x: 0, y: 0, depth: 0 };

  get count(): number {
    return this.bubbles.size;
  }

  add(name: string, text: string, isEmote: boolean, figures: Figures): void {
    const id = findPlayer(name, figures);
    if (id === undefined) return;
    this.remove(id);
    if (this.bubbles.size >= MOST_BUBBLES) this.remove(this.bubbles.keys().next().value as number);
    const words = make("p", { className: isEmote ? "emote" : "" }, isolated(text));
    const stay = Math.min(STAY_MS.least + STAY_MS.perLetter * text.length, STAY_MS.most);
    const node = element("bubbles").appendChild(make("div", { hidden: true }, words));
    this.bubbles.set(id, { node, timer: setTimeout(() => this.remove(id), stay) });
  }

  clearAll(): void {
    for (const id of this.bubbles.keys()) this.remove(id);
  }

  place(camera: Camera, { numbers, start, end }: Figures, kinds: KindInfo[]): void {
    if (this.bubbles.size === 0) return;
    const { spot } = this;
    const taken: Box[] = [];
    for (const [id, bubble] of this.bubbles) {
      const { node } = bubble;
      let row = start;
      while (row < end && numbers[row + ID] !== id) row += ROW_LENGTH;
      if (row < end)
        camera.project(
          numbers[row + X],
          numbers[row + Y] + kinds[numbers[row + KIND]].height * 1.04,
          numbers[row + Z],
          spot,
        );
      node.hidden = row === end || spot.depth < NEAREST_METRES;
      if (node.hidden) continue;
      // Measured once, since each measuring lays out the page.
      bubble.size ??= (node.firstElementChild as HTMLElement).getBoundingClientRect();
      const { width, height } = bubble.size;
      const box = { x: ((1 + spot.x) * innerWidth) / 2, y: ((1 - spot.y) * innerHeight) / 2, width, height };
      raiseAbove(taken, box);
      node.style.translate = `${box.x}px ${box.y}px`;
    }
  }

  private remove(id: number): void {
    clearTimeout(this.bubbles.get(id)?.timer);
    this.bubbles.get(id)?.node.remove();
    this.bubbles.delete(id);
  }
}

/** Lifts a box clear of those that are `taken`, and adds it to them. */
function raiseAbove(taken: Box[], box: Box): void {
  for (const other of taken.sort((a, b) => b.y - a.y)) {
    const isBeside = Math.abs(other.x - box.x) * 2 >= other.width + box.width;
    if (!isBeside && box.y > other.y - other.height && box.y - box.height < other.y)
      box.y = other.y - other.height - GAP_PIXELS;
  }
  taken.push(box);
}

/** The first row is the player's own, so it has the kind of all players. */
function findPlayer(name: string, figures: Figures): number | undefined {
  for (let row = figures.start; row < figures.end; row += ROW_LENGTH) {
    figures.followMemory();
    const { numbers, start } = figures;
    const [id, metres] = [
      numbers[row + ID],
      Math.hypot(numbers[row + X] - numbers[start + X], numbers[row + Z] - numbers[start + Z]),
    ];
    if (numbers[row + KIND] === numbers[start + KIND] && metres < REACH_METRES && figures.nameAt(row) === name)
      return id;
  }
  return undefined;
}
