import { createHash } from "node:crypto";
import { times } from "../maths.ts";
import { darker } from "./colours.ts";
import type { Path } from "./paths.ts";

/** SVG elements. */
export type Art = string;

const idOf = (text: string): string => `i${createHash("sha1").update(text).digest("hex").slice(0, 12)}`;

export const all = (...parts: Art[]): Art => parts.join("");
export const repeat = (count: number, make: (index: number) => string): string =>
  times(Math.ceil(count), make).join("");

export function fill(path: Path, colour: string, opacity = 1): Art {
  return `<path d="${path}" fill="${colour}" fill-opacity="${opacity}"/>`;
}

export function line(path: Path, colour: string, width = 2, opacity = 1): Art {
  return `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-opacity="${opacity}" stroke-linecap="round" stroke-linejoin="round"/>`;
}

export function within(path: Path, ...parts: Art[]): Art {
  const id = idOf(path);
  return `<clipPath id="${id}"><path d="${path}"/></clipPath><g clip-path="url(#${id})">${all(...parts)}</g>`;
}

export function place(x: number, y: number, art: Art, scale = 1, degrees = 0): Art {
  return `<g transform="translate(${x} ${y}) rotate(${degrees}) scale(${scale})">${art}</g>`;
}

export const mirror = (art: Art): Art => `<g transform="scale(-1 1)">${art}</g>`;

/** Fades from one colour at the top to another at the bottom. */
export function wash(path: Path, top: string, bottom: string): Art {
  const id = idOf(top + bottom);
  return `<linearGradient id="${id}" x2="0" y2="1"><stop stop-color="${top}"/><stop offset="1" stop-color="${bottom}"/></linearGradient>${fill(path, `url(#${id})`)}`;
}

/** Lit from the upper right, which leaves a crescent of shade `depth` wide. */
export function lit(path: Path, colour: string, shade: string, depth: number): Art {
  return fill(path, shade) + within(path, place(depth * 0.8, -depth, fill(path, colour)));
}

/** A shaded shape with an outline in a deeper tone of its own colour, and any `details` kept inside it. */
export function form(path: Path, colour: string, depth = 4, ...details: Art[]): Art {
  // The outline goes underneath, so that a union has none across its middle.
  return all(
    line(path, darker(colour, 0.58), 3.6),
    depth ? lit(path, colour, darker(colour, 0.17), depth) : fill(path, colour),
    details.length ? within(path, ...details) : "",
  );
}

/** An outlined stroke, for ropes, rails and poles. */
export function rod(path: Path, colour: string, width: number): Art {
  return line(path, darker(colour, 0.58), width + 3.4) + line(path, colour, width);
}
