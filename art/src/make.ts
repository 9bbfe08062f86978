import { mkdir, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { validateBytes } from "gltf-validator";
import { AMBIENCE } from "./ambience/catalogue.ts";
import { master, resampled } from "./ambience/master.ts";
import { IMAGES, LAYERS, MODELS, PORTRAITS, PUPPETS, SOUNDS, type World } from "./catalogue.ts";
import { DUNGEON_MODELS, DUNGEON_SOUNDS } from "./dungeon/catalogue.ts";
import { GALLERY_MODELS, Studio } from "./gallery/models.ts";
import { film, PAINTINGS, TEXTURES } from "./gallery/pictures.ts";
import { GAME_MODELS, MURMUR_RATE, MURMURS } from "./games/catalogue.ts";
import { HOMES_MODELS, HOMES_SOUNDS } from "./homes/catalogue.ts";
import type { Model } from "./model.ts";
import { encodeDragonBones } from "./output/dragonbones.ts";
import { encodeGlb } from "./output/glb.ts";
import { encodeIndexedPng, render } from "./output/picture.ts";
import { encodePortrait } from "./output/portrait.ts";
import { encodeWav } from "./output/wav.ts";
import { ISLANDS, SEA_MODELS, SEA_SOUNDS } from "./sea/catalogue.ts";
import { survey } from "./sea/land/survey.ts";

const WORLDS = new URL("../../worlds/", import.meta.url);
const MAX_SOUND_KILOBYTES = 50;
const MAX_MURMUR_KILOBYTES = 65;
const MAX_ISLAND_TRIANGLES = 9000;
const MAX_ISLAND_KILOBYTES = 300;
/** Each costs a draw call. */
const MAX_ISLAND_MATERIALS = 3;
const MAX_PORTRAIT_KILOBYTES = 12;
const MAX_PUPPET_FILE_KILOBYTES = 50;

/** Carries on, so that a file over its budget can still be looked at. */
function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

async function save(
  path: string,
  worlds: readonly World[],
  bytes: Uint8Array,
  maxKilobytes: number,
  note = "",
): Promise<void> {
  for (const world of worlds) {
    const file = new URL(`${world}/${path}`, WORLDS);
    await mkdir(new URL(".", file), { recursive: true });
    await writeFile(file, bytes);
  }
  const kilobytes = bytes.length / 1000;
  console.log(`${path.padEnd(30)} ${kilobytes.toFixed(1).padStart(6)} kB  ${note.padStart(14)}  ${worlds.join(" ")}`);
  if (kilobytes >= maxKilobytes) fail(`${path} must be under ${maxKilobytes} kB`);
}

async function saveModel(
  path: string,
  worlds: readonly World[],
  model: Model | Studio,
  maxTriangles: number,
  maxKilobytes: number,
  maxMaterials = Infinity,
): Promise<void> {
  const bytes = await (model instanceof Studio ? model.encode() : encodeGlb(basename(path), model));
  const { issues, info } = await validateBytes(bytes);
  await save(`${path}.glb`, worlds, bytes, maxKilobytes, `${info.totalTriangleCount} triangles`);
  if (issues.numErrors + issues.numWarnings > 0) fail(`${path} is not valid: ${JSON.stringify(issues.messages)}`);
  if (info.totalTriangleCount > maxTriangles) fail(`${path} must have at most ${maxTriangles} triangles`);
  if (info.materialCount > maxMaterials) fail(`${path} must have at most ${maxMaterials} materials`);
}

if (process.argv[2] !== "sea") {
  for (const [name, build] of Object.entries(GALLERY_MODELS)) {
    const studio = new Studio();
    build(studio);
    await saveModel(`models/${name}`, ["gallery"], studio, 1600, 35);
  }
  for (const [name, paint] of Object.entries(PAINTINGS))
    await save(`pictures/${name}.webp`, ["gallery"], await paint().webp({ quality: 75 }).toBuffer(), 35);
  for (const [name, paint] of Object.entries(TEXTURES))
    await save(`textures/${name}.png`, ["gallery"], await encodeIndexedPng(paint()), 10);
}
// The film is made only when it is asked for, so that nothing else needs ffmpeg.
if (process.argv[2] === "gallery") {
  await save("videos/voyage.webm", ["gallery"], await film(), 80);
  process.exit();
}

for (const [path, build, maxTriangles, maxKilobytes] of SEA_MODELS)
  await saveModel(`sea/${path}`, ["isles"], build(), maxTriangles, maxKilobytes);
for (const [id, build] of Object.entries(ISLANDS)) {
  const island = build();
  // The validator counts the collider too, which the survey holds to a budget of its own.
  const hidden = island.colliders?.[0]?.shape.faces.length ?? 0;
  const maxTriangles = MAX_ISLAND_TRIANGLES + hidden;
  await saveModel(`sea/islands/${id}`, ["isles"], island, maxTriangles, MAX_ISLAND_KILOBYTES, MAX_ISLAND_MATERIALS);
  for (const problem of survey(island)) fail(`${id} ${problem}`);
}
for (const [name, build] of SEA_SOUNDS)
  await save(`sea/sounds/${name}.wav`, ["isles"], encodeWav(build()), MAX_SOUND_KILOBYTES);
if (process.argv[2] === "sea") process.exit();

for (const [path, build, maxTriangles, maxKilobytes, worlds] of [...MODELS, ...GAME_MODELS])
  await saveModel(path, worlds, build(), maxTriangles, maxKilobytes);
for (const [world, models, sounds] of [
  ["dungeon", DUNGEON_MODELS, DUNGEON_SOUNDS],
  ["homes", HOMES_MODELS, HOMES_SOUNDS],
] as const) {
  for (const [name, build, maxTriangles, maxKilobytes] of models)
    await saveModel(`models/${name}`, [world], build(), maxTriangles, maxKilobytes);
  for (const [name, build] of sounds)
    await save(`sounds/${name}.wav`, [world], encodeWav(build()), MAX_SOUND_KILOBYTES);
}
for (const [name, build, tint, worlds] of PORTRAITS)
  await save(`avatars/${name}.png`, worlds, encodePortrait(build(), tint), MAX_PORTRAIT_KILOBYTES);
for (const [name, build, maxKilobytes, worlds] of IMAGES)
  await save(`terrain/${name}.png`, worlds, build(), maxKilobytes);
for (const [name, build, worlds] of SOUNDS)
  await save(`sounds/${name}.wav`, worlds, encodeWav(build()), MAX_SOUND_KILOBYTES);
for (const [name, build, rate, peakDecibels, maxKilobytes] of AMBIENCE)
  await save(`sounds/${name}.wav`, ["isles"], encodeWav(master(build(), rate), rate, peakDecibels), maxKilobytes);
for (const [name, build, loops, peakDecibels, worlds] of MURMURS) {
  const samples = loops ? master(build(), MURMUR_RATE) : resampled(build(), MURMUR_RATE);
  await save(`sounds/${name}.wav`, worlds, encodeWav(samples, MURMUR_RATE, peakDecibels), MAX_MURMUR_KILOBYTES);
}
for (const [name, build] of PUPPETS)
  for (const [file, bytes] of await encodeDragonBones(name, build()))
    await save(`street/${file}`, ["isles"], bytes, MAX_PUPPET_FILE_KILOBYTES);
for (const [name, build, maxKilobytes] of LAYERS)
  await save(`street/${name}.png`, ["isles"], await encodeIndexedPng(render(build())), maxKilobytes);
