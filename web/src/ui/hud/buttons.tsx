import { effect, signal } from "@preact/signals";
import type { JSX } from "preact";
import { commandOf, keyName } from "../../controls/bindings";
import { hasMoved, tapAction } from "../../controls/feedback";
import { isForElement } from "../../controls/focus";
import { padName } from "../../controls/gamepad";
import type { ActionInfo } from "../../scene";
import { t } from "../../words/words";
import { useEvent } from "../events";
import type { Chart } from "./chart";
import { builtInCommands, type Command, legend, type Situation } from "./key-legend";

/** The list of keys stays this long after the player has first moved. */
const LEARNT_MS = 10_000;
const KEYS_KEY = "KeyH";

const areKeysShown = signal(true);
let hiding: number | undefined;
/** Whether the player has shown or hidden the list themselves. */
let isChosen = false;

// The list of keys goes once the player has walked, and comes back when it changes.
effect(() => {
  clearTimeout(hiding);
  if (hasMoved.value && !isChosen) hiding = setTimeout(() => Object.assign(areKeysShown, { value: false }), LEARNT_MS);
});

function toggleKeys(): void {
  isChosen = true;
  clearTimeout(hiding);
  areKeysShown.value = !areKeysShown.value;
}

/** What the player can press. The game restates it ten times a second, so a signal is set only when it differs. */
export class Buttons {
  readonly keys = signal<string[][]>([]);
  readonly actions = signal<Command[]>([]);
  readonly prompt = signal<string>();
  readonly promptKey = signal("");
  readonly isPromptQuiet = signal(false);
  readonly hasPad = signal(false);
  private listed = "";

  constructor(private readonly chart: Chart) {}

  list(actions: ActionInfo[], situation: Situation): void {
    this.hasPad.value = situation.hasPad;
    const own = actions.filter((action) => action.code);
    const all = [...builtInCommands(situation), ...own];
    const hasMapKey = this.chart.isShown.value && !all.some((it) => it.code === "KeyM");
    const keys = legend(situation, hasMapKey ? [...all, { code: "KeyM", label: "Map" }] : all, own);
    if (keys.join() === this.listed) return;
    this.listed = keys.join();
    this.keys.value = keys;
    this.actions.value = all;
    [isChosen, hasMoved.value, areKeysShown.value] = [false, false, true];
  }

  /** A quiet prompt is one that is always on offer, so it is shown less prominently. */
  offer(prompt: string | undefined, isQuiet: boolean): void {
    this.prompt.value = prompt;
    this.promptKey.value = this.hasPad.value ? padName("KeyE", []) : keyName("KeyE");
    this.isPromptQuiet.value = isQuiet;
  }
}

export function KeyLegend({ buttons }: { buttons: Buttons }): JSX.Element {
  const hasKey = !buttons.actions.value.some(({ code }) => code === KEYS_KEY);
  useEvent(window, "keydown", (event) => {
    const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || isForElement(event));
    if (hasKey && isPlain && commandOf(event.code) === KEYS_KEY) toggleKeys();
  });
  return (
    <div id="legend">
      <p id="hints" hidden={!areKeysShown.value}>
        {buttons.keys.value.map(([key, label]) => (
          <span>
            <bdi>{t(label)}</bdi>
            <kbd>{t(key)}</kbd>
          </span>
        ))}
      </p>
      <button
        id="hints-button"
        type="button"
        aria-controls="hints"
        aria-expanded={areKeysShown.value}
        onClick={toggleKeys}
      >
        {t("Key hints")} {hasKey && <kbd>{t(keyName(KEYS_KEY))}</kbd>}
      </button>
    </div>
  );
}

/** The controls treat a press on a `data-code` as that key. The button of an action that points only chooses it for taps. */
export function TouchButtons({ buttons, onChat }: { buttons: Buttons; onChat: () => void }): JSX.Element {
  const all = buttons.actions.value;
  const hasChoice = all.filter((it) => it.points).length > 1;
  return (
    <div id="buttons">
      {all
        .filter((it) => hasChoice || !it.points)
        .map(({ code, label, points }) => (
          <button
            key={`${code} ${label}`}
            type="button"
            class="touch"
            data-code={points ? undefined : code}
            aria-pressed={points ? code === tapAction.value : undefined}
            onClick={() => points && Object.assign(tapAction, { value: code })}
          >
            <bdi>{t(label)}</bdi>
          </button>
        ))}
      <button id="touch-chat" class="touch" type="button" onClick={onChat}>
        {t("Chat")}
      </button>
    </div>
  );
}

export function Prompt({ buttons }: { buttons: Buttons }): JSX.Element {
  const prompt = buttons.prompt.value;
  return (
    <button
      id="prompt"
      type="button"
      class={buttons.isPromptQuiet.value ? "quiet" : undefined}
      data-code="KeyE"
      hidden={prompt === undefined}
    >
      {/* biome-ignore lint/a11y/noAriaHiddenOnFocusable: a kbd cannot take the focus */}
      <kbd aria-hidden="true">{t(buttons.promptKey.value)}</kbd>
      <bdi>{t(prompt ?? "")}</bdi>
    </button>
  );
}
