import { Slot } from "../account/storage";
import type { Camera } from "../camera";
import { keyName } from "../controls/bindings";
import type { Look } from "../controls/look";
import type { SceneInfo } from "../scene";
import { t } from "../words/words";
import { element } from "./element";
import type { Markers } from "./markers";

const TAUGHT = new Slot("localStorage", "taught");
const [WALKED_METRES, LOOKED_RADIANS] = [3, 0.4];
/** A lesson that is ignored for this long is dropped. */
const PATIENCE_MS = 25_000;
const MOST_SIGNS = 3;
const SLOT = "coach";

/** Teaches a newcomer to walk, to look round and to travel, one thing at a time. It does so once in a browser. */
export class Coach {
  private lesson = TAUGHT.get() ? Number.POSITIVE_INFINITY : 0;
  private began: { at: number; x: number; z: number; pitch: number; yaw: number } | undefined;

  constructor(private readonly markers: Markers) {}

  /** Whoever has come to another map has learnt all of it. */
  finish(): void {
    this.lesson = Number.POSITIVE_INFINITY;
    element("coach").hidden = true;
    for (let sign = 0; sign < MOST_SIGNS; sign++) this.markers.clear(SLOT + sign);
    TAUGHT.set("yes");
  }

  follow({ pivot: { x, z } }: Camera, look: Look, { portals }: SceneInfo): void {
    if (this.lesson === Number.POSITIVE_INFINITY) return;
    const [isNew, isTouch] = [!this.began, matchMedia("(pointer: coarse)").matches];
    this.began ??= { at: performance.now(), x, z, pitch: look.pitch, yaw: look.yaw };
    const [began, signed] = [this.began, portals.filter((portal) => portal.sign?.[0]).slice(0, MOST_SIGNS)];
    const keys = (look.isSideView ? ["KeyA", "KeyD"] : ["KeyW", "KeyA", "KeyS", "KeyD"]).map(keyName).join(" ");
    const turned = Math.abs(look.yaw - began.yaw) + Math.abs(look.pitch - began.pitch);
    const lessons: [string, boolean][] = [
      [
        isTouch ? "Drag on the left to walk" : `Walk with ${keys}`,
        Math.hypot(x - began.x, z - began.z) > WALKED_METRES,
      ],
      [
        isTouch ? "Drag on the right to look round" : "Click, then move the mouse to look round",
        look.isOverhead || turned > LOOKED_RADIANS,
      ],
      // A world that gives objectives does its own guiding.
      [
        "Walk into a column of light to travel",
        signed.length === 0 || element("figures").querySelector(".objective") !== null,
      ],
    ];
    const [text, isLearnt] = lessons[this.lesson];
    if (isLearnt || performance.now() - began.at > PATIENCE_MS) {
      this.began = undefined;
      if (++this.lesson === lessons.length) this.finish();
    } else if (isNew) {
      Object.assign(element("coach"), { hidden: false, textContent: t(text) });
      for (const [index, { at, sign }] of this.lesson === lessons.length - 1 ? signed.entries() : [])
        this.markers.show(SLOT + index, { type: "marker", label: sign?.[0] ?? "", at, colour: sign?.[1] });
    }
  }
}
