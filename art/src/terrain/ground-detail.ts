import { MathUtils } from "three";
import { ease } from "../maths.ts";
import { encodeGreyPng } from "../output/png.ts";
import { Random } from "../random.ts";

const PIXELS = 256;
const BASE_GREY = 238;

/** Broad washes first, then smaller and firmer dabs. Sizes are in pixels. */
const LAYERS = [
  { dabs: 90, length: 30, width: 20, opacity: 0.3 },
  { dabs: 700, length: 11, width: 5, opacity: 0.4 },
  { dabs: 900, length: 5, width: 1.8, opacity: 0.55 },
];

const wrap = (pixel: number): number => MathUtils.euclideanModulo(pixel, PIXELS);

/** Brush dabs that wrap round the edges, so the tile is seamless. */
export function groundDetail(): Uint8Array {
  const random = new Random(19);
  const canvas = new Float32Array(PIXELS * PIXELS).fill(BASE_GREY);
  const greyAt = (column: number, row: number): number => canvas[wrap(row) * PIXELS + wrap(column)] ?? BASE_GREY;

  const dab = ({ length, width, opacity }: (typeof LAYERS)[number]): void => {
    const [column, row] = [Math.floor(random.next() * PIXELS), Math.floor(random.next() * PIXELS)];
    const angle = 0.9 + random.spread(0.9);
    const grey = BASE_GREY + random.spread(17);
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
  for (const layer of LAYERS) for (let count = 0; count < layer.dabs; count++) dab(layer);
  return encodeGreyPng(PIXELS, 8, (column, row) => Math.round(greyAt(column, row)));
}
