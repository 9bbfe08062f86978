import type { Core } from "../core/core.js";
import { startControls } from "./controls/controls";
import { Look } from "./controls/look";
import type { Downloads } from "./downloads";
import { Figures, KIND, X, Y, Z } from "./figures";
import { Chat } from "./hud/chat";
import type { Curtain } from "./hud/curtain";
import { element } from "./hud/element";
import type { Quality } from "./options";
import { Orbit } from "./orbit";
import type { KindInfo, SceneInfo } from "./scene";
import { Session } from "./session";
import type { View } from "./view/view";

/** The view distance to ask for, in metres. The map caps it. */
const VIEW_DISTANCE: Record<Quality, number> = { high: 1000, low: 120, none: 1000 };
/** How quickly the camera circles the start while the player chooses a name, in radians a second. */
const WAITING_TURN = 0.04;
const SMOOTHING = 0.1;
/** Without a GPU, each frame blocks the page. After one this slow it rests, so that keys and messages get their turn. */
const SLOW_FRAME_MS = 150;
const REST_MS = 40;

/** One visit to the world: ties the core to the server, the controls and the screen. */
export class Game {
  readonly look = new Look();
  readonly orbit: Orbit;
  readonly figures: Figures;
  session: Session | undefined;
  view: View | undefined;
  kinds: KindInfo[] = [];
  mapId = "";
  isPlaying = false;
  frames = 0;
  frameMs = 0;
  scriptMs = 0;
  private readonly canvas = element<HTMLCanvasElement>("view");
  private readonly stalled = element("stalled");
  private loading: { urls: string; done: Promise<void> } | undefined;
  private start = [0, 0, 0];
  private hasControls = false;
  private lastFrame = performance.now();
  private lastCall = performance.now();
  private restUntil = 0;
  private lastRefresh = performance.now();

  constructor(
    readonly core: Core,
    memory: WebAssembly.Memory,
    private readonly quality: Quality,
    private readonly downloads: Downloads,
    private readonly curtain: Curtain,
  ) {
    this.figures = new Figures(core, memory);
    this.orbit = new Orbit(core, this.look);
    if (quality !== "none") requestAnimationFrame(this.frame);
    setInterval(() => this.report(), 250);
  }

  /** Loads a map, unless it is the one already loaded or loading. */
  load(levelUrl: string, sceneUrl: string): Promise<void> {
    const urls = levelUrl + sceneUrl;
    if (this.loading?.urls !== urls) {
      const earlier = this.loading?.done.catch(() => {}) ?? Promise.resolve();
      this.loading = { urls, done: earlier.then(() => this.fetchMap(levelUrl, sceneUrl)) };
    }
    return this.loading.done;
  }

  join(name: string, map: string | undefined, script: string, onEnd: (reason: string, message: string) => void): void {
    const chat = new Chat((text) => this.core.say(text));
    this.core.greet(name, map, script);
    const session = new Session(this.core, {
      load: (ownName, mapId, levelUrl, sceneUrl) => {
        this.isPlaying = false;
        this.figures.ownName = ownName;
        this.mapId = mapId;
        this.load(levelUrl, sceneUrl).then(
          () => session.enter(),
          (error: Error) => session.end("Unloaded", error.message),
        );
      },
      placed: (yaw) => this.arrive(yaw),
      chat: (kind, parts) => chat.add(kind, parts),
      ended: (reason, message) => {
        this.isPlaying = false;
        onEnd(reason, message);
      },
    });
    this.session = session;
  }

  /** Brings the figures and the camera up to this moment. */
  refresh(): void {
    const now = performance.now();
    const seconds = (now - this.lastRefresh) / 1000;
    this.lastRefresh = now;
    this.session?.pump();
    this.figures.refresh();
    const { numbers, start, end } = this.figures;
    if (end > start) {
      const { height } = this.kinds[numbers[start + KIND]];
      this.orbit.follow(numbers[start + X], numbers[start + Y], numbers[start + Z], height, seconds);
    } else {
      this.look.yaw += WAITING_TURN * seconds;
      this.orbit.follow(this.start[0], this.start[1], this.start[2], 3, seconds);
    }
    this.figures.followMemory();
  }

  private async fetchMap(levelUrl: string, sceneUrl: string): Promise<void> {
    const described = this.downloads
      .get(sceneUrl)
      .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)) as SceneInfo);
    // The renderer is most of the client's code, and `quality=none` never fetches it.
    const renderer = this.quality === "none" ? undefined : import("./view/view");
    const [level, scene, module] = await Promise.all([
      this.downloads.get(levelUrl),
      described.then((scene) => this.prefetch(scene)),
      renderer,
    ]);
    const heights = this.core.load(new Uint8Array(level));
    this.kinds = scene.kinds;
    this.start = scene.start;
    if (module) {
      this.view ??= new module.View(this.canvas, this.quality === "high");
      await this.view.show(scene, heights, this.downloads);
    }
    this.downloads.clear();
    this.curtain.showLoaded();
  }

  private prefetch(scene: SceneInfo): SceneInfo {
    const urls = [
      scene.terrain?.texture,
      ...scene.kinds.map((kind) => kind.model?.url),
      ...scene.props.map((it) => it.url),
    ];
    // A failure is reported where the file is used.
    for (const url of urls) if (url && this.quality !== "none") this.downloads.get(url).catch(() => {});
    return scene;
  }

  private arrive(yaw: number): void {
    this.isPlaying = true;
    this.look.face(yaw);
    if (!this.hasControls) startControls(this.core, this.canvas, this.look);
    this.hasControls = true;
    this.refresh();
    this.curtain.lift();
  }

  /** Tells the server where the camera is, and the player whether the server is there. */
  private report(): void {
    if (!this.isPlaying) return;
    const { yaw, pitch } = this.look;
    const behind = this.view ? this.orbit.length * Math.cos(pitch) : 0;
    this.core.set_view(VIEW_DISTANCE[this.quality], -Math.sin(yaw) * behind, -Math.cos(yaw) * behind);
    this.stalled.hidden = !this.session?.isStalled;
  }

  private readonly frame = (): void => {
    requestAnimationFrame(this.frame);
    const began = performance.now();
    if (began - this.lastCall > SLOW_FRAME_MS && this.lastCall === this.lastFrame) this.restUntil = began + REST_MS;
    this.lastCall = began;
    if (began < this.restUntil) return;
    const elapsedMs = began - this.lastFrame;
    this.lastFrame = began;
    if (!this.view?.isReady) return;
    this.refresh();
    this.view.draw(this.figures, this.orbit, this.look, elapsedMs / 1000);
    this.frames++;
    this.frameMs += (elapsedMs - this.frameMs) * SMOOTHING;
    this.scriptMs += (performance.now() - began - this.scriptMs) * SMOOTHING;
  };
}
