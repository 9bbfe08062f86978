import { thump } from "../dungeon/sounds.ts";
import { Random } from "../random.ts";
import { bell } from "../sound/chimes.ts";
import { rush } from "../sound/motion.ts";
import { after, decay, render, type Sound } from "../sound/synth.ts";

export function place(): Sound {
  const scuff = rush(
    new Random(17),
    () => 480,
    (time) => 1.6 * decay(time, 0.025),
  );
  return render(0.22, thump(110, 0.04), scuff);
}

export function doorbell(): Sound {
  return render(1.1, bell(76, 0.2), after(0.32, bell(72, 0.22)));
}
