import { Fog, Group, type PerspectiveCamera, Scene } from "three";
import type { Downloads } from "../downloads";
import type { Figures } from "../figures";
import type { SceneInfo } from "../scene";
import { bake } from "./bake";
import { Crowd } from "./crowd";
import { Props } from "./props";
import { Sky } from "./sky";
import { Terrain } from "./terrain";

/** Everything that is drawn of one map. */
export class Stage {
  readonly scene = new Scene();

  private constructor(
    private readonly sky: Sky,
    private readonly terrain: Terrain | undefined,
    private readonly props: Props,
    readonly crowd: Crowd,
    fog: Fog,
  ) {
    this.scene.fog = fog;
    // Roughly from near to far, so that hidden pixels are not shaded.
    this.scene.add(props.group, crowd.group, terrain?.group ?? new Group(), sky.group);
  }

  static async build(
    info: SceneInfo,
    heights: Float32Array,
    downloads: Downloads,
    isHighQuality: boolean,
  ): Promise<Stage> {
    const [terrain, props, characters] = await Promise.all([
      info.terrain ? Terrain.build(info.terrain, heights, downloads) : undefined,
      Props.build(info.props, downloads, info.sky.fog, isHighQuality ? 1 : 0.6),
      Promise.all(info.kinds.map((kind) => bake(kind, downloads))),
    ]);
    const fog = new Fog(info.sky.horizonColour, 0, info.sky.fog);
    return new Stage(new Sky(info.sky, isHighQuality), terrain, props, new Crowd(characters), fog);
  }

  update(camera: PerspectiveCamera, figures: Figures, seconds: number): void {
    this.sky.follow(camera);
    this.terrain?.follow(camera.position);
    this.props.follow(camera);
    this.crowd.update(camera, figures, seconds);
  }
}
