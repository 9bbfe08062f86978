import type * as api from "holm";
import { flag, number, options } from "./checks";
import type { Entity } from "./entity";
import { assertUnrestrained } from "./jobs";
import { ask, catalogue } from "./native";
import { Wait } from "./promises";
import { after } from "./timers";
import type { Point } from "./ui-events";

/** The glide of an entity's position or of its rotation, and whoever waits for it. */
export class Glide {
  #wait: Wait<boolean> | undefined;
  #cancelTimer: api.Cancel | undefined;

  constructor(
    private readonly entity: Entity,
    private readonly isTurn: boolean,
  ) {}

  start(to: Point, given: api.GlideOptions | undefined): Promise<boolean> {
    assertUnrestrained();
    const { seconds = 1, ease = true } = options(given, "seconds", "ease");
    const timing = { seconds: number(seconds, "`seconds`", 0, 3600), ease: flag(ease, "`ease`") };
    const ticks = ask<number>({ glide: { entity: this.entity.live(), to, isTurn: this.isTurn, ...timing } });
    this.end(false);
    // Half a tick is taken off, so that rounding cannot make the timer a tick late.
    this.#cancelTimer = after((ticks - 0.5) / catalogue.tickRate, () => this.end(true));
    this.#wait = Wait.ofHandler(false);
    return this.#wait.promise;
  }

  end(hasArrived: boolean): void {
    this.#cancelTimer?.();
    this.#wait?.succeedSoon(hasArrived, this.entity);
    this.#wait = this.#cancelTimer = undefined;
  }
}
