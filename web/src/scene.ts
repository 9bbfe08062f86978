import type { CameraSetting, Point } from "./cues";

/** What the server says to draw. `crates/world/src/scene.rs` has the same shapes. Angles are in radians. */
export interface SceneInfo {
  start: [number, number, number];
  sky: SkyInfo;
  terrain: TerrainInfo | null;
  /** The world's kinds, and then its avatars that have a model. */
  kinds: KindInfo[];
  avatars: AvatarInfo[];
  emotes: string[];
  /** The kinds to load beforehand. */
  expected: number[];
  camera: CameraSetting;
  props: PropsInfo[];
  platforms: PlatformInfo[];
  portals: PortalInfo[];
  items: ItemInfo[];
  actions: ActionInfo[];
  sounds: Record<string, string>;
  effects: Record<string, EffectInfo>;
  client: { script: string | null; style: string | null; pictures: Record<string, string> };
}

export interface AvatarInfo {
  id: string;
  label: string;
  picture: string | null;
  tint: [number, number, number] | null;
  /** Its place among the kinds, if it has a model of its own. */
  look: number | null;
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
  spin: number;
  model: CharacterInfo | null;
  fields: string[];
  /** For an avatar: its own clip and node for each of those of the player's kind. */
  matches: { clips: (number | null)[]; nodes: (number | null)[] } | null;
}

export interface CharacterInfo {
  url: string;
  hiddenNodes: number[];
  facing: number;
  /** One with a `url` is the first clip of that file. */
  clips: { url: string | null; index: number; name: string }[];
  /** Indices into `clips`. */
  gaits: (number | null)[];
  headNode: number | null;
  spineNode: number | null;
  tintMaterial: number | null;
}

export interface PropLook {
  /** Without a model it is a box of side 1. */
  url: string | null;
  hiddenNodes: number[];
  colour: string | null;
  drawDistance: number | null;
  castsShadow: boolean;
}

export interface PropsInfo extends PropLook {
  /** Nine numbers each: position, scale, rotation. */
  placements: number[];
}

export interface PlatformInfo extends PropLook {
  scale: Point;
}

export interface PortalInfo {
  to: string;
  at: Point;
  radius: number;
  /** Its label and colour, if it is drawn. */
  sign: [string, string] | null;
}

export interface ItemInfo {
  name: string;
  url: string;
  hiddenNodes: number[];
  scale: number;
  offset: Point;
  rotation: Point;
}

export interface ActionInfo {
  label: string;
  /** A keyboard event's `code`, `Click` or `RightClick`. */
  code: string;
  cooldown: number;
}

export interface EffectInfo {
  colour: string;
  count: number;
  size: number;
  speed: number;
  seconds: number;
  gravity: number;
}
