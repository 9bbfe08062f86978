import type * as api from "holm/test";
import type { Point, UiEvent } from "../../../core/script/runtime/ui-events";
import { catalogue } from "./bridge";
import { readButton, readPanel } from "./test-panels";

type Of<Type> = Extract<UiEvent, { type: Type }>;

/** Keeps UI events as a page would show them. */
export class TestScreen implements api.TestScreen {
  readonly toasts: string[] = [];
  readonly chat: string[] = [];
  readonly sounds: string[] = [];
  readonly effects: string[] = [];
  readonly messages: { name: string; message: unknown }[] = [];
  readonly #slots = new Map<string, UiEvent>();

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

  get panels(): Record<string, api.TestPanel> {
    return Object.fromEntries(this.all("panel").map((it) => [it.name, readPanel(it)]));
  }

  get hotbar(): (api.TestButton | undefined)[] {
    return this.all("hotbar")[0]?.slots.map((slot) => (slot?.type === "button" ? readButton(slot) : undefined)) ?? [];
  }

  get signs(): Record<string, string | undefined> {
    return Object.fromEntries(this.all("sign").map((it) => [it.name, it.text]));
  }

  get placing(): string | undefined {
    return catalogue.kinds[this.all("placing")[0]?.kind]?.id;
  }

  all<Type extends UiEvent["type"]>(type: Type): Of<Type>[] {
    return [...this.#slots.values()].filter((uiEvent): uiEvent is Of<Type> => uiEvent.type === type);
  }

  show(slot: string, uiEvent: UiEvent): void {
    if (uiEvent.type === "clear") this.#slots.delete(slot);
    else if (slot) this.#slots.set(slot, uiEvent);
    else if (uiEvent.type === "toast") this.toasts.push(uiEvent.text);
    else if (uiEvent.type === "say") this.chat.push(uiEvent.text);
    else if (uiEvent.type === "sound") this.sounds.push(uiEvent.name);
    else if (uiEvent.type === "effect") this.effects.push(uiEvent.name);
    else if (uiEvent.type === "message") this.messages.push({ name: uiEvent.name, message: uiEvent.message });
  }

  /** Clears the screen for a new map. */
  wipe(): void {
    this.#slots.clear();
  }
}
