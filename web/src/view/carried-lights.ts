import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import {
  type Figures,
  HIDDEN,
  ID,
  KIND,
  PART,
  PITCH,
  PLACE,
  REVISION,
  ROLL,
  ROW_LENGTH,
  SCALE_X,
  X,
  YAW,
} from "../figures";
import type { LightInfo, SceneInfo } from "../scene";
import { SQUARE_METRES } from "./lighting";
import { NUMBERS_PER_PLATFORM } from "./platforms";

/** A worn item shines from this share of its wearer's height, and this far ahead. */
const WORN = { height: 0.7, ahead: 0.4 };

const [matrix, position, rotation, scale, angles] = [
  new Matrix4(),
  new Vector3(),
  new Quaternion(),
  new Vector3(),
  new Euler(),
];

/** The lights that move: those of entities, of what they wear, and of platforms. */
export class CarriedLights {
  /** By an entity's place in the core's list, after the player's own. */
  private known: ({ id: number; revision: number; lights: LightInfo[] } | undefined)[] = [];
  private readonly areItemsLit: boolean;

  constructor(private readonly info: SceneInfo) {
    this.areItemsLit = info.items.some((item) => item.lights.length > 0);
  }

  forget(): void {
    this.known = [];
  }

  visit(figures: Figures, eye: Vector3, add: (light: LightInfo, matrix: Matrix4) => void): void {
    for (let row = figures.start; row < figures.end; row += ROW_LENGTH) {
      const lights = this.lightsAt(figures, row);
      if (lights.length === 0) continue;
      const { numbers } = figures;
      if (numbers[row + HIDDEN] > 0 || position.fromArray(numbers, row + X).distanceTo(eye) > SQUARE_METRES / 2)
        continue;
      rotation.setFromEuler(angles.set(numbers[row + PITCH], numbers[row + YAW], numbers[row + ROLL], "YXZ"));
      matrix.compose(position, rotation, scale.fromArray(numbers, row + SCALE_X));
      for (const light of lights) add(light, matrix);
    }
    for (let index = 0; figures.end > figures.start && index < this.info.platforms.length; index++) {
      const at = figures.platformsStart + index * NUMBERS_PER_PLATFORM;
      for (const light of this.info.platforms[index].lights) {
        position.fromArray(figures.numbers, at);
        add(light, matrix.compose(position, rotation.fromArray(figures.numbers, at + 3), scale.setScalar(1)));
      }
    }
  }

  private lightsAt(figures: Figures, row: number): LightInfo[] {
    const { numbers } = figures;
    const place = (numbers[row + PLACE] | 0) + 1;
    const known = this.known[place];
    if (known?.id === numbers[row + ID] && known.revision === numbers[row + REVISION]) return known.lights;
    return this.learn(figures, row, place);
  }

  /** It is apart from `lightsAt`, since a function that has closures allocates at every call, even if it returns before them. */
  private learn(figures: Figures, row: number, place: number): LightInfo[] {
    const { numbers } = figures;
    const [id, revision, part] = [numbers[row + ID], numbers[row + REVISION], this.info.parts[numbers[row + PART]]];
    const kind = this.info.kinds[numbers[row + KIND]];
    const middle = [0, part ? 0 : kind.height / 2, 0];
    const scripted = figures.lightsAt(row)?.map((light) => ({ ...light, at: light.at ?? middle }) as LightInfo);
    const worn = (this.areItemsLit ? figures.looksAt(row).worn : []).flatMap(([item]) => this.info.items[item].lights);
    const held = worn.map((light): LightInfo => ({ ...light, at: [0, kind.height * WORN.height, WORN.ahead] }));
    const lights = [...(scripted ?? (part ?? kind).lights), ...held];
    while (this.known.length < place) this.known.push(undefined);
    this.known[place] = { id, revision, lights };
    return lights;
  }
}
