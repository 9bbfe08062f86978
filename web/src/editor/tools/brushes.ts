import { signal } from "@preact/signals";
import { MathUtils, Vector2, Vector3 } from "three";
import type { Editor } from "../editor";
import type { Raster } from "../rasters";
import type { Drag, Tool } from "./tool";

export const SCULPTING = ["Raise", "Lower", "Smooth", "Flatten", "Ramp"] as const;
const DAB_MS = 33;
/** At full strength, each dab raises the middle by this share of the brush's radius. */
const RISE_SHARE = 0.03;

/** A texture is named by its channel, or by -1 for the terrain's own. Plants are named by their mask. */
export type Brush =
  { type: (typeof SCULPTING)[number] } | { type: "Paint"; channel: number } | { type: "Plants"; mask: string };

/** Sculpts the terrain, and paints its textures and its plants. */
export class Brushes implements Tool {
  readonly hint = "Drag to use the brush. Ctrl does the opposite, Shift smooths, and [ and ] change its size.";
  readonly brush = signal<Brush>({ type: "Raise" });
  readonly radius = signal(6);
  readonly strength = signal(0.5);
  private mask: Raster | undefined;

  constructor(private readonly editor: Editor) {}

  use(brush: Brush): void {
    [this.brush.value, this.mask] = [brush, undefined];
    const keep = (mask: Raster): void => {
      if (this.brush.value === brush) this.mask = mask;
    };
    if (brush.type === "Plants")
      this.editor.rasters.get(brush.mask, "mask").then(keep, (error) => this.editor.project.fail(error.message));
  }

  hover(event: PointerEvent): void {
    this.outline(this.pointAt(event));
  }

  press(start: PointerEvent): Drag | undefined {
    const [{ land }, brush, from] = [this.editor.viewport, this.brush.value, this.pointAt(start)];
    const raster = brush.type === "Paint" ? land.paint : brush.type === "Plants" ? this.mask : land.heights;
    if (!raster || !from || !/\.png$/i.test(raster.file)) return undefined;
    let [event, point] = [start, from];
    const dab = (): void => {
      this.dab(raster, point, from, event);
      this.outline(point);
    };
    const timer = brush.type === "Ramp" ? undefined : setInterval(dab, DAB_MS);
    dab();
    return {
      move: (moved) => {
        const [last, to] = [point, this.pointAt(moved) ?? point];
        const dabs =
          brush.type === "Ramp" ? 1 : Math.min(Math.floor(last.distanceTo(to) / (this.radius.value / 3)), 200);
        event = moved;
        for (let at = 1; at <= dabs; at++) this.dab(raster, last.clone().lerp(to, at / dabs), from, event);
        point = to;
        this.outline(to);
      },
      finish: () => {
        clearInterval(timer);
        void raster.finish(brush.type === "Plants" ? "Paint plants" : `${brush.type} the terrain`);
      },
      cancel: () => {
        clearInterval(timer);
        raster.cancel();
      },
    };
  }

  leave(): void {
    this.outline(undefined);
  }

  private pointAt(event: PointerEvent): Vector3 | undefined {
    const { viewport } = this.editor;
    return viewport.land.size && viewport.land.meet(viewport.rayAt(event).ray);
  }

  private outline(centre: Vector3 | undefined): void {
    const { land, guides } = this.editor.viewport;
    guides.value = Array.from({ length: centre ? 96 : 0 }, (_, at) => {
      const point = new Vector3()
        .setFromCylindricalCoords(this.radius.value, (Math.ceil(at / 2) * Math.PI) / 24, 0)
        .add(centre as Vector3);
      return point.setY(land.heightAt(point.x, point.z));
    });
  }

  private dab(raster: Raster, point: Vector3, from: Vector3, { ctrlKey, metaKey, shiftKey }: PointerEvent): void {
    const [{ size = [1, 1], range }, brush, strength] = [
      this.editor.viewport.land,
      this.brush.value,
      this.strength.value,
    ];
    const { width, height, shown } = raster;
    const [cellX, cellZ] = [size[0] / (width - 1), size[1] / (height - 1)];
    const radius = Math.max(this.radius.value, cellX, cellZ);
    const isOpposite = ctrlKey || metaKey;
    const type = raster.kind === "heights" && shiftKey ? "Smooth" : brush.type;
    const levels = (metres: number): number => (metres * raster.most) / (range[1] - range[0] || 1);
    const [start, end] = [type === "Ramp" ? from : point, point].map(
      ({ x, z }) => new Vector2(x + size[0] / 2, z + size[1] / 2),
    );
    const span = (axis: "x" | "y", cell: number, count: number): number[] =>
      [Math.min(start[axis], end[axis]) - radius, Math.max(start[axis], end[axis]) + radius].map((it) =>
        MathUtils.clamp(Math.round(it / cell), 0, count - 1),
      );
    const bounds = [...span("y", cellZ, height), ...span("x", cellX, width)];
    const [way, spot] = [end.clone().sub(start), new Vector2()];
    const reach = Math.max(Math.round(radius / cellX / 4), 1);
    const near = (column: number, row: number): number =>
      shown[MathUtils.clamp(row, 0, height - 1) * width + MathUtils.clamp(column, 0, width - 1)];
    if (type === "Ramp") raster.cancel();
    for (let row = bounds[0]; row <= bounds[1]; row++) {
      for (let column = bounds[2]; column <= bounds[3]; column++) {
        const along = MathUtils.clamp(
          spot
            .set(column * cellX, row * cellZ)
            .sub(start)
            .dot(way) / (way.lengthSq() || 1),
          0,
          1,
        );
        const share = spot.addScaledVector(way, -along).length() / radius;
        if (share >= 1) continue;
        const [at, soft, firm] = [
          row * width + column,
          1 - MathUtils.smoothstep(share, 0, 1),
          1 - MathUtils.smoothstep(share, 0.6, 1),
        ];
        const approach = (sample: number, wanted: number, weight: number): void =>
          raster.set(sample, MathUtils.lerp(shown[sample], wanted, weight));
        if (type === "Raise" || type === "Lower") {
          raster.set(
            at,
            shown[at] + levels(radius * RISE_SHARE * strength * soft) * ((type === "Lower") === isOpposite ? 1 : -1),
          );
        } else if (type === "Smooth") {
          const around =
            near(column - reach, row) +
            near(column + reach, row) +
            near(column, row - reach) +
            near(column, row + reach);
          approach(at, around / 4, strength * soft);
        } else if (type === "Flatten") approach(at, levels(from.y - range[0]), strength * firm);
        else if (type === "Ramp") approach(at, levels(MathUtils.lerp(from.y, point.y, along) - range[0]), firm);
        else if (brush.type !== "Paint") approach(at, isOpposite ? 0 : raster.most, strength * firm);
        else
          for (let channel = 0; channel < 3; channel++)
            approach(at * 3 + channel, channel === brush.channel && !isOpposite ? raster.most : 0, strength * firm);
      }
    }
    raster.onChange(bounds);
  }
}
