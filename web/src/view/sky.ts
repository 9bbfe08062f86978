import {
  BackSide,
  Color,
  DirectionalLight,
  Group,
  HemisphereLight,
  IcosahedronGeometry,
  Mesh,
  type PerspectiveCamera,
  type Quaternion,
  ShaderMaterial,
  Vector3,
} from "three";
import type { SkyInfo } from "../scene";

/** Half the width of the ground that has shadows, in metres. */
export const SHADOW_REACH = 42;
const SHADOW_DEPTH = 300;

const VERTEX_SHADER = `
varying vec3 ray;
void main() {
  ray = position;
  gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
}`;

const FRAGMENT_SHADER = `
uniform vec3 zenith, horizon, sunColour, toSun;
varying vec3 ray;
void main() {
  vec3 direction = normalize(ray);
  float up = max(direction.y, 0.0);
  vec3 colour = mix(horizon, zenith, 1.0 - pow(1.0 - up, 5.0));

  vec2 p = direction.xz / (up + 0.22) * 2.4;
  p += 0.45 * sin(p.yx * 1.9 + 1.3) + 0.14 * sin(p.yx * 5.3);
  float cloud = sin(p.x * 1.1 + 2.0) * sin(p.y * 0.9) + 0.4 * sin(p.x * 0.43 - p.y * 0.61);
  colour = mix(colour, mix(sunColour, vec3(1.0), 0.7), smoothstep(0.5, 1.0, cloud) * smoothstep(0.04, 0.2, up) * 0.85);

  float sun = max(dot(direction, toSun), 0.0);
  colour += sunColour * (0.3 * pow(sun, 40.0) + smoothstep(0.9988, 0.9993, sun));
  gl_FragColor = vec4(colour, 1.0);
  #include <colorspace_fragment>
}`;

/** The sky, the sun, and the patch of shadows that follows the camera. */
export class Sky {
  readonly group = new Group();
  private readonly sun: DirectionalLight;
  private readonly toSun: Vector3;
  private readonly fromSunSpace: Quaternion;
  private readonly toSunSpace: Quaternion;
  private readonly texelMetres: number;

  constructor(info: SkyInfo, isHighQuality: boolean, isSideView: boolean) {
    // Straight overhead, the shadow camera would have no "up".
    this.toSun = new Vector3().setFromSphericalCoords(1, Math.max(Math.PI / 2 - info.sunElevation, 0.01), info.sunYaw);
    const uniforms = {
      zenith: { value: new Color(info.colour) },
      horizon: { value: new Color(info.horizonColour) },
      sunColour: { value: new Color(info.sunColour) },
      toSun: { value: this.toSun },
    };
    const material = new ShaderMaterial({
      uniforms,
      vertexShader: VERTEX_SHADER,
      fragmentShader: FRAGMENT_SHADER,
      side: BackSide,
      depthWrite: false,
    });
    const dome = Object.assign(new Mesh(new IcosahedronGeometry(1, 1), material), {
      frustumCulled: false,
      visible: !isSideView,
    });

    const texels = isHighQuality ? 2048 : 1024;
    this.texelMetres = (2 * SHADOW_REACH) / texels;
    this.sun = new DirectionalLight(info.sunColour, 2.3);
    this.sun.castShadow = !isSideView;
    const { shadow } = this.sun;
    shadow.mapSize.setScalar(texels);
    shadow.normalBias = this.texelMetres * 1.5;
    Object.assign(shadow.camera, {
      left: -SHADOW_REACH,
      right: SHADOW_REACH,
      top: SHADOW_REACH,
      bottom: -SHADOW_REACH,
      far: SHADOW_DEPTH,
    });
    shadow.camera.position.copy(this.toSun);
    shadow.camera.lookAt(0, 0, 0);
    this.fromSunSpace = shadow.camera.quaternion.clone();
    this.toSunSpace = this.fromSunSpace.clone().invert();

    const skylight = new HemisphereLight(
      new Color(info.colour).lerp(new Color(info.horizonColour), 0.8),
      "#c2b48a",
      1.5,
    );
    this.group.add(dome, skylight, this.sun, this.sun.target);
  }

  follow(camera: PerspectiveCamera): void {
    const centre = camera
      .getWorldDirection(this.sun.target.position)
      .multiplyScalar(SHADOW_REACH * 0.6)
      .add(camera.position);
    // Moving by whole texels keeps the edges of shadows from crawling.
    centre.applyQuaternion(this.toSunSpace).divideScalar(this.texelMetres).round().multiplyScalar(this.texelMetres);
    centre.applyQuaternion(this.fromSunSpace);
    this.sun.position.copy(centre).addScaledVector(this.toSun, SHADOW_DEPTH / 2);
  }
}
