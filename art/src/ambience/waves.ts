import { ease, times } from "../maths.ts";
import { Random } from "../random.ts";
import { bandPass, decay, type Sound, swell, tone } from "../sound/synth.ts";
import { type Call, Loop } from "./loop.ts";

/** Unevenly spaced, so that they make no beat. */
const CRESTS: [start: number, size: number][] = [
  [0, 1],
  [3.1, 0.7],
  [6.9, 0.88],
];

/** Rises dark, brightens as it spills, and drains away. */
function wash(start: number, size: number, random: Random): Call {
  const length = 5.2;
  const pitch = (time: number): number => 320 + 750 * size * ease(time, 0.5, 2) * ease(time, 6.5, 2);
  const water = bandPass(() => random.spread(1), pitch, 0.6);
  const softened = bandPass(water, pitch, 0.6);
  return [start, length, (time) => 0.36 * size * softened(time) * swell(time, length, 1.7, 3.4)];
}

function lap(start: number, random: Random): Call {
  const [length, hertz, size] = [random.between(0.3, 0.55), random.between(280, 520), random.between(0.5, 0.9)];
  const pitch = (time: number): number => hertz * (1 + (1.1 * time) / length);
  const water = bandPass(() => random.spread(1), pitch, 3.5);
  return [start, length, (time) => size * water(time) * swell(time, length, 0.07, length - 0.07)];
}

/** A bubble rings higher as it nears the surface, which is what tells water from wind. */
function bubble(start: number, random: Random): Call {
  const [hertz, size] = [380 * 2 ** random.between(0, 2.3), 0.09 * random.next() ** 2];
  const life = 12 / hertz;
  const ring = tone(
    (time) => hertz * (1 + (0.11 * time) / life),
    1,
    (time) => size * decay(time, life) * ease(time, 6 * life, 4 * life),
  );
  return [start, 6 * life, ring];
}

export function waves(): Sound {
  const random = new Random(22);
  const loop = new Loop(10.3, random);
  const heave = loop.drift(2, 4);
  const pitch = (time: number): number => 190 + 50 * heave(time);
  const deep = bandPass(bandPass(loop.noise(), pitch, 0.7), pitch, 0.5);
  const bed = loop.steady((time) => 0.7 * deep(time) * (1 + 0.4 * heave(time)));
  const laps = times(11, (index) => ((index + random.between(0, 0.8)) * loop.seconds) / 11);
  const surface = loop.calls([
    ...CRESTS.map(([start, size]) => wash(start, size, random)),
    ...laps.map((start) => lap(start, random)),
    ...laps.flatMap((start) => times(12, () => bubble(start + random.between(0.04, 0.7), random))),
  ]);
  return surface.map((sample, index) => sample + (bed[index] ?? 0));
}
