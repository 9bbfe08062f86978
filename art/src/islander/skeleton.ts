import { symmetric } from "../rig/skeleton.ts";

/** Rest heights of the leg's joints, and each leg's distance from the middle. */
export const LEG = { hip: 0.64, knee: 0.38, ankle: 0.12, x: 0.1 } as const;
export const EYE_HEIGHT = 1.315;

export const bones = symmetric([
  { name: "Hips", origin: [0, LEG.hip, 0] },
  { name: "Spine", parent: "Hips", origin: [0, 0.74, 0] },
  { name: "Head", parent: "Spine", origin: [0, 1.08, 0] },
  { name: "Eyes", parent: "Head", origin: [0, EYE_HEIGHT - 0.012, 0.2] },
  { name: "Cap", parent: "Head", origin: [0, 1.58, -0.2] },
  { name: "Scarf", parent: "Spine", origin: [0.13, 1.07, -0.09] },
  { name: "ScarfTip", parent: "Scarf", origin: [0.24, 1.03, -0.25] },
  { name: "Pack", parent: "Spine", origin: [0, 0.98, -0.14] },
  { name: "ArmL", parent: "Spine", origin: [0.18, 0.99, 0] },
  { name: "ForearmL", parent: "ArmL", origin: [0.255, 0.82, 0] },
  // Moves no vertices: it marks the middle of the fist, for things to be held by.
  { name: "HandL", parent: "ForearmL", origin: [0.305, 0.65, 0] },
  { name: "ThighL", parent: "Hips", origin: [LEG.x, LEG.hip, 0] },
  { name: "ShinL", parent: "ThighL", origin: [LEG.x, LEG.knee, 0] },
  { name: "FootL", parent: "ShinL", origin: [LEG.x, LEG.ankle, 0] },
]);
