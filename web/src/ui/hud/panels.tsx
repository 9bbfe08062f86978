import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { UiEventOf } from "../../ui-events";
import { t } from "../../words/words";

type PanelUiEvent = UiEventOf<"objective" | "counter" | "bar" | "scoreboard">;

/** What scripts keep on the screen. */
export class Panels {
  /** The panels by slot, in the order in which they first came. */
  readonly shown = signal<ReadonlyMap<string, PanelUiEvent>>(new Map());

  get hasObjective(): boolean {
    return [...this.shown.value.values()].some(({ type }) => type === "objective");
  }

  show(slot: string, uiEvent: PanelUiEvent): void {
    this.shown.value = new Map(this.shown.value).set(slot, uiEvent);
  }

  clear(slot: string): void {
    this.shown.value = new Map([...this.shown.value].filter(([other]) => other !== slot));
  }

  clearAll(): void {
    this.shown.value = new Map();
  }
}

/** The column at the top left. Objectives stand above the counters and bars, whenever they came. */
export function ProgressPanels({ panels }: { panels: Panels }): JSX.Element {
  const all = [...panels.shown.value];
  const objectives = all.filter(([, { type }]) => type === "objective").reverse();
  const gauges = all.filter(([, { type }]) => type === "counter" || type === "bar");
  return (
    <section id="figures" aria-label={t("Progress")}>
      {[...objectives, ...gauges].map(([slot, uiEvent]) => (
        <Panel key={slot} uiEvent={uiEvent} />
      ))}
    </section>
  );
}

export function Scoreboards({ panels }: { panels: Panels }): JSX.Element {
  const boards = [...panels.shown.value].filter(([, { type }]) => type === "scoreboard");
  return (
    <div id="boards">
      {boards.map(([slot, uiEvent]) => (
        <Panel key={slot} uiEvent={uiEvent} />
      ))}
    </div>
  );
}

function Panel({ uiEvent }: { uiEvent: PanelUiEvent }): JSX.Element {
  switch (uiEvent.type) {
    case "objective":
      return (
        <div class="objective" role="status">
          <bdi>{t(uiEvent.text)}</bdi>
        </div>
      );
    case "counter":
      return (
        <div class="counter">
          <bdi>{t(uiEvent.label)}</bdi>
          <b>
            <bdi>{t(format(uiEvent.value))}</bdi>
          </b>
        </div>
      );
    case "bar":
      return (
        <div class="bar">
          <bdi>{t(uiEvent.label)}</bdi>
          <progress
            max={uiEvent.max}
            value={uiEvent.value}
            aria-label={t(uiEvent.label)}
            style={{ "--fill": uiEvent.colour }}
          />
        </div>
      );
    case "scoreboard":
      return (
        <div class="scoreboard">
          <table>
            <caption>
              <bdi>{t(uiEvent.title)}</bdi>
            </caption>
            {uiEvent.rows.map((row) => (
              <tr>
                {row.map((value) => (
                  <td class={typeof value}>
                    <bdi>{format(value)}</bdi>
                  </td>
                ))}
              </tr>
            ))}
          </table>
        </div>
      );
  }
}

function format(value: number | string): string {
  return typeof value === "number" ? value.toLocaleString(undefined, { maximumFractionDigits: 2 }) : value;
}
