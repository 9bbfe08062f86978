import type { Core } from "../../core/core.js";
import { clamp } from "../angles";
import { element } from "../hud/element";
import { Keyboard } from "./keyboard";
import type { Look } from "./look";
import { followMouse } from "./mouse";
import { Touch } from "./touch";

/** Hands the core the sum of keyboard, mouse and touch whenever one of them changes. */
export function startControls(core: Core, canvas: HTMLCanvasElement, look: Look): void {
  const keyboard = new Keyboard(steer, () => core.jump());
  const touch = new Touch(canvas, look, steer);
  followMouse(canvas, look, steer);
  element("touch-jump").addEventListener("pointerdown", () => core.jump());

  function steer(): void {
    const forward = clamp(keyboard.forward + touch.forward, -1, 1);
    const right = clamp(keyboard.right + touch.right, -1, 1);
    if (forward !== 0 || right !== 0) {
      look.face(look.yaw);
      element("hints").classList.add("learnt");
    }
    core.steer(forward, right, keyboard.isRunning || touch.isRunning, look.bodyYaw, look.headYaw, look.headPitch);
  }
}
