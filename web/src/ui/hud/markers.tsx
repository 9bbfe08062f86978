import { signal } from "@preact/signals";
import { createRef, type JSX, type RefObject } from "preact";
import type { Camera } from "../../camera";
import { type Figures, ID, ROW_LENGTH, X, Y, Z } from "../../figures";
import { heightAt } from "../../heights";
import type { SceneInfo } from "../../scene";
import type { UiEventOf } from "../../ui-events";
import { t } from "../../words/words";

/** How far towards the screen's edges a marker may go. */
const REACH = { x: 0.86, y: 0.76 };
/** On a phone in landscape, markers keep clear of the top of the screen, where the objective is. */
const LOW_SCREEN = { query: matchMedia("(max-height: 420px)"), top: 0.45 };
/** A marker stands this far above its place, so that it clears an entity's name. */
const LIFT_METRES = 1;
/** A marker stands no higher than this, since over a masthead it would be off the screen. */
const MOST_HEIGHT = 6;

export interface Marker {
  key: number;
  slot: string;
  label: string;
  node: RefObject<HTMLDivElement | null>;
  distance: RefObject<HTMLElement | null>;
  entity: number | undefined;
  at: [number, number, number];
  metres: number;
  shift?: number;
  spot?: number;
  colour: string | undefined;
}

/** Signs that stand over places, and keep to the screen's edge when those are out of sight. */
export class Markers {
  private readonly markers = signal<Marker[]>([]);
  private readonly spot = { x: 0, y: 0, depth: 0 };
  private nextKey = 0;

  get count(): number {
    return this.all.length;
  }

  get all(): readonly Marker[] {
    return this.markers.value;
  }

  show(slot: string, { label, at, entity, colour }: UiEventOf<"marker">): void {
    this.clear(slot);
    const marker: Marker = {
      key: this.nextKey++,
      slot,
      label,
      node: createRef(),
      distance: createRef(),
      entity,
      at: [at[0], at[1] + LIFT_METRES, at[2]],
      metres: -1,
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
      const node = marker.node.current;
      const distance = marker.distance.current;
      if (!node || !distance) continue;
      if (marker.entity !== undefined) follow(marker, figures, info);
      const [x, y, z] = marker.at;
      camera.project(x, y, z, spot);
      // A marker behind the camera is shown at the bottom of the screen, towards its side.
      if (spot.depth < 0) spot.y = -Math.max(Math.abs(spot.y), REACH.y);
      const excess = Math.max(Math.abs(spot.x) / REACH.x, Math.abs(spot.y) / REACH.y, 1);
      if (LOW_SCREEN.query.matches) spot.y = Math.min(spot.y, excess * LOW_SCREEN.top);
      // Positions are rounded to thousandths of the screen. Restyling is costly, and a far marker seldom moves by that much.
      const [left, top] = [Math.round((1 + spot.x / excess) * 500), Math.round((1 - spot.y / excess) * 500)];
      if (left * 1000 + top !== marker.spot) node.style.translate = `${left / 10}vw ${top / 10}vh`;
      marker.spot = left * 1000 + top;
      // Near an edge, a marker's text shifts inwards to stay on the screen.
      const shift = Math.round(-50 - 45 * (spot.x / excess / REACH.x) ** 3);
      if (shift !== marker.shift) {
        node.style.setProperty("--shift", `${shift}%`);
        if (Math.abs(shift + 50) < 45) delete node.dataset.side;
        else node.dataset.side = spot.x < 0 ? "left" : "right";
      }
      if (marker.metres < 0) node.hidden = false;
      marker.shift = shift;
      const metres = Math.round(Math.hypot(x - camera.pivot.x, y - camera.pivot.y, z - camera.pivot.z));
      if (metres !== marker.metres) distance.textContent = t(`${metres} m`);
      marker.metres = metres;
    }
  }
}

/** A marker is hidden until `place` has first put it somewhere. */
export function MarkerLayer({ markers }: { markers: Markers }): JSX.Element {
  return (
    <div id="markers">
      {markers.all.map(({ key, label, colour, node, distance }) => (
        <div key={key} ref={node} style={{ "--fill": colour }} hidden>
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
