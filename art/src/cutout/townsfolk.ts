import { all, fill, form, line, place, repeat, rod } from "../flat/brush.ts";
import { blend, C, darker } from "../flat/colours.ts";
import { box, leaf, oval } from "../flat/paths.ts";
import { fish } from "../street/wares.ts";
import { person, SMOCK } from "./person.ts";
import type { Puppet } from "./puppet.ts";

const STOUT = "M-20,-143Q2,-150 22,-143C38,-126 46,-92 39,-62Q2,-50 -35,-62C-38,-96 -32,-130 -20,-143Z";

export function fishmonger(): Puppet {
  const apron = form(
    "M0,-130h26q18,30 16,82q-26,9 -54,0q0,-36 12,-52Z",
    C.white,
    4,
    repeat(6, (i) => line(`M${-8 + i * 10},-134v94`, C.cornflower, 4, 0.75)),
  );
  const boater = all(
    form("M-34,-218l3,-28q32,-10 66,0l3,28Z", C.strawSun, 5, fill(box(-40, -233, 84, 14), C.coral)),
    form("M-62,-212q64,-20 130,-4q2,7 -8,8q-58,-8 -114,4q-10,0 -8,-8Z", C.straw, 2),
  );
  return person({
    skin: C.skin,
    blush: C.blush,
    brows: C.hair,
    lashes: true,
    sleeves: C.coral,
    cuffs: C.white,
    trousers: C.navy,
    turnUps: C.needle,
    shins: C.needle,
    shoes: C.needle,
    tailAt: [-32, -96],
    behind: [
      [
        "bun",
        "hair",
        form(
          oval(-53, -182, 17),
          C.terracotta,
          4,
          line("M-62,-184q4,-10 14,-8M-60,-176q4,-8 12,-7", darker(C.terracotta), 2),
        ),
      ],
      ["bow", "tail", form(leaf(-32, -96, 24, -70, 0.55) + leaf(-32, -96, 30, -150), C.white, 2)],
    ],
    clothes: [
      [
        "dress",
        "torso",
        form(STOUT, C.coral, 6) +
          apron +
          rod("M-34,-97q16,4 32,1M2,-130l-4,-12", C.white, 3) +
          form(box(10, -88, 22, 18, 4), C.white, 2),
      ],
    ],
    hair: form(
      "M-48,-204Q0,-236 53,-212q7,12 1,26q-10,-4 -16,-18q-12,8 -22,0q-14,12 -32,6q-2,14 -12,20l-6,22q-20,-12 -13,-48Z",
      C.terracotta,
      4,
    ),
    hat: [["boater", "head", boater + place(-18, -236, fish(C.haze), 0.6, 50) + form(oval(-36, -156, 3.5), C.gold, 0)]],
  });
}

export function harbourMaster(): Puppet {
  const coat = blend(C.navy, C.cornflower, 0.25);
  const cap = all(
    form("M-44,-214q-18,-14 -6,-26q50,-22 106,-10q12,12 -8,28Z", C.white, 5),
    form("M-46,-216q46,-14 96,-10v14q-50,-2 -94,14Z", C.navy, 0, line("M-46,-206q46,-15 96,-12", C.gold, 2.5)),
    form("M2,-212q40,-10 66,6q-4,7 -20,5q-24,-8 -46,-11Z", C.soot, 0),
    line("M26,-244v15M21,-240h10M18,-234q8,11 16,0", C.goldShade, 2.6),
  );
  return person({
    skin: C.skinDeep,
    blush: C.blushDeep,
    brows: C.silver,
    sleeves: coat,
    cuffs: C.gold,
    trousers: C.white,
    turnUps: C.white,
    shins: C.white,
    shoes: C.soot,
    clothes: [
      [
        "coat",
        "torso",
        all(
          form(STOUT, coat, 6, fill("M-2,-146h30l-11,34Z", C.white), line("M17,-112q6,28 2,56", darker(coat, 0.4), 2)),
          form(leaf(15, -136, 22, 175, 0.3), C.coral, 0),
          repeat(6, (i) => form(oval(9 + (i % 2) * 21, -104 + (i >> 1) * 15, 2.6), C.gold, 0)),
          line("M9,-89q-6,16 -18,6", C.goldSun, 2),
        ),
      ],
    ],
    hair: all(
      form("M-47,-206h30q-5,22 3,42q2,14 -12,14q-28,-12 -21,-56Z", C.silver, 4),
      form(
        "M21,-163q-14,-5 -22,4q-7,2 -9,-6q-5,18 13,16q12,0 18,-7q6,7 16,6q16,-1 13,-16q-3,8 -9,6q-8,-8 -20,-3Z",
        C.silverSun,
        2,
      ),
      form(oval(22, -167, 6, 5), C.blushDeep, 0),
    ),
    hat: [["cap", "head", cap]],
  });
}

export function child(): Puppet {
  const souwester = all(
    form(
      "M-40,-212C-42,-262 40,-264 42,-218Z",
      C.goldSun,
      6,
      line("M0,-252q-12,14 -12,34M14,-252q10,14 10,30", C.gold, 2),
    ),
    form("M-72,-180Q-58,-216 -30,-222Q20,-236 62,-224q5,8 -5,13Q0,-220 -34,-196Q-52,-178 -72,-180Z", C.gold, 3),
  );
  return person({
    skin: C.skinTan,
    blush: C.blushTan,
    brows: C.curls,
    sleeves: C.goldSun,
    cuffs: C.gold,
    trousers: C.skinTan,
    turnUps: C.white,
    shins: C.coral,
    shoes: C.coral,
    clothes: [
      [
        "oilskin",
        "torso",
        all(
          form(SMOCK, C.goldSun, 6, line("M14,-140q5,40 4,88", C.goldShade, 2)),
          repeat(3, (i) => rod(`M${11 + i},${-120 + i * 19}h10`, C.leather, 3)),
          form("M-20,-146h46q3,14 -6,16l-7,-6q-18,12 -33,-2Z", C.gold, 2),
        ),
      ],
    ],
    hair:
      form(
        "M-48,-204Q0,-236 53,-214q6,10 2,20l-12,-7l-6,5l-10,-7l-8,6l-10,-5l-10,6l-10,-3l-14,22l-6,22q-24,-6 -17,-49Z",
        C.curlsSun,
        4,
      ) + place(-12, -161, form(box(-7, -3, 14, 6, 2), C.cream, 0), 1, -20),
    hat: [["hat", "head", souwester]],
  });
}
