import { cyclic, times } from "../../maths.ts";
import { mix, palette, type Ramp, ramps, shade } from "../../palette.ts";
import type { Random } from "../../random.ts";
import { cushion } from "../../shape/primitives.ts";
import { Shape } from "../../shape/shape.ts";
import { type Course, lathe, slab } from "../forms.ts";
import { pane } from "./buildings.ts";
import { bottomless, bulk, type Scenery, trunk } from "./scenery.ts";

const mossy: Ramp = [palette.leafShade, mix(palette.moss, palette.stone, 0.55), palette.stoneSun];

/** A gun's platform, with its origin at sea level. */
export function bastion(top: number, ramp: Ramp): Scenery {
  const shape = lathe(8, [
    [4, -3, ramp[0]],
    [3.2, top - 2.6, palette.stoneShade],
    [3.1, top - 0.9, palette.stone],
    [3.4, top - 0.6],
    [3.4, top, palette.stoneSun],
    [2.7, top, palette.stone],
    [0, top],
  ]);
  return {
    shape,
    solid: lathe(6, [
      [4, -3],
      [3.4, top],
      [0, top],
    ]),
    radius: 4,
  };
}

/** `decay` is how many metres the far side has lost. */
export function tower(radius: number, height: number, decay: number, ramp: Ramp, random: Random): Scenery {
  const courses = times(
    5,
    (row): Course => [
      radius * (1.12 - 0.03 * row),
      row ? (row * (height - 2)) / 5 : -4,
      shade(ramp, 0.35 + 0.08 * row + 0.12 * (row % 2)),
    ],
  );
  const body = lathe(8, [
    ...courses,
    [radius, height - 2, ramp[2]],
    [radius * 1.15, height - 1.2],
    [radius * 1.15, height],
    [radius * 0.85, height, ramp[0]],
    [0, height - 2],
  ]);
  const merlons = times(8, (side) =>
    bottomless(slab([radius * 0.5, 1.6, 1], [0, height - 0.2, radius * 0.94], ramp[2])).turn([0, 22.5 + side * 45, 0]),
  );
  const slits = times(4, (side) =>
    pane(0.7, 2, [0, height * (side % 2 ? 0.3 : 0.5), radius * 1.03], palette.ink).turn([0, 22.5 + side * 90, 0]),
  );
  const shape = Shape.join(body, ...merlons.filter(() => random.next() > decay / 10), ...slits).map(({ position }) => {
    const lost =
      decay *
      Math.max(0, 0.35 - position.z / radius) *
      (1 + 0.7 * Math.sin((4 * position.x) / radius)) *
      Math.max(0, position.y / height) ** 2;
    return { position: position.clone().setY(position.y - 0.6 * lost) };
  });
  return {
    shape,
    solid: lathe(8, [
      [radius * 1.12, -4],
      [radius, height - decay / 2],
    ]),
    radius: radius + 1.5,
  };
}

/** A wall along X, of bays that have fallen to different heights. */
export function rampart(length: number, heights: readonly number[], ramp: Ramp, random: Random): Scenery {
  const width = length / heights.length;
  const bays = heights.map((height, bay) => {
    const x = (bay + 0.5) * width - length / 2;
    const color = shade(ramp, random.between(0.4, 0.7));
    const merlon = height > 4 ? [slab([width / 2, 1.2, 2.2], [x, height, 0], ramp[2])] : [];
    return bottomless(Shape.join(slab([width, height + 3, 2], [x, -3, 0], color), ...merlon));
  });
  const solids = heights.map((height, bay) => bulk([width, height, 2]).move([(bay + 0.5) * width - length / 2, 0, 0]));
  return { shape: Shape.join(...bays), solid: Shape.join(...solids), radius: 4 };
}

export function column(random: Random): Scenery {
  const height = random.between(2.5, 6);
  const shape = lathe(6, [
    [1.1, -1],
    [1.1, 0.5],
    [0.75, 0.6],
    [0.7, height],
    [0, height + 0.3],
  ]);
  return {
    shape: shape.paint(({ position }) => shade(mossy, 0.35 + position.y / 9)),
    solid: trunk(0.75, height),
    radius: 1.5,
  };
}

/** A carved head, 7 m tall, with lit eyes. */
export function idol(): Scenery {
  const carved = Shape.join(
    cushion([3.6, 7, 3.2], 0.5).move([0, 2.5, 0]),
    slab([3.7, 0.6, 1], [0, 4.3, 1.4], palette.white),
    slab([0.9, 1.8, 0.9], [0, 2.5, 1.7], palette.white),
    slab([0.6, 2.4, 0.9], [2, 2.2, 0], palette.white).withMirror(),
  ).paint(({ position }) => shade(mossy, 0.3 + position.y / 11));
  const hat = lathe(6, [
    [1.5, 5.9, palette.rust],
    [2, 7.1],
    [0, 7.1],
  ]);
  const shape = Shape.join(carved, hat, pane(2, 0.5, [0, 1.3, 1.65], palette.ink));
  return {
    shape,
    solid: bulk([3.6, 6, 3.2]),
    glow: pane(0.75, 0.5, [0.95, 3.6, 1.65], palette.white).withMirror(),
    radius: 3.5,
  };
}

/** A stepped pyramid 30 m across, with a shrine on top. */
export function ziggurat(): Scenery {
  const steps = times(5, (step): Course[] => [
    [21 - step * 3.3, step ? step * 4.2 : -4, shade(mossy, 0.4 + 0.07 * step)],
    [19.8 - step * 3.3, step * 4.2 + 3.4, ramps.stone[2]],
    [20.2 - step * 3.3, step * 4.2 + 4.2, palette.moss],
  ]).flat();
  const stairs = times(14, (step) =>
    bottomless(slab([4, 1.5, 3], [0, step * 1.5, 14.6 - step * 0.81], cyclic(ramps.stone, 1 + (step % 2)))),
  );
  const shape = Shape.join(
    lathe(4, [...steps, [0, 21]]).turn([0, 45, 0]),
    ...stairs,
    slab([6, 4.5, 6], [0, 21, 0], palette.stone),
    lathe(4, [
      [0, 25.5, palette.rust],
      [5.6, 25.5],
      [4.4, 27, palette.gold],
      [1.6, 27],
      [0, 30],
    ]).turn([0, 45, 0]),
  );
  const glow = Shape.join(...times(4, (side) => pane(2, 3, [0, 21.2, 3.06], palette.white).turn([0, side * 90, 0])));
  return {
    shape,
    glow,
    solid: lathe(4, [
      [24, -4],
      [6.5, 21],
      [0, 27],
    ]).turn([0, 45, 0]),
    radius: 19,
  };
}
