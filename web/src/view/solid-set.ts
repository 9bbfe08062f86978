import { type Color, Group, type Matrix4, type Vector3 } from "three";
import { Copies } from "./copies";
import type { Detail } from "./detail";
import { atLevel, errorsOf, levelFor } from "./levels";
import { type Piece, reachOf } from "./pieces";
import { isInCone, RECHOOSE_METRES, SHADOW_MARGIN, type ViewCone } from "./view-cone";

/** A copy is out of sight, or near enough to throw a shadow into view, or further off and within the view cone. */
const [UNSEEN, NEAR, AHEAD] = [0, 1, 2];

/** One copy, as a set needs to know it. */
export interface Placed {
  /** Its place in the world, with its size. */
  readonly matrix: Matrix4;
  readonly tint: Color;
  /** The greatest of the matrix's three scales. */
  readonly largestScale: number;
}

/**
 * All the solids of one look. Those that move are sent to the GPU in every frame. Those that stand still are sent only when
 * their list or the view cone changes.
 */
export class SolidSet {
  readonly group = new Group();
  /** How far the look reaches above its origin, before it is scaled. */
  readonly top: number;
  private readonly reach: number;
  private readonly errors: number[];
  /** Both are by level of detail. */
  private readonly moving: Copies[];
  private readonly still: Copies[];
  private readonly standing: Placed[] = [];
  private standingCount = 0;
  private isStale = false;
  /** The level of detail of the copy that was last sighted. */
  private level = 0;

  constructor(
    pieces: Piece[],
    private readonly drawDistance: number | null,
    private readonly cone: ViewCone,
    private readonly detail: Detail,
  ) {
    for (const { geometry } of pieces) if (!geometry.boundingBox) geometry.computeBoundingBox();
    this.top = Math.max(0, ...pieces.map(({ geometry }) => geometry.boundingBox?.max.y ?? 0));
    this.reach = reachOf(pieces);
    this.errors = errorsOf(pieces);
    const levels = this.errors.map((_, level) => atLevel(pieces, level));
    this.moving = levels.map((own) => new Copies(own));
    this.still = levels.map((own) => new Copies(own));
    for (const { group } of [...this.moving, ...this.still]) this.group.add(group);
  }

  begin(eye: Vector3): void {
    for (let level = 0; level < this.moving.length; level++) this.moving[level].group.position.copy(eye);
  }

  addMoving(placed: Placed): void {
    const sight = this.sightOf(placed);
    if (sight !== UNSEEN) this.moving[this.level].add(placed.matrix, placed.tint, sight === NEAR);
  }

  /** Adds a copy that is either new, or just as it was in the last frame. */
  addStill(placed: Placed): void {
    const at = this.standingCount++;
    if (at < this.standing.length && this.standing[at] === placed) return;
    this.standing[at] = placed;
    this.isStale = true;
  }

  commit(hasConeMoved: boolean): void {
    for (let level = 0; level < this.moving.length; level++) this.moving[level].commit();
    if (hasConeMoved || this.isStale || this.standingCount !== this.standing.length) this.chooseStill();
    this.standingCount = 0;
  }

  private chooseStill(): void {
    const { standing, still } = this;
    standing.length = this.standingCount;
    this.isStale = false;
    for (const { group } of still) group.position.copy(this.cone.eye);
    for (let sight = NEAR; sight <= AHEAD; sight++) {
      for (let at = 0; at < standing.length; at++)
        if (this.sightOf(standing[at]) === sight)
          still[this.level].add(standing[at].matrix, standing[at].tint, sight === NEAR);
    }
    for (const copies of still) copies.commit();
  }

  private sightOf({ matrix: { elements }, largestScale }: Placed): number {
    const { eye, heading, cosine } = this.cone;
    const { reach, fog, shadowReach } = this.detail;
    const x = elements[12] - eye.x;
    const y = elements[13] - eye.y;
    const z = elements[14] - eye.z;
    const distance = Math.sqrt(x * x + y * y + z * z);
    const radius = this.reach * largestScale + RECHOOSE_METRES;
    const gap = distance - radius;
    if (gap > fog || (this.drawDistance !== null && gap > this.drawDistance * reach)) return UNSEEN;
    this.level = levelFor(this.errors, (Math.max(gap, 1) * this.detail.tolerance) / largestScale);
    if (gap < SHADOW_MARGIN * shadowReach) return NEAR;
    return isInCone(cosine, x * heading.x + y * heading.y + z * heading.z, distance, radius) ? AHEAD : UNSEEN;
  }
}
