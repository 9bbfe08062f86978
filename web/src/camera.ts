import type { Core } from "../core/core.js";
import { clamp } from "./angles";
import { Chase } from "./chase";
import type { Look } from "./controls/look";
import type { Gunnery } from "./gunnery";
import type { KindInfo, SceneInfo } from "./scene";
import { SideCamera } from "./side-camera";
import type { CameraSetting, Point } from "./ui-events";

const RADIANS = Math.PI / 180;
/**
 * These are in heights of the avatar. The camera's collision ball is narrower than the avatar, so it starts clear of any wall.
 */
const PIVOT_HEIGHT = 0.85;
const SEATED_PIVOT_HEIGHT = 0.52;
const BALL_RADIUS = 0.12;
const MOST_PIVOT_LAG = 0.2;
/** Rates of approach, per second. */
const PIVOT_RATE = 14;
const RETURN_RATE = 5;
const OVERHEAD_RATE = 4;
/** In a vehicle the pivot follows more softly, and may lag this many metres above the eyes, so that bumps do not shake the view. */
const RIDE = { rate: 8, lag: 0.8 };
/** The vertical field of view, in degrees. On a tall screen it widens until `narrowest` fits across. */
const FIELD_OF_VIEW = { usual: 55, firstPerson: 70, narrowest: 50 };
const OVERHEAD = { distance: 18, pitch: 58 };
/** At a ship's post, in lengths of the ship: how far back the camera is, and how far above the head it looks. */
const AT_SEA = { distance: 1.9, lift: 0.42 };
/** The share of the player's tilt that the camera takes at a ship's post. The rest only aims the guns. */
const POST_TILT = 0.45;
const LEAST_ABOVE_SEA = 0.9;

/** Where the camera is and which way it looks. It needs no renderer, so it works with `quality=none`. */
export class Camera {
  x = 0;
  y = 0;
  z = 0;
  yaw = 0;
  pitch = 0;
  fieldOfView = FIELD_OF_VIEW.usual;
  /** The point that the camera follows: the avatar's eyes. */
  readonly pivot = { x: 0, y: 0, z: 0 };
  setting: CameraSetting = { mode: "third_person" };
  private boom = Number.POSITIVE_INFINITY;
  private aspect = 1;
  /** The length of the vehicle that the player commands, eased over time. */
  private command = 0;
  /** The lowest that the camera may go. */
  private floor = Number.NEGATIVE_INFINITY;
  private side: SideCamera | undefined;
  private readonly chase: Chase;

  constructor(
    private readonly core: Core,
    private readonly look: Look,
    private readonly gunnery: Gunnery,
  ) {
    this.chase = new Chase(look, gunnery);
    addEventListener("resize", () => this.resize());
    this.resize();
  }

  /** A side-view map has one camera, whatever a script asks for. */
  use(asked: CameraSetting, { side, sea }: Pick<SceneInfo, "side" | "sea">): void {
    this.floor = sea ? sea.waves + LEAST_ABOVE_SEA : Number.NEGATIVE_INFINITY;
    const setting: CameraSetting = side ? { mode: "side" } : asked;
    this.side = side ? new SideCamera(side) : undefined;
    const [before, after] = [this.setting, setting].map((it) => JSON.stringify(it));
    if (before !== after) this.look.setMode(setting.mode);
    this.setting = setting;
    this.resize();
  }

  /** Swings in behind a vehicle that the player is not in. */
  watch(vehicle: KindInfo | undefined, yaw: number): void {
    this.chase.watched = vehicle;
    this.chase.watchedYaw = yaw;
  }

  follow(x: number, feetY: number, z: number, height: number, seconds: number): void {
    const { pivot, setting, look, chase } = this;
    chase.follow(seconds);
    const isChasing = !Number.isNaN(chase.yaw) && !look.isFirstPerson && !look.isOverhead;
    const eyeY = feetY + height * (this.gunnery.isSeated ? SEATED_PIVOT_HEIGHT : PIVOT_HEIGHT);
    const rate = look.isOverhead ? OVERHEAD_RATE : isChasing ? RIDE.rate : PIVOT_RATE;
    const lag = (pivot.y - eyeY) * Math.exp(-rate * seconds);
    // In the view from behind, the pivot may lag below the eyes but not above them, where there may be a ceiling.
    if (isChasing) pivot.y = eyeY + clamp(lag, -height * MOST_PIVOT_LAG, RIDE.lag);
    else pivot.y = eyeY + (look.isOverhead ? clamp(lag, -3, 3) : clamp(lag, -height * MOST_PIVOT_LAG, 0));
    pivot.x = x;
    pivot.z = z;

    if (this.side) {
      this.side.follow(this, x, feetY, this.aspect, look.zoom, seconds);
    } else if (setting.mode === "fixed") {
      this.stand(setting.at ?? [0, 0, 0], setting.lookAt);
    } else if (setting.mode === "top_down") {
      this.yaw = (setting.yaw ?? 0) * RADIANS;
      this.pitch = -(setting.pitch ?? OVERHEAD.pitch) * RADIANS;
      this.retreat((setting.distance ?? OVERHEAD.distance) * look.zoom);
    } else {
      const { isAtPost, carrier, carrierYaw } = this.gunnery;
      this.yaw = look.yaw + (isChasing ? chase.yaw : carrierYaw);
      this.pitch = look.pitch;
      if (setting.mode === "first_person") this.retreat(0);
      else {
        this.command += ((isAtPost ? (carrier?.hull?.[1] ?? 5) : 0) - this.command) * (1 - Math.exp(-4 * seconds));
        this.pitch -= look.tilt * (1 - POST_TILT) * Math.min(this.command / 5, 1);
        const usual = setting.distance ?? Math.max(3.2 * height, chase.distance);
        this.swing(Math.max(usual * chase.stretch, this.command * AT_SEA.distance) * look.zoom, height, seconds);
        this.y = Math.max(this.y + this.command * AT_SEA.lift, this.floor);
      }
    }
  }

  /** Writes a point's place from -1 to 1 across and up the screen, and its depth, which is negative behind. */
  project(x: number, y: number, z: number, out: { x: number; y: number; depth: number }): void {
    const sin = Math.sin(this.yaw);
    const cos = Math.cos(this.yaw);
    const ahead = (x - this.x) * sin + (z - this.z) * cos;
    out.depth = ahead * Math.cos(this.pitch) + (y - this.y) * Math.sin(this.pitch);
    const reach = Math.max(Math.abs(out.depth), 1e-3) * Math.tan((this.fieldOfView * RADIANS) / 2);
    out.x = ((z - this.z) * sin - (x - this.x) * cos) / (reach * this.aspect);
    out.y = ((y - this.y) * Math.cos(this.pitch) - ahead * Math.sin(this.pitch)) / reach;
  }

  /** The direction from the camera through a pixel. Its length is not 1. */
  directionTo(pixelX: number, pixelY: number): [number, number, number] {
    const reach = Math.tan((this.fieldOfView * RADIANS) / 2);
    const [right, up] = [(2 * pixelX) / innerWidth - 1, 1 - (2 * pixelY) / innerHeight];
    const rise = Math.sin(this.pitch) + up * reach * Math.cos(this.pitch);
    const [ahead, aside] = [Math.cos(this.pitch) - up * reach * Math.sin(this.pitch), right * reach * this.aspect];
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    return [ahead * sin - aside * cos, rise, ahead * cos + aside * sin];
  }

  /** The heading from the avatar to whatever is under a pixel, at the height of its eyes. */
  headingTo(pixelX: number, pixelY: number): number {
    const [x, rise, z] = this.directionTo(pixelX, pixelY);
    if (this.side) return Math.atan2(this.x + x * this.z - this.pivot.x, 0);
    const length = Math.abs((this.pivot.y - this.y) / Math.min(rise, -0.01));
    return Math.atan2(this.x + x * length - this.pivot.x, this.z + z * length - this.pivot.z);
  }

  private stand(at: Point, lookAt: Point | null | undefined): void {
    this.x = at[0];
    this.y = at[1];
    this.z = at[2];
    const x = (lookAt ? lookAt[0] : this.pivot.x) - this.x;
    const z = (lookAt ? lookAt[2] : this.pivot.z) - this.z;
    this.yaw = Math.atan2(x, z);
    this.pitch = Math.atan2((lookAt ? lookAt[1] : this.pivot.y) - this.y, Math.sqrt(x * x + z * z));
  }

  /** Puts the camera on a boom behind the head, which is shortened by whatever is in its way. */
  private swing(wanted: number, height: number, seconds: number): void {
    const { x, y, z } = this.pivot;
    this.retreat(wanted);
    const free = wanted * this.core.sweep(x, y, z, this.x - x, this.y - y, this.z - z, height * BALL_RADIUS);
    // The boom shortens at once, to stay out of walls, but lengthens gently.
    this.boom = free - Math.max(free - this.boom, 0) * Math.exp(-RETURN_RATE * seconds);
    this.retreat(this.boom);
  }

  private retreat(metres: number): void {
    this.x = this.pivot.x - Math.sin(this.yaw) * Math.cos(this.pitch) * metres;
    this.y = this.pivot.y - Math.sin(this.pitch) * metres;
    this.z = this.pivot.z - Math.cos(this.yaw) * Math.cos(this.pitch) * metres;
  }

  private resize(): void {
    this.aspect = innerWidth / Math.max(innerHeight, 1);
    const fitting = (2 * Math.atan(Math.tan((FIELD_OF_VIEW.narrowest * RADIANS) / 2) / this.aspect)) / RADIANS;
    const usual = this.setting.mode === "first_person" ? FIELD_OF_VIEW.firstPerson : FIELD_OF_VIEW.usual;
    this.fieldOfView = clamp(fitting, usual, 90);
  }
}
