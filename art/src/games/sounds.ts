import { Loop } from "../ambience/loop.ts";
import { ease, TAU, times } from "../maths.ts";
import { Random } from "../random.ts";
import { rush } from "../sound/motion.ts";
import { after, bandPass, decay, render, type Sound, swell, tone, type Voice } from "../sound/synth.ts";

export function kick(): Sound {
  const thump = tone(
    (time) => 95 + 220 * Math.exp(-time / 0.015),
    2,
    (time, harmonic) => decay(time, 0.05) / harmonic ** 2,
  );
  return render(
    0.22,
    thump,
    rush(
      new Random(2),
      () => 1300,
      (time) => 1.5 * decay(time, 0.012),
    ),
  );
}

/** A referee's whistle. The pea inside it makes it trill. */
export function peaWhistle(): Sound {
  const trill = (time: number): number => Math.sin(TAU * 38 * time);
  const note = tone(
    (time) => 2500 + 150 * ease(time, 0, 0.05) + 90 * trill(time),
    1,
    (time) => swell(time, 0.5, 0.02, 0.08) * (1 + 0.4 * trill(time)),
  );
  return render(0.5, note);
}

/** One of a crowd, whose "ah" rises and falls. */
function shout(length: number, random: Random): Voice {
  const hertz = random.between(140, 420);
  const formant = (own: number, centre: number): number => 1 / (1 + ((own - centre) / 220) ** 2);
  return tone(
    (time) => hertz * (1 + 0.2 * Math.sin((Math.PI * time) / length)),
    8,
    (time, _, own) =>
      0.03 * swell(time, length, length * 0.2, length * 0.6) * (formant(own, 750) + 0.6 * formant(own, 1250)),
  );
}

export function roar(): Sound {
  const random = new Random(7);
  const air = rush(
    random,
    () => 950,
    (time) => 1.3 * swell(time, 2.4, 0.25, 1.6),
  );
  const shouts = times(50, () => after(random.between(0, 0.5), shout(random.between(1, 1.9), random)));
  return render(2.4, air, ...shouts);
}

export function crowd(): Sound {
  const random = new Random(8);
  const loop = new Loop(4, random);
  const bed = loop.steady(
    bandPass(
      bandPass(loop.noise(), () => 650, 1),
      () => 650,
      1,
    ),
  );
  const voices = loop.calls(
    times(110, () => {
      const length = random.between(0.2, 0.7);
      return [random.between(0, 4), length, shout(length, random)];
    }),
  );
  return loop.distant(voices, 0.8, 0.5).map((sample, index) => sample + 0.5 * (bed[index] ?? 0));
}

/** Waves at the foot of a cliff. */
export function surf(): Sound {
  const loop = new Loop(5, new Random(9));
  const heave = loop.drift(1, 2);
  const pitch = (time: number): number => 520 + 220 * heave(time);
  const water = bandPass(bandPass(loop.noise(), pitch, 0.6), pitch, 0.6);
  return loop.steady((time) => water(time) * (1 + 0.6 * heave(time)));
}

export function beep(): Sound {
  return render(
    0.3,
    tone(
      () => 520,
      5,
      (time, harmonic) => ((harmonic % 2) * swell(time, 0.3, 0.01, 0.08)) / harmonic ** 1.5,
    ),
  );
}

/** An engine that revs up through a rush of air. */
export function rev(): Sound {
  const loudness = (time: number): number => swell(time, 0.8, 0.05, 0.5);
  const engine = tone(
    (time) => 80 + 190 * ease(time, 0, 0.6),
    10,
    (time, harmonic) => (0.4 * loudness(time)) / harmonic,
  );
  return render(
    0.8,
    engine,
    rush(new Random(3), (time) => 600 + 2200 * time, loudness),
  );
}

export function sizzle(): Sound {
  const random = new Random(5);
  const pops = times(8, () =>
    after(
      random.between(0, 0.35),
      rush(
        random,
        () => 1200,
        (time) => 2 * decay(time, 0.008),
      ),
    ),
  );
  return render(
    0.55,
    rush(
      random,
      (time) => 4500 - 3000 * time,
      (time) => decay(time, 0.18),
    ),
    ...pops,
  );
}
