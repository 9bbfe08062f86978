import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useActionKeys } from "../../controls/bindings";
import type { ActionInfo, SceneInfo } from "../../scene";
import { changeSettings, followSettings, RANGES, type Settings, settings } from "../../settings";
import { LANGUAGES, t } from "../../words/words";
import { KeyBinder, KeyBindings } from "./key-bindings";
import { Popover, PopoverButton, PopoverPanel } from "./popover";

const SLIDERS: [name: keyof typeof RANGES, label: string][] = [
  ["viewDistance", "View distance"],
  ["effectsVolume", "Sound effects"],
  ["ambienceVolume", "Ambience"],
  ["sensitivity", "Look sensitivity"],
];
const CHECKBOXES = [
  ["invertsLook", "Invert up and down"],
  ["reducesMotion", "Reduce motion"],
] as const;

/** The state of the settings menu. */
export class SettingsMenu {
  readonly popover = new Popover("settings");
  readonly binder = new KeyBinder();
  readonly values = signal<Settings>({ ...settings });
  readonly actions = signal<ActionInfo[]>([]);
  readonly worldLanguages = signal<string[]>([]);
  readonly hasVoice = signal(false);
  private readonly atStart = this.values.value;

  constructor(readonly rejoin: () => void) {
    followSettings(() => {
      this.values.value = { ...settings };
      document.body.classList.toggle("still", settings.reducesMotion);
    });
  }

  /** The language and the quality take effect only in a new page. */
  get needsReload(): boolean {
    const { language, quality } = this.values.value;
    return language !== this.atStart.language || quality !== this.atStart.quality;
  }

  use({ actions, translations, hasVoice }: SceneInfo): void {
    this.actions.value = actions;
    useActionKeys(actions.map(({ code }) => code));
    this.worldLanguages.value = Object.keys(translations);
    this.hasVoice.value = hasVoice;
  }
}

export function SettingsButton({ menu }: { menu: SettingsMenu }): JSX.Element {
  return (
    <PopoverButton state={menu.popover} aria-label={t("Settings")} title={t("Settings")}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <circle cx="10" cy="10" r="7.4" stroke-width="3.6" stroke-dasharray="2.9" />
        <circle cx="10" cy="10" r="4.6" stroke-width="3" />
      </svg>
    </PopoverButton>
  );
}

export function SettingsPanel({ menu }: { menu: SettingsMenu }): JSX.Element {
  const values = menu.values.value;
  const languages = [...new Set([...Object.keys(LANGUAGES), ...menu.worldLanguages.value])];
  return (
    <PopoverPanel state={menu.popover} label={t("Settings")}>
      <h2>{t("Settings")}</h2>
      <form id="settings-form" class="fields" onInput={changeSetting}>
        <label>
          {t("Language")}
          <select id="settings-language" name="language" value={values.language}>
            <option value="">{t("Automatic")}</option>
            {languages.map((tag) => (
              <option key={tag} value={tag} lang={tag}>
                {LANGUAGES[tag] ?? ownName(tag)}
              </option>
            ))}
          </select>
        </label>
        <label>
          {t("Quality")}
          <select name="quality" value={values.quality}>
            <option value="auto">{t("Automatic")}</option>
            <option value="high">{t("High")}</option>
            <option value="low">{t("Low")}</option>
          </select>
        </label>
        <button id="settings-apply" type="button" hidden={!menu.needsReload} onClick={menu.rejoin}>
          {t("Reload to apply")}
        </button>
        {SLIDERS.map(([name, label]) => (
          <label key={name}>
            {t(label)}
            <input
              name={name}
              type="range"
              min={RANGES[name][0]}
              max={RANGES[name][1]}
              step={0.05}
              value={values[name]}
            />
          </label>
        ))}
        {CHECKBOXES.map(([name, label]) => (
          <label key={name}>
            {t(label)}
            <input name={name} type="checkbox" checked={values[name]} />
          </label>
        ))}
      </form>
      <KeyBindings
        binder={menu.binder}
        actions={menu.actions.value}
        hasVoice={menu.hasVoice.value}
        keys={values.keys}
      />
    </PopoverPanel>
  );
}

/** Each field has the name of its setting. */
function changeSetting({ target }: Event): void {
  const { name, type, value, checked } = target as HTMLInputElement;
  changeSettings({ [name]: type === "checkbox" ? checked : type === "range" ? Number(value) : value });
}

/** Returns a language's name in that language. */
function ownName(tag: string): string {
  try {
    return new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag;
  }
}
