/** What `holm replay` adds to the page: a free camera, and the controls of the playback. No other page fetches this. */
import "./replay.css";
import { signal } from "@preact/signals";
import { clamp } from "../angles";
import type { InputListener } from "../controls/actions";
import { Keyboard } from "../controls/keyboard";
import { Mouse } from "../controls/mouse";
import { Touch } from "../controls/touch";
import type { Game } from "../game";
import { viewCanvas } from "../page";
import type { Point, UiEventOf } from "../ui-events";
import { PlaybackBar } from "./playback-bar";

/** In metres a second. */
const FLIGHT = { usual: 10, fast: 50 };
/** Where the camera stands to look at someone, in metres behind and above. */
const VANTAGE = { back: 8, up: 4 };
const MOST_METRES = 100_000;
const REPORT_MS = 100;

export class Replay {
  readonly status = signal<UiEventOf<"replay">>();
  readonly isPaused = signal(false);
  readonly speed = signal(1);
  /** The tick that the slider shows. It follows the server's, except while it is being dragged. */
  readonly position = signal(0);
  private readonly listener: InputListener = {
    change: ignore,
    press: (code) => {
      if (code === "Space") this.toggle();
      return false;
    },
    release: ignore,
  };
  private readonly keyboard = new Keyboard(this.listener);
  private readonly touch: Touch;
  private spot = [0, 0, 0];
  private isSliding = false;
  /** Whether the camera has yet to find somebody in this map. */
  private isLost = false;

  constructor(private readonly game: Game) {
    this.touch = new Touch(viewCanvas, game.look, ignore, ignore);
    new Mouse(viewCanvas, game.look, game.pointer, this.listener);
    game.hud.extension.value = { overlay: <PlaybackBar replay={this} /> };
    setInterval(() => this.report(), REPORT_MS);
  }

  arrive(isSameMap: boolean): void {
    if (isSameMap) return;
    this.visit(this.game.maps.current?.info.start);
    this.isLost = true;
  }

  show(status: UiEventOf<"replay">): void {
    const wasAtEnd = this.isAtEnd;
    this.status.value = status;
    if (!this.isSliding) this.position.value = status.tick;
    if (this.isAtEnd && !wasAtEnd && !this.isPaused.value) this.toggle();
    if (this.isLost && status.players.length > 0) this.visit(status.players[0][1]);
  }

  toggle(): void {
    this.isPaused.value = !this.isPaused.value;
    this.report(!this.isPaused.value && this.isAtEnd ? [this.status.value?.run ?? 0, 0] : undefined);
  }

  slide(tick: number): void {
    this.isSliding = true;
    this.position.value = tick;
  }

  jump(run: number, tick: number): void {
    this.isSliding = false;
    this.report([run, tick]);
  }

  visitPlayer(name: string): void {
    this.visit(this.status.value?.players.find(([other]) => other === name)?.[1]);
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
    this.isLost = false;
    if (!place) return;
    const { back, up } = look.isSideView ? { back: 0, up: 0 } : VANTAGE;
    this.spot = [place[0] - Math.sin(look.yaw) * back, place[1] + up, place[2] - Math.cos(look.yaw) * back];
    look.pitch = -Math.atan2(up, 1.5 * back);
  }

  private get isAtEnd(): boolean {
    const status = this.status.value;
    return status !== undefined && status.tick >= status.runs[status.run][1];
  }

  private report(jump?: [number, number]): void {
    if (!this.game.isPlaying) return;
    const percent = this.isPaused.value ? 0 : Math.round(this.speed.value * 100);
    this.game.core.send("replay", JSON.stringify({ spot: [this.spot[0], this.spot[2]], percent, jump }));
  }
}

function ignore(): void {}
