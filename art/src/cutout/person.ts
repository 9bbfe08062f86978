import { type Art, all, fill, form, line } from "../flat/brush.ts";
import { C, darker } from "../flat/colours.ts";
import { box, oval } from "../flat/paths.ts";
import type { Pair } from "../maths.ts";
import { ear, type Face, face, openEyes, shutEyes } from "./face.ts";
import { MOTIONS, SHIN, THIGH } from "./motions.ts";
import type { Bone, Puppet, Slot } from "./puppet.ts";

export interface Person extends Face {
  /** With `C.tint`, they take the player's colour. */
  sleeves: string;
  /** White bands across the sleeves. */
  stripes?: boolean;
  cuffs: string;
  trousers: string;
  turnUps: string;
  shins: string;
  shoes: string;
  /** Where the two bones for loose things pivot: `hair` on the head, and `tail` on the torso. */
  hairAt?: Pair;
  tailAt?: Pair;
  /** Behind everything. */
  behind?: Slot[];
  /** Over the legs and under the head. */
  clothes: Slot[];
  /** Between the face and the ear. */
  hair: Art;
  /** Over the head. */
  hat: Slot[];
}

export const TUNIC = "M-19,-143Q2,-150 21,-143C29,-130 30,-96 34,-66Q2,-54 -32,-66C-28,-96 -29,-130 -19,-143Z";
export const SMOCK = "M-19,-143Q2,-150 21,-143C29,-130 31,-96 39,-58Q2,-46 -37,-58C-29,-96 -29,-130 -19,-143Z";

const HIP = -74;
const KNEE = HIP + THIGH;
const ANKLE = KNEE + SHIN;
const SIDES = { near: { arm: -17, leg: -11, shade: 0 }, far: { arm: 19, leg: 12, shade: 0.12 } };
type Side = keyof typeof SIDES;

function limbBones(side: Side): Bone[] {
  const { arm, leg } = SIDES[side];
  return [
    { name: `arm_${side}`, parent: "torso", at: [arm, -128] },
    { name: `forearm_${side}`, parent: `arm_${side}`, at: [arm, -104] },
    { name: `thigh_${side}`, parent: "hips", at: [leg, HIP] },
    { name: `shin_${side}`, parent: `thigh_${side}`, at: [leg, KNEE] },
    { name: `foot_${side}`, parent: `shin_${side}`, at: [leg, ANKLE] },
  ];
}

function arm(person: Person, side: Side): Slot[] {
  const { arm: x, shade } = SIDES[side];
  const prefix = person.sleeves === C.tint ? "tint_" : "";
  const cloth = darker(person.sleeves, shade);
  const [upper, fore] = [`arm_${side}`, `forearm_${side}`];
  const hand = all(
    form(oval(x, -78, 9, 9.5) + oval(x + 8, -81, 4), darker(person.skin, shade), 2),
    form(box(x - 10, -92, 20, 8, 3.5), darker(person.cuffs, shade), 2),
  );
  const sleeve = box(x - 9, -138, 18, 42, 9);
  const bands = fill(box(x - 9, -126, 18, 6) + box(x - 9, -113, 18, 6), darker(C.white, shade));
  return [
    [prefix + upper, upper, form(sleeve, cloth, 3)],
    // The patch hides the outline at the elbow, so that the two halves read as one sleeve.
    [prefix + fore, fore, form(box(x - 8.5, -111, 17, 26, 8), cloth, 3) + fill(oval(x, -107, 8.4, 7.4), cloth)],
    ...(person.stripes ? [[`stripes_${side}`, upper, bands] as const] : []),
    [`hand_${side}`, fore, hand],
  ];
}

function leg(person: Person, side: Side): Slot[] {
  const { leg: x, shade } = SIDES[side];
  const tone = (colour: string): string => darker(colour, shade);
  const shoe = `M${x - 10},-16q9,-7 19,-1q13,2 13,12q0,3 -3,3h-27q-4,0 -2,-14Z`;
  const shin = form(box(x - 8.5, KNEE - 4, 17, SHIN + 10, 7), tone(person.shins), 3);
  return [
    [`thigh_${side}`, `thigh_${side}`, form(box(x - 11, HIP - 10, 22, THIGH + 19, 10), tone(person.trousers), 3)],
    [`shin_${side}`, `shin_${side}`, shin + form(box(x - 11, KNEE - 2, 22, 10, 4), tone(person.turnUps), 2)],
    [
      `foot_${side}`,
      `foot_${side}`,
      form(
        shoe,
        tone(person.shoes),
        0,
        fill(box(x - 14, -6, 40, 6), darker(person.shoes, 0.4)),
        line(`M${x + 9},-13q5,1 7,3`, C.white, 2, 0.35),
      ),
    ],
  ];
}

/** One rig for everybody: about 256 pixels tall, three-quarters on and facing right. */
export function person(who: Person): Puppet {
  return {
    bones: [
      { name: "root", at: [0, 0] },
      { name: "hips", parent: "root", at: [0, HIP] },
      { name: "torso", parent: "hips", at: [0, HIP - 4] },
      { name: "head", parent: "torso", at: [2, -143] },
      { name: "hair", parent: "head", at: who.hairAt ?? [-40, -180] },
      { name: "tail", parent: "torso", at: who.tailAt ?? [-10, -92] },
      ...limbBones("near"),
      ...limbBones("far"),
    ],
    slots: [
      ...arm(who, "far"),
      ...(who.behind ?? []),
      ...leg(who, "far"),
      ...leg(who, "near"),
      ...who.clothes,
      ...arm(who, "near"),
      ["face", "head", face(who) + who.hair + ear(who)],
      ["eyes", "head", openEyes(who), shutEyes()],
      ...who.hat,
    ],
    motions: MOTIONS,
  };
}
