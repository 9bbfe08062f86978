import { Color, MathUtils } from "three";

/** Written in sRGB; three converts to the linear values that glTF stores. */
const srgb = (hex: string): Color => new Color(hex);

export const palette = {
  // For the world's terrain settings: the models are painted to sit on these.
  groundGrass: srgb("#86b04c"),
  groundDryGrass: srgb("#b9bd5e"),
  groundEarth: srgb("#b08a5a"),
  groundRock: srgb("#a09888"),
  groundSnow: srgb("#eef4ff"),
  groundIce: srgb("#a9c1e0"),

  leafShade: srgb("#3a7048"),
  leaf: srgb("#62a03f"),
  leafSun: srgb("#b0cc52"),
  needleShade: srgb("#24544a"),
  needle: srgb("#3b7d56"),
  needleSun: srgb("#78ac5e"),
  goldShade: srgb("#cf7f2e"),
  gold: srgb("#f0b53c"),
  goldSun: srgb("#ffe178"),
  moss: srgb("#6f9440"),
  barkShade: srgb("#5c4030"),
  bark: srgb("#8d6240"),

  stoneShade: srgb("#858381"),
  stone: srgb("#b8b1a2"),
  stoneSun: srgb("#e4d9be"),
  mortar: srgb("#5f584f"),

  caveShade: srgb("#6f68a0"),
  cave: srgb("#a29bbf"),
  caveSun: srgb("#dccfd0"),
  aqua: srgb("#3fd8e8"),
  amethyst: srgb("#b66cf5"),
  ruby: srgb("#ff3d7f"),

  // Bluer than they should look, because the light that comes up from the ground is warm.
  snowShade: srgb("#a3c4ff"),
  snow: srgb("#d6e6ff"),
  snowSun: srgb("#f2f8ff"),
  carrot: srgb("#f58a2e"),

  strawShade: srgb("#bd8c3c"),
  straw: srgb("#e6be58"),
  strawSun: srgb("#f7de86"),
  soot: srgb("#38353f"),
  sheepskin: srgb("#5e4f52"),

  white: srgb("#fffdf6"),
  cream: srgb("#f8ebd0"),
  biscuit: srgb("#e6c9a0"),
  coral: srgb("#e2553f"),
  pink: srgb("#f6a0a0"),
  violet: srgb("#9a80dc"),
  teal: srgb("#3f8f8c"),
  lagoon: srgb("#62c4b4"),
  cornflower: srgb("#5a8fe0"),
  navy: srgb("#3f4c6b"),
  ink: srgb("#2e2026"),

  skin: srgb("#ffd2ac"),
  blush: srgb("#f5987f"),
  mouth: srgb("#8c3030"),
  hair: srgb("#964d28"),
  hairSun: srgb("#c87336"),
  skinTan: srgb("#eeb083"),
  blushTan: srgb("#ea8468"),
  freckle: srgb("#b06a40"),
  skinCopper: srgb("#c98a5c"),
  blushCopper: srgb("#cc6a4c"),
  skinDeep: srgb("#9c6442"),
  blushDeep: srgb("#b05844"),
  blond: srgb("#e0a236"),
  blondSun: srgb("#fad468"),
  silver: srgb("#c9cad4"),
  silverSun: srgb("#f6f4f0"),
  curls: srgb("#3d272c"),
  curlsSun: srgb("#734a40"),
  leather: srgb("#c48a4a"),
  leatherDark: srgb("#84512e"),

  // For the street's flat pictures, whose light and air are painted in.
  dusk: srgb("#3a2444"),
  sunlight: srgb("#fff8dc"),
  haze: srgb("#c4e2ee"),
  sea: srgb("#58b4cc"),
  seaDeep: srgb("#2f86a6"),
  glass: srgb("#5687a8"),
  terracotta: srgb("#d9714e"),
  slate: srgb("#66789f"),

  // For the pirate sea.
  sandShade: srgb("#d9b676"),
  sand: srgb("#f0d698"),
  sandSun: srgb("#fcedc2"),
  shallows: srgb("#4fdcc8"),
  iron: srgb("#4b4d5c"),
  tar: srgb("#43343a"),
  wine: srgb("#8e2a30"),
  driftwood: srgb("#9a8a78"),
  rustShade: srgb("#9c4230"),
  rust: srgb("#cc6a40"),
  rustSun: srgb("#f0a468"),
  basaltShade: srgb("#2c2935"),
  basalt: srgb("#494456"),
  basaltSun: srgb("#736c80"),
  flintShade: srgb("#5c6270"),
  flint: srgb("#8c919b"),
  flintSun: srgb("#c2c3c2"),
  lamplight: srgb("#ffc257"),
  lava: srgb("#ff5a14"),
  witchfire: srgb("#4dff88"),

  // Neutral, because the engine multiplies them by each player's colour.
  tint: srgb("#ffffff"),
  tintShade: srgb("#dedede"),
  tintDeep: srgb("#c4c4c4"),
} as const;

export function mix(from: Color, to: Color, amount: number): Color {
  return from.clone().lerp(to, MathUtils.clamp(amount, 0, 1));
}

export type Ramp = readonly [shade: Color, middle: Color, sun: Color];

export const ramps = {
  leaf: [palette.leafShade, palette.leaf, palette.leafSun],
  needle: [palette.needleShade, palette.needle, palette.needleSun],
  gold: [palette.goldShade, palette.gold, palette.goldSun],
  stone: [palette.stoneShade, palette.stone, palette.stoneSun],
  cave: [palette.caveShade, palette.cave, palette.caveSun],
  snow: [palette.snowShade, palette.snow, palette.snowSun],
  straw: [palette.strawShade, palette.straw, palette.strawSun],
  timber: [palette.leatherDark, palette.leather, palette.biscuit],
  sand: [palette.sandShade, palette.sand, palette.sandSun],
  rust: [palette.rustShade, palette.rust, palette.rustSun],
  basalt: [palette.basaltShade, palette.basalt, palette.basaltSun],
  flint: [palette.flintShade, palette.flint, palette.flintSun],
  bone: [palette.stone, palette.cream, palette.white],
  wool: [palette.tintDeep, palette.tint, palette.tint],
} as const satisfies Record<string, Ramp>;

/** `light` runs from 0 (shade) to 1 (sun). */
export function shade([dark, middle, sun]: Ramp, light: number): Color {
  return light < 0.5 ? mix(dark, middle, light * 2) : mix(middle, sun, light * 2 - 1);
}
