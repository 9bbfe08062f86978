import { Color, Euler, Matrix4, Quaternion, Vector3 } from "three";
import { FIXED, type Figures, KIND, PART, PITCH, ROLL, SCALE_X, SCALE_Y, SCALE_Z, X, Y, YAW, Z } from "../figures";
import type { Elapsed } from "../scheduler";
import { t } from "../words/words";
import type { MountedItem, RigidItems } from "./rigid-items";
import type { Rope } from "./ropes";
import type { SolidLook } from "./solid-looks";
import type { SolidSet } from "./solid-set";

/** How fast the drawn rotation follows the coarse steps that are sent, per second. */
const TURN_RATE = 18;
/** A solid that has not changed for this long counts as standing still. Its rotation has caught up by then. */
const SETTLING_SECONDS = 0.6;
const NO_ROPES: Rope[] = [];

const angles = new Euler(0, 0, 0, "YXZ");
const wanted = new Quaternion();
const size = new Vector3();
const origin = new Vector3();
const own = new Matrix4();

/** What is remembered of one part, solid entity or body from frame to frame. */
export class Solid {
  readonly matrix = new Matrix4();
  readonly tint = new Color();
  readonly rotation = new Quaternion();
  /** The point in the world that it turns about. */
  readonly pivot = new Vector3();
  largestScale = 0.5;
  /** How far its top is above its position. */
  height = 0.5;
  set: SolidSet;
  ropes = NO_ROPES;
  items: MountedItem[] = [];
  revision = -1;
  /** The name that its label should show, and the one that it shows now. */
  wanted = "";
  name = "";
  label = -1;
  healthShare = 1;
  private stillSeconds = SETTLING_SECONDS;
  /** These nine values are its row as it last was. */
  private x = Number.NaN;
  private y = 0.5;
  private z = 0.5;
  private yaw = 0.5;
  private pitch = 0.5;
  private roll = 0.5;
  private scaleX = 0.5;
  private scaleY = 0.5;
  private scaleZ = 0.5;

  constructor(
    readonly id: number,
    readonly look: SolidLook,
  ) {
    this.set = look.sets.without([]);
  }

  get isStill(): boolean {
    return this.stillSeconds >= SETTLING_SECONDS;
  }

  /** Reads what scripts have changed. Call it when the row's revision has changed. */
  restyle(figures: Figures, row: number, items: RigidItems): void {
    const { tint, health, label, hiddenNodes, ropes, worn } = figures.looksAt(row);
    this.items = items.find(figures.numbers[row + KIND], worn);
    this.tint.set(tint ?? this.look.colour);
    this.healthShare = health ? health.left / health.most : 1;
    // A part's name is only for scripts.
    const name = label ?? (figures.numbers[row + PART] < 0 ? figures.nameAt(row) : "");
    this.wanted = name && t(name);
    this.set = this.look.sets.without(hiddenNodes);
    this.ropes = ropes.length > 0 ? ropes.map((rope) => ({ ...rope, row: -1 })) : NO_ROPES;
    if (this.revision >= 0) this.stillSeconds = 0;
  }

  follow(numbers: Float64Array, row: number, time: Elapsed): void {
    const isNew = Number.isNaN(this.x);
    if (!this.matches(numbers, row)) {
      this.remember(numbers, row);
      if (!isNew) this.stillSeconds = 0;
    } else if (this.isStill) return;
    else this.stillSeconds += Math.min(time.seconds, SETTLING_SECONDS / 3);

    angles.x = this.pitch;
    angles.y = this.yaw;
    angles.z = this.roll;
    wanted.setFromEuler(angles);
    if (this.isStill || numbers[row + FIXED] > 0) this.rotation.copy(wanted);
    else this.rotation.slerp(wanted, 1 - Math.exp(-TURN_RATE * time.seconds));
    this.place();
  }

  /** Returns the entity's own matrix, relative to a point and without its look's size. It is valid until the next call. */
  placeFrom(eye: Vector3): Matrix4 {
    origin
      .set(0, -this.look.pivot * this.scaleY, 0)
      .applyQuaternion(this.rotation)
      .add(this.pivot)
      .sub(eye);
    return own.compose(origin, this.rotation, size.set(this.scaleX, this.scaleY, this.scaleZ));
  }

  private matches(numbers: Float64Array, row: number): boolean {
    return (
      this.x === numbers[row + X] &&
      this.y === numbers[row + Y] &&
      this.z === numbers[row + Z] &&
      this.yaw === numbers[row + YAW] &&
      this.pitch === numbers[row + PITCH] &&
      this.roll === numbers[row + ROLL] &&
      this.scaleX === numbers[row + SCALE_X] &&
      this.scaleY === numbers[row + SCALE_Y] &&
      this.scaleZ === numbers[row + SCALE_Z]
    );
  }

  private remember(numbers: Float64Array, row: number): void {
    this.x = numbers[row + X];
    this.y = numbers[row + Y];
    this.z = numbers[row + Z];
    this.yaw = numbers[row + YAW];
    this.pitch = numbers[row + PITCH];
    this.roll = numbers[row + ROLL];
    this.scaleX = numbers[row + SCALE_X];
    this.scaleY = numbers[row + SCALE_Y];
    this.scaleZ = numbers[row + SCALE_Z];
  }

  private place(): void {
    const { look, pivot } = this;
    size.x = look.size[0] * this.scaleX;
    size.y = look.size[1] * this.scaleY;
    size.z = look.size[2] * this.scaleZ;
    pivot.x = this.x;
    pivot.y = this.y + look.pivot * this.scaleY;
    pivot.z = this.z;
    origin.x = origin.z = 0;
    origin.y = (look.lift - look.pivot) * this.scaleY;
    this.matrix.compose(origin.applyQuaternion(this.rotation).add(pivot), this.rotation, size);
    this.largestScale = Math.max(size.x, size.y, size.z);
    this.height = look.lift * this.scaleY + this.set.top * size.y;
  }
}
