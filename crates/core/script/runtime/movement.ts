import type * as api from "holm";
import { flag, number, optional, options } from "./checks";
import type { MovementChanges, MovementFactors } from "./generated/calls";
import { after } from "./timers";

const FACTORS = ["speed", "acceleration", "friction", "gravity", "jump"] as const;
const MOST_MODIFIERS = 100;

/** An entity's changes to its kind's movement, and the modifiers that multiply them. */
export class MovementStack {
  #changes: Omit<MovementChanges, "factors"> = { dash: {} };
  readonly #modifiers = new Set<api.MovementFactors>();

  /** `send` does nothing once the entity is gone. */
  constructor(private readonly send: (changes: MovementChanges) => void) {}

  set(given: api.Movement | undefined): void {
    const { dash, flies, ...plain } = options(given, ...FACTORS, "airJumps", "airControl", "run", "dash", "flies");
    const parts = typeof dash === "object" ? options(dash, "speed", "seconds", "cooldown") : {};
    for (const [key, value] of Object.entries({ ...plain, ...parts }))
      optional(value, (it) => number(it, `\`${key}\``));
    const hasDash = optional(dash, Boolean);
    const changes = { ...plain, flies: optional(flies, (it) => flag(it, "`flies`")), hasDash, dash: parts };
    this.send({ ...changes, factors: product(this.#modifiers) });
    this.#changes = changes;
  }

  modify(given: api.MovementFactors, timing: { seconds?: number } | undefined): api.Cancel {
    const modifier = options(given, ...FACTORS);
    for (const key of FACTORS) optional(modifier[key], (it) => number(it, `the factor \`${key}\``, 0, 100));
    const seconds = optional(options(timing, "seconds").seconds, (it) => number(it, "`seconds`", 0));
    if (this.#modifiers.size >= MOST_MODIFIERS)
      throw new Error(`an entity has at most ${MOST_MODIFIERS} modifiers: cancel some, or give them \`seconds\``);
    this.send({ ...this.#changes, factors: product([...this.#modifiers, modifier]) });
    this.#modifiers.add(modifier);
    const cancel = (): void => {
      cancelTimer?.();
      if (this.#modifiers.delete(modifier)) this.send({ ...this.#changes, factors: product(this.#modifiers) });
    };
    const cancelTimer = optional(seconds, (it) => after(it, cancel));
    return cancel;
  }
}

function product(modifiers: Iterable<api.MovementFactors>): MovementFactors {
  const factors = { speed: 1, acceleration: 1, friction: 1, gravity: 1, jump: 1 };
  for (const modifier of modifiers) {
    for (const key of FACTORS) factors[key] = Math.min(factors[key] * (modifier[key] ?? 1), 1e9);
  }
  return factors;
}
