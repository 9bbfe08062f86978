import { Color, type Matrix4, Vector3 } from "three";
import type { Figures } from "../figures";
import type { LightInfo, SceneInfo } from "../scene";
import { settings } from "../settings";
import { CarriedLights } from "./carried-lights";
import type { Detail } from "./detail";
import {
  FLOATS_PER_LAMP,
  LAMP_CELLS,
  LAMPS_IN_A_CELL,
  lampFrame,
  lampTexture,
  MOST_LAMPS,
  roomFrame,
  SQUARE_METRES,
} from "./lighting";
import { paintRooms } from "./rooms";

const CELL_METRES = SQUARE_METRES / LAMP_CELLS;
const CELL_FLOATS = LAMP_CELLS * LAMP_CELLS * LAMPS_IN_A_CELL;
/** The square moves in steps of this many metres, and the lamps are ranked again after the camera has risen or sunk by the second. */
const [STEP_METRES, RISE_METRES] = [16, 1.5];
const MOST_CARRIED = 96;
/** A light without a range ends where it has fallen to this strength. */
const FAINTEST = 0.06;
const MOST_METRES = 60;
/** The flicker repeats after this many seconds. */
const PERIOD = 2 * Math.PI;

const [place, direction, colour] = [new Vector3(), new Vector3(), new Color()];

/** Keeps the lamps and the rooms near the camera in the textures that materials read. */
export class Lamps {
  private readonly carried: CarriedLights;
  private readonly corner = new Vector3();
  private readonly scores = new Float32Array(CELL_FLOATS);
  /** The lights of each location that is loaded. */
  private readonly streamed = new Map<number, LightInfo[]>();
  private fixed: LightInfo[] = [];
  private rankedAt = Number.NaN;
  private hasRooms = false;
  private count = 0;
  private hasChanged = false;

  constructor(
    private readonly info: SceneInfo,
    private readonly detail: Detail,
  ) {
    this.carried = new CarriedLights(info);
    this.reset();
  }

  reset(): void {
    this.corner.x = Number.NaN;
    this.carried.forget();
  }

  setLocation(index: number, isLoaded: boolean): void {
    if (isLoaded) this.streamed.set(index, this.info.locations[index].lights);
    else this.streamed.delete(index);
    this.corner.x = Number.NaN;
  }

  follow(eye: Vector3, figures?: Figures): void {
    const { corner, detail } = this;
    const half = SQUARE_METRES / 2;
    const hasLeft = !(Math.max(Math.abs(eye.x - corner.x - half), Math.abs(eye.z - corner.z - half)) < STEP_METRES);
    if (hasLeft) this.recentre(eye);
    const before = this.count;
    this.hasChanged = hasLeft || Math.abs(eye.y - this.rankedAt) > RISE_METRES;
    this.count = 0;
    if (figures) this.carried.visit(figures, eye, this.addCarried);
    for (let at = 0; at < this.fixed.length && this.count < MOST_LAMPS; at++) this.add(this.fixed[at], undefined);
    if (this.count > 0 && (this.hasChanged || this.count !== before)) this.rank(eye.y);
    lampFrame[0] = eye.x - corner.x;
    lampFrame[1] = eye.y;
    lampFrame[2] = eye.z - corner.z;
    lampFrame[3] = this.count === 0 ? 0 : LAMPS_IN_A_CELL;
    roomFrame[0] = this.hasRooms ? 1 - this.info.sky.indoors : 0;
    roomFrame[1] = detail.hasShadows ? detail.shadowReach : 0;
    roomFrame[2] = settings.reducesMotion || !figures ? 0 : figures.seconds % PERIOD;
  }

  private recentre(eye: Vector3): void {
    this.corner
      .copy(eye)
      .divideScalar(STEP_METRES)
      .round()
      .multiplyScalar(STEP_METRES)
      .subScalar(SQUARE_METRES / 2)
      .setY(0);
    this.hasRooms = paintRooms(this.info.rooms, this.corner);
    const gap = (light: LightInfo): number => place.fromArray(light.at).distanceTo(eye) - rangeOf(light);
    const near = [this.info.lights, ...this.streamed.values()]
      .flat()
      .filter((light) => gap(light) < SQUARE_METRES * 0.7);
    this.fixed = near.sort((a, b) => gap(a) - gap(b)).slice(0, MOST_LAMPS);
  }

  private readonly addCarried = (light: LightInfo, matrix: Matrix4): void => {
    if (this.count < MOST_CARRIED) this.add(light, matrix);
  };

  private add(light: LightInfo, matrix: Matrix4 | undefined): void {
    place.fromArray(light.at);
    direction.fromArray(light.direction).normalize();
    if (matrix) {
      place.applyMatrix4(matrix);
      direction.transformDirection(matrix);
    }
    const { cone, flicker } = light;
    const sharpness = cone ? 1 / Math.max(Math.cos(cone[0]) - Math.cos(cone[1]), 1e-3) : 0;
    // Its lowest digits give each flame a phase of its own.
    const phase = flicker > 0 ? (Math.abs(light.at[0] * 0.37 + light.at[2] * 0.61) % 1) / 100 : 0;
    colour.copy(colourOf(light)).multiplyScalar(light.intensity);
    const at = CELL_FLOATS + this.count++ * FLOATS_PER_LAMP;
    this.write(at, place.x - this.corner.x, place.y, place.z - this.corner.z, rangeOf(light));
    this.write(at + 4, colour.r, colour.g, colour.b, flicker + phase);
    direction.multiplyScalar(sharpness);
    this.write(at + 8, direction.x, direction.y, direction.z, cone ? -Math.cos(cone[1]) * sharpness : 1);
  }

  private write(at: number, x: number, y: number, z: number, w: number): void {
    const { numbers } = lampTexture;
    const isSame =
      numbers[at] === Math.fround(x) && numbers[at + 1] === Math.fround(y) && numbers[at + 2] === Math.fround(z);
    this.hasChanged ||= !isSame || numbers[at + 3] !== Math.fround(w);
    numbers[at] = x;
    numbers[at + 1] = y;
    numbers[at + 2] = z;
    numbers[at + 3] = w;
  }

  /** Lists in each cell the lamps that are strongest there. Those on the camera's own storey count for more. */
  private rank(height: number): void {
    const [{ numbers }, scores] = [lampTexture, this.scores];
    numbers.fill(0, 0, CELL_FLOATS);
    scores.fill(0);
    for (let lamp = 0; lamp < this.count; lamp++) {
      const at = CELL_FLOATS + lamp * FLOATS_PER_LAMP;
      const [x, z, range] = [numbers[at] / CELL_METRES, numbers[at + 2] / CELL_METRES, numbers[at + 3] / CELL_METRES];
      const strength = numbers[at + 4] + numbers[at + 5] + numbers[at + 6];
      const rise = Math.min(Math.abs(numbers[at + 1] - height) / CELL_METRES, range);
      for (let row = Math.max(Math.floor(z - range), 0); row < Math.min(z + range, LAMP_CELLS); row++) {
        for (let column = Math.max(Math.floor(x - range), 0); column < Math.min(x + range, LAMP_CELLS); column++) {
          const squared = (column + 0.5 - x) ** 2 + (row + 0.5 - z) ** 2;
          if (squared > (range + Math.SQRT1_2) ** 2) continue;
          // A spot counts for little behind itself, and any lamp counts for little at the edge of its range.
          const ahead = (column + 0.5 - x) * numbers[at + 8] + (row + 0.5 - z) * numbers[at + 10];
          const isBehind = numbers[at + 11] < 0 && ahead < -Math.hypot(numbers[at + 8], numbers[at + 10]);
          const fade = (1 - squared / (range + 1) ** 2) * (isBehind ? 0.1 : 1);
          const first = (row * LAMP_CELLS + column) * LAMPS_IN_A_CELL;
          const score = (strength * fade) / (squared + rise * rise + 1);
          for (let slot = first + LAMPS_IN_A_CELL - 1; slot >= first && scores[slot] < score; slot--) {
            const isLast = slot === first || scores[slot - 1] >= score;
            scores[slot] = isLast ? score : scores[slot - 1];
            numbers[slot] = isLast ? lamp + 1 : numbers[slot - 1];
          }
        }
      }
    }
    this.rankedAt = height;
    lampTexture.needsUpdate = true;
  }
}

const colours = new WeakMap<LightInfo, Color>();

function colourOf(light: LightInfo): Color {
  if (!colours.has(light)) colours.set(light, new Color(light.colour));
  return colours.get(light) as Color;
}

function rangeOf({ range, intensity }: LightInfo): number {
  return Math.min(range ?? Math.sqrt(intensity / FAINTEST) + 0.1, MOST_METRES);
}
