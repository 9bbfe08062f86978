/** What `holm dev` adds to the page. No other page fetches this. */
import "./dev.css";
import { signal } from "@preact/signals";
import { X, Y, Z } from "../figures";
import type { Game } from "../game";
import { withStorage } from "../storage";
import type { AreaOutline, Point, UiEvent } from "../ui-events";
import type { Outlines } from "./outlines";
import { LAYERS, Overlay, OverlayButton } from "./overlay";
import { Problems, ProblemsBox } from "./problems";

const REFRESH_MS = 100;
const OPEN_KEY = "holm.overlay";
/** Areas further off than this are not named. */
const NAMED_METRES = 60;

export class Dev {
  readonly isOpen = signal(false);
  readonly layers = signal({ Colliders: true, Areas: true, Paths: true });
  readonly readout = signal("");
  private readonly problems = new Problems();
  private outlines: Outlines | undefined;
  private areas: AreaOutline[] = [];
  private named = new Set<AreaOutline>();
  private paths: Point[][] = [];
  private traffic = { at: 0, bytes: [0, 0], perSecond: [0, 0] };

  constructor(
    private readonly game: Game,
    private readonly stats: () => Record<string, number>,
  ) {
    game.hud.extension.value = {
      cornerButton: <OverlayButton dev={this} />,
      cornerPanel: <Overlay dev={this} />,
      overlay: <ProblemsBox problems={this.problems} />,
    };
    if (withStorage(() => sessionStorage.getItem(OPEN_KEY)) === "true") this.toggle();
    setInterval(() => this.refresh(), REFRESH_MS);
  }

  /** Behind the editor, it resolves once the author has paused. */
  async whenWanted(): Promise<void> {
    if (frameElement?.hasAttribute("hidden"))
      await new Promise((resolve) => addEventListener("editoridle", resolve, { once: true }));
  }

  arrive(): void {
    this.named.clear();
    [this.areas, this.paths] = [[], []];
    this.game.core.inspect(this.isOpen.value);
    this.problems.clearFailures();
  }

  show(uiEvent: UiEvent): void {
    if (uiEvent.type === "paths") this.paths = uiEvent.paths;
    if (uiEvent.type === "areas") this.areas = uiEvent.areas;
    if (uiEvent.type === "failure") this.fail(uiEvent.text);
    if (uiEvent.type === "problems") this.problems.showSave(uiEvent.problems);
  }

  fail(text: string): void {
    this.problems.addFailure(text);
  }

  addLatency(ms: number): void {
    if (this.game.session) this.game.session.addedLatencyMs = ms;
  }

  toggle(): void {
    this.isOpen.value = !this.isOpen.value;
    withStorage(() => sessionStorage.setItem(OPEN_KEY, String(this.isOpen.value)));
    if (this.game.isPlaying) this.game.core.inspect(this.isOpen.value);
    if (this.isOpen.value) document.exitPointerLock?.();
  }

  private async refresh(): Promise<void> {
    const { game } = this;
    const [colliders, areas, paths] = LAYERS.map((name) => this.layers.value[name] && this.isOpen.value);
    const { numbers, start, end } = game.figures;
    if (!game.isPlaying || end === start) return;
    const here: Point = [numbers[start + X], numbers[start + Y], numbers[start + Z]];
    if (this.isOpen.value) this.readout.value = this.describe(here);
    this.nameAreas(areas ? this.areas : [], here);
    const scene = game.maps.current?.stage?.scene;
    if (!scene || (!this.isOpen.value && !this.outlines)) return;
    const { Outlines } = await import("./outlines");
    this.outlines ??= new Outlines();
    const triangles = colliders ? game.core.colliders(...here, 20) : new Float32Array();
    this.outlines.draw(scene, here, triangles, areas ? this.areas : [], paths ? this.paths : []);
  }

  private nameAreas(areas: AreaOutline[], here: Point): void {
    const { markers } = this.game.hud;
    const isNear = ({ at, name }: AreaOutline): boolean =>
      name !== "" && Math.hypot(at[0] - here[0], at[2] - here[2]) < NAMED_METRES;
    const wanted = new Set(areas.filter(isNear).slice(0, 20));
    for (const area of this.named) if (!wanted.has(area)) markers.clear(`area ${area.name}`);
    for (const area of wanted) {
      if (!this.named.has(area))
        markers.show(`area ${area.name}`, { type: "marker", label: area.name, at: area.at, colour: "#ffd84d" });
    }
    this.named = wanted;
  }

  private describe(here: Point): string {
    const [stats, now, { traffic, game }] = [this.stats(), performance.now(), this];
    if (now - traffic.at > 1000) {
      const bytes = [stats.bytesIn, stats.bytesOut];
      this.traffic = {
        at: now,
        bytes,
        perSecond: bytes.map((it, way) => (it - traffic.bytes[way]) / (now - traffic.at)),
      };
    }
    const yaw = (Math.atan2(Math.sin(game.look.bodyYaw), Math.cos(game.look.bodyYaw)) * 180) / Math.PI;
    return [
      `${game.mapId} [${here.map((part) => part.toFixed(1)).join(", ")}] yaw ${Math.round(yaw)}`,
      `round trip ${Math.round(stats.roundTripMs)} ms, ${stats.corrections} corrections`,
      `${this.traffic.perSecond.map((it) => it.toFixed(1)).join(" kB/s in, ")} kB/s out`,
      `frame ${stats.frameMs.toFixed(1)} ms, ${stats.drawCalls} draw calls`,
      `${stats.triangles} triangles`,
    ].join("\n");
  }
}
