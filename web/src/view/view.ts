import { NoToneMapping, PerspectiveCamera, type WebGLInfo, WebGLRenderer } from "three";
import type { Camera } from "../camera";
import type { Downloads } from "../downloads";
import { viewCanvas } from "../page";
import type { ItemInfo, KindInfo, SceneInfo } from "../scene";
import type { Elapsed } from "../scheduler";
import { followSettings, settings } from "../settings";
import { reportTrouble } from "../troubles";
import { AdaptiveQuality, STEPS } from "./adaptive-quality";
import { LOW_REACH } from "./detail";
import { FarShadows } from "./far-shadows";
import { Glow } from "./glow";
import { paintIcon } from "./icon-painter";
import { toleranceOf } from "./levels";
import { useHighQuality } from "./materials";
import { Stage } from "./stage";
import { loadStillModel } from "./still-model";
import { TONE_MAPPING } from "./tone-mapping";

/** The canvas, and the map that is drawn on it. */
export class View {
  readonly camera = new PerspectiveCamera(50, 1, 0.1);
  readonly adaptiveQuality = new AdaptiveQuality();
  private readonly renderer: WebGLRenderer;
  private readonly glow: Glow | undefined;
  private readonly farShadows: FarShadows;
  private stage: Stage | undefined;

  constructor(private readonly isHigh: boolean) {
    const canvas = viewCanvas;
    try {
      this.renderer = new WebGLRenderer({ canvas, antialias: isHigh, powerPreference: "high-performance" });
    } catch (cause) {
      throw new Error("This browser cannot draw 3D (WebGL 2). Switch on hardware acceleration, or try another.", {
        cause,
      });
    }
    useHighQuality(isHigh);
    this.glow = isHigh ? new Glow(this.renderer) : undefined;
    this.farShadows = new FarShadows(this.renderer);
    this.renderer.shadowMap.enabled = true;
    // Sorting makes garbage, and the stage is already in the order in which it is best drawn.
    this.renderer.sortObjects = false;
    this.camera.rotation.order = "YXZ";
    canvas.addEventListener("webglcontextlost", () =>
      reportTrouble("The picture was lost. If it does not come back, reload the page."),
    );
    addEventListener("resize", () => this.fit());
    followSettings(() => this.fit());
  }

  get info(): WebGLInfo {
    return this.renderer.info;
  }

  get pixelRatio(): number {
    return this.renderer.getPixelRatio();
  }

  async build(info: SceneInfo, heights: Float32Array | undefined, downloads: Downloads): Promise<Stage> {
    const { isHigh } = this;
    const detail = {
      isHigh,
      shadowReach: isHigh ? 42 : 20,
      hasShadows: true,
      reach: 1,
      fog: info.sky.fog,
      tolerance: 0,
    };
    const stage = await Stage.build(info, heights, downloads, detail);
    // Shaders are compiled now, since the first frames would otherwise stall on them just as the player arrives.
    this.expose(info);
    await this.renderer.compileAsync(stage.scene, this.camera);
    return stage;
  }

  show(stage: Stage): void {
    this.stage?.signs.clear();
    stage.reset();
    this.stage = stage;
    // A side view's camera is far off, so its near plane is too, or the depth buffer could not separate the parts of a cut-out.
    this.camera.near = stage.info.side ? 5 : stage.info.sea ? 0.25 : 0.1;
    this.camera.far = Math.max(stage.info.sky.fog * 1.2, stage.info.side ? 200 : 0);
    this.fit();
  }

  follow(eye: Camera): void {
    const { camera } = this;
    camera.position.set(eye.x, eye.y, eye.z);
    // A camera looks along -Z, and a yaw of zero along +Z.
    camera.rotation.set(eye.pitch, eye.yaw + Math.PI, 0);
    camera.updateMatrixWorld();
    if (this.stage) this.stage.detail.tolerance = toleranceOf(eye.fieldOfView, this.isHigh);
    if (camera.fov !== eye.fieldOfView) {
      camera.fov = eye.fieldOfView;
      camera.updateProjectionMatrix();
    }
  }

  /** Draws less if frames are slow, and more again if they are quick. */
  adapt(frame: Elapsed): void {
    if (this.adaptiveQuality.observe(frame.seconds * 1000)) this.fit();
  }

  render(): void {
    if (!this.stage) return;
    this.expose(this.stage.info);
    this.farShadows.follow(this.camera, this.stage.casters, this.stage.daylight.toLight, this.stage.detail);
    this.renderer.render(this.stage.scene, this.camera);
    this.glow?.draw();
  }

  async paintIcon(subject: KindInfo | ItemInfo, downloads: Downloads): Promise<string> {
    return paintIcon(this.renderer, await loadStillModel(subject, downloads), !("id" in subject));
  }

  /** A side view's pictures are shown as they were painted. */
  private expose({ side, sky }: SceneInfo): void {
    this.renderer.toneMapping = side ? NoToneMapping : TONE_MAPPING;
    this.renderer.toneMappingExposure = sky.exposure;
  }

  private fit(): void {
    const { resolution, reach, hasShadows } = STEPS[this.adaptiveQuality.step];
    const { stage, renderer } = this;
    const ratio = Math.min(devicePixelRatio, this.isHigh ? 2 : 1.5) * resolution;
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.floor(side * ratio));
    // Setting a canvas's size clears it, even to the same size.
    if (renderer.domElement.width !== width || renderer.domElement.height !== height || this.pixelRatio !== ratio)
      renderer.setDrawingBufferSize(innerWidth, innerHeight, ratio);
    this.camera.aspect = innerWidth / Math.max(innerHeight, 1);
    this.camera.updateProjectionMatrix();
    if (!stage) return;
    const { viewDistance } = settings;
    const fog = stage.info.sky.fog * (stage.info.side ? 1 : viewDistance);
    Object.assign(stage.detail, { hasShadows, fog, reach: reach * viewDistance * (this.isHigh ? 1 : LOW_REACH) });
    stage.reconsider();
  }
}
