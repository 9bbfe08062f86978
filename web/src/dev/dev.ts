/** What `holm dev` adds to the page. No other page fetches this. */
import "./dev.css";
import { withStorage } from "../account/storage";
import type { AreaOutline, Cue, Point } from "../cues";
import { X, Y, Z } from "../figures";
import type { Game } from "../game";
import { element, isForElement, make } from "../hud/element";
import type { Outlines } from "./outlines";

const LAYERS = ["Colliders", "Areas", "Paths"] as const;
const LATENCIES_MS = [0, 50, 100, 200, 400];
const REFRESH_MS = 100;
const OPEN_KEY = "holm.overlay";
const MOST_FAILURES = 3;
/** Areas further off than this are not named. */
const NAMED_METRES = 60;

export class Dev {
  private readonly problems = make("div", { id: "dev-problems", role: "alert", hidden: true });
  private readonly figures = make("pre");
  private readonly boxes = LAYERS.map(() => make("input", { type: "checkbox", checked: true }));
  private readonly panel = make("section", { id: "dev-overlay", hidden: true });
  private outlines: Outlines | undefined;
  private areas: AreaOutline[] = [];
  private named = new Set<AreaOutline>();
  private paths: Point[][] = [];
  private failures: string[] = [];
  private stale: string[] = [];
  private traffic = { at: 0, bytes: [0, 0], perSecond: [0, 0] };

  constructor(
    private readonly game: Game,
    private readonly stats: () => Record<string, number>,
  ) {
    const latency = make(
      "select",
      {},
      ...LATENCIES_MS.map((ms) => make("option", { value: String(ms) }, ms ? `+${ms} ms` : "none")),
    );
    latency.onchange = () => {
      if (game.session) game.session.addedLatencyMs = Number(latency.value);
      latency.blur();
    };
    const layers = LAYERS.map((name, index) => make("label", { className: name }, this.boxes[index], name));
    this.panel.append(this.figures, ...layers, make("label", {}, "Added latency", latency));
    this.panel.onclick = ({ target }) => target instanceof HTMLInputElement && target.blur();
    const button = make(
      "button",
      { id: "dev-button", type: "button", title: "The ` key", onclick: () => this.toggle() },
      "Overlay",
    );
    element("corner-buttons").prepend(button);
    element("corner-buttons").after(this.panel);
    element("hud").append(this.problems);
    addEventListener("keydown", (event) => event.code === "Backquote" && !isForElement(event) && this.toggle());
    if (withStorage(() => sessionStorage.getItem(OPEN_KEY)) === "true") this.toggle();
    setInterval(() => this.refresh(), REFRESH_MS);
  }

  arrive(): void {
    this.named.clear();
    [this.areas, this.paths, this.failures] = [[], [], []];
    this.game.core.inspect(!this.panel.hidden);
    this.showProblems();
  }

  show(cue: Cue): void {
    if (cue.type === "paths") this.paths = cue.paths;
    if (cue.type === "areas") this.areas = cue.areas;
    if (cue.type === "failure") this.fail(cue.text);
    if (cue.type !== "problems") return;
    this.stale = cue.problems;
    this.showProblems();
  }

  fail(text: string): void {
    this.failures = [...this.failures.filter((other) => other !== text), text].slice(-MOST_FAILURES);
    this.showProblems();
  }

  private showProblems(): void {
    const [texts, box] = [this.stale.length > 0 ? this.stale : this.failures, this.problems];
    const title =
      this.stale.length > 0 ? "This save has a problem, so the last good version is still running" : "A script failed";
    const close = make("button", { type: "button", className: "close", ariaLabel: "Close" }, "×");
    close.onclick = () => Object.assign(box, { hidden: true });
    box.replaceChildren(close, make("h2", {}, title), ...texts.map((text) => make("pre", {}, text)));
    box.hidden = texts.length === 0;
  }

  private toggle(): void {
    this.panel.hidden = !this.panel.hidden;
    withStorage(() => sessionStorage.setItem(OPEN_KEY, String(!this.panel.hidden)));
    if (this.game.isPlaying) this.game.core.inspect(!this.panel.hidden);
    if (!this.panel.hidden) document.exitPointerLock?.();
  }

  private async refresh(): Promise<void> {
    const { game } = this;
    const [colliders, areas, paths] = this.boxes.map((box) => box.checked && !this.panel.hidden);
    const { numbers, start, end } = game.figures;
    if (!game.isPlaying || end === start) return;
    const here: Point = [numbers[start + X], numbers[start + Y], numbers[start + Z]];
    if (!this.panel.hidden) this.figures.textContent = this.describe(here);
    this.nameAreas(areas ? this.areas : [], here);
    const scene = game.maps.current?.stage?.scene;
    if (!scene || (this.panel.hidden && !this.outlines)) return;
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
