import { cyclic, TAU, times } from "../maths.ts";
import type { Random } from "../random.ts";
import { SAMPLE_RATE, type Sound, type Voice } from "../sound/synth.ts";

/** Something heard once each time round. Its voice must be silent at 0 and at `length`. */
export type Call = readonly [start: number, length: number, voice: Voice];

const ECHOES = 300;

/** Makes sounds on a circle of time, so that their ends meet without a crossfade. */
export class Loop {
  private readonly count: number;

  constructor(
    readonly seconds: number,
    private readonly random: Random,
  ) {
    this.count = Math.round(seconds * SAMPLE_RATE);
  }

  /** White noise that repeats with the loop. */
  noise(): Voice {
    const samples = times(this.count, () => this.random.spread(1));
    return (time) => cyclic(samples, Math.round(time * SAMPLE_RATE));
  }

  /** Drifts within ±1, and repeats with the loop. `slowest` and `fastest` are whole turns per loop. */
  drift(slowest: number, fastest: number): Voice {
    const phases = times(fastest - slowest + 1, () => this.random.between(0, TAU));
    return (time) =>
      phases.reduce((sum, phase, index) => sum + Math.sin((TAU * (slowest + index) * time) / this.seconds + phase), 0) /
      phases.length;
  }

  /** Mixes voices that repeat with the loop. The first lap is thrown away, to let their filters settle. */
  steady(...voices: Voice[]): Sound {
    const laps = times(2 * this.count, (index) => voices.reduce((sum, voice) => sum + voice(index / SAMPLE_RATE), 0));
    return laps.slice(this.count);
  }

  /** What runs past the end is heard at the start. */
  calls(calls: readonly Call[]): Sound {
    const mix = times(this.count, () => 0);
    for (const [start, length, voice] of calls) {
      for (let index = 0; index < length * SAMPLE_RATE; index++) {
        const at = (Math.round(start * SAMPLE_RATE) + index) % this.count;
        mix[at] = (mix[at] ?? 0) + voice(index / SAMPLE_RATE);
      }
    }
    return mix;
  }

  /** Sets a sound back in the open air, with echoes that fall by 50 dB in `seconds` and total about `wet` of it. */
  distant(sound: Sound, wet: number, seconds: number): Sound {
    const mix = Float64Array.from(sound);
    for (let echo = 0; echo < ECHOES; echo++) {
      const late = (echo + this.random.next()) / ECHOES;
      const delay = Math.round((0.02 + late * seconds) * SAMPLE_RATE);
      const gain = this.random.pick([-wet, wet]) * Math.exp(-6 * late) * Math.sqrt(12 / ECHOES);
      for (let index = 0; index < this.count; index++) {
        const at = (index + delay) % this.count;
        mix[at] = (mix[at] ?? 0) + gain * (sound[index] ?? 0);
      }
    }
    return [...mix];
  }
}
