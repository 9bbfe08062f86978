import type { CharacterInfo } from "../scene";

/** What the server knows of the model. `describe` in `crates/content/world/src/models/mod.rs` has the same shape. */
export interface Facts {
  name: string;
  format: string;
  bytes: number;
  triangles: number;
  isFlat: boolean;
  /** How a world would take it to face, in degrees, if that can be told. */
  facing: number | null;
  clips: { name: string; seconds: number; frameRate: number | null }[];
  /** The clip that a world would choose for each gait. */
  gaits: CharacterInfo["gaits"];
  hiddenNodes: number[];
  warnings: string[];
}

const GAITS = ["idle", "walk", "run", "jump", "fall"];

/** Returns the TOML that would use the model in a world. `shown` is the clip that is playing. */
export function toml(
  { name, clips, gaits, isFlat, facing: usual }: Facts,
  height: number,
  facing: number,
  shown: number,
): string {
  const lines = ["[kinds.player]", `model = ${JSON.stringify(`models/${name}`)}`, `height = ${height}`];
  if (facing !== (isFlat ? 90 : (usual ?? 0))) lines.push(`facing = ${facing}`);
  const isOwn = (clip: number | null, gait: number): boolean =>
    clip !== null && gaits.indexOf(clip) === gait && clips[clip].name !== "";
  const chosen = gaits.flatMap((clip, gait) =>
    isOwn(clip, gait) ? [`animation.${GAITS[gait]} = ${JSON.stringify(clips[clip ?? 0].name)}`] : [],
  );
  lines.push(...chosen);
  const clip = clips[shown];
  if (clip) {
    const stretch = clip.frameRate
      ? `frames = [0, ${Math.round(clip.seconds * clip.frameRate)}]`
      : `seconds = [0, ${Number(clip.seconds.toFixed(2))}]`;
    lines.push(
      "# To use a part of this clip:",
      `# clips.wave = { ${shown > 0 ? `of = ${JSON.stringify(clip.name)}, ` : ""}${stretch} }`,
    );
  }
  return lines.join("\n");
}
