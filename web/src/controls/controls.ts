import type { Core } from "../../core/core.js";
import { clamp, turnBetween } from "../angles";
import type { Camera } from "../camera";
import type { Gunnery } from "../gunnery";
import { hudRoot, viewCanvas } from "../page";
import type { Placer } from "../placer";
import type { ActionInfo } from "../scene";
import { Actions, type InputListener } from "./actions";
import { hasMoved, tapAction } from "./feedback";
import { Pad } from "./gamepad";
import { HudButtons } from "./hud-buttons";
import { Keyboard } from "./keyboard";
import { type Look, NECK_LIMIT } from "./look";
import { Mouse } from "./mouse";
import type { Pointer } from "./pointer";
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
  private readonly actions = new Actions((index, isDown) => this.act(index, isDown));
  private lift = 0;

  /** `refresh` brings the core up to this moment, so that an act is stamped with what is on the screen. */
  constructor(
    private readonly core: Core,
    private readonly look: Look,
    private readonly camera: Camera,
    private readonly gunnery: Gunnery,
    private readonly pointer: Pointer,
    private readonly placer: Placer,
    private readonly refresh: () => void,
  ) {
    const listener: InputListener = {
      change: () => this.steer(),
      press: (code) => this.press(code),
      release: (code) => this.actions.release(code),
    };
    this.keyboard = new Keyboard(listener);
    this.touch = new Touch(viewCanvas, look, listener.change, (...tap) => this.tap(...tap));
    this.pad = new Pad(look, listener);
    this.mouse = new Mouse(viewCanvas, look, pointer, listener);
    this.buttons = new HudButtons(hudRoot, listener);
  }

  setActions(actions: ActionInfo[]): void {
    this.actions.use(actions);
    this.pad.actions = actions;
    tapAction.value = actions.find((action) => action.points && action.code)?.code;
    this.steer();
  }

  /** Decides whether the mouse turns the view or points. In first person, the crosshair points. */
  follow(hasCentrePanel: boolean): void {
    const isPointing = tapAction.value !== undefined || this.placer.placing.value !== undefined;
    this.look.isMouseFree = isPointing && !this.look.isFirstPerson && !this.gunnery.isAtPost;
    this.mouse.follow(hasCentrePanel);
    if (this.pad.isInUse) this.pointer.position = undefined;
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
      hasMoved.value = true;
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
    if (stretch > 0) hasMoved.value = true;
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

  private press(code: string): boolean {
    const isAction = this.actions.has(code);
    if (code === "Click" && this.placer.confirm()) return false;
    if (this.gunnery.isAtPost && (code === "Space" || (code === "Click" && !isAction))) {
      this.refresh();
      this.gunnery.fire();
    } else if (code === "Space" || (this.look.isSideView && !isAction && UP_KEYS.includes(code))) this.core.jump();
    if (code === "KeyQ" && !(this.pad.isInUse && this.core.is_flying())) this.core.dash();
    if (code === "KeyE") {
      this.refresh();
      this.core.interact();
    }
    this.actions.press(code);
    return isAction;
  }

  /** A finger that rests in one place holds an action that repeats, and no other, since thumbs often rest. */
  private tap(phase: "tap" | "rest" | "end", position: { x: number; y: number }): void {
    const code = tapAction.value ?? "";
    if (phase === "end") this.actions.release(code);
    else if (phase === "tap" || this.actions.list.some((action) => action.code === code && action.repeats)) {
      this.pointer.position = position;
      if (!this.placer.placing.value) this.actions.press(code);
    }
  }

  private act(index: number, isDown: boolean): void {
    const { look, pointer } = this;
    this.refresh();
    if (this.pad.isInUse || !(this.mouse.isInUse || this.actions.list[index].points)) pointer.position = undefined;
    const target = look.isOverhead ? pointer.position : undefined;
    const yaw = target ? this.camera.headingTo(target.x, target.y) : look.yaw;
    if (target && isDown) {
      look.face(yaw);
      this.steer();
    }
    pointer.aim();
    this.core.act(index, isDown, yaw, look.pitch);
  }
}
