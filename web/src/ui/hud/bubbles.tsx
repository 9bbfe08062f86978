import { signal } from "@preact/signals";
import { createRef, type JSX, type RefObject } from "preact";
import type { Camera } from "../../camera";
import { type Figures, ID, KIND, ROW_LENGTH, X, Y, Z } from "../../figures";
import { heightAt } from "../../heights";
import type { SceneInfo } from "../../scene";

const REACH_METRES = 30;
const MOST_BUBBLES = 10;
const STAY_MS = { least: 4000, perLetter: 50, most: 12_000 };
/** A bubble is hidden when it is nearer to the camera than this. */
const NEAREST_METRES = 0.8;

const GAP_PIXELS = 8;

/** A box on the screen. Its `x` and `y` are the middle of its lower edge. */
interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Bubble {
  key: number;
  /** The speaker's entity. */
  id: number;
  text: string;
  isEmote: boolean;
  node: RefObject<HTMLDivElement | null>;
  size?: DOMRect;
}

/** What players nearby have just said, over their heads. */
export class Bubbles {
  readonly shown = signal<Bubble[]>([]);
  private readonly spot = { x: 0, y: 0, depth: 0 };
  private nextKey = 0;

  get count(): number {
    return this.shown.value.length;
  }

  add(name: string, text: string, isEmote: boolean, figures: Figures): void {
    const id = findPlayer(name, figures);
    if (id === undefined) return;
    const bubble: Bubble = { key: this.nextKey++, id, text, isEmote, node: createRef() };
    this.shown.value = [...this.shown.value.filter((other) => other.id !== id), bubble].slice(-MOST_BUBBLES);
    setTimeout(() => this.remove(bubble), Math.min(STAY_MS.least + STAY_MS.perLetter * text.length, STAY_MS.most));
  }

  clearAll(): void {
    this.shown.value = [];
  }

  /** This runs in every frame, so it writes to the elements directly and causes no render. */
  place(camera: Camera, { numbers, start, end }: Figures, info: SceneInfo): void {
    if (this.count === 0) return;
    const { spot } = this;
    const taken: Box[] = [];
    for (const bubble of this.shown.value) {
      const { id } = bubble;
      const node = bubble.node.current;
      if (!node) continue;
      let row = start;
      while (row < end && numbers[row + ID] !== id) row += ROW_LENGTH;
      if (row < end)
        camera.project(
          numbers[row + X],
          numbers[row + Y] + heightAt(info, numbers, row) * 1.04,
          numbers[row + Z],
          spot,
        );
      node.hidden = row === end || spot.depth < NEAREST_METRES;
      if (node.hidden) continue;
      // A bubble is measured only once, since each measurement forces a layout.
      bubble.size ??= (node.firstElementChild as HTMLElement).getBoundingClientRect();
      const { width, height } = bubble.size;
      const box = { x: ((1 + spot.x) * innerWidth) / 2, y: ((1 - spot.y) * innerHeight) / 2, width, height };
      raiseAbove(taken, box);
      node.style.translate = `${box.x}px ${box.y}px`;
    }
  }

  private remove(bubble: Bubble): void {
    if (this.shown.value.includes(bubble)) this.shown.value = this.shown.value.filter((other) => other !== bubble);
  }
}

/** A bubble is hidden until `place` has first put it somewhere. */
export function BubbleLayer({ bubbles }: { bubbles: Bubbles }): JSX.Element {
  return (
    <div id="bubbles" aria-hidden="true">
      {bubbles.shown.value.map(({ key, text, isEmote, node }) => (
        <div key={key} ref={node} hidden>
          <p class={isEmote ? "emote" : undefined}>
            <bdi>{text}</bdi>
          </p>
        </div>
      ))}
    </div>
  );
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
