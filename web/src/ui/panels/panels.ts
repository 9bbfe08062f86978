import { signal } from "@preact/signals";
import type { UiEventOf } from "../../ui-events";

/** Two presses this near in time and place are a double click. Safari does not count taps in `detail`. */
const DOUBLE = { ms: 400, pixels: 24 };

export type Press = (key: number, turn: number, numbers: Float64Array, text: string) => void;

/** The panels and the hotbar that scripts have opened, and the player's answers to them. */
export class Panels {
  /** The panels by slot, in the order in which they came. */
  readonly open = signal<ReadonlyMap<string, UiEventOf<"panel">>>(new Map());
  readonly hotbar = signal<UiEventOf<"hotbar">>();
  private last = { at: Number.NEGATIVE_INFINITY, x: 0, y: 0 };

  constructor(private readonly press: Press) {}

  get hasCentre(): boolean {
    return [...this.open.value.values()].some(({ place }) => place === "centre");
  }

  show(slot: string, uiEvent: UiEventOf<"panel" | "hotbar">): void {
    if (uiEvent.type === "hotbar") this.hotbar.value = uiEvent;
    else {
      if (uiEvent.place === "centre" && !this.open.value.has(slot)) document.exitPointerLock?.();
      this.open.value = new Map(this.open.value).set(slot, uiEvent);
    }
  }

  clear(slot: string): void {
    if (slot === "hotbar") this.hotbar.value = undefined;
    else if (this.open.value.has(slot)) this.open.value = new Map([...this.open.value].filter(([it]) => it !== slot));
  }

  clearAll(): void {
    [this.open.value, this.hotbar.value] = [new Map(), undefined];
  }

  answer(key: number, turn: number, value?: number | string): void {
    this.press(
      key,
      turn,
      Float64Array.from(typeof value === "number" ? [value] : []),
      typeof value === "string" ? value : "",
    );
  }

  /** The first click may put another button under the pointer, so it makes no difference which button the second is on. */
  isSecondClick({ detail, timeStamp: at, clientX: x, clientY: y }: MouseEvent): boolean {
    const { last } = this;
    this.last = { at, x, y };
    return (
      detail >= 2 || (detail === 1 && at - last.at < DOUBLE.ms && Math.hypot(x - last.x, y - last.y) < DOUBLE.pixels)
    );
  }
}
