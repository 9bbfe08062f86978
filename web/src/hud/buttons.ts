import { keyName } from "../controls/bindings";
import { padName } from "../controls/gamepad";
import type { Look } from "../controls/look";
import type { Gunnery } from "../gunnery";
import type { ActionInfo } from "../scene";
import { t } from "../words/words";
import { element, make, words } from "./element";

/** What the player can press: hints for a keyboard or a gamepad, and buttons for fingers. `data-code` makes an element act as that key. */
export class Buttons {
  private shown = "";
  private offered = "";
  private hasPad = false;

  list(
    actions: ActionInfo[],
    canDash: boolean,
    look: Look,
    { isAtPost, post, carrier }: Gunnery,
    hasPad: boolean,
  ): void {
    this.hasPad = hasPad;
    const own = actions.filter((action) => action.code);
    const onFoot = [{ code: "Space", label: "Jump" }, ...(canDash ? [{ code: "KeyQ", label: "Dash" }] : [])];
    const atPost = carrier?.guns ? [{ code: "Space", label: "Fire" }] : [];
    const all = [...(isAtPost ? atPost : onFoot), ...own];
    const hasMapKey = !element("chart").hidden && !all.some((it) => it.code === "KeyM");

    const name = (code: string): string => (hasPad ? padName(code, own) : keyName(code));
    const stick = (codes: string): string =>
      hasPad ? "Left stick" : [...codes].map((it) => keyName(`Key${it}`)).join(" ");
    const walking = look.isSideView
      ? [
          [stick("AD"), "Walk"],
          [stick("S"), "Drop"],
        ]
      : [[stick("WASD"), "Walk"]];
    const sailing =
      post === "helm"
        ? [
            [stick("WS"), "Sail"],
            [stick("AD"), "Rudder"],
          ]
        : [];
    const hints = [
      ...(isAtPost ? sailing : walking),
      ...(look.isOverhead ? [] : [[hasPad ? "Right stick" : "Mouse", isAtPost ? "Aim" : "Look"]]),
      ...(isAtPost ? [] : [[name("ShiftLeft"), "Run"]]),
      ...all.map(({ code, label }) => [name(code), label]),
      ...(hasMapKey ? [[name("KeyM"), "Map"]] : []),
      ["Enter", "Chat"],
    ];
    if (hints.join() === this.shown) return;
    this.shown = hints.join();
    element("hints").classList.remove("learnt");
    element("hints").replaceChildren(
      ...hints.map(([key, text]) => make("span", {}, words(text), make("kbd", {}, t(key)))),
    );
    const buttons = all.map(({ code, label }) => {
      const button = make("button", { type: "button", className: "touch" }, words(label));
      button.dataset.code = code;
      return button;
    });
    element("buttons").replaceChildren(...buttons, element("touch-chat"));
  }

  /** A quiet one is always there, and keeps out of the way. */
  offer(prompt: string | undefined, isQuiet: boolean): void {
    const key = this.hasPad ? padName("KeyE", []) : keyName("KeyE");
    element("prompt").classList.toggle("quiet", isQuiet);
    if (`${key} ${prompt}` === this.offered) return;
    this.offered = `${key} ${prompt}`;
    element("prompt").hidden = prompt === undefined;
    element("prompt").replaceChildren(make("kbd", { ariaHidden: "true" }, t(key)), words(prompt ?? ""));
  }
}
