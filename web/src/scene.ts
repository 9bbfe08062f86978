/** What the server says to draw. `crates/world/src/scene.rs` has the same shapes. Angles are in radians. */
export interface SceneInfo {
  start: [number, number, number];
  sky: SkyInfo;
  terrain: TerrainInfo | null;
  kinds: KindInfo[];
  props: PropsInfo[];
}

export interface SkyInfo {
  colour: string;
  horizonColour: string;
  sunColour: string;
  sunYaw: number;
  sunElevation: number;
  fog: number;
}

export interface TerrainInfo {
  columns: number;
  size: [number, number];
  texture: string | null;
  tile: number;
  colour: string;
  highColour: string;
  steepColour: string;
}

export interface KindInfo {
  id: string;
  height: number;
  model: CharacterInfo | null;
  fields: string[];
}

export interface CharacterInfo {
  url: string;
  hiddenNodes: number[];
  facing: number;
  /** By gait. */
  clips: ({ index: number; name: string } | null)[];
  headNode: number | null;
  tintMaterial: number | null;
}

export interface PropsInfo {
  /** Without a model it is a box of side 1. */
  url: string | null;
  hiddenNodes: number[];
  colour: string | null;
  drawDistance: number | null;
  castsShadow: boolean;
  /** Nine numbers each: position, scale, rotation. */
  placements: number[];
}
