import { signal } from "@preact/signals";
import { Fragment, type JSX } from "preact";
import { commandOf, keyName } from "../../controls/bindings";
import { isForElement } from "../../controls/focus";
import type { UiEventOf } from "../../ui-events";
import { t } from "../../words/words";
import { useEvent } from "../events";

/** Somebody's words, and the player's choices. */
export class Dialogue {
  readonly open = signal<UiEventOf<"dialogue">>();

  constructor(private readonly answer: (id: number, choice: number | undefined) => void) {}

  show(uiEvent: UiEventOf<"dialogue"> | undefined): void {
    this.open.value = uiEvent;
  }

  /** Without a choice, it only closes the dialogue. */
  choose(choice?: number): void {
    if (this.open.value) this.answer(this.open.value.id, choice);
    this.show(undefined);
  }
}

/** Digits choose. Escape closes it, and so does E if there is no choice. */
export function DialogueBox({ dialogue }: { dialogue: Dialogue }): JSX.Element {
  const uiEvent = dialogue.open.value;
  const onKey = (event: KeyboardEvent): void => {
    if (!uiEvent || event.repeat || isForElement(event)) return;
    const [choice, count] = [Number(/^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1]) - 1, uiEvent.choices.length];
    if (choice < count) dialogue.choose(choice);
    else if (event.code === "Escape" || (commandOf(event.code) === "KeyE" && count === 0)) dialogue.choose();
    else return;
    event.stopImmediatePropagation();
  };
  // The dialogue hears keys before the game does, since the game's actions may use the same digits.
  useEvent(window, "keydown", onKey, { capture: true });
  return (
    <section id="dialogue" class="paper" aria-label={t("Dialogue")} aria-live="polite" hidden={!uiEvent}>
      {/* Each dialogue gets new buttons, so that a press that began in one cannot answer the next. */}
      {uiEvent && (
        <Fragment key={uiEvent.id}>
          <button type="button" class="close" aria-label={t("Close")} onClick={() => dialogue.choose()}>
            ×
          </button>
          <h2>
            <bdi>{t(uiEvent.speaker ?? "")}</bdi>
          </h2>
          <p>
            <bdi>{t(uiEvent.text)}</bdi>
          </p>
          <div>
            {uiEvent.choices.map((text, index) => (
              <Choice
                shortcut={index < 9 ? String(index + 1) : ""}
                text={text}
                onClick={() => dialogue.choose(index)}
              />
            ))}
            {uiEvent.choices.length === 0 && (
              <Choice shortcut={keyName("KeyE")} text="OK" onClick={() => dialogue.choose()} />
            )}
          </div>
        </Fragment>
      )}
    </section>
  );
}

function Choice({ shortcut, text, onClick }: { shortcut: string; text: string; onClick: () => void }): JSX.Element {
  return (
    <button type="button" onClick={onClick}>
      {/* biome-ignore lint/a11y/noAriaHiddenOnFocusable: a kbd cannot take the focus */}
      <kbd aria-hidden="true">{shortcut}</kbd>
      <bdi>{t(text)}</bdi>
    </button>
  );
}
