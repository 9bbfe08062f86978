/** Makes the language's own clock and dice the map's, so that a map is a function of its seed and inputs. */
import { ask, native } from "./native";
import { show } from "./show";
import { after, every } from "./timers";

const SystemDate = Date;
const WorldDate = new Proxy(SystemDate, {
  construct: (target, args, derived) => Reflect.construct(target, args.length > 0 ? args : [native.date()], derived),
  apply: () => new SystemDate(native.date()).toString(),
});
SystemDate.now = native.date;
SystemDate.prototype.constructor = WorldDate;
Math.random = native.random;

const log = (...values: unknown[]): void => ask({ log: show(values) });
const clear = (cancel: unknown): void => (typeof cancel === "function" ? cancel() : undefined);

Object.assign(globalThis, {
  Date: WorldDate,
  console: { log, info: log, warn: log, error: log, debug: log },
  setTimeout: (handler: () => unknown, ms = 0) => after(ms / 1000, handler),
  setInterval: (handler: () => unknown, ms = 0) => every(ms / 1000, handler),
  clearTimeout: clear,
  clearInterval: clear,
});
