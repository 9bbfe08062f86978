import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Camera } from "../../camera";
import { keyName } from "../../controls/bindings";
import type { Look } from "../../controls/look";
import type { SceneInfo } from "../../scene";
import { Slot } from "../../storage";
import { t } from "../../words/words";
import type { Markers } from "./markers";
import type { Readouts } from "./readouts";

const TAUGHT = new Slot("localStorage", "taught");
const [WALKED_METRES, LOOKED_RADIANS] = [3, 0.4];
/** A lesson that is ignored for this long is dropped. */
const TIMEOUT_MS = 25_000;
const MOST_SIGNS = 3;
const SLOT = "hint";

/** Teaches a newcomer to walk, to look round and to travel, one thing at a time. It does so once in a browser. */
export class Hints {
  readonly text = signal<string>();
  private lesson = TAUGHT.get() ? Number.POSITIVE_INFINITY : 0;
  private began: { at: number; x: number; z: number; pitch: number; yaw: number } | undefined;

  constructor(
    private readonly markers: Markers,
    private readonly readouts: Readouts,
  ) {}

  /** Ends the lessons, since a player who has reached another map has learnt them all. */
  finish(): void {
    this.lesson = Number.POSITIVE_INFINITY;
    this.text.value = undefined;
    for (let sign = 0; sign < MOST_SIGNS; sign++) this.markers.clear(SLOT + sign);
    TAUGHT.set("yes");
  }

  follow({ pivot: { x, z } }: Camera, look: Look, { portals }: SceneInfo, isSeated: boolean): void {
    if (this.lesson === Number.POSITIVE_INFINITY) return;
    // The lessons are for walking, so they wait until the player is on foot.
    if (isSeated) {
      this.began = this.text.value = undefined;
      return;
    }
    const [isNew, isTouch] = [!this.began, matchMedia("(pointer: coarse)").matches];
    this.began ??= { at: performance.now(), x, z, pitch: look.pitch, yaw: look.yaw };
    const [began, signed] = [this.began, portals.filter((portal) => portal.sign?.[0]).slice(0, MOST_SIGNS)];
    const keys = (look.isSideView ? ["KeyA", "KeyD"] : ["KeyW", "KeyA", "KeyS", "KeyD"]).map(keyName).join(" ");
    const turned = Math.abs(look.yaw - began.yaw) + Math.abs(look.pitch - began.pitch);
    const withMouse = look.isMouseFree
      ? "Drag with the right button to look round"
      : "Click, then move the mouse to look round";
    const lessons: [string, boolean][] = [
      [
        isTouch ? "Drag on the left to walk" : `Walk with ${keys}`,
        Math.hypot(x - began.x, z - began.z) > WALKED_METRES,
      ],
      [isTouch ? "Drag on the right to look round" : withMouse, look.isOverhead || turned > LOOKED_RADIANS],
      // A world that gives objectives does its own guiding.
      ["Walk into a column of light to travel", signed.length === 0 || this.readouts.hasObjective],
    ];
    const [text, isLearnt] = lessons[this.lesson];
    if (isLearnt || performance.now() - began.at > TIMEOUT_MS) {
      this.began = undefined;
      if (++this.lesson === lessons.length) this.finish();
    } else if (isNew) {
      this.text.value = text;
      if (this.lesson < lessons.length - 1) return;
      for (const [index, { at, sign }] of signed.entries())
        this.markers.show(SLOT + index, { type: "marker", label: sign?.[0] ?? "", at, colour: sign?.[1] });
    }
  }
}

export function HintLine({ hints }: { hints: Hints }): JSX.Element {
  const text = hints.text.value;
  return (
    <p id="coach" role="status" hidden={!text}>
      {text && t(text)}
    </p>
  );
}
