import type { Core } from "../core/core.js";
import type { Downloads } from "./downloads";
import { Locations } from "./locations";
import { locate } from "./nodes";
import type { Quality } from "./options";
import { withRetries } from "./retry";
import { parseScene, type SceneInfo } from "./scene";
import { StreamedMeshes } from "./streamed-meshes";
import type { Stage } from "./view/stage";
import type { View } from "./view/view";
import { loadWorldLanguage } from "./words/words";

/** What lies beyond a portal is fetched once the player is this near to it, in metres. */
const PRELOAD_METRES = 40;

export interface LoadedMap {
  sceneUrl: string;
  info: SceneInfo;
  /** Undefined with `quality=none`. */
  stage: Stage | undefined;
  locations: Locations;
  meshes: StreamedMeshes;
}

/** Loads maps one at a time, and frees each once it is neither shown nor the latest. */
export class Maps {
  view: View | undefined;
  current: LoadedMap | undefined;
  private latest: { urls: string; done: Promise<LoadedMap> } | undefined;
  private level: { url: string; heights: Float32Array } | undefined;
  private readonly alive = new Set<LoadedMap>();
  private readonly preloaded = new Set<string>();

  constructor(
    private readonly core: Core,
    private readonly quality: Quality,
    private readonly downloads: Downloads,
  ) {}

  /** Loads a map. Once this resolves, the core is ready to enter it. */
  load(levelUrl: string, sceneUrl: string): Promise<LoadedMap> {
    const urls = levelUrl + sceneUrl;
    if (this.latest?.urls === urls) return this.latest.done;
    const earlier = this.latest?.done.catch(() => {}) ?? Promise.resolve();
    const latest = { urls, done: earlier.then(() => this.fetch(levelUrl, sceneUrl)) };
    // A failed load is forgotten, so that asking for the map again retries it.
    latest.done.catch(() => Object.assign(latest, { urls: "" }));
    this.latest = latest;
    return latest.done;
  }

  show(map: LoadedMap): void {
    this.current?.locations.setCurrent(false);
    this.current?.meshes.setCurrent(false);
    this.current = map;
    this.preloaded.clear();
    if (map.stage) this.view?.show(map.stage);
    this.freeAllBut(map);
  }

  /** Puts the maps beyond nearby portals into the browser's cache. */
  preloadNear({ x, z }: { x: number; z: number }): void {
    const { current } = this;
    for (const { to, at } of current?.info.portals ?? []) {
      if (this.preloaded.has(to) || Math.hypot(at[0] - x, at[2] - z) > PRELOAD_METRES) continue;
      this.preloaded.add(to);
      // If this fails, the files are fetched when they are needed.
      this.preload(`${current?.sceneUrl}.beyond`, to).catch(() => {});
    }
  }

  private async preload(listUrl: string, map: string): Promise<void> {
    const get = (url: string): Promise<Response> => fetch(locate(url), { priority: "low" });
    const [levelUrl, sceneUrl] = (await (await get(listUrl)).json())[map];
    const urls = [
      levelUrl,
      ...filesOf(parseScene(await (await get(sceneUrl)).text(), this.quality === "high"), this.quality),
    ];
    await Promise.all(urls.map(async (url) => (await get(url)).arrayBuffer()));
  }

  private async fetch(levelUrl: string, sceneUrl: string): Promise<LoadedMap> {
    const { downloads } = this;
    this.freeAllBut(this.current);
    const describe = async (): Promise<SceneInfo> => {
      const info = await fetchMap(undefined, sceneUrl, this.quality, downloads);
      await loadWorldLanguage(info.translations, (url) => downloads.get(url));
      return info;
    };
    try {
      const [level, info, renderer] = await Promise.all([
        this.level?.url === levelUrl ? undefined : downloads.get(levelUrl),
        describe(),
        // The renderer is most of the client's code, and `quality=none` never fetches it.
        this.quality === "none" ? undefined : withRetries(() => import("./view/view")),
      ]);
      if (level) this.level = { url: levelUrl, heights: this.core.load(new Uint8Array(level)) };
      if (renderer) this.view ??= new renderer.View(this.quality === "high");
      const [meshes, [x, y, z]] = [new StreamedMeshes(this.core, info.streamedMeshes), info.start];
      const [stage] = await Promise.all([
        this.view?.build(info, this.level?.heights, downloads),
        meshes.prepare({ x, y, z }),
      ]);
      const map = { sceneUrl, info, stage, meshes, locations: new Locations(this.core, { info, stage }) };
      this.alive.add(map);
      await map.locations.follow({ x, z });
      return map;
    } finally {
      downloads.clear();
    }
  }

  private freeAllBut(kept: LoadedMap | undefined): void {
    for (const map of this.alive) {
      if (map === kept) continue;
      map.stage?.dispose();
      this.alive.delete(map);
    }
  }
}

/** Starts every download of a map, which needs no core. A failure is reported where the file is used. */
export async function fetchMap(
  levelUrl: string | undefined,
  sceneUrl: string,
  quality: Quality,
  downloads: Downloads,
): Promise<SceneInfo> {
  const scene = downloads.get(sceneUrl);
  if (levelUrl) downloads.get(levelUrl).catch(() => {});
  if (quality !== "none") import("./view/view").catch(() => {});
  const info = parseScene(new TextDecoder().decode(await scene), quality === "high");
  for (const url of filesOf(info, quality)) downloads.get(url).catch(() => {});
  return info;
}

function filesOf({ terrain, kinds, expected, props, platforms, parts, side }: SceneInfo, quality: Quality): string[] {
  const characters = expected.flatMap((kind) => kinds[kind].model ?? []);
  const users = [
    ...characters,
    ...characters.flatMap((it) => it.clips),
    ...props,
    ...platforms,
    ...parts,
    ...(side?.layers ?? []),
  ];
  const urls = [terrain?.texture, ...(terrain?.paints ?? []), ...users.map((user) => user.url)];
  return quality === "none" ? [] : [...new Set(urls.filter((url) => typeof url === "string"))];
}
