import { ease, TAU, times } from "../maths.ts";
import { Random } from "../random.ts";
import { type Sound, swell, tone } from "../sound/synth.ts";
import { type Call, Loop } from "./loop.ts";

/** A "kee-ow": the voice cracks upwards and then sags. */
function cry(start: number, length: number, hertz: number, loudness: number, random: Random): Call {
  const rasp = random.between(55, 75);
  const pitch = (time: number): number =>
    hertz *
    (0.72 + 0.28 * ease(time, 0, 0.05) - 0.27 * ease(time, 0.25 * length, 1.15 * length)) *
    (1 + 0.008 * Math.sin(TAU * rasp * time));
  const level = (time: number, _: number, own: number): number => {
    // One resonance makes it nasal, and distance has taken what lies above that.
    const throat = 1 / (1 + ((own - 1800) / 700) ** 2);
    return loudness * throat * (1 + 0.2 * Math.sin(TAU * rasp * time)) * swell(time, length, 0.04, 0.6 * length);
  };
  return [start, length, tone(pitch, 5, level)];
}

export function gulls(): Sound {
  const random = new Random(24);
  const loop = new Loop(12, random);
  const cries = loop.calls([
    cry(0.5, 0.55, 1080, 1, random),
    cry(1.3, 0.42, 1030, 0.7, random),
    ...times(5, (index) =>
      cry(4.9 + 0.25 * index + 0.008 * index ** 2, 0.18, 960 - 22 * index, 0.55 - 0.07 * index, random),
    ),
    cry(9.2, 0.65, 1220, 0.35, random),
  ]);
  return loop.distant(cries, 0.4, 1);
}
