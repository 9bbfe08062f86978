import type { Core } from "../../core/core.js";
import type { Camera } from "../camera";
import type { Look } from "./look";

/** With a camera overhead and no pointer, a player points at the ground this far ahead. */
const AHEAD_METRES = 2.5;

/** The place on the screen that the player points at, with a mouse or a finger. */
export class Pointer {
  /** In pixels. It is undefined until there is one, and after a gamepad has been used. */
  position: { x: number; y: number } | undefined;

  constructor(
    private readonly core: Core,
    private readonly camera: Camera,
    private readonly look: Look,
  ) {}

  /** Gives the core the ray through that place, or else through the middle of the screen. */
  aim(): void {
    const { core, camera, look } = this;
    const position = document.pointerLockElement ? undefined : this.position;
    if (position || !look.isOverhead) {
      const { x, y } = position ?? { x: innerWidth / 2, y: innerHeight / 2 };
      core.point(camera.x, camera.y, camera.z, ...camera.directionTo(x, y));
    } else {
      const { x, y, z } = camera.pivot;
      core.point(x + Math.sin(look.yaw) * AHEAD_METRES, y, z + Math.cos(look.yaw) * AHEAD_METRES, 0, -1, 0);
    }
  }
}
