import { type Art, all, place, repeat } from "../flat/brush.ts";
import { C } from "../flat/colours.ts";
import type { Picture } from "../output/picture.ts";
import { Random } from "../random.ts";
import { bench, bollard, bunting, fishStall, gateway, lamp, signpost, washing } from "./furniture.ts";
import { birch, bush, flowerPot, oak, tuft, wildFlowers } from "./greenery.ts";
import { bakery, boathouse, cottage, harbourOffice, inn } from "./houses.ts";
import { seaWall } from "./masonry.ts";
import { BACK, pier } from "./quay.ts";
import { anchor, barrel, crate, gull, lifebuoy, lobsterPot, sack } from "./wares.ts";

// In centimetres. The ledges of worlds/isles/maps/street.toml lie on the crates, barrels and planks drawn here.
const PIER = 1600;
const PANEL = 1600;

/** Stands at the back of the paving. */
const back = (x: number, art: Art, scale = 1): Art => place(x, BACK + 2, art, scale);

function meadowEnd(random: Random): Art {
  return all(
    back(-3060, oak(random)),
    back(0, seaWall(random, -3220, -2920) + seaWall(random, -2680, -2200)),
    back(-2800, gateway(random)),
    back(-3010, bush(random, 0, -30, 56, 24)),
    back(-2540, signpost()),
    back(-2330, bush(random, 0, -28, 52, 22, C.violet)),
    repeat(9, (i) =>
      back(-3150 + i * 105 + (i > 2 ? 140 : 0), i % 2 ? tuft(random, 0, 4, 34) : wildFlowers(random, 0, 4, 44)),
    ),
    back(-2020, cottage(random)),
    back(-1590, bakery(random)),
  );
}

function market(random: Random): Art {
  return all(
    back(0, seaWall(random, -1404, -220)),
    back(-1060, lamp()),
    washing([-1400, -350], [-1082, -250]),
    back(-1240, bench()),
    back(-1130, flowerPot(random, 0)),
    back(-1340, place(0, -68, gull())),
    back(-830, fishStall()),
    back(-1005, lobsterPot()),
    bunting([-686, -278], [-225, -470]),
    back(0, inn(random)),
    back(440, boathouse(random)),
  );
}

/** On the line that players walk, unlike the rest. */
function climb(): Art {
  return all(
    place(-530, -8, sack()),
    place(-455, 0, crate()),
    place(-360, 0, crate(C.teal)),
    place(-268, 0, crate()),
    place(-312, -90, crate()),
    place(800, 0, barrel()),
    place(725, 0, barrel()),
    place(722, -90, barrel()),
  );
}

function harbourEnd(random: Random): Art {
  return all(
    back(940, birch(random)),
    back(0, seaWall(random, 652, 1110)),
    back(1010, bush(random, 0, -24, 44, 18, C.white)),
    back(1300, harbourOffice(random)),
    back(1545, lobsterPot() + place(4, -46, lobsterPot(), 0.9)),
    pier(PIER - 6, 2990),
    bunting([1500, -300], [2008, -250]),
    back(2030, lamp()),
    bunting([2052, -250], [2678, -250]),
    back(2700, lamp()),
    back(1825, place(0, -70, lifebuoy())),
    back(2200, bollard()),
    back(2390, place(0, -84, gull())),
    back(2560, barrel(), 0.8),
    back(2500, place(0, -34, anchor(C.slate), 1.4, 14)),
    back(2860, bollard()),
    back(2960, place(0, -84, gull())),
  );
}

/** One of four panels, from the left. They overlap a little, so that no seam shows. */
export function fronts(panel: number): Picture {
  const random = new Random(34);
  const art = all(market(random), meadowEnd(random), harbourEnd(random), climb());
  return { art, frame: [(panel - 2) * PANEL - 2, -680, PANEL + 4, 880], scale: 1.25 };
}
