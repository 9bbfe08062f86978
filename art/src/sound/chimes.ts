import { brass } from "./calls.ts";
import { after, decay, pitchOf, render, type Sound, tone, type Voice } from "./synth.ts";

/** Higher harmonics die sooner, as they do in a struck bar. */
export function bell(note: number, ring: number, loudness = 1): Voice {
  return tone(
    () => pitchOf(note),
    4,
    (time, harmonic) => (loudness * decay(time, ring / harmonic)) / harmonic ** 2,
  );
}

export function sparkle(): Sound {
  return render(0.75, ...[81, 85, 88, 93].map((note, index) => after(index * 0.055, bell(note, 0.07 + index * 0.02))));
}

export function coin(): Sound {
  return render(0.55, bell(86, 0.04), after(0.07, bell(91, 0.1)), after(0.07, bell(98, 0.06, 0.25)));
}

/** A run up to a major chord, with bells on top. */
export function fanfare(): Sound {
  const run = [67, 72, 76].map((note, index) => after(index * 0.1, brass(note, 0.11, 1)));
  const chord = [64, 72, 79].map((note) => after(0.3, brass(note, 0.7, note > 72 ? 0.8 : 0.4)));
  const bells = [84, 88, 91, 96].map((note, index) => after(0.3 + index * 0.08, bell(note, 0.14, 0.4)));
  return render(1.05, ...run, ...chord, ...bells);
}
