import { settings } from "./settings";
export type Quality = "high" | "low" | "none";

export interface Options {
  name: string | undefined;
  avatar: string | undefined;
  map: string | undefined;
  party: string | undefined;
  /** Whether the link says that this is a shared computer. */
  isShared: boolean;
  quality: Quality;
  /** Whether the player has left the quality to the page. */
  adapts: boolean;
  mayUseDatagrams: boolean;
}

export function readOptions(): Options {
  const query = new URLSearchParams(location.search);
  const asked = query.get("quality")?.toLowerCase() ?? settings.quality;
  const chosen = (["high", "low", "none"] as const).find((quality) => quality === asked);
  const fitting = matchMedia("(pointer: coarse)").matches ? "low" : "high";
  return {
    name: query.get("name")?.trim() || undefined,
    avatar: query.get("avatar")?.trim() || undefined,
    map: query.get("map")?.trim() || undefined,
    party: query.get("party")?.trim() || undefined,
    isShared: query.has("shared"),
    quality: chosen ?? fitting,
    adapts: !chosen,
    mayUseDatagrams: query.get("transport")?.toLowerCase() !== "websocket",
  };
}
