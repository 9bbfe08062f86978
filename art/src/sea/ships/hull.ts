import { type Color, Vector3 } from "three";
import { cyclic, type Pair, times } from "../../maths.ts";
import { mix, palette } from "../../palette.ts";
import { polygon } from "../../shape/primitives.ts";
import { Shape } from "../../shape/shape.ts";
import { dimmed } from "../forms.ts";

export interface Lines {
  length: number;
  beam: number;
  deck: number;
  /** How far the sides bulge past the rail, as a share of the beam. */
  belly: number;
  planks: Color;
  band: Color;
  trim: Color;
  boards: Color;
}

/** Shares of the half length and the half beam, from stern to stem. */
const STATIONS: Pair[] = [
  [-1, 0.76],
  [-0.8, 0.9],
  [-0.45, 0.99],
  [0, 1],
  [0.4, 0.99],
  [0.66, 0.88],
  [0.82, 0.64],
  [0.93, 0.33],
  [1, 0.03],
];
const BULWARK = 0.6;
const BOARDS = 5;

/** Carvel planking, bulwarks and one level deck. */
export function shipHull({ length, beam, deck, belly, planks, band, trim, boards }: Lines): Shape {
  const section = ([along, width]: Pair): Vector3[] => {
    const half = (width * beam) / 2;
    const sheer = (along > 0 ? 0.6 : 0.45) * along ** 4 * deck;
    const rail = deck + BULWARK + sheer;
    const inside = Math.max(half * (1 - belly) - 0.2, 0);
    const point = (x: number, y: number): Vector3 => {
      const rake = (along > 0 ? 0.09 : 0.035) * along ** 4 * Math.max(0, 1 - y / (deck + BULWARK));
      return new Vector3(x, y, (along * length * (1 - 2 * rake)) / 2);
    };
    return [
      point(0, -0.85 * deck),
      point(half * 0.66, -0.5 * deck),
      point(half * 0.9, 0.15 * deck),
      point(half * 0.97, 0.46 * deck + 0.3 * sheer),
      point(half, 0.78 * deck + 0.6 * sheer),
      point(half * 1.02, 0.8 * deck + 0.6 * sheer + 0.14),
      point(half * (1 - belly), rail - 0.14),
      point(half * (1 - belly) + 0.07, rail),
      point(inside, rail),
      ...times(BOARDS + 1, (board) => point(inside * (1 - board / BOARDS), deck)),
    ];
  };
  const sections = STATIONS.map(section);
  const outside = [palette.tar, mix(palette.tar, band, 0.3), dimmed(planks, 0.78), planks, trim, band, trim, trim];
  const colors = [...outside, dimmed(planks, 0.8), ...times(BOARDS, (board) => dimmed(boards, board % 2 ? 0.84 : 1))];
  const sides = times(sections.length - 1, (index) => {
    const [aft, fore] = [cyclic(sections, index), cyclic(sections, index + 1)];
    return colors.map((color, strake) =>
      polygon(
        [cyclic(aft, strake), cyclic(aft, strake + 1), cyclic(fore, strake + 1), cyclic(fore, strake)],
        dimmed(color, (index + strake) % 3 ? 1 : 0.92),
      ),
    );
  });
  const end = (edge: Vector3[], strake: number): Vector3[] => {
    const [low, high] = [cyclic(edge, strake), cyclic(edge, strake + 1)];
    return [low, low.clone().setX(0), high.clone().setX(0), high];
  };
  const ends = [cyclic(sections, 0), cyclic(sections, -1)].flatMap((edge) =>
    times(7, (strake) => {
      const corners = end(edge, strake);
      return Shape.join(
        polygon(corners, cyclic(colors, strake)),
        polygon(corners.toReversed(), cyclic(colors, strake)),
      );
    }),
  );
  return Shape.join(...sides.flat(), ...ends).withMirror();
}
