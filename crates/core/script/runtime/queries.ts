/** The keys of documents, and the reads of those that a map does not hold. Tests ask the same questions as scripts. */
import type * as api from "holm";
import { choice, number, optional, options, refuse, text } from "./checks";
import type { Query } from "./generated/calls";
import { MOST_KEY_CHARS } from "./shapes";

export const PERIODS = ["all", "day", "week"] as const;
const USUAL_PAGE = 100;
const MOST_PAGE = 1000;
const DAY_MS = 86_400_000;
/** The first of January 1970 was a Thursday, and a week starts on Monday. */
const DAYS_SINCE_MONDAY_IN_1970 = 3;

export type { Query };

export interface Board {
  name: string;
  isLowestFirst: boolean;
}

export function playerKey(account: unknown): string {
  if (typeof account !== "string") refuse("the account", "a player's `account`, which is text", account);
  return `player ${keyOf(account, "the account")}`;
}

export function entryKey(collection: string, key: unknown): string {
  return `entry ${collection.toLowerCase()}/${keyOf(key, `a key of ${collection}`)}`;
}

/** `board` is one that `boardAt` has given. */
export function scoreKey(board: string, who: unknown): string {
  const account = typeof who === "object" && who !== null ? (who as api.Competitor).account : who;
  if (typeof account !== "string") refuse("who", "a player or an account", who);
  return `score ${board}/${keyOf(account, "the account")}`;
}

/** The name of a leaderboard for one period, such as `laps/week 2029-12-31`. */
export function boardAt({ name }: Board, nowMs: number, given: api.Period | undefined): string {
  const { period: named = "all", ago = 0 } = options(given, "period", "ago");
  const [period, today] = [PERIODS[choice(named, "period", PERIODS)], Math.floor(nowMs / DAY_MS)];
  const back = Math.floor(number(ago, "`ago`", 0, period === "all" ? 0 : 10_000));
  const day = period === "day" ? today - back : today - ((today + DAYS_SINCE_MONDAY_IN_1970) % 7) - 7 * back;
  const date = period === "all" ? "" : ` ${new Date(day * DAY_MS).toISOString().slice(0, 10)}`;
  return `${name.toLowerCase()}/${period}${date}`;
}

export function listQuery(collection: string, given: api.ListOptions | undefined): Query {
  const { prefix = "", after, limit = USUAL_PAGE } = options(given, "prefix", "after", "limit");
  const range = { prefix: keyOf(prefix, "`prefix`"), after: optional(after, (it) => keyOf(it, "`after`")) };
  return { list: { collection: collection.toLowerCase(), ...range, limit: pageSize(limit, "`limit`") } };
}

export function topQuery(
  board: Board,
  nowMs: number,
  count: number | undefined,
  period: api.Period | undefined,
): Query {
  const limit = pageSize(count ?? 10, "the count");
  return { top: { board: boardAt(board, nowMs, period), isLowestFirst: board.isLowestFirst, limit } };
}

export function rankQuery(board: Board, nowMs: number, who: unknown, period: api.Period | undefined): Query {
  return { rank: { key: scoreKey(boardAt(board, nowMs, period), who), isLowestFirst: board.isLowestFirst } };
}

/** A database cannot compare text that holds a NUL. */
function keyOf(key: unknown, what: string): string {
  const checked = text(key, what, MOST_KEY_CHARS);
  return checked.includes("\0") ? refuse(what, "text without a NUL character", key) : checked;
}

function pageSize(given: unknown, what: string): number {
  return Math.floor(number(given, what, 1, MOST_PAGE));
}
