// This is generated from Rust. `HOLM_UPDATE=1 cargo test --workspace --test docs` writes it.
import type { CameraSetting } from "../ui-events";

export type ActionInfo = { label: string, 
/**
 * A keyboard event's `code`, `Click`, `RightClick` or `MiddleClick`.
 */
code: string, cooldown: number, repeats: boolean, points: boolean, 
/**
 * The maps in which it works. Without a list, it works in all.
 */
maps: Array<string> | null, };

export type AmbienceInfo = { sound: string, volume: number, 
/**
 * Without a place it is heard everywhere.
 */
at: [number, number, number] | null, reach: number, when: "always" | "day" | "night", };

export type AvatarInfo = { id: string, label: string, picture: string | null, tint: [number, number, number] | null, 
/**
 * Its place among the scene's kinds, if it has a model of its own.
 */
look: number | null, };

export type CharacterInfo = { url: string, hiddenNodes: Array<number>, facing: number, isFlat: boolean, clips: Array<ClipInfo>, 
/**
 * Indices into `clips`.
 */
gaits: [number | null, number | null, number | null, number | null, number | null], headNode: number | null, spineNode: number | null, tintMaterial: number | null, tintNodes: Array<number>, };

/**
 * A picture of a square of the map from above, with +X to the right and +Z down. Alpha says how shallow the sea is.
 */
export type ChartInfo = { url: string, at: [number, number], size: number, label: string, };

export type ClientInfo = { script: string | null, style: string | null, pictures: { [key in string]: string }, models: { [key in string]: string }, files: { [key in string]: string }, };

export type ClipInfo = { 
/**
 * A clip from another file, as JSON that has been fitted to this model.
 */
url: string | null, index: number, 
/**
 * The start and the end of the part to use, in seconds.
 */
cut: [number, number] | null, name: string, };

export type EffectInfo = { colour: string, count: number, size: number, speed: number, seconds: number, gravity: number, };

export type FinishInfo = { texture: string | null, tile: number, opacity: number, glow: number, };

export type GunsInfo = { reload: number, effects: Moments, sounds: Moments, };

export type ItemInfo = { name: string, url: string, hiddenNodes: Array<number>, scale: number, offset: [number, number, number], rotation: [number, number, number], lights: Array<LightInfo>, };

export type KindInfo = { id: string, height: number, spin: number, model: CharacterInfo | null, fields: Array<string>, 
/**
 * Only a look that stands in for a kind's own, such as an avatar, has this.
 */
matches: MatchesInfo | null, 
/**
 * Whether it is drawn as it was modelled, and not as a character with clips.
 */
isRigid: boolean, 
/**
 * A ship's beam and length.
 */
hull: [number, number] | null, guns: GunsInfo | null, solid: SolidInfo | null, vehicle: VehicleInfo | null, floats: boolean, finish: FinishInfo | null, lights: Array<LightInfo>, 
/**
 * Its look in side-view maps.
 */
side: KindInfo | null, };

export type LayerInfo = { url: string, 
/**
 * The middle of its lower edge.
 */
at: [number, number], height: number, parallax: number, drift: number, repeats: boolean, stretchesDown: boolean, isInFront: boolean, };

/**
 * Its place and its direction are in the space of whatever has it.
 */
export type LightInfo = { at: [number, number, number], direction: [number, number, number], colour: string, intensity: number, range: number | null, 
/**
 * For a spot: the angles from its axis at which it starts to fade, and ends.
 */
cone: [number, number] | null, flicker: number, };

/**
 * The files that take the place of others at each quality.
 */
export type LighterFiles = { low: { [key in string]: string }, high: { [key in string]: string }, };

export type LocationInfo = { at: [number, number], 
/**
 * It is loaded while the player is this near to `at`.
 */
reach: number, 
/**
 * Where its colliders are fetched from.
 */
url: string, props: Array<PropsInfo>, lights: Array<LightInfo>, };

/**
 * For each clip and node of a kind, the index of the matching one in the look that stands in for it.
 */
export type MatchesInfo = { clips: Array<number | null>, nodes: Array<number | null>, };

/**
 * The names of what is shown or played when a projectile is fired, and when it meets water, land or a body.
 */
export type Moments = { fire: Array<string>, water: Array<string>, land: Array<string>, body: Array<string>, };

export type PlatformInfo = { 
/**
 * Where it is and how it is turned come from the simulation.
 */
scale: [number, number, number], lights: Array<LightInfo>, 
/**
 * Without a model it is a box of side 1.
 */
url: string | null, hiddenNodes: Array<number>, colour: string | null, drawDistance: number | null, castsShadow: boolean, sway: number, surface: SurfaceLook | null, finish: FinishInfo | null, lightmap: string | null, 
/**
 * Those of the model's clips that it plays.
 */
clips: Array<number>, };

export type PortalInfo = { to: string, at: [number, number, number], radius: number, 
/**
 * Its label and colour, if it is drawn.
 */
sign: [string, string] | null, };

export type PropLook = { 
/**
 * Without a model it is a box of side 1.
 */
url: string | null, hiddenNodes: Array<number>, colour: string | null, drawDistance: number | null, castsShadow: boolean, sway: number, surface: SurfaceLook | null, finish: FinishInfo | null, lightmap: string | null, 
/**
 * Those of the model's clips that it plays.
 */
clips: Array<number>, };

/**
 * Everything that is drawn with one look.
 */
export type PropsInfo = { 
/**
 * Nine numbers each: position, scale, and rotation about X, Y and Z (applied Z, X, then Y).
 */
placements: Array<number>, 
/**
 * Without a model it is a box of side 1.
 */
url: string | null, hiddenNodes: Array<number>, colour: string | null, drawDistance: number | null, castsShadow: boolean, sway: number, surface: SurfaceLook | null, finish: FinishInfo | null, lightmap: string | null, 
/**
 * Those of the model's clips that it plays.
 */
clips: Array<number>, };

export type SceneInfo = { 
/**
 * Where the camera waits while the player chooses a name.
 */
start: [number, number, number], sky: SkyInfo, terrain: TerrainInfo | null, camera: CameraSetting, 
/**
 * How far players see entities, in metres.
 */
viewDistance: number, side: SideInfo | null, sea: SeaInfo | null, ambience: Array<AmbienceInfo>, locations: Array<LocationInfo>, charts: Array<ChartInfo>, hasChart: boolean, 
/**
 * The kinds to load beforehand. Any other is loaded when one first comes into view.
 */
expected: Array<number>, props: Array<PropsInfo>, 
/**
 * For each scatter: which of `props` holds it, and the range of its numbers there.
 */
scattered: Array<[number, number, number]>, platforms: Array<PlatformInfo>, 
/**
 * The scenery that has a name or tags. Each is drawn where the row that names it says.
 */
parts: Array<PlatformInfo>, portals: Array<PortalInfo>, lights: Array<LightInfo>, 
/**
 * The rooms, in strips of cells half a metre wide. Each is a row, a first and a last column, a floor, a ceiling, and how dark it is.
 */
rooms: Array<[number, number, number, number, number, number]>, signs: Array<SignInfo>, streamedMeshes: Array<StreamedMeshInfo>, lighter: LighterFiles, 
/**
 * The world's kinds, and then its avatars that have a model.
 */
kinds: Array<KindInfo>, avatars: Array<AvatarInfo>, emotes: Array<string>, items: Array<ItemInfo>, actions: Array<ActionInfo>, sounds: { [key in string]: string }, effects: { [key in string]: EffectInfo }, client: ClientInfo, hasVoice: boolean, 
/**
 * The file of each language.
 */
translations: { [key in string]: string }, };

export type SeaInfo = { colour: string, shallowColour: string, 
/**
 * The height of the highest crest.
 */
waves: number, };

export type SideInfo = { length: number, 
/**
 * How many metres fit from the bottom of the screen to its top.
 */
view: number, layers: Array<LayerInfo>, };

export type SignInfo = { name: string, at: [number, number, number], rotation: [number, number, number], size: [number, number], text: string, picture: string | null, video: string | null, link: string | null, colour: string, background: string, glows: boolean, };

export type SkyInfo = { colour: string, horizonColour: string, sunColour: string, sunYaw: number, sunElevation: number, fog: number, clouds: number, wind: number, exposure: number, environment: string | null, indoors: number, 
/**
 * The seconds of a whole day, and the hour at tick zero. Without them the sun stands still.
 */
day: [number, number] | null, };

/**
 * A kind that has a size of its own, and not that of a character. The middle of its base is at the entity's position.
 */
export type SolidInfo = { 
/**
 * What is drawn if there is no model. A wedge rises towards +Z, and a capsule and a cylinder are upright.
 */
shape: "box" | "sphere" | "capsule" | "cylinder" | "wedge", size: [number, number, number], 
/**
 * A model is turned by its `facing`, then scaled by this, and then moved by the offset.
 */
modelScale: [number, number, number], modelOffset: [number, number, number], 
/**
 * It pitches and rolls about a point this far above its position.
 */
pivot: number, surface: SurfaceLook | null, };

/**
 * A collision mesh that the level lacks.
 */
export type StreamedMeshInfo = { index: number, url: string, triangles: number, 
/**
 * The lowest and the highest corner of each place in the map that it is used in.
 */
boxes: Array<[[number, number, number], [number, number, number]]>, };

export type SurfaceLook = { kind: "ice" | "trampoline" | "conveyor" | "ladder" | "water" | "boost", 
/**
 * How fast a conveyor runs along its own +Z.
 */
speed: number, };

export type TerrainInfo = { columns: number, size: [number, number], texture: string | null, 
/**
 * The painted map, and then its textures.
 */
paints: Array<string>, tile: number, colour: string, highColour: string, steepColour: string, 
/**
 * The height of the blades of grass.
 */
grass: number, };

/**
 * A vehicle also has a `solid`, which gives its size and fits its model.
 */
export type VehicleInfo = { flies: boolean, 
/**
 * The places on which its riders sit, the driver's first.
 */
seats: Array<[number, number, number]>, };
