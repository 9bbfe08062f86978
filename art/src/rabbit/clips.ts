import { blink, bothSides, type Clip, curve, during, type Pose, stretch, wave } from "../rig/clip.ts";

function grazing(phase: number): Pose {
  const down = (lag = 0): number => during(phase - lag, 0.03, 0.48, 0.08);
  const alert = during(phase, 0.46, 0.94, 0.08);
  const nibble = wave(phase, 20);
  const glance = during(phase, 0.54, 0.72, 0.04) - during(phase, 0.7, 0.88, 0.04);
  const twitch = (start: number): number => during(phase, start, start + 0.075) * wave(phase, 25, start);
  // Ears arrive after the head, which makes them flop whenever it starts or stops.
  const flop = down() - down(0.025);
  return {
    Body: {
      turn: [17 * down() - 20 * alert, 0, 0],
      move: [0, 0.014 * alert, 0],
      scale: stretch(0.015 * wave(phase, 5)),
    },
    Head: {
      turn: [down() * (30 + 3 * nibble) + 13 * alert, 30 * glance, -9 * glance],
      move: [0, -0.03 * down(), 0.025 * down()],
    },
    Eyes: blink(during(phase, 0.68, 0.72) + 0.6 * during(phase, 0.16, 0.34, 0.03)),
    Nose: { move: [0, (0.002 + 0.003 * down()) * nibble, 0] },
    Tail: { turn: [0, 30 * twitch(0.28), 0] },
    ForePaws: { turn: [-42 * down() - 18 * alert, 0, 0], move: [0, 0.02 * down(), 0] },
    ...bothSides((side) => ({
      Ear: {
        turn: [-42 * down() - 35 * flop + 6 * alert, 0, -side * (10 * down() + 24 * twitch(side > 0 ? 0.6 : 0.82))],
      },
      EarTip: { turn: [-45 * flop + (side > 0 ? 0 : 42 * (1 - alert)) + 4 * down() * nibble, 0, 0] },
    })),
  };
}

/** One hop covers 0.91 m, which is 1.75 m/s at normal playback. It starts crouched, with the hind feet down. */
function hopping(phase: number): Pose {
  const height = curve(phase, [
    [0, -0.018],
    [0.14, 0.03],
    [0.3, 0.15],
    [0.46, 0.2],
    [0.62, 0.14],
    [0.78, 0.035],
    [0.9, -0.005],
  ]);
  const pitch = (lag = 0): number =>
    curve(phase - lag, [
      [0, 0],
      [0.18, -26],
      [0.45, -2],
      [0.74, 24],
      [0.88, 12],
    ]);
  const length = curve(phase, [
    [0, -0.13],
    [0.22, 0.2],
    [0.46, 0.08],
    [0.7, 0.14],
    [0.88, -0.08],
  ]);
  const feetLift = curve(phase, [
    [0, 0],
    [0.07, 0],
    [0.15, 0.05],
    [0.3, 0.165],
    [0.46, 0.22],
    [0.62, 0.175],
    [0.78, 0.08],
    [0.92, 0.005],
  ]);
  const feetAhead = curve(phase, [
    [0, 0.02],
    [0.14, -0.03],
    [0.3, -0.04],
    [0.55, -0.06],
    [0.78, -0.01],
    [0.92, 0.05],
  ]);
  const feetPitch = curve(phase, [
    [0, 0],
    [0.07, 5],
    [0.2, 85],
    [0.42, 135],
    [0.65, 70],
    [0.88, -8],
  ]);
  return {
    Body: {
      turn: [pitch(), 0, 0],
      move: [0, height, 0],
      scale: [1 - length * 0.35, 1 + Math.min(length, -length * 0.3), 1 + length],
    },
    Head: { turn: [-0.7 * pitch(0.04), 0, 0] },
    Tail: { turn: [25 * wave(phase, 1, 0.75), 0, 0] },
    ForePaws: {
      turn: [
        curve(phase, [
          [0, 30],
          [0.2, 10],
          [0.45, -65],
          [0.7, -58],
          [0.86, -5],
        ]),
        0,
        0,
      ],
    },
    HindFeet: { turn: [feetPitch, 0, 0], move: [0, Math.max(0, feetLift), feetAhead] },
    ...bothSides((side) => ({
      Ear: { turn: [-20 - 24 * wave(phase, 1, 0.35 + side * 0.03), 0, -side * 5] },
      EarTip: { turn: [-6 - 30 * wave(phase, 1, 0.48 + side * 0.03), 0, 0] },
    })),
  };
}

export const graze: Clip = { name: "Idle", seconds: 5, frames: 120, loops: true, pose: grazing };
export const hop: Clip = { name: "Walk", seconds: 0.52, frames: 24, loops: true, pose: hopping };
