import type { ActionInfo } from "../scene";
import type { InputListener } from "./actions";
import type { Look } from "./look";
import { enterMenu, steerMenu } from "./menus";

/** The standard layout's buttons, in its order. */
const BUTTONS = "A B X Y LB RB LT RT View Menu LS RS Up Down Left Right".split(" ");
const COMMANDS: Record<string, string> = { A: "Space", B: "KeyQ", X: "KeyE", LT: "ShiftLeft", View: "KeyM" };
/** In flight this button sinks, and does not dash. */
const SINK = "B";
/** These buttons go to a world's actions, in order. An action on the mouse's left button gets RT. */
const SPARE = ["Y", "RB", "LB", "RS", "Left", "Right"];
const DEAD_ZONE = 0.18;
/** Radians a second at a full push, and zoom a second. */
const [TURN_RATE, ZOOM_RATE] = [2.8, 1.5];
const POLL_MS = 12;

/** The button that a command is on. */
export function padName(code: string, actions: { code: string }[]): string {
  const spare = SPARE[actions.filter((it) => it.code && it.code !== "Click").findIndex((it) => it.code === code)];
  if (code === "KeyC" && !spare) return SINK;
  return code === "Click" ? "RT" : (spare ?? Object.keys(COMMANDS).find((name) => COMMANDS[name] === code) ?? "–");
}

/** The first connected gamepad. Browsers send no events for its sticks, so it is polled, but only while there is one. */
export class Pad {
  forward = 0;
  right = 0;
  lift = 0;
  isRunning = false;
  /** Whether the gamepad was used more recently than the keyboard or touch. */
  isInUse = false;
  actions: ActionInfo[] = [];
  private pressed: boolean[] = [];
  private timer: number | undefined;
  private lastPoll = 0;

  constructor(
    private readonly look: Look,
    private readonly listener: InputListener,
  ) {
    addEventListener("gamepadconnected", () => this.start());
    for (const type of ["keydown", "pointerdown"]) {
      addEventListener(type, ({ isTrusted }) => Object.assign(this, { isInUse: this.isInUse && !isTrusted }));
    }
    this.start();
  }

  private start(): void {
    this.timer ??= setInterval(() => this.poll(), POLL_MS);
  }

  private poll(): void {
    // Over plain http, some browsers have no such function.
    // The axes of a device with another layout may be triggers or pedals, which rest at one end.
    const pad = navigator.getGamepads?.().find((it) => it?.connected && it.mapping === "standard");
    if (!pad) this.timer = void clearInterval(this.timer);
    const [now, before] = [performance.now(), this.pressed];
    const seconds = Math.min((now - this.lastPoll) / 1000, 0.1);
    this.lastPoll = now;
    this.pressed = BUTTONS.map((_, index) => !document.hidden && pad?.buttons[index]?.pressed === true);
    const [[right, back], [turn, tilt]] = [0, 2].map((axis) =>
      stick(document.hidden ? [] : (pad?.axes.slice(axis) ?? [])),
    );
    const holds = (name: string): boolean => this.pressed[BUTTONS.indexOf(name)];

    const presses = BUTTONS.filter((_, index) => this.pressed[index] && !before[index]);
    for (const name of presses) if (!steerMenu(name)) this.press(name);
    for (const name of BUTTONS.filter((_, index) => before[index] && !this.pressed[index]))
      this.listener.release(this.actionOn(name) ?? "");
    const isRunning = holds("LT") || holds("LS");
    const isInMenu = steerMenu("");
    const lift = isInMenu ? 0 : Number(holds("A")) - Number(holds(SINK));
    const zoom = isInMenu ? 0 : Number(holds("Down")) - Number(holds("Up"));
    if (zoom !== 0) this.look.zoomBy(Math.exp(zoom * ZOOM_RATE * seconds));
    const isTurning = turn !== 0 || tilt !== 0;
    const hasChanged =
      isTurning || lift !== this.lift || right !== this.right || -back !== this.forward || isRunning !== this.isRunning;
    if (isTurning)
      this.look.turn(turn * Math.abs(turn) * TURN_RATE * seconds, tilt * Math.abs(tilt) * TURN_RATE * 0.6 * seconds);
    [this.forward, this.right, this.lift, this.isRunning] = [-back, right, lift, isRunning];
    this.isInUse = Boolean(pad) && (this.isInUse || hasChanged || presses.length > 0);
    if (hasChanged) this.listener.change();
  }

  private actionOn(name: string): string | undefined {
    return this.actions.find(({ code }) => code && padName(code, this.actions) === name)?.code;
  }

  private press(name: string): void {
    const [code, shown] = [this.actionOn(name), document.querySelector<HTMLElement>(`[data-pad="${name}"]`)];
    if (shown) shown.click();
    else if (name === "Menu") document.getElementById("settings-button")?.click();
    else if (name === "View") {
      if (!enterMenu(".panel")) document.getElementById("chart")?.click();
    } else if (code || name === "RT" || name in COMMANDS) this.listener.press(code ?? COMMANDS[name] ?? "Click");
    else if (name === "Left" || name === "Right") enterMenu("#hotbar");
  }
}

/** Returns a stick's position with its dead zone removed, and a length of at most 1. */
function stick([x = 0, y = 0]: readonly number[]): [number, number] {
  const length = Math.hypot(x, y);
  const share = length < DEAD_ZONE ? 0 : Math.min((length - DEAD_ZONE) / (0.95 - DEAD_ZONE), 1) / length;
  return [x * share, y * share];
}
