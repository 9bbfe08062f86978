import type { SceneInfo, SkyInfo } from "./generated/scene";

export type * from "./generated/scene";

/** Swaps heavy files for their lighter forms, and gives a side-view map's kinds the looks that they have there. */
export function parseScene(json: string, isHigh: boolean): SceneInfo {
  let info: SceneInfo = JSON.parse(json);
  const lighter = new Map(Object.entries(isHigh ? info.lighter.high : info.lighter.low));
  if (lighter.size > 0) info = JSON.parse(json.replace(/world\/\w+\.\w+/g, (url) => lighter.get(url) ?? url));
  return info.side ? { ...info, kinds: info.kinds.map((kind) => kind.side ?? kind) } : info;
}

export function hourAt({ day }: SkyInfo, seconds: number): number | undefined {
  return day ? (day[1] + (24 * seconds) / day[0]) % 24 : undefined;
}
