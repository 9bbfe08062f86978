import { BufferAttribute, BufferGeometry, Color, MathUtils, Vector3 } from "three";
import { clamp } from "../angles";
import type { TerrainInfo } from "../scene";

/** Builds the geometry of any square of the terrain's grid, at any level of detail. */
export class TerrainPatches {
  readonly columns: number;
  readonly rows: number;
  private readonly cellX: number;
  private readonly cellZ: number;
  private readonly lowest: number;
  private readonly highest: number;
  private readonly colours: Color[];

  constructor(
    private readonly info: TerrainInfo,
    private readonly heights: Float32Array,
    /** The number of cells along a patch's side. */
    readonly cells: number,
  ) {
    this.columns = info.columns;
    this.rows = heights.length / info.columns;
    this.cellX = info.size[0] / (this.columns - 1);
    this.cellZ = info.size[1] / (this.rows - 1);
    this.lowest = heights.reduce((a, b) => Math.min(a, b));
    this.highest = heights.reduce((a, b) => Math.max(a, b)) + 1;
    this.colours = [info.colour, info.highColour, info.steepColour].map((colour) => new Color(colour));
  }

  x(column: number): number {
    return column * this.cellX - this.info.size[0] / 2;
  }

  z(row: number): number {
    return row * this.cellZ - this.info.size[1] / 2;
  }

  /** Vertices are relative to the patch's corner. A skirt hangs from its rim to hide the cracks between levels of detail. */
  build(firstColumn: number, firstRow: number, stride: number): BufferGeometry {
    const across = Math.min(this.cells, Math.ceil((this.columns - 1 - firstColumn) / stride)) + 3;
    const down = Math.min(this.cells, Math.ceil((this.rows - 1 - firstRow) / stride)) + 3;
    const [position, normal, color, uv] = [3, 3, 3, 2].map(
      (size) => new BufferAttribute(new Float32Array(across * down * size), size),
    );
    const skirt = 2 * stride * Math.max(this.cellX, this.cellZ);
    const [facing, shade] = [new Vector3(), new Color()];
    const [firstU, firstV] = [
      ((firstColumn * this.cellX) / this.info.tile) % 1,
      ((firstRow * this.cellZ) / this.info.tile) % 1,
    ];

    for (let vertex = 0; vertex < across * down; vertex++) {
      const [i, j] = [vertex % across, Math.floor(vertex / across)];
      const column = Math.min(firstColumn + clamp(i - 1, 0, across - 3) * stride, this.columns - 1);
      const row = Math.min(firstRow + clamp(j - 1, 0, down - 3) * stride, this.rows - 1);
      const isSkirt = i === 0 || j === 0 || i === across - 1 || j === down - 1;
      const [x, z] = [(column - firstColumn) * this.cellX, (row - firstRow) * this.cellZ];
      const slopeX = (this.height(column + 1, row) - this.height(column - 1, row)) / (2 * this.cellX);
      const slopeZ = (this.height(column, row + 1) - this.height(column, row - 1)) / (2 * this.cellZ);
      facing.set(-slopeX, 1, -slopeZ).normalize();
      this.paint(shade, this.x(column), this.z(row), this.height(column, row), facing.y);
      position.setXYZ(vertex, x, this.height(column, row) - (isSkirt ? skirt : 0), z);
      normal.setXYZ(vertex, facing.x, facing.y, facing.z);
      color.setXYZ(vertex, shade.r, shade.g, shade.b);
      uv.setXY(vertex, firstU + x / this.info.tile, firstV + z / this.info.tile);
    }
    return Object.assign(new BufferGeometry(), { attributes: { position, normal, color, uv } }).setIndex(
      triangles(across, down),
    );
  }

  /** The ground at a place, with its colour in `shade`. Beyond the edge, it counts as a cliff. */
  sample(x: number, z: number, shade: Color): { height: number; upright: number } {
    const [across, down] = [(x - this.x(0)) / this.cellX, (z - this.z(0)) / this.cellZ];
    const [column, row] = [Math.floor(across), Math.floor(down)];
    const far = Number(across - column + down - row > 1);
    const corner = this.height(column + far, row + far);
    const riseX = (this.height(column + 1 - far, row + far) - corner) * (1 - 2 * far);
    const riseZ = (this.height(column + far, row + 1 - far) - corner) * (1 - 2 * far);
    const height = corner + riseX * (across - column - far) + riseZ * (down - row - far);
    const upright = 1 / Math.hypot(riseX / this.cellX, 1, riseZ / this.cellZ);
    this.paint(shade, x, z, height, upright);
    return {
      height,
      upright: column >= 0 && row >= 0 && column < this.columns - 1 && row < this.rows - 1 ? upright : 0,
    };
  }

  private height(column: number, row: number): number {
    return this.heights[clamp(row, 0, this.rows - 1) * this.columns + clamp(column, 0, this.columns - 1)];
  }

  private paint(shade: Color, x: number, z: number, height: number, upright: number): void {
    const patchiness = Math.sin(x * 0.11 + 2 * Math.sin(z * 0.07)) * Math.sin(z * 0.13 + 2 * Math.sin(x * 0.05));
    const altitude = (height - this.lowest) / (this.highest - this.lowest);
    const [low, high, steep] = this.colours;
    shade.lerpColors(low, high, clamp(altitude + 0.3 * patchiness, 0, 1));
    shade.lerp(steep, 1 - MathUtils.smoothstep(upright, 0.62, 0.8));
  }
}

/** Cells are split along the same diagonal as in the simulation, or feet would sink and hover. */
function triangles(across: number, down: number): number[] {
  const indices: number[] = [];
  for (let j = 0; j < down - 1; j++) {
    for (let corner = j * across; corner < (j + 1) * across - 1; corner++) {
      indices.push(corner, corner + across, corner + 1, corner + 1, corner + across, corner + across + 1);
    }
  }
  return indices;
}
