import type { ActionInfo } from "../scene";

/** An action that repeats does so no faster than this, whatever its cooldown. */
const LEAST_REPEAT_MS = 50;

/** The world's actions: which are held, and which are cooling down. */
export class Actions {
  /** Those that belong to other maps have no key. */
  list: ActionInfo[] = [];
  private readyAt: number[] = [];
  /** The indices of those that are held, each with its timer if it repeats. */
  private readonly held = new Map<number, number | undefined>();

  constructor(private readonly send: (index: number, isDown: boolean) => void) {}

  use(list: ActionInfo[]): void {
    for (const timer of this.held.values()) clearTimeout(timer);
    this.held.clear();
    [this.list, this.readyAt] = [list, []];
  }

  has(code: string): boolean {
    return this.list.some((action) => action.code === code);
  }

  press(code: string): void {
    const index = this.list.findIndex((action) => action.code === code);
    if (index < 0) return;
    const [{ cooldown, repeats }, now] = [this.list[index], performance.now()];
    const isReady = !(now < this.readyAt[index]);
    if (!isReady && !repeats) return;
    if (isReady) {
      this.readyAt[index] = now + cooldown * 1000;
      this.send(index, true);
    }
    clearTimeout(this.held.get(index));
    const delay = Math.max(this.readyAt[index] - now + 1, LEAST_REPEAT_MS);
    this.held.set(index, repeats ? setTimeout(() => this.press(code), delay) : undefined);
  }

  release(code: string): void {
    const index = this.list.findIndex((action) => action.code === code);
    clearTimeout(this.held.get(index));
    if (this.held.delete(index)) this.send(index, false);
  }
}

/** What each kind of input tells the controls. */
export interface InputListener {
  change(): void;
  /** Returns whether one of the world's actions is on that key. */
  press(code: string): boolean;
  release(code: string): void;
}
