import { times } from "../maths.ts";
import { Random } from "../random.ts";
import { bandPass, type Sound, swell, tone } from "../sound/synth.ts";
import { type Call, Loop } from "./loop.ts";

/**
 * Most are pitched as tree crickets, which tire the ear less than the shriller field cricket. The numbers of chirps
 * share no factor, so no two keep step.
 */
const SINGERS: [hertz: number, chirps: number, strokes: number, loudness: number][] = [
  [2650, 13, 5, 1],
  [2950, 17, 4, 0.55],
  [2380, 11, 7, 0.4],
  [3900, 23, 3, 0.2],
];
const STROKE_SECONDS = 0.028;

/** Each stroke of the wing is a pulse that sags in pitch. */
function chirp(start: number, hertz: number, strokes: number, loudness: number): Call[] {
  const length = 0.8 * STROKE_SECONDS;
  return times(strokes, (stroke) => {
    const size = loudness * Math.sin((Math.PI * (stroke + 1)) / (strokes + 1));
    const pulse = tone(
      (time) => hertz * (1 - (0.025 * time) / length),
      1,
      (time) => size * swell(time, length, 0.4 * length, 0.6 * length),
    );
    return [start + stroke * STROKE_SECONDS, length, pulse];
  });
}

export function crickets(): Sound {
  const random = new Random(25);
  const loop = new Loop(8.3, random);
  const chirps = SINGERS.flatMap(([hertz, count, strokes, loudness]) => {
    const [offset, effort] = [random.between(0.1, 1), loop.drift(1, 3)];
    return times(count, (index) => {
      const start = ((index + offset + random.spread(0.06)) * loop.seconds) / count;
      return chirp(start, hertz + random.spread(12), strokes, loudness * (1 + 0.5 * effort(start)));
    }).flat();
  });
  // The rest of the field, too far off to tell apart.
  const pitch = (): number => 2800;
  const field = loop.steady(bandPass(bandPass(loop.noise(), pitch, 7), pitch, 7));
  return loop.distant(loop.calls(chirps), 0.35, 0.5).map((sample, index) => sample + 0.45 * (field[index] ?? 0));
}
