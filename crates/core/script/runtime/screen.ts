import type * as api from "holm";
import { choice, flag, number, optional, options, refuse, text } from "./checks";
import { Entity } from "./entity";
import { assertUnrestrained } from "./jobs";
import { catalogue, native } from "./native";
import { colour, point } from "./places";
import { fit } from "./shapes";
import type { CameraSetting, UiEvent } from "./ui-events";

const MOST_LABEL_CHARS = 100;
const MOST_UI_EVENT_CHARS = 32_000;
const MOST_PANEL_CHARS = 200_000;
const CAMERAS: CameraSetting["mode"][] = ["third_person", "first_person", "top_down", "fixed"];
const EVERYONE = -1;

/** One player's screen, or with no player the whole map's. */
export class Screen implements Omit<api.Screen, "panel" | "hotbar"> {
  constructor(private readonly player?: Entity) {}

  toast(message: string, given?: { seconds?: number }): void {
    const seconds = number(options(given, "seconds").seconds ?? 3, "`seconds`", 0.1, 600);
    this.once({ type: "toast", text: text(message, "a toast"), seconds });
  }

  say(message: string): void {
    this.once({ type: "say", text: text(message, "a line") });
  }

  objective(message: string | undefined): void {
    this.keep(
      "objective",
      optional(message, (it): UiEvent => ({ type: "objective", text: text(it, "an objective") })),
    );
  }

  counter(name: string, value: number | string | undefined): void {
    const label = labelOf(name);
    this.keep(
      `counter ${label}`,
      optional(value, (it): UiEvent => ({ type: "counter", label, value: cell(it) })),
    );
  }

  bar(name: string, level: number | undefined, given?: { max?: number; colour?: string }): void {
    const [label, { max = 1, colour: hue }] = [labelOf(name), options(given, "max", "colour")];
    const look = { label, max: number(max, "`max`", 1e-9), colour: optional(hue, colour) };
    this.keep(
      `bar ${label}`,
      optional(level, (it): UiEvent => ({ type: "bar", ...look, value: number(it, "a bar's value") })),
    );
  }

  marker(name: string, place: api.Place | undefined, given?: { colour?: string; pin?: string }): void {
    const [label, chosen] = [labelOf(name), options(given, "colour", "pin")];
    const pin = optional(chosen.pin, (it) => text(it, "a pin", 4));
    const look = { label, colour: optional(chosen.colour, colour), pin };
    const entity = place instanceof Entity ? place.id : undefined;
    this.keep(
      `marker ${label}`,
      optional(place, (it): UiEvent => ({ type: "marker", ...look, at: point(it), entity })),
    );
  }

  scoreboard(name: string, table: readonly (readonly (string | number)[])[] | undefined): void {
    const title = labelOf(name);
    const uiEvent = optional(table, (rows): UiEvent => {
      const fits =
        Array.isArray(rows) && rows.length <= 50 && rows.every((row) => Array.isArray(row) && row.length <= 8);
      if (!fits) refuse("a scoreboard's rows", "up to 50 lists of up to 8 values", rows);
      return { type: "scoreboard", title, rows: rows.map((row) => row.map(cell)) };
    });
    this.keep(`scoreboard ${title}`, uiEvent);
  }

  sign(named: string, given: api.SignChange | undefined): void {
    const name = catalogue.signs[choice(named, "sign", catalogue.signs)];
    const it = options(given, "text", "picture", "link", "colour", "background", "isPlaying");
    const link = optional(it.link, (address) => text(address, "`link`"));
    if (link && !/^https?:\/\//i.test(link)) refuse("`link`", "an address that starts with https://", link);
    const change = {
      text: optional(it.text, (words) => text(words, "`text`")),
      picture: optional(it.picture, (picture) => catalogue.pictures[choice(picture, "picture", catalogue.pictures)]),
      colour: optional(it.colour, colour),
      background: optional(it.background, colour),
      isPlaying: optional(it.isPlaying, (isPlaying) => flag(isPlaying, "`isPlaying`")),
    };
    this.keep(`sign ${name}`, given && { type: "sign", name, link, ...change });
  }

  sound(sound: string, given?: { at?: api.Place; volume?: number; pitch?: number }): void {
    const { at, volume = 1, pitch = 1 } = options(given, "at", "volume", "pitch");
    const name = catalogue.sounds[choice(sound, "sound", catalogue.sounds)];
    const levels = { volume: number(volume, "`volume`", 0, 4), pitch: number(pitch, "`pitch`", 0.1, 10) };
    this.once({ type: "sound", name, at: optional(at, point), ...levels });
  }

  effect(effect: string, at: api.Place, given?: { to?: api.Place; colour?: string }): void {
    const { to, colour: hue } = options(given, "to", "colour");
    const name = catalogue.effects[choice(effect, "effect", catalogue.effects)];
    this.once({ type: "effect", name, at: point(at), to: optional(to, point), colour: optional(hue, colour) });
  }

  camera(given: api.Camera | undefined): void {
    this.keep(
      "camera",
      optional(given, (it): UiEvent => ({ type: "camera", camera: cameraOf(it) })),
    );
  }

  send(message: string, value: unknown): void {
    const names = Object.keys(catalogue.messages);
    const name = names[choice(message, "message", names)];
    this.once({ type: "message", name, message: fit(catalogue.messages[name], value, `message ${name}`) });
  }

  /** Shows a UI event until another takes its slot. With no event, a player's slot goes back to what the whole map shows. */
  keep(slot: string, uiEvent: UiEvent | undefined): void {
    native.show(this.handle(), slot, uiEvent && encode(uiEvent));
  }

  private once(uiEvent: UiEvent): void {
    const handle = this.handle();
    if (handle === EVERYONE && "at" in uiEvent && uiEvent.at) native.show(handle, "", encode(uiEvent), uiEvent.at);
    else native.show(handle, "", encode(uiEvent));
  }

  private handle(): number {
    assertUnrestrained();
    return this.player?.live() ?? EVERYONE;
  }
}

export const mapScreen = new Screen();

const METHODS = [
  "toast",
  "say",
  "objective",
  "counter",
  "bar",
  "marker",
  "scoreboard",
  "sign",
  "sound",
  "effect",
  "camera",
  "send",
] as const;

/** Gives a class the methods of its objects' screens. */
export function lendScreen<Owner>(prototype: Owner, screenOf: (owner: Owner) => Screen): void {
  for (const name of METHODS) {
    const method = Screen.prototype[name] as (...args: unknown[]) => void;
    function value(this: Owner, a: unknown, b: unknown, c: unknown): void {
      method.call(screenOf(this), a, b, c);
    }
    Object.defineProperty(prototype, name, { value });
  }
}

function encode(uiEvent: UiEvent): string {
  const json = JSON.stringify(uiEvent);
  const most = uiEvent.type === "panel" ? MOST_PANEL_CHARS : MOST_UI_EVENT_CHARS;
  if (json.length > most) throw new RangeError(`this ${uiEvent.type} is over ${most} characters`);
  return json;
}

function labelOf(label: unknown): string {
  return text(label, "a label", MOST_LABEL_CHARS);
}

function cell(value: unknown): number | string {
  return typeof value === "number" ? number(value, "a value") : text(value, "a value", MOST_LABEL_CHARS);
}

function cameraOf(given: api.Camera): CameraSetting {
  const { mode, distance, pitch, yaw, at, lookAt, follow } = options(
    given,
    "mode",
    "distance",
    "pitch",
    "yaw",
    "at",
    "lookAt",
    "follow",
  );
  const chosen = CAMERAS[choice(mode, "camera", CAMERAS)];
  return {
    mode: chosen,
    distance: optional(distance, (it) => number(it, "`distance`", 1, 200)),
    pitch: optional(pitch, (it) => number(it, "`pitch`", 10, 90)),
    yaw: optional(yaw, (it) => number(it, "`yaw`", -360, 360)),
    at: chosen === "fixed" ? point(at) : undefined,
    lookAt: optional(lookAt, point),
    follow: optional(follow, (it) => (it instanceof Entity ? it.id : refuse("`follow`", "an entity", it))),
  };
}
