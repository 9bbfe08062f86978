import { Euler, InstancedBufferAttribute, Matrix4, Quaternion, Vector3 } from "three";
import type { PropsInfo } from "../scene";
import { allowedError, atLevel, errorsOf, levelFor, trianglesOf } from "./levels";
import { PieceMesh } from "./piece-mesh";
import { type Piece, reachOf } from "./pieces";
import type { Chooser, Sight } from "./sight";
import { isInCone, RECHOOSE_METRES } from "./view-cone";

export const NUMBERS_PER_PLACEMENT = 9;

interface Level {
  meshes: PieceMesh[];
  triangles: number;
  chosen: InstancedBufferAttribute;
  count: number;
  /** The first this many chosen copies are near enough to cast shadows. */
  shadowCount: number;
}

const [position, scale, turn, euler] = [new Vector3(), new Vector3(), new Quaternion(), new Euler()];

export function placementAt({ placements }: PropsInfo, copy: number, out: Matrix4): Matrix4 {
  const at = copy * NUMBERS_PER_PLACEMENT;
  turn.setFromEuler(euler.set(placements[at + 6], placements[at + 7], placements[at + 8], "YXZ"));
  return out.compose(position.fromArray(placements, at), turn, scale.fromArray(placements, at + 3));
}

/** The copies of one look, in one draw call for each material and level of detail. */
export class PropSet implements Chooser {
  readonly meshes: PieceMesh[];
  private readonly levels: Level[];
  private readonly errors: number[];
  private readonly matrices: Float32Array;
  private readonly scales: Float32Array;
  private readonly radius: number;

  constructor(
    private readonly info: PropsInfo,
    pieces: Piece[],
  ) {
    const [total, matrix] = [info.placements.length / NUMBERS_PER_PLACEMENT, new Matrix4()];
    this.radius = reachOf(pieces);
    this.matrices = new Float32Array(total * 16);
    this.scales = new Float32Array(total);
    for (let copy = 0; copy < total; copy++) {
      placementAt(info, copy, matrix).toArray(this.matrices, copy * 16);
      this.scales[copy] = matrix.getMaxScaleOnAxis();
    }
    this.errors = errorsOf(pieces);
    this.levels = this.errors.map((_, level) => {
      const [own, chosen] = [atLevel(pieces, level), new InstancedBufferAttribute(new Float32Array(total * 16), 16)];
      const meshes = own.map((piece) => Object.assign(new PieceMesh(piece), { instanceMatrix: chosen }));
      return { meshes, triangles: trianglesOf(own), chosen, count: 0, shadowCount: 0 };
    });
    this.meshes = this.levels.flatMap((level) => level.meshes);
  }

  choose({ eye, heading, cosine, shadowMetres, metres, reach, tolerance, coarseness }: Sight): number {
    const { placements, castsShadow } = this.info;
    const drawDistance = Math.min((this.info.drawDistance ?? Number.POSITIVE_INFINITY) * reach, metres);
    for (const level of this.levels) level.count = 0;
    for (let pass = 0; pass < 2; pass++) {
      for (const level of this.levels) level.shadowCount = level.count;
      for (let copy = 0; copy < this.scales.length; copy++) {
        const x = placements[copy * NUMBERS_PER_PLACEMENT] - eye.x;
        const y = placements[copy * NUMBERS_PER_PLACEMENT + 1] - eye.y;
        const z = placements[copy * NUMBERS_PER_PLACEMENT + 2] - eye.z;
        const distance = Math.sqrt(x * x + y * y + z * z);
        const radius = this.radius * this.scales[copy] + RECHOOSE_METRES;
        const gap = distance - radius;
        const isNear = castsShadow && gap < shadowMetres;
        const isAhead = isInCone(cosine, x * heading.x + y * heading.y + z * heading.z, distance, radius);
        if (gap > drawDistance || (pass === 0 ? !isNear : isNear || !isAhead)) continue;
        const level =
          this.levels[levelFor(this.errors, allowedError(Math.max(gap, 1), tolerance, coarseness) / this.scales[copy])];
        const chosen = level.chosen.array;
        const at = level.count++ * 16;
        for (let part = 0; part < 16; part++) chosen[at + part] = this.matrices[copy * 16 + part];
        // Positions are relative to the camera, since 32 bits would make them shake far from the origin.
        chosen[at + 12] = x;
        chosen[at + 13] = y;
        chosen[at + 14] = z;
      }
    }
    let total = 0;
    for (const { meshes, triangles, chosen, count, shadowCount } of this.levels) {
      for (const mesh of meshes) mesh.show(count, shadowCount).visible = count > 0;
      chosen.clearUpdateRanges();
      chosen.addUpdateRange(0, count * 16);
      chosen.needsUpdate = true;
      total += triangles * (count + shadowCount);
    }
    return total;
  }
}
