import { mkdir, writeFile } from "node:fs/promises";
import { validateBytes } from "gltf-validator";
import { islander } from "./islander/islander.ts";
import type { Model } from "./model.ts";
import { encodeGlb } from "./output/glb.ts";
import { lookout } from "./props/lookout.ts";
import { bush, flowers, grass } from "./props/plants.ts";
import { boulder, rock } from "./props/rocks.ts";
import { birch, oak, pine } from "./props/trees.ts";
import { wall } from "./props/wall.ts";
import { rabbit } from "./rabbit/rabbit.ts";
import { groundDetail } from "./terrain/ground-detail.ts";
import { meadow } from "./terrain/meadow.ts";

const WORLD = new URL("../../worlds/isles/", import.meta.url);

const MODELS: [name: string, build: () => Model, maxTriangles: number, maxKilobytes: number][] = [
  ["islander", islander, 1400, 120],
  ["rabbit", rabbit, 600, 120],
  ["oak", oak, 260, 30],
  ["pine", pine, 260, 30],
  ["birch", birch, 260, 30],
  ["rock", rock, 80, 30],
  ["boulder", boulder, 80, 30],
  ["bush", bush, 100, 30],
  ["flowers", flowers, 90, 30],
  ["grass", grass, 24, 30],
  ["wall", wall, 450, 30],
  // A one-off landmark of some 200 stones, which cannot fit the size of a scattered prop.
  ["lookout", lookout, 2500, 85],
];

/** Carries on, so that a file over its budget can still be looked at. */
function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

async function save(path: string, bytes: Uint8Array, maxKilobytes: number, note = ""): Promise<void> {
  const file = new URL(path, WORLD);
  await mkdir(new URL(".", file), { recursive: true });
  await writeFile(file, bytes);
  const kilobytes = bytes.length / 1000;
  console.log(`${path.padEnd(20)} ${kilobytes.toFixed(1).padStart(6)} kB  ${note}`);
  if (kilobytes >= maxKilobytes) fail(`${path} must be under ${maxKilobytes} kB`);
}

for (const [name, build, maxTriangles, maxKilobytes] of MODELS) {
  const bytes = await encodeGlb(name, build());
  const { issues, info } = await validateBytes(bytes);
  await save(`models/${name}.glb`, bytes, maxKilobytes, `${info.totalTriangleCount} triangles`);
  if (issues.numErrors + issues.numWarnings > 0) fail(`${name} is not valid: ${JSON.stringify(issues.messages)}`);
  if (info.totalTriangleCount > maxTriangles) fail(`${name} must have at most ${maxTriangles} triangles`);
}
await save("terrain/meadow.png", meadow(), 300);
await save("terrain/grass.png", groundDetail(), 40);
