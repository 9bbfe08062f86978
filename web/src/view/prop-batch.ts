import {
  Box3,
  BufferAttribute,
  type BufferGeometry,
  DynamicDrawUsage,
  type Material,
  Matrix4,
  Mesh,
  MeshDepthMaterial,
  Sphere,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { PropsInfo } from "../scene";
import { allowedError, levelFor, levelsOf } from "./levels";
import { isShadowless } from "./materials";
import type { Piece } from "./pieces";
import { placementAt } from "./prop-set";
import type { Chooser, Sight } from "./sight";
import { isInCone, RECHOOSE_METRES } from "./view-cone";

/** A cluster is drawn only for its shadow, with its shadow, without it, or not at all. The indices are in that order. */
const [BEHIND, NEAR, AHEAD, UNSEEN] = [0, 1, 2, 3];

/** One piece of one copy of a prop. */
export interface Member {
  info: PropsInfo;
  copy: number;
  piece: Piece;
}

interface Cluster {
  levels: Uint32Array[];
  errors: number[];
  /** The place of its member's first vertex. */
  first: number;
  bounds: Sphere;
  drawDistance: number;
  sighting: number;
  level: number;
}

/** Props of which there are few copies, merged into one draw call. Each part of them is culled and simplified by itself. */
export class PropBatch extends Mesh<BufferGeometry, Material> implements Chooser {
  private readonly origin: Vector3;
  private readonly clusters: Cluster[] = [];
  private readonly indices: BufferAttribute;
  /** Where the indices of each sighting end. */
  private readonly ends = [0, 0, 0];

  /** The members must have one material, and the same attributes. */
  constructor(members: Member[]) {
    const [{ info, copy, piece }, matrix] = [members[0], new Matrix4()];
    super(undefined, piece.material);
    this.origin = new Vector3().setFromMatrixPosition(placementAt(info, copy, matrix));
    const fromOrigin = new Matrix4().makeTranslation(this.origin.clone().negate());
    let first = 0;
    const placed = members.map(({ info, copy, piece }) => {
      placementAt(info, copy, matrix).premultiply(fromOrigin);
      const [geometry, own] = [piece.geometry.clone().setIndex(null).applyMatrix4(matrix), levelsOf(piece.geometry)];
      const errors = own.errors.map((error) => error * matrix.getMaxScaleOnAxis());
      const drawDistance = info.drawDistance ?? Number.POSITIVE_INFINITY;
      for (const levels of own.clusters)
        this.clusters.push({
          levels,
          errors,
          first,
          bounds: boundsOf(levels[0], geometry),
          drawDistance,
          sighting: UNSEEN,
          level: 0,
        });
      first += geometry.attributes.position.count;
      return geometry;
    });
    const most = this.clusters.reduce((sum, { levels }) => sum + levels[0].length, 0);
    this.indices = new BufferAttribute(new Uint32Array(most), 1).setUsage(DynamicDrawUsage);
    this.geometry = (placed.length === 1 ? placed[0] : mergeGeometries(placed)).setIndex(this.indices);
    this.customDepthMaterial = new MeshDepthMaterial();
    this.castShadow = piece.castsShadow && !isShadowless(piece.material);
    this.receiveShadow = piece.receivesShadow;
    this.frustumCulled = false;
  }

  /** Its parent must be at the eye. */
  choose({ eye, heading, cosine, shadowMetres, metres, reach, tolerance, coarseness }: Sight): number {
    const { clusters, indices, ends, position } = this;
    position.subVectors(this.origin, eye);
    this.updateMatrix();
    let hasChanged = false;
    for (const cluster of clusters) {
      const { center } = cluster.bounds;
      const x = center.x + position.x;
      const y = center.y + position.y;
      const z = center.z + position.z;
      const distance = Math.sqrt(x * x + y * y + z * z);
      const radius = cluster.bounds.radius + RECHOOSE_METRES;
      const gap = distance - radius;
      const isAhead = isInCone(cosine, x * heading.x + y * heading.y + z * heading.z, distance, radius);
      let sighting = isAhead ? AHEAD : UNSEEN;
      if (this.castShadow && gap < shadowMetres) sighting = isAhead ? NEAR : BEHIND;
      if (gap > Math.min(cluster.drawDistance * reach, metres)) sighting = UNSEEN;
      const level =
        sighting === UNSEEN ? 0 : levelFor(cluster.errors, allowedError(Math.max(gap, 1), tolerance, coarseness));
      hasChanged ||= sighting !== cluster.sighting || level !== cluster.level;
      cluster.sighting = sighting;
      cluster.level = level;
    }
    let at = 0;
    for (let sighting = BEHIND; hasChanged && sighting < UNSEEN; sighting++) {
      for (const cluster of clusters) {
        if (cluster.sighting !== sighting) continue;
        const own = cluster.levels[cluster.level];
        for (let corner = 0; corner < own.length; corner++) indices.array[at++] = own[corner] + cluster.first;
      }
      ends[sighting] = at;
      indices.updateRanges[0] = { start: 0, count: at };
      indices.needsUpdate = true;
    }
    this.visible = ends[AHEAD] > 0;
    return (ends[NEAR] + ends[AHEAD] - ends[BEHIND]) / 3;
  }

  override onBeforeShadow(): void {
    this.drawFrom(0, this.ends[NEAR]);
  }

  override onBeforeRender(): void {
    this.drawFrom(this.ends[BEHIND], this.ends[AHEAD]);
  }

  /** A range that ends before it starts takes no draw call, though an empty one does. */
  private drawFrom(start: number, end: number): void {
    this.geometry.setDrawRange(start, end > start ? end - start : -1);
  }
}

function boundsOf(indices: Uint32Array, { attributes: { position } }: BufferGeometry): Sphere {
  const [box, point] = [new Box3(), new Vector3()];
  for (let at = 0; at < indices.length; at++) box.expandByPoint(point.fromBufferAttribute(position, indices[at]));
  return box.getBoundingSphere(new Sphere());
}
