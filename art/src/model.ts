import type { Clip } from "./rig/clip.ts";
import type { Bone } from "./rig/skeleton.ts";
import type { Shape } from "./shape/shape.ts";

/** Becomes a node named `<name>_collider`, which the engine hides and collides with. */
export interface Collider {
  name: string;
  shape: Shape;
}

export interface Rig {
  /** Parents come before their children. */
  bones: readonly Bone[];
  clips: readonly Clip[];
}

export interface Model {
  shape: Shape;
  /** Drawn with the `Tint` material, which the engine colours per player. */
  tinted?: Shape;
  colliders?: readonly Collider[];
  rig?: Rig;
}
