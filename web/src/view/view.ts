import { PerspectiveCamera, type WebGLInfo, WebGLRenderer } from "three";
import type { Camera } from "../camera";
import type { Downloads } from "../downloads";
import type { Figures } from "../figures";
import type { Gunnery } from "../gunnery";
import { element } from "../hud/element";
import type { SceneInfo } from "../scene";
import { Stage } from "./stage";

/** The canvas, and the map that is drawn on it. */
export class View {
  readonly camera = new PerspectiveCamera(50, 1, 0.1);
  private readonly renderer: WebGLRenderer;
  private stage: Stage | undefined;

  constructor(private readonly isHighQuality: boolean) {
    const canvas = element<HTMLCanvasElement>("view");
    try {
      this.renderer = new WebGLRenderer({ canvas, antialias: isHighQuality, powerPreference: "high-performance" });
    } catch (cause) {
      throw new Error("This browser cannot draw 3D (WebGL 2). Switch on hardware acceleration, or try another.", {
        cause,
      });
    }
    this.renderer.shadowMap.enabled = true;
    // Sorting makes garbage, and the stage is already in the order in which it is best drawn.
    this.renderer.sortObjects = false;
    this.camera.rotation.order = "YXZ";
    addEventListener("resize", () => this.resize());
    this.resize();
  }

  get info(): WebGLInfo {
    return this.renderer.info;
  }

  async build(info: SceneInfo, heights: Float32Array | undefined, downloads: Downloads): Promise<Stage> {
    const stage = await Stage.build(info, heights, downloads, this.isHighQuality);
    // Otherwise the first frames would stall on shaders just as the player arrives.
    await this.renderer.compileAsync(stage.scene, this.camera);
    return stage;
  }

  show(stage: Stage): void {
    stage.reset();
    this.stage = stage;
    // From so far off, the parts of a cut-out would be too near each other for the usual depth buffer.
    this.camera.near = stage.info.side ? 5 : stage.info.sea ? 0.25 : 0.1;
    this.camera.far = Math.max(stage.info.sky.fog * 1.2, stage.info.side ? 200 : 0);
    this.camera.updateProjectionMatrix();
  }

  update(figures: Figures, gunnery: Gunnery, eye: Camera, seconds: number): void {
    const { camera } = this;
    camera.position.set(eye.x, eye.y, eye.z);
    // A camera looks along -Z, and a yaw of zero along +Z.
    camera.rotation.set(eye.pitch, eye.yaw + Math.PI, 0);
    camera.updateMatrixWorld();
    if (camera.fov !== eye.fieldOfView) {
      camera.fov = eye.fieldOfView;
      camera.updateProjectionMatrix();
    }
    this.stage?.update(camera, figures, gunnery, seconds);
  }

  render(): void {
    if (this.stage) this.renderer.render(this.stage.scene, this.camera);
  }

  private resize(): void {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, this.isHighQuality ? 2 : 1.25));
    this.renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / Math.max(innerHeight, 1);
    this.camera.updateProjectionMatrix();
  }
}
