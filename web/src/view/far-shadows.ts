import { DirectionalLight, type PerspectiveCamera, Scene, Vector3, type WebGLRenderer, WebGLRenderTarget } from "three";
import type { Detail } from "./detail";
import { farShadowFrame, farShadowMatrix, farShadowTexture } from "./lighting";
import type { Props } from "./props";

/** How far round the camera they reach, and how many texels a side they have. */
const QUALITIES = { low: { metres: 150, texels: 1024 }, high: { metres: 300, texels: 2048 } };
/** They are drawn again when the camera has moved by this share of their reach, or the sun by this many radians. */
const [MOVE_SHARE, TURN] = [0.12, 0.02];
const STRENGTH = 0.9;
const DEPTH_SHARE = 4;
/** Small things are simplified by this much for each metre of distance. */
const TOLERANCE = 0.01;

/** The shadows of the props that are beyond the sun's own shadow map. They are drawn now and then, since those props stand still. */
export class FarShadows {
  private readonly light = new DirectionalLight();
  private readonly empty = new Scene();
  private readonly drawnAt = new Vector3();
  private readonly toLight = new Vector3();
  private drawn: Props[] = [];

  constructor(private readonly renderer: WebGLRenderer) {
    this.light.shadow.map = new WebGLRenderTarget(1, 1, { depthTexture: farShadowTexture });
  }

  /** Call it just before the scene is drawn. `casters` must be a new list whenever it has changed. */
  follow(camera: PerspectiveCamera, casters: Props[], toLight: Vector3, detail: Detail): void {
    farShadowFrame[0] = detail.hasShadows && casters.length > 0 ? STRENGTH : 0;
    if (farShadowFrame[0] === 0) return;
    const { metres } = QUALITIES[detail.isHigh ? "high" : "low"];
    const hasMoved = camera.position.distanceTo(this.drawnAt) > metres * MOVE_SHARE;
    if (hasMoved || casters !== this.drawn || toLight.distanceTo(this.toLight) > TURN) {
      this.drawn = casters;
      this.drawnAt.copy(camera.position);
      this.toLight.copy(toLight);
      this.draw(camera, detail);
    }
    farShadowMatrix.multiplyMatrices(this.light.shadow.matrix, camera.matrixWorld);
  }

  private draw(camera: PerspectiveCamera, { isHigh, fog, reach }: Detail): void {
    const { light, renderer, drawn, drawnAt, toLight } = this;
    const quality = QUALITIES[isHigh ? "high" : "low"];
    const metres = Math.min(quality.metres, fog + quality.metres * MOVE_SHARE);
    const texel = (2 * metres) / quality.texels;
    light.shadow.mapSize.setScalar(quality.texels);
    const view = Object.assign(light.shadow.camera, {
      left: -metres,
      right: metres,
      top: metres,
      bottom: -metres,
      far: metres * DEPTH_SHARE,
    });
    view.updateProjectionMatrix();
    // Moving by whole texels keeps the shadows where they were.
    view.position.copy(toLight);
    view.lookAt(0, 0, 0);
    const centre = light.target.position.copy(drawnAt).applyQuaternion(view.quaternion.clone().invert());
    centre.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(view.quaternion);
    light.position.copy(centre).addScaledVector(toLight, view.far / 2);
    for (const object of [light, light.target]) object.updateMatrixWorld();
    farShadowFrame[1] = 2 * texel;

    const allRound = {
      eye: drawnAt,
      heading: toLight,
      cosine: -1,
      shadowMetres: metres,
      metres,
      reach,
      tolerance: TOLERANCE,
      coarseness: 1,
    };
    const root = new Scene();
    for (const props of drawn) {
      props.choose(allRound);
      props.group.updateMatrixWorld();
      root.children.push(props.group);
    }
    // three.js can draw shadows only while it is drawing a scene.
    this.empty.onAfterRender = () => renderer.shadowMap.render([light], root, camera);
    renderer.render(this.empty, camera);
    for (const props of drawn) {
      props.reconsider();
      props.follow(camera);
    }
  }
}
