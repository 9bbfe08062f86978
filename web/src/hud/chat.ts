import type { ChatKind } from "../session";
import { element, isForElement, isolated } from "./element";

const KEPT_LINES = 100;
/** Safari ends a composition before it reports the Enter that ended it, and marks that key with this code. */
const COMPOSING_KEY_CODE = 229;

export class Chat {
  private readonly log = element("chat-log");
  private readonly input = element<HTMLInputElement>("chat-input");
  private isScrollDue = false;

  constructor(private readonly send: (text: string) => void) {
    addEventListener("keydown", (event) => this.onKey(event));
    element("touch-chat").addEventListener("click", () => this.setOpen(true));
    this.input.addEventListener("blur", () => this.setOpen(false));
  }

  /** Everything goes in as text, and in its own `bdi`, so that no name can restyle or reorder a line. */
  add(kind: ChatKind, [first, second]: string[]): void {
    const line = document.createElement("p");
    if (kind === "said") line.append(isolated(first), ": ", isolated(second));
    else if (kind === "notice") line.append(first);
    else line.append(isolated(first), ` ${kind}`);
    line.classList.toggle("aside", kind !== "said");
    this.log.append(line);
    if (this.log.childElementCount > KEPT_LINES) this.log.firstElementChild?.remove();
    this.scrollSoon();
  }

  /** Scrolling forces a layout, which a burst of lines should pay for only once. */
  private scrollSoon(): void {
    if (this.isScrollDue) return;
    this.isScrollDue = true;
    requestAnimationFrame(() => {
      this.isScrollDue = false;
      if (this.input.hidden || !this.log.matches(":hover")) this.log.scrollTop = this.log.scrollHeight;
    });
  }

  private onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE || element("hud").hidden) return;
    if (isForElement(event) && event.target !== this.input) return;
    if (event.key === "Escape") this.setOpen(false);
    if (event.key !== "Enter" || event.repeat) return;
    event.preventDefault();
    const wasOpen = !this.input.hidden;
    if (wasOpen) {
      if (this.input.value.trim()) this.send(this.input.value);
      this.input.value = "";
    }
    this.setOpen(!wasOpen);
  }

  private setOpen(isOpen: boolean): void {
    this.input.hidden = !isOpen;
    element("chat").classList.toggle("open", isOpen);
    if (isOpen) this.input.focus();
    else this.input.blur();
  }
}
