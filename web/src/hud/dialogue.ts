import { commandOf, keyName } from "../controls/bindings";
import type { CueOf } from "../cues";
import { t } from "../words/words";
import { element, isForElement, make, words } from "./element";

/** Somebody's words, and the player's choices. Digits choose; Escape closes, and so does E if there is no choice. */
export class Dialogue {
  private readonly box = element("dialogue");
  private open: CueOf<"dialogue"> | undefined;

  constructor(private readonly answer: (id: number, choice: number | undefined) => void) {
    // Before the game's own keys, which may use the same digits.
    addEventListener("keydown", (event) => this.onKey(event), { capture: true });
  }

  show(cue: CueOf<"dialogue"> | undefined): void {
    this.open = cue;
    this.box.hidden = !cue;
    if (!cue) return;
    const button = (key: string, text: string, choice?: number): Node =>
      make(
        "button",
        { type: "button", onclick: () => this.choose(choice) },
        make("kbd", { ariaHidden: "true" }, key),
        words(text),
      );
    const choices = cue.choices.map((text, index) => button(index < 9 ? String(index + 1) : "", text, index));
    this.box.replaceChildren(
      make("button", { type: "button", className: "close", ariaLabel: t("Close"), onclick: () => this.choose() }, "×"),
      make("h2", {}, words(cue.speaker ?? "")),
      make("p", {}, words(cue.text)),
      make("div", {}, ...(choices.length > 0 ? choices : [button(keyName("KeyE"), "OK")])),
    );
  }

  private onKey(event: KeyboardEvent): void {
    if (!this.open || event.repeat || isForElement(event)) return;
    const [choice, count] = [Number(/^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1]) - 1, this.open.choices.length];
    if (choice < count) this.choose(choice);
    else if (event.code === "Escape" || (commandOf(event.code) === "KeyE" && count === 0)) this.choose();
    else return;
    event.stopImmediatePropagation();
  }

  private choose(choice?: number): void {
    if (this.open) this.answer(this.open.id, choice);
    this.show(undefined);
  }
}
