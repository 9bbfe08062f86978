import type { InputListener } from "./actions";
import { commandOf } from "./bindings";
import { isForElement } from "./focus";
import { opensBrowserMenu } from "./mouse";

/** Keys are named by position, not by letter, so that the same four keys walk on AZERTY. */
const FORWARD = ["KeyW", "ArrowUp"];
const BACK = ["KeyS", "ArrowDown"];
const LEFT = ["KeyA", "ArrowLeft"];
const RIGHT = ["KeyD", "ArrowRight"];
const RUN = ["ShiftLeft", "ShiftRight"];
const CLIMB = ["Space"];
const SINK = ["KeyC"];
const HELD_KEYS = new Set([...FORWARD, ...BACK, ...LEFT, ...RIGHT, ...RUN, ...CLIMB, ...SINK]);

export class Keyboard {
  /** The commands whose keys are down, each with whether it is an action. */
  private readonly held = new Map<string, boolean>();

  constructor(private readonly listener: InputListener) {
    addEventListener("keydown", (event) => {
      // While Meta is down, macOS reports no other key's release.
      if (event.metaKey) this.releaseAll();
      if (isForElement(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      const command = commandOf(event.code);
      // A key that an action is on must not also move the focus, search the page or reload it.
      const isAction = event.repeat ? this.held.get(command) : command !== "" && listener.press(command);
      if (isAction || HELD_KEYS.has(command)) event.preventDefault();
      if (event.repeat) return;
      this.held.set(command, isAction === true);
      if (HELD_KEYS.has(command)) listener.change();
    });
    addEventListener("keyup", (event) => {
      const command = commandOf(event.code);
      if (!this.held.delete(command)) return;
      listener.release(command);
      listener.change();
    });
    addEventListener("mousedown", (event) => opensBrowserMenu(event) && this.releaseAll(), { capture: true });
    // After any of these, the page may never hear that a key was let go.
    for (const type of ["blur", "focusin", "contextmenu", "visibilitychange"]) {
      addEventListener(type, () => this.releaseAll());
    }
  }

  get forward(): number {
    return this.holds(FORWARD) - this.holds(BACK);
  }

  get right(): number {
    return this.holds(RIGHT) - this.holds(LEFT);
  }

  get lift(): number {
    return this.holds(CLIMB) - this.holds(SINK);
  }

  get isRunning(): boolean {
    return this.holds(RUN) > 0;
  }

  private holds(codes: string[]): number {
    return Number(codes.some((code) => this.held.has(code)));
  }

  private releaseAll(): void {
    for (const command of this.held.keys()) this.listener.release(command);
    this.held.clear();
    this.listener.change();
  }
}
