import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import type { UiEventOf } from "../../ui-events";
import { t } from "../../words/words";

type ReadoutUiEvent = UiEventOf<"objective" | "counter" | "bar" | "scoreboard">;

/** What scripts keep on the screen. */
export class Readouts {
  /** The readouts by slot, in the order in which they first came. */
  readonly shown = signal<ReadonlyMap<string, ReadoutUiEvent>>(new Map());

  get hasObjective(): boolean {
    return [...this.shown.value.values()].some(({ type }) => type === "objective");
  }

  show(slot: string, uiEvent: ReadoutUiEvent): void {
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
export function Progress({ readouts, children }: { readouts: Readouts; children: ComponentChildren }): JSX.Element {
  const all = [...readouts.shown.value];
  const objectives = all.filter(([, { type }]) => type === "objective").reverse();
  const gauges = all.filter(([, { type }]) => type === "counter" || type === "bar");
  return (
    <section id="figures" aria-label={t("Progress")}>
      {[...objectives, ...gauges].map(([slot, uiEvent]) => (
        <Readout key={slot} uiEvent={uiEvent} />
      ))}
      {children}
    </section>
  );
}

export function Scoreboards({ readouts }: { readouts: Readouts }): JSX.Element {
  const boards = [...readouts.shown.value].filter(([, { type }]) => type === "scoreboard");
  return (
    <div id="boards">
      {boards.map(([slot, uiEvent]) => (
        <Readout key={slot} uiEvent={uiEvent} />
      ))}
    </div>
  );
}

function Readout({ uiEvent }: { uiEvent: ReadoutUiEvent }): JSX.Element {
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

export function format(value: number | string): string {
  return typeof value === "number" ? value.toLocaleString(undefined, { maximumFractionDigits: 2 }) : value;
}
