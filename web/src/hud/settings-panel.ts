import { bind, keyName } from "../controls/bindings";
import type { ActionInfo } from "../scene";
import { changeSettings, followSettings, RANGES, type Settings, settings } from "../settings";
import { LANGUAGES, t } from "../words/words";
import { element, make, words } from "./element";
import { Popover } from "./popover";

const COMMANDS = {
  KeyW: "Forward",
  KeyS: "Backward",
  KeyA: "Left",
  KeyD: "Right",
  ShiftLeft: "Run",
  Space: "Jump",
  KeyE: "Use",
  KeyQ: "Dash",
  KeyM: "Map",
};
/** These keep their meanings, or no menu could be reached and no dialogue answered. */
const RESERVED = /^(Escape|Tab|Enter|Meta|Control|Alt|F\d|Digit)/;
/** A change of these takes a new page. */
const RESTARTING = ["language", "quality"];

/** The form in `index.html`, whose fields are named as the settings are, and the list of keys. */
export class SettingsPanel {
  private readonly form = element<HTMLFormElement>("settings-form");
  private actions: ActionInfo[] = [];
  private awaited: string | undefined;

  constructor(rejoin: () => void) {
    new Popover("settings", () => this.show());
    this.form.oninput = ({ target }): void => {
      const { name, type, value, checked } = target as HTMLInputElement;
      changeSettings({ [name]: type === "checkbox" ? checked : type === "range" ? Number(value) : value });
    };
    element("settings-apply").onclick = rejoin;
    element("keys-reset").onclick = (): void => {
      changeSettings({ keys: {} });
      this.showKeys();
    };
    const atStart = RESTARTING.map((name) => settings[name as keyof Settings]).join();
    followSettings(() => {
      element("settings-apply").hidden = RESTARTING.map((name) => settings[name as keyof Settings]).join() === atStart;
      document.body.classList.toggle("still", settings.reducesMotion);
    });
    addEventListener("keydown", (event) => this.takeKey(event), { capture: true });
    addEventListener("pointerdown", () => this.awaited && this.finishBinding());
  }

  /** `languages` are those that the world is translated into. */
  use(actions: ActionInfo[], languages: string[]): void {
    this.actions = actions.filter(({ code }) => /^(Key|Digit)/.test(code));
    const nameOf = (tag: string): string => LANGUAGES[tag] ?? ownName(tag);
    const tags = [...new Set([...Object.keys(LANGUAGES), ...languages])];
    element("settings-language").replaceChildren(
      make("option", { value: "" }, t("Automatic")),
      ...tags.map((tag) => make("option", { value: tag, lang: tag }, nameOf(tag))),
    );
    this.show();
  }

  private show(): void {
    for (const field of this.form.querySelectorAll<HTMLInputElement>("[name]")) {
      const [value, range] = [settings[field.name as keyof Settings], RANGES[field.name as keyof typeof RANGES]];
      if (range) Object.assign(field, { min: range[0], max: range[1], step: 0.05 });
      Object.assign(field, typeof value === "boolean" ? { checked: value } : { value });
    }
    this.showKeys();
  }

  private showKeys(): void {
    const all = { ...COMMANDS, ...Object.fromEntries(this.actions.map(({ code, label }) => [code, label])) };
    const rows = Object.entries(all).map(([command, label]) => {
      const key = t(keyName(command));
      const button = make("button", { type: "button", id: `key-${command}`, className: "quiet" }, key);
      button.ariaLabel = `${t(label)}: ${key}`;
      button.onclick = (): void => {
        this.awaited = command;
        button.textContent = button.ariaLabel = t("Press a key");
      };
      return make("p", {}, words(label), button);
    });
    element("keys").replaceChildren(...rows);
  }

  private takeKey(event: KeyboardEvent): void {
    if (!this.awaited) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (RESERVED.test(event.code) && event.code !== "Escape" && event.code !== this.awaited) {
      const button = element(`key-${this.awaited}`);
      button.textContent = button.ariaLabel = t("Try another key");
      return;
    }
    if (event.code !== "Escape") bind(this.awaited, event.code);
    this.finishBinding();
  }

  private finishBinding(): void {
    const id = `key-${this.awaited}`;
    this.awaited = undefined;
    this.showKeys();
    // Not at once, or the release of Space would press it again.
    addEventListener("keyup", () => document.getElementById(id)?.focus(), { once: true });
  }
}

/** A language's name in itself. */
function ownName(tag: string): string {
  try {
    return new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag;
  }
}
