/** What `holm replay` adds to the page: a free camera, and the controls of the playback. No other page fetches this. */
import "./replay.css";
import { clamp } from "../angles";
import { Keyboard } from "../controls/keyboard";
import { Mouse } from "../controls/mouse";
import { Touch } from "../controls/touch";
import type { CueOf, Point } from "../cues";
import type { Game } from "../game";
import { element, make } from "../hud/element";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];
/** In metres a second. */
const FLIGHT = { usual: 10, fast: 50 };
/** Where it stands to look at someone, in metres behind and above. */
const VANTAGE = { back: 8, up: 4 };
const MOST_METRES = 100_000;
const REPORT_MS = 100;

export class Replay {
  private readonly pause = make("button", { type: "button", onclick: () => this.toggle() }, "Pause");
  private readonly speed = choice(
    "Speed",
    ...SPEEDS.map((it) => make("option", { value: `${it}`, selected: it === 1 }, `${it}×`)),
  );
  private readonly runs = choice("Map");
  private readonly players = choice("Go to a player");
  private readonly position = make("input", { type: "range", ariaLabel: "Time" });
  private readonly time = make("output");
  private readonly keyboard = new Keyboard(ignore, (code) => code === "Space" && this.toggle());
  private readonly touch: Touch;
  private status: CueOf<"replay"> | undefined;
  private spot = [0, 0, 0];
  private isPaused = false;
  private isSliding = false;
  /** Whether the camera has yet to find somebody in this map. */
  private isLost = false;

  constructor(private readonly game: Game) {
    const canvas = element<HTMLCanvasElement>("view");
    this.touch = new Touch(canvas, game.look, ignore);
    new Mouse(canvas, game.look, ignore, ignore);
    const help = make("small", {}, "WASD flies, Shift is faster, a drag turns and Space pauses");
    const parts = [this.pause, this.speed, this.position, this.time, this.runs, this.players, help];
    const bar = make("section", { id: "replay", className: "paper", ariaLabel: "Replay" }, ...parts);
    // A control that kept the focus would take the keys that fly.
    bar.onchange = ({ target }) => target !== this.position && (target as HTMLElement).blur();
    this.position.onpointerup = () => this.position.blur();
    this.position.oninput = () => Object.assign(this, { isSliding: true });
    this.position.onchange = () => this.jump(this.status?.run ?? 0, this.position.valueAsNumber);
    this.runs.onchange = () => this.jump(this.runs.selectedIndex, 0);
    this.players.onchange = () => this.visit(this.status?.players.find(([name]) => name === this.players.value)?.[1]);
    element("hud").append(bar);
    setInterval(() => this.report(), REPORT_MS);
  }

  arrive(isSameMap: boolean): void {
    if (isSameMap) return;
    this.visit(this.game.maps.current?.info.start);
    this.isLost = true;
  }

  show(status: CueOf<"replay">): void {
    const { runs, run, tick, rate, players } = status;
    const clock = (ticks: number): string =>
      new Date((ticks / rate) * 1000).toISOString().slice(11, 19).replace(/^00:/, "");
    if (!this.status) this.runs.append(...runs.map(([map, ticks]) => make("option", {}, `${map} (${clock(ticks)})`)));
    const names = (list: typeof players = []): string => JSON.stringify(list.map(([name]) => name));
    if (!this.status || names(players) !== names(this.status.players)) {
      const options = players.map(([name]) => make("option", { value: name }, name));
      this.players.replaceChildren(make("option", { value: "" }, "Go to…"), ...options);
    }
    if (this.status?.run !== run) this.runs.selectedIndex = run;
    const wasAtEnd = this.isAtEnd;
    this.status = status;
    this.position.max = `${runs[run][1]}`;
    if (!this.isSliding) this.position.valueAsNumber = tick;
    this.time.value = `${clock(this.position.valueAsNumber)} / ${clock(runs[run][1])}`;
    if (tick >= runs[run][1] && !this.isPaused && !wasAtEnd) this.toggle();
    if (this.isLost && players.length > 0) this.visit(players[0][1]);
  }

  fly(seconds: number): void {
    const { keyboard, touch, spot, game } = this;
    const metres = Math.min(seconds, 1) * (keyboard.isRunning || touch.isRunning ? FLIGHT.fast : FLIGHT.usual);
    const [forward, right] = [(keyboard.forward + touch.forward) * metres, (keyboard.right + touch.right) * metres];
    const { yaw, pitch } = game.camera;
    const [ahead, up] = game.look.isSideView ? [0, forward] : [forward * Math.cos(pitch), forward * Math.sin(pitch)];
    const moves = [ahead * Math.sin(yaw) - right * Math.cos(yaw), up, ahead * Math.cos(yaw) + right * Math.sin(yaw)];
    for (let axis = 0; axis < 3; axis++) spot[axis] = clamp(spot[axis] + moves[axis], -MOST_METRES, MOST_METRES);
    game.camera.follow(spot[0], spot[1], spot[2], 0, seconds);
  }

  private visit(place: Point | undefined): void {
    const { look } = this.game;
    [this.players.value, this.isLost] = ["", false];
    if (!place) return;
    const { back, up } = look.isSideView ? { back: 0, up: 0 } : VANTAGE;
    this.spot = [place[0] - Math.sin(look.yaw) * back, place[1] + up, place[2] - Math.cos(look.yaw) * back];
    look.pitch = -Math.atan2(up, 1.5 * back);
  }

  private toggle(): void {
    this.isPaused = !this.isPaused;
    this.pause.textContent = this.isPaused ? "Play" : "Pause";
    this.report(!this.isPaused && this.isAtEnd ? [this.status?.run ?? 0, 0] : undefined);
  }

  private get isAtEnd(): boolean {
    return this.status !== undefined && this.status.tick >= this.status.runs[this.status.run][1];
  }

  private jump(run: number, tick: number): void {
    this.isSliding = false;
    this.report([run, tick]);
  }

  private report(jump?: [number, number]): void {
    if (!this.game.isPlaying) return;
    const percent = this.isPaused ? 0 : Math.round(Number(this.speed.value) * 100);
    this.game.core.send("replay", JSON.stringify({ spot: [this.spot[0], this.spot[2]], percent, jump }));
  }
}

function choice(ariaLabel: string, ...options: HTMLOptionElement[]): HTMLSelectElement {
  return make("select", { ariaLabel }, ...options);
}

function ignore(): void {}
