import type { Core } from "../core/core.js";
import { Downloads } from "./downloads";
import type { LoadedMap } from "./maps";
import { reportTrouble } from "./troubles";

/** A loaded location is kept until the player is this many metres beyond its reach. */
const KEEPING_METRES = 60;
const RETRY_MS = 3000;

/** Loads a map's locations as the player comes near, and frees them when they are left behind. */
export class Locations {
  /** The locations that are wanted, with their colliders once those have arrived. */
  private readonly wanted = new Map<number, { done: Promise<void>; colliders?: Uint8Array }>();
  private isCurrent = false;

  constructor(
    private readonly core: Core,
    private readonly map: Pick<LoadedMap, "info" | "stage">,
  ) {}

  get count(): number {
    return [...this.wanted.values()].filter((it) => it.colliders).length;
  }

  /** Resolves once all that is near a place has loaded, or has failed to. */
  async follow({ x, z }: { x: number; z: number }): Promise<void> {
    this.map.info.locations.forEach(({ at, reach }, index) => {
      const beyond = Math.hypot(at[0] - x, at[1] - z) - reach;
      if (beyond < 0 && !this.wanted.has(index)) this.load(index);
      if (beyond > KEEPING_METRES && this.wanted.delete(index)) this.free(index);
    });
    await Promise.all([...this.wanted.values()].map((it) => it.done));
  }

  /** The core starts each stay in a map with no locations. */
  setCurrent(isCurrent: boolean): void {
    this.isCurrent = isCurrent;
    for (const [index, { colliders }] of this.wanted) if (colliders && isCurrent) this.core.stream(index, colliders);
  }

  private load(index: number): void {
    // Each location has its own downloads, so that its bytes are freed with it.
    const downloads = new Downloads(() => {});
    const { url, props } = this.map.info.locations[index];
    const fetch = async (): Promise<void> => {
      const colliders = new Uint8Array(await downloads.get(url));
      if (this.wanted.get(index) !== entry) return;
      Object.assign(entry, { colliders });
      if (this.isCurrent) this.core.stream(index, colliders);
      await this.map.stage?.addLocation(index, props, downloads);
      if (!this.wanted.has(index)) this.free(index);
    };
    const retry = (error: unknown): void => {
      reportTrouble("Part of the map did not load. Trying again…", error);
      setTimeout(() => this.wanted.get(index) === entry && this.wanted.delete(index), RETRY_MS);
    };
    const entry = { done: Promise.resolve().then(fetch).catch(retry) };
    this.wanted.set(index, entry);
  }

  private free(index: number): void {
    if (this.isCurrent) this.core.stream(index, new Uint8Array());
    this.map.stage?.removeLocation(index);
  }
}
