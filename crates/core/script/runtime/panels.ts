/** The panels and the hotbar that a player has open, and their answers to those. */
import type * as api from "holm";
import { callback, choice, flag, optional, options, refuse, text } from "./checks";
import { onWalkingOff, WALKING_OFF_METRES } from "./dialogue";
import { type Answer, type Control, Drawing } from "./elements";
import { Entity } from "./entity";
import { assertUnrestrained, soon } from "./jobs";
import { ask } from "./native";
import { spot } from "./places";
import type { Player } from "./player";
import { onUndo } from "./promises";
import { every } from "./timers";
import type { PanelPart, UiEvent } from "./ui-events";

const PLACES = ["centre", "left", "right"] as const;
const MOST_PANELS = 32;
const MOST_SLOTS = 10;
/** Live panels are drawn again this often, but no more than so many in one round. */
const REFRESH_SECONDS = 0.25;
const MOST_REFRESHED = 100;
export const HOTBAR = "hotbar";

export type Source = api.Live<api.Panel | readonly unknown[]>;

/** What every player is shown unless they have a panel of their own in that slot. */
const forEveryone = new Map<string, Source>();
/** The live panels, with the one that has waited longest for a refresh first. */
const live = new Set<OpenPanel>();
let stopRefreshing: api.Cancel | undefined;

export function slotOf(name: unknown): string {
  return `panel ${text(name, "a panel's name", 100)}`;
}

export function showEveryone(players: Iterable<Player>, slot: string, source: Source): void {
  assertUnrestrained();
  const before = forEveryone.get(slot);
  const keep = (kept: Source): unknown => (kept ? forEveryone.set(slot, kept) : forEveryone.delete(slot));
  keep(source);
  onUndo(() => forEveryone.get(slot) === source && keep(before));
  for (const player of players) player.panels.showShared(slot);
}

export class Panels {
  readonly #open = new Map<string, OpenPanel>();

  constructor(private readonly player: Player) {}

  show(slot: string, source: Source): void {
    this.#replace(slot, source ?? forEveryone.get(slot), !source);
  }

  has(slot: string): boolean {
    return this.#open.get(slot)?.isShown ?? false;
  }

  showShared(slot: string): void {
    if (this.#open.get(slot)?.isShared !== false) this.#replace(slot, forEveryone.get(slot), true);
  }

  /** Call when the player has come in. */
  greet(): void {
    for (const slot of forEveryone.keys()) soon(() => this.player.exists && this.showShared(slot));
  }

  /** Has the live panels drawn again, after the handlers that are waiting. */
  refreshSoon(): void {
    for (const panel of this.#open.values()) if (live.has(panel)) panel.drawSoon();
  }

  hear(key: number, turn: number, answer: Answer): void {
    for (const panel of this.#open.values()) {
      if (panel.has(key) && ask({ isShown: { player: this.player.live(), slot: panel.slot, key } }))
        soon(() => panel.hear(key, turn, answer));
    }
  }

  close(slot: string): void {
    this.#replace(slot, undefined, false);
  }

  forget(): void {
    for (const panel of this.#open.values()) panel.stop();
    this.#open.clear();
  }

  #replace(slot: string, source: Source, isShared: boolean): void {
    assertUnrestrained();
    const before = this.#open.get(slot);
    if (!before && source && this.#open.size >= MOST_PANELS)
      throw new RangeError(`a player can have ${MOST_PANELS} panels at most`);
    const panel = source ? new OpenPanel(this.player, slot, source, isShared, before) : undefined;
    this.#put(slot, panel);
    onUndo(() => {
      if (!this.player.exists || this.#open.get(slot) !== panel) return;
      this.#put(slot, before);
      before?.drawSoon();
    });
    if (panel) panel.draw();
    else this.player.screen.keep(slot, undefined);
  }

  #put(slot: string, panel: OpenPanel | undefined): void {
    this.#open.get(slot)?.stop();
    if (panel) this.#open.set(slot, panel.start());
    else this.#open.delete(slot);
  }
}

class OpenPanel {
  isShown = false;
  #drawing: Drawing;
  /** How many presses it has taken, and that count at the last press of each control. */
  #turn = 0;
  readonly #pressedAt: Map<number, number>;
  #isOpen = false;
  #isDue = false;
  /** The player has closed a panel that the map keeps up. It comes back after its function has given nothing. */
  #isDismissed = false;
  #near: unknown;
  #stopWatching: api.Cancel | undefined;
  #onClose: (() => unknown) | undefined;

  constructor(
    private readonly player: Player,
    readonly slot: string,
    private readonly source: Source,
    readonly isShared: boolean,
    replaced: OpenPanel | undefined,
  ) {
    this.#drawing = replaced ? replaced.#drawing : new Drawing(new Map());
    this.#turn = replaced ? replaced.#turn : 0;
    this.#pressedAt = replaced ? replaced.#pressedAt : new Map();
  }

  start(): this {
    this.#isOpen = true;
    if (typeof this.source === "function") live.add(this);
    if (live.size > 0) stopRefreshing ??= every(REFRESH_SECONDS, refreshSome);
    return this;
  }

  stop(): void {
    this.#isOpen = false;
    this.#stopWatching?.();
    this.#stopWatching = undefined;
    live.delete(this);
  }

  has(key: number): boolean {
    return this.#drawing.controls.has(key);
  }

  drawSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    soon(() => {
      this.#isDue = false;
      this.draw();
    });
  }

  draw(): void {
    if (!this.#isOpen) return;
    if (this.#near instanceof Entity && !this.#near.exists) {
      this.#close();
      return;
    }
    const given = typeof this.source === "function" ? this.source(this.player) : this.source;
    this.#isDismissed &&= Boolean(given);
    const isWithheld = this.#isDismissed || (this.slot === HOTBAR && this.isShared && this.player.isSpectator);
    const [shown, drawing] = [isWithheld ? undefined : given, new Drawing(this.#drawing.keys)];
    this.#near = undefined;
    // The function may have closed or replaced its own panel.
    if (!this.#isOpen) return;
    const describe = this.slot === HOTBAR ? this.#describeHotbar : this.#describe;
    const uiEvent = shown ? describe.call(this, shown as never, drawing) : undefined;
    if (!shown) {
      this.#stopWatching?.();
      this.#stopWatching = undefined;
    }
    this.player.screen.keep(this.slot, uiEvent);
    this.#drawing = drawing;
    this.isShown = uiEvent !== undefined;
    for (const key of this.#pressedAt.keys()) if (!drawing.controls.has(key)) this.#pressedAt.delete(key);
  }

  hear(key: number, turn: number, answer: Answer): unknown {
    // A live panel may no longer offer what was pressed.
    if (typeof this.source === "function") this.draw();
    const control = this.#isOpen ? this.#drawing.controls.get(key) : undefined;
    if (!control || (!control.repeats && turn <= (this.#pressedAt.get(key) ?? -1))) return undefined;
    this.#pressedAt.set(key, this.#turn++);
    this.drawSoon();
    this.player.panels.refreshSoon();
    return control.hear(answer);
  }

  #describe(panel: api.Panel, drawing: Drawing): UiEvent {
    const it = options(panel, "title", "items", "place", "canClose", "near", "onClose", "class");
    const place =
      PLACES[choice(it.place === ("center" as string) ? "centre" : (it.place ?? "centre"), "place", PLACES)];
    const closing: Control = { repeats: true, hear: () => this.#close() };
    this.#onClose = optional(it.onClose, callback);
    this.#near = it.near;
    if (it.near && !this.#stopWatching) {
      spot(it.near);
      this.#stopWatching = onWalkingOff(this.player, it.near, WALKING_OFF_METRES, () => this.#close());
    }
    return {
      type: "panel",
      name: this.slot.slice("panel ".length),
      title: text(it.title ?? "", "`title`", 200),
      place,
      turn: this.#turn,
      close: flag(it.canClose ?? place === "centre", "`canClose`") ? { key: drawing.add("close", closing) } : undefined,
      class: optional(it.class, (name) => text(name, "`class`", 200)),
      items: drawing.parts(it.items, "a panel's `items`"),
    };
  }

  #describeHotbar(slots: readonly unknown[], drawing: Drawing): UiEvent {
    if (!Array.isArray(slots) || slots.length > MOST_SLOTS) refuse("the hotbar", "a list of up to 10 buttons", slots);
    const slotAt = (slot: unknown, index: number): PanelPart | null => {
      const [part = null] = drawing.parts([slot], "", String(index));
      return part && part.type !== "button" ? refuse("a slot of the hotbar", "a button", slot) : part;
    };
    return { type: "hotbar", turn: this.#turn, slots: Array.from(slots, slotAt) };
  }

  #close(): unknown {
    if (this.isShared && typeof this.source === "function") {
      [this.#isDismissed, this.#near] = [true, undefined];
      this.draw();
    } else this.player.panels.close(this.slot);
    return this.#onClose?.();
  }
}

function refreshSome(): void {
  if (live.size === 0) {
    stopRefreshing?.();
    stopRefreshing = undefined;
  }
  for (let left = Math.min(live.size, MOST_REFRESHED); left > 0; left--) {
    const panel = live.values().next().value as OpenPanel;
    live.delete(panel);
    live.add(panel);
    panel.drawSoon();
  }
}
