import { signal } from "@preact/signals";
import { Vector3 } from "three";
import type { HolmApi } from "../api";
import type { Editor } from "./editor";
import { stemOf } from "./files";
import { isTyping } from "./shortcuts";

/** The hidden game loads a changed map once the author has paused for this long, so that it never holds up a drag. */
const IDLE_MS = 1200;
const MOST_WAIT_MS = 8000;

/** The game itself, in a frame that is kept ready behind the editor. */
export class Play {
  readonly frame = Object.assign(document.createElement("iframe"), {
    title: "The game",
    hidden: true,
    allow: "autoplay; gamepad",
  });
  readonly isOn = signal(false);
  private lastInput = 0;
  private lastIdle = 0;
  private wanted: { map: string; at: [number, number, number]; yaw: number } | undefined;

  constructor(private readonly editor: Editor) {
    for (const type of ["pointerdown", "pointermove", "keydown", "wheel"])
      addEventListener(type, () => Object.assign(this, { lastInput: performance.now() }), true);
    this.frame.addEventListener("load", () =>
      this.frame.contentWindow?.addEventListener(
        "keydown",
        (event) => event.code === "KeyP" && !event.repeat && !isTyping(event) && this.toggle(),
        true,
      ),
    );
    setInterval(() => this.tend(), 100);
  }

  /** It starts from the ground in the middle of the view. */
  toggle(): void {
    const { viewport, selection } = this.editor;
    const [{ camera }, map] = [viewport, stemOf(selection.file.value).normalize()];
    if (!this.isOn.value && selection.isInPrefab) {
      this.editor.project.fail("Open a map to play in it.");
      return;
    }
    const isOn = !this.isOn.value;
    [this.isOn.value, viewport.isPaused, this.frame.hidden, this.wanted] = [isOn, isOn, !isOn, undefined];
    if (isOn) {
      const hit = viewport.pick(viewport.rayAt(viewport.middle), () => true, true);
      const point =
        hit && hit.point.distanceTo(camera.position) < 300
          ? hit.point.add(hit.normal.setY(0).multiplyScalar(0.8))
          : camera.position.clone();
      // What is in a location cannot be pointed at, so there the player drops from the camera's height.
      const hasLocations = [...selection.doc.things.values()].some(({ list }) => list === "location");
      const at = point
        .setY(hasLocations && !hit?.thing ? camera.position.y : this.editor.snapping.supportAt(point, () => true))
        .add(new Vector3(0, 0.05, 0))
        .toArray();
      this.wanted = { map, at, yaw: camera.rotation.y + Math.PI };
      this.tend();
      this.frame.contentWindow?.focus();
    } else {
      this.frame.contentDocument?.exitPointerLock?.();
      this.frame.contentWindow?.dispatchEvent(new Event("blur"));
      viewport.canvas.focus();
      viewport.redraw();
    }
  }

  private tend(): void {
    const [{ project, connection, peers }, now] = [this.editor, performance.now()];
    const isIdle = now - this.lastInput > IDLE_MS || now - this.lastIdle > MOST_WAIT_MS;
    if (!(isIdle || this.isOn.value) || Object.keys(project.built.value).length === 0) return;
    this.lastIdle = now;
    const quality = new URLSearchParams(location.search).get("quality");
    this.frame.src ||= `./?${new URLSearchParams({ name: peers.name.value, ...(quality ? { quality } : {}) })}`;
    const game = this.frame.contentWindow as (Window & { holm?: HolmApi }) | null;
    game?.dispatchEvent(new Event("editoridle"));
    const name = game?.holm?.me()?.name;
    if (!this.wanted || !name || connection.unanswered.value > 0 || !(this.wanted.map in project.built.value)) return;
    connection.send({ type: "play", name, ...this.wanted });
    this.wanted = undefined;
    game?.focus();
  }
}
