import { cyclic, type Pair } from "../maths.ts";
import type { Random } from "../random.ts";

/** SVG path data, with Y down. Those made here run clockwise, so several joined together fill as their union. */
export type Path = string;

export function oval(x: number, y: number, rx: number, ry = rx): Path {
  return `M${x - rx},${y}a${rx},${ry} 0 1 1 ${2 * rx},0a${rx},${ry} 0 1 1 ${-2 * rx},0Z`;
}

/** From its top left corner. */
export function box(x: number, y: number, width: number, height: number, radius = 0): Path {
  const [across, down] = [width - 2 * radius, height - 2 * radius];
  const corner = (dx: number, dy: number): string => `a${radius},${radius} 0 0 1 ${dx * radius},${dy * radius}`;
  return `M${x + radius},${y}h${across}${corner(1, 1)}v${down}${corner(-1, 1)}h${-across}${corner(-1, -1)}v${-down}${corner(1, -1)}Z`;
}

/** Round-topped, from the middle of its foot. */
export function arch(x: number, y: number, width: number, height: number): Path {
  const radius = width / 2;
  return `M${x - radius},${y}v${radius - height}a${radius},${radius} 0 0 1 ${width},0V${y}Z`;
}

/** A rounded box with its corners out of true, as if drawn by hand. */
export function slab(random: Random, x: number, y: number, width: number, height: number, radius = 6): Path {
  const square: Pair[] = [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
  const corners = square.map(([cx, cy]): Pair => [cx + random.spread(1.8), cy + random.spread(1.8)]);
  const towards = ([ax, ay]: Pair, [bx, by]: Pair): Pair => {
    const share = Math.min(0.5, radius / Math.hypot(bx - ax, by - ay));
    return [ax + (bx - ax) * share, ay + (by - ay) * share];
  };
  const turns = corners.map(
    (at, index) => `${towards(at, cyclic(corners, index - 1))}Q${at} ${towards(at, cyclic(corners, index + 1))}`,
  );
  return `M${turns.join("L")}Z`;
}

/** A pointed leaf from its stalk, at an angle in degrees clockwise from upright. */
export function leaf(x: number, y: number, length: number, degrees: number, girth = 0.35): Path {
  const dx = length * Math.sin((degrees * Math.PI) / 180);
  const dy = -length * Math.cos((degrees * Math.PI) / 180);
  return `M${x},${y}q${dx / 2 + dy * girth},${dy / 2 - dx * girth} ${dx},${dy}q${-dx / 2 - dy * girth},${-dy / 2 + dx * girth} ${-dx},${-dy}Z`;
}
