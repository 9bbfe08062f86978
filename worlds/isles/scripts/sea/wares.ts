// What shipwrights buy and sell. The thirteen missions pay 1,710 gold, and all that is here costs about three times that.
import type { Kind } from "holm";

export interface Upgrade {
  name: string;
  icon: string;
  /** The price of each level. */
  prices: number[];
  /** Its value at each level, from that of a new sloop. */
  values: number[];
  says(value: number): string;
}

export const UPGRADES = {
  hull: {
    name: "Oak planking",
    icon: "planks",
    prices: [60, 200, 450],
    values: [100, 130, 165, 210],
    says: (strength) => `A hull that is ${strength - 100}% stronger`,
  },
  sails: {
    name: "Finer canvas",
    icon: "canvas",
    prices: [90, 240, 500],
    values: [1, 1.1, 1.2, 1.35],
    says: (factor) => `A ship that is ${Math.round(factor * 100 - 100)}% faster`,
  },
  guns: {
    name: "Heavier shot",
    icon: "shot",
    prices: [110, 280, 560],
    values: [0, 0.25, 0.5, 1],
    says: (share) => `Broadsides that do ${share * 100}% more damage`,
  },
  grapnel: {
    name: "Longer grapnel",
    icon: "grapnel",
    prices: [80, 220],
    values: [11, 20, 32],
    says: (metres) => `Hauls in salvage from ${metres} m`,
  },
  chain: {
    name: "Chain shot",
    icon: "chain",
    prices: [320],
    values: [1, 0.5],
    says: () => "Halves the speed of a ship that it hits",
  },
} satisfies Record<string, Upgrade>;

export type UpgradeId = keyof typeof UPGRADES;
export const UPGRADE_IDS = Object.keys(UPGRADES) as UpgradeId[];

/** A sloop wears one look of each sort. */
export type Sort = "colours" | "figurehead" | "lanterns";

export interface Look {
  /** It is saved under this. */
  id: string;
  sort: Sort;
  name: string;
  price: number;
  /** The colour of the sails' stripes and the pennant, or of the lanterns' light. */
  colour?: string;
  /** What is fixed to the ship. */
  kind?: Kind;
}

export const LOOKS: Look[] = [
  { id: "rose", sort: "colours", name: "Rose", price: 40, colour: "#ff7fb4" },
  { id: "lagoon", sort: "colours", name: "Lagoon", price: 40, colour: "#1fd6c8" },
  { id: "navy", sort: "colours", name: "Navy", price: 80, colour: "#20348c" },
  { id: "blood", sort: "colours", name: "Blood red", price: 80, colour: "#8c0f1c" },
  { id: "black", sort: "colours", name: "Pirate black", price: 200, colour: "#1c1a20" },
  { id: "ruby", sort: "lanterns", name: "Ruby", price: 100, colour: "#ff5a7a", kind: "ruby_lanterns" },
  { id: "moon", sort: "lanterns", name: "Moonlight", price: 100, colour: "#7fdcff", kind: "moon_lanterns" },
  { id: "witchfire", sort: "lanterns", name: "Witchfire", price: 180, colour: "#5dff98", kind: "witchfire_lanterns" },
  { id: "gull", sort: "figurehead", name: "Gull", price: 150, kind: "gull_figurehead" },
  { id: "skull", sort: "figurehead", name: "Golden skull", price: 400, kind: "skull_figurehead" },
  { id: "serpent", sort: "figurehead", name: "Sea serpent", price: 700, kind: "serpent_figurehead" },
];

export interface Good {
  /** It is saved under this, which also names its picture. The shipyard that pays double for it is the area `yard_ID`. */
  id: string;
  name: string;
  price: number;
  /** The island that lies nearest to that shipyard. */
  soldNear: string;
}

export const GOODS: Good[] = [
  { id: "rum", name: "Rum", price: 10, soldNear: "Gull Rock" },
  { id: "spice", name: "Spice", price: 15, soldNear: "Halo Atoll" },
  { id: "silk", name: "Silk", price: 25, soldNear: "Pilgrim's Rest" },
  { id: "gems", name: "Gems", price: 50, soldNear: "The Crown" },
];
