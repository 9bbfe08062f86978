import { Color, Mesh, PlaneGeometry, ShaderMaterial, type Vector3 } from "three";
import type { EffectInfo } from "../scene";
import type { UiEventOf } from "../ui-events";
import { FLOATS_PER_INSTANCE, Instances } from "./instances";

const MOST_PARTICLES = 4096;
/** The offsets of each particle's numbers. */
const [X, Y, Z, VX, VY, VZ, GRAVITY, AGE, LIFE, SIZE, RED, GREEN, BLUE, SHRINKS] = Array.from(
  { length: 14 },
  (_, at) => at,
);
const NUMBERS = 14;
/** Particles that fly to a target set off over this many seconds, so that the first is followed by a trail. */
const TRAIL_SECONDS = 0.08;

const VERTEX_SHADER = `
uniform float night;
attribute vec4 place, look; // position and size; colour
varying vec2 within;
varying vec3 colour;
void main() {
  within = position.xy * 2.0;
  // Strong colours are taken for fire, and glow in the dark.
  float glow = smoothstep(0.3, 0.7, max(look.r, max(look.g, look.b)) - min(look.r, min(look.g, look.b)));
  colour = look.rgb * mix(vec3(1.0), vec3(0.12, 0.17, 0.32), night * (1.0 - glow));
  gl_Position = projectionMatrix * (modelViewMatrix * vec4(place.xyz, 1.0) + vec4(position.xy * place.w, 0.0, 0.0));
}`;

const FRAGMENT_SHADER = `
varying vec2 within;
varying vec3 colour;
void main() {
  if (dot(within, within) > 1.0) discard;
  gl_FragColor = vec4(colour * (0.8 + 0.25 * within.y), 1.0);
  #include <colorspace_fragment>
}`;

/** Every particle of a map, in one draw call. */
export class Particles {
  readonly mesh: Mesh;
  count = 0;
  private readonly instances = new Instances([new PlaneGeometry()], MOST_PARTICLES);
  private readonly numbers = new Float64Array(MOST_PARTICLES * NUMBERS);

  constructor(
    private readonly effects: Record<string, EffectInfo>,
    night: { value: number },
  ) {
    const material = new ShaderMaterial({
      uniforms: { night },
      vertexShader: VERTEX_SHADER,
      fragmentShader: FRAGMENT_SHADER,
    });
    this.mesh = Object.assign(new Mesh(this.instances.geometries[0], material), { frustumCulled: false });
  }

  add({ name, at, to, colour }: UiEventOf<"effect">): void {
    const { count, size, speed, seconds, gravity, colour: usual } = this.effects[name];
    const { r, g, b } = new Color(colour ?? usual);
    for (let index = 0; index < count && this.count < MOST_PARTICLES; index++) {
      let motion: number[];
      if (to) {
        const way = to.map((part, axis) => part - at[axis]);
        const life = Math.min(Math.max(Math.hypot(...way) / Math.max(speed, 0.1), 0.02), 30);
        const velocity = [way[0] / life, way[1] / life + (gravity * life) / 2, way[2] / life];
        motion = [
          ...velocity,
          gravity,
          (-TRAIL_SECONDS * index) / count,
          life,
          size * (index === 0 ? 1 : 0.5 * (1 - index / count)),
        ];
      } else {
        const [turn, up, pace] = [
          Math.random() * 2 * Math.PI,
          Math.random() * 1.3 - 0.3,
          speed * (0.4 + 0.6 * Math.random()),
        ];
        const flat = Math.sqrt(1 - up * up) * pace;
        const life = seconds * (0.6 + 0.4 * Math.random());
        motion = [
          Math.sin(turn) * flat,
          up * pace,
          Math.cos(turn) * flat,
          gravity,
          0,
          life,
          size * (0.6 + 0.8 * Math.random()),
        ];
      }
      this.numbers.set([...at, ...motion, r, g, b, Number(!to)], this.count++ * NUMBERS);
    }
  }

  update(eye: Vector3, seconds: number): void {
    const { numbers, instances } = this;
    this.mesh.position.copy(eye);
    for (let at = (this.count - 1) * NUMBERS; at >= 0; at -= NUMBERS) {
      const age = numbers[at + AGE];
      // A slow frame must not skip an effect altogether.
      numbers[at + AGE] += Math.min(seconds, 0.1);
      if (age >= numbers[at + LIFE]) numbers.copyWithin(at, --this.count * NUMBERS, (this.count + 1) * NUMBERS);
      else if (age > 0) this.draw(at, age, eye);
    }
    this.mesh.visible = instances.count > 0;
    instances.commit();
  }

  private draw(at: number, age: number, eye: Vector3): void {
    const { numbers } = this;
    const out = this.instances.numbers;
    const first = this.instances.count++ * FLOATS_PER_INSTANCE;
    out[first] = numbers[at + X] + numbers[at + VX] * age - eye.x;
    out[first + 1] = numbers[at + Y] + (numbers[at + VY] - (numbers[at + GRAVITY] * age) / 2) * age - eye.y;
    out[first + 2] = numbers[at + Z] + numbers[at + VZ] * age - eye.z;
    out[first + 3] = numbers[at + SIZE] * (1 - numbers[at + SHRINKS] * (age / numbers[at + LIFE]) ** 2);
    out[first + 4] = numbers[at + RED];
    out[first + 5] = numbers[at + GREEN];
    out[first + 6] = numbers[at + BLUE];
  }
}
