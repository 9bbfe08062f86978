/** The globals of browsers and Node that scripts and tests both have. `globals.d.ts` declares them. */
import { useUniversalTime } from "./dates";
import { useEnglish } from "./locales";
import { defineLazily } from "./pure";

/** `now` gives the present, in milliseconds since 1970. */
export function defineStandardGlobals(now: () => number, random: () => number): void {
  useUniversalTime(now);
  useEnglish();
  Math.random = random;
  defineLazily("clone", ["structuredClone"]);
  defineLazily("encoding", ["TextEncoder", "TextDecoder", "atob", "btoa", "crypto"]);
  defineLazily("url", ["URL", "URLSearchParams"]);
}
