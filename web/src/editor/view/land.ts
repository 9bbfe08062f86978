import { Color, DataTexture, Group, LinearFilter, type Ray, Vector3 } from "three";
import { Downloads } from "../../downloads";
import type { Detail } from "../../view/detail";
import { Terrain } from "../../view/terrain";
import type { Files } from "../files";
import { isTable, numberOr, numbersOr, type Table, tableOr, textOr } from "../format";
import type { Raster, Rasters } from "../rasters";
import type { Ground } from "../things";

const MOST_STEPS = 600;
const shade = new Color();

/** The terrain as its files are at this moment, with any stroke that is being made. */
export class Land implements Ground {
  readonly group = new Group();
  isSideView = false;
  /** Whether it has the heights that the map names. */
  isLoaded = false;
  size: number[] | undefined;
  range = [0, 0];
  heights: Raster | undefined;
  paint: Raster | undefined;
  private terrain: Terrain | undefined;
  private key = "";
  private metres = new Float32Array();
  private shares: DataTexture | undefined;

  constructor(
    private readonly files: Files,
    private readonly rasters: Rasters,
    private readonly detail: Detail,
    /** It is told the least and the greatest X and Z of the ground that has moved, or none if all may have. */
    private readonly onChange: (area?: number[]) => void,
  ) {}

  async use(file: string, map: Table): Promise<void> {
    const terrain = tableOr(map.terrain);
    const find = (written: unknown): string | undefined => this.files.find(file, written);
    const [heightmap, paint] = [find(terrain.heightmap), find(terrain.paint)];
    const pictures = [terrain.texture, ...(Array.isArray(terrain.textures) ? terrain.textures : [])].map(find);
    const key = JSON.stringify([
      file,
      map.terrain,
      isTable(map.side),
      heightmap,
      paint,
      pictures.map((it) => it && this.files.version(it)),
    ]);
    if (key === this.key) return;
    [this.key, this.isSideView, this.isLoaded] = [key, isTable(map.side), false];
    const [heights, shares, urls] = await Promise.all([
      heightmap ? this.rasters.get(heightmap, "heights").catch(() => undefined) : undefined,
      paint ? this.rasters.get(paint, "paint").catch(() => undefined) : undefined,
      Promise.all(pictures.map((path) => (path ? this.files.url(path) : null))),
    ]);
    const rebuild = async (): Promise<void> => {
      if (this.key === key) await this.build(isTable(map.terrain) ? terrain : undefined, heights, shares, urls, key);
    };
    for (const raster of [this.heights, this.paint]) if (raster) raster.onChange = () => {};
    for (const raster of [heights, shares])
      if (raster) raster.onChange = (bounds) => (bounds ? this.redraw(raster, bounds) : void rebuild());
    await rebuild();
    if (this.key === key) this.isLoaded = terrain.heightmap === undefined || heights !== undefined;
  }

  heightAt(x: number, z: number): number {
    return this.terrain?.patches.sample(x, z, shade).height ?? 0;
  }

  follow(eye: Vector3): void {
    this.terrain?.follow(eye);
  }

  /** Returns where a ray meets the terrain, or else the plane that things are put on. */
  meet(ray: Ray): Vector3 | undefined {
    const [point, axis] = [new Vector3(), this.isSideView ? "z" : "y"] as const;
    const toPlane = -ray.origin[axis] / ray.direction[axis];
    if (!this.terrain || this.isSideView)
      return toPlane > 0 && toPlane < 1e5 ? ray.at(toPlane, point).setComponent(axis === "y" ? 1 : 2, 0) : undefined;
    const gapAt = (distance: number): number => ray.at(distance, point).y - this.heightAt(point.x, point.z);
    let [near, far] = [0, 0];
    for (let step = 0; gapAt(far) > 0; step++) {
      if (step === MOST_STEPS || far > 1e5) return undefined;
      [near, far] = [far, far + Math.max(gapAt(far) * 0.4, 0.1 + far * 0.01)];
    }
    for (let step = 0; step < 20; step++)
      [near, far] = gapAt((near + far) / 2) > 0 ? [(near + far) / 2, far] : [near, (near + far) / 2];
    return far > 0 ? point.setY(this.heightAt(point.x, point.z)) : undefined;
  }

  private async build(
    table: Table | undefined,
    heights: Raster | undefined,
    paint: Raster | undefined,
    [texture, ...layers]: (string | null)[],
    key: string,
  ): Promise<void> {
    const [size, range] = [numbersOr(table?.size, [100, 100]) as [number, number], numbersOr(table?.height, [0, 0])];
    const metres = (heights?.shown ?? new Float32Array(4)).map(
      (level) => range[0] + (level * (range[1] - range[0])) / 65_535,
    );
    const shares = paint && new DataTexture(new Uint8Array(paint.width * paint.height * 4), paint.width, paint.height);
    const colour = textOr(table?.colour, texture ? "white" : "#86b04c");
    const colours = {
      colour,
      highColour: textOr(table?.high_colour, colour),
      steepColour: textOr(table?.steep_colour, texture ? colour : "#a09888"),
    };
    const paints = shares ? ["", ...layers.filter((url) => url !== null)] : [];
    const info = {
      size,
      texture,
      paints,
      columns: heights?.width ?? 2,
      tile: numberOr(table?.tile, 8),
      grass: 0,
      ...colours,
    };
    const terrain = table && (await Terrain.build(info, metres, new Downloads(() => {}), this.detail, shares));
    if (this.key !== key) return terrain?.dispose();
    this.terrain?.dispose();
    Object.assign(this, { terrain, heights, paint, metres, shares, range, size: table && size });
    this.group.clear().add(terrain?.group ?? new Group());
    if (paint && shares) this.redraw(paint, [0, paint.height - 1, 0, paint.width - 1]);
    this.onChange();
  }

  private redraw(raster: Raster, [top, bottom, left, right]: number[]): void {
    const { terrain, shares, metres, range } = this;
    const [pixels, isPaint] = [shares?.image.data ?? [], raster === this.paint];
    if (!terrain || (!isPaint && raster !== this.heights)) return;
    for (let row = top; row <= bottom; row++) {
      for (let at = row * raster.width + left; at <= row * raster.width + right; at++) {
        if (isPaint)
          for (let part = 0; part < 3; part++) (pixels as Uint8Array)[at * 4 + part] = raster.shown[at * 3 + part];
        else metres[at] = range[0] + (raster.shown[at] * (range[1] - range[0])) / 65_535;
      }
    }
    const area = [
      terrain.patches.x(left - 1),
      terrain.patches.x(right + 1),
      terrain.patches.z(top - 1),
      terrain.patches.z(bottom + 1),
    ];
    if (isPaint && shares)
      Object.assign(shares, { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true });
    else terrain.forget([top - 1, bottom + 1, left - 1, right + 1]);
    this.onChange(isPaint ? [] : area);
  }
}
