import { Color, Euler, type Material, Matrix4, type PerspectiveCamera, Vector3 } from "three";
import { clamp, turnBetween } from "../angles";
import type { Downloads } from "../downloads";
import {
  AIM_PITCH,
  AIM_YAW,
  CARRIER,
  FIXED,
  type Figures,
  HIDDEN,
  ID,
  KIND,
  PITCH,
  REVISION,
  ROLL,
  ROW_LENGTH,
  SCALE_X,
  SCALE_Y,
  SCALE_Z,
  SEATED,
  SPEED,
  STEERING,
  THROTTLE,
  X,
  Y,
  YAW,
  Z,
} from "../figures";
import type { KindInfo, SceneInfo } from "../scene";
import { settings } from "../settings";
import { reportMissingModel } from "../troubles";
import { t } from "../words/words";
import { ownColour } from "./actor";
import type { Crowd } from "./crowd";
import type { Detail } from "./detail";
import { Variants } from "./hidden-nodes";
import { RestingGroup } from "./resting-group";
import type { MountedItem, RigidItems } from "./rigid-items";
import { isCraft, loadCraft, RigidModel, type Setting } from "./rigid-model";
import { isInCone, SHADOW_MARGIN, ViewCone } from "./view-cone";
import type { Wake } from "./wake";
import type { Waves } from "./waves";

/** How fast a drawn sail or rudder, a wheel's steering, and any angle but the yaw, follow what is sent, per second. */
const EASING = { drive: 3, wheel: 12, angle: 18 };
/** How fast a rotor spins, in radians a second. */
const ROTOR_RATE = 19;
/** In radians: the heel of a hard turn under full sail, and the dive of a sinking bow. */
const [HEEL, DIVE] = [0.13, 0.5];
/** How fast a wreck accelerates as it sinks, in m/s². */
const SINKING = 0.9;
const WAKE_METRES = 170;
/** An entity with no support that is at most this far above the sea rides the waves. */
const AFLOAT_METRES = 0.05;

/** What is remembered of one rigid entity from frame to frame. */
class Rigid {
  revision = -1;
  seen = 0;
  /** The name that its label should show, and the one that it shows now. */
  wanted = "";
  name = "";
  label = -1;
  readonly tint = new Color();
  healthShare = 1;
  height = 0.5;
  hiddenNodes: number[] = [];
  items: MountedItem[] = [];
  /** Its kind's model without those nodes. It is undefined until that has been looked up. */
  model: RigidModel | undefined;
  rolled = 0.5;
  whirled = 0.5;
  sinkingSeconds = 0;
  /** These six values follow the entity's row smoothly. */
  pitch = Number.NaN;
  roll = 0.5;
  aimYaw = 0.5;
  aimPitch = 0.5;
  throttle = 0.5;
  steering = 0.5;
  /** Where it is drawn, how far it is lifted, and how its deck slopes along the world's axes. */
  x = 0.5;
  z = 0.5;
  heave = 0.5;
  slopeX = 0.5;
  slopeZ = 0.5;
  wakeX = 0.5;
  wakeZ = 0.5;
}

/** Draws ships, guns and vehicles. It also moves the rows of whatever is aboard or afloat, so it must run before the rest. */
export class RigidEntities {
  readonly group = new RestingGroup();
  /** The models for each kind. They are null while they load, and for kinds that are drawn elsewhere. */
  private readonly variants: (Variants<RigidModel> | null | undefined)[];
  private readonly isOwn: boolean[];
  private readonly materials = new Map<string, Material>();
  private readonly rigidModels: RigidModel[] = [];
  private readonly rigids = new Map<number, Rigid>();
  private readonly setting: Setting = {
    matrix: new Matrix4(),
    tint: new Color(),
    sail: 0.5,
    traverse: 0.5,
    elevation: 0.5,
    steering: 0.5,
    rolled: 0.5,
    whirled: 0.5,
  };
  private readonly angles = new Euler(0, 0, 0, "YXZ");
  private readonly feet = new Float32Array(3);
  private readonly near = new Vector3();
  private readonly scale = new Vector3();
  private readonly cone = new ViewCone();
  private frame = 0;
  private water: { waves: Waves; wake: Wake } | undefined;

  private constructor(
    private readonly kinds: KindInfo[],
    private readonly downloads: Downloads,
    private readonly detail: Detail,
  ) {
    this.variants = kinds.map(() => undefined);
    this.isOwn = kinds.map(isCraft);
  }

  static async build({ kinds, expected }: SceneInfo, downloads: Downloads, detail: Detail): Promise<RigidEntities> {
    const rigidEntities = new RigidEntities(kinds, downloads, detail);
    await Promise.all(expected.filter((kind) => isCraft(kinds[kind])).map((kind) => rigidEntities.load(kind)));
    return rigidEntities;
  }

  float(waves: Waves, wake: Wake): void {
    this.water = { waves, wake };
  }

  forget(): void {
    this.rigids.clear();
  }

  update(
    camera: PerspectiveCamera,
    figures: Figures,
    crowd: Crowd,
    items: RigidItems,
    time: { seconds: number },
  ): void {
    this.group.position.copy(camera.position);
    this.cone.follow(camera);
    this.frame++;
    let hasVehicles = false;
    for (let row = figures.start; row < figures.end; row += ROW_LENGTH) {
      const kind = figures.numbers[row + KIND] | 0;
      if (!this.isOwn[kind]) continue;
      if (this.variants[kind] === undefined) this.load(kind).catch((error) => this.standIn(kind, error));
      const rigid = this.rigidAt(figures, row, items);
      this.set(rigid, figures.numbers, row, time);
      hasVehicles ||= this.kinds[kind].vehicle !== null;
      if (figures.numbers[row + HIDDEN] > 0) continue;
      rigid.model ??= this.variants[kind]?.without(rigid.hiddenNodes);
      if (rigid.model) this.draw(rigid.model);
      items.add(rigid.items, this.setting.matrix);
      for (let axis = 0; axis < 3; axis++) this.feet[axis] = this.setting.matrix.elements[12 + axis];
      if (figures.numbers[figures.start + CARRIER] !== figures.numbers[row + ID]) crowd.tag(rigid, this.feet);
    }
    for (let row = figures.start; this.water && row < figures.end; row += ROW_LENGTH)
      this.lift(figures.numbers, row, this.water.waves);
    for (let row = figures.start; hasVehicles && row < figures.end; row += ROW_LENGTH)
      if (figures.numbers[row + SEATED] > 0) this.lean(figures.numbers, row);
    for (let index = 0; index < this.rigidModels.length; index++) this.rigidModels[index].commit();
    if (this.frame % 256 === 0)
      for (const [id, { seen }] of this.rigids) if (seen !== this.frame) this.rigids.delete(id);
  }

  /** Adds a copy as `setting` has it, unless neither it nor its shadow can be in view. */
  private draw(model: RigidModel): void {
    const { near, scale, cone } = this;
    const distance = near.setFromMatrixPosition(this.setting.matrix).length();
    const radius = model.reach * Math.max(scale.x, scale.y, scale.z);
    const isNear = distance - radius < SHADOW_MARGIN * this.detail.shadowReach;
    if (isNear || isInCone(cone.cosine, near.dot(cone.heading), distance, radius)) model.add(this.setting, isNear);
  }

  private standIn(kind: number, error: unknown): Promise<void> {
    reportMissingModel(error);
    return this.load(kind, { ...this.kinds[kind], model: null });
  }

  private async load(kind: number, look = this.kinds[kind]): Promise<void> {
    this.variants[kind] = null;
    const model = await loadCraft(look, this.downloads);
    this.variants[kind] = new Variants(model, (meshes) => {
      const rigidModel = new RigidModel(model, meshes, look, this.materials);
      this.rigidModels.push(rigidModel);
      this.group.clear().addByMaterial(this.rigidModels.flatMap(({ meshes }) => meshes));
      return rigidModel;
    });
  }

  private rigidAt(figures: Figures, row: number, items: RigidItems): Rigid {
    const id = figures.numbers[row + ID] | 0;
    const rigid = this.rigids.get(id) ?? new Rigid();
    if (rigid.seen === 0) this.rigids.set(id, rigid);
    rigid.seen = this.frame;
    if (rigid.revision !== figures.numbers[row + REVISION]) {
      rigid.revision = figures.numbers[row + REVISION];
      const { tint, health, label, hiddenNodes, worn } = figures.looksAt(row);
      rigid.items = items.find(figures.numbers[row + KIND], worn);
      rigid.hiddenNodes = hiddenNodes;
      rigid.model = undefined;
      if (tint === undefined && this.kinds[figures.numbers[row + KIND]].vehicle) ownColour(rigid.tint, id);
      else rigid.tint.setHex(tint ?? 0xb8483a);
      rigid.healthShare = health ? health.left / health.most : 1;
      rigid.wanted = t(label ?? figures.nameAt(row));
    }
    return rigid;
  }

  private set(rigid: Rigid, numbers: Float64Array, row: number, time: { seconds: number }): void {
    const { setting, angles } = this;
    const { hull, vehicle, solid, height } = this.kinds[numbers[row + KIND] | 0];
    const isNew = Number.isNaN(rigid.pitch);
    const isFixed = numbers[row + FIXED] > 0;
    const turned = isNew ? 1 : 1 - Math.exp(-EASING.angle * time.seconds);
    const driven = isNew ? 1 : 1 - Math.exp(-(vehicle ? EASING.wheel : EASING.drive) * time.seconds);
    if (isNew) rigid.pitch = 0;
    rigid.pitch += turnBetween(rigid.pitch, numbers[row + PITCH]) * (isFixed ? 1 : turned);
    rigid.roll += turnBetween(rigid.roll, numbers[row + ROLL]) * (isFixed ? 1 : turned);
    rigid.aimYaw += turnBetween(rigid.aimYaw, numbers[row + AIM_YAW]) * turned;
    rigid.aimPitch += turnBetween(rigid.aimPitch, numbers[row + AIM_PITCH]) * turned;
    rigid.throttle += (numbers[row + THROTTLE] - rigid.throttle) * driven;
    rigid.steering += (numbers[row + STEERING] - rigid.steering) * driven;
    rigid.sinkingSeconds = rigid.healthShare > 0 || vehicle ? 0 : rigid.sinkingSeconds + time.seconds;
    rigid.rolled += (numbers[row + SPEED] * time.seconds) / numbers[row + SCALE_Y];
    if (vehicle?.flies && !settings.reducesMotion) rigid.whirled += ROTOR_RATE * time.seconds;
    rigid.height = height * numbers[row + SCALE_Y];
    rigid.x = numbers[row + X];
    rigid.z = numbers[row + Z];
    rigid.heave = (-SINKING * rigid.sinkingSeconds ** 2) / 2;
    rigid.slopeX = rigid.slopeZ = 0;
    angles.x = rigid.pitch;
    angles.y = numbers[row + YAW];
    angles.z = rigid.roll;
    setting.tint = rigid.tint;
    setting.sail = clamp(rigid.throttle, 0, 1);
    setting.traverse = rigid.aimYaw;
    setting.elevation = rigid.aimPitch;
    setting.steering = rigid.steering;
    setting.rolled = rigid.rolled;
    setting.whirled = rigid.whirled;
    if (hull && this.water && !isFixed) this.rock(rigid, hull, this.water);
    this.scale.x = numbers[row + SCALE_X];
    this.scale.y = numbers[row + SCALE_Y];
    this.scale.z = numbers[row + SCALE_Z];
    const { elements } = setting.matrix.makeRotationFromEuler(angles).scale(this.scale);
    const pivot = solid ? solid.pivot : 0;
    elements[12] = rigid.x - pivot * elements[4] - this.group.position.x;
    elements[13] = numbers[row + Y] + rigid.heave + pivot * (this.scale.y - elements[5]) - this.group.position.y;
    elements[14] = rigid.z - pivot * elements[6] - this.group.position.z;
  }

  /** Fits a hull to the height of the waves at its bow, its stern and each side. */
  private rock(rigid: Rigid, hull: [number, number], { waves, wake }: { waves: Waves; wake: Wake }): void {
    const { angles } = this;
    const { probe } = waves;
    const sin = Math.sin(angles.y);
    const cos = Math.cos(angles.y);
    let along = -DIVE * Math.min(rigid.sinkingSeconds / 4, 1);
    let across = -HEEL * this.setting.sail * rigid.steering;
    for (let end = -1; end <= 1; end += 2) {
      probe.x = rigid.x + (sin * end * hull[1]) / 3;
      probe.z = rigid.z + (cos * end * hull[1]) / 3;
      waves.measure();
      rigid.heave += probe.height / 2;
      along += (end * probe.height * 1.5) / hull[1];
      across += (probe.slopeX * cos - probe.slopeZ * sin) * 0.4;
    }
    if (settings.reducesMotion && rigid.sinkingSeconds === 0) along = across = 0;
    angles.x = -along;
    angles.z = across;
    rigid.slopeX = along * sin + across * cos;
    rigid.slopeZ = along * cos - across * sin;

    const gone = Math.sqrt((rigid.x - rigid.wakeX) ** 2 + (rigid.z - rigid.wakeZ) ** 2);
    if (gone < hull[0] * 0.35 || this.group.position.distanceTo(this.near.set(rigid.x, 0, rigid.z)) > WAKE_METRES)
      return;
    rigid.wakeX = rigid.x;
    rigid.wakeZ = rigid.z;
    for (let side = -1; side <= 1 && gone < hull[1]; side++) {
      const ahead = hull[1] * (side === 0 ? -0.42 : 0.3);
      wake.next.x = rigid.x + sin * ahead + cos * side * hull[0] * 0.42;
      wake.next.z = rigid.z + cos * ahead - sin * side * hull[0] * 0.42;
      wake.next.width = hull[0] * (side === 0 ? 0.95 : 0.5);
      wake.drop();
    }
  }

  /** Tilts a rider with their vehicle. */
  private lean(numbers: Float64Array, row: number): void {
    const carrier = this.rigids.get(numbers[row + CARRIER] | 0);
    if (!carrier) return;
    numbers[row + PITCH] = carrier.pitch;
    numbers[row + ROLL] = carrier.roll;
  }

  private lift(numbers: Float64Array, row: number, waves: Waves): void {
    const kind = this.kinds[numbers[row + KIND] | 0];
    const carrier = numbers[row + CARRIER] < 0 ? undefined : this.rigids.get(numbers[row + CARRIER] | 0);
    if (carrier) {
      const height = carrier.slopeX === 0 ? 0 : numbers[row + Y];
      numbers[row + Y] +=
        carrier.heave +
        (numbers[row + X] - carrier.x) * carrier.slopeX +
        (numbers[row + Z] - carrier.z) * carrier.slopeZ;
      numbers[row + X] -= height * carrier.slopeX;
      numbers[row + Z] -= height * carrier.slopeZ;
    } else if (
      numbers[row + Y] < AFLOAT_METRES &&
      !kind.isRigid &&
      numbers[row + FIXED] + numbers[row + SEATED] === 0
    ) {
      waves.probe.x = numbers[row + X];
      waves.probe.z = numbers[row + Z];
      waves.measure();
      // A wader is lifted less and less as the water gets shallower.
      const share = kind.floats ? 1 : clamp((-2 * numbers[row + Y]) / kind.height, 0, 1) ** 4;
      numbers[row + Y] += waves.probe.height * share - (kind.floats && kind.spin === 0 ? kind.height * 0.15 : 0);
    }
  }
}
