import { PerspectiveCamera, WebGLRenderer } from "three";
import type { Look } from "../controls/look";
import type { Downloads } from "../downloads";
import type { Figures } from "../figures";
import type { Orbit } from "../orbit";
import type { SceneInfo } from "../scene";
import { Stage } from "./stage";

const FIELD_OF_VIEW = 55;
/** On a tall screen, the view widens until this many degrees fit across it. */
const NARROWEST_VIEW = 50;

/** The canvas, and the map that is drawn on it. */
export class View {
  private readonly renderer: WebGLRenderer;
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.1);
  private stage: Stage | undefined;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly isHighQuality: boolean,
  ) {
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

  get isReady(): boolean {
    return this.stage !== undefined;
  }

  get drawCalls(): number {
    return this.renderer.info.render.calls;
  }

  get triangles(): number {
    return this.renderer.info.render.triangles;
  }

  get characters(): number {
    return this.stage?.crowd.drawn ?? 0;
  }

  async show(info: SceneInfo, heights: Float32Array, downloads: Downloads): Promise<void> {
    const stage = await Stage.build(info, heights, downloads, this.isHighQuality);
    this.camera.far = info.sky.fog * 1.2;
    this.camera.updateProjectionMatrix();
    // Otherwise the first frames would stall on shaders just as the player arrives.
    await this.renderer.compileAsync(stage.scene, this.camera);
    this.stage = stage;
  }

  draw(figures: Figures, orbit: Orbit, look: Look, seconds: number): void {
    if (!this.stage) return;
    this.camera.position.set(orbit.x, orbit.y, orbit.z);
    // A camera looks along -Z, and a yaw of zero along +Z.
    this.camera.rotation.set(look.pitch, look.yaw + Math.PI, 0);
    this.camera.updateMatrixWorld();
    this.stage.update(this.camera, figures, seconds);
    this.renderer.render(this.stage.scene, this.camera);
  }

  private resize(): void {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, this.isHighQuality ? 2 : 1.25));
    this.renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / Math.max(innerHeight, 1);
    const fitting = (Math.atan(Math.tan((NARROWEST_VIEW * Math.PI) / 360) / this.camera.aspect) * 360) / Math.PI;
    this.camera.fov = Math.min(Math.max(FIELD_OF_VIEW, fitting), 90);
    this.camera.updateProjectionMatrix();
  }
}
