import type { Color } from "three";
import type { Triple } from "./maths.ts";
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

/** Drawn with an emissive material of its own, because glTF does not multiply emission by vertex colours. */
export interface Glow {
  name: string;
  shape: Shape;
  light: Color;
}

/** An empty node, by which a level marks a spot or the box that reaches `scale` to either side of it. */
export interface Marker {
  name: string;
  at: Triple;
  scale?: Triple;
}

/** A node of its own, which the engine can turn or scale about `origin`. It is modelled in place, in model space. */
export interface Part {
  name: string;
  origin: Triple;
  shape: Shape;
  tinted?: Shape;
  children?: readonly Part[];
}

/** With nothing to draw, a rig makes an animation-only file. */
export interface Model {
  shape?: Shape;
  /** Drawn with the `Tint` material, which the engine colours per player. */
  tinted?: Shape;
  /** Drawn with the `Leaves` material, which the engine flutters in the wind. */
  leaves?: Shape;
  glows?: readonly Glow[];
  markers?: readonly Marker[];
  colliders?: readonly Collider[];
  parts?: readonly Part[];
  rig?: Rig;
  /** Leaves the normals out, which glTF reads as flat shading, and which nearly halves the file. */
  flat?: boolean;
}
