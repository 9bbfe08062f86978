import { Vector4 } from "three";

const GRAVITY = 9.8;
const TURN = 2 * Math.PI;
/** Each wave's heading in radians, its length in metres, and its share of the height. */
const TABLE = [
  [0.4, 46, 0.46],
  [1.5, 27, 0.28],
  [-0.6, 17, 0.17],
  [2.6, 9.5, 0.09],
];

/** The shader's version of the waves. The place that `waveAt` takes is relative to the camera. */
export const WAVES_SHADER = `
uniform vec4 waves[${TABLE.length}]; // wave vector, height, and phase under the camera
vec3 waveAt(vec2 place) {
  vec3 sum = vec3(0.0);
  for (int index = 0; index < ${TABLE.length}; index++) {
    vec4 wave = waves[index];
    float phase = dot(wave.xy, place) + wave.w;
    sum += wave.z * vec3(wave.x * cos(phase), sin(phase), wave.y * cos(phase));
  }
  return sum;
}`;

/** The sea's surface, for the shader and for what floats. Phases are reduced in 64 bits, so it is steady anywhere. */
export class Waves {
  readonly uniform: { value: Vector4[] };
  /** Set `x` and `z`, call `measure`, and read the rest. Fractional arguments and results would be allocated on the heap. */
  readonly probe = { x: 0.5, z: 0.5, height: 0.5, slopeX: 0.5, slopeZ: 0.5 };
  private readonly eye = { x: 0.5, z: 0.5 };

  constructor(height: number) {
    const wave = ([heading, length, share]: number[]): Vector4 =>
      new Vector4((Math.sin(heading) * TURN) / length, (Math.cos(heading) * TURN) / length, share * height, 0);
    this.uniform = { value: TABLE.map(wave) };
  }

  follow(eye: { x: number; z: number }, clock: { seconds: number }): void {
    this.eye.x = eye.x;
    this.eye.z = eye.z;
    for (let index = 0; index < TABLE.length; index++) {
      const wave = this.uniform.value[index];
      wave.w = (wave.x * eye.x + wave.y * eye.z - Math.sqrt((GRAVITY * TURN) / TABLE[index][1]) * clock.seconds) % TURN;
    }
  }

  measure(): void {
    const { probe, eye } = this;
    probe.height = probe.slopeX = probe.slopeZ = 0;
    for (let index = 0; index < TABLE.length; index++) {
      const wave = this.uniform.value[index];
      const phase = wave.x * (probe.x - eye.x) + wave.y * (probe.z - eye.z) + wave.w;
      probe.height += wave.z * Math.sin(phase);
      probe.slopeX += wave.z * wave.x * Math.cos(phase);
      probe.slopeZ += wave.z * wave.y * Math.cos(phase);
    }
  }
}
