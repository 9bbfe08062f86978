import { mix, palette, type Ramp, ramps } from "../../palette.ts";
import type { Soil } from "./ground.ts";

const { sand, stone, flint, basalt, rust, leaf, needle, straw } = ramps;
const meadow: Ramp = [palette.leaf, palette.groundGrass, palette.groundDryGrass];
const shingle: Ramp = [palette.flintShade, palette.driftwood, palette.stone];

export const soils = {
  meadow: { sand, turf: meadow, rock: stone },
  cay: { sand, turf: [palette.groundGrass, palette.groundDryGrass, palette.strawSun], rock: stone },
  coral: { sand: [palette.sandSun, palette.white, palette.white], turf: leaf, rock: ramps.bone },
  moor: { sand, turf: [palette.flintShade, mix(palette.moss, palette.flint, 0.55), palette.stone], rock: flint },
  slate: { sand, turf: needle, rock: [palette.navy, palette.slate, palette.groundIce] },
  desert: {
    sand: [palette.rustSun, palette.sandShade, palette.sand],
    turf: [palette.rust, palette.rustSun, palette.sand],
    rock: rust,
  },
  scrub: {
    sand,
    turf: [palette.moss, palette.groundDryGrass, straw[1]],
    rock: [palette.mortar, palette.groundRock, palette.stoneSun],
  },
  jungle: {
    sand,
    turf: [palette.needleShade, palette.leafShade, palette.leaf],
    rock: flint,
    path: [palette.bark, palette.groundEarth, palette.sandShade],
  },
  cove: {
    sand: [palette.driftwood, palette.sandShade, palette.sand],
    turf: [palette.basalt, palette.needleShade, palette.needle],
    rock: basalt,
  },
  shoal: { sand: [palette.stone, palette.stoneSun, palette.cream], turf: sand, rock: flint },
  ash: {
    sand: basalt,
    turf: [palette.ink, palette.basaltShade, palette.basalt],
    rock: [palette.ink, palette.basaltShade, palette.basalt],
    path: shingle,
  },
  blight: { sand: shingle, turf: [palette.basaltShade, palette.dusk, palette.caveShade], rock: basalt },
} as const satisfies Record<string, Soil>;
