/** Ties JavaScript's clock and random numbers to the map's, so that a map is a function of its seed and inputs. */
import { ask, native } from "./native";
import { scheduleContinuations } from "./promises";
import { defineLazily } from "./pure";
import { show } from "./show";
import { defineStandardGlobals } from "./standard";
import { after, every } from "./timers";

defineStandardGlobals(native.date, native.random);
defineLazily("fetch", ["fetch", "Headers"]);
scheduleContinuations();

const log = (...values: unknown[]): void => ask({ log: show(values) });
const clear = (cancel: unknown): void => (typeof cancel === "function" ? cancel() : undefined);

Object.assign(globalThis, {
  console: { log, info: log, warn: log, error: log, debug: log },
  setTimeout: (handler: () => unknown, ms = 0) => after(ms / 1000, handler),
  setInterval: (handler: () => unknown, ms = 0) => every(ms / 1000, handler),
  clearTimeout: clear,
  clearInterval: clear,
});
