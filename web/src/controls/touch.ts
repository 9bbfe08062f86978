import { showStick } from "./feedback";
import type { Look } from "./look";

const STICK_PIXELS = 45;
/** Pushing the stick this far beyond its rim makes the player run. */
const RUN_REACH = 1.6;
const RADIANS_PER_PIXEL = 0.006;
/** Two fingers that land this near each other, as a share of the screen's width, are a pinch and not two thumbs. */
const PINCH_SHARE = 0.3;
/** A finger that moves less than this has tapped, or after this long is resting. */
const TAP = { pixels: 12, ms: 350 };

type OnTap = (phase: "tap" | "rest" | "end", position: { x: number; y: number }) => void;

interface Finger {
  id: number;
  x: number;
  y: number;
}

/** A stick that appears under a finger on the left half of the screen. A finger on the right half looks around, and two zoom. */
export class Touch {
  forward = 0;
  right = 0;
  isRunning = false;
  private stick: Finger | undefined;
  /** The finger that looks around, or the two that pinch. */
  private lookers: Finger[] = [];
  /** The newest finger, for as long as it has not moved. It has no timer once it is resting. */
  private still: { finger: Finger; timer: number | undefined } | undefined;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly look: Look,
    private readonly onChange: () => void,
    private readonly onTap: OnTap,
  ) {
    canvas.addEventListener("pointerdown", ({ pointerType, pointerId: id, clientX: x, clientY: y }) => {
      if (pointerType === "touch") this.land({ id, x, y });
    });
    addEventListener("pointermove", ({ pointerId: id, clientX: x, clientY: y }) => this.move({ id, x, y }));
    for (const type of ["pointerup", "pointercancel"] as const) {
      addEventListener(type, ({ pointerId }) => {
        const { still } = this;
        if (type === "pointerup" && still?.finger.id === pointerId && still.timer) onTap("tap", still.finger);
        this.lift(pointerId);
      });
    }
    for (const type of ["blur", "orientationchange"]) addEventListener(type, () => this.lift());
    screen.orientation?.addEventListener("change", () => this.lift());
  }

  private land(finger: Finger): void {
    const { stick, lookers } = this;
    this.endTap();
    const rest = (): void => {
      if (this.still) this.still.timer = undefined;
      this.onTap("rest", { ...finger });
    };
    this.still = { finger: { ...finger }, timer: setTimeout(rest, TAP.ms) };
    const isNear = (other: Finger): boolean => Math.abs(other.x - finger.x) < innerWidth * PINCH_SHARE;
    if (stick && lookers.length === 0 && isNear(stick) && Math.hypot(this.forward, this.right) < 0.3) {
      this.lift();
      this.lookers = [stick, finger];
    } else if (finger.x >= innerWidth / 2 || (lookers.length === 1 && isNear(lookers[0]))) {
      if (lookers.length < 2) lookers.push(finger);
    } else if (!stick) {
      this.stick = finger;
      this.push(0, 0);
    }
  }

  private endTap(): void {
    clearTimeout(this.still?.timer);
    if (this.still) this.onTap("end", this.still.finger);
    this.still = undefined;
  }

  private move(finger: Finger): void {
    const from = this.still?.finger;
    if (finger.id === from?.id && Math.hypot(finger.x - from.x, finger.y - from.y) > TAP.pixels) this.endTap();
    if (finger.id === this.stick?.id) this.push(finger.x - this.stick.x, finger.y - this.stick.y);
    const [before, other] = [true, false].map((isIt) => this.lookers.find(({ id }) => (id === finger.id) === isIt));
    if (!before) return;
    const gap = ({ x, y }: Finger, from: Finger): number => Math.max(Math.hypot(x - from.x, y - from.y), 20);
    if (other) this.look.zoomBy(gap(before, other) / gap(finger, other));
    else this.look.turn((finger.x - before.x) * RADIANS_PER_PIXEL, (finger.y - before.y) * RADIANS_PER_PIXEL);
    Object.assign(before, finger);
    this.onChange();
  }

  /** Without an id, lifts every finger. */
  private lift(id?: number): void {
    if (id === undefined || id === this.still?.finger.id) this.endTap();
    this.lookers = this.lookers.filter((finger) => id !== undefined && finger.id !== id);
    if (id !== undefined && id !== this.stick?.id) return;
    this.stick = undefined;
    this.push(0, 0);
  }

  private push(x: number, y: number): void {
    const reach = Math.max(Math.hypot(x, y), STICK_PIXELS);
    this.right = x / reach;
    this.forward = -y / reach;
    this.isRunning = reach > STICK_PIXELS * RUN_REACH;
    showStick(this.stick, this.right * STICK_PIXELS, -this.forward * STICK_PIXELS);
    this.onChange();
  }
}
