/** The world's format as data. `crates/content/format/src/description.rs` defines these shapes. */

export type Table = Record<string, unknown>;

interface Bounds {
  low: number;
  high: number;
}

export type ValueType =
  | { type: "flag" | "text" | "file" | "colour" | "anything" }
  | { type: "number" | "whole"; bounds: Bounds | null }
  | { type: "numbers"; bounds: Bounds; fewest: number; most: number; spreads: boolean }
  | { type: "place"; bounds: Bounds }
  | { type: "name"; of: string }
  | { type: "keyword"; words: string[] }
  | { type: "list"; of: ValueType; fewest: number }
  | { type: "named"; of: ValueType }
  | { type: "either"; options: ValueType[] }
  | { type: "table"; table: TableFormat };

export interface KeyFormat {
  name: string;
  help: string;
  valueType: ValueType;
  fallback:
    | { type: "required" }
    | { type: "value"; value: unknown; label: string | null }
    | { type: "described"; words: string };
}

export interface TableFormat {
  name: string;
  help: string;
  includes: TableFormat[];
  keys: KeyFormat[];
}

export interface Formats {
  world: TableFormat;
  map: TableFormat;
  prefab: TableFormat;
}

export function keysOf(table: TableFormat): KeyFormat[] {
  return [...table.keys, ...table.includes.flatMap(keysOf)];
}

/** Returns the table that a type is, holds or may be. */
export function tableIn(type: ValueType | undefined): TableFormat | undefined {
  if (type?.type === "table") return type.table;
  if (type?.type === "either") return type.options.map(tableIn).find(Boolean);
  return type?.type === "list" || type?.type === "named" ? tableIn(type.of) : undefined;
}

export function tableOf(parent: TableFormat, key: string): TableFormat | undefined {
  return tableIn(keysOf(parent).find((it) => it.name === key)?.valueType);
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function tableOr(value: unknown): Table {
  return isTable(value) ? value : {};
}

export function numberOr(value: unknown, usual: number): number {
  return typeof value === "number" ? value : usual;
}

export function textOr(value: unknown, usual = ""): string {
  return typeof value === "string" ? value : usual;
}

/** One number stands for all. */
export function numbersOr(value: unknown, usual: number[]): number[] {
  if (typeof value === "number") return usual.map(() => value);
  return Array.isArray(value) && value.length > 1 && value.every((it) => typeof it === "number") ? value : usual;
}

/** Help is Markdown, of which only the words are shown. */
export function plainWords(help: string): string {
  return help.replace(/\[([^\]]+)\]\([^)]+\)/g, "$1").replaceAll("`", "");
}
