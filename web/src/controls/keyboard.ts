import { isForElement } from "../ui/events";
import { commandOf } from "./bindings";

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
  private readonly held = new Set<string>();

  constructor(
    private readonly onChange: () => void,
    onPress: (code: string) => void,
  ) {
    addEventListener("keydown", (event) => {
      // While Meta is down, macOS reports no other key's release.
      if (event.metaKey) this.releaseAll();
      if (isForElement(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      const command = commandOf(event.code);
      if (!event.repeat && command) onPress(command);
      if (HELD_KEYS.has(command)) event.preventDefault();
      if (HELD_KEYS.has(command) && !event.repeat) {
        this.held.add(command);
        onChange();
      }
    });
    addEventListener("keyup", (event) => this.held.delete(commandOf(event.code)) && onChange());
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
    this.held.clear();
    this.onChange();
  }
}
