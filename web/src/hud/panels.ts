import type { CueOf } from "../cues";
import { element, isolated, make } from "./element";

const MOST_TOASTS = 4;

type Lasting = CueOf<"objective" | "counter" | "bar" | "scoreboard">;

/** Toasts, and what scripts keep on the screen. */
export class Panels {
  private readonly shown = new Map<string, HTMLElement>();

  toast(text: string, seconds: number): void {
    const [list, toast] = [element("toasts"), make("p", {}, isolated(text))];
    [...list.children].find((shown) => shown.textContent === text)?.remove();
    list.append(toast);
    if (list.childElementCount > MOST_TOASTS) list.firstElementChild?.remove();
    toast.style.setProperty("--stay", `${seconds}s`);
    setTimeout(() => toast.remove(), seconds * 1000 + 400);
  }

  show(slot: string, cue: Lasting): void {
    const panel = this.shown.get(slot) ?? make("div", { className: cue.type });
    if (!this.shown.has(slot)) {
      const list = element(cue.type === "scoreboard" ? "boards" : "figures");
      if (cue.type === "objective") list.prepend(panel);
      else list.append(panel);
      this.shown.set(slot, panel);
    }
    panel.replaceChildren(...contents(cue));
  }

  clear(slot: string): void {
    this.shown.get(slot)?.remove();
    this.shown.delete(slot);
  }

  clearAll(): void {
    for (const slot of this.shown.keys()) this.clear(slot);
  }
}

function contents(cue: Lasting): Node[] {
  switch (cue.type) {
    case "objective":
      return [isolated(cue.text)];
    case "counter":
      return [isolated(cue.label), make("b", {}, isolated(shown(cue.value)))];
    case "bar": {
      const bar = make("progress", { max: cue.max, value: cue.value, ariaLabel: cue.label });
      if (cue.colour) bar.style.setProperty("--fill", cue.colour);
      return [isolated(cue.label), bar];
    }
    case "scoreboard": {
      const cell = (value: number | string): Node => make("td", { className: typeof value }, isolated(shown(value)));
      const rows = cue.rows.map((row) => make("tr", {}, ...row.map(cell)));
      return [make("table", {}, make("caption", {}, isolated(cue.title)), ...rows)];
    }
  }
}

function shown(value: number | string): string {
  return typeof value === "number" ? value.toLocaleString(undefined, { maximumFractionDigits: 2 }) : value;
}
