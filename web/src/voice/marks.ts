import type { Camera } from "../camera";
import { type Figures, X, Y, Z } from "../figures";
import { heightAt } from "../heights";
import type { SceneInfo } from "../scene";
import type { Voice } from "./voice";

/** A mark is hidden when it is nearer to the camera than this. */
const NEAREST_METRES = 0.8;

/** A mark over the head of whoever is speaking. It moves in every frame, so it is written straight to its element. */
export class Marks {
  readonly layer = Object.assign(document.createElement("div"), { id: "voice-marks", ariaHidden: "true" });
  private readonly spot = { x: 0, y: 0, depth: 0 };

  constructor(private readonly voice: Voice) {}

  get isNeeded(): boolean {
    return this.layer.childElementCount + this.voice.hearing.value.length > 0 || this.voice.microphone.isSending.value;
  }

  place(camera: Camera, figures: Figures, info: SceneInfo): void {
    const { layer, spot } = this;
    const [{ hearing, microphone }, { numbers }] = [this.voice, figures];
    const rows = hearing.value.map(({ id }) => (id === undefined ? -1 : figures.rowOf(id)));
    if (microphone.isSending.value && figures.end > figures.start) rows.push(figures.start);
    let count = 0;
    for (const row of rows.filter((it) => it >= 0)) {
      camera.project(numbers[row + X], numbers[row + Y] + heightAt(info, numbers, row) * 1.04, numbers[row + Z], spot);
      if (spot.depth < NEAREST_METRES) continue;
      const mark = (layer.children[count++] ?? layer.appendChild(document.createElement("i"))) as HTMLElement;
      mark.style.translate = `${((1 + spot.x) * innerWidth) / 2}px ${((1 - spot.y) * innerHeight) / 2}px`;
    }
    while (layer.childElementCount > count) layer.lastElementChild?.remove();
  }
}
