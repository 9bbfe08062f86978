import type { Core } from "../core/core.js";
import { clamp } from "./angles";
import type { Look } from "./controls/look";

/** All in heights of the avatar. The ball is narrower than the avatar, so it starts clear of any wall. */
const PIVOT_HEIGHT = 0.85;
const BALL_RADIUS = 0.12;
const MOST_PIVOT_LAG = 0.2;
/** Rates of approach, per second. */
const PIVOT_RATE = 14;
const RETURN_RATE = 5;

/** The third-person camera's place: on a boom behind the head, shortened by whatever is in its way. */
export class Orbit {
  x = 0;
  y = 0;
  z = 0;
  length = Number.POSITIVE_INFINITY;
  private pivotY = 0;

  constructor(
    private readonly core: Core,
    private readonly look: Look,
  ) {}

  follow(x: number, feetY: number, z: number, height: number, seconds: number): void {
    const headY = feetY + height * PIVOT_HEIGHT;
    const lag = (this.pivotY - headY) * Math.exp(-PIVOT_RATE * seconds);
    // It lags only below the head: above it, there may be a ceiling.
    this.pivotY = headY + clamp(lag, -height * MOST_PIVOT_LAG, 0);

    const { yaw, pitch, zoom } = this.look;
    const wanted = zoom * height;
    const backX = -Math.sin(yaw) * Math.cos(pitch);
    const backY = -Math.sin(pitch);
    const backZ = -Math.cos(yaw) * Math.cos(pitch);
    const free =
      wanted * this.core.sweep(x, this.pivotY, z, backX * wanted, backY * wanted, backZ * wanted, height * BALL_RADIUS);
    // It must come in at once, but can go back out gently.
    this.length = free - Math.max(free - this.length, 0) * Math.exp(-RETURN_RATE * seconds);

    this.x = x + backX * this.length;
    this.y = this.pivotY + backY * this.length;
    this.z = z + backZ * this.length;
  }
}
