import { keyName } from "../../controls/bindings";
import { padName } from "../../controls/gamepad";
import type { Look } from "../../controls/look";
import type { Gunnery } from "../../gunnery";

/** Something that the player can press. */
export interface Command {
  code: string;
  label: string;
  points?: boolean;
}

/** All that decides what the keys do just now. */
export interface Situation {
  look: Look;
  gunnery: Gunnery;
  canJump: boolean;
  canDash: boolean;
  isFlying: boolean;
  hasPad: boolean;
}

/** Lists the buttons that the player has besides the world's own actions. */
export function builtInCommands({ gunnery, canJump, canDash, isFlying, hasPad }: Situation): Command[] {
  const flight = [
    { code: "Space", label: "Climb" },
    { code: "KeyC", label: "Sink" },
  ];
  if (gunnery.isAtPost) return gunnery.carrier?.guns ? [{ code: "Space", label: "Fire" }] : [];
  if (gunnery.isDriving) return isFlying ? flight : [{ code: "Space", label: "Drift" }];
  if (gunnery.isSeated) return [];
  // In flight, a gamepad's button for dashing sinks instead.
  const dash = canDash && !(isFlying && hasPad) ? [{ code: "KeyQ", label: "Dash" }] : [];
  const jump = canJump ? [{ code: "Space", label: "Jump" }] : [];
  return [...(isFlying ? flight : jump), ...dash];
}

/** Lists each key's name with what it does. `actions` are the world's own, which are among the `commands` too. */
export function legend(situation: Situation, commands: Command[], actions: Command[]): string[][] {
  const { look, gunnery, hasPad } = situation;
  const name = (code: string): string => (hasPad ? padName(code, actions) : keyName(code));
  const stick = (letters: string): string =>
    hasPad ? "Left stick" : [...letters].map((it) => keyName(`Key${it}`)).join(" ");
  const mouse = look.isMouseFree ? "Right drag" : "Mouse";
  return [
    ...Object.entries(steering(situation)).map(([letters, label]) => [stick(letters), label]),
    ...(look.isOverhead
      ? []
      : [[hasPad ? "Right stick" : mouse, gunnery.isAtPost && gunnery.carrier?.guns ? "Aim" : "Look"]]),
    ...(gunnery.isAtPost || gunnery.isSeated ? [] : [[name("ShiftLeft"), "Run"]]),
    ...commands.map(({ code, label }) => [name(code), label]),
    ["Enter", "Chat"],
  ];
}

/** Says what the keys that stand for the stick do, by their letters. */
function steering({ look, gunnery, isFlying, hasPad }: Situation): Record<string, string> {
  if (gunnery.isDriving)
    return hasPad ? { WASD: isFlying ? "Fly" : "Drive" } : { W: "Accelerate", S: "Brake", AD: "Steer" };
  if (gunnery.post === "helm") return { WS: "Sail", AD: "Rudder" };
  if (gunnery.isAtPost || gunnery.isSeated) return {};
  if (isFlying) return look.isSideView ? { AD: "Fly" } : { WASD: "Fly" };
  return look.isSideView ? { AD: "Walk", S: "Drop" } : { WASD: "Walk" };
}
