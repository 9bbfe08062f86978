import type { Day } from "holm";
import { number, options } from "./checks";
import { offsetOf } from "./locales";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

export function today(zone = "UTC", given?: { startsAt?: number }): Day {
  const startMs = number(options(given, "startsAt").startsAt ?? 0, "`startsAt`", 0, 24) * HOUR_MS;
  const now = Date.now();
  const local = now + offsetOf(zone, now);
  const startOf = (day: number): number => firstMomentAt(zone, day * DAY_MS + startMs);
  // Where the clocks go back over the start, the day that has begun does not end again.
  let day = Math.floor((local - startMs) / DAY_MS);
  if (startOf(day + 1) <= now) day++;
  else if (startOf(day) > now) day--;
  const date = new Date(day * DAY_MS);
  return Object.freeze({
    date: date.toISOString().slice(0, 10),
    number: day,
    weekday: date.getUTCDay() || 7,
    hour: (local % DAY_MS) / HOUR_MS,
    secondsLeft: (startOf(day + 1) - now) / 1000,
  });
}

/** When a zone's clocks first show a time. For a time that they skip, it is when they would have shown it. */
function firstMomentAt(zone: string, localMs: number): number {
  const [before, after] = [-DAY_MS, DAY_MS].map((shift) => localMs - offsetOf(zone, localMs + shift));
  const isShown = (moment: number): boolean => moment + offsetOf(zone, moment) === localMs;
  return isShown(before) || !isShown(after) ? before : after;
}
