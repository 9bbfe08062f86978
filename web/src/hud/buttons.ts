import type { Look } from "../controls/look";
import type { Gunnery } from "../gunnery";
import type { ActionInfo } from "../scene";
import { element, isolated, make } from "./element";

const MOUSE_NAMES: Record<string, string> = { Click: "Click", RightClick: "Right click" };

/** What the player can press: hints for a keyboard, and buttons for fingers. `data-code` makes an element act as that key. */
export class Buttons {
  private shown = "";
  private offered: string | undefined;

  list(
    actions: ActionInfo[],
    canDash: boolean,
    { isOverhead, isSideView }: Look,
    { isAtPost, post, carrier }: Gunnery,
  ): void {
    const onFoot = [{ code: "Space", label: "Jump" }, ...(canDash ? [{ code: "KeyQ", label: "Dash" }] : [])];
    const atPost = carrier?.guns ? [{ code: "Space", label: "Fire" }] : [];
    const all = [...(isAtPost ? atPost : onFoot), ...actions.filter((action) => action.code)];
    const shown = JSON.stringify([all, isOverhead, isSideView, isAtPost && post, element("chart").hidden]);
    if (shown === this.shown) return;
    this.shown = shown;
    element("hints").classList.remove("learnt");
    const hint = (key: string, text: string): Node => make("span", {}, isolated(text), make("kbd", {}, key));
    const walking = isSideView ? [hint("A D", "Walk"), hint("S", "Drop")] : [hint("WASD", "Walk")];
    const sailing = post === "helm" ? [hint("W S", "Sail"), hint("A D", "Rudder")] : [];
    element("hints").replaceChildren(
      ...(isAtPost ? sailing : walking),
      ...(isOverhead ? [] : [hint("Mouse", isAtPost ? "Aim" : "Look")]),
      ...(isAtPost ? [] : [hint("Shift", "Run")]),
      ...all.map(({ code, label }) => hint(MOUSE_NAMES[code] ?? code.replace(/^(Key|Digit)/, ""), label)),
      ...(element("chart").hidden || all.some((it) => it.code === "KeyM") ? [] : [hint("M", "Map")]),
      hint("Enter", "Chat"),
    );
    const buttons = all.map(({ code, label }) => {
      const button = make("button", { type: "button", className: "touch" }, isolated(label));
      button.dataset.code = code;
      return button;
    });
    element("buttons").replaceChildren(...buttons, element("touch-chat"));
  }

  /** A quiet one is always there, and keeps out of the way. */
  offer(prompt: string | undefined, isQuiet: boolean): void {
    element("prompt").classList.toggle("quiet", isQuiet);
    if (prompt === this.offered) return;
    this.offered = prompt;
    element("prompt").hidden = prompt === undefined;
    element("prompt").replaceChildren(make("kbd", { ariaHidden: "true" }, "E"), isolated(prompt ?? ""));
  }
}
