import { Vector3 } from "three";
import { times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { mix, palette } from "../../palette.ts";
import { loft } from "../../shape/primitives.ts";
import { Shape } from "../../shape/shape.ts";
import { jollyRoger } from "../emblem.ts";
import { type Course, dimmed, lathe, sheet, slab, spar } from "../forms.ts";
import { streamer } from "../streamer.ts";

const { bark, barkShade, coral, gold, iron, leather, soot, stone, white } = palette;

export function buoy(): Model {
  const legs = times(3, (leg) => spar([0, 0.8, 0.55], [0, 2.2, 0], 0.06, iron, 4).turn([0, leg * 120, 0]));
  return {
    shape: Shape.join(
      lathe(8, [
        [0, -0.8, soot],
        [0.8, -0.3, coral],
        [0.95, 0.25, white],
        [0.88, 0.6, coral],
        [0.62, 0.95],
        [0, 1],
      ]),
      lathe(6, [
        [0.07, 0.9, bark],
        [0.06, 3.75, gold],
        [0.15, 3.86],
        [0, 4],
      ]),
      ...legs,
    ),
    tinted: streamer(2.1, 1.3, palette.tint).move([0, 3.72, 0]),
  };
}

export function target(): Model {
  const rings = times(6, (ring): Course => [1.85 * (1 - ring / 5), 0.1, ring % 2 ? white : coral]);
  const face = lathe(16, [[1.95, 0, barkShade], [1.95, 0.1], ...rings]).turn([90, 0, 0]);
  const log = lathe(6, [
    [0, -2.5, palette.biscuit],
    [0.38, -2.5, leather],
    [0.38, 2.5, palette.biscuit],
    [0, 2.5],
  ]).turn([0, 0, 90]);
  return {
    shape: Shape.join(
      Shape.join(face, face.turn([0, 180, 0])).move([0, 2.55, 0]),
      ...times(7, (index) => log.move([index % 2 ? 0.1 : -0.1, 0.08, (index - 3) * 0.7])),
      Shape.join(
        slab([0.25, 0.16, 4.9], [2, 0.38, 0], bark),
        slab([0.22, 2.8, 0.26], [2, 0.4, 0], bark),
        ...[-2, 2].map((z) => spar([2, 0.45, z], [2, 2.6, 0], 0.09, bark, 4)),
      ).withMirror(),
    ),
  };
}

export function beacon(): Model {
  const prongs = times(8, (prong) => spar([0, 1.6, 0.42], [0, 2, 0.56], 0.05, iron, 4, 0.015).turn([0, prong * 45, 0]));
  const logs = times(4, (log) => spar([0, 1.6, 0.35], [0, 1.92, -0.1], 0.08, bark, 4).turn([0, 20 + log * 90, 0]));
  return {
    shape: Shape.join(
      lathe(6, [
        [0.5, 0, stone],
        [0.42, 0.3],
        [0.16, 0.34, bark],
        [0.13, 1.2, gold],
        [0.18, 1.24],
        [0.14, 1.34],
      ]),
      lathe(8, [
        [0.1, 1.3, iron],
        [0.4, 1.5],
        [0.48, 1.7, soot],
        [0, 1.6],
      ]),
      ...prongs,
      ...logs,
    ),
  };
}

export function flame(): Model {
  const tongue = loft(5, [
    [[0, 0, 0], 0],
    [[0, 0.1, 0], 0.22],
    [[0, 0.34, 0.02], 0.3],
    [[0.03, 0.66, -0.03], 0.18],
    [[-0.04, 0.92, 0.03], 0.09],
    [[0.03, 1.2, 0], 0],
  ]);
  const licks = times(4, (lick) =>
    tongue
      .scale([0.6, 0.55 + 0.06 * lick, 0.6])
      .turn([14, 0, 0])
      .move([0, 0.03, 0.18])
      .turn([0, lick * 90, 0]),
  );
  const shape = Shape.join(tongue, ...licks)
    .faceted()
    .paint(({ position }) => mix(palette.goldSun, palette.wine, position.y * 1.1));
  return { glows: [{ name: "Flame", shape, light: dimmed(mix(palette.lava, palette.lamplight, 0.2), 0.95) }] };
}

export function standard(): Model {
  const fold = (x: number): number => 0.1 * Math.sin(x * 2.4);
  const cloth = times(6, (panel) => {
    const [from, to] = [panel * 0.4, panel * 0.4 + 0.4];
    return sheet(
      [
        [from, 3.2, 0],
        [to, 3.2, 0],
        [to, 4.75, 0],
        [from, 4.75, 0],
      ],
      panel === 5 ? palette.wine : soot,
    );
  });
  const flag = Shape.join(...cloth, jollyRoger(0.035).scale([0.62, 0.62, 1]).move([1.05, 4, 0]))
    .map(({ position }) => ({ position: position.clone().add(new Vector3(0, -0.06 * position.x, fold(position.x))) }))
    .faceted();
  const pole = lathe(6, [
    [0.35, 0, stone],
    [0.25, 0.25],
    [0.08, 0.28, bark],
    [0.055, 4.78, gold],
    [0.12, 4.87],
    [0, 5],
  ]);
  return { shape: Shape.join(pole, flag) };
}
