import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { bind, keyName } from "../../controls/bindings";
import type { ActionInfo } from "../../scene";
import { changeSettings } from "../../settings";
import { t } from "../../words/words";

const COMMANDS = {
  KeyW: "Forward",
  KeyS: "Backward",
  KeyA: "Left",
  KeyD: "Right",
  ShiftLeft: "Run",
  Space: "Jump",
  KeyC: "Sink",
  KeyE: "Use",
  KeyQ: "Dash",
  KeyM: "Map",
  KeyH: "Key hints",
};
/** These keys cannot be rebound, since menus and dialogues depend on them. */
const RESERVED = /^(Escape|Tab|Enter|Meta|Control|Alt|F\d|Digit)/;

/** Moves a command to the next key that the player presses. */
export class KeyBinder {
  readonly pending = signal<{ command: string; listed: string[]; button: HTMLElement; prompt: string }>();

  /** The binder is made before the HUD is drawn, so that it hears each key before a dialogue does. */
  constructor() {
    addEventListener("keydown", (event) => this.takeKey(event), { capture: true });
    addEventListener("pointerdown", () => this.stop());
  }

  start(command: string, listed: string[], button: HTMLElement): void {
    this.pending.value = { command, listed, button, prompt: "Press a key" };
  }

  private stop(): void {
    this.pending.value = undefined;
  }

  private takeKey(event: KeyboardEvent): void {
    const pending = this.pending.value;
    if (!pending) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (RESERVED.test(event.code) && event.code !== "Escape" && event.code !== pending.command) {
      this.pending.value = { ...pending, prompt: "Try another key" };
      return;
    }
    if (event.code !== "Escape") bind(pending.command, event.code, pending.listed);
    this.stop();
    // The button gives up the focus until the key is released, or the release of Space would press it again.
    pending.button.blur();
    addEventListener("keyup", () => pending.button.focus(), { once: true });
  }
}

interface Props {
  binder: KeyBinder;
  actions: ActionInfo[];
  hasVoice: boolean;
  /** The keys that have been moved. They are a prop so that the list is drawn again when they change. */
  keys: Record<string, string>;
}

export function KeyBindings({ binder, actions, hasVoice }: Props): JSX.Element {
  const own = actions.filter(({ code }) => !code.endsWith("Click")).map(({ code, label }) => [code, label]);
  const labels: Record<string, string> = { ...COMMANDS, ...(hasVoice && { KeyV: "Talk" }), ...Object.fromEntries(own) };
  const pending = binder.pending.value;
  return (
    <details>
      <summary>{t("Keys")}</summary>
      <div id="keys">
        {Object.entries(labels).map(([command, label]) => {
          const prompt = pending?.command === command ? t(pending.prompt) : undefined;
          const key = t(keyName(command));
          return (
            <p key={command}>
              <bdi>{t(label)}</bdi>
              <button
                id={`key-${command}`}
                type="button"
                class="quiet"
                aria-label={prompt ?? `${t(label)}: ${key}`}
                onClick={({ currentTarget }) => binder.start(command, Object.keys(labels), currentTarget)}
              >
                {prompt ?? key}
              </button>
            </p>
          );
        })}
      </div>
      <button id="keys-reset" class="quiet" type="button" onClick={() => changeSettings({ keys: {} })}>
        {t("Reset keys")}
      </button>
    </details>
  );
}
