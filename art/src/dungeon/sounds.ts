import { ease, TAU, times } from "../maths.ts";
import { Random } from "../random.ts";
import { bell } from "../sound/chimes.ts";
import { rush } from "../sound/motion.ts";
import { after, decay, render, type Sound, swell, tone, type Voice } from "../sound/synth.ts";

/** A note that drops to `hertz` as it dies, like something heavy that is struck. */
export function thump(hertz: number, ring: number): Voice {
  return tone(
    (time) => hertz * (1 + 1.4 * Math.exp(-time / 0.02)),
    3,
    (time, harmonic) => decay(time, ring) / harmonic ** 2,
  );
}

export function swing(): Sound {
  const speed = (time: number): number => swell(time, 0.24, 0.08, 0.16);
  return render(
    0.24,
    rush(new Random(14), (time) => 600 + 2000 * speed(time), speed),
  );
}

export function hit(): Sound {
  const crack = rush(
    new Random(15),
    (time) => 900 + 2200 * Math.exp(-time / 0.03),
    (time) => 3 * decay(time, 0.03),
  );
  return render(0.24, thump(120, 0.05), crack);
}

/** The latch clicks twice, the hinges creak, and the door comes to rest. */
export function door(): Sound {
  const random = new Random(16);
  const click = (): Voice =>
    rush(
      random,
      () => 2200,
      (time) => 3 * decay(time, 0.008),
    );
  const creak = tone(
    (time) => 70 + 60 * ease(time, 0, 0.4) + 6 * Math.sin(TAU * 11 * time),
    16,
    (time, _, hertz) => (0.14 * swell(time, 0.48, 0.08, 0.12)) / (1 + ((hertz - 750) / 280) ** 2),
  );
  return render(0.88, click(), after(0.07, click()), after(0.14, creak), after(0.6, thump(85, 0.07)));
}

export function pickup(): Sound {
  return render(0.38, ...[76, 83, 88].map((note, index) => after(index * 0.05, bell(note, 0.04 + index * 0.015))));
}

/** Three gulps, and a chime as the draught works. */
export function drink(): Sound {
  const gulp = (hertz: number): Voice =>
    tone(
      (time) => hertz * (1 + 1.3 * ease(time, 0, 0.1)),
      2,
      (time, harmonic) => swell(time, 0.11, 0.015, 0.07) / harmonic ** 2,
    );
  const gulps = times(3, (index) => after(index * 0.15, gulp(190 + 35 * index)));
  return render(0.75, ...gulps, after(0.45, bell(88, 0.07, 0.5)));
}
