import type { Model } from "../model.ts";
import type { Sound } from "../sound/synth.ts";
import { cottage, house, townhouse } from "./buildings.ts";
import * as furniture from "./furniture.ts";
import { doorbell, place } from "./sounds.ts";
import { fountain, mailbox, signpost } from "./square.ts";

export const HOMES_MODELS: [name: string, build: () => Model, maxTriangles: number, maxKilobytes: number][] = [
  ["cottage", cottage, 1200, 30],
  ["house", house, 900, 25],
  ["townhouse", townhouse, 1000, 25],
  ["fountain", fountain, 650, 15],
  ["signpost", signpost, 150, 6],
  ["mailbox", mailbox, 150, 6],

  ["chair", furniture.chair, 250, 8],
  ["sofa", furniture.sofa, 450, 10],
  ["table", furniture.table, 300, 8],
  ["bed", furniture.bed, 450, 10],
  ["bookshelf", furniture.bookshelf, 400, 10],
  ["lamp", furniture.lamp, 250, 8],
  ["rug", furniture.rug, 100, 5],
  ["plant", furniture.plant, 500, 12],
  ["piano", furniture.piano, 600, 15],
  ["fireplace", furniture.fireplace, 800, 20],
];

export const HOMES_SOUNDS: [name: string, build: () => Sound][] = [
  ["place", place],
  ["doorbell", doorbell],
];
