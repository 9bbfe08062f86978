import type { Color } from "three";
import { type Triple, times, vector } from "../../maths.ts";
import { palette } from "../../palette.ts";
import { hull, polygon } from "../../shape/primitives.ts";
import { Shape } from "../../shape/shape.ts";
import { type Course, dimmed, lathe, slab, spar } from "../forms.ts";
import { bulk, type Scenery, together } from "./scenery.ts";

const { bark, barkShade, coral, cream, glass, gold, ink, soot, stone, straw, strawShade, terracotta, white } = palette;

/** An upright panel that faces +Z, with its foot at `at`. */
export function pane(width: number, height: number, at: Triple, color: Color): Shape {
  const corners: Triple[] = [
    [-width / 2, 0, 0],
    [width / 2, 0, 0],
    [width / 2, height, 0],
    [-width / 2, height, 0],
  ];
  return polygon(corners.map(vector), color).move(at);
}

/** Walls under a pitched roof, with the gable and the door towards +Z. */
function gabled([width, height, depth]: Triple, walls: Color, roof: Color): Shape {
  const [half, rise] = [width / 2, width * 0.42];
  const prism = (section: readonly (readonly [number, number])[], length: number, color: Color): Shape =>
    hull(section.flatMap(([x, y]) => [vector([x, y, length / 2]), vector([x, y, -length / 2])])).paint(() => color);
  const eaves = height - 0.6;
  const pitch = prism(
    [
      [0, height + rise],
      [0, height + rise + 0.45],
      [half + 0.75, eaves],
      [half + 0.75, eaves + 0.4],
    ],
    depth + 1.2,
    roof,
  );
  return Shape.join(
    prism(
      [
        [-half, 0],
        [half, 0],
        [half, height],
        [0, height + rise],
        [-half, height],
      ],
      depth,
      walls,
    ),
    pitch.paint(({ position }) => dimmed(roof, position.y > height ? 1.1 : 0.8)).withMirror(),
    slab([width + 0.3, 4.4, depth + 0.3], [0, -4, 0], stone),
    pane(1.8, 2.6, [0, 0.1, depth / 2 + 0.17], cream),
    pane(1.3, 2.3, [0, 0.1, depth / 2 + 0.22], barkShade),
  );
}

export function house(size: Triple, walls: Color, roof: Color): Scenery {
  const [width, height, depth] = size;
  const window = (x: number, y: number, out: number): Shape =>
    Shape.join(pane(1.4, 1.6, [x, y, out + 0.05], white), pane(1, 1.2, [x, y + 0.2, out + 0.1], glass));
  const storeys = times(Math.floor(height / 2.8), (storey) => 1.1 + 2.7 * storey).map((y) =>
    Shape.join(
      window(width * 0.31, y, depth / 2),
      window(width * 0.25, y, depth / 2).turn([0, 180, 0]),
      ...[-0.23, 0.23].map((share) => window(depth * share, y, width / 2).turn([0, 90, 0])),
    ).withMirror(),
  );
  const chimney = slab([1, width * 0.45, 1], [width * 0.25, height + 0.5, -depth * 0.2], stone);
  const attic = window(0, height + 0.1, depth / 2);
  return {
    shape: Shape.join(gabled(size, walls, roof), ...storeys, attic, chimney),
    solid: bulk(size),
    radius: Math.max(width, depth) * 0.7,
  };
}

export function shack(walls: Color, roof: Color): Scenery {
  const size: Triple = [7, 3.4, 6];
  const posts = Shape.join(...[-3, 3].map((z) => slab([0.45, 3.4, 0.45], [3.45, 0, z], barkShade))).withMirror();
  const glow = Shape.join(pane(1, 1, [2.1, 1.4, 3.06], white).withMirror(), pane(0.8, 0.8, [0, 4, 3.06], white));
  return { shape: Shape.join(gabled(size, walls, roof), posts), solid: bulk(size), glow, radius: 5.5 };
}

export function chapel(): Scenery {
  const belfry = Shape.join(
    slab([4.4, 18, 4.4], [0, -3, 0], white),
    slab([5, 0.4, 5], [0, 10.5, 0], stone),
    lathe(4, [
      [0, 15, terracotta],
      [3.8, 15],
      [0, 21],
    ]).turn([0, 45, 0]),
    ...times(4, (side) => pane(1.5, 2.6, [0, 11.6, 2.26], ink).turn([0, side * 90, 0])),
    pane(1.9, 3.2, [0, 0, 2.26], bark),
    lathe(8, [
      [0.9, 0, gold],
      [0, 0.1],
    ])
      .turn([90, 0, 0])
      .move([0, 7, 2.26]),
    slab([0.25, 2.4, 0.25], [0, 20.6, 0], gold),
    slab([1.3, 0.25, 0.25], [0, 22, 0], gold),
  );
  const windows = Shape.join(
    ...[-4, 0, 4].map((x) => pane(1.2, 3, [x, 1.8, 4.56], glass).turn([0, 90, 0])),
  ).withMirror();
  return together(
    11,
    { shape: Shape.join(gabled([9, 6, 14], white, terracotta), windows), solid: bulk([9, 6, 14]) },
    { shape: belfry.move([0, 0, 8]), solid: bulk([4.4, 15, 4.4]).move([0, 0, 8]) },
  );
}

export function lighthouse(height: number, bands: readonly Color[]): Scenery {
  const shaft = bands.map(
    (color, band): Course => [3.8 - (1.5 * band) / bands.length, 1 + ((height - 1) * band) / bands.length, color],
  );
  const shape = Shape.join(
    lathe(10, [
      [4.7, -4, stone],
      [4.4, 1],
      ...shaft,
      [2.3, height, soot],
      [3.4, height + 0.7],
      [3.4, height + 1.5],
      [0, height + 1],
    ]),
    lathe(10, [
      [0, height + 4, coral],
      [2.9, height + 4],
      [0.3, height + 6.2, gold],
      [0, height + 7.5],
    ]),
    ...times(5, (bar) => spar([0, height + 1, 2], [0, height + 4, 2], 0.14, soot, 3).turn([0, bar * 72, 0])),
    slab([1.5, 3, 1.6], [0, 0, 3.8], barkShade),
    ...[0.35, 0.7].map((share) => slab([0.8, 1.3, 1], [0, height * share, 3.4 - 1.5 * share], ink)),
  );
  const glow = lathe(10, [
    [1.9, height + 1],
    [1.9, height + 4],
  ]);
  return {
    shape,
    glow,
    solid: lathe(6, [
      [4.9, -4],
      [3, height],
    ]),
    radius: 6,
  };
}

/** Its origin is at sea level. */
export function stiltHut(walls: Color): Scenery {
  const stilts = Shape.join(...[-3, 0, 3.8].map((z) => spar([3, -4, z], [3, 3.4, z], 0.22, barkShade, 4))).withMirror();
  const shape = Shape.join(
    stilts,
    slab([6.6, 0.3, 7.8], [0, 2.2, 0.4], palette.leather),
    slab([5, 3, 5], [0, 2.5, 0], walls),
    pane(1.3, 2.1, [0, 2.5, 2.56], ink),
    ...[90, 180, 270].map((yaw) => pane(1.4, 1, [0, 3.5, 2.56], ink).turn([0, yaw, 0])),
    lathe(8, [
      [0, 5.4, strawShade],
      [4.7, 4.9],
      [4.6, 5.3, straw],
      [2.3, 7.2, strawShade],
      [2.55, 7.2, palette.strawSun],
      [0, 10],
    ]).turn([0, 22.5, 0]),
    spar([3, 3.3, -3], [3, 3.3, 3.8], 0.08, bark, 3).withMirror(),
  );
  return { shape, solid: bulk([6.4, 5.5, 7.4]).move([0, 0, 0.4]), radius: 5.5 };
}
