import { type PerspectiveCamera, Vector3 } from "three";

/** How far the camera moves or turns before the copies to draw are chosen again. */
export const RECHOOSE_METRES = 3;
const RECHOOSE_RADIANS = 0.2;
/** What is nearer than this many times the reach of shadows may throw a shadow into view. */
export const SHADOW_MARGIN = 1.7;

/** Whether a cone may hold any of a sphere, whose centre is `distance` from its tip and `depth` along its axis. */
export function isInCone(cosine: number, depth: number, distance: number, radius: number): boolean {
  return depth + 2 * radius > distance * cosine;
}

/** A cone that is a little wider than the camera's view, so that what it holds need be chosen only now and then. */
export class ViewCone {
  readonly eye = new Vector3();
  readonly heading = new Vector3();
  cosine = 0.5;
  private readonly present = new Vector3();
  private aspect = 0;

  /** Makes the next `follow` move the cone. */
  reset(): void {
    this.aspect = 0;
  }

  /** Moves the cone to the camera if the view is about to leave it. Returns whether it did. */
  follow(camera: PerspectiveCamera): boolean {
    const hasMoved = camera.position.distanceTo(this.eye) > RECHOOSE_METRES;
    const hasTurned = camera.getWorldDirection(this.present).dot(this.heading) < Math.cos(RECHOOSE_RADIANS);
    if (!hasMoved && !hasTurned && camera.aspect === this.aspect) return false;
    this.eye.copy(camera.position);
    this.heading.copy(this.present);
    this.aspect = camera.aspect;
    const toCorner = Math.atan(Math.tan((camera.fov * Math.PI) / 360) * Math.hypot(1, camera.aspect));
    this.cosine = Math.cos(toCorner + RECHOOSE_RADIANS);
    return true;
  }
}
