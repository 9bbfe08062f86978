import { Fog, Group, type Object3D, type PerspectiveCamera, Scene } from "three";
import type { Downloads } from "../downloads";
import type { Figures } from "../figures";
import type { SceneInfo } from "../scene";
import { Crowd } from "./crowd";
import { dispose } from "./dispose";
import { Layers } from "./layers";
import { Particles } from "./particles";
import { Platforms } from "./platforms";
import { Portals } from "./portals";
import { Props } from "./props";
import { Sky } from "./sky";
import { Terrain } from "./terrain";

/** Everything that is drawn of one map. */
export class Stage {
  readonly scene = new Scene();
  readonly particles: Particles;
  private readonly portals: Portals;
  private readonly own: Object3D[];

  private constructor(
    readonly info: SceneInfo,
    private readonly sky: Sky,
    private readonly terrain: Terrain | undefined,
    private readonly props: Props,
    private readonly platforms: Platforms,
    readonly crowd: Crowd,
    private readonly layers: Layers | undefined,
  ) {
    this.particles = new Particles(info.effects);
    this.portals = new Portals(info.portals);
    // Roughly from near to far, so that hidden pixels are not shaded.
    const ground = terrain?.group ?? new Group();
    this.own = [this.particles.mesh, props.group, platforms.group, this.portals.group, crowd.group, ground, sky.group];
    // What is see-through goes from far to near instead.
    if (layers) this.own = [layers.behind, ...this.own.slice(1), this.particles.mesh, layers.inFront];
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
      Props.build(info.props, downloads, info.sky.fog, isHighQuality ? 1 : 0.6),
      Platforms.build(info.platforms, downloads),
      Crowd.build(info, downloads),
      info.side ? Layers.build(info.side, info.sky, downloads) : undefined,
    ]);
    return new Stage(info, new Sky(info.sky, isHighQuality, info.side !== null), ...parts);
  }

  /** For a new stay in it. Whatever a client script added goes. */
  reset(): void {
    for (const added of this.scene.children.filter((child) => !this.own.includes(child)))
      dispose(added.removeFromParent());
    this.scene.fog = this.layers ? null : new Fog(this.info.sky.horizonColour, 0, this.info.sky.fog);
    this.crowd.forget();
  }

  update(camera: PerspectiveCamera, figures: Figures, seconds: number): void {
    this.sky.follow(camera);
    this.layers?.follow(camera, seconds);
    this.terrain?.follow(camera.position);
    this.props.follow(camera);
    this.platforms.follow(figures);
    this.portals.update(camera.position, seconds);
    this.particles.update(camera.position, seconds);
    this.crowd.update(camera, figures, seconds);
  }

  dispose(): void {
    this.terrain?.dispose();
    dispose(this.scene);
  }
}
