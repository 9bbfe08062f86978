import { type Art, all, fill, form, line, place, repeat, rod } from "../flat/brush.ts";
import { blend, C } from "../flat/colours.ts";
import { arch, box, oval } from "../flat/paths.ts";
import type { Random } from "../random.ts";
import { bush, flowerPot, ivy } from "./greenery.ts";
import { awning, casement, door, plank, porthole, shopWindow, sign } from "./joinery.ts";
import { chimney } from "./masonry.ts";
import { gabled, thatched, tiled } from "./shells.ts";
import { anchor, cat, gull, lifebuoy, loaf } from "./wares.ts";

export function cottage(random: Random): Art {
  return all(
    chimney(random, -110, -450),
    thatched(random, { width: 400, eaves: 245, ridge: 410, wall: C.cream, roof: C.straw }),
    door(0, C.teal),
    casement(random, -124, -130, C.coral),
    casement(random, 124, -130, C.coral),
    ivy(random, -200, 220, C.coral),
    flowerPot(random, 78),
  );
}

export function bakery(random: Random): Art {
  const loaves = repeat(6, (i) => place(-58 + (i % 3) * 58, i < 3 ? 5 : 54, loaf()));
  return all(
    chimney(random, 105, -490),
    gabled(random, { width: 370, eaves: 370, ridge: 540, wall: blend(C.pink, C.cream, 0.42), roof: C.slate }),
    shopWindow(-66, 176, loaves),
    door(110, C.coral),
    awning(-66, -226, 236, C.coral),
    casement(random, -80, -320, C.teal),
    casement(random, 80, -320, C.teal),
    porthole(0, -432),
    sign(188, -200, C.cream, place(0, 10, loaf())),
  );
}

export function inn(random: Random): Art {
  return all(
    chimney(random, -130, -585),
    tiled(random, { width: 440, eaves: 440, ridge: 550, wall: blend(C.goldSun, C.cream, 0.45), roof: C.terracotta }),
    rod("M-216,-46v-385M216,-46v-385M-62,-250v-182M62,-250v-182", C.bark, 10),
    door(0, C.cornflower),
    casement(random, -136, -130, C.navy),
    casement(random, 136, -130, C.navy),
    casement(random, -138, -360),
    casement(random, 138, -360),
    place(0, -356, form(oval(0, 0, 42), C.gold, 0) + form(oval(0, 0, 36), C.navy, 4) + anchor(C.cream)),
    repeat(4, (i) => rod(`M${-210 + i * 140},-238v36m0,-4l${i < 2 ? -24 : 24},-30`, C.bark, 7)),
    plank(0, -250, 540),

    place(60, -549, gull()),
  );
}

export function boathouse(random: Random): Art {
  const mesh = repeat(14, (i) => `M${-90 + i * 16},-200l110,130M${20 + i * 16},-200l-110,130`);
  const net = form(
    "M70,-190Q130,-166 190,-190Q184,-110 150,-76Q96,-90 70,-190Z",
    blend(C.teal, C.navy, 0.4),
    0,
    line(mesh, C.biscuit, 1.8),
  );
  return all(
    tiled(random, {
      width: 420,
      eaves: 235,
      ridge: 340,
      wall: blend(C.lagoon, C.teal, 0.35),
      roof: C.slate,
      boarded: true,
    }),
    rod(box(-130, -186, 170, 184), C.white, 10),
    form(
      box(-130, -186, 170, 186),
      C.coral,
      0,
      line(
        repeat(10, (i) => `M${-130 + i * 17},0v-190`),
        C.mouth,
        1.6,
        0.5,
      ),
      rod("M-130,0l85,-186l85,186M-45,0v-186M-130,-186l85,186l85,-186", C.white, 6),
    ),
    net,
    repeat(4, (i) => form(oval(78 + i * 35, i % 3 ? -177 : -186, 8), i % 2 ? C.goldSun : C.carrot, 3)),
    place(-172, -140, lifebuoy()),
    plank(0, -345, 390),
    place(-60, -345, cat()),
  );
}

export function harbourOffice(random: Random): Art {
  const clock =
    rod(oval(0, 0, 32), C.gold, 7) +
    form(oval(0, 0, 32), C.white, 3) +
    repeat(12, (i) => place(0, 0, line("M0,-27v3", C.navy, 2), 1, i * 30)) +
    line("M-12,-10L0,0L16,-17", C.navy, 3.5);
  const belfry = all(
    line("M0,-560v-46M-20,-590h40l-8,-6m8,6l-8,6", C.soot, 3),
    form(box(-34, -510, 68, 90), C.white, 5),
    fill(arch(0, -456, 40, 46), C.navy),
    form("M-14,-464q4,-6 4,-16q10,-16 20,0q0,10 4,16Z", C.gold, 3),
    form("M-50,-508Q-14,-524 0,-568Q14,-524 50,-508Z", C.lagoon, 6),
  );
  return all(
    belfry,
    gabled(random, {
      width: 380,
      eaves: 280,
      ridge: 440,
      wall: blend(C.cornflower, C.white, 0.6),
      roof: C.terracotta,
      boarded: true,
    }),
    door(0, C.navy),
    casement(random, -122, -135, C.white),
    casement(random, 122, -135, C.white),
    place(0, -312, clock),
    place(0, -228, anchor(C.gold), 0.7),
    bush(random, -190, -26, 40, 20),
  );
}
