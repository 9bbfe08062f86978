import type { InputListener } from "./actions";

/** The HUD's buttons that have a `data-code`. A press on one counts as that key, for as long as it is held. */
export class HudButtons {
  /** The code under each pointer that is down. */
  private readonly held = new Map<number, string>();

  constructor(root: HTMLElement, listener: InputListener) {
    const lift = (pointerId: number): void => {
      const code = this.held.get(pointerId);
      if (!code) return;
      this.held.delete(pointerId);
      listener.release(code);
      listener.change();
    };
    root.addEventListener("pointerdown", (event) => {
      const code = codeOf(event);
      if (!code) return;
      this.held.set(event.pointerId, code);
      listener.press(code);
      listener.change();
    });
    // A screen reader, or Enter, clicks without a pointer.
    root.addEventListener("click", (event) => {
      const code = event.detail === 0 && codeOf(event);
      if (!code) return;
      listener.press(code);
      listener.release(code);
    });
    // A long press would otherwise open a menu, and end the hold.
    root.addEventListener("contextmenu", (event) => codeOf(event) && event.preventDefault());
    for (const type of ["pointerup", "pointercancel"] as const)
      addEventListener(type, ({ pointerId }) => lift(pointerId));
    addEventListener("blur", () => {
      for (const pointerId of this.held.keys()) lift(pointerId);
    });
  }

  get lift(): number {
    let lift = 0;
    for (const code of this.held.values()) lift += Number(code === "Space") - Number(code === "KeyC");
    return lift;
  }
}

function codeOf({ target }: Event): string | undefined {
  return target instanceof Element ? target.closest<HTMLElement>("[data-code]")?.dataset.code : undefined;
}
