import type { Color } from "three";
import { cyclic, type Triple, times } from "../../maths.ts";
import type { Part } from "../../model.ts";
import { palette } from "../../palette.ts";
import { Shape } from "../../shape/shape.ts";
import { jollyRoger } from "../emblem.ts";
import { dimmed, sheet } from "../forms.ts";

export interface Cloth {
  /** One colour for each upright panel. Those of `palette.tint` get the `Tint` material. */
  panels: readonly Color[];
  ragged?: boolean;
  skull?: boolean;
}

const ROWS = 4;
/** How much of each seam a ragged sail has lost. */
const TEARS = [0.05, 0.3, 0, 0.22, 0.02, 0.42, 0, 0.2];

/** `at` takes shares of the way across and down. */
function sail(name: string, origin: Triple, cloth: Cloth, at: (across: number, down: number) => Triple): Part {
  const point = (seam: number, row: number): Triple => {
    const left = cloth.ragged && row === ROWS ? 1 - 0.55 * cyclic(TEARS, seam + name.length) : 1;
    return at(seam / cloth.panels.length, (row / ROWS) * left);
  };
  const strips = cloth.panels.map((color, seam) => {
    const quads = times(ROWS, (row) =>
      sheet(
        [point(seam, row), point(seam, row + 1), point(seam + 1, row + 1), point(seam + 1, row)],
        dimmed(color, seam % 2 ? 0.92 : 1),
      ),
    );
    // Light comes through cloth, so both sides lean towards the sky.
    const shape = Shape.join(...quads).map(({ normal }) => ({ normal: normal.clone().setY(0.9).normalize() }));
    return { shape, isTinted: color === palette.tint };
  });
  const joined = (isTinted: boolean): Shape =>
    Shape.join(...strips.filter((strip) => strip.isTinted === isTinted).map(({ shape }) => shape));
  return { name, origin, shape: joined(false), tinted: cloth.panels.includes(palette.tint) ? joined(true) : undefined };
}

/** Hangs from a yard whose middle is at `top`, and bellies forwards. */
export function squareSail(name: string, top: Triple, width: number, drop: number, cloth: Cloth): Part {
  const at = (across: number, down: number): Triple => {
    const side = 2 * across - 1;
    const belly = 0.27 * drop * Math.sin(down * 2.2) * (1 - 0.45 * side ** 2);
    return [(side * width * (0.9 + 0.1 * down)) / 2, top[1] - drop * down * (0.9 + 0.1 * side ** 2), top[2] + belly];
  };
  const part = sail(name, top, cloth, at);
  if (!cloth.skull) return part;
  const size = drop * 0.36;
  const skull = jollyRoger(0.13).map(({ position, normal }) => {
    const [x, y, z] = at(0.5 + (position.x * size) / width, 0.52 - (position.y * size) / drop);
    return {
      position: position.clone().set(x, y, z - 0.03 + position.z),
      normal: normal.clone().setY(0.9).normalize(),
    };
  });
  return { ...part, shape: Shape.join(part.shape, skull) };
}

/** Hangs from a level gaff that runs aft from `top`, so it is edge-on to a camera astern. */
export function gaffSail(name: string, top: Triple, length: number, drop: number, cloth: Cloth): Part {
  return sail(name, top, cloth, (across, down) => [
    0.5 * Math.sin(across * 2.6) * Math.sin(down * 2.4),
    top[1] - drop * down,
    top[2] - across * length * (1 + 0.45 * down),
  ]);
}
