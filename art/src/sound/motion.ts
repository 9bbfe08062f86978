import { TAU, times } from "../maths.ts";
import { Random } from "../random.ts";
import { after, bandPass, decay, render, type Sound, swell, tone, type Voice } from "./synth.ts";

/** Filtered twice, because once leaves a harsh hiss. */
export function rush(random: Random, centre: (time: number) => number, loudness: (time: number) => number): Voice {
  const air = bandPass(
    bandPass(() => random.spread(1), centre, 1.4),
    centre,
    1.4,
  );
  return (time) => air(time) * loudness(time);
}

/** A rising note whose wobble dies away, like a spring. */
export function boing(): Sound {
  const pitch = (time: number): number =>
    (380 - 230 * Math.exp(-time / 0.14)) * (1 + 0.25 * Math.exp(-time / 0.25) * Math.sin(TAU * 15 * time));
  return render(
    0.6,
    tone(pitch, 6, (time, harmonic) => decay(time, 0.17 - 0.015 * harmonic) / harmonic ** 1.5),
  );
}

export function whoosh(): Sound {
  const speed = (time: number): number => swell(time, 0.3, 0.09, 0.21);
  return render(
    0.3,
    rush(new Random(4), (time) => 380 + 1100 * speed(time), speed),
  );
}

/** A soft thump, a crunch, and crumbs that fall after it. */
export function splat(): Sound {
  const random = new Random(9);
  const thump = tone(
    (time) => 85 + 170 * Math.exp(-time / 0.025),
    1,
    (time) => 0.45 * decay(time, 0.04),
  );
  const crunch = rush(
    random,
    (time) => 600 + 1500 * Math.exp(-time / 0.05),
    (time) => 2.2 * decay(time, 0.05),
  );
  const crumbs = times(6, (index) => {
    const centre = random.between(1400, 2800);
    return after(
      0.04 + index * 0.028 + random.spread(0.01),
      rush(
        random,
        () => centre,
        (time) => (0.5 - index * 0.07) * decay(time, 0.014),
      ),
    );
  });
  return render(0.32, thump, crunch, ...crumbs);
}
