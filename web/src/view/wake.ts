import { Mesh, PlaneGeometry, ShaderMaterial, type Vector3 } from "three";
import type { Daylight } from "./daylight";
import { FLOATS_PER_INSTANCE, Instances } from "./instances";
import { WAVES_SHADER, type Waves } from "./waves";

const MOST_PATCHES = 1024;
const LIFE_SECONDS = 4;
/** Each patch's X, Z, width and time of birth. */
const NUMBERS = 4;

const VERTEX_SHADER = `
${WAVES_SHADER}
attribute vec4 place, look; // place: X, share of its life, Z, width; look.x: a seed
varying vec4 within;
void main() {
  vec2 at = place.xz + position.xz * place.w * (1.0 + 1.6 * place.y);
  within = vec4(position.xz * 2.0, place.y, look.x);
  gl_Position = projectionMatrix * modelViewMatrix * vec4(at.x, waveAt(at).y + 0.12, at.y, 1.0);
}`;

const FRAGMENT_SHADER = `
uniform vec3 white;
varying vec4 within;
void main() {
  vec2 p = within.xy * 4.0 + within.w;
  float lace = 0.5 + 0.5 * sin(p.x + 1.5 * sin(p.y * 1.3)) * sin(p.y + 1.5 * sin(p.x * 1.1));
  float body = 1.0 - dot(within.xy, within.xy);
  gl_FragColor = vec4(white, smoothstep(0.0, 0.2, body * lace - 0.6 * within.z - 0.08) * 0.55 * (1.0 - within.z));
  #include <colorspace_fragment>
}`;

/** Patches of foam that spread and fade. The oldest make way for the newest. */
export class Wake {
  readonly mesh: Mesh;
  /** The next patch. Set its fields, and then call `drop`. */
  readonly next = { x: 0.5, z: 0.5, width: 0.5 };
  private readonly instances = new Instances([new PlaneGeometry().rotateX(-Math.PI / 2)], MOST_PATCHES);
  private readonly numbers = new Float64Array(MOST_PATCHES * NUMBERS).fill(-LIFE_SECONDS);
  private readonly clock = { seconds: 0.5 };
  private dropped = 0;
  private drawn = 0;

  constructor(waves: Waves, { white }: Daylight) {
    const material = new ShaderMaterial({
      uniforms: { waves: waves.uniform, white: { value: white } },
      vertexShader: VERTEX_SHADER,
      fragmentShader: FRAGMENT_SHADER,
      transparent: true,
      depthWrite: false,
    });
    this.mesh = Object.assign(new Mesh(this.instances.geometries[0], material), { frustumCulled: false });
  }

  get isFoaming(): boolean {
    return this.mesh.visible || this.dropped !== this.drawn;
  }

  drop(): void {
    const at = (this.dropped++ % MOST_PATCHES) * NUMBERS;
    this.numbers[at] = this.next.x;
    this.numbers[at + 1] = this.next.z;
    this.numbers[at + 2] = this.next.width;
    this.numbers[at + 3] = this.clock.seconds;
  }

  update(eye: Vector3, time: { seconds: number }): void {
    const { numbers, instances } = this;
    this.clock.seconds += time.seconds;
    this.drawn = this.dropped;
    this.mesh.position.copy(eye).y = 0;
    for (let at = 0; at < numbers.length; at += NUMBERS) {
      const share = (this.clock.seconds - numbers[at + 3]) / LIFE_SECONDS;
      if (share >= 1) continue;
      const first = instances.count++ * FLOATS_PER_INSTANCE;
      instances.numbers[first] = numbers[at] - eye.x;
      instances.numbers[first + 1] = share;
      instances.numbers[first + 2] = numbers[at + 1] - eye.z;
      instances.numbers[first + 3] = numbers[at + 2];
      instances.numbers[first + 4] = at % 97;
    }
    this.mesh.visible = instances.count > 0;
    instances.commit();
  }
}
