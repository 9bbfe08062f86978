import { type Box3, MathUtils, Plane, Vector3 } from "three";
import type { Op } from "../../generated/editor";
import type { Editor } from "../editor";
import type { Table } from "../format";
import type { Thing } from "../project";
import { isBox, placeKey, riseOf } from "../things";
import { placeAt } from "../transform";
import type { ScreenPoint } from "../view/viewport";
import { type Drag, hasDragged, type Tool } from "./tool";

const GHOST = "ghost";
const MOST_IN_ONE_DRAG = 900;
/** These are laid side by side by a drag. */
const TILED = ["prop", "prefab"];
const LEAST_WALL_METRES = 0.6;
const MOST_HUNG_METRES = 1.9;
const TURNED = ["prop", "prefab", "sign", "spawn", "box", "platform"];

export interface Template {
  label: string;
  list: string;
  /** It is asked for at each placing, so that a name can be new each time. */
  value(): Table;
  /** What must be added elsewhere for it to work. */
  ops?: () => Op[];
}

/** Shows a new thing under the pointer, and puts it down with a click. */
export class Placing implements Tool {
  readonly hint: string;
  private yaw = 0;
  private last: ScreenPoint | undefined;

  constructor(
    private readonly editor: Editor,
    readonly template: Template,
  ) {
    const drag = TILED.includes(template.list) ? " Drag to lay a row or a floor." : "";
    this.hint = `Click to place ${template.label}.${drag} R turns it, and Esc stops.`;
  }

  turn(): void {
    this.yaw = (this.yaw + 90) % 360;
    if (this.last) this.hover(this.last);
  }

  hover(pointer: ScreenPoint): void {
    this.last = pointer;
    const spot = this.spotAt(pointer);
    this.show(spot ? [this.thingAt(spot.point, spot.yaw)] : []);
  }

  press(start: PointerEvent): Drag | undefined {
    const { viewport } = this.editor;
    const spot = this.spotAt(start);
    if (!spot) return undefined;
    let things = [this.thingAt(spot.point, spot.yaw)];
    const size = viewport.figures.builder
      .build(this.editor.selection.file.value, things[0], viewport.land)
      .bounds.getSize(new Vector3());
    const isOnLand = Math.abs(spot.point.y - viewport.land.heightAt(spot.point.x, spot.point.z)) < 1e-3;
    const move = (event: PointerEvent): void => {
      const plane = new Plane().setFromNormalAndCoplanarPoint(
        viewport.land.isSideView ? new Vector3(0, 0, 1) : new Vector3(0, 1, 0),
        spot.point,
      );
      const way = viewport.rayAt(event).ray.intersectPlane(plane, new Vector3())?.sub(spot.point);
      if (!way || !hasDragged(start, event) || !TILED.includes(this.template.list)) return;
      const [stepX, stepZ] = [size.x, size.z].map((it) => Math.max(Math.round(it * 100) / 100, 0.1));
      // A wall goes only along its length.
      const [across, along] = [
        size.x < size.z / 2 ? 0 : Math.round(way.x / stepX),
        size.z < size.x / 2 ? 0 : Math.round(way.z / stepZ),
      ];
      const columns = Math.abs(across) + 1;
      things = Array.from({ length: Math.min(columns * (Math.abs(along) + 1), MOST_IN_ONE_DRAG) }, (_, at) => {
        const point = new Vector3(
          (at % columns) * Math.sign(across) * stepX,
          0,
          Math.floor(at / columns) * Math.sign(along) * stepZ,
        ).add(spot.point);
        return this.thingAt(
          isOnLand && !viewport.land.isSideView ? point.setY(viewport.land.heightAt(point.x, point.z)) : point,
          spot.yaw,
        );
      });
      this.show(things);
    };
    return { move, finish: () => this.add(things), cancel: () => this.leave() };
  }

  /** Places one with no more ado, and selects it. */
  drop(pointer: ScreenPoint): void {
    const { camera } = this.editor.viewport;
    const spot = this.spotAt(pointer) ?? {
      point: camera.heading.multiplyScalar(10).add(camera.position).round(),
      yaw: 0,
    };
    this.add([this.thingAt(spot.point, spot.yaw)]);
  }

  leave(): void {
    this.show([]);
  }

  private spotAt(pointer: ScreenPoint): { point: Vector3; yaw: number } | undefined {
    const { viewport, snapping, selection } = this.editor;
    const [{ land }, ray, isOther] = [
      viewport,
      viewport.rayAt(pointer),
      ({ id }: Thing): boolean => !id.startsWith(GHOST),
    ];
    const hit = land.isSideView
      ? { point: land.meet(ray.ray), normal: new Vector3(0, 1, 0), thing: undefined }
      : viewport.pick(ray, isOther, true);
    if (!hit?.point || hit.point.distanceTo(ray.ray.origin) > 2000) return undefined;
    const { point, normal } = hit;
    // The edge of a floor counts as its top.
    const under = hit.thing && viewport.figures.boundsOf([hit.thing]);
    if (under && Math.abs(normal.y) < 0.5 && under.max.y - under.min.y <= LEAST_WALL_METRES) point.y = under.max.y;
    const boundsAt = (at: Vector3): Box3 =>
      viewport.figures.builder.build(selection.file.value, this.thingAt(at, this.yaw), land).bounds;
    const isSmall =
      this.template.list === "sign" || Math.max(...boundsAt(point).getSize(new Vector3())) < MOST_HUNG_METRES;
    const isWall = Math.abs(normal.y) < 0.5 && under && under.max.y - under.min.y > LEAST_WALL_METRES;
    // What is too large to hang on a wall stands at its foot.
    if (isWall && !isSmall) point.setY(snapping.supportAt(point.clone().addScaledVector(normal, 0.6), isOther, 0));
    else if (isWall) {
      const yaw = Math.round(MathUtils.radToDeg(Math.atan2(normal.x, normal.z)) / 90) * 90;
      const along = Math.abs(normal.x) > Math.abs(normal.z) ? "z" : "x";
      const probe = this.thingAt(point, 0);
      point[along] = snapping.round(point[along]);
      const gap = this.template.list === "light" ? 0.4 : this.template.list === "sign" ? 0.05 : 0;
      point.addScaledVector(normal, gap).setY(snapping.round(point.y) - riseOf(probe, land));
      return { point, yaw: MathUtils.euclideanModulo(yaw + this.yaw, 360) };
    }
    const [probe, bounds] = [this.thingAt(point, this.yaw), boundsAt(point)];
    const wasOnLand = Math.abs(point.y - land.heightAt(point.x, point.z)) < 0.01;
    point.add(
      snapping.snap(
        new Vector3(),
        isBox(probe) ? bounds.min : point,
        bounds,
        land.isSideView ? ["x", "y"] : ["x", "z"],
        isOther,
      ),
    );
    if (wasOnLand && !land.isSideView) point.y = land.heightAt(point.x, point.z);
    return { point, yaw: this.yaw };
  }

  /** `point` is what it stands on. */
  private thingAt(point: Vector3, yaw: number): Thing {
    const [{ list }, { land }] = [this.template, this.editor.viewport];
    const probe = { id: GHOST, list, value: this.template.value() };
    const rise = riseOf(probe, land);
    const place = { [placeKey(probe)]: placeAt(point.clone().setY(point.y + rise), land, true, rise) };
    const turned = yaw !== 0 && TURNED.includes(list) ? { yaw } : {};
    return {
      ...probe,
      value:
        isBox(probe) || list === "sign"
          ? { ...place, ...probe.value, ...turned }
          : { ...probe.value, ...place, ...turned },
    };
  }

  private show(things: Thing[]): void {
    this.editor.selection.preview(things.map((thing, at) => [{ ...thing, id: `${GHOST}${at}` }, thing.value]));
  }

  private add(things: Thing[]): void {
    this.leave();
    this.editor.commands.add(`Add ${this.template.label}`, things, this.template.ops?.());
  }
}
