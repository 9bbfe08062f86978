import type { Core } from "../core/core.js";
import { fetchBytes } from "./retry";
import type { StreamedMeshInfo } from "./scene";
import { reportTrouble } from "./troubles";

interface Place {
  x: number;
  y: number;
  z: number;
}

/** The nearest meshes are fetched until they have this many triangles, and those beyond the second number are freed. */
const [WANTED_TRIANGLES, KEPT_TRIANGLES] = [250_000, 500_000];
/** Whatever is this near is fetched, however many triangles it has. Play waits for it at the start. */
const NEEDED_METRES = 4;
const MOST_METRES = 200;
const MOST_AT_ONCE = 3;
const RANKING_METRES = 2;
const RETRY_MS = 3000;

/** Keeps the core supplied with the heavy collision meshes that are near the player. */
export class StreamedMeshes {
  /** A mesh is here without its bytes while it is being fetched. */
  private readonly held = new Map<StreamedMeshInfo, Uint8Array | undefined>();
  private wanted: StreamedMeshInfo[] = [];
  private rankedAt: Place | undefined;
  private fetching = 0;
  private isCurrent = false;

  constructor(
    private readonly core: Core,
    private readonly meshes: StreamedMeshInfo[],
  ) {}

  async prepare(place: Place): Promise<void> {
    await Promise.all(
      this.meshes.filter((mesh) => distanceTo(mesh, place) < NEEDED_METRES).map((mesh) => this.fetch(mesh)),
    );
  }

  /** The core starts each stay in a map without them. */
  setCurrent(isCurrent: boolean): void {
    this.isCurrent = isCurrent;
    this.rankedAt = undefined;
    for (const [{ index }, bytes] of this.held) if (bytes && isCurrent) this.core.supply_mesh(index, bytes);
  }

  follow({ x, y, z }: Place): void {
    const { rankedAt } = this;
    if (this.meshes.length === 0 || !this.isCurrent) return;
    if (rankedAt && Math.hypot(x - rankedAt.x, y - rankedAt.y, z - rankedAt.z) < RANKING_METRES) return;
    this.rankedAt = { x, y, z };
    const ranked = this.meshes.map((mesh) => ({ mesh, metres: distanceTo(mesh, { x, y, z }) }));
    let triangles = 0;
    this.wanted = [];
    for (const { mesh, metres } of ranked.sort((a, b) => a.metres - b.metres)) {
      if (metres < NEEDED_METRES + RANKING_METRES || (triangles < WANTED_TRIANGLES && metres < MOST_METRES))
        this.wanted.push(mesh);
      else if (triangles > KEPT_TRIANGLES && this.held.delete(mesh))
        this.core.supply_mesh(mesh.index, new Uint8Array());
      triangles += mesh.triangles;
    }
    this.fetchMore();
  }

  private fetchMore(): void {
    for (const mesh of this.wanted) {
      if (this.isCurrent && this.fetching < MOST_AT_ONCE && !this.held.has(mesh)) void this.fetch(mesh);
    }
  }

  private async fetch(mesh: StreamedMeshInfo): Promise<void> {
    this.held.set(mesh, undefined);
    this.fetching++;
    try {
      const bytes = new Uint8Array(await fetchBytes(mesh.url));
      if (this.held.has(mesh)) this.held.set(mesh, bytes);
      if (this.held.has(mesh) && this.isCurrent) this.core.supply_mesh(mesh.index, bytes);
    } catch (error) {
      reportTrouble("Part of the map did not load. Trying again…", error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      this.held.delete(mesh);
    }
    this.fetching--;
    this.fetchMore();
  }
}

function distanceTo({ boxes }: StreamedMeshInfo, { x, y, z }: Place): number {
  const gaps = boxes.map(([low, high]) =>
    Math.hypot(...[x, y, z].map((it, axis) => Math.max(low[axis] - it, it - high[axis], 0))),
  );
  return Math.min(...gaps);
}
