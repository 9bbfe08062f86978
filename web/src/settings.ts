import { Slot, withStorage } from "./storage";

const SAVED = new Slot("localStorage", "settings");

const DEFAULTS = {
  /** An empty string means the browser's language. */
  language: "",
  quality: "auto",
  /** A share of the map's view distance. */
  viewDistance: 1,
  effectsVolume: 0.8,
  ambienceVolume: 0.8,
  voiceVolume: 1,
  /** The volumes that have been set for single speakers. */
  voiceVolumes: {} as Record<string, number>,
  /** The device's id. An empty string means the browser's choice. */
  microphone: "",
  pushesToTalk: false,
  cleansVoice: true,
  sensitivity: 1,
  invertsLook: false,
  reducesMotion: matchMedia("(prefers-reduced-motion: reduce)").matches,
  /** For each command that has been moved, the key that it is now on. A command is named by its usual key's code. */
  keys: {} as Record<string, string>,
};
export const RANGES = { viewDistance: [0.3, 1], effectsVolume: [0, 1], ambienceVolume: [0, 1], sensitivity: [0.2, 3] };

export type Settings = typeof DEFAULTS;

/** Only what the player has changed is kept, so the rest follows the browser. */
const changes: Partial<Settings> = Object.fromEntries(
  Object.entries(withStorage(() => JSON.parse(SAVED.get() ?? "{}")) ?? {}).filter(
    ([name, value]) => value !== null && typeof value === typeof DEFAULTS[name as keyof Settings],
  ),
);
const listeners: (() => void)[] = [];

/** The player's settings, for this world in this browser. */
export const settings: Readonly<Settings> = { ...DEFAULTS, ...changes };

export function changeSettings(more: Partial<Settings>): void {
  Object.assign(settings, Object.assign(changes, more));
  SAVED.set(JSON.stringify(changes));
  for (const listener of listeners) listener();
}

/** Calls the listener now, and after each change. */
export function followSettings(listener: () => void): void {
  listeners.push(listener);
  listener();
}
