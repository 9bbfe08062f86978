import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { commandOf } from "../../controls/bindings";
import { isForElement } from "../../controls/focus";
import type { Figures } from "../../figures";
import type { SceneInfo } from "../../scene";
import type { UiEventOf } from "../../ui-events";
import { t } from "../../words/words";
import { useEvent } from "../events";
import { ChartPainter } from "./chart-painter";
import type { Markers } from "./markers";

/** The party's places come once a second while there are any, so older ones are out of date. */
const PARTY_POSITIONS_MS = 2500;

/** The minimap, which a press or M opens into a chart of the whole map. */
export class Chart {
  readonly isShown = signal(false);
  readonly isOpen = signal(false);
  readonly painter = new ChartPainter();
  private info: SceneInfo | undefined;
  private positions = { at: 0, list: [] as UiEventOf<"partyPositions">["positions"] };

  constructor(private readonly markers: Markers) {}

  /** A world may take M for an action of its own. */
  get hasKey(): boolean {
    return !this.info?.actions.some(({ code }) => code === "KeyM");
  }

  use(info: SceneInfo): void {
    this.info = info;
    this.painter.forgetPictures();
    this.isShown.value = info.hasChart;
    this.isOpen.value = false;
  }

  toggle(): void {
    this.isOpen.value = !this.isOpen.value;
  }

  showPartyPositions({ positions }: UiEventOf<"partyPositions">): void {
    this.positions = { at: performance.now(), list: positions };
  }

  draw(figures: Figures): void {
    if (!this.info) return;
    const positions = performance.now() - this.positions.at < PARTY_POSITIONS_MS ? this.positions.list : [];
    this.painter.draw(this.info, this.isOpen.value, figures, this.markers.all, positions);
  }
}

export function ChartButton({ chart }: { chart: Chart }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => chart.painter.attach(canvas.current as HTMLCanvasElement), [chart]);
  useEvent(window, "keydown", (event) => {
    if (event.code === "Escape") chart.isOpen.value = false;
    else if (commandOf(event.code) === "KeyM" && chart.hasKey && !isForElement(event) && !event.repeat) chart.toggle();
  });
  return (
    <button
      id="chart"
      type="button"
      aria-label={t("Map")}
      title={t("Map")}
      aria-expanded={chart.isOpen.value}
      hidden={!chart.isShown.value}
      onClick={() => chart.toggle()}
    >
      <canvas ref={canvas} id="chart-canvas" />
    </button>
  );
}
