/** The edits that give a map the pictures that brushes paint on. */
import type { Op } from "../generated/editor";
import type { Editor } from "./editor";
import { stemOf } from "./files";
import { isTable, numbersOr, tableOr } from "./format";
import { setOp } from "./project";

const USUAL_METRES = 200;
/** Flat ground is a fifth of the way up its range of 100 m, which is a whole level. */
const [BELOW_METRES, ABOVE_METRES, FLAT_LEVEL] = [20, 80, 13_107];
const LEAST_SQUARE_METRES_PER_PLANT = 3;

/** It has about two pixels to the metre. */
function sideFor(size: number[]): number {
  return 2 ** Math.min(Math.max(Math.ceil(Math.log2(2 * Math.max(...size))), 6), 10) + 1;
}

export function makeSculptable({ selection, files, project }: Editor): Promise<boolean> {
  const [map, { rest }] = [selection.file.value, selection.doc];
  const terrain = tableOr(rest.terrain);
  const [file, from] = [
    files.unused(`terrain/${stemOf(map)}-heights`, ".png"),
    files.find(map, terrain.heightmap) ?? null,
  ];
  const [size, [level]] = [numbersOr(terrain.size, [USUAL_METRES, USUAL_METRES]), numbersOr(terrain.height, [0, 0])];
  const height = from ? terrain.height : [level - BELOW_METRES, level + ABOVE_METRES];
  const keys = isTable(rest.terrain)
    ? [setOp(map, null, ["terrain", "heightmap"], file), setOp(map, null, ["terrain", "height"], height)]
    : [setOp(map, null, ["terrain"], { size: USUAL_METRES, heightmap: file, height })];
  return project.edit("Add a heightmap", [
    { type: "newRaster", file, kind: "heights", side: sideFor(size), fill: FLAT_LEVEL, from },
    ...keys,
  ]);
}

export async function addTexture({ selection, files, project, brushes }: Editor, picture: string): Promise<void> {
  const [map, terrain] = [selection.file.value, tableOr(selection.doc.rest.terrain)];
  const [textures, from] = [
    Array.isArray(terrain.textures) ? terrain.textures : [],
    files.find(map, terrain.paint) ?? null,
  ];
  const file = files.unused(`terrain/${stemOf(map)}-paint`, ".png");
  const newPaint: Op[] = [
    { type: "newRaster", file, kind: "paint", side: sideFor(numbersOr(terrain.size, [1, 1])), fill: 0, from },
    setOp(map, null, ["terrain", "paint"], file),
  ];
  const ops = [
    ...(from && /\.png$/i.test(from) ? [] : newPaint),
    setOp(map, null, ["terrain", "textures"], [...textures, picture]),
  ];
  if (await project.edit("Add a texture", ops)) brushes.use({ type: "Paint", channel: textures.length });
}

export async function addPlants({ selection, files, project, brushes }: Editor, model: string): Promise<void> {
  const [map, size] = [selection.file.value, numbersOr(tableOr(selection.doc.rest.terrain).size, [1, 1])];
  const mask = files.unused(`terrain/${stemOf(map)}-plants`, ".png");
  // A tree needs more ground than a flower.
  const height = (await files.model(model).catch(() => undefined))?.facts.height ?? 1;
  const groundEach = Math.max(height ** 2, LEAST_SQUARE_METRES_PER_PLANT);
  const count = Math.min(Math.ceil((size[0] * size[1]) / groundEach), 100_000);
  const value = { model, count, mask, scale: [0.8, 1.2], seed: Math.floor(Math.random() * 10_000) };
  const ops: Op[] = [
    { type: "newRaster", file: mask, kind: "mask", side: Math.min(sideFor(size), 513), fill: 0, from: null },
    { type: "add", file: map, list: "scatter", thing: project.newId(), value },
  ];
  if (await project.edit("Add plants", ops)) brushes.use({ type: "Plants", mask });
}
