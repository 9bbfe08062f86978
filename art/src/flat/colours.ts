import { palette } from "../palette.ts";

/** The palette as sRGB text, for SVG. */
export const C = Object.fromEntries(
  Object.entries(palette).map(([name, colour]) => [name, `#${colour.getHexString()}`]),
) as Record<keyof typeof palette, string>;

/** Mixes in sRGB, as paint seems to. */
export function blend(from: string, to: string, amount: number): string {
  const channels = [1, 3, 5].map((at) => {
    const read = (colour: string): number => Number.parseInt(colour.slice(at, at + 2), 16);
    return Math.round(read(from) + (read(to) - read(from)) * amount);
  });
  return `#${Buffer.from(channels).toString("hex")}`;
}

/** Towards plum rather than black, which keeps shadows warm. */
export const darker = (colour: string, amount = 0.2): string => blend(colour, C.dusk, amount);
export const lighter = (colour: string, amount = 0.3): string => blend(colour, C.sunlight, amount);
export const hazy = (colour: string, amount: number): string => blend(colour, C.haze, amount);
