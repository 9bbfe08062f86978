import { Fog, Group, type Object3D, type PerspectiveCamera, Scene } from "three";
import type { Downloads } from "../downloads";
import type { Figures } from "../figures";
import type { Gunnery } from "../gunnery";
import { hourAt, type PropsInfo, type SceneInfo } from "../scene";
import { Crowd } from "./crowd";
import { Daylight } from "./daylight";
import { dispose } from "./dispose";
import { Fleet } from "./fleet";
import { Layers } from "./layers";
import { Particles } from "./particles";
import { Platforms } from "./platforms";
import { Portals } from "./portals";
import { Props } from "./props";
import { CLEAR_SHARE, Sea } from "./sea";
import { Shots } from "./shots";
import { Sky } from "./sky";
import { Terrain } from "./terrain";
import { Wake } from "./wake";
import { Waves } from "./waves";

/** How often the light follows the clock, in seconds. */
const RELIGHT_SECONDS = 0.1;

/** Everything that is drawn of one map. */
export class Stage {
  readonly scene = new Scene();
  readonly particles: Particles;
  readonly shots: Shots;
  private readonly daylight: Daylight;
  private readonly sky: Sky;
  private readonly portals: Portals;
  private readonly water: { waves: Waves; sea: Sea; wake: Wake } | undefined;
  private readonly locations: { index: number; props: Props }[] = [];
  private readonly streamed = new Group();
  private readonly own: Object3D[];
  /** In an object, since a fraction that is passed to a function becomes garbage. */
  private readonly time = { seconds: 0.5, litAt: 0.5 };

  private constructor(
    readonly info: SceneInfo,
    private readonly isHighQuality: boolean,
    private readonly terrain: Terrain | undefined,
    private readonly props: Props,
    private readonly platforms: Platforms,
    readonly crowd: Crowd,
    private readonly fleet: Fleet,
    private readonly layers: Layers | undefined,
  ) {
    this.daylight = new Daylight(info.sky);
    this.sky = new Sky(this.daylight, isHighQuality, info.side !== null);
    this.particles = new Particles(info.effects, this.daylight.night);
    this.shots = new Shots(info.sea !== null);
    this.portals = new Portals(info.portals);
    if (info.sea) {
      const waves = new Waves(info.sea.waves);
      this.water = { waves, sea: new Sea(info.sea, info, waves, this.daylight), wake: new Wake(waves, this.daylight) };
      fleet.float(waves, this.water.wake);
    }
    // Roughly from near to far, so that hidden pixels are not shaded. What is see-through goes from far to near instead.
    const water = this.water ? [this.water.sea.mesh, this.water.wake.mesh] : [];
    const solid = [this.shots.mesh, fleet.group, props.group, this.streamed, platforms.group, ...water];
    const rest = [...solid, this.portals.group, crowd.group, terrain?.group ?? new Group(), this.sky.group];
    this.own = layers ? [layers.behind, ...rest, this.particles.mesh, layers.inFront] : [this.particles.mesh, ...rest];
    this.scene.add(...this.own);
    this.reset();
  }

  static async build(
    info: SceneInfo,
    heights: Float32Array | undefined,
    downloads: Downloads,
    isHighQuality: boolean,
  ): Promise<Stage> {
    const parts = await Promise.all([
      info.terrain && heights ? Terrain.build(info.terrain, heights, downloads) : undefined,
      Props.build(info.props, downloads, info.sky.fog, isHighQuality),
      Platforms.build(info.platforms, downloads),
      Crowd.build(info, downloads),
      Fleet.build(info, downloads),
      info.side ? Layers.build(info.side, info.sky, downloads) : undefined,
    ]);
    return new Stage(info, isHighQuality, ...parts);
  }

  /** For a new stay in it. Whatever a client script added goes. */
  reset(): void {
    for (const added of this.scene.children.filter((child) => !this.own.includes(child)))
      dispose(added.removeFromParent());
    const { fog } = this.info.sky;
    const color = this.daylight.horizon;
    this.scene.fog = this.layers ? null : Object.assign(new Fog(0, this.water ? fog * CLEAR_SHARE : 0, fog), { color });
    this.time.litAt = Number.NEGATIVE_INFINITY;
    this.crowd.forget();
    this.fleet.forget();
  }

  async addLocation(index: number, infos: PropsInfo[], downloads: Downloads): Promise<void> {
    const props = await Props.build(infos, downloads, this.info.sky.fog, this.isHighQuality);
    this.removeLocation(index);
    this.locations.push({ index, props });
    this.streamed.add(props.group);
  }

  removeLocation(index: number): void {
    const at = this.locations.findIndex((it) => it.index === index);
    if (at >= 0) dispose(this.locations.splice(at, 1)[0].props.group.removeFromParent());
  }

  update(camera: PerspectiveCamera, figures: Figures, gunnery: Gunnery, seconds: number): void {
    const { time, water } = this;
    time.seconds = seconds;
    if (this.info.sky.day && Math.abs(figures.seconds - time.litAt) > RELIGHT_SECONDS) {
      time.litAt = figures.seconds;
      this.daylight.setHour(hourAt(this.info.sky, figures.seconds) ?? 12);
      this.sky.relight();
    }
    this.sky.follow(camera);
    this.layers?.follow(camera, seconds);
    this.terrain?.follow(camera.position);
    this.props.follow(camera);
    for (let at = 0; at < this.locations.length; at++) this.locations[at].props.follow(camera);
    this.platforms.follow(figures);
    this.portals.update(camera.position, seconds);
    this.particles.update(camera.position, seconds);
    this.shots.update(camera.position, gunnery);
    water?.waves.follow(camera.position, figures);
    water?.sea.follow(camera.position, figures);
    this.fleet.update(camera.position, figures, this.crowd, time);
    water?.wake.update(camera.position, time);
    this.crowd.update(camera, figures, seconds);
  }

  dispose(): void {
    this.terrain?.dispose();
    this.water?.sea.dispose();
    dispose(this.scene);
  }
}
