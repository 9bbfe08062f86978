import { clamp } from "./angles";
import type { Camera } from "./camera";
import type { SideInfo } from "./scene";

/** How far up the screen the floor is. */
export const FLOOR_SHARE = 0.28;
/** The camera is far enough off that there is little perspective, and near enough for names to show. */
const DISTANCE = 30;
/** A tall screen shows more height, until this share of the `view` fits across it. */
const LEAST_WIDTH = 0.85;
/** The camera stays level until the feet are this share of the screen above the floor's place, so a jump does not move it. */
const RISE_SHARE = 0.25;
/** Rates of approach, per second. */
const RATES = { across: 6, up: 4 };

/** Follows the player along a side-view map, and stops at its ends. */
export class SideCamera {
  private x = Number.NaN;
  /** The height that is at the floor's place on the screen. */
  private level = 0;

  constructor(private readonly side: SideInfo) {}

  follow(camera: Camera, x: number, feetY: number, aspect: number, zoom: number, seconds: number): void {
    const { view, length } = this.side;
    const height = Math.min(Math.max(view, (view * LEAST_WIDTH) / aspect) * zoom, length / aspect);
    const room = Math.max(length - height * aspect, 0) / 2;
    const [wantedX, wantedLevel] = [
      clamp(x, -room, room),
      feetY < 0 ? feetY : Math.max(feetY - height * RISE_SHARE, 0),
    ];
    // The camera cuts when the player is moved far, and otherwise glides after them.
    const isNear = Math.abs(wantedX - this.x) < (height * aspect) / 2 && Math.abs(wantedLevel - this.level) < height;
    this.x = isNear ? clamp(wantedX + (this.x - wantedX) * Math.exp(-RATES.across * seconds), -room, room) : wantedX;
    this.level = isNear
      ? Math.min(wantedLevel + (this.level - wantedLevel) * Math.exp(-RATES.up * seconds), feetY + height * 0.1)
      : wantedLevel;
    camera.x = this.x;
    camera.y = this.level + height * (0.5 - FLOOR_SHARE);
    camera.z = DISTANCE;
    camera.yaw = Math.PI;
    camera.pitch = 0;
    camera.fieldOfView = (Math.atan(height / 2 / DISTANCE) * 360) / Math.PI;
  }
}
