import type { Look } from "../controls/look";
import type { ActionInfo } from "../scene";
import { element, isolated, make } from "./element";

const MOUSE_NAMES: Record<string, string> = { Click: "Click", RightClick: "Right click" };

/** What the player can press: hints for a keyboard, and buttons for fingers. `data-code` makes an element act as that key. */
export class Buttons {
  private shown = "";
  private offered: string | undefined;

  list(actions: ActionInfo[], canDash: boolean, { isOverhead, isSideView }: Look): void {
    const all = [{ code: "Space", label: "Jump" }, ...(canDash ? [{ code: "KeyQ", label: "Dash" }] : []), ...actions];
    const shown = JSON.stringify([all, isOverhead, isSideView]);
    if (shown === this.shown) return;
    this.shown = shown;
    const hint = (key: string, text: string): Node => make("span", {}, isolated(text), make("kbd", {}, key));
    element("hints").replaceChildren(
      ...(isSideView ? [hint("A D", "Walk"), hint("S", "Drop")] : [hint("WASD", "Walk")]),
      ...(isOverhead ? [] : [hint("Mouse", "Look")]),
      hint("Shift", "Run"),
      ...all.map(({ code, label }) => hint(MOUSE_NAMES[code] ?? code.replace(/^(Key|Digit)/, ""), label)),
      hint("Enter", "Chat"),
    );
    const buttons = all.map(({ code, label }) => {
      const button = make("button", { type: "button", className: "touch" }, isolated(label));
      button.dataset.code = code;
      return button;
    });
    element("buttons").replaceChildren(...buttons, element("touch-chat"));
  }

  offer(prompt: string | undefined): void {
    if (prompt === this.offered) return;
    this.offered = prompt;
    element("prompt").hidden = prompt === undefined;
    element("prompt").replaceChildren(make("kbd", { ariaHidden: "true" }, "E"), isolated(prompt ?? ""));
  }
}
