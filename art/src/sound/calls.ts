import { ease, TAU } from "../maths.ts";
import { Random } from "../random.ts";
import { after, bandPass, pitchOf, render, type Sound, swell, tone, type Voice } from "./synth.ts";

/** Scoops up to its note and brightens as it gets louder, as a blown horn does. */
export function brass(note: number, length: number, loudness: number): Voice {
  const vibrato = (time: number): number => 0.1 * ease(time, 0.15, 0.4) * Math.sin(TAU * 5.5 * time);
  return tone(
    (time) => pitchOf(note - 0.6 * Math.exp(-time / 0.025) + vibrato(time)),
    10,
    (time, harmonic) => {
      const breath = swell(time, length, 0.03, length * 0.45);
      return loudness * breath * (0.35 + 0.27 * breath) ** (harmonic - 1);
    },
  );
}

/** A hunting call: up a fifth. */
export function horn(): Sound {
  return render(1.1, brass(58, 0.26, 1), after(0.24, brass(65, 0.85, 1)), after(0.24, brass(58, 0.85, 0.35)));
}

export function baa(): Sound {
  const length = 0.8;
  /** The shake that tells a bleat from a sung vowel. */
  const quaver = (time: number): number => ease(time, 0.06, 0.2) * Math.sin(TAU * (11 - 1.5 * time) * time);
  const pitch = (time: number): number =>
    (265 + 60 * ease(time, 0, 0.09) - 45 * ease(time, 0.25, length)) * (1 + 0.04 * quaver(time));
  const level = (time: number, harmonic: number, hertz: number): number => {
    // The resonances slide up as the lips part, which is heard as the "b".
    const open = ease(time, 0.01, 0.09);
    const formant = (centre: number, width: number): number => 1 / (1 + ((hertz - centre) / width) ** 2);
    const vowel =
      formant(300 + 560 * open, 190) + open * (0.8 * formant(1200 + 500 * open, 200) + 0.35 * formant(2800, 280));
    return (
      ((vowel + 0.3 / harmonic ** 2) / Math.sqrt(harmonic)) * (1 + 0.5 * quaver(time)) * swell(time, length, 0.05, 0.28)
    );
  };
  return render(length, tone(pitch, 18, level));
}

/** A shepherd's "whit-whee-oo". */
export function whistle(): Sound {
  const random = new Random(6);
  const blow = (length: number, pitch: (time: number) => number): Voice => {
    const note = tone(pitch, 2, (_, harmonic) => 0.04 ** (harmonic - 1));
    const breath = bandPass(() => random.spread(0.5), pitch, 9);
    return (time) => (note(time) + breath(time)) * swell(time, length, 0.03, length * 0.35);
  };
  return render(
    0.66,
    blow(0.15, (time) => 1250 + 800 * ease(time, 0, 0.13)),
    after(
      0.21,
      blow(0.44, (time) => 1300 + 900 * ease(time, 0, 0.13) - 650 * ease(time, 0.18, 0.4)),
    ),
  );
}
