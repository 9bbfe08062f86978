import { Random } from "../random.ts";
import { bandPass, type Sound } from "../sound/synth.ts";
import { Loop } from "./loop.ts";

export function breeze(): Sound {
  const loop = new Loop(9.1, new Random(21));
  // The gusts are shallow, because the ear soon learns a strong one and waits for it.
  const [gust, eddy, flutter] = [loop.drift(1, 4), loop.drift(3, 9), loop.drift(30, 70)];
  const pitch = (time: number): number => 400 * 2 ** (0.6 * gust(time) + 0.3 * eddy(time));
  const air = bandPass(bandPass(loop.noise(), pitch, 0.7), pitch, 0.5);
  const grass = bandPass(loop.noise(), (time) => 2400 + 500 * eddy(time), 0.8);
  return loop.steady(
    (time) => air(time) * (1 + 0.4 * gust(time)),
    // The grass answers each gust a moment late.
    (time) => 0.13 * grass(time) * (1 + 0.8 * gust(time - 0.35)) * (1 + 1.2 * flutter(time)),
  );
}
