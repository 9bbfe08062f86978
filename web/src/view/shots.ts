import { Mesh, PlaneGeometry, ShaderMaterial, type Vector3 } from "three";
import type { Gunnery } from "../gunnery";
import type { UiEventOf } from "../ui-events";
import { FLOATS_PER_INSTANCE, Instances } from "./instances";

/** These are the same as in `crates/core/sim/src/ballistics.rs`. */
const [GRAVITY, MOST_FLIGHT_SECONDS] = [9.8, 9];
const MOST_BALLS = 4096;
const ARC_DOTS = 22;
/** The numbers kept for each projectile: its id, its position and velocity at launch, and the time of the launch. */
const NUMBERS = 8;

const VERTEX_SHADER = `
attribute vec4 place, look; // position and size; colour and the least share of the screen
varying vec2 within;
varying vec3 colour;
void main() {
  within = position.xy * 2.0;
  colour = look.rgb;
  vec4 centre = modelViewMatrix * vec4(place.xyz, 1.0);
  gl_Position = projectionMatrix * (centre + vec4(position.xy * max(place.w, -centre.z * look.w), 0.0, 0.0));
}`;

const FRAGMENT_SHADER = `
varying vec2 within;
varying vec3 colour;
void main() {
  float square = dot(within, within);
  if (square > 1.0) discard;
  gl_FragColor = vec4(square > 0.6 ? colour * 0.25 : colour + 0.05 * max(within.y, 0.0), 1.0);
  #include <colorspace_fragment>
}`;

/** Projectiles in flight, each drawn from its launch alone, and the dotted arc of the player's aim. */
export class Shots {
  readonly mesh: Mesh;
  count = 0;
  private readonly instances = new Instances([new PlaneGeometry()], MOST_BALLS + ARC_DOTS);
  private readonly numbers = new Float64Array(MOST_BALLS * NUMBERS);
  /** The properties of the next disc to be drawn. */
  private readonly next = { seconds: 0.5, size: 0.5, red: 0.5, green: 0.5, blue: 0.5, least: 0.5 };

  constructor(private readonly hasSea: boolean) {
    const material = new ShaderMaterial({ vertexShader: VERTEX_SHADER, fragmentShader: FRAGMENT_SHADER });
    this.mesh = Object.assign(new Mesh(this.instances.geometries[0], material), { frustumCulled: false });
  }

  show(uiEvent: UiEventOf<"volley" | "impact">): void {
    if (uiEvent.type === "volley") {
      for (const ball of uiEvent.projectiles.slice(0, MOST_BALLS - this.count))
        this.numbers.set([...ball, performance.now()], this.count++ * NUMBERS);
    } else {
      for (let at = 0; at < this.count * NUMBERS; at += NUMBERS)
        if (this.numbers[at] === uiEvent.projectile) this.remove(at);
    }
  }

  update(eye: Vector3, gunnery: Gunnery): void {
    const { numbers, next } = this;
    const now = performance.now();
    this.mesh.position.copy(eye);
    next.size = 0.5;
    next.red = next.green = next.blue = 0.02;
    next.least = 0.006;
    for (let at = (this.count - 1) * NUMBERS; at >= 0; at -= NUMBERS) {
      next.seconds = (now - numbers[at + 7]) / 1000;
      if (next.seconds > MOST_FLIGHT_SECONDS) this.remove(at);
      else this.draw(numbers, at + 1);
    }
    if (gunnery.aim.length > 0) this.drawArc(gunnery);
    this.mesh.visible = this.instances.count > 0;
    this.instances.commit();
  }

  /** Draws the arc of the aim. It fills with gold as the guns reload, and ends in a larger dot where the shots would land. */
  private drawArc({ aim, loaded }: Gunnery): void {
    const { next } = this;
    const drop = this.hasSea ? Math.max(aim[1], 0) : 2;
    const flight = Math.min((aim[4] + Math.sqrt(aim[4] ** 2 + 2 * GRAVITY * drop)) / GRAVITY, MOST_FLIGHT_SECONDS);
    for (let dot = 1; dot <= ARC_DOTS; dot++) {
      const isLoaded = dot <= loaded * ARC_DOTS;
      next.seconds = (flight * dot) / (ARC_DOTS + 0.3);
      next.size = 0.1;
      next.red = isLoaded ? 1 : 0.45;
      next.green = isLoaded ? 0.68 : 0.48;
      next.blue = isLoaded ? 0.08 : 0.52;
      next.least = dot === ARC_DOTS ? 0.028 : 0.011;
      this.draw(aim, 0);
    }
  }

  private draw(launch: Float64Array, at: number): void {
    const { next, instances } = this;
    const eye = this.mesh.position;
    const first = instances.count++ * FLOATS_PER_INSTANCE;
    const out = instances.numbers;
    out[first] = launch[at] + launch[at + 3] * next.seconds - eye.x;
    out[first + 1] = launch[at + 1] + (launch[at + 4] - (GRAVITY * next.seconds) / 2) * next.seconds - eye.y;
    out[first + 2] = launch[at + 2] + launch[at + 5] * next.seconds - eye.z;
    out[first + 3] = next.size;
    out[first + 4] = next.red;
    out[first + 5] = next.green;
    out[first + 6] = next.blue;
    out[first + 7] = next.least;
  }

  private remove(at: number): void {
    this.numbers.copyWithin(at, --this.count * NUMBERS, (this.count + 1) * NUMBERS);
  }
}
