export type Quality = "high" | "low" | "none";

export interface Options {
  name: string | undefined;
  avatar: string | undefined;
  map: string | undefined;
  party: string | undefined;
  quality: Quality;
}

export function readOptions(): Options {
  const query = new URLSearchParams(location.search);
  const asked = query.get("quality")?.toLowerCase();
  const fitting = matchMedia("(pointer: coarse)").matches ? "low" : "high";
  return {
    name: query.get("name")?.trim() || undefined,
    avatar: query.get("avatar")?.trim() || undefined,
    map: query.get("map")?.trim() || undefined,
    party: query.get("party")?.trim() || undefined,
    quality: asked === "high" || asked === "low" || asked === "none" ? asked : fitting,
  };
}
