import {
  BufferGeometry,
  Color,
  DataTexture,
  Float32BufferAttribute,
  ImageLoader,
  Mesh,
  ShaderMaterial,
  Texture,
  Vector3,
} from "three";
import { locate } from "../nodes";
import { withRetries } from "../retry";
import type { ChartInfo, SceneInfo, SeaInfo } from "../scene";
import type { Daylight } from "./daylight";
import { LAMPLIGHT_SHADER, lampUniforms } from "./lighting";
import { WAVES_SHADER, type Waves } from "./waves";

const [RINGS, SPOKES] = [56, 72];
/** How many of the nearest shores colour the water. */
const SHORES = 3;
/** The ripples repeat after this many metres, and this many seconds. */
const RIPPLE_PERIOD = 64 * Math.PI;
/** In a map with a sea, the fog begins at this share of the distance at which it hides everything. */
export const CLEAR_SHARE = 0.3;

const VERTEX_SHADER = `
${WAVES_SHADER}
varying vec3 place;
void main() {
  // Far off, the mesh is too coarse for the waves.
  place = vec3(position.x, waveAt(position.xz).y * (1.0 - smoothstep(70.0, 170.0, length(position.xz))), position.z);
  gl_Position = projectionMatrix * modelViewMatrix * vec4(place, 1.0);
}`;

const FRAGMENT_SHADER = `
${WAVES_SHADER}
${LAMPLIGHT_SHADER}
uniform vec3 deep, shallow, zenith, horizon, white, light, toLight;
uniform vec3 ripples; // the camera's place and the time, within their period
uniform vec3 frames[${SHORES}]; // corner, and 1 / size
uniform sampler2D shores[${SHORES}];
uniform float strength, fogEnd, eyeHeight, crest;
varying vec3 place;
float shoal(sampler2D shore, vec3 frame) {
  vec2 at = (place.xz - frame.xy) * frame.z, inside = 1.0 - smoothstep(0.47, 0.5, abs(at - 0.5));
  return texture2D(shore, at).a * inside.x * inside.y;
}
void main() {
  vec3 toEye = vec3(0.0, eyeHeight, 0.0) - place, wave = waveAt(place.xz);
  float metres = length(toEye), time = ripples.z;
  vec2 p = place.xz + ripples.xy;
  p += 1.1 * sin(p.yx * vec2(0.375, 0.4375) + time * 0.75) + 2.0 * sin(p.yx * vec2(0.09375, 0.125));
  vec2 ripple = sin(p * vec2(1.25, 1.5625) + time * vec2(1.5, -1.25)) + 0.6 * sin(p.yx * 2.75 + p * 0.875 - time * 2.0);
  vec3 normal = normalize(vec3(-wave.x, 0.0, -wave.z) * 1.6 / (1.0 + metres / 160.0) + vec3(ripple.x, 0.0, ripple.y) * 0.04 / (1.0 + metres / 45.0) + vec3(0.0, 1.0, 0.0));
  toEye /= metres;

  float shallows = max(shoal(shores[0], frames[0]), max(shoal(shores[1], frames[1]), shoal(shores[2], frames[2])));
  float rise = wave.y / crest / (1.0 + metres / 200.0);
  vec3 colour = mix(deep, shallow, clamp(sqrt(shallows) + 0.1 * rise + 0.06, 0.0, 1.0)) * white * (1.0 + 1.2 * dot(normal.xz, toLight.xz));
  vec3 mirrored = reflect(-toEye, normal);
  colour = mix(colour, mix(horizon, zenith, clamp(mirrored.y * 2.5, 0.0, 1.0)), 0.03 + 0.5 * pow(1.0 - clamp(dot(normal, toEye), 0.0, 1.0), 6.0));
  float glint = max(dot(mirrored, toLight), 0.0);
  colour += light * strength * (0.7 * smoothstep(0.994, 0.998, glint) + 0.1 * pow(glint, 30.0));

  float churn = ripple.x * ripple.y;
  float surf = smoothstep(0.0, 0.05, shallows + 0.07 * sin(shallows * 22.0 - time * 1.5) + 0.025 * churn + 0.06 * rise - 0.87);
  float foam = max(surf * 0.85, smoothstep(0.88, 0.98, rise + 0.11 * churn) * 0.45);
  colour = mix(colour, white, foam);
  colour += lamplightAt(-toEye * metres) * (0.3 * shallow + 0.12 + 0.03 * churn + foam);
  float fog = smoothstep(fogEnd * ${CLEAR_SHARE}, fogEnd, metres);
  gl_FragColor = vec4(colour, max(1.0 - 0.4 * shallows * shallows, max(foam, fog)));
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
  gl_FragColor.rgb = mix(gl_FragColor.rgb, linearToOutputTexel(vec4(horizon, 1.0)).rgb, fog);
}`;

/** A disc of water under the camera, finest at its middle. Its waves and its shores stay where they are in the world. */
export class Sea {
  readonly mesh: Mesh;
  private readonly ripples = new Vector3();
  readonly fogEnd = { value: 1 };
  private readonly eyeHeight = { value: 0 };
  private readonly none = Object.assign(new DataTexture(new Uint8Array(4), 1, 1), { needsUpdate: true });
  private readonly frames = Array.from({ length: SHORES }, () => new Vector3());
  private readonly shores: Texture[] = this.frames.map(() => this.none);
  private readonly charts: (ChartInfo | undefined)[] = this.frames.map(() => undefined);
  private readonly chosenAt = new Vector3(Number.POSITIVE_INFINITY, 0, 0);

  constructor(
    sea: SeaInfo,
    private readonly info: SceneInfo,
    waves: Waves,
    { zenith, horizon, white, light, toLight, strength }: Daylight,
  ) {
    const { ripples, frames, shores, eyeHeight } = this;
    const values = {
      ...{ deep: new Color(sea.colour), shallow: new Color(sea.shallowColour), zenith, horizon, white, light, toLight },
      ...{ ripples, frames, shores, crest: Math.max(sea.waves, 0.01) },
    };
    const uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
    const material = new ShaderMaterial({
      uniforms: { ...uniforms, ...lampUniforms, waves: waves.uniform, strength, eyeHeight, fogEnd: this.fogEnd },
      vertexShader: VERTEX_SHADER,
      fragmentShader: FRAGMENT_SHADER,
      transparent: true,
    });
    this.mesh = Object.assign(new Mesh(disc(info.sky.fog * 1.15), material), { frustumCulled: false });
    this.mesh.add(behindGlass(this.mesh.geometry, material));
  }

  follow(eye: Vector3, clock: { seconds: number }): void {
    this.mesh.position.copy(eye).y = 0;
    this.eyeHeight.value = eye.y;
    this.ripples.x = eye.x % RIPPLE_PERIOD;
    this.ripples.y = eye.z % RIPPLE_PERIOD;
    this.ripples.z = clock.seconds % RIPPLE_PERIOD;
    if (this.chosenAt.distanceTo(eye) > 30) this.chooseShores(eye);
    for (let index = 0; index < SHORES; index++) {
      const chart = this.charts[index];
      if (!chart) continue;
      this.frames[index].x = chart.at[0] - chart.size / 2 - eye.x;
      this.frames[index].y = chart.at[1] - chart.size / 2 - eye.z;
      this.frames[index].z = 1 / chart.size;
    }
  }

  dispose(): void {
    for (const texture of [this.none, ...this.shores]) texture.dispose();
  }

  private chooseShores(eye: Vector3): void {
    this.chosenAt.copy(eye);
    const gap = ({ at, size }: ChartInfo): number => Math.hypot(at[0] - eye.x, at[1] - eye.z) - size / 2;
    const inSight = this.info.charts.filter((chart) => gap(chart) < this.info.sky.fog);
    const nearest = inSight.sort((a, b) => gap(a) - gap(b)).slice(0, SHORES);
    const newcomers = nearest.filter((chart) => !this.charts.includes(chart));
    this.charts.forEach((old, index) => {
      if (old && nearest.includes(old)) return;
      const chart = newcomers.pop();
      if (old) this.shores[index].dispose();
      this.charts[index] = chart;
      this.shores[index] = chart ? loadChart(chart.url) : this.none;
    });
  }
}

/** The texture is empty until its picture has come. If that never does, the water there is drawn as deep. */
function loadChart(url: string): Texture {
  const texture = Object.assign(new Texture(), { flipY: false });
  const show = (image: HTMLImageElement): void => void Object.assign(texture, { image, needsUpdate: true });
  withRetries(() => new ImageLoader().loadAsync(locate(url))).then(show, () => {});
  return texture;
}

function disc(radius: number): BufferGeometry {
  const [corners, indices]: number[][] = [[], []];
  for (let ring = 0; ring <= RINGS; ring++) {
    const share = ring / RINGS;
    const metres = Math.min(radius, 170) * (0.3 * share + 0.7 * share ** 3) + Math.max(radius - 170, 0) * share ** 24;
    for (let spoke = 0; spoke < SPOKES; spoke++) {
      const [turn, own, next] = [
        (2 * Math.PI * spoke) / SPOKES,
        ring * SPOKES + spoke,
        ring * SPOKES + ((spoke + 1) % SPOKES),
      ];
      corners.push(Math.sin(turn) * metres, 0, Math.cos(turn) * metres);
      if (ring < RINGS) indices.push(own, own + SPOKES, next + SPOKES, own, next + SPOKES, next);
    }
  }
  return new BufferGeometry().setAttribute("position", new Float32BufferAttribute(corners, 3)).setIndex(indices);
}

/** Glass shows only what is opaque, so an opaque twin of the sea is drawn in the picture that three.js makes for glass. */
function behindGlass(
  { attributes, index }: BufferGeometry,
  { uniforms, vertexShader, fragmentShader }: ShaderMaterial,
): Mesh {
  const geometry = Object.assign(new BufferGeometry(), { attributes, index });
  const mesh = new Mesh(geometry, new ShaderMaterial({ uniforms, vertexShader, fragmentShader }));
  mesh.onBeforeRender = (renderer) =>
    geometry.setDrawRange(0, renderer.getRenderTarget() ? Number.POSITIVE_INFINITY : -1);
  return Object.assign(mesh, { frustumCulled: false });
}
