import { Fog, Group, type Object3D, type PerspectiveCamera, Scene, type Texture, Vector3 } from "three";
import type { Downloads } from "../downloads";
import { type Figures, X } from "../figures";
import type { Gunnery } from "../gunnery";
import type { Placer } from "../placer";
import { hourAt, type PropsInfo, type SceneInfo } from "../scene";
import type { Elapsed, Job } from "../scheduler";
import { settings } from "../settings";
import type { SignChanges } from "../sign-changes";
import { runClips } from "./animated-pieces";
import { Crowd } from "./crowd";
import { Daylight } from "./daylight";
import type { Detail } from "./detail";
import { dispose } from "./dispose";
import { EntityObjects } from "./entity-objects";
import { Ghost } from "./ghost";
import { Grass } from "./grass";
import { GroundCover } from "./ground-cover";
import { Lamps } from "./lamps";
import { Layers } from "./layers";
import { Particles } from "./particles";
import { Platforms } from "./platforms";
import { Portals } from "./portals";
import { Props } from "./props";
import { RigidEntities } from "./rigid-entities";
import { RigidItems } from "./rigid-items";
import { CLEAR_SHARE, Sea } from "./sea";
import { Shots } from "./shots";
import { Signs } from "./signs";
import { loadPanorama, Sky } from "./sky";
import { Solids } from "./solids";
import { runSurfaces } from "./surfaces";
import { Terrain } from "./terrain";
import { Translucent } from "./translucent";
import { Wake } from "./wake";
import { Waves } from "./waves";
import { blow } from "./wind";

/** No grass grows nearer to the sea than this, in metres of height. */
const BEACH_METRES = 0.8;

/** Everything that is drawn of one map. */
export class Stage {
  readonly scene = new Scene();
  readonly particles: Particles;
  readonly shots: Shots;
  readonly objects = new EntityObjects(this.scene);
  readonly signs: Signs;
  readonly daylight: Daylight;
  /** The props that cast far shadows. It is a new list whenever those should be drawn again. */
  casters: Props[] = [];
  private readonly ghost: Ghost;
  private readonly rigidItems: RigidItems;
  private readonly lamps: Lamps;
  private readonly translucent: Translucent;
  private readonly sky: Sky;
  private readonly portals: Portals;
  private readonly water: { waves: Waves; sea: Sea; wake: Wake } | undefined;
  private readonly locations: { index: number; props: Props }[] = [];
  private readonly streamed = new Group();
  private readonly own: Object3D[];
  private readonly grass: Grass | undefined;
  private readonly feet = new Vector3();

  private constructor(
    readonly info: SceneInfo,
    readonly detail: Detail,
    readonly downloads: Downloads,
    private readonly terrain: Terrain | undefined,
    private readonly props: Props,
    private readonly platforms: Platforms,
    readonly crowd: Crowd,
    private readonly rigidEntities: RigidEntities,
    private readonly solids: Solids,
    private readonly layers: Layers | undefined,
    panorama: Texture | undefined,
  ) {
    this.scene.environment = this.scene.background = panorama ?? null;
    this.signs = new Signs(info);
    this.lamps = new Lamps(info, detail);
    this.translucent = new Translucent(this.scene, info.sea !== null);
    this.daylight = new Daylight(info.sky);
    this.sky = new Sky(this.daylight, detail, info);
    const lowest = info.sea ? BEACH_METRES : Number.NEGATIVE_INFINITY;
    this.grass =
      terrain && info.terrain?.grass
        ? new Grass(
            terrain.patches,
            info.terrain.grass,
            lowest,
            detail,
            new GroundCover(info, props, terrain.paint).covers,
          )
        : undefined;
    this.particles = new Particles(info.effects, this.daylight.night);
    this.shots = new Shots(info.sea !== null);
    this.ghost = new Ghost(info.kinds, downloads);
    this.rigidItems = new RigidItems(info, downloads);
    this.portals = new Portals(info.portals);
    if (info.sea) {
      const waves = new Waves(info.sea.waves);
      this.water = { waves, sea: new Sea(info.sea, info, waves, this.daylight), wake: new Wake(waves, this.daylight) };
      rigidEntities.float(waves, this.water.wake);
    }
    // Solid things are drawn roughly from near to far, so that hidden pixels are not shaded. Transparent ones go from far to
    // near.
    const water = this.water ? [this.water.sea.mesh, this.water.wake.mesh] : [];
    const solid = [
      this.shots.mesh,
      rigidEntities.group,
      solids.group,
      this.rigidItems.group,
      props.group,
      this.streamed,
      platforms.group,
      this.grass?.mesh ?? new Group(),
      this.signs.group,
      this.translucent.underSea,
      ...water,
      this.translucent.aboveSea,
    ];
    const rest = [
      ...solid,
      this.portals.group,
      crowd.group,
      this.ghost.group,
      terrain?.group ?? new Group(),
      this.sky.group,
    ];
    this.own = layers ? [layers.behind, ...rest, this.particles.mesh, layers.inFront] : [this.particles.mesh, ...rest];
    this.scene.add(...this.own);
    this.reset();
  }

  static async build(
    info: SceneInfo,
    heights: Float32Array | undefined,
    downloads: Downloads,
    detail: Detail,
  ): Promise<Stage> {
    const parts = await Promise.all([
      info.terrain && heights ? Terrain.build(info.terrain, heights, downloads, detail) : undefined,
      Props.build(info.props, downloads, detail),
      Platforms.build(info.platforms, downloads),
      Crowd.build(info, downloads, detail),
      RigidEntities.build(info, downloads, detail),
      Solids.build(info, downloads, detail),
      info.side ? Layers.build(info.side, info.sky, downloads, detail.isHigh) : undefined,
      info.sky.environment ? loadPanorama(info.sky.environment, downloads) : undefined,
    ]);
    return new Stage(info, detail, downloads, ...parts);
  }

  /** Prepares the stage for a new stay in its map, and removes whatever a client script added. */
  reset(): void {
    for (const added of this.scene.children.filter((child) => !this.own.includes(child)))
      dispose(added.removeFromParent());
    const color = this.daylight.horizon;
    this.scene.fog = this.layers ? null : Object.assign(new Fog(0), { color });
    this.crowd.forget();
    this.rigidEntities.forget();
    this.solids.forget();
    this.objects.forget();
    this.lamps.reset();
  }

  async addLocation(index: number, infos: PropsInfo[], downloads: Downloads): Promise<void> {
    const props = await Props.build(infos, downloads, this.detail);
    this.removeLocation(index);
    this.locations.push({ index, props });
    this.streamed.add(props.group);
    this.lamps.setLocation(index, true);
    this.listCasters();
  }

  removeLocation(index: number): void {
    this.lamps.setLocation(index, false);
    const at = this.locations.findIndex((it) => it.index === index);
    if (at >= 0) dispose(this.locations.splice(at, 1)[0].props.group.removeFromParent());
    this.listCasters();
  }

  /** Applies a change of `detail`. */
  reconsider(): void {
    const { fog } = this.detail;
    if (this.scene.fog instanceof Fog)
      Object.assign(this.scene.fog, { near: this.water ? fog * CLEAR_SHARE : 0, far: fog });
    if (this.water) this.water.sea.fogEnd.value = fog;
    for (const { props } of [{ props: this.props }, ...this.locations]) props.reconsider();
    this.solids.reconsider();
    this.listCasters();
  }

  private listCasters(): void {
    const all = [this.props, ...this.locations.map(({ props }) => props)];
    this.casters = all.filter(({ group }) => group.children.length > 0 && !this.info.side);
  }

  /** Returns the jobs that animate the stage. They must run after the camera and the figures have been updated. */
  jobs(camera: PerspectiveCamera, figures: Figures, gunnery: Gunnery, placer: Placer, signs: SignChanges): Job[] {
    const { info, sky, water, particles, shots } = this;
    const [eye, hasDays, seaClock] = [camera.position, info.sky.day !== null, { seconds: 0.5 }];
    const relight = (): void => {
      this.daylight.setHour(hourAt(info.sky, figures.seconds) ?? 12);
      sky.relight();
    };
    const stir = ({ seconds }: Elapsed): void => {
      blow(seconds, settings.reducesMotion ? 0 : info.sky.wind);
      if (!settings.reducesMotion) sky.drift(seconds * info.sky.wind);
    };
    const swell = (): void => {
      seaClock.seconds = figures.seconds;
    };
    const move = (elapsed: Elapsed): void => {
      this.platforms.follow(figures);
      if (!settings.reducesMotion) runSurfaces(figures);
      if (!settings.reducesMotion) runClips(figures);
      this.portals.update(eye, settings.reducesMotion ? 0 : elapsed.seconds);
      water?.waves.follow(eye, seaClock);
      water?.sea.follow(eye, seaClock);
      if (!this.objects.isEmpty) this.objects.prepare(figures);
      this.rigidEntities.update(camera, figures, this.crowd, this.rigidItems, elapsed);
      this.solids.update(camera, figures, this.crowd, this.rigidItems, elapsed);
      this.rigidItems.commit(eye);
      this.crowd.update(camera, figures, elapsed.seconds);
      if (!this.objects.isEmpty) this.objects.follow(figures);
      this.lamps.follow(eye, figures);
      this.translucent.follow(eye);
    };
    const place = (): void => {
      placer.follow();
      this.ghost.follow(placer);
    };
    return [
      { name: "daylight", hertz: 10, isNeeded: () => hasDays, run: relight },
      { name: "sky", hertz: 1 / 3, isNeeded: () => hasDays, run: () => sky.shadeClouds() },
      { name: "wind", hertz: 30, isNeeded: () => !info.side, run: stir },
      { name: "water", hertz: 30, isNeeded: () => water !== undefined, run: swell },
      { name: "scenery", run: (elapsed) => this.followCamera(camera, figures, elapsed) },
      { name: "motion", run: move },
      { name: "boards", hertz: 5, isNeeded: () => info.signs.length > 0, run: () => this.signs.follow(eye, signs) },
      { name: "ghost", isNeeded: () => placer.placing.value !== undefined || this.ghost.group.visible, run: place },
      {
        name: "wake",
        isNeeded: () => water?.wake.isFoaming === true,
        run: (elapsed) => water?.wake.update(eye, elapsed),
      },
      {
        name: "particles",
        isNeeded: () => particles.count > 0 || particles.mesh.visible,
        run: ({ seconds }) => particles.update(eye, seconds),
      },
      {
        name: "shots",
        isNeeded: () => shots.count + gunnery.aim.length > 0 || shots.mesh.visible,
        run: () => shots.update(eye, gunnery),
      },
    ];
  }

  private followCamera(camera: PerspectiveCamera, { numbers, start, end }: Figures, elapsed: Elapsed): void {
    this.sky.follow(camera);
    this.layers?.follow(camera, elapsed.seconds);
    this.terrain?.follow(camera.position);
    if (end > start) this.feet.fromArray(numbers, start + X);
    this.grass?.follow(camera, this.feet);
    this.props.follow(camera);
    for (let at = 0; at < this.locations.length; at++) this.locations[at].props.follow(camera);
  }

  dispose(): void {
    this.signs.clear();
    this.scene.environment?.dispose();
    this.terrain?.dispose();
    this.water?.sea.dispose();
    dispose(this.scene);
  }
}
