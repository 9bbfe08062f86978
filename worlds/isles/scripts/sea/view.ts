// Missions say what a screen should hold, and this sends only what has changed.
import type { Entity, Player, Vector } from "holm";

export interface View {
  objective: string;
  markers?: Record<string, Vector | Entity | undefined>;
  /** Each from 0 to 1. */
  bars?: Record<string, number>;
  counters?: Record<string, string | undefined>;
}

const BAR_COLOURS: Record<string, string> = { Hull: "#62c46a" };
const MARKER_COLOURS: Record<string, string> = {
  Repairs: "#62c46a",
  "Your ship": "#7fc8ff",
  Shipwright: "#8fd0ff",
  Salvage: "#f4ecd8",
  Strongbox: "#f4ecd8",
  Enemy: "#ff7a66",
};

/** For each thing on a screen, what it says and how to take it away. */
const screens = new Map<Player, Map<string, [string, () => void]>>();

export function show(player: Player, { objective, markers = {}, bars = {}, counters = {} }: View): void {
  const [before, now] = [screens.get(player), new Map<string, [string, () => void]>()];
  const keep = <T>(slot: string, value: T, says: string, send: (value: T | undefined) => void): void => {
    if (before?.get(slot)?.[0] !== says) send(value);
    now.set(slot, [says, () => send(undefined)]);
  };
  keep("objective", objective, objective, (it) => player.objective(it));
  for (const [label, text] of Object.entries(counters)) {
    if (text !== undefined) keep(`#${label}`, text, text, (it) => player.counter(label, it));
  }
  for (const [label, share] of Object.entries(bars)) {
    keep(`=${label}`, share, share.toFixed(2), (it) => player.bar(label, it, { colour: BAR_COLOURS[label] }));
  }
  for (const [label, at] of Object.entries(markers)) {
    if (!at || ("exists" in at && !at.exists)) continue;
    // A marker follows an entity by itself only while that is in view.
    const says = "id" in at ? `${at.id} ${at.position.map((part) => Math.round(part / 8))}` : at.join();
    keep(`@${label}`, at, says, (it) => player.marker(label, it, { colour: MARKER_COLOURS[label] }));
  }
  for (const [slot, [, takeAway]] of before ?? []) if (!now.has(slot)) takeAway();
  screens.set(player, now);
}

export function forgetScreen(player: Player): void {
  screens.delete(player);
}
