import type { Core } from "../core/core.js";
import { createApi, type HolmApi } from "./api";
import { Camera } from "./camera";
import { ClientScript } from "./client-script";
import { Controls } from "./controls/controls";
import { Look } from "./controls/look";
import { Pointer } from "./controls/pointer";
import type { Dev } from "./dev/dev";
import type { Downloads } from "./downloads";
import { Figures, KIND, SCALE_Y, X, Y, YAW, Z } from "./figures";
import { Gunnery } from "./gunnery";
import { type LoadedMap, Maps } from "./maps";
import type { Options, Quality } from "./options";
import { Placer } from "./placer";
import type { Replay } from "./replay/replay";
import { type ActionInfo, hourAt } from "./scene";
import { Scheduler } from "./scheduler";
import { type Greeting, type Load, Session } from "./session";
import { settings } from "./settings";
import { Ambience } from "./sound/ambience";
import { Sounds } from "./sound/sounds";
import { Speaker } from "./sound/speaker";
import type { Account } from "./ui/account/account";
import { Hud } from "./ui/hud/hud";
import type { SettingsMenu } from "./ui/hud/settings-panel";
import type { LoadingScreen } from "./ui/loading-screen";
import type { CameraSetting, UiEvent, UiEventOf } from "./ui-events";

/** The view distance to ask for, in metres. The map caps it. */
const VIEW_DISTANCE: Record<Quality, number> = { high: 1000, low: 120, none: 1000 };
const LEAST_VIEW_SHARE = 0.72;
/** How quickly the camera circles the start while the player chooses a name, in radians a second. */
const WAITING_TURN = 0.04;
const REPORT_MS = 100;

/** One visit to the world: ties the core to the server, the controls and the screen. */
export class Game {
  readonly api: HolmApi = createApi(() => this);
  readonly look = new Look();
  readonly scheduler = new Scheduler();
  readonly camera: Camera;
  readonly figures: Figures;
  readonly gunnery: Gunnery;
  readonly maps: Maps;
  readonly hud: Hud;
  readonly sounds: Sounds;
  readonly ambience: Ambience;
  readonly pointer: Pointer;
  private readonly placer: Placer;
  private readonly speaker = new Speaker();
  session: Session | undefined;
  dev: Dev | undefined;
  replay: Replay | undefined;
  mapId = "";
  isPlaying = false;
  private controls: Controls | undefined;
  private actions: ActionInfo[] = [];
  private script: ClientScript | undefined;
  /** What the server last said to load, and that map once it is loaded. */
  private next: { load: Load; map?: LoadedMap } | undefined;
  private lastRefresh = performance.now();

  constructor(
    readonly core: Core,
    readonly memory: WebAssembly.Memory,
    private readonly options: Options,
    downloads: Downloads,
    private readonly loadingScreen: LoadingScreen,
    account: Account,
    private readonly settingsPanel: SettingsMenu,
  ) {
    this.figures = new Figures(core, memory);
    this.gunnery = new Gunnery(core, this.look, this.figures);
    this.camera = new Camera(core, this.look, this.gunnery);
    this.maps = new Maps(core, options.quality, downloads);
    this.pointer = new Pointer(core, this.camera, this.look);
    this.placer = new Placer(core, this.figures, this.pointer);
    this.hud = new Hud(core, account, this.placer);
    this.sounds = new Sounds(this.speaker, this.camera);
    this.ambience = new Ambience(this.speaker, this.camera);
    setInterval(() => this.report(), REPORT_MS);
  }

  /** Shows a map behind the join screen. */
  async preview(levelUrl: string, sceneUrl: string): Promise<void> {
    const map = await this.maps.load(levelUrl, sceneUrl);
    if (!this.next) {
      this.maps.show(map);
      this.schedule();
      if (map.info.side || map.info.sea) this.useCamera(undefined);
    }
    this.loadingScreen.showLoaded();
  }

  join(greeting: Greeting, onEnd: (reason: string, message: string) => void): void {
    this.session = new Session(this.core, greeting, {
      load: (load) => this.prepare(load),
      placed: (yaw, isArrival) => this.place(yaw, isArrival),
      uiEvent: (slot, uiEvent) => this.show(slot, uiEvent),
      chat: (line) => this.hud.hear(line, this.figures),
      voice: (heard) => this.hud.voice.value?.voice.hear(heard),
      interrupted: (message) => {
        this.isPlaying = false;
        this.hud.showLink(`${message} Reconnecting…`, false);
        this.loadingScreen.showJoining(`${message} Trying again…`);
      },
      ended: (reason, message) => {
        this.isPlaying = false;
        this.hud.voice.value?.voice.microphone.turnOff();
        onEnd(reason, message);
      },
    });
  }

  /** Brings the figures and the camera up to this moment. */
  refresh(): void {
    const now = performance.now();
    const seconds = (now - this.lastRefresh) / 1000;
    this.lastRefresh = now;
    this.controls?.holdLift();
    this.session?.pump();
    this.figures.refresh();
    const info = this.maps.current?.info;
    if (info && this.gunnery.follow(info.kinds)) this.controls?.steer();
    const { numbers, start, end } = this.figures;
    if (this.replay) this.replay.fly(seconds);
    else if (info && end > start) {
      const { follow } = this.camera.setting;
      const row = follow === undefined ? start : Math.max(this.figures.rowOf(follow), start);
      const kind = info.kinds[numbers[row + KIND]];
      const height = kind.height * numbers[row + SCALE_Y];
      this.camera.watch(row === start || !kind.vehicle ? undefined : kind, numbers[row + YAW]);
      this.camera.follow(numbers[row + X], numbers[row + Y], numbers[row + Z], height, seconds);
    } else if (info) {
      this.look.yaw += settings.reducesMotion ? 0 : WAITING_TURN * seconds;
      this.camera.follow(info.start[0], info.start[1], info.start[2], 3, seconds);
    }
    this.figures.followMemory();
  }

  /** Loads the next map. The player stays in their current map until the server has been told that this one is ready. */
  private async prepare(load: Load): Promise<void> {
    const next: typeof this.next = { load };
    this.next = next;
    const dark = this.isPlaying && !load.isReload ? this.hud.fade(true) : undefined;
    try {
      await this.dev?.whenWanted();
      [next.map] = await Promise.all([this.maps.load(load.levelUrl, load.sceneUrl), dark]);
      this.loadingScreen.showLoaded();
      if (this.next === next) this.session?.enter();
    } catch (error) {
      if (this.next !== next) return;
      // If the connection has gone too, the map is tried again when it is back.
      if (!this.session?.isAwaited) return;
      // Under `holm dev` the failure is only shown, since the author's next save brings another try.
      if (this.dev && this.isPlaying) this.dev.fail(`${(error as Error).message} (${(error as Error).cause})`);
      else this.session?.end("Unloaded", (error as Error).message);
    }
  }

  private place(yaw: number, isArrival: boolean): void {
    const { load, map } = this.next ?? {};
    if (!(isArrival && load?.isReload)) this.look.face(yaw);
    if (isArrival && load && map) this.arrive(load, map);
    this.controls?.steer();
  }

  private arrive(load: Load, map: LoadedMap): void {
    const { api, core, maps } = this;
    this.script?.end();
    this.hud.wipe();
    if (this.mapId && this.mapId !== load.map) this.hud.hints.finish();
    maps.show(map);
    this.schedule();
    map.locations.setCurrent(true);
    map.meshes.setCurrent(true);
    this.hud.chart.use(map.info);
    const [{ view }, { stage }] = [maps, map];
    this.hud.icons.use(map.info, view && stage && ((subject) => view.paintIcon(subject, stage.downloads)));
    [this.isPlaying, this.mapId, this.figures.ownName] = [true, load.map, load.name];
    this.hud.players.ownName.value = load.name;
    this.hud.chat.offerEmotes(map.info.emotes);
    this.useCamera(undefined);
    if (!map.info.hasVoice) this.hud.voice.value?.voice.show(undefined);
    this.sounds.stopMusic();
    this.speaker.use(map.info.sounds);
    this.ambience.use(map.info.ambience);
    if (!this.replay)
      this.controls ??= new Controls(core, this.look, this.camera, this.gunnery, this.pointer, this.placer, () =>
        this.refresh(),
      );
    this.actions = map.info.actions.map((it) => (it.maps?.includes(load.map) === false ? { ...it, code: "" } : it));
    this.controls?.setActions(this.actions);
    this.settingsPanel.use({ ...map.info, actions: this.actions.filter(({ code }) => code) });
    this.dev?.arrive();
    this.replay?.arrive(load.isReload);
    const send = (name: string, json: string): void => core.send(name, json);
    const fail = (error: unknown): void => {
      console.error(error);
      this.dev?.fail(`the client script: ${error}`);
    };
    const me = api.me as never;
    const around = { map: load.map, me, entities: api.entities, view, figures: this.figures, send, fail };
    this.script = this.replay ? undefined : new ClientScript(map, around);
    this.report();
    this.loadingScreen.hide();
    void this.hud.fade(false);
  }

  private show(slot: string, uiEvent: UiEvent): void {
    if (slot === "camera") this.useCamera(uiEvent.type === "camera" ? uiEvent.camera : undefined);
    else if (uiEvent.type === "replay") this.replay?.show(uiEvent);
    else if (uiEvent.type === "voice") void this.showVoice(uiEvent);
    else if (uiEvent.type === "sound") void this.sounds.play(uiEvent);
    else if (uiEvent.type === "effect") this.maps.current?.stage?.particles.add(uiEvent);
    else if (uiEvent.type === "volley" || uiEvent.type === "impact") this.showShot(uiEvent);
    else if (uiEvent.type === "message") this.script?.receive(uiEvent.name, uiEvent.message);
    else this.hud.show(slot, uiEvent);
    this.controls?.follow(this.hud.panels.hasCentre);
    this.dev?.show(uiEvent);
  }

  private async showVoice(status: UiEventOf<"voice">): Promise<void> {
    const { startVoice } = await import("./voice/start");
    this.hud.voice.value ??= startVoice(this, this.settingsPanel);
    this.hud.voice.value.voice.show(status);
  }

  private showShot(uiEvent: UiEventOf<"volley" | "impact">): void {
    const { info, stage } = this.maps.current ?? {};
    const guns = info?.kinds[uiEvent.kind].guns;
    if (!guns) return;
    stage?.shots.show(uiEvent);
    this.gunnery.show(uiEvent, guns, {
      effect: (name, at) => stage?.particles.add({ type: "effect", name, at }),
      sound: (name, at, carry) =>
        this.sounds.play({ type: "sound", name, at, volume: 1, pitch: 0.9 + Math.random() / 5 }, carry),
    });
  }

  /** Applies a camera setting, or the map's own if none is given. */
  private useCamera(setting: CameraSetting | undefined): void {
    const info = this.maps.current?.info;
    const wanted = this.replay ? ({ mode: "first_person" } as const) : (setting ?? info?.camera);
    this.camera.use(wanted ?? this.camera.setting, info ?? { side: null, sea: null });
    this.hud.hasCrosshair.value = this.look.isFirstPerson;
  }

  /** Does the work that need not run in every frame, and must go on when no frames are drawn. */
  private report(): void {
    const info = this.maps.current?.info;
    if (!this.isPlaying || !info) return;
    if (performance.now() - this.lastRefresh > REPORT_MS / 2 || this.figures.end === this.figures.start) this.refresh();
    const { camera, core, hud, figures, look, gunnery } = this;
    const offset = this.maps.view && !info.side ? 1 : 0;
    // A map whose view is long has things that matter far off, so even the low quality keeps most of it.
    const affordable = Math.max(VIEW_DISTANCE[this.options.quality], info.viewDistance * LEAST_VIEW_SHARE);
    core.set_view(
      Math.min(affordable, settings.viewDistance < 1 ? info.sky.fog * settings.viewDistance : Infinity),
      (camera.x - camera.pivot.x) * offset,
      (camera.z - camera.pivot.z) * offset,
    );
    hud.follow(this.figures, gunnery);
    hud.voice.value?.voice.follow();
    hud.signs.follow(info.signs, camera.pivot);
    this.controls?.follow(hud.panels.hasCentre);
    const hasPad = this.controls?.pad.isInUse === true;
    const abilities = { canJump: core.can_jump(), canDash: core.can_dash(), isFlying: core.is_flying() };
    hud.buttons.list(this.actions, { look, gunnery, ...abilities, hasPad });
    if (!this.replay) hud.hints.follow(camera, look, info, gunnery.isSeated);
    this.ambience.follow(hourAt(info.sky, figures.seconds) ?? 12);
    void this.maps.current?.locations.follow(camera.pivot);
    this.maps.current?.meshes.follow(camera.pivot);
    if (!this.maps.view) {
      this.placer.follow();
      figures.followMemory();
      hud.place(camera, figures, info);
      hud.chart.draw(figures);
    }
    this.maps.preloadNear(camera.pivot);
    hud.showLink(this.session?.isStalled && this.next?.map ? "Waiting for the server…" : undefined, true);
  }

  /** Gives the scheduler the jobs that draw the current map. */
  private schedule(): void {
    const { camera, figures, hud, scheduler } = this;
    const { view, current } = this.maps;
    if (!view || !current?.stage) return;
    const follow = (): void => {
      this.refresh();
      view.follow(camera);
    };
    scheduler.use([
      {
        name: "adapting",
        isNeeded: () => this.options.adapts && scheduler.isFocused,
        run: (frame) => view.adapt(frame),
      },
      { name: "camera", run: follow },
      { name: "signs", isNeeded: () => hud.hasSigns, run: () => hud.place(camera, figures, current.info) },
      { name: "chart", hertz: 6, isNeeded: () => current.info.hasChart, run: () => hud.chart.draw(figures) },
      ...current.stage.jobs(view.camera, figures, this.gunnery, hud.placer, hud.signs),
      {
        name: "script",
        isNeeded: () => this.script?.wantsFrames === true,
        run: ({ seconds }) => this.script?.frame(seconds),
      },
      { name: "drawing", run: () => view.render() },
    ]);
  }
}
