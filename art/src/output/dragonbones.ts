import { FRAME_RATE, type Motion, type Puppet } from "../cutout/puppet.ts";
import { type Pair, times } from "../maths.ts";
import { packAtlas } from "./atlas.ts";

/** Undefined for zero, which is the default and so need not be written. */
const round = (value: number): number | undefined => Math.round(value * 10) / 10 || undefined;
const json = (value: object): Buffer => Buffer.from(`${JSON.stringify(value)}\n`);

function animation({ name, frames, step, loops, pose, blinks }: Motion, { bones, slots }: Puppet): object {
  const poses = times(frames / step + 1, (index) => pose((index * step) / frames));
  /** Linear keys, or nothing for a bone that stays at rest. */
  const keys = (values: Record<string, number | undefined>[]): object[] | undefined =>
    values.some((value) => Object.values(value).some(Boolean))
      ? values.map((value, index) =>
          index * step < frames
            ? { duration: step > 1 ? step : undefined, tweenEasing: 0, ...value }
            : { duration: 0, ...value },
        )
      : undefined;
  const bone = bones.map(({ name }) => ({
    name,
    translateFrame: keys(
      poses.map(({ shift }) => shift?.[name] ?? [0, 0]).map(([x, y]) => ({ x: round(x), y: round(y) })),
    ),
    rotateFrame: keys(poses.map(({ turn }) => ({ rotate: round(turn[name] ?? 0) }))),
  }));
  const changes = [0, ...(blinks ?? []).flat()];
  const displayFrame = changes.map((at, index) => ({
    duration: (changes[index + 1] ?? frames) - at,
    value: index % 2,
  }));
  return {
    name,
    duration: frames,
    playTimes: loops ? 0 : 1,
    bone: bone.filter((it) => it.translateFrame || it.rotateFrame),
    slot: slots.filter((slot) => blinks && slot[3]).map(([name]) => ({ name, displayFrame })),
  };
}

/** The three files of DragonBones JSON 5.5, by name. */
export async function encodeDragonBones(name: string, puppet: Puppet): Promise<[file: string, bytes: Buffer][]> {
  const { bones, slots, motions } = puppet;
  const { png, width, height, regions } = await packAtlas(
    slots.flatMap(([slot, , ...drawings]) =>
      drawings.map((art = "", index): [string, string] => [`${slot}/${index}`, art]),
    ),
  );
  const from = (bone: string | undefined, [x, y]: Pair): object => {
    const [originX, originY] = bones.find((it) => it.name === bone)?.at ?? [0, 0];
    return { x: x - originX, y: y - originY };
  };
  const displays = (slot: string, bone: string): object[] =>
    regions
      .filter((region) => region.name.startsWith(`${slot}/`))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map((region) => ({ name: region.name, transform: from(bone, region.centre) }));
  const armature = {
    type: "Armature",
    name,
    frameRate: FRAME_RATE,
    bone: bones.map(({ name, parent, at }) => ({ name, parent, transform: from(parent, at) })),
    slot: slots.map(([name, parent]) => ({ name, parent })),
    skin: [{ slot: slots.map(([name, bone]) => ({ name, display: displays(name, bone) })) }],
    animation: motions.map((motion) => animation(motion, puppet)),
    defaultActions: [{ gotoAndPlay: "idle" }],
  };
  const SubTexture = regions.map(({ name, x, y, width, height }) => ({ name, x, y, width, height }));
  return [
    [
      `${name}_ske.json`,
      json({ name, version: "5.5", compatibleVersion: "5.5", frameRate: FRAME_RATE, armature: [armature] }),
    ],
    [`${name}_tex.json`, json({ name, imagePath: `${name}_tex.png`, width, height, SubTexture })],
    [`${name}_tex.png`, png],
  ];
}
