import type { SceneInfo, SkyInfo } from "./generated/scene";

export type * from "./generated/scene";

/** Gives a side-view map's kinds the looks that they have there. */
export function parseScene(json: string): SceneInfo {
  const info: SceneInfo = JSON.parse(json);
  return info.side ? { ...info, kinds: info.kinds.map((kind) => kind.side ?? kind) } : info;
}

export function hourAt({ day }: SkyInfo, seconds: number): number | undefined {
  return day ? (day[1] + (24 * seconds) / day[0]) % 24 : undefined;
}
