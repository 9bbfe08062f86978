import { turnBetween } from "./angles";
import type { Look } from "./controls/look";
import type { Gunnery } from "./gunnery";
import type { KindInfo } from "./scene";
import { settings } from "./settings";

/** Rates of approach, per second: of the camera to the vehicle's heading, of a glance aside to straight ahead, and of the speed. */
const [SWING_RATE, RETURN_RATE, SPEED_RATE] = [5, 2.5, 2];
/** A glance aside is kept for this long, and for as long as the vehicle is slower than this, in metres a second. */
const GLANCE = { seconds: 1.2, speed: 2 };
/** The camera is this many lengths of the vehicle behind it, and at full speed this share further. */
const DISTANCE = { lengths: 2.4, stretch: 0.18, fullSpeed: 25 };

/** Swings the camera in behind the player's vehicle. The player's own turning is added to its heading. */
export class Chase {
  /** NaN while the player is in no vehicle. */
  yaw = Number.NaN;
  /** The distance that the vehicle calls for, and what its speed multiplies any distance by. */
  distance = 0;
  stretch = 1;
  /** Another's vehicle that the camera follows, and its heading. */
  watched: KindInfo | undefined;
  watchedYaw = 0;
  private speed = 0;
  private glanceSeconds = 0;
  private lastLookYaw = 0;

  constructor(
    private readonly look: Look,
    private readonly gunnery: Gunnery,
  ) {}

  follow(seconds: number): void {
    const { look, gunnery } = this;
    const wanted = gunnery.vehicle ? Math.min(Math.abs(gunnery.carrierSpeed) / DISTANCE.fullSpeed, 1) : 0;
    this.speed += (wanted - this.speed) * (1 - Math.exp(-SPEED_RATE * seconds));
    this.stretch = settings.reducesMotion ? 1 : 1 + DISTANCE.stretch * this.speed;
    const vehicle = this.watched ?? (gunnery.vehicle && gunnery.carrier);
    this.distance = (vehicle?.solid?.size[2] ?? 0) * DISTANCE.lengths;
    if (!vehicle) {
      this.yaw = Number.NaN;
      return;
    }
    const heading = this.watched ? this.watchedYaw : gunnery.carrierYaw;
    if (Number.isNaN(this.yaw) && this.watched) look.face(0);
    if (Number.isNaN(this.yaw) || look.isFirstPerson) this.yaw = heading;
    this.yaw += turnBetween(this.yaw, heading) * (1 - Math.exp(-SWING_RATE * seconds));

    this.glanceSeconds = look.yaw === this.lastLookYaw ? this.glanceSeconds - seconds : GLANCE.seconds;
    if (gunnery.isDriving && this.glanceSeconds < 0 && Math.abs(gunnery.carrierSpeed) > GLANCE.speed)
      look.face(turnBetween(0, look.yaw) * Math.exp(-RETURN_RATE * seconds));
    this.lastLookYaw = look.yaw;
  }
}
