import { Box3, Matrix4, Vector3 } from "three";
import type { SceneInfo } from "../scene";
import { NUMBERS_PER_PLACEMENT, placementAt } from "./prop-set";
import type { Props } from "./props";

const CELL_METRES = 16;
/** The paint is read at this many pixels a side. */
const PAINT_SIDE = 1024;
const ROOM_CELL_METRES = 0.5;
/** Something covers the ground if it reaches from this far above it down to it. */
const REACH_METRES = 0.3;
/** A model is a floor if it is this many times wider than it is tall. */
const FLATNESS = 5;
const MOST_CELLS_EACH = 1024;

/** Knows where the ground is under a box, a floor, a room or a painted texture, so that no grass grows there. */
export class GroundCover {
  /** By cell, the matrices into the unit cube of each thing. */
  private readonly cells = new Map<string, Matrix4[]>();
  private readonly roomRows = new Map<number, SceneInfo["rooms"]>();
  private readonly paint: Uint8ClampedArray | undefined;
  private readonly local = new Vector3();

  constructor(
    private readonly info: SceneInfo,
    props: Props,
    paint: CanvasImageSource | undefined,
  ) {
    for (const [at, prop] of info.props.entries()) {
      const [bounds, isBox] = [props.bounds[at], prop.url === null];
      const size = bounds.getSize(new Vector3());
      if (!isBox && size.y * FLATNESS >= Math.min(size.x, size.z)) continue;
      const own = new Matrix4()
        .makeScale(size.x, Math.max(size.y, 0.01), size.z)
        .setPosition(bounds.getCenter(new Vector3()));
      for (let copy = 0; copy < prop.placements.length / NUMBERS_PER_PLACEMENT; copy++)
        this.add(placementAt(prop, copy, new Matrix4()).multiply(own));
    }
    for (const strip of info.rooms) this.roomRows.set(strip[0], [...(this.roomRows.get(strip[0]) ?? []), strip]);
    const context =
      paint &&
      Object.assign(document.createElement("canvas"), { width: PAINT_SIDE, height: PAINT_SIDE }).getContext("2d");
    if (paint) context?.drawImage(paint, 0, 0, PAINT_SIDE, PAINT_SIDE);
    this.paint = context?.getImageData(0, 0, PAINT_SIDE, PAINT_SIDE).data;
  }

  readonly covers = (point: Vector3): boolean => {
    const { x, y, z } = point;
    const [paint, local, size] = [this.paint, this.local, this.info.terrain?.size ?? [1, 1]];
    const pixel =
      4 * (Math.floor((z / size[1] + 0.5) * PAINT_SIDE) * PAINT_SIDE + Math.floor((x / size[0] + 0.5) * PAINT_SIDE));
    if (paint && paint[pixel] + paint[pixel + 1] + paint[pixel + 2] > 127) return true;
    const column = Math.floor(x / ROOM_CELL_METRES);
    if (
      this.roomRows
        .get(Math.floor(z / ROOM_CELL_METRES))
        ?.some(([, first, last, floor]) => column >= first && column <= last && floor < y + 1)
    )
      return true;
    const isOver = (matrix: Matrix4): boolean => {
      const low = local.copy(point).applyMatrix4(matrix).y;
      return (
        Math.max(Math.abs(local.x), Math.abs(local.z)) <= 0.5 &&
        low <= 0.5 &&
        low + matrix.elements[5] * REACH_METRES >= -0.5
      );
    };
    return this.cells.get(`${Math.floor(x / CELL_METRES)} ${Math.floor(z / CELL_METRES)}`)?.some(isOver) ?? false;
  };

  private add(matrix: Matrix4): void {
    const { min, max } = new Box3().setFromCenterAndSize(new Vector3(), new Vector3(1, 1, 1)).applyMatrix4(matrix);
    const [first, last] = [min, max].map((corner) => corner.divideScalar(CELL_METRES).floor());
    if ((last.x - first.x + 1) * (last.z - first.z + 1) > MOST_CELLS_EACH) return;
    matrix.invert();
    for (let x = first.x; x <= last.x; x++) {
      for (let z = first.z; z <= last.z; z++)
        if (!this.cells.get(`${x} ${z}`)?.push(matrix)) this.cells.set(`${x} ${z}`, [matrix]);
    }
  }
}
