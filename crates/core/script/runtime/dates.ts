/** Makes the local time zone UTC, so that a script gives the same answers on every machine. */

const PARTS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
const ISO_DAY = /^([+-]\d{6}|\d{4})(-\d\d){0,2}$/;
const ISO_LOCAL_TIME = /^[+-]?\d[\d-]*T[\d:.,]+$/;
/** A zone's name, or an offset that follows a time. */
const ZONE = /(?<![a-z])(Z|UTC?|GMT|[ECMP][SD]T|[WCE]ES?T)(?![a-z])|:\d\d([.,]\d+)?\s*([AP]M\s*)?[+-]\d/i;

/** `now` gives the present, in milliseconds since 1970. */
export function useUniversalTime(now: () => number): void {
  const SystemDate = Date;
  const [prototype, systemParse] = [SystemDate.prototype, SystemDate.parse];

  function parse(given: unknown): number {
    const text = String(given);
    if (ISO_LOCAL_TIME.test(text)) return systemParse(`${text}Z`);
    return systemParse(ISO_DAY.test(text) || ZONE.test(text.replace(/\(.*\)/, "")) ? text : `${text} UTC`);
  }

  function timeOf(args: unknown[]): unknown {
    if (args.length === 0) return now();
    if (args.length > 1) return SystemDate.UTC(...(args as [number, number]));
    return typeof args[0] === "string" || args[0] instanceof String || Array.isArray(args[0])
      ? parse(args[0])
      : args[0];
  }

  const define = (name: string, value: unknown): unknown =>
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  define("getDay", prototype.getUTCDay);
  for (const verb of ["get", "set"]) {
    for (const part of PARTS) define(verb + part, Reflect.get(prototype, `${verb}UTC${part}`));
  }
  define("getTimezoneOffset", function (this: Date): number {
    return 0 * Math.abs(this.getTime());
  });
  define("getYear", function (this: Date): number {
    return this.getUTCFullYear() - 1900;
  });
  define("setYear", function (this: Date, year: number): number {
    return this.setUTCFullYear(year >= 0 && year < 100 ? 1900 + year : year);
  });
  for (const [name, format] of Object.entries(FORMATS)) {
    define(name, function (this: Date): string {
      return Number.isNaN(this.getTime()) ? "Invalid Date" : format(this);
    });
  }

  const WorldDate = new Proxy(SystemDate, {
    construct: (target, args, derived) => Reflect.construct(target, [timeOf(args)], derived),
    apply: () => new SystemDate(now()).toString(),
  });
  Object.assign(SystemDate, { now, parse });
  prototype.constructor = WorldDate;
  globalThis.Date = WorldDate;
}

/** Splits a date's UTC text, such as "Tue, 01 Jan 2030 23:00:00 GMT", into words. */
const words = (date: Date): string[] => date.toUTCString().replace(",", "").split(" ");

const FORMATS: Record<string, (date: Date) => string> = {
  toDateString: (date) => [0, 2, 1, 3].map((index) => words(date)[index]).join(" "),
  toTimeString: (date) => `${words(date)[4]} GMT+0000`,
  toString: (date: Date) => `${date.toDateString()} ${date.toTimeString()}`,
};
