import type * as api from "holm/test";
import type { Cue, Point } from "../../../core/script/runtime/cues";

type Of<Type> = Extract<Cue, { type: Type }>;

/** Keeps cues as a page would show them. */
export class TestScreen implements api.TestScreen {
  readonly toasts: string[] = [];
  readonly chat: string[] = [];
  readonly sounds: string[] = [];
  readonly effects: string[] = [];
  readonly messages: { name: string; message: unknown }[] = [];
  readonly #slots = new Map<string, Cue>();

  get objective(): string | undefined {
    return this.all("objective")[0]?.text;
  }

  get counters(): Record<string, number | string> {
    return Object.fromEntries(this.all("counter").map((it) => [it.label, it.value]));
  }

  get bars(): Record<string, number> {
    return Object.fromEntries(this.all("bar").map((it) => [it.label, it.value]));
  }

  get markers(): Record<string, Point> {
    return Object.fromEntries(this.all("marker").map((it) => [it.label, it.at]));
  }

  get scoreboards(): Record<string, (string | number)[][]> {
    return Object.fromEntries(this.all("scoreboard").map((it) => [it.title, it.rows]));
  }

  get dialogue(): Of<"dialogue"> | undefined {
    return this.all("dialogue")[0];
  }

  all<Type extends Cue["type"]>(type: Type): Of<Type>[] {
    return [...this.#slots.values()].filter((cue): cue is Of<Type> => cue.type === type);
  }

  show(slot: string, cue: Cue): void {
    if (cue.type === "clear") this.#slots.delete(slot);
    else if (slot) this.#slots.set(slot, cue);
    else if (cue.type === "toast") this.toasts.push(cue.text);
    else if (cue.type === "say") this.chat.push(cue.text);
    else if (cue.type === "sound") this.sounds.push(cue.name);
    else if (cue.type === "effect") this.effects.push(cue.name);
    else if (cue.type === "message") this.messages.push({ name: cue.name, message: cue.message });
  }

  /** For a new map. */
  wipe(): void {
    this.#slots.clear();
  }
}
