import {
  BackSide,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Group,
  HemisphereLight,
  IcosahedronGeometry,
  Mesh,
  type PerspectiveCamera,
  Quaternion,
  ShaderMaterial,
  SRGBColorSpace,
  Texture,
  Vector3,
} from "three";
import type { Downloads } from "../downloads";
import type { SceneInfo } from "../scene";
import { Clouds } from "./clouds";
import type { Daylight } from "./daylight";
import type { Detail } from "./detail";

const SHADOW_DEPTH = 300;

const VERTEX_SHADER = `
varying vec3 ray;
void main() {
  ray = position;
  gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
}`;

const FRAGMENT_SHADER = `
uniform vec3 zenith, horizon, light, toSun;
uniform float night;
uniform sampler2D clouds;
uniform vec3 weather; // how cloudy it is, and how far the clouds have drifted
varying vec3 ray;
void main() {
  vec3 direction = normalize(ray);
  float up = max(direction.y, 0.0);
  vec3 colour = mix(horizon, zenith, 1.0 - pow(max(1.0 - up, 0.0), 5.0));
  float sun = dot(direction, toSun), above = smoothstep(0.0, 0.01, up);

  if (night > 0.0) {
    vec3 cell = floor(direction * 70.0), chance = fract(cell * vec3(0.1031, 0.103, 0.0973));
    chance += dot(chance, chance.yxz + 33.33);
    chance = fract((chance.xxy + chance.yxx) * chance.zyx);
    float star = 1.0 - smoothstep(0.0, 0.16, length(direction - normalize(cell + 0.25 + 0.5 * chance)) * 70.0);
    colour += night * night * star * step(0.7, chance.x) * chance.y * 1.6 * smoothstep(0.02, 0.25, up);
    float seas = 0.8 + 0.12 * sin(direction.x * 130.0 + sin(direction.y * 90.0) * 2.0) * sin(direction.z * 110.0);
    colour += night * above * vec3(0.85, 0.9, 1.0) * (0.07 * pow(max(-sun, 0.0), 120.0) + seas * smoothstep(0.99915, 0.99925, -sun));
  }

  vec2 cloud = texture2D(clouds, direction.xz / (up + 0.2) * 0.16 + weather.yz).rg;
  float depth = cloud.r - 0.78 + 0.56 * weather.x;
  vec3 lit = mix(light, vec3(1.0), 0.75 * smoothstep(0.0, 0.4, toSun.y + 0.1));
  lit = mix(mix(mix(horizon, zenith, 0.4), lit, clamp(0.25 + cloud.g - depth * 1.5, 0.0, 1.0)), horizon * (0.8 + cloud.g), night);
  float cover = smoothstep(0.0, 0.07, depth) * smoothstep(0.02, 0.16, up);
  colour = mix(colour, lit, cover * 0.94);

  colour += light * (1.0 - night) * (0.3 * pow(max(sun, 0.0), 40.0) + smoothstep(0.9988, 0.9993, sun) * (1.0 - cover)) * above;
  gl_FragColor = vec4(colour, 1.0);
  #include <colorspace_fragment>
}`;

/** The sky, its lights, and the patch of shadows that follows the camera. */
export class Sky {
  readonly group = new Group();
  private readonly sun = new DirectionalLight();
  private readonly skylight = new HemisphereLight("white", "#c2b48a", 1.5);
  private readonly fromSunSpace = new Quaternion();
  private readonly toSunSpace = new Quaternion();
  private readonly clouds = new Clouds();
  private readonly weather = new Vector3();
  private readonly texelMetres: number;

  constructor(
    private readonly daylight: Daylight,
    private readonly detail: Detail,
    { sky, side }: SceneInfo,
  ) {
    const { zenith, horizon, light, toSun, night } = daylight;
    const material = new ShaderMaterial({
      uniforms: {
        zenith: { value: zenith },
        horizon: { value: horizon },
        light: { value: light },
        toSun: { value: toSun },
        night,
        clouds: { value: this.clouds.texture },
        weather: { value: this.weather.setX(sky.clouds) },
      },
      vertexShader: VERTEX_SHADER,
      fragmentShader: FRAGMENT_SHADER,
      side: BackSide,
      depthWrite: false,
    });
    const dome = Object.assign(new Mesh(new IcosahedronGeometry(1, 1), material), {
      frustumCulled: false,
      visible: !side && !sky.environment,
    });

    const texels = detail.isHigh ? 2048 : 1024;
    this.texelMetres = (2 * detail.shadowReach) / texels;
    Object.assign(this.sun, { castShadow: !side, color: light });
    this.skylight.visible = !sky.environment;
    this.skylight.color = daylight.skylight;
    const { shadow } = this.sun;
    shadow.mapSize.setScalar(texels);
    shadow.radius = detail.isHigh ? 3 : 1.5;
    shadow.normalBias = this.texelMetres * 1.5;
    Object.assign(shadow.camera, {
      left: -detail.shadowReach,
      right: detail.shadowReach,
      top: detail.shadowReach,
      bottom: -detail.shadowReach,
      far: SHADOW_DEPTH,
    });
    this.group.add(dome, this.skylight, this.sun, this.sun.target);
    this.relight();
    this.shadeClouds();
  }

  shadeClouds(): void {
    this.clouds.shade(this.daylight.toLight);
  }

  drift(metres: number): void {
    this.weather.y = (this.weather.y - metres * 0.0016) % 1;
    this.weather.z = (this.weather.z - metres * 0.001) % 1;
  }

  /** Updates the lights. Call it when the daylight has changed. */
  relight(): void {
    const [{ camera }, { toLight, strength, night }] = [this.sun.shadow, this.daylight];
    this.sun.intensity = 2.3 * strength.value;
    this.skylight.groundColor.set("#c2b48a").multiplyScalar(1 - 0.85 * night.value);
    camera.position.copy(toLight);
    camera.lookAt(0, 0, 0);
    this.toSunSpace.copy(this.fromSunSpace.copy(camera.quaternion)).invert();
  }

  follow(camera: PerspectiveCamera): void {
    // Shadows are switched off by their intensity, since any other way would compile every shader again.
    const { shadow } = this.sun;
    shadow.autoUpdate = this.detail.hasShadows || !shadow.map;
    shadow.intensity = this.detail.hasShadows ? 0.9 : 0;
    const centre = camera
      .getWorldDirection(this.sun.target.position)
      .multiplyScalar(this.detail.shadowReach * 0.6)
      .add(camera.position);
    // Moving by whole texels keeps the edges of shadows from crawling.
    centre.applyQuaternion(this.toSunSpace).divideScalar(this.texelMetres).round().multiplyScalar(this.texelMetres);
    centre.applyQuaternion(this.fromSunSpace);
    this.sun.position.copy(centre).addScaledVector(this.daylight.toLight, SHADOW_DEPTH / 2);
  }
}

export async function loadPanorama(url: string, downloads: Downloads): Promise<Texture> {
  const bytes = await downloads.get(url);
  const texture = url.endsWith(".hdr")
    ? new (await import("three/addons/loaders/HDRLoader.js")).HDRLoader().createDataTexture(bytes)
    : Object.assign(new Texture(await createImageBitmap(new Blob([bytes]), { imageOrientation: "flipY" })), {
        colorSpace: SRGBColorSpace,
      });
  return Object.assign(texture, { mapping: EquirectangularReflectionMapping, needsUpdate: true });
}
