import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { CueOf } from "../../cues";
import { t } from "../../words/words";

type PanelCue = CueOf<"objective" | "counter" | "bar" | "scoreboard">;

/** What scripts keep on the screen. */
export class Panels {
  /** They are keyed by slot, in the order in which they first came. */
  readonly shown = signal<ReadonlyMap<string, PanelCue>>(new Map());

  get hasObjective(): boolean {
    return [...this.shown.value.values()].some(({ type }) => type === "objective");
  }

  show(slot: string, cue: PanelCue): void {
    this.shown.value = new Map(this.shown.value).set(slot, cue);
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
      {[...objectives, ...gauges].map(([slot, cue]) => (
        <Panel key={slot} cue={cue} />
      ))}
    </section>
  );
}

export function Scoreboards({ panels }: { panels: Panels }): JSX.Element {
  const boards = [...panels.shown.value].filter(([, { type }]) => type === "scoreboard");
  return (
    <div id="boards">
      {boards.map(([slot, cue]) => (
        <Panel key={slot} cue={cue} />
      ))}
    </div>
  );
}

function Panel({ cue }: { cue: PanelCue }): JSX.Element {
  switch (cue.type) {
    case "objective":
      return (
        <div class="objective" role="status">
          <bdi>{t(cue.text)}</bdi>
        </div>
      );
    case "counter":
      return (
        <div class="counter">
          <bdi>{t(cue.label)}</bdi>
          <b>
            <bdi>{t(format(cue.value))}</bdi>
          </b>
        </div>
      );
    case "bar":
      return (
        <div class="bar">
          <bdi>{t(cue.label)}</bdi>
          <progress max={cue.max} value={cue.value} aria-label={t(cue.label)} style={{ "--fill": cue.colour }} />
        </div>
      );
    case "scoreboard":
      return (
        <div class="scoreboard">
          <table>
            <caption>
              <bdi>{t(cue.title)}</bdi>
            </caption>
            {cue.rows.map((row) => (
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
