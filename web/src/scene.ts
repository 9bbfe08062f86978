import type { CameraSetting, Point } from "./cues";

/** What the server says to draw. `crates/content/world/src/scene.rs` has the same shapes. Angles are in radians. */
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
  side: SideInfo | null;
  sea: SeaInfo | null;
  ambience: AmbienceInfo[];
  locations: LocationInfo[];
  charts: ChartInfo[];
  hasChart: boolean;
  props: PropsInfo[];
  platforms: PlatformInfo[];
  portals: PortalInfo[];
  items: ItemInfo[];
  actions: ActionInfo[];
  sounds: Record<string, string>;
  effects: Record<string, EffectInfo>;
  /** By language. */
  translations: Record<string, string>;
  client: { script: string | null; style: string | null; pictures: Record<string, string> };
}

export interface AmbienceInfo {
  sound: string;
  volume: number;
  /** Without a place it is heard everywhere. */
  at: Point | null;
  reach: number;
  when: "always" | "day" | "night";
}

export interface SeaInfo {
  colour: string;
  shallowColour: string;
  /** The height of the highest crest. */
  waves: number;
}

export interface LocationInfo {
  at: [number, number];
  /** It is loaded while the player is this near to `at`. */
  reach: number;
  /** Of its colliders. */
  url: string;
  props: PropsInfo[];
}

/** A square of the map from above, with +X to the right and +Z down. Alpha says how shallow the sea is. */
export interface ChartInfo {
  url: string;
  at: [number, number];
  size: number;
  label: string;
}

export interface GunsInfo {
  reload: number;
  /** For a ball that is fired, and for one that meets water, land or a body. */
  effects: string[][];
  sounds: string[][];
}

export interface SideInfo {
  length: number;
  /** How many metres fit from the bottom of the screen to its top. */
  view: number;
  layers: LayerInfo[];
}

export interface LayerInfo {
  url: string;
  /** The middle of its lower edge. */
  at: [number, number];
  height: number;
  parallax: number;
  drift: number;
  repeats: boolean;
  stretchesDown: boolean;
  isInFront: boolean;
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
  clouds: number;
  wind: number;
  exposure: number;
  /** The seconds of a whole day, and the hour at which the map's clock starts. Without them the sun stands still. */
  day: [number, number] | null;
}

export interface TerrainInfo {
  columns: number;
  size: [number, number];
  texture: string | null;
  tile: number;
  colour: string;
  highColour: string;
  steepColour: string;
  grass: number;
}

export interface KindInfo {
  id: string;
  height: number;
  spin: number;
  model: CharacterInfo | null;
  fields: string[];
  /** For a look that stands in for a kind's own: its clip and node for each of the kind's. */
  matches: { clips: (number | null)[]; nodes: (number | null)[] } | null;
  /** A ship's beam and length. */
  hull: [number, number] | null;
  guns: GunsInfo | null;
  block: Point | null;
  floats: boolean;
  /** Its look in side-view maps. */
  side: KindInfo | null;
}

export interface CharacterInfo {
  url: string;
  hiddenNodes: number[];
  facing: number;
  isFlat: boolean;
  /** One with a `url` is a clip of that file. A `cut` is the seconds of it to use. */
  clips: { url: string | null; index: number; name: string; cut: [number, number] | null }[];
  /** Indices into `clips`. */
  gaits: (number | null)[];
  headNode: number | null;
  spineNode: number | null;
  tintMaterial: number | null;
  tintNodes: number[];
}

export interface PropLook {
  /** Without a model it is a box of side 1. */
  url: string | null;
  hiddenNodes: number[];
  colour: string | null;
  drawDistance: number | null;
  castsShadow: boolean;
  sway: number;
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
  /** Null for all. */
  maps: string[] | null;
}

export interface EffectInfo {
  colour: string;
  count: number;
  size: number;
  speed: number;
  seconds: number;
  gravity: number;
}

/** Gives a side-view map's kinds the looks that they have there. */
export function parseScene(json: string): SceneInfo {
  const info: SceneInfo = JSON.parse(json);
  return info.side ? { ...info, kinds: info.kinds.map((kind) => kind.side ?? kind) } : info;
}

/** Ships, guns and blocks are rigid, and are drawn as they were modelled. */
export function isMachine({ hull, guns, block }: KindInfo): boolean {
  return hull !== null || guns !== null || block !== null;
}

export function hourAt({ day }: SkyInfo, seconds: number): number | undefined {
  return day ? (day[1] + (24 * seconds) / day[0]) % 24 : undefined;
}
