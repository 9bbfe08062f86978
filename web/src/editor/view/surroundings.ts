import { AmbientLight, Fog, Group, type PerspectiveCamera, type Scene } from "three";
import { Downloads } from "../../downloads";
import { hourAt, type PropsInfo, parseScene, type SceneInfo, type SkyInfo } from "../../scene";
import { Daylight } from "../../view/daylight";
import type { Detail } from "../../view/detail";
import { dispose } from "../../view/dispose";
import { Layers } from "../../view/layers";
import { Props } from "../../view/props";
import { Sea } from "../../view/sea";
import { loadPanorama, Sky } from "../../view/sky";
import { Waves } from "../../view/waves";

/** An author must see further than players do. */
const LEAST_FOG_METRES = 1500;
const USUAL_SKY: SkyInfo = {
  ...{ colour: "#4f9fe0", horizonColour: "#d9e9ea", sunColour: "#fff0d4", sunYaw: 2.18, sunElevation: 0.73 },
  ...{ fog: 900, clouds: 0.4, wind: 1, exposure: 1, environment: null, indoors: 1, day: null },
};
const NOTHING = {
  sky: USUAL_SKY,
  sea: null,
  side: null,
  charts: [],
  rooms: [],
  props: [],
  scattered: [],
  locations: [],
};

/** What is drawn from the map as the server last built it: the sky, the sea, scatters, locations and rooms. */
export class Surroundings {
  readonly workLight = new AmbientLight("white", 0);
  readonly group = new Group().add(this.workLight);
  /** It must be drawn after all that is opaque. */
  readonly water = new Group();
  info = NOTHING as unknown as SceneInfo;
  daylight = new Daylight(USUAL_SKY);
  casters: Props[] = [];
  private readonly downloads = new Downloads(() => {});
  private parts: { sky: Sky; layers?: Layers; sea?: Sea; waves?: Waves } | undefined;
  private readonly keys = { url: "?", sky: "", props: "" };

  constructor(
    private readonly scene: Scene,
    private readonly detail: Detail,
  ) {}

  async use(url = ""): Promise<void> {
    const { keys, detail } = this;
    if (url === keys.url) return;
    keys.url = url;
    const info = url ? parseScene(await (await fetch(url)).text(), detail.isHigh) : (NOTHING as unknown as SceneInfo);
    const scatters = info.scattered.map(
      ([at, from, to]): PropsInfo => ({ ...info.props[at], placements: info.props[at].placements.slice(from, to) }),
    );
    const infos = [...scatters, ...info.locations.flatMap((it) => it.props)].filter((it) => it.placements.length > 0);
    const [skyKey, propsKey] = [[info.sky, info.sea, info.side, info.sea && info.charts], infos].map((it) =>
      JSON.stringify(it),
    );
    const [props, layers, panorama] = await Promise.all([
      propsKey === keys.props ? undefined : Props.build(infos, this.downloads, detail),
      skyKey !== keys.sky && info.side ? Layers.build(info.side, info.sky, this.downloads, true) : undefined,
      skyKey !== keys.sky && info.sky.environment ? loadPanorama(info.sky.environment, this.downloads) : null,
    ]);
    if (url !== keys.url) return;
    this.info = info;
    if (props) {
      for (const old of this.casters) dispose(old.group.removeFromParent());
      this.casters = [props];
      this.group.add(props.group);
    }
    if (skyKey !== keys.sky) {
      this.scene.environment?.dispose();
      this.scene.environment = this.scene.background = panorama;
      this.buildSky(layers);
    }
    Object.assign(keys, { sky: skyKey, props: propsKey });
  }

  follow(camera: PerspectiveCamera): void {
    const [{ parts }, clock] = [this, { seconds: 0 }];
    parts?.sky.follow(camera);
    parts?.layers?.follow(camera, 0, this.info.side?.view);
    parts?.waves?.follow(camera.position, clock);
    parts?.sea?.follow(camera.position, clock);
    for (const props of this.casters) props.follow(camera);
  }

  private buildSky(layers: Layers | undefined): void {
    const { parts, detail } = this;
    for (const old of [parts?.sky.group, parts?.layers?.behind, parts?.layers?.inFront, parts?.sea?.mesh])
      if (old) dispose(old.removeFromParent());
    parts?.sea?.dispose();
    detail.fog = Math.max(this.info.sky.fog, LEAST_FOG_METRES);
    const info = { ...this.info, sky: { ...this.info.sky, fog: detail.fog } };
    this.daylight = new Daylight(info.sky);
    this.daylight.setHour(hourAt(info.sky, 0) ?? 12);
    const [sky, waves] = [new Sky(this.daylight, detail, info), info.sea ? new Waves(info.sea.waves) : undefined];
    const sea = info.sea && waves ? new Sea(info.sea, info, waves, this.daylight) : undefined;
    this.parts = { sky, layers, sea, waves };
    this.scene.fog = info.side ? null : new Fog(this.daylight.horizon, 0, detail.fog);
    this.group.add(layers?.behind ?? new Group(), sky.group);
    if (layers) this.water.add(layers.inFront);
    if (!sea) return;
    sea.fogEnd.value = detail.fog;
    this.water.add(sea.mesh);
  }
}
