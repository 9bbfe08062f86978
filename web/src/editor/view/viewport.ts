import { effect, signal } from "@preact/signals";
import {
  type Box3,
  GridHelper,
  Group,
  Mesh,
  NoToneMapping,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { SceneInfo } from "../../scene";
import type { Detail } from "../../view/detail";
import { FarShadows } from "../../view/far-shadows";
import { Glow } from "../../view/glow";
import { paintIcon } from "../../view/icon-painter";
import { Lamps } from "../../view/lamps";
import { toleranceOf } from "../../view/levels";
import { materialFor, useHighQuality } from "../../view/materials";
import { freeze, mergeByMaterial } from "../../view/models";
import { Signs } from "../../view/signs";
import { TONE_MAPPING } from "../../view/tone-mapping";
import { Translucent } from "../../view/translucent";
import { type Files, stemOf } from "../files";
import { isTable } from "../format";
import type { Peer } from "../peers";
import type { Project, Thing } from "../project";
import type { Rasters } from "../rasters";
import type { Selection } from "../selection";
import { Figures, type Hit } from "./figures";
import { aimAtStart } from "./first-view";
import { FlyCamera } from "./fly-camera";
import { Land } from "./land";
import { Outlines } from "./outlines";
import { Surroundings } from "./surroundings";

/** As on the game's page, `low` draws more cheaply and `none` draws nothing. */
const QUALITY = new URLSearchParams(location.search).get("quality") ?? "high";
const WORK_LIGHT = 1.1;

export interface ScreenPoint {
  clientX: number;
  clientY: number;
}

/** The picture of the open file. It is drawn only when something has changed. */
export class Viewport {
  readonly canvas = Object.assign(document.createElement("canvas"), { id: "view", tabIndex: 0, ariaLabel: "The map" });
  readonly scene = new Scene();
  readonly camera = new FlyCamera(() => this.redraw());
  readonly land: Land;
  readonly figures: Figures;
  readonly hovered = signal<string[]>([]);
  /** Pairs of points, which a tool draws lines between. */
  readonly guides = signal<Vector3[]>([]);
  readonly hasWorkLight = signal(false);
  /** It grows with each picture. */
  readonly frames = signal(0);
  readonly beforeFrame: (() => void)[] = [];
  isPaused = false;
  private readonly detail: Detail = {
    isHigh: QUALITY === "high",
    shadowReach: 42,
    hasShadows: true,
    reach: 1,
    fog: 1500,
    tolerance: toleranceOf(50, true),
  };
  private readonly renderer =
    QUALITY === "none" ? undefined : new WebGLRenderer({ canvas: this.canvas, antialias: this.detail.isHigh });
  private readonly glow = this.renderer && this.detail.isHigh ? new Glow(this.renderer) : undefined;
  private readonly farShadows = this.renderer && new FarShadows(this.renderer);
  private readonly surroundings = new Surroundings(this.scene, this.detail);
  private readonly details = {
    lights: [],
    signs: [],
    items: [],
    rooms: [],
    sky: { indoors: 1 },
  } as unknown as SceneInfo;
  private readonly lamps = new Lamps(this.details, this.detail);
  private readonly signs = new Signs(this.details);
  private readonly translucent = new Translucent(this.scene, false);
  private readonly outlines = new Outlines();
  private readonly grid = new GridHelper(100, 100, "#ffffff", "#ffffff");
  private readonly cameras = new Map<string, number[]>();
  private askedAt: number | undefined;
  /** The camera's state, while that is the first view of a file that is still loading. */
  private aimedAt: string | undefined;

  constructor(
    private readonly project: Project,
    private readonly files: Files,
    rasters: Rasters,
    private readonly selection: Selection,
    private readonly peers: () => Peer[],
  ) {
    useHighQuality(this.detail.isHigh);
    if (this.renderer) Object.assign(this.renderer, { sortObjects: false }).shadowMap.enabled = true;
    this.land = new Land(files, rasters, this.detail, (area) => this.followGround(area));
    this.figures = new Figures(project, files, this.land, this.detail, () => {
      if (this.aimedAt !== undefined) queueMicrotask(() => this.aim());
      this.redraw();
    });
    Object.assign(this.grid.material, { transparent: true, opacity: 0.25, depthWrite: false });
    const { surroundings, translucent } = this;
    this.scene.add(
      surroundings.group,
      this.figures.group,
      this.land.group,
      this.signs.group,
      surroundings.water,
      this.grid,
      translucent.aboveSea,
      this.outlines,
    );
    // The sea and the signs fetch pictures of their own.
    new PerformanceObserver(() => setTimeout(() => this.redraw(), 100)).observe({ type: "resource" });
    new ResizeObserver(() => this.fit()).observe(this.canvas);
  }

  /** Starts to follow the project. */
  start(): void {
    const { project, selection, figures } = this;
    let [shown, versions] = ["", ""];
    effect(() => {
      const [file, { rest }] = [selection.file.value, selection.doc];
      project.revision.value;
      project.files.value;
      const isNew = file !== shown;
      if (isNew) this.cameras.set(shown, this.camera.state);
      shown = file;
      this.camera.isSideView = isTable(rest.side);
      if (isNew) figures.open(file);
      const used = this.land.use(file, rest).catch(console.error);
      const known = this.cameras.get(file);
      if (isNew && known) this.camera.state = known;
      if (isNew) this.aimedAt = known ? undefined : this.camera.state.join();
      void used.then(() => this.aim());
    });
    effect(() => {
      const used = Object.keys(project.files.value).filter(
        (file) => !/\.(ts|js)$|^(maps\/.*\.toml|terrain\/.*-(heights|paint|plants).*)$/i.test(file),
      );
      const now = used.map((file) => (file.endsWith(".toml") ? file : this.files.version(file))).join();
      if (now !== versions) figures.rebuild(() => true);
      versions = now;
    });
    effect(() => {
      const built = selection.isInPrefab ? undefined : project.built.value[stemOf(selection.file.value).normalize()];
      this.surroundings.use(built?.sceneUrl).then(() => this.relight(), console.warn);
    });
    effect(() => {
      const theirs = this.peersHere().flatMap((peer) => peer.dragged);
      figures.preview(new Map([...theirs.map((thing) => [thing.id, thing] as const), ...selection.previews.value]));
      for (const watched of [selection.ids, this.hovered, this.guides]) watched.value;
      this.redraw();
    });
    effect(() => {
      this.hasWorkLight.value;
      this.relight();
    });
  }

  redraw(): void {
    if (this.askedAt !== undefined) return;
    this.askedAt = performance.now();
    requestAnimationFrame(() => this.draw());
  }

  peersHere(): Peer[] {
    return this.peers().filter((peer) => peer.file === this.selection.file.value);
  }

  get middle(): ScreenPoint {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return { clientX: left + width / 2, clientY: top + height / 2 };
  }

  rayAt({ clientX, clientY }: ScreenPoint): Raycaster {
    const [{ left, top, width, height }, raycaster] = [this.canvas.getBoundingClientRect(), new Raycaster()];
    raycaster.setFromCamera(
      new Vector2(((clientX - left) / width) * 2 - 1, 1 - ((clientY - top) / height) * 2),
      this.camera,
    );
    return raycaster;
  }

  /** Returns none for a point behind the camera. */
  toScreen(point: Vector3): ScreenPoint | undefined {
    const [{ left, top, width, height }, { x, y, z }] = [
      this.canvas.getBoundingClientRect(),
      point.clone().project(this.camera),
    ];
    return Math.abs(z) > 1
      ? undefined
      : { clientX: left + ((x + 1) * width) / 2, clientY: top + ((1 - y) * height) / 2 };
  }

  /** Returns what a ray meets first, be it a thing or the ground. */
  pick(raycaster: Raycaster, isWanted: (thing: Thing) => boolean, isForSurface: boolean): Hit | undefined {
    const [hit, point, { origin }] = [
      this.figures.pick(raycaster, isWanted, isForSurface),
      this.land.meet(raycaster.ray),
      raycaster.ray,
    ];
    const isGroundSolid = this.land.size !== undefined && !this.land.isSideView;
    if (hit && !(isGroundSolid && point && point.distanceTo(origin) < hit.point.distanceTo(origin) - 0.01)) return hit;
    return point && { point, normal: new Vector3(0, 1, 0) };
  }

  async thumbnail(path: string): Promise<{ url?: string; isCharacter: boolean }> {
    const [{ model, facts }, group] = [await this.files.model(path), new Group()];
    for (const { geometry, source } of mergeByMaterial(model.meshes, freeze))
      group.add(new Mesh(geometry, materialFor(source)));
    return {
      url: group.children.length > 0 ? this.renderer && paintIcon(this.renderer, group, false) : undefined,
      isCharacter: (facts.isHumanoid || facts.clips.length > 0) && group.children.length > 0,
    };
  }

  /** The first view follows the ground and the models as they load, until the author moves the camera. */
  private aim(): void {
    const { camera, land, selection } = this;
    if (this.aimedAt === undefined) return;
    if (this.aimedAt !== camera.state.join()) {
      this.aimedAt = undefined;
      return;
    }
    aimAtStart(this, selection.doc);
    const isLoaded = land.isLoaded && this.figures.looks.loading === 0;
    this.aimedAt = isLoaded ? undefined : camera.state.join();
  }

  private followGround(area: number[] | undefined): void {
    const isOver = ({ min, max }: Box3): boolean =>
      !area || (max.x >= area[0] && min.x <= area[1] && max.z >= area[2] && min.z <= area[3]);
    this.figures.rebuild(({ bounds, lines }) => isOver(bounds) || (lines.length > 0 && area?.length !== 0));
    this.grid.visible = this.land.size === undefined;
    Object.assign(this.grid.material, { opacity: this.selection.isInPrefab ? 0.8 : 0.25 });
    this.grid.rotation.x = this.land.isSideView ? Math.PI / 2 : 0;
    this.redraw();
  }

  private relight(): void {
    const [{ info, workLight }, isBright] = [this.surroundings, this.hasWorkLight.peek()];
    workLight.intensity = isBright ? WORK_LIGHT : 0;
    Object.assign(this.details, { sky: info.sky, rooms: isBright ? [] : info.rooms });
    this.lamps.reset();
    this.redraw();
  }

  private fit(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width * height === 0) return;
    this.renderer?.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }

  private draw(): void {
    const { camera, renderer, figures, surroundings, details } = this;
    const seconds = Math.min((performance.now() - (this.askedAt ?? 0)) / 1000, 0.1);
    const began = performance.now();
    this.askedAt = undefined;
    if (this.isPaused) return;
    camera.fly(seconds);
    if (this.askedAt !== undefined) this.askedAt = began;
    for (const prepare of this.beforeFrame) prepare();
    this.scene.updateMatrixWorld();
    this.frames.value++;
    if (!renderer) return;
    surroundings.follow(camera);
    this.land.follow(camera.position);
    if (figures.follow(camera)) {
      Object.assign(details, { lights: figures.lights, signs: figures.signs });
      this.lamps.reset();
    }
    this.lamps.follow(camera.position);
    this.signs.follow(camera.position);
    this.translucent.follow(camera.position);
    this.outlines.draw(
      (id) => figures.get(id),
      this.selection.ids.value,
      this.hovered.value,
      this.peersHere(),
      this.guides.value,
    );
    renderer.toneMapping = camera.isSideView ? NoToneMapping : TONE_MAPPING;
    renderer.toneMappingExposure = surroundings.info.sky.exposure;
    this.farShadows?.follow(
      camera,
      camera.isSideView ? [] : surroundings.casters,
      surroundings.daylight.toLight,
      this.detail,
    );
    renderer.render(this.scene, camera);
    this.glow?.draw();
  }
}
