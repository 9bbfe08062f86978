import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { avatar } from "./avatar.ts";
import { body, type Outfit, tunic } from "./body.ts";
import { cap, pompom } from "./cap.ts";
import { cheer } from "./cheer.ts";
import { backpack, scarf } from "./gear.ts";
import { tousledHair } from "./hair.ts";
import { type Features, head } from "./head.ts";
import { bones } from "./skeleton.ts";

const FEATURES: Features = { skin: palette.skin, blush: palette.blush, brows: palette.hair };

const OUTFIT: Outfit = {
  skin: palette.skin,
  cuffs: palette.cream,
  belt: palette.leatherDark,
  trousers: palette.navy,
  turnUps: palette.leather,
  shins: palette.leatherDark,
  shoes: palette.leatherDark,
};

export function islander(): Model {
  return avatar(head(FEATURES, tousledHair()), pompom(), body(OUTFIT), scarf(), backpack(), cap(), tunic());
}

export function cheerAlone(): Model {
  return { rig: { bones, clips: [cheer] } };
}
