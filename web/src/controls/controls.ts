import type { Core } from "../../core/core.js";
import { clamp, turnBetween } from "../angles";
import type { Camera } from "../camera";
import type { Gunnery } from "../gunnery";
import type { ActionInfo } from "../scene";
import { markKeysLearnt } from "../ui/hud/buttons";
import { hudRoot, viewCanvas } from "../ui/page";
import { Pad } from "./gamepad";
import { HudButtons } from "./hud-buttons";
import { Keyboard } from "./keyboard";
import { type Look, NECK_LIMIT } from "./look";
import { Mouse } from "./mouse";
import { Touch } from "./touch";

const UP_KEYS = ["KeyW", "ArrowUp"];
/** Shares of the stick's reach. */
const SIDEWAYS_DEAD_ZONE = 0.2;
const DROPPING_PUSH = 0.8;

/** Hands the core the sum of keyboard, mouse and touch whenever one of them changes. */
export class Controls {
  readonly pad: Pad;
  private readonly keyboard: Keyboard;
  private readonly touch: Touch;
  private readonly mouse: Mouse;
  private readonly buttons: HudButtons;
  /** The world's actions. Those that belong to other maps have no key. */
  private actions: ActionInfo[] = [];
  private readyAt: number[] = [];
  private lift = 0;

  /** `refresh` brings the core up to this moment, so that an act is stamped with what is on the screen. */
  constructor(
    private readonly core: Core,
    private readonly look: Look,
    private readonly camera: Camera,
    private readonly gunnery: Gunnery,
    private readonly refresh: () => void,
  ) {
    const canvas = viewCanvas;
    const [steer, press] = [(): void => this.steer(), (code: string): void => this.press(code)];
    this.keyboard = new Keyboard(steer, press);
    this.touch = new Touch(canvas, look, steer);
    this.pad = new Pad(look, steer, press);
    this.mouse = new Mouse(canvas, look, steer, press);
    this.buttons = new HudButtons(hudRoot, steer, press);
  }

  setActions(actions: ActionInfo[]): void {
    this.actions = this.pad.actions = actions;
    this.readyAt = [];
    this.steer();
  }

  /** Restates the held control that climbs, sinks and drifts, since the core keeps it only while it can do something. */
  holdLift(): void {
    this.core.lift(this.lift);
  }

  steer(): void {
    const { look, keyboard, touch, pad } = this;
    let forward = clamp(keyboard.forward + touch.forward + pad.forward, -1, 1);
    let right = clamp(keyboard.right + touch.right + pad.right, -1, 1);
    this.lift = clamp(keyboard.lift + pad.lift + this.buttons.lift, -1, 1);
    this.holdLift();
    if (this.gunnery.isSeated) {
      this.steerSeated(forward, right);
      return;
    }
    if (this.gunnery.isAtPost) {
      // At a helm, the stick sets the sail and the rudder, wherever the player looks.
      this.core.steer(forward, right, false, look.yaw, 0, this.gunnery.elevation);
      return;
    }
    if (forward !== 0 || right !== 0) {
      if (look.isSideView) [forward, right] = this.steerSideways(forward, right);
      else
        look.face(look.isOverhead ? this.camera.yaw - this.gunnery.carrierYaw + Math.atan2(-right, forward) : look.yaw);
      if (look.isOverhead && !look.isSideView) [forward, right] = [Math.min(Math.hypot(forward, right), 1), 0];
      markKeysLearnt();
    }
    this.core.steer(
      forward,
      right,
      keyboard.isRunning || touch.isRunning || pad.isRunning,
      look.bodyYaw,
      look.headYaw,
      look.headPitch,
    );
  }

  /** The stick works the pedals and the wheel, wherever the player looks. Only the head turns with the view. */
  private steerSeated(forward: number, right: number): void {
    const { look } = this;
    // A round stick is stretched to a square, so that its diagonal gives full throttle and full lock, as two keys do.
    const stretch = Math.min(Math.hypot(forward, right), 1) / (Math.max(Math.abs(forward), Math.abs(right)) || 1);
    if (stretch > 0) markKeysLearnt();
    const headYaw = look.isOverhead ? 0 : clamp(turnBetween(0, look.yaw), -NECK_LIMIT, NECK_LIMIT);
    this.core.steer(forward * stretch, right * stretch, false, 0, headYaw, look.headPitch);
  }

  /** In a side view the body faces left or right. A push towards the camera, at +Z, drops it through a ledge. */
  private steerSideways(up: number, right: number): [number, number] {
    const isWalking = Math.abs(right) > SIDEWAYS_DEAD_ZONE;
    const way = Math.sign(isWalking ? right : Math.sin(this.look.yaw)) || 1;
    this.look.face((way * Math.PI) / 2);
    return [isWalking ? Math.abs(right) : 0, up < -DROPPING_PUSH ? way : 0];
  }

  private press(code: string): void {
    const index = this.actions.findIndex((action) => action.code === code);
    if (this.gunnery.isAtPost && (code === "Space" || (code === "Click" && index < 0))) {
      this.refresh();
      this.gunnery.fire();
    } else if (code === "Space" || (this.look.isSideView && index < 0 && UP_KEYS.includes(code))) this.core.jump();
    if (code === "KeyQ" && !(this.pad.isInUse && this.core.is_flying())) this.core.dash();
    if (code !== "KeyE" && index < 0) return;
    this.refresh();
    if (code === "KeyE") this.core.interact();
    if (index < 0 || performance.now() < this.readyAt[index]) return;
    this.readyAt[index] = performance.now() + this.actions[index].cooldown * 1000;
    const { look, mouse } = this;
    const pointer = look.isOverhead && !this.pad.isInUse ? mouse.pointer : undefined;
    if (pointer) {
      look.face(this.camera.headingTo(pointer.x, pointer.y));
      this.steer();
    }
    this.core.act(index, pointer ? this.camera.headingTo(pointer.x, pointer.y) : look.yaw, look.pitch);
  }
}
