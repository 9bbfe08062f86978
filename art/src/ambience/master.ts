import { cyclic, times } from "../maths.ts";
import { SAMPLE_RATE, type Sound } from "../sound/synth.ts";

/** How many samples to either side the resampler reads. */
const REACH = 32;
/** How many samples to either side of the seam are weighed in choosing it. */
const SEAM = 6;

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

export function resampled(loop: Sound, rate: number): Sound {
  const count = Math.round((loop.length * rate) / SAMPLE_RATE);
  const band = (0.88 * rate) / SAMPLE_RATE;
  return times(count, (index) => {
    const centre = (index * loop.length) / count;
    let sum = 0;
    for (let at = Math.ceil(centre - REACH); at <= centre + REACH; at++)
      sum += cyclic(loop, at) * sinc(band * (at - centre)) * Math.cos((Math.PI * (at - centre)) / (2 * REACH)) ** 2;
    return sum;
  });
}

/**
 * Lowers a loop's sample rate, and turns it to start where it is nearest to silence. A browser resamples a file as if
 * silence lay beyond its ends, which would put a click into a seam anywhere else.
 */
export function master(loop: Sound, rate: number): Sound {
  const samples = resampled(loop, rate);
  let [seam, least] = [0, Infinity];
  for (let index = 0; index < samples.length; index++) {
    let level = 0;
    for (let step = 0; step < SEAM; step++)
      level += (Math.abs(cyclic(samples, index + step)) + Math.abs(cyclic(samples, index - 1 - step))) / (1 + step);
    if (level < least) [seam, least] = [index, level];
  }
  return [...samples.slice(seam), ...samples.slice(0, seam)];
}
