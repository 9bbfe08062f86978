import { clamp, turnBetween } from "../angles";

const RESTING_PITCH = -0.24;
/** How far a standing player's head turns before the body follows. */
const NECK_LIMIT = 1.1;
const ZOOM_LIMITS = [0.8, 14] as const;

/** Where the player looks, and how much of that turn the body and the head each take. */
export class Look {
  yaw = 0;
  pitch = RESTING_PITCH;
  /** The camera's distance, in heights of the avatar. */
  zoom = 3.2;
  bodyYaw = 0;
  /** While this is set, the camera circles a standing avatar without turning it. */
  isOrbiting = false;

  get headYaw(): number {
    return clamp(turnBetween(this.bodyYaw, this.yaw), -NECK_LIMIT, NECK_LIMIT) * (this.isOrbiting ? 0 : 1);
  }

  get headPitch(): number {
    return clamp(this.pitch - RESTING_PITCH, -0.6, 0.7);
  }

  face(yaw: number): void {
    this.yaw = yaw;
    this.bodyYaw = yaw;
  }

  turn(right: number, down: number): void {
    this.yaw -= right;
    this.pitch = clamp(this.pitch - down, -1.45, 1.0);
    if (!this.isOrbiting) this.bodyYaw = this.yaw - this.headYaw;
  }

  zoomBy(factor: number): void {
    this.zoom = clamp(this.zoom * factor, ...ZOOM_LIMITS);
  }
}
