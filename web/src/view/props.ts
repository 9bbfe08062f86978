import { Box3, type Material, type PerspectiveCamera } from "three";
import type { Downloads } from "../downloads";
import type { PropsInfo } from "../scene";
import type { Detail } from "./detail";
import { MOST_COARSENESS } from "./levels";
import { loadPieces, type Piece, shareMaterials } from "./pieces";
import { type Member, PropBatch } from "./prop-batch";
import { NUMBERS_PER_PLACEMENT, PropSet } from "./prop-set";
import { RestingGroup } from "./resting-group";
import type { Chooser, Sight } from "./sight";
import { SHADOW_MARGIN, ViewCone } from "./view-cone";

/** Props are drawn more coarsely to keep them, with their shadows, within this many triangles. */
const MOST_TRIANGLES = { low: 100_000, high: 1_500_000 };
const COARSENING = 1.4;
/** A look is merged with others if it has one copy, or has at most this many copies and vertices in all. */
const MOST_MERGED = { copies: 16, vertices: 50_000 };
/** Only props within one square of this side are merged, for the sake of precision. */
const SQUARE_METRES = 1000;

/** Everything that stands still. */
export class Props {
  readonly group = new RestingGroup();
  private readonly cone = new ViewCone();
  private readonly choosers: Chooser[];
  private coarseness = 1;

  private constructor(
    sets: PropSet[],
    batches: PropBatch[],
    private readonly detail: Detail,
    /** The box round each look, before it is placed. */
    readonly bounds: Box3[],
  ) {
    this.choosers = [...sets, ...batches];
    this.group.addByMaterial([...batches, ...sets.flatMap((set) => set.meshes)]);
  }

  static async build(infos: PropsInfo[], downloads: Downloads, detail: Detail): Promise<Props> {
    // A material that drew both merged and instanced meshes would look its shader up again at each change between them.
    const [ofMerged, ofInstanced] = [new Map<string, Material>(), new Map<string, Material>()];
    const load = async (info: PropsInfo): Promise<Piece[]> => {
      const pieces = await loadPieces(info, downloads);
      return shareMaterials(pieces, isMerged(info, pieces) ? ofMerged : ofInstanced);
    };
    const loaded = await Promise.all(infos.map(load));
    const [sets, batches] = [[] as PropSet[], new Map<string, Member[]>()];
    for (const [at, info] of infos.entries()) {
      const merged = isMerged(info, loaded[at]) ? loaded[at].filter(({ material }) => !material.transparent) : [];
      const others = loaded[at].filter((piece) => !merged.includes(piece));
      if (others.length > 0) sets.push(new PropSet(info, others));
      for (const piece of merged) {
        for (let copy = 0; copy < info.placements.length / NUMBERS_PER_PLACEMENT; copy++) {
          const square = [0, 2].map((axis) =>
            Math.round(info.placements[copy * NUMBERS_PER_PLACEMENT + axis] / SQUARE_METRES),
          );
          const key = [piece.material.uuid, Object.keys(piece.geometry.attributes), piece.castsShadow, square].join();
          if (!batches.has(key)) batches.set(key, []);
          batches.get(key)?.push({ info, copy, piece });
        }
      }
    }
    return new Props(
      sets,
      [...batches.values()].map((members) => new PropBatch(members)),
      detail,
      loaded.map(boundsOf),
    );
  }

  /** Has the copies chosen again. Call it when the detail has changed. */
  reconsider(): void {
    this.cone.reset();
  }

  follow(camera: PerspectiveCamera): void {
    if (!this.cone.follow(camera)) return;
    const [{ eye, heading, cosine }, { isHigh, reach, fog, shadowReach, tolerance }] = [this.cone, this.detail];
    const [sight, most] = [
      { eye, heading, cosine, reach, metres: fog, shadowMetres: SHADOW_MARGIN * shadowReach },
      MOST_TRIANGLES[isHigh ? "high" : "low"],
    ];
    const choose = (): number => this.choose({ ...sight, tolerance, coarseness: this.coarseness });
    this.coarseness = Math.max(this.coarseness / COARSENING ** 2, 1);
    while (choose() > most && this.coarseness < MOST_COARSENESS) this.coarseness *= COARSENING;
  }

  /** Returns how many triangles will be drawn. */
  choose(sight: Sight): number {
    this.group.position.copy(sight.eye);
    return this.choosers.reduce((sum, chooser) => sum + chooser.choose(sight), 0);
  }
}

function isMerged({ url, sway, clips, surface, finish, placements }: PropsInfo, pieces: Piece[]): boolean {
  const copies = placements.length / NUMBERS_PER_PLACEMENT;
  const vertices = copies * pieces.reduce((sum, { geometry }) => sum + geometry.attributes.position.count, 0);
  const isFew = copies === 1 || (copies <= MOST_MERGED.copies && vertices <= MOST_MERGED.vertices);
  // The shaders of these boxes take their measures from each copy's scale.
  const isScaled = url === null && (surface !== null || finish !== null);
  return isFew && !isScaled && sway === 0 && clips.length === 0;
}

function boundsOf(pieces: Piece[]): Box3 {
  const bounds = new Box3();
  for (const { geometry } of pieces) {
    if (!geometry.boundingBox) geometry.computeBoundingBox();
    bounds.union(geometry.boundingBox ?? bounds);
  }
  return bounds;
}
