import { DataTexture, LinearFilter, RepeatWrapping, RGFormat, type Vector3 } from "three";

const SIDE = 256;
/** Each octave's cells a side, and its weight. */
const OCTAVES = [
  [5, 0.5],
  [11, 0.26],
  [23, 0.14],
  [47, 0.07],
  [97, 0.03],
];
/** How far towards the light a cloud is shaded from, in texels. */
const SHADING_TEXELS = 3;

/** A tile of cloud. Red is how thick it is, and green how brightly it is lit. */
export class Clouds {
  private readonly texels = new Uint8Array(SIDE * SIDE * 2);
  readonly texture = Object.assign(new DataTexture(this.texels, SIDE, SIDE, RGFormat), {
    ...{ wrapS: RepeatWrapping, wrapT: RepeatWrapping, magFilter: LinearFilter, minFilter: LinearFilter },
  });

  constructor() {
    const thickness = new Float32Array(SIDE * SIDE);
    for (const [cells, weight] of OCTAVES) {
      const lattice = Float32Array.from(
        { length: cells * cells },
        (_, at) => Math.abs(Math.sin(at * 12.9898 + cells) * 43758.5453) % 1,
      );
      for (let texel = 0; texel < thickness.length; texel++) {
        const x = ((texel % SIDE) * cells) / SIDE;
        const y = (Math.floor(texel / SIDE) * cells) / SIDE;
        const left = Math.floor(x);
        const top = Math.floor(y) * cells;
        const right = (left + 1) % cells;
        const bottom = (top + cells) % lattice.length;
        const upper = ease(lattice[top + left], lattice[top + right], x - left);
        thickness[texel] +=
          weight * ease(upper, ease(lattice[bottom + left], lattice[bottom + right], x - left), y - Math.floor(y));
      }
    }
    for (let texel = 0; texel < thickness.length; texel++) this.texels[2 * texel] = thickness[texel] * 255;
  }

  /** A cloud is bright where it thins towards the light. */
  shade(toLight: Vector3): void {
    const { texels } = this;
    const flat = Math.hypot(toLight.x, toLight.z) || 1;
    const [right, down] = [toLight.x, toLight.z].map((part) => Math.round((part / flat) * SHADING_TEXELS));
    for (let y = 0; y < SIDE; y++) {
      for (let x = 0; x < SIDE; x++) {
        const at = 2 * (y * SIDE + x);
        const beyond = texels[2 * (((y + down) & (SIDE - 1)) * SIDE + ((x + right) & (SIDE - 1)))];
        texels[at + 1] = Math.min(Math.max(150 + (texels[at] - beyond) * 5, 0), 255);
      }
    }
    this.texture.needsUpdate = true;
  }
}

function ease(from: number, to: number, share: number): number {
  return from + (to - from) * share * share * (3 - 2 * share);
}
