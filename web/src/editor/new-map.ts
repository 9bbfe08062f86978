/** The files that a new map starts as. */
import { MathUtils } from "three";
import type { Op } from "../generated/editor";
import type { Editor } from "./editor";
import { stemOf } from "./files";
import { setOp } from "./project";
import { askNameAndSort } from "./ui/dialogs";

const SCHEMA = "#:schema ../.holm/map.schema.json\n";
const SORTS = ["Flat ground", "An island", "A side view"];
/** An island's range of heights is 100 m, from 20 m under the sea. */
const ISLAND = { side: 513, metres: 240, bed: -6, top: 2.5 };

export async function newMap({ project, selection, files }: Editor): Promise<void> {
  const [name, sort] =
    (await askNameAndSort("Name the new map", SORTS, (it) => !files.find("", `maps/${it}.toml`))) ?? [];
  if (!name) return;
  const [file, heights] = [`maps/${name}.toml`, files.unused(`terrain/${name}-heights`, ".png")];
  const texts = [
    "terrain = { size = 200 }\n",
    `terrain = { size = ${ISLAND.metres}, heightmap = "${heights}", height = [-20, 80] }\nsea = {}\n`,
    'side = { length = 60 }\n\n[[box]]\nat = [0, -4]\nsize = [60, 4]\ncolour = "#86b04c"\nlocked = true\n',
  ];
  // With several maps, the world must say which is the first.
  const first = project.world.start === undefined ? project.filesIn("maps").slice(0, 1) : [];
  const ops: Op[] = [
    ...(sort === SORTS[1] ? islandOps(heights) : []),
    { type: "write", file, before: null, text: SCHEMA + texts[SORTS.indexOf(sort ?? SORTS[0])] },
    ...first.map((it) => setOp(project.worldFile, null, ["start"], stemOf(it))),
  ];
  if (await project.edit("New map", ops)) selection.open(file);
}

function islandOps(file: string): Op[] {
  const { side, bed, top } = ISLAND;
  const levels = (metres: number): number => Math.round(metres * 655.35);
  const rises = Array.from({ length: side * side }, (_, at) => {
    const [x, z] = [at % side, Math.floor(at / side)].map((it) => (2 * it) / (side - 1) - 1);
    const angle = Math.atan2(z, x);
    const out = Math.hypot(x, z) / (1 + 0.1 * Math.sin(3 * angle + 1) + 0.05 * Math.sin(5 * angle));
    return levels((top - bed) * (1 - MathUtils.smoothstep(out, 0.42, 0.85)));
  });
  return [
    { type: "newRaster", file, kind: "heights", side, fill: levels(20 + bed), from: null },
    { type: "stroke", file, kind: "heights", runs: [[0, rises]] },
  ];
}
