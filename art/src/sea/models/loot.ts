import { times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps, shade } from "../../palette.ts";
import { Random } from "../../random.ts";
import { circle, hull, lump } from "../../shape/primitives.ts";
import { Shape } from "../../shape/shape.ts";
import { jollyRoger } from "../emblem.ts";
import { dimmed, lathe, slab, spar } from "../forms.ts";
import { barrel, crate } from "../stores.ts";

export function chest(): Model {
  const random = new Random(3);
  const { bark, iron, gold, ruby } = palette;
  const vault = (width: number, radius: number): Shape => {
    const arc = (y: number) => circle(12, radius, y).filter(({ z }) => z < 0.001);
    return hull([...arc(-width / 2), ...arc(width / 2)])
      .turn([0, 0, 90])
      .turn([90, 0, 0])
      .scale([1, 0.75, 1]);
  };
  const lid = Shape.join(
    vault(1, 0.33).paint(() => bark),
    vault(0.12, 0.355)
      .paint(() => iron)
      .move([0.36, -0.01, 0])
      .withMirror(),
  );
  const coin = lathe(6, [
    [0.06, 0, gold],
    [0.06, 0.025, palette.goldSun],
    [0, 0.025],
  ]);
  const heaps = Shape.join(
    lump([0.46, 0.17, 0.3], 18, 0.1, random).move([0, 0.5, 0.02]),
    lump([0.26, 0.12, 0.17], 10, 0.1, random).move([0.2, 0.1, 0.42]),
  ).paint(({ normal }) => shade(ramps.gold, 0.3 + 0.5 * normal.y + 0.3 * normal.x));
  const coins = times(9, (index) =>
    coin
      .turn([random.spread(20), 0, random.spread(20)])
      .move([random.spread(0.45), index < 4 ? 0.6 : 0.03, index < 4 ? 0.2 : random.between(0.42, 0.65)]),
  );
  return {
    shape: Shape.join(
      slab([1, 0.48, 0.66], [0, 0, 0], bark),
      slab([1.04, 0.08, 0.7], [0, 0.42, 0], iron),
      slab([0.12, 0.44, 0.71], [0.36, 0, 0], iron).withMirror(),
      slab([0.16, 0.2, 0.06], [0, 0.27, 0.35], gold),
      lid.move([0, 0, 0.33]).turn([-48, 0, 0]).move([0, 0.5, -0.33]),
      lump([0.08, 0.08, 0.08], 6, 0, random)
        .paint(() => ruby)
        .move([-0.2, 0.67, 0.12]),
    ),
    glows: [{ name: "Gold", shape: Shape.join(heaps, ...coins), light: dimmed(gold, 0.35) }],
  };
}

export function cargo(): Model {
  const { strawSun } = palette;
  const lashed = Shape.join(
    crate(0.72),
    slab([0.76, 0.76, 0.06], [0, 0, 0], strawSun),
    slab([0.06, 0.76, 0.76], [0, 0, 0], strawSun),
  );
  return {
    shape: Shape.join(
      lashed.move([-0.3, 0, 0]),
      lashed.scale([0.62, 0.62, 0.62]).turn([0, 25, 0]).move([-0.27, 0.73, 0]),
      barrel(0.8).move([0.42, 0, 0.05]),
    ),
  };
}

export function keg(): Model {
  const { wine, coral, cream } = palette;
  const marked = Shape.join(barrel(0.56, coral), jollyRoger(0.002).scale([0.11, 0.11, 1]).move([0, 0.28, 0.243]));
  return {
    shape: Shape.join(
      ...times(3, (index) =>
        barrel(0.54, wine)
          .move([0, 0, 0.27])
          .turn([0, 60 + index * 120, 0]),
      ),
      marked.move([0, 0.52, 0]),
      spar([0, 1.05, 0], [0.1, 1.15, 0.03], 0.02, cream, 4),
    ),
  };
}
