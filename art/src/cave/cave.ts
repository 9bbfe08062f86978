import type { Triple } from "../maths.ts";
import type { Marker, Model } from "../model.ts";
import { palette, ramps } from "../palette.ts";
import { crag } from "../props/rocks.ts";
import { Random } from "../random.ts";
import { Shape } from "../shape/shape.ts";
import { type Cluster, crystals } from "./crystals.ts";
import { LEDGE_HEIGHT, ledge, ledgeArea } from "./ledge.ts";
import { archway, daylight, pillar } from "./pillars.ts";
import { floor, walls } from "./shell.ts";

/** All out of a jump's reach from the ledge, so that none is a step over the wall. */
const PILLARS = [
  { at: [-6, -4], radius: 1.1, height: 4.2 },
  { at: [-6.5, 6], radius: 1.4, height: 4.9 },
  { at: [2.2, 6.5], radius: 1.1, height: 4.5 },
  { at: [3.2, -0.5], radius: 0.85, height: 3.9 },
] as const;

/** Crystals and rubble have no colliders, so they keep to the feet of walls and pillars. */
const AQUA: Cluster[] = [
  [-11.7, 0, 11.6, 2.6],
  [-11.9, 0, -3, 1.7],
  [3.1, 0, -11.7, 1.7],
  [1.5, 0, 5.7, 1.2],
  [11.8, LEDGE_HEIGHT, 2, 1.5],
  [7.8, 0, 11.7, 1.8],
];
const AMETHYST: Cluster[] = [
  [-11.7, 0, -11.6, 2.4],
  [-2.5, 0, 11.9, 2],
  [-5.5, 0, 5, 1.4],
  [11.7, LEDGE_HEIGHT, 11.7, 2.3],
  [-3.1, 0, -11.7, 1.4],
  [11.7, 0, -11.6, 2],
  [-5.1, 0, -4.5, 0.9],
];
const RUBBLE: Triple[] = [
  [-11.9, 0, 3.5],
  [-7, 0, 12],
  [3, 0, 12],
  [-7, 0, -12],
  [7, 0, -12],
  [-12, 0, -7.5],
];

const GEMS: Triple[] = [
  [-1, 0.4, 2],
  [-9.3, 0.4, -7.5],
  [-9, 0.4, 9],
  [5.3, 0.4, 9.3],
  [10, LEDGE_HEIGHT + 0.4, 8],
];

const MARKERS: Marker[] = [
  { name: "spawn_player", at: [0, 0, -5] },
  { name: "portal_meadow", at: [0, 1.5, -10], scale: [1.2, 1.5, 0.5] },
  ledgeArea,
  // Numbered as Blender numbers copies.
  ...GEMS.map((at, index) => ({ name: index ? `spawn_gem.00${index}` : "spawn_gem", at })),
];

export function cave(): Model {
  const random = new Random(29);
  const pillars = PILLARS.map(({ at, radius, height }, index) =>
    pillar(`pillar_${index + 1}`, at, radius, height, random),
  );
  const sections = [floor(), walls(random), ledge(random), archway(random), ...pillars];
  const rubble = RUBBLE.map((at) =>
    crag(random.between(0.55, 0.8), random.between(0.6, 1), 4, random, ramps.cave).move(at),
  );
  return {
    shape: Shape.join(...sections.map(({ shape }) => shape), ...rubble),
    glows: [
      crystals("Aqua", palette.aqua, AQUA, random),
      crystals("Amethyst", palette.amethyst, AMETHYST, random),
      { name: "Daylight", shape: daylight(), light: palette.goldSun.clone().multiplyScalar(0.55) },
    ],
    colliders: sections.flatMap(({ colliders }) => colliders),
    markers: MARKERS,
  };
}
