/** Makes `toLocaleString` and its kin right for American English, and an error for any locale or option that they would ignore. */
import { options } from "./checks";
import { pure } from "./pure";

const ENGLISH = /^en(-US)?$/i;
const MARKS = /\p{M}/gu;

type Method = (this: never, ...args: never[]) => unknown;
type Digits = { minimumFractionDigits?: number; maximumFractionDigits?: number; useGrouping?: boolean };

export function useEnglish(): void {
  const inZone = (date: Date, locale: unknown, given?: { timeZone?: string }): Date => {
    const { timeZone = "UTC" } = check(locale, given, "timeZone");
    return new Date(date.getTime() + offsetOf(timeZone, date.getTime()));
  };
  const dateFormats = { Date: dayOf, Time: timeOf, "": (date: Date) => `${dayOf(date)}, ${timeOf(date)}` };
  for (const [part, format] of Object.entries(dateFormats)) {
    define(Date, `toLocale${part}String`, function (this: Date, locale: unknown, given?: object) {
      return Number.isNaN(this.getTime()) ? "Invalid Date" : format(inZone(this, locale, given));
    });
  }
  for (const type of [Number, BigInt]) {
    define(type, "toLocaleString", function (this: number | bigint, locale: unknown, given?: Digits) {
      const known = ["minimumFractionDigits", "maximumFractionDigits", "useGrouping"] as const;
      return formatNumber(this.valueOf(), check(locale, given, ...known));
    });
  }
  for (const type of [Array, Object.getPrototypeOf(Uint8Array)]) {
    define(type, "toLocaleString", function (this: number[], locale?: string, given?: object) {
      return Array.from(this, (item) => item?.toLocaleString(locale, given) ?? "").join();
    });
  }
  for (const side of ["Lower", "Upper"] as const) {
    define(String, `toLocale${side}Case`, function (this: string, locale: unknown) {
      check(locale, undefined);
      return String(this)[`to${side}Case`]();
    });
  }
  define(String, "localeCompare", function (this: string, other: unknown, locale: unknown, given?: object) {
    check(locale, given);
    return compare(String(this), String(other));
  });
}

/** How many milliseconds a zone's clocks are ahead of UTC at a date. */
export function offsetOf(zone: unknown, dateMs: number): number {
  const seconds = pure.zoneOffset(String(zone).trim().replaceAll(" ", "_").toWellFormed(), dateMs);
  if (seconds === undefined)
    throw new RangeError(`there is no time zone \`${zone}\`: write one such as "Europe/Paris"`);
  return seconds * 1000;
}

function define({ prototype }: { prototype: object }, name: string, value: Method): void {
  Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
}

function check<T extends object>(locale: unknown, given: T | undefined, ...known: (keyof T & string)[]): Partial<T> {
  const [first = "en"] = [locale].flat();
  if (!ENGLISH.test(String(first))) {
    throw new RangeError(
      `the server has no locale \`${first}\`, only en-US: pages format the numbers in counters for themselves`,
    );
  }
  return options(given, ...known);
}

function dayOf(date: Date): string {
  return `${date.getUTCMonth() + 1}/${date.getUTCDate()}/${date.getUTCFullYear()}`;
}

function timeOf(date: Date): string {
  const hours = date.getUTCHours();
  return `${hours % 12 || 12}${date.toISOString().slice(-11, -5)} ${hours < 12 ? "AM" : "PM"}`;
}

function formatNumber(value: number | bigint, digits: Digits): string {
  const { minimumFractionDigits: least = 0, useGrouping = true } = digits;
  const { maximumFractionDigits: most = Math.max(least, 3) } = digits;
  if (!(least >= 0 && least <= most && most <= 100)) throw new RangeError("the fraction's digits are out of range");
  const [sign, size] = value < 0 || Object.is(value, -0) ? ["-", -value] : ["", value];
  if (typeof size === "number" && !Number.isFinite(size)) return Number.isNaN(size) ? "NaN" : `${sign}∞`;
  // It is rounded from the shortest decimal that stands for the number, so 1.005 becomes 1.01.
  const [mantissa, exponent = 0] = String(size).split("e");
  const [before, after = ""] = mantissa.split(".");
  const shift = Number(exponent) - after.length + most + 1;
  const scaled = BigInt(before + after) * 10n ** BigInt(Math.max(shift, 0));
  const rounded = String((scaled / 10n ** BigInt(Math.max(-shift, 0)) + 5n) / 10n).padStart(most + 1, "0");
  const whole = rounded.slice(0, rounded.length - most);
  const fraction = rounded.slice(whole.length).replace(/0+$/, "").padEnd(least, "0");
  return sign + (useGrouping ? whole.replace(/\B(?=(\d{3})+$)/g, ",") : whole) + (fraction && `.${fraction}`);
}

/** As in a dictionary: by letters, then by accents, and then with lower case first. */
function compare(first: string, second: string): number {
  const [a, b] = [first.normalize("NFD"), second.normalize("NFD")];
  const order = (left: string, right: string): number => Number(left > right) - Number(left < right);
  const [lowA, lowB] = [a.toLowerCase(), b.toLowerCase()];
  return order(lowA.replace(MARKS, ""), lowB.replace(MARKS, "")) || order(lowA, lowB) || order(b, a);
}
