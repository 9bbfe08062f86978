import { ease, TAU, times } from "../maths.ts";
import { Random } from "../random.ts";
import { type Sound, swell, tone } from "../sound/synth.ts";
import { type Call, Loop } from "./loop.ts";

/** A whistle that glides between two pitches, with a shake that is `burr` of its pitch. */
function note(start: number, length: number, from: number, to: number, loudness: number, burr = 0.004): Call {
  const whistle = tone(
    (time) => (from + (to - from) * ease(time, 0, length)) * (1 + burr * Math.sin(TAU * 42 * time)),
    2,
    (time, harmonic) => loudness * 0.04 ** (harmonic - 1) * swell(time, length, 0.3 * length, 0.5 * length),
  );
  return [start, length, whistle];
}

/** A blackbird's fluting, which ends in a twitter. */
function fluting(start: number): Call[] {
  return [
    note(start, 0.17, 1750, 2150, 0.8),
    note(start + 0.22, 0.1, 2550, 2350, 0.7),
    note(start + 0.36, 0.22, 1980, 1820, 1, 0.025),
    note(start + 0.66, 0.14, 2150, 2750, 0.75),
    ...times(3, (index) => note(start + 0.88 + 0.075 * index, 0.05, 3700 - 150 * index, 3000, 0.3)),
  ];
}

/** A tit's "tee-cher, tee-cher". */
function seesaw(start: number): Call[] {
  return times(3, (index) => [
    note(start + 0.33 * index, 0.08, 3950, 3800, 0.2 + 0.03 * index),
    note(start + 0.33 * index + 0.12, 0.13, 3050, 2920, 0.28 + 0.03 * index),
  ]).flat();
}

/** A warbler's trill, which slows as it falls. */
function trill(start: number, random: Random): Call[] {
  return times(11, (index) => {
    const hertz = 3900 - 105 * index + random.spread(70);
    const loudness = 0.45 * Math.sin((Math.PI * (index + 1)) / 12.5);
    return note(start + 0.07 * index + 0.002 * index ** 2, 0.045 + 0.003 * index, hertz, 0.78 * hertz, loudness);
  });
}

export function birds(): Sound {
  const random = new Random(23);
  const loop = new Loop(11.72, random);
  const song = loop.calls([
    ...fluting(0.4),
    ...seesaw(3.3),
    note(5.7, 0.11, 2300, 3200, 0.22),
    ...trill(7.1, random),
    note(9.8, 0.24, 2500, 2250, 0.3),
    note(10.12, 0.2, 2050, 2400, 0.24, 0.02),
  ]);
  return loop.distant(song, 0.25, 0.7);
}
