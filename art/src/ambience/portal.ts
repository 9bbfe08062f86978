import { TAU } from "../maths.ts";
import { Random } from "../random.ts";
import { pitchOf, type Sound, type Voice } from "../sound/synth.ts";
import { Loop } from "./loop.ts";

/** Open fifths on A, under a pentatonic shimmer. `beats` is how often a note swells in one loop. */
const NOTES: [note: number, loudness: number, beats: number, depth: number][] = [
  [45, 0.8, 1, 0.12],
  [57, 0.7, 2, 0.25],
  [64, 0.4, 3, 0.4],
  [69, 0.22, 1, 0.6],
  [76, 0.12, 4, 1],
  [83, 0.08, 5, 1],
  [85, 0.06, 7, 1],
  [88, 0.05, 11, 1],
  [93, 0.03, 13, 1],
  [95, 0.02, 17, 1],
];

export function portal(): Sound {
  const random = new Random(26);
  const loop = new Loop(3, random);
  const sine = (turns: number): Voice => {
    const phase = random.between(0, TAU);
    return (time) => Math.sin((TAU * turns * time) / loop.seconds + phase);
  };
  return loop.steady(
    ...NOTES.map(([note, loudness, beats, depth]): Voice => {
      // Each pitch is bent to fit a whole number of cycles into the loop.
      const [pitch, beat] = [sine(Math.round(pitchOf(note) * loop.seconds)), sine(beats)];
      return (time) => loudness * pitch(time) * (1 + depth * beat(time));
    }),
  );
}
