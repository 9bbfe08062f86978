import { ease, TAU, times } from "../maths.ts";

export const SAMPLE_RATE = 22050;

export type Sound = readonly number[];

/** Gives the sample at a time in seconds. It may keep state, so it must be asked for each sample once, in order. */
export type Voice = (time: number) => number;

/** Mixes voices, fading both ends to silence so that playback cannot click. */
export function render(seconds: number, ...voices: Voice[]): Sound {
  return times(Math.round(seconds * SAMPLE_RATE), (index) => {
    const time = index / SAMPLE_RATE;
    return voices.reduce((sum, voice) => sum + voice(time), 0) * swell(time, seconds, 0.002, 0.04);
  });
}

export function after(start: number, voice: Voice): Voice {
  return (time) => (time < start ? 0 : voice(time - start));
}

/** The loudness of something blown or sung. */
export function swell(time: number, length: number, attack: number, release: number): number {
  return ease(time, 0, attack) * ease(time, length, length - release);
}

/** The loudness of something struck. */
export function decay(time: number, seconds: number): number {
  return ease(time, 0, 0.004) * Math.exp(-time / seconds);
}

/** In hertz, for a MIDI note number. */
export const pitchOf = (note: number): number => 440 * 2 ** ((note - 69) / 12);

/** A sum of harmonics, which fade out before they are high enough to alias. The pitch may glide. */
export function tone(
  pitch: (time: number) => number,
  harmonics: number,
  level: (time: number, harmonic: number, hertz: number) => number,
): Voice {
  let angle = 0;
  return (time) => {
    const hertz = pitch(time);
    angle += (TAU * hertz) / SAMPLE_RATE;
    let sum = 0;
    for (let harmonic = 1; harmonic <= harmonics; harmonic++) {
      const own = hertz * harmonic;
      sum += Math.sin(angle * harmonic) * level(time, harmonic, own) * ease(own, 0.45 * SAMPLE_RATE, 0.3 * SAMPLE_RATE);
    }
    return sum;
  };
}

/** A state-variable filter, which stays stable while its centre sweeps. */
export function bandPass(source: Voice, centre: (time: number) => number, sharpness: number): Voice {
  let [bandState, lowState] = [0, 0];
  return (time) => {
    const gain = Math.tan((Math.PI * centre(time)) / SAMPLE_RATE);
    const band = (bandState + gain * (source(time) - lowState)) / (1 + gain * (gain + 1 / sharpness));
    bandState = 2 * band - bandState;
    lowState += 2 * gain * band;
    return band / sharpness;
  };
}
