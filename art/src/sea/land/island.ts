import { type Color, MathUtils, Ray, Vector3 } from "three";
import { type Pair, type Triple, times } from "../../maths.ts";
import type { Marker, Model } from "../../model.ts";
import { palette } from "../../palette.ts";
import { Random } from "../../random.ts";
import { Shape } from "../../shape/shape.ts";
import { bastion } from "../scenery/ruins.ts";
import type { Scenery } from "../scenery/scenery.ts";
import { groundMesh, paintGround, SEABED, type Soil } from "./ground.ts";
import { type Field, graded, nearest, polar, type Trail } from "./relief.ts";

const MARKER = 1.5;
/** How far up the sand the beach's marker is, clear of the waves. */
const DRY = 1;

export interface Plan {
  id: string;
  seed: number;
  height: Field;
  /** The length of a ground triangle's side. */
  cell: number;
  soil: Soil;
  paths?: readonly Trail[];
  /** Graded after the paths, and not painted. */
  pads?: readonly Trail[];
  light?: Color;
  anchorage: Pair;
  /** The beach is the first dry sand on the way here from the anchorage. */
  landfall: Pair;
}

/** Where scattered things may stand. */
export interface Habitat {
  heights: Pair;
  /** The range of the ground's gradient. */
  slopes?: Pair;
  where?: (x: number, z: number) => boolean;
}

/** An island's ground, and what has been stood on it so far. */
export class Island {
  readonly random: Random;
  readonly mesh: Shape;
  private readonly height: Field;
  private readonly scenery: Scenery[] = [];
  private readonly markers: Marker[] = [];
  private readonly taken: Trail[];

  constructor(private readonly plan: Plan) {
    const { anchorage, landfall, paths = [], pads = [] } = plan;
    this.random = new Random(plan.seed);
    this.height = graded(plan.height, [...paths, ...pads]);
    this.mesh = groundMesh(this.height, plan.cell);
    this.taken = [...paths.map(({ points }) => ({ points, reach: 3.5 })), ...pads];
    const way = times(
      200,
      (step): Pair => [
        MathUtils.lerp(anchorage[0], landfall[0], step / 199),
        MathUtils.lerp(anchorage[1], landfall[1], step / 199),
      ],
    );
    const beach = way.find((at) => this.groundAt(at) >= DRY) ?? landfall;
    this.afloat("anchorage", anchorage);
    this.mark("beach", beach);
    this.keepClear([anchorage, beach], 5);
  }

  groundAt([x, z]: Pair): number {
    const ray = new Ray(new Vector3(x, 500, z), new Vector3(0, -1, 0));
    for (const [a, b, c] of this.mesh.faces) {
      if (Math.abs(a.position.x - x) > 10 || Math.abs(a.position.z - z) > 10) continue;
      const hit = ray.intersectTriangle(a.position, b.position, c.position, false, new Vector3());
      if (hit) return hit.y;
    }
    return SEABED;
  }

  /** Stops anything from being scattered within `reach` of a line. */
  keepClear(line: readonly Pair[], reach: number): void {
    this.taken.push({ points: line.map(([x, z]): Triple => [x, 0, z]), reach });
  }

  mark(name: string, at: Pair, floor = this.groundAt(at)): void {
    const scale: Triple = [MARKER, MARKER, MARKER];
    this.markers.push({ name: `area_${this.plan.id}_${name}`, at: [at[0], floor + MARKER, at[1]], scale });
    this.keepClear([at], 4);
  }

  afloat(name: string, at: Pair): void {
    this.mark(name, at, 0);
  }

  /** Marks `name_1`, `name_2` and so on, on the ground or else at `floor`. */
  series(name: string, places: readonly Pair[], floor?: number): void {
    for (const [index, at] of places.entries()) this.mark(`${name}_${index + 1}`, at, floor);
  }

  /** Builds a level bastion for each gun, `rise` above the highest ground under it. */
  guns(places: readonly Pair[], rise = 0.35): void {
    for (const [index, at] of places.entries()) {
      const top = Math.max(...times(8, (side) => this.groundAt(polar(3, side * 45, at)))) + rise;
      this.place(bastion(top, this.plan.soil.rock), at, 0, 0);
      this.mark(`gun_${index + 1}`, at, top);
      this.keepClear([at], 10);
    }
  }

  place({ shape, solid, glow, leaves, radius }: Scenery, at: Pair, yaw = 0, y = this.groundAt(at)): void {
    const stood = (part: Shape): Shape => part.turn([0, yaw, 0]).move([at[0], y, at[1]]);
    this.scenery.push({
      shape: stood(shape),
      solid: solid && stood(solid),
      glow: glow && stood(glow),
      leaves: leaves && stood(leaves),
      radius,
    });
    this.keepClear([at], radius);
  }

  /** Stands up to `count` things in free places. */
  scatter(count: number, make: (random: Random) => Scenery, { heights, slopes = [0, 0.5], where }: Habitat): void {
    const { random, height } = this;
    for (let made = 0; made < count; made++) {
      const thing = make(random);
      for (let attempt = 0; attempt < 600; attempt++) {
        const [x, z] = [random.spread(110), random.spread(140)];
        const y = height(x, z);
        if (y < heights[0] || y > heights[1] || where?.(x, z) === false) continue;
        const slope = Math.hypot(height(x + 1, z) - y, height(x, z + 1) - y);
        if (slope < slopes[0] || slope > slopes[1]) continue;
        if (this.taken.some((trail) => nearest(trail, x, z).distance < trail.reach + thing.radius)) continue;
        this.place(thing, [x, z], random.spread(180));
        break;
      }
    }
  }

  model(): Model {
    const { id, soil, paths = [], light = palette.lamplight } = this.plan;
    const all = (part: "shape" | "solid" | "glow" | "leaves"): Shape =>
      Shape.join(...this.scenery.flatMap((thing) => thing[part] ?? []));
    const [glow, leaves] = [all("glow"), all("leaves")];
    return {
      flat: true,
      shape: Shape.join(paintGround(this.mesh, soil, paths), all("shape")),
      leaves: leaves.faces.length > 0 ? leaves : undefined,
      glows:
        glow.faces.length > 0
          ? [{ name: "Glow", shape: glow.paint(() => light.clone().multiplyScalar(0.3)), light }]
          : [],
      colliders: [{ name: id, shape: Shape.join(this.mesh, all("solid")) }],
      markers: this.markers,
    };
  }
}
