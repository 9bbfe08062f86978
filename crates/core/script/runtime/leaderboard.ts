/** A score is a small document, so it changes in the handler's transaction. The database keeps the scores in order. */
import type * as api from "holm";
import { number, refuse, text } from "./checks";
import { catalogue, native } from "./native";
import { query } from "./promises";
import { type Board, boardAt, PERIODS, rankQuery, scoreKey, topQuery } from "./queries";
import type { Shape } from "./shapes";
import { SharedDocument } from "./update";

const MOST_NAME_CHARS = 100;

/** This must match `SCORE` in `schema.rs` of the data crate. */
interface Score {
  board: string;
  name: string;
  score: number;
  /** The bucket rises with the score. The database counts each bucket's scores, so a rank is a short sum. */
  bucket: number;
  /** Among equal scores, this puts the earliest first. */
  tiebreak: number;
}

const [TEXT, NUMBER]: Shape[] = [
  { type: "text", initial: "" },
  { type: "number", initial: 0 },
];
const SCORE: Shape = {
  type: "record",
  fields: { board: TEXT, name: TEXT, score: NUMBER, bucket: NUMBER, tiebreak: NUMBER },
};
const bits = new DataView(new ArrayBuffer(8));

/** A number's sign, its exponent and its first 8 bits, so there are 256 buckets between one power of two and the next. */
function bucketOf(score: number): number {
  bits.setFloat64(0, Math.abs(score));
  return (bits.getUint32(0) >>> 12) * (score < 0 ? -1 : 1) - Number(score < 0);
}

export class Leaderboard implements api.Leaderboard {
  readonly #board: Board & { keep: "best" | "latest" | "sum" };

  constructor(name: string) {
    this.#board = { name, ...catalogue.data.leaderboards[name] };
  }

  submit(who: api.Competitor, given: number): Promise<number> {
    if (typeof who !== "object" || who === null) refuse("who", "a player, or { account, name }", who);
    const name = text(who.name, "the name", MOST_NAME_CHARS).replaceAll("\0", "");
    const [score, { isLowestFirst, keep }] = [number(given, "the score"), this.#board];
    const tiebreak = isLowestFirst ? native.date() : -native.date();
    return this.#updateAll(who, (entry, board) => {
      const kept = entry.board === "" ? undefined : entry.score;
      const isBetter = kept === undefined || (isLowestFirst ? score < kept : score > kept);
      const next = keep === "sum" ? (kept ?? 0) + score : keep === "latest" || isBetter ? score : entry.score;
      if (next !== kept) Object.assign(entry, { board, score: next, bucket: bucketOf(next), tiebreak });
      entry.name = name;
      return next;
    });
  }

  remove(who: api.Competitor | string): Promise<void> {
    return this.#updateAll(who, (_, __, key) => native.erase(key));
  }

  top(count?: number, period?: api.Period): Promise<api.Ranking[]> {
    return query(topQuery(this.#board, native.date(), count, period));
  }

  rank(who: api.Competitor | string, period?: api.Period): Promise<(api.Ranking & { of: number }) | undefined> {
    return query(rankQuery(this.#board, native.date(), who, period));
  }

  /** Updates every period and returns the all-time result. All share one transaction, so they succeed or fail together. */
  #updateAll<Result>(who: unknown, change: (entry: Score, board: string, key: string) => Result): Promise<Result> {
    const [all, ...others] = PERIODS.map((period) => {
      const board = boardAt(this.#board, native.date(), { period });
      const key = scoreKey(board, who);
      return new SharedDocument(key, SCORE, this.#board.name).update((entry) => change(entry, board, key));
    });
    for (const other of others) other.catch(() => {});
    return all;
  }
}
