import type { CueOf } from "../cues";
import { t } from "../words/words";
import { element, isolated, make, words } from "./element";

const MOST_TOASTS = 4;

type Lasting = CueOf<"objective" | "counter" | "bar" | "scoreboard">;

/** Toasts, and what scripts keep on the screen. */
export class Panels {
  private readonly shown = new Map<string, HTMLElement>();

  toast(text: string, seconds: number, write = words): void {
    const [list, toast] = [element("toasts"), make("p", {}, write(text))];
    [...list.children].find((shown) => shown.textContent === toast.textContent)?.remove();
    list.append(toast);
    if (list.childElementCount > MOST_TOASTS) list.firstElementChild?.remove();
    toast.style.setProperty("--stay", `${seconds}s`);
    setTimeout(() => toast.remove(), seconds * 1000 + 400);
  }

  show(slot: string, cue: Lasting): void {
    const panel =
      this.shown.get(slot) ?? make("div", { className: cue.type, role: cue.type === "objective" ? "status" : null });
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
      return [words(cue.text)];
    case "counter":
      return [words(cue.label), make("b", {}, words(shown(cue.value)))];
    case "bar": {
      const bar = make("progress", { max: cue.max, value: cue.value, ariaLabel: t(cue.label) });
      if (cue.colour) bar.style.setProperty("--fill", cue.colour);
      return [words(cue.label), bar];
    }
    case "scoreboard": {
      const cell = (value: number | string): Node => make("td", { className: typeof value }, isolated(shown(value)));
      const rows = cue.rows.map((row) => make("tr", {}, ...row.map(cell)));
      return [make("table", {}, make("caption", {}, words(cue.title)), ...rows)];
    }
  }
}

function shown(value: number | string): string {
  return typeof value === "number" ? value.toLocaleString(undefined, { maximumFractionDigits: 2 }) : value;
}
