import { MathUtils } from "three";
import { ease } from "../maths.ts";
import { encodeGreyPng } from "../output/png.ts";
import { Random } from "../random.ts";

const PIXELS = 256;

/** Sizes are in pixels. */
interface Layer {
  dabs: number;
  length: number;
  width: number;
  opacity: number;
}

interface Brushwork {
  baseGrey: number;
  /** How far a dab's grey, and its direction in radians, may stray. */
  contrast: number;
  scatter: number;
  /** Broad washes first, then smaller and firmer dabs. */
  layers: readonly Layer[];
}

export const GRASS: Brushwork = {
  baseGrey: 238,
  contrast: 17,
  scatter: 0.9,
  layers: [
    { dabs: 90, length: 30, width: 20, opacity: 0.3 },
    { dabs: 700, length: 11, width: 5, opacity: 0.4 },
    { dabs: 900, length: 5, width: 1.8, opacity: 0.55 },
  ],
};

/** Drifts that lie along one wind, and a fine grain. */
export const SNOW: Brushwork = {
  baseGrey: 244,
  contrast: 11,
  scatter: 0.25,
  layers: [
    { dabs: 110, length: 40, width: 16, opacity: 0.3 },
    { dabs: 420, length: 18, width: 3.5, opacity: 0.4 },
    { dabs: 1800, length: 2, width: 1.5, opacity: 0.7 },
  ],
};

const wrap = (pixel: number): number => MathUtils.euclideanModulo(pixel, PIXELS);

/** Brush dabs that wrap round the edges, so the tile is seamless. */
export function groundDetail({ baseGrey, contrast, scatter, layers }: Brushwork): Uint8Array {
  const random = new Random(19);
  const canvas = new Float32Array(PIXELS * PIXELS).fill(baseGrey);
  const greyAt = (column: number, row: number): number => canvas[wrap(row) * PIXELS + wrap(column)] ?? baseGrey;

  const dab = ({ length, width, opacity }: Layer): void => {
    const [column, row] = [Math.floor(random.next() * PIXELS), Math.floor(random.next() * PIXELS)];
    const angle = 0.9 + random.spread(scatter);
    const grey = baseGrey + random.spread(contrast);
    for (let down = -length; down <= length; down++) {
      for (let right = -length; right <= length; right++) {
        const along = (right * Math.cos(angle) + down * Math.sin(angle)) / length;
        const across = (down * Math.cos(angle) - right * Math.sin(angle)) / width;
        const cover = opacity * ease(Math.hypot(along, across), 1, 0.6);
        canvas[wrap(row + down) * PIXELS + wrap(column + right)] = MathUtils.lerp(
          greyAt(column + right, row + down),
          grey,
          cover,
        );
      }
    }
  };
  for (const layer of layers) for (let count = 0; count < layer.dabs; count++) dab(layer);
  return encodeGreyPng(PIXELS, 8, (column, row) => Math.round(greyAt(column, row)));
}
