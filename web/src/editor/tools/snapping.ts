import { signal } from "@preact/signals";
import { type Box3, Raycaster, Vector3 } from "three";
import type { Thing } from "../project";
import type { Viewport } from "../view/viewport";

export const GRIDS = [0, 0.1, 0.25, 0.5, 1, 2, 4];
/** Edges that are nearer than this are brought together. */
const EDGE_METRES = 0.3;
/** Something that is dragged climbs onto what is at most this much higher. */
const STEP_METRES = 1.1;

export class Snapping {
  readonly grid = signal(0.5);
  readonly usesEdges = signal(true);

  constructor(private readonly viewport: Viewport) {}

  /** Without a grid, it still rounds to centimetres. */
  round(metres: number): number {
    const step = this.grid.value || 0.01;
    return Math.round(metres / step) * step;
  }

  /** Changes `move` along these axes, so that a face of `bounds` meets that of a neighbour, or else so that `anchor` is on the grid. */
  snap(
    move: Vector3,
    anchor: Vector3,
    bounds: Box3,
    axes: ("x" | "y" | "z")[],
    isOther: (thing: Thing) => boolean,
  ): Vector3 {
    const moved = bounds.clone().translate(move);
    const [reach, near] = [moved.clone().expandByScalar(EDGE_METRES), [] as Box3[]];
    for (const figure of this.usesEdges.value ? this.viewport.figures.all : []) {
      if (figure.bounds.intersectsBox(reach) && isOther(figure.thing) && figure.items.some((item) => item.isSurface))
        near.push(figure.bounds);
    }
    for (const axis of axes) {
      const [low, high, onGrid] = [
        moved.min[axis],
        moved.max[axis],
        this.round(anchor[axis] + move[axis]) - anchor[axis] - move[axis],
      ];
      // Only like things line up by their sides, or a wall would cling to the edge of every floor.
      const isAlike = ({ min, max }: Box3): boolean => Math.abs(max[axis] - min[axis] - (high - low)) < 0.01;
      const gapsTo = (other: Box3): number[] => [
        other.max[axis] - low,
        other.min[axis] - high,
        ...(isAlike(other) ? [other.min[axis] - low] : []),
      ];
      const gaps = near.flatMap(gapsTo).filter((gap) => Math.abs(gap) < EDGE_METRES);
      move[axis] += gaps.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? onGrid;
    }
    return move;
  }

  /** Returns the height of what is under a point, or a little above it. */
  supportAt(point: Vector3, isOther: (thing: Thing) => boolean, step = STEP_METRES): number {
    const ground = this.viewport.land.heightAt(point.x, point.z);
    const from = point.clone().setY(Math.max(point.y, this.viewport.land.size ? ground : point.y) + step);
    return this.viewport.pick(new Raycaster(from, new Vector3(0, -1, 0)), isOther, true)?.point.y ?? point.y;
  }
}
