import { clamp, turnBetween } from "../angles";
import { settings } from "../settings";
import type { CameraSetting } from "../ui-events";

const RESTING_PITCH = -0.24;
/** How far a standing player's head turns before the body follows. */
export const NECK_LIMIT = 1.1;
const ZOOM_LIMITS = { behind: [0.25, 4.4], overhead: [0.5, 1.8] } as const;

/** Where the player looks, and how much of that turn the body and the head each take. */
export class Look {
  yaw = 0;
  pitch = RESTING_PITCH;
  /** Multiplies the camera's distance. */
  zoom = 1;
  bodyYaw = 0;
  /** While this is set, the camera circles a standing avatar without turning it. */
  isOrbiting = false;
  isFirstPerson = false;
  /** Whether the camera keeps its own heading, so that the stick points across the screen. */
  isOverhead = false;
  isSideView = false;
  /** Whether the mouse points, so that only a drag with its right button turns the view. */
  isMouseFree = false;

  get headYaw(): number {
    return clamp(turnBetween(this.bodyYaw, this.yaw), -NECK_LIMIT, NECK_LIMIT) * (this.isOrbiting ? 0 : 1);
  }

  get headPitch(): number {
    return clamp(this.tilt, -0.6, 0.7);
  }

  /** How far the view is pitched above its resting pitch. */
  get tilt(): number {
    return this.pitch - this.restingPitch;
  }

  setMode(mode: CameraSetting["mode"]): void {
    this.isFirstPerson = mode === "first_person";
    this.isSideView = mode === "side";
    this.isOverhead = mode === "top_down" || mode === "fixed" || this.isSideView;
    this.pitch = this.restingPitch;
    this.zoom = 1;
    this.face(this.bodyYaw);
    if (this.isOverhead) document.exitPointerLock?.();
  }

  face(yaw: number): void {
    this.yaw = yaw;
    this.bodyYaw = yaw;
  }

  turn(right: number, down: number): void {
    if (this.isOverhead) return;
    this.yaw -= right * settings.sensitivity;
    this.pitch = clamp(
      this.pitch - down * settings.sensitivity * (settings.invertsLook ? -1 : 1),
      -1.45,
      this.isFirstPerson ? 1.45 : 1,
    );
    if (this.isFirstPerson) this.bodyYaw = this.yaw;
    else if (!this.isOrbiting) this.bodyYaw = this.yaw - this.headYaw;
  }

  zoomBy(factor: number): void {
    const [least, most] = this.isOverhead ? ZOOM_LIMITS.overhead : ZOOM_LIMITS.behind;
    this.zoom = clamp(this.zoom * factor, least, most);
  }

  private get restingPitch(): number {
    return this.isFirstPerson || this.isOverhead ? 0 : RESTING_PITCH;
  }
}
