// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.
import type { Formats } from "../editor/format";

export type BuiltMap = { sceneUrl: string, cost: MapCost, };

export type FileChange = { file: string, 
/**
 * Whether it lists all of the file's things, and not only those that have changed.
 */
isWhole: boolean, things: Array<ThingState>, 
/**
 * The file's other keys, unless they are as they were.
 */
rest: Record<string, unknown> | null, 
/**
 * Why the file cannot be edited. It is then shown as it last was.
 */
error: string | null, };

/**
 * `number` counts a page's requests, so that one that is sent again after a lost connection is done only once.
 */
export type FromPage = { "type": "hello", secret: string, editor: string, } | { "type": "edit", number: number, label: string, ops: Array<Op>, } | { "type": "undo", number: number, } | { "type": "redo", number: number, } | { "type": "useExample", number: number, name: string, } | { "type": "presence", state: unknown, } | { "type": "play" } & Play;

/**
 * What a map asks of a phone. Each is an estimate, and then the most that is plenty.
 */
export type MapCost = { triangles: [number, number], drawCalls: [number, number], downloadMb: [number, number], textureMb: [number, number], };

export type Op = { "type": "set", file: string, thing: string | null, path: Array<Step>, value: unknown, } | { "type": "add", file: string, list: string, thing: string, value: Record<string, unknown>, } | { "type": "remove", file: string, thing: string, } | { "type": "write", file: string, before: string | null, text: string, } | { "type": "newRaster", file: string, kind: RasterKind, side: number, fill: number, from: string | null, } | { "type": "stroke", file: string, kind: RasterKind, runs: Array<[number, Array<number>]>, };

export type Play = { name: string, map: string, at: [number, number, number], 
/**
 * In radians.
 */
yaw: number, };

export type ProblemInfo = { file: string, line: number | null, thing: string | null, cause: string, help: string | null, isWarning: boolean, };

export type RasterKind = "heights" | "paint" | "mask";

export type Step = number | string;

/**
 * One entry of one of a file's lists. Without a value, it has been removed.
 */
export type ThingState = { id: string, list: string, value: Record<string, unknown> | null, };

export type ToPage = { "type": "welcome", 
/**
 * The number of the page's last request that has been dealt with.
 */
done: number, 
/**
 * The descriptions of `world.toml`, a map and a prefab.
 */
formats: Formats, 
/**
 * They are offered only in an empty folder.
 */
examples: Array<[string, string]>, } | { "type": "refused", why: string, } | { "type": "changed" } & FileChange | { "type": "files", files: { [key in string]: string }, } | { "type": "painted", file: string, runs: Array<[number, Array<number>]>, } | { "type": "done", number: number, error: string | null, 
/**
 * The labels of what would be undone and redone next.
 */
undo: string | null, redo: string | null, } | { "type": "presence", editor: string, state: unknown, } | { "type": "built", problems: Array<ProblemInfo>, maps: { [key in string]: BuiltMap }, };
