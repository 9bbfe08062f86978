import { computed, signal } from "@preact/signals";
import { createRef, type JSX, type RefObject } from "preact";
import type { Camera } from "../../camera";
import { type Figures, ID, ROW_LENGTH, X, Y, Z } from "../../figures";
import { heightAt } from "../../heights";
import type { SceneInfo } from "../../scene";
import type { UiEventOf } from "../../ui-events";
import { t } from "../../words/words";
import { Floating } from "./floating";
import type { FreeSpace } from "./free-space";

/** How far towards the screen's edges a marker may go. */
const REACH = { x: 0.86, y: 0.76 };
/** A marker stands this far above its place, so that it clears an entity's name. */
const LIFT_METRES = 1;
/** A marker stands no higher than this, since over a masthead it would be off the screen. */
const MOST_HEIGHT = 6;

export interface Marker {
  key: number;
  slot: string;
  label: string;
  sign: Floating;
  distance: RefObject<HTMLElement | null>;
  entity: number | undefined;
  at: [number, number, number];
  metres: number;
  /** The edge of the screen that its place is beyond, or nothing. */
  side: string;
  pin: string | undefined;
  colour: string | undefined;
}

/** Signs that stand over places, and keep to the screen's edge when those are out of sight. */
export class Markers {
  private readonly markers = signal<Marker[]>([]);
  private readonly withSigns = computed(() => this.all.filter(({ pin }) => pin === undefined));
  private readonly spot = { x: 0, y: 0, depth: 0 };
  private nextKey = 0;

  get count(): number {
    return this.signs.length;
  }

  /** Those that are not only on the chart. */
  get signs(): readonly Marker[] {
    return this.withSigns.value;
  }

  get all(): readonly Marker[] {
    return this.markers.value;
  }

  show(slot: string, { label, at, entity, colour, pin }: UiEventOf<"marker">): void {
    const earlier = this.all.find((marker) => marker.slot === slot);
    // A marker that only moves keeps its element, or it would blink.
    if (
      earlier &&
      earlier.label === label &&
      earlier.colour === (colour ?? undefined) &&
      earlier.pin === (pin ?? undefined)
    ) {
      Object.assign(earlier, { entity, at: [at[0], at[1] + LIFT_METRES, at[2]] });
      return;
    }
    this.clear(slot);
    const marker: Marker = {
      key: this.nextKey++,
      slot,
      label,
      sign: new Floating(),
      distance: createRef(),
      entity,
      at: [at[0], at[1] + LIFT_METRES, at[2]],
      metres: -1,
      side: "",
      pin: pin ?? undefined,
      colour: colour ?? undefined,
    };
    this.markers.value = [...this.all, marker];
  }

  clear(slot: string): void {
    this.markers.value = this.all.filter((marker) => marker.slot !== slot);
  }

  clearAll(): void {
    this.markers.value = [];
  }

  /** This runs in every frame, so it writes to the elements directly and causes no render. */
  place(camera: Camera, figures: Figures, info: SceneInfo): void {
    const { spot } = this;
    for (const marker of this.all) {
      if (marker.entity !== undefined) follow(marker, figures, info);
      const distance = marker.distance.current;
      if (!distance) continue;
      const [x, y, z] = marker.at;
      camera.project(x, y, z, spot);
      // A marker behind the camera is shown at the bottom of the screen, towards its side.
      if (spot.depth < 0) spot.y = -Math.max(Math.abs(spot.y), REACH.y);
      const excess = Math.max(Math.abs(spot.x) / REACH.x, Math.abs(spot.y) / REACH.y, 1);
      marker.sign.point = { x: (1 + spot.x / excess) / 2, y: (1 - spot.y / excess) / 2 };
      marker.side = Math.abs(spot.x) / excess < REACH.x - 0.001 ? "" : spot.x < 0 ? "left" : "right";
      const metres = Math.round(Math.hypot(x - camera.pivot.x, y - camera.pivot.y, z - camera.pivot.z));
      if (metres === marker.metres) continue;
      const text = t(`${metres} m`);
      if (text.length !== distance.textContent.length) marker.sign.forgetSize();
      [distance.textContent, marker.metres] = [text, metres];
    }
  }

  arrange(space: FreeSpace): void {
    for (const { sign, side } of this.signs) sign.arrange(space, undefined, side);
  }
}

/** A marker is hidden until `arrange` has first put it somewhere. */
export function MarkerLayer({ markers }: { markers: Markers }): JSX.Element {
  return (
    <div id="markers">
      {markers.signs.map(({ key, label, colour, sign, distance }) => (
        <div key={key} ref={sign.node} class="floating" style={{ "--fill": colour }}>
          <p>
            <bdi>{t(label)}</bdi>
            <small ref={distance} />
          </p>
        </div>
      ))}
    </div>
  );
}

function follow(marker: Marker, { numbers, start, end }: Figures, info: SceneInfo): void {
  for (let row = start; row < end; row += ROW_LENGTH) {
    if (numbers[row + ID] !== marker.entity) continue;
    marker.at = [
      numbers[row + X],
      numbers[row + Y] + Math.min(heightAt(info, numbers, row), MOST_HEIGHT) + LIFT_METRES / 2,
      numbers[row + Z],
    ];
  }
}
