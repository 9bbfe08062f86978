import { ease, times } from "../maths.ts";
import { Random } from "../random.ts";
import { brass } from "./calls.ts";
import { bell } from "./chimes.ts";
import { rush } from "./motion.ts";
import { after, decay, render, type Sound, swell, tone, type Voice } from "./synth.ts";

/** A blow whose pitch drops to `hertz`. */
function thud(hertz: number, seconds: number, loudness: number): Voice {
  return tone(
    (time) => hertz * (1 + 1.8 * Math.exp(-time / 0.03)),
    3,
    (time, harmonic) => (loudness * decay(time, seconds / harmonic)) / harmonic,
  );
}

/** Short bursts of noise between two pitches, which thin out over `seconds`. */
function debris(random: Random, count: number, seconds: number, low: number, high: number, ring: number): Voice[] {
  return times(count, (index) => {
    const [centre, share] = [random.between(low, high), index / count];
    const burst = rush(
      random,
      () => centre,
      (time) => 2 * (1 - 0.85 * share) * decay(time, ring),
    );
    return after(seconds * share ** 1.4 + random.between(0, 0.02), burst);
  });
}

function bubbles(random: Random, count: number, from: number, to: number, hertz: number, loudness: number): Voice[] {
  return times(count, () => {
    const pitch = hertz * random.between(0.6, 1.6);
    const bubble = tone(
      (time) => pitch * (1 + 9 * Math.min(time, 0.2)),
      1,
      (time) => loudness * decay(time, 0.025),
    );
    return after(random.between(from, to), bubble);
  });
}

export function cannonShot(): Sound {
  const random = new Random(11);
  const crack = rush(
    random,
    (time) => 300 + 2200 * Math.exp(-time / 0.04),
    (time) => 6 * decay(time, 0.09),
  );
  const roll = rush(
    random,
    (time) => 190 - 90 * time,
    (time) => 11 * decay(time, 0.27),
  );
  return render(1.1, thud(52, 0.2, 1.3), crack, roll).map(Math.tanh);
}

export function splash(): Sound {
  const random = new Random(12);
  const slap = rush(
    random,
    (time) => 700 + 1200 * Math.exp(-time / 0.05),
    (time) => 2.4 * decay(time, 0.07),
  );
  const spray = rush(
    random,
    (time) => 3200 - 1700 * time,
    (time) => 0.7 * swell(time, 0.85, 0.12, 0.7),
  );
  return render(0.85, thud(95, 0.06, 0.4), slap, spray, ...bubbles(random, 9, 0.1, 0.6, 650, 0.1));
}

export function splinter(): Sound {
  const random = new Random(13);
  return render(0.55, thud(115, 0.06, 0.8), thud(270, 0.035, 0.4), ...debris(random, 16, 0.4, 900, 3600, 0.012));
}

export function crumble(): Sound {
  const random = new Random(14);
  const rumble = rush(
    random,
    () => 150,
    (time) => 4 * decay(time, 0.3),
  );
  const knocks = [0, 0.17, 0.31, 0.52].map((start) =>
    after(start, thud(random.between(70, 130), 0.05, 0.6 - 0.7 * start)),
  );
  return render(1.05, rumble, ...knocks, ...debris(random, 26, 0.85, 300, 1400, 0.025));
}

/** Two strokes. A bell's overtones are not harmonics, so each is a tone of its own. */
export function shipsBell(): Sound {
  const stroke = (start: number): Voice[] =>
    [0.5, 1, 1.004, 1.19, 1.5, 2, 2.66, 4.1].map((ratio) =>
      after(
        start,
        tone(
          () => 880 * ratio,
          1,
          (time) => (ratio < 1 ? 0.25 : 1 / ratio) * decay(time, 0.26 / Math.sqrt(ratio)),
        ),
      ),
    );
  return render(1.12, ...stroke(0), ...stroke(0.24));
}

/** A hornpipe's last bar. */
export function victory(): Sound {
  const run = [62, 67, 67, 71].map((note, index) => after(index * 0.11, brass(note, 0.1, 1)));
  const chord = [55, 67, 71, 74].map((note) => after(0.46, brass(note, 0.64, note > 71 ? 0.8 : 0.4)));
  return render(1.12, ...run, ...chord, after(0.46, thud(70, 0.12, 0.7)), after(0.46, bell(91, 0.18, 0.4)));
}

export function sink(): Sound {
  const random = new Random(15);
  const groan = tone(
    (time) => 105 - 55 * ease(time, 0, 0.9) + 5 * Math.sin(time * 47),
    14,
    (time, harmonic) => (0.25 * swell(time, 0.85, 0.06, 0.5) * (1 + 0.6 * Math.sin(time * 140))) / harmonic ** 0.8,
  );
  const flood = rush(
    random,
    (time) => 900 - 600 * time,
    (time) => 1.6 * swell(time, 1.1, 0.3, 0.6),
  );
  return render(
    1.12,
    groan,
    flood,
    ...debris(random, 5, 0.2, 700, 1800, 0.012),
    ...bubbles(random, 18, 0.3, 1, 280, 0.3),
  );
}
