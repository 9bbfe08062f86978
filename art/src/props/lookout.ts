import { type Pair, times } from "../maths.ts";
import type { Collider, Model } from "../model.ts";
import { ramps } from "../palette.ts";
import { Random } from "../random.ts";
import { Shape } from "../shape/shape.ts";
import { foliage } from "./foliage.ts";
import { type Bounds, block, boxCollider, course, divide, stone, without } from "./masonry.ts";
import { pennant } from "./pennant.ts";

const FOOTING = -0.5;
const FLOOR = 2.4;
const HALF_WIDTH = 3.2;
const BACK = -3.85;
const FRONT = 0;
const RISER = 0.2;
const TREAD = 0.35;
const STAIR_WIDTH: Pair = [-1, 1];
const COURSE_HEIGHT = 0.55;
const WALL_DEPTH: Pair = [BACK, BACK + 0.6];

interface Section {
  shape: Shape;
  colliders: Collider[];
}

function platform(random: Random): Section {
  const halfDepth = (FRONT - BACK) / 2;
  /** Faces +Z, `distance` from the middle; only the outer faces of its stones are needed. */
  const facing = (halfLength: number, distance: number, stones: number): Shape => {
    const rows = divide([FOOTING, FLOOR - 0.22], 4, random).map((y, row) =>
      course([[-halfLength, halfLength], y, [distance - 0.4, distance]], stones + (row % 2), random),
    );
    return without(Shape.join(...rows), [0, 0, -1]);
  };
  const sides = times(4, (side) =>
    (side % 2 ? facing(halfDepth - 0.45, HALF_WIDTH - 0.08, 2) : facing(HALF_WIDTH - 0.08, halfDepth - 0.08, 4))
      .turn([0, side * 90, 0])
      .move([0, 0, BACK + halfDepth]),
  );
  const flagstones = divide([BACK, FRONT], 4, random).map((z, row) =>
    course([[-HALF_WIDTH, HALF_WIDTH], [FLOOR - 0.26, FLOOR + 0.015], z], 4 + (row % 2), random, {
      roughness: 0.015,
      moss: 0.15,
    }),
  );
  const core = block([
    [0.2 - HALF_WIDTH, HALF_WIDTH - 0.2],
    [FOOTING, FLOOR - 0.06],
    [BACK + 0.2, FRONT - 0.2],
  ]);
  return {
    shape: Shape.join(core, ...sides, ...flagstones),
    colliders: [
      boxCollider("platform", [
        [-HALF_WIDTH, HALF_WIDTH],
        [FOOTING, FLOOR],
        [BACK, FRONT],
      ]),
    ],
  };
}

/** The platform's edge is the last riser. */
function stairs(random: Random): Section[] {
  return times(Math.round(FLOOR / RISER) - 1, (index) => {
    const top = FLOOR - (index + 1) * RISER;
    const z: Pair = [FRONT + index * TREAD, FRONT + (index + 1) * TREAD];
    const slab = course([STAIR_WIDTH, [top - RISER - 0.03, top + 0.015], [z[0] - 0.08, z[1] + 0.03]], 2, random, {
      roughness: 0.012,
      moss: 0.12,
    });
    return {
      shape: without(slab, [0, 0, -1]),
      colliders: [boxCollider(`stair_${index + 1}`, [STAIR_WIDTH, [FOOTING, top], z])],
    };
  });
}

/** Courses that run the length of the flight, two risers high, each stopping under its step. */
function stairFooting(random: Random): Shape {
  const rows = times(6, (row) => {
    const top = row * 2 * RISER;
    const length = ((FLOOR - top) / RISER - 1) * TREAD;
    const stones = course(
      [
        [-0.15, length - 0.02],
        [row ? top - 2 * RISER : FOOTING, top],
        [-0.95, 0.95],
      ],
      Math.ceil(length / 1.1),
      random,
      { roughness: 0.02 },
    );
    const filler = stone(
      [
        [length - 2 * TREAD, length - TREAD],
        [top - 0.02, top + RISER],
        [-0.94, 0.94],
      ],
      random,
      { roughness: 0.01 },
    );
    return Shape.join(
      stones,
      block([
        [-0.2, length - 0.1],
        [FOOTING, top - 0.04],
        [-0.88, 0.88],
      ]),
      without(filler, [0, 1, 0], [0, -1, 0]).keep(() => row < 5),
    );
  });
  return Shape.join(...rows)
    .turn([0, -90, 0])
    .move([0, 0, FRONT]);
}

/** Courses along X, one span each, from the floor up. */
function ruin(spans: readonly Pair[], z: Pair, random: Random): Shape {
  const rows = spans.map((x, row) => {
    const y: Pair = [FLOOR + row * COURSE_HEIGHT - 0.02, FLOOR + (row + 1) * COURSE_HEIGHT];
    const count = Math.max(1, Math.round((x[1] - x[0]) / (row % 2 ? 1.15 : 0.8)));
    return Shape.join(...divide(x, count, random).map((piece) => stone([piece, y, z], random, { moss: 0.2 })));
  });
  return Shape.join(...rows);
}

function archWall(random: Random): Section {
  const opening = 1;
  const spring = FLOOR + 3 * COURSE_HEIGHT;
  const left: Pair[] = [
    [-3.2, -1],
    [-3.2, -1],
    [-3.2, -1],
    [-3.2, -1.3],
    [-3.2, -1.05],
    [-3.2, -0.45],
    [-3.2, -0.9],
    [-3.2, -1.9],
  ];
  const right: Pair[] = [
    [1, 3.2],
    [1, 3.2],
    [1, 2.7],
    [1.3, 2.3],
    [1.05, 1.8],
  ];
  const voussoirs = times(9, (index) => {
    const isKeystone = index === 4;
    const reach = isKeystone ? 1.75 : 1.52;
    return stone(
      [
        [-0.235, 0.235],
        [opening - 0.02, reach],
        [-0.37, 0.37],
      ],
      random,
      { roughness: 0.015 },
    )
      .map(({ position }) => ({ position: position.clone().setX((position.x * position.y) / 1.22) }))
      .turn([0, 0, (index - 4) * 20])
      .move([0, spring, BACK + 0.3]);
  });
  const solid = (name: string, x: Pair, from: number, to: number): Collider =>
    boxCollider(name, [x, [FLOOR + from * COURSE_HEIGHT, FLOOR + to * COURSE_HEIGHT], WALL_DEPTH]);
  return {
    shape: Shape.join(ruin(left, WALL_DEPTH, random), ruin(right, WALL_DEPTH, random), ...voussoirs),
    colliders: [
      solid("tall_pier", [-HALF_WIDTH, -opening], 0, 7),
      solid("broken_pier", [opening, 2.3], 0, 4.6),
      solid("broken_end", [2.3, HALF_WIDTH], 0, 2),
      solid("arch", [-opening, 1.4], 4.6, 5.7),
    ],
  };
}

/** Low runs of stone round the edge, with gaps where it has fallen. */
function parapet(random: Random): Section[] {
  const low: Pair = [FLOOR - 0.02, FLOOR + 0.5];
  const high: Pair = [FLOOR + 0.48, FLOOR + 0.92];
  const runs: Bounds[] = [
    [[-3.2, -1.15], low, [-0.5, 0]],
    [[1.15, 3.2], low, [-0.5, 0]],
    [[-3.2, -2.7], low, [-3.25, -0.5]],
    [[2.7, 3.2], low, [-1.4, -0.5]],
    [[2.7, 3.2], low, [-3.25, -2.5]],
    [[-3.2, -2.45], high, [-0.5, 0]],
    [[-1.8, -1.15], high, [-0.5, 0]],
    [[2.5, 3.2], high, [-0.5, 0]],
    [[-3.2, -2.7], high, [-3.25, -2.3]],
  ];
  return runs.map((bounds, index) => {
    const [x, y, z] = bounds;
    const pieces = (span: Pair): Pair[] => divide(span, Math.max(1, Math.round((span[1] - span[0]) / 0.9)), random);
    const stones = pieces(x).flatMap((along) =>
      pieces(z).map((across) => stone([along, y, across], random, { moss: 0.4 })),
    );
    return {
      shape: without(Shape.join(...stones), [0, -1, 0]),
      colliders: [boxCollider(`parapet_${index + 1}`, bounds)],
    };
  });
}

function overgrowth(random: Random): Shape {
  return foliage(
    [
      [[-2.7, 0.3, 0.15], [0.85, 0.85, 0.5], 14],
      [[-2.95, 1.3, -0.05], [0.5, 0.7, 0.38], 12],
      [[-1.8, 0.1, 0.2], [0.6, 0.55, 0.45], 10],
      [[2.45, 3.95, -3.55], [0.6, 0.42, 0.5], 12],
      [[2.9, 3.4, -3.45], [0.45, 0.5, 0.48], 10],
      [[3.2, 0.2, -2.6], [0.5, 0.8, 0.9], 14],
    ],
    ramps.leaf,
    random,
  );
}

export function lookout(): Model {
  const random = new Random(42);
  const sections = [platform(random), ...stairs(random), archWall(random), ...parapet(random)];
  const flag = pennant().move([-2.6, FLOOR + 8 * COURSE_HEIGHT - 0.1, BACK + 0.3]);
  return {
    shape: Shape.join(...sections.map(({ shape }) => shape), stairFooting(random), overgrowth(random), flag),
    colliders: sections.flatMap(({ colliders }) => colliders),
  };
}
