import { effect, signal } from "@preact/signals";
import { Commands } from "./commands";
import { Connection } from "./connection";
import { Files } from "./files";
import { textOr } from "./format";
import { MOST_SHOWN, Peers } from "./peers";
import { Play } from "./play";
import { Project } from "./project";
import { Rasters } from "./rasters";
import { Selection } from "./selection";
import { handleKey } from "./shortcuts";
import { Brushes } from "./tools/brushes";
import { Selecting } from "./tools/selecting";
import { Snapping } from "./tools/snapping";
import type { Drag, Tool } from "./tools/tool";
import { type ScreenPoint, Viewport } from "./view/viewport";

export type Mode = "translate" | "rotate" | "scale";

/** Makes the editor's parts, and gives the pointer to the camera or to the present tool. */
export class Editor {
  readonly connection = new Connection();
  readonly project = new Project(this.connection);
  readonly files = new Files(this.project);
  readonly rasters = new Rasters(this.connection, this.files, this.project);
  readonly selection = new Selection(this.project);
  readonly viewport: Viewport = new Viewport(
    this.project,
    this.files,
    this.rasters,
    this.selection,
    () => this.peers.all.value,
  );
  readonly peers: Peers = new Peers(this.connection, () => ({
    file: this.selection.file.value,
    camera: this.viewport.camera.state,
    selected: [...this.selection.ids.value].slice(0, MOST_SHOWN),
    dragged: [...this.selection.previews.value.values()]
      .slice(0, MOST_SHOWN)
      .map((it) => (it.id.startsWith("ghost") ? { ...it, id: it.id + this.connection.id } : it)),
  }));
  readonly snapping = new Snapping(this.viewport);
  readonly commands: Commands = new Commands(this);
  readonly mode = signal<Mode>("translate");
  readonly brushes: Brushes = new Brushes(this);
  readonly tool = signal<Tool>(this.brushes);
  readonly selecting: Selecting = new Selecting(this);
  readonly play: Play = new Play(this);
  /** Which tab of the shelf is open. */
  readonly shelf = signal("models");
  /** What the inspector shows while nothing is selected: the map, the world, or a kind by its name after a colon. */
  readonly inspected = signal("map");
  readonly script = signal<{ file: string; line?: number } | undefined>(undefined);
  readonly showsKeys = signal(false);
  readonly status = signal("");
  /** Where the pointer is, while it is over the picture. */
  pointer: ScreenPoint | undefined;
  private drag: Drag | undefined;

  constructor() {
    this.tool.value = this.selecting;
    this.viewport.start();
    this.followPointer();
    addEventListener("keydown", (event) => handleKey(this, event));
    // A tool that has been taken up for one map may make no sense in the next.
    this.selection.file.subscribe(() => this.useTool(this.selecting));
    effect(() => {
      // The first map is opened at the start, and whenever the open file has gone.
      const { project, selection } = this;
      project.revision.value;
      const first = this.files.find("", `maps/${textOr(project.world.start)}.toml`) ?? project.filesIn("maps")[0];
      if (project.isLoaded.value && !project.doc(selection.file.peek()).exists && first && project.doc(first).exists)
        selection.open(first);
    });
  }

  get isDragging(): boolean {
    return this.drag !== undefined;
  }

  useTool(tool: Tool): void {
    this.tool.value.leave();
    this.tool.value = tool;
  }

  useMode(mode: Mode): void {
    this.useTool(this.selecting);
    this.mode.value = mode;
  }

  focus(): void {
    const { figures, camera } = this.viewport;
    const bounds = figures.boundsOf(
      this.selection.things.value.length > 0 ? this.selection.things.value : [...this.selection.doc.things.values()],
    );
    if (!bounds.isEmpty()) camera.frame(bounds);
  }

  escape(): void {
    if (this.drag) this.drag.cancel();
    else if (this.showsKeys.value) this.showsKeys.value = false;
    else if (this.tool.value !== this.selecting) this.useTool(this.selecting);
    else this.selection.set([]);
    this.drag = undefined;
  }

  private followPointer(): void {
    const { canvas, camera } = this.viewport;
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => {
      // Leaving a field saves what was typed in it, which must happen before the selection changes.
      canvas.focus();
      event.preventDefault();
      canvas.setPointerCapture(event.pointerId);
      this.pointer = event;
      if (event.button === 0) this.drag = this.tool.value.press(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      const last = this.pointer ?? event;
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      this.pointer = event;
      if (this.drag) this.drag.move(event);
      else if (event.buttons & 2) camera.look(right, down);
      else if (event.buttons & 4) camera[event.shiftKey ? "pan" : "orbit"](right, down);
      else this.tool.value.hover(event);
    });
    canvas.addEventListener("pointerup", (event) => {
      const { drag } = this;
      this.drag = undefined;
      drag?.finish(event);
    });
    canvas.addEventListener("pointercancel", () => this.drag && this.escape());
    canvas.addEventListener("pointerleave", () => {
      this.pointer = undefined;
      if (!this.drag) this.tool.value.leave();
    });
    const zoom = (event: WheelEvent): void => {
      event.preventDefault();
      const raycaster = this.viewport.rayAt(event);
      const point = this.viewport.pick(raycaster, ({ id }) => !id.startsWith("ghost"), true)?.point;
      const near = point && point.distanceTo(camera.position) < 2000 ? point : raycaster.ray.at(30, camera.heading);
      camera.dolly(near, Math.max(Math.min(event.deltaY / (event.deltaMode ? 3 : 100), 5), -5));
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }
}
