import { type Art, all, fill, form, line, place, repeat, rod, within } from "../flat/brush.ts";
import { C, darker } from "../flat/colours.ts";
import { box, leaf, oval } from "../flat/paths.ts";
import { TAU } from "../maths.ts";
import { person, SMOCK, TUNIC } from "./person.ts";
import type { Puppet } from "./puppet.ts";

function belt(colour: string): Art {
  return (
    form("M-29,-92Q2,-85 31,-92l1,10Q2,-75 -30,-82Z", colour, 0) +
    form(box(7, -90, 13, 12, 3), C.gold, 2, fill(box(11, -86, 5, 4), colour))
  );
}

export function islander(): Puppet {
  const pack = all(
    form(box(-54, -136, 38, 50, 12), C.leatherDark, 4),
    form("M-56,-124q0,-15 16,-15h20v24h-26q-10,0 -10,-9Z", C.leather, 3),
    form(oval(-48, -115, 3.5), C.gold, 0),
    form(oval(-41, -79, 13, 11), C.cream, 3, line("M-41,-79q4,-3 0,-5q-8,0 -7,6q3,8 12,4", C.teal, 2)),
  );
  return person({
    skin: C.skin,
    blush: C.blush,
    brows: C.hair,
    sleeves: C.tint,
    cuffs: C.cream,
    trousers: C.navy,
    turnUps: C.leather,
    shins: C.leatherDark,
    shoes: C.leatherDark,
    hairAt: [-28, -234],
    tailAt: [-20, -140],
    behind: [
      ["pack", "torso", pack],
      [
        "scarf_end",
        "tail",
        form("M-18,-146q-26,0 -46,22l12,14q12,-18 36,-22Z", C.coral, 3, line("M-60,-131l14,15", C.cream, 4)),
      ],
      [
        "tint_cap_end",
        "hair",
        form("M-12,-251C-48,-258 -66,-234 -68,-204C-56,-212 -46,-214 -30,-212Z", C.tintShade, 4),
      ],
      ["bobble", "hair", form(oval(-68, -199, 10), C.cream, 3)],
    ],
    clothes: [
      ["tint_tunic", "torso", form(TUNIC, C.tint, 6)],
      ["belt", "torso", rod("M-4,-140q5,22 0,50M22,-138q5,20 4,46", C.leather, 3.5) + belt(C.leatherDark)],
      [
        "scarf",
        "torso",
        form(
          "M-24,-150H28q7,14 -2,21q-20,8 -44,-3q-10,-6 -6,-18Z",
          C.coral,
          3,
          line("M-14,-138q20,8 38,2", darker(C.coral), 2),
        ),
      ],
    ],
    hair: form(
      "M-48,-204Q0,-240 53,-212q6,12 3,24l-9,-12l-5,5l-9,-10l-11,11l-4,-10l-17,9l1,-9q-10,10 -22,13l-4,16l-8,-4l-4,22l-7,-7l-5,4l-1,-12l-7,1q4,-16 2,-33Z",
      C.hairSun,
      4,
    ),
    hat: [
      [
        "tint_cap",
        "head",
        all(
          form(
            "M-47,-206C-50,-240 -26,-255 0,-254C28,-254 48,-240 51,-214Z",
            C.tint,
            6,
            line("M-20,-244q-9,8 -10,18M2,-247q-5,8 -5,16", C.tintDeep, 2),
          ),
          form(
            "M-51,-207Q-2,-236 53,-224q6,7 1,15Q0,-219 -47,-191q-8,-5 -4,-16Z",
            C.tintShade,
            2,
            repeat(12, (i) => line(`M${-44 + i * 8.5},-236l3,50`, C.tintDeep, 1.6)),
          ),
        ),
      ],
    ],
  });
}

export function captain(): Puppet {
  const hat = all(
    form("M-36,-220C-34,-258 34,-258 38,-220Z", darker(C.navy, 0.15), 4),
    form(
      "M-68,-216Q-44,-222 -28,-245Q6,-240 30,-220Q46,-238 58,-238Q62,-224 72,-218Q56,-203 32,-201Q-16,-212 -44,-194Q-58,-202 -68,-216Z",
      C.navy,
      5,
    ),
    rod("M-68,-216Q-44,-222 -28,-245Q6,-240 31,-217Q46,-238 58,-238Q62,-224 72,-218", C.gold, 3.6),
    form(oval(-24, -225, 6), C.gold, 2),
  );
  const beard = all(
    form(
      "M-46,-204h28q-6,22 0,38q14,8 38,1q22,5 32,-5q6,22 -10,36q-4,10 -13,10q-8,9 -17,2q-12,2 -17,-7q-22,-4 -29,-24q-20,-10 -12,-51Z",
      C.silverSun,
      5,
      line("M2,-142q2,8 7,12M22,-138v10M37,-145q0,6 -3,10", C.silver, 2),
    ),
    fill("M12,-154h18q-2,10 -9,10t-9,-10Z", C.mouth),
    form("M21,-163q-12,-6 -20,3q-4,2 -8,0q8,15 28,4q18,10 26,-5q-4,2 -7,0q-8,-8 -19,-2Z", C.white, 2),
    form(oval(22, -167, 6, 5), C.blushCopper, 0),
    form(leaf(9, -191, 20, -92) + leaf(28, -191, 17, 92), C.white, 0),
  );
  return person({
    skin: C.skinCopper,
    blush: C.blushCopper,
    brows: C.silverSun,
    sleeves: C.tint,
    cuffs: C.gold,
    trousers: C.cream,
    turnUps: C.sheepskin,
    shins: C.soot,
    shoes: C.soot,
    hairAt: [-42, -168],
    behind: [
      [
        "pigtail",
        "hair",
        form("M-40,-174q-26,2 -22,42q20,-8 24,-30Z", C.silverSun, 3) +
          form(leaf(-48, -164, 17, -50, 0.5) + leaf(-48, -164, 15, 150, 0.5), C.navy, 0),
      ],
    ],
    clothes: [
      ["tint_tails", "tail", form("M-26,-100H8Q4,-60 -8,-40Q-28,-36 -43,-44Q-32,-70 -26,-100Z", C.tint, 5)],
      ["hem", "tail", rod("M-8,-41Q-28,-37 -42,-45", C.gold, 3)],
      ["tint_coat", "torso", form(TUNIC, C.tint, 6)],
      [
        "buttons",
        "torso",
        line("M14,-130q2,40 1,68", C.gold, 2.5) +
          repeat(4, (i) => form(oval(5 + (i % 2) * 18, -113 + (i >> 1) * 13, 2.6), C.gold, 0)) +
          belt(C.soot),
      ],
    ],
    hair: beard,
    hat: [
      [
        "epaulette",
        "arm_near",
        form(
          "M-31,-124q0,-15 14,-15t12,15Z",
          C.gold,
          2,
          line("M-26,-129v5M-20,-129v5M-14,-129v5M-8,-129v5", C.goldShade, 1.8),
        ),
      ],
      [
        "tint_plume",
        "head",
        form(
          "M-22,-230C-24,-258 -52,-262 -74,-244l11,1l-6,8l12,-2l-2,8q14,-6 37,-1Z",
          C.tint,
          4,
          line("M-26,-234q-14,-18 -36,-13", C.tintDeep, 1.8),
        ),
      ],
      ["tricorn", "head", hat],
    ],
  });
}

function braid(x: number): Art {
  return all(
    form(leaf(x - 6, -122, 22, 186, 0.6), C.blondSun, 2),
    repeat(4, (i) => form(oval(x - 5 + i * 1.6 + (i % 2) * 2, -129 - i * 12, 7 + i * 0.6, 8.5), C.blondSun, 3)),
    form(box(x - 12, -123, 12, 5, 2), C.coral, 0),
  );
}

export function sailor(): Puppet {
  const bandana = "M-50,-188C-60,-232 -28,-252 2,-251C32,-251 54,-236 54,-211Q-2,-226 -50,-188Z";
  const spots =
    oval(-36, -216, 4.5) +
    oval(-18, -236, 4.5) +
    oval(-6, -220, 4) +
    oval(12, -239, 4.5) +
    oval(28, -225, 4.5) +
    oval(45, -231, 3.5);
  return person({
    skin: C.skinTan,
    blush: C.blushTan,
    brows: C.freckle,
    lashes: true,
    sleeves: C.tint,
    stripes: true,
    cuffs: C.white,
    trousers: C.navy,
    turnUps: C.cream,
    shins: C.skinTan,
    shoes: C.leatherDark,
    hairAt: [-42, -170],
    behind: [["far_braid", "head", braid(46)]],
    clothes: [
      ["tint_shirt", "torso", form(TUNIC, C.tint, 6)],
      [
        "stripes",
        "torso",
        within(
          TUNIC,
          repeat(3, (i) => line(`M-34,${-131 + i * 14}q36,9 70,0`, C.white, 6.5)),
          fill(box(-40, -84, 80, 40), C.navy),
        ),
      ],
      ["sash_end", "tail", form(leaf(-27, -86, 30, 200) + leaf(-27, -86, 24, 235), C.coral, 2)],
      ["sash", "torso", form("M-30,-92Q2,-85 32,-92l1,12Q2,-72 -31,-80Z", C.coral, 3)],
    ],
    hair: all(
      form(
        "M-48,-204Q0,-240 53,-214q7,16 1,32q-6,-20 -28,-27q-14,14 -42,13q-4,12 -12,18l-6,22q-20,-12 -13,-48Z",
        C.blondSun,
        4,
        line("M14,-211q-12,8 -26,9", C.blond, 2),
      ),
      fill(
        oval(-13, -164, 1.2) + oval(-7, -161, 1.2) + oval(-13, -158, 1.2) + oval(43, -164, 1.2) + oval(47, -160, 1.2),
        C.freckle,
      ),
    ),
    hat: [
      ["braid", "hair", braid(-45)],
      [
        "tint_bandana",
        "head",
        form(leaf(-50, -196, 32, -62, 0.45) + leaf(-50, -196, 28, -122, 0.45), C.tintShade, 2) +
          form(bandana, C.tint, 6) +
          form(oval(-51, -195, 7), C.tint, 2),
      ],
      ["spots", "head", within(bandana, fill(spots, C.white))],
    ],
  });
}

function curls(x: number, y: number, radius: number): Art {
  return (
    form(oval(x, y, radius), C.curlsSun, radius * 0.55) +
    line(`M${x},${y - radius * 0.6}q${radius * 0.5},0 ${radius * 0.55},${radius * 0.4}`, C.freckle, 2, 0.6)
  );
}

export function botanist(): Puppet {
  const basket = all(
    form(leaf(-42, -120, 46, -48) + leaf(-46, -120, 34, -78), C.leaf, 3),
    form(leaf(-40, -120, 42, -20), C.leafSun, 3),
    form(
      "M-60,-126h42v48h-26q-12,0 -16,-48Z",
      C.straw,
      4,
      repeat(5, (i) => line(`M-62,${-116 + i * 8}h44M${-54 + i * 8},-126l3,50`, C.strawShade, 1.6)),
    ),
    form(box(-63, -131, 46, 8, 4), C.strawShade, 0),
  );
  const mop = repeat(10, (i) => curls(-2 + 48 * Math.cos(2.5 + i * 0.44), -198 + 38 * Math.sin(2.5 + i * 0.44), 18));
  const flower = repeat(5, (i) => oval(8 * Math.sin((i * TAU) / 5), 8 * Math.cos((i * TAU) / 5), 6.5));
  return person({
    skin: C.skinDeep,
    blush: C.blushDeep,
    brows: C.curls,
    lashes: true,
    sleeves: C.tint,
    cuffs: C.cream,
    trousers: C.needleShade,
    turnUps: C.cream,
    shins: C.gold,
    shoes: C.gold,
    behind: [
      ["basket", "torso", basket],
      ["curls", "head", mop],
    ],
    clothes: [
      ["tint_smock", "torso", form(SMOCK, C.tint, 6, line("M-12,-76l-3,20M22,-76l3,20M5,-74v20", C.tintDeep, 2))],
      [
        "collar",
        "torso",
        rod("M-4,-138q5,22 0,48M22,-138q5,20 4,46", C.leather, 3.5) +
          belt(C.barkShade) +
          form("M-18,-146h44q4,18 -8,19l-7,-8q-10,14 -22,5q-7,-5 -7,-16Z", C.cream, 2),
      ],
    ],
    hair:
      curls(-40, -190, 15) +
      curls(46, -210, 13) +
      curls(-6, -230, 17) +
      curls(28, -217, 16) +
      curls(3, -214, 15) +
      curls(-23, -207, 17),
    hat: [
      [
        "spectacles",
        "head",
        line(`${oval(1, -176, 13)}${oval(35, -176, 12, 13)}M14,-178q5,-3 9,0M-12,-178l-20,-2`, C.goldSun, 2.4),
      ],
      ["flower", "head", place(-27, -213, form(flower, C.pink, 2) + form(oval(0, 0, 3.5), C.goldSun, 0))],
    ],
  });
}
