import { Mesh, PlaneGeometry, ShaderMaterial } from "three";
import { FLOATS_PER_INSTANCE, Instances } from "./instances";

const MOST_BARS = 128;

const VERTEX_SHADER = `
attribute vec4 place, look; // place.w: the share that is left
varying float beyond;
void main() {
  vec4 centre = modelViewMatrix * vec4(place.xyz, 1.0);
  float screen = -centre.z * 1.92 / projectionMatrix[1].y;
  centre.xy += position.xy * vec2(9.0, 1.0) * screen * clamp(0.08 / screen, 0.007, 0.014);
  gl_Position = projectionMatrix * centre;
  beyond = uv.x - place.w;
}`;

const FRAGMENT_SHADER = `
varying float beyond;
void main() {
  gl_FragColor = vec4(beyond < 0.0 ? vec3(0.94, 0.35, 0.29) : vec3(0.2, 0.17, 0.14), 1.0);
}`;

/** The health of those who are hurt, over their heads. */
export class Bars {
  readonly mesh: Mesh;
  private readonly instances = new Instances([new PlaneGeometry()], MOST_BARS);

  constructor() {
    const material = new ShaderMaterial({ vertexShader: VERTEX_SHADER, fragmentShader: FRAGMENT_SHADER });
    this.mesh = Object.assign(new Mesh(this.instances.geometries[0], material), { frustumCulled: false });
  }

  /** Adds a bar. The position of the feet is in `places` at `at`. */
  add(places: Float32Array, at: number, height: number, share: number): void {
    if (this.instances.count === MOST_BARS) return;
    const out = this.instances.numbers;
    const first = this.instances.count++ * FLOATS_PER_INSTANCE;
    out[first] = places[at];
    out[first + 1] = places[at + 1] + height * 1.04;
    out[first + 2] = places[at + 2];
    out[first + 3] = share;
  }

  commit(): void {
    this.mesh.visible = this.instances.count > 0;
    this.instances.commit();
  }
}
