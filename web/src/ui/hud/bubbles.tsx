import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Camera } from "../../camera";
import { type Figures, ID, KIND, ROW_LENGTH, X, Y, Z } from "../../figures";
import { heightAt } from "../../heights";
import type { SceneInfo } from "../../scene";
import { Floating } from "./floating";
import type { FreeSpace } from "./free-space";

const REACH_METRES = 30;
const MOST_BUBBLES = 10;
const STAY_MS = { least: 4000, perLetter: 50, most: 12_000 };
/** A bubble is hidden when it is nearer to the camera than this. */
const NEAREST_METRES = 0.8;
/** A bubble stands above its speaker's name, whose height is this share of the screen's. */
const NAME_SHARE = 0.05;
/** One that has no room within this distance is hidden, since it would seem to be someone else's. */
const MOST_MOVED_PIXELS = 160;

interface Bubble {
  key: number;
  /** The speaker's entity. */
  id: number;
  text: string;
  isEmote: boolean;
  sign: Floating;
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
    const bubble: Bubble = { key: this.nextKey++, id, text, isEmote, sign: new Floating() };
    this.shown.value = [...this.shown.value.filter((other) => other.id !== id), bubble].slice(-MOST_BUBBLES);
    setTimeout(() => this.remove(bubble), Math.min(STAY_MS.least + STAY_MS.perLetter * text.length, STAY_MS.most));
  }

  clearAll(): void {
    this.shown.value = [];
  }

  /** This runs in every frame, so it writes to the elements directly and causes no render. */
  place(camera: Camera, figures: Figures, info: SceneInfo): void {
    const { spot } = this;
    for (const { id, sign } of this.shown.value) {
      const [{ numbers }, row] = [figures, figures.rowOf(id)];
      sign.point = undefined;
      if (row < 0) continue;
      camera.project(numbers[row + X], numbers[row + Y] + heightAt(info, numbers, row) * 1.04, numbers[row + Z], spot);
      if (spot.depth < NEAREST_METRES || Math.abs(spot.x) > 1) continue;
      sign.point = { x: (1 + spot.x) / 2, y: (1 - spot.y) / 2 - NAME_SHARE };
    }
  }

  arrange(space: FreeSpace): void {
    for (const { sign } of this.shown.value) sign.arrange(space, MOST_MOVED_PIXELS);
  }

  private remove(bubble: Bubble): void {
    if (this.shown.value.includes(bubble)) this.shown.value = this.shown.value.filter((other) => other !== bubble);
  }
}

/** A bubble is hidden until `arrange` has first put it somewhere. */
export function BubbleLayer({ bubbles }: { bubbles: Bubbles }): JSX.Element {
  return (
    <div id="bubbles" aria-hidden="true">
      {bubbles.shown.value.map(({ key, text, isEmote, sign }) => (
        <div key={key} ref={sign.node} class="floating">
          <p class={isEmote ? "emote" : undefined}>
            <bdi>{text}</bdi>
          </p>
        </div>
      ))}
    </div>
  );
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
