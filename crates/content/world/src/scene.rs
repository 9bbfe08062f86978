//! What a browser is told to draw, as JSON. Angles are in radians.

use std::collections::BTreeMap;

use holm_protocol::TypeScript;
use serde::Serialize;
use ts_rs::TS;

use crate::map::Area;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SceneInfo")]
pub(crate) struct Scene<'a> {
    /// Where the camera waits while the player chooses a name.
    pub(crate) start: [f64; 3],
    pub(crate) sky: Sky,
    pub(crate) terrain: Option<Terrain>,
    #[ts(type = "CameraSetting")]
    pub(crate) camera: Camera,
    /// How far players see entities, in metres.
    pub(crate) view_distance: f32,
    pub(crate) side: Option<Side>,
    pub(crate) sea: Option<Sea>,
    pub(crate) ambience: Vec<Ambience>,
    pub(crate) locations: Vec<Location>,
    pub(crate) charts: Vec<Chart>,
    pub(crate) has_chart: bool,
    /// The kinds to load beforehand. Any other is loaded when one first comes into view.
    pub(crate) expected: Vec<usize>,
    pub(crate) props: Vec<Props>,
    /// For each scatter: which of `props` holds it, and the range of its numbers there.
    pub(crate) scattered: Vec<[usize; 3]>,
    pub(crate) platforms: Vec<Platform>,
    /// The scenery that has a name or tags. Each is drawn where the row that names it says.
    pub(crate) parts: Vec<Platform>,
    pub(crate) portals: Vec<Portal>,
    pub(crate) lights: Vec<Light>,
    /// The rooms, in strips of cells half a metre wide. Each is a row, a first and a last column, a floor, a ceiling, and how dark it is.
    pub(crate) rooms: Vec<[f32; 6]>,
    pub(crate) signs: Vec<Sign>,
    pub(crate) streamed_meshes: Vec<StreamedMesh>,
    pub(crate) lighter: Lighter,
    #[serde(flatten)]
    pub(crate) shared_scene: &'a SharedScene,
}

/// The files that take the place of others at each quality.
#[derive(Default, Serialize, TS)]
#[ts(rename = "LighterFiles")]
pub(crate) struct Lighter {
    pub(crate) low: BTreeMap<Url, Url>,
    pub(crate) high: BTreeMap<Url, Url>,
}

/// A collision mesh that the level lacks.
#[derive(Serialize, TS)]
#[ts(rename = "StreamedMeshInfo")]
pub(crate) struct StreamedMesh {
    pub(crate) index: u32,
    pub(crate) url: Url,
    pub(crate) triangles: usize,
    /// The lowest and the highest corner of each place in the map that it is used in.
    pub(crate) boxes: Vec<[[f64; 3]; 2]>,
}

/// An address that is relative to the page.
pub(crate) type Url = String;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SkyInfo")]
pub(crate) struct Sky {
    pub(crate) colour: String,
    pub(crate) horizon_colour: String,
    pub(crate) sun_colour: String,
    pub(crate) sun_yaw: f32,
    pub(crate) sun_elevation: f32,
    pub(crate) fog: f32,
    pub(crate) clouds: f32,
    pub(crate) wind: f32,
    pub(crate) exposure: f32,
    pub(crate) environment: Option<Url>,
    pub(crate) indoors: f32,
    /// The seconds of a whole day, and the hour at tick zero. Without them the sun stands still.
    pub(crate) day: Option<[f32; 2]>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SeaInfo")]
pub(crate) struct Sea {
    pub(crate) colour: String,
    pub(crate) shallow_colour: String,
    /// The height of the highest crest.
    pub(crate) waves: f32,
}

#[derive(Serialize, TS)]
#[ts(rename = "LocationInfo")]
pub(crate) struct Location {
    pub(crate) at: [f64; 2],
    /// It is loaded while the player is this near to `at`.
    pub(crate) reach: f32,
    /// Where its colliders are fetched from.
    pub(crate) url: Url,
    pub(crate) props: Vec<Props>,
    pub(crate) lights: Vec<Light>,
}

/// A picture of a square of the map from above, with +X to the right and +Z down. Alpha says how shallow the sea is.
#[derive(Serialize, TS)]
#[ts(rename = "ChartInfo")]
pub(crate) struct Chart {
    pub(crate) url: Url,
    pub(crate) at: [f64; 2],
    pub(crate) size: f64,
    pub(crate) label: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TerrainInfo")]
pub(crate) struct Terrain {
    pub(crate) columns: u32,
    pub(crate) size: [f32; 2],
    pub(crate) texture: Option<Url>,
    /// The painted map, and then its textures.
    pub(crate) paints: Vec<Url>,
    pub(crate) tile: f32,
    pub(crate) colour: String,
    pub(crate) high_colour: String,
    pub(crate) steep_colour: String,
    /// The height of the blades of grass.
    pub(crate) grass: f32,
}

#[derive(Serialize, TS)]
#[ts(rename = "AmbienceInfo")]
pub(crate) struct Ambience {
    pub(crate) sound: String,
    pub(crate) volume: f32,
    /// Without a place it is heard everywhere.
    pub(crate) at: Option<[f64; 3]>,
    pub(crate) reach: f32,
    #[ts(type = r#""always" | "day" | "night""#)]
    pub(crate) when: &'static str,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "KindInfo")]
pub(crate) struct Kind {
    pub(crate) id: String,
    pub(crate) height: f32,
    pub(crate) spin: f32,
    pub(crate) model: Option<Character>,
    pub(crate) fields: Vec<String>,
    /// Only a look that stands in for a kind's own, such as an avatar, has this.
    pub(crate) matches: Option<Matches>,
    /// Whether it is drawn as it was modelled, and not as a character with clips.
    pub(crate) is_rigid: bool,
    /// A ship's beam and length.
    pub(crate) hull: Option<[f32; 2]>,
    pub(crate) guns: Option<Guns>,
    pub(crate) solid: Option<Solid>,
    pub(crate) vehicle: Option<Vehicle>,
    pub(crate) floats: bool,
    pub(crate) finish: Option<Finish>,
    pub(crate) lights: Vec<Light>,
    /// Its look in side-view maps.
    pub(crate) side: Option<Box<Kind>>,
}

/// A kind that has a size of its own, and not that of a character. The middle of its base is at the entity's position.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SolidInfo")]
pub(crate) struct Solid {
    /// What is drawn if there is no model. A wedge rises towards +Z, and a capsule and a cylinder are upright.
    #[ts(type = r#""box" | "sphere" | "capsule" | "cylinder" | "wedge""#)]
    pub(crate) shape: &'static str,
    pub(crate) size: [f32; 3],
    /// A model is turned by its `facing`, then scaled by this, and then moved by the offset.
    pub(crate) model_scale: [f32; 3],
    pub(crate) model_offset: [f32; 3],
    /// It pitches and rolls about a point this far above its position.
    pub(crate) pivot: f32,
    pub(crate) surface: Option<SurfaceLook>,
}

/// A vehicle also has a `solid`, which gives its size and fits its model.
#[derive(Clone, Serialize, TS)]
#[ts(rename = "VehicleInfo")]
pub(crate) struct Vehicle {
    pub(crate) flies: bool,
    /// The places on which its riders sit, the driver's first.
    pub(crate) seats: Vec<[f32; 3]>,
}

#[derive(Clone, Copy, Serialize, TS)]
pub(crate) struct SurfaceLook {
    #[ts(type = r#""ice" | "trampoline" | "conveyor" | "ladder" | "water" | "boost""#)]
    pub(crate) kind: &'static str,
    /// How fast a conveyor runs along its own +Z.
    pub(crate) speed: f32,
}

#[derive(Clone, Serialize, TS)]
#[ts(rename = "GunsInfo")]
pub(crate) struct Guns {
    pub(crate) reload: f32,
    pub(crate) effects: Moments,
    pub(crate) sounds: Moments,
}

/// The names of what is shown or played when a projectile is fired, and when it meets water, land or a body.
#[derive(Clone, Serialize, TS)]
pub(crate) struct Moments {
    pub(crate) fire: Vec<String>,
    pub(crate) water: Vec<String>,
    pub(crate) land: Vec<String>,
    pub(crate) body: Vec<String>,
}

/// For each clip and node of a kind, the index of the matching one in the look that stands in for it.
#[derive(Clone, Serialize, TS)]
#[ts(rename = "MatchesInfo")]
pub(crate) struct Matches {
    pub(crate) clips: Vec<Option<usize>>,
    pub(crate) nodes: Vec<Option<usize>>,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "CharacterInfo")]
pub(crate) struct Character {
    pub(crate) url: Url,
    pub(crate) hidden_nodes: Vec<usize>,
    pub(crate) facing: f32,
    pub(crate) is_flat: bool,
    pub(crate) clips: Vec<Clip>,
    /// Indices into `clips`.
    pub(crate) gaits: [Option<usize>; 5],
    pub(crate) head_node: Option<usize>,
    pub(crate) spine_node: Option<usize>,
    pub(crate) tint_material: Option<usize>,
    pub(crate) tint_nodes: Vec<usize>,
}

#[derive(Clone, Serialize, TS)]
#[ts(rename = "ClipInfo")]
pub(crate) struct Clip {
    /// A clip from another file, as JSON that has been fitted to this model.
    pub(crate) url: Option<Url>,
    pub(crate) index: usize,
    /// The start and the end of the part to use, in seconds.
    pub(crate) cut: Option<[f32; 2]>,
    pub(crate) name: String,
}

#[derive(Serialize, TS)]
#[ts(rename = "SideInfo")]
pub(crate) struct Side {
    pub(crate) length: f32,
    /// How many metres fit from the bottom of the screen to its top.
    pub(crate) view: f32,
    pub(crate) layers: Vec<Layer>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LayerInfo")]
pub(crate) struct Layer {
    pub(crate) url: Url,
    /// The middle of its lower edge.
    pub(crate) at: [f32; 2],
    pub(crate) height: f32,
    pub(crate) parallax: f32,
    pub(crate) drift: f32,
    pub(crate) repeats: bool,
    pub(crate) stretches_down: bool,
    pub(crate) is_in_front: bool,
}

/// Everything that is drawn with one look.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PropsInfo")]
pub(crate) struct Props {
    #[serde(flatten)]
    pub(crate) look: PropLook,
    /// Nine numbers each: position, scale, and rotation about X, Y and Z (applied Z, X, then Y).
    pub(crate) placements: Vec<f64>,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PropLook {
    /// Without a model it is a box of side 1.
    pub(crate) url: Option<Url>,
    pub(crate) hidden_nodes: Vec<usize>,
    pub(crate) colour: Option<String>,
    pub(crate) draw_distance: Option<f32>,
    pub(crate) casts_shadow: bool,
    pub(crate) sway: f32,
    pub(crate) surface: Option<SurfaceLook>,
    pub(crate) finish: Option<Finish>,
    pub(crate) lightmap: Option<Url>,
    /// Those of the model's clips that it plays.
    pub(crate) clips: Vec<usize>,
}

#[derive(Clone, Serialize, TS)]
#[ts(rename = "FinishInfo")]
pub(crate) struct Finish {
    pub(crate) texture: Option<Url>,
    pub(crate) tile: f32,
    pub(crate) opacity: f32,
    pub(crate) glow: f32,
}

/// Its place and its direction are in the space of whatever has it.
#[derive(Clone, Serialize, TS)]
#[ts(rename = "LightInfo")]
pub(crate) struct Light {
    pub(crate) at: [f64; 3],
    pub(crate) direction: [f32; 3],
    pub(crate) colour: String,
    pub(crate) intensity: f32,
    pub(crate) range: Option<f32>,
    /// For a spot: the angles from its axis at which it starts to fade, and ends.
    pub(crate) cone: Option<[f32; 2]>,
    pub(crate) flicker: f32,
}

#[derive(Serialize, TS)]
#[ts(rename = "SignInfo")]
pub(crate) struct Sign {
    pub(crate) name: String,
    pub(crate) at: [f64; 3],
    pub(crate) rotation: [f32; 3],
    pub(crate) size: [f32; 2],
    pub(crate) text: String,
    pub(crate) picture: Option<Url>,
    pub(crate) video: Option<Url>,
    pub(crate) link: Option<String>,
    pub(crate) colour: String,
    pub(crate) background: String,
    pub(crate) glows: bool,
}

#[derive(Serialize, TS)]
#[ts(rename = "PlatformInfo")]
pub(crate) struct Platform {
    #[serde(flatten)]
    pub(crate) look: PropLook,
    /// Where it is and how it is turned come from the simulation.
    pub(crate) scale: [f32; 3],
    pub(crate) lights: Vec<Light>,
}

#[derive(Serialize, TS)]
#[ts(rename = "PortalInfo")]
pub(crate) struct Portal {
    to: String,
    at: [f64; 3],
    radius: f32,
    /// Its label and colour, if it is drawn.
    sign: Option<(String, String)>,
}

impl Portal {
    pub(crate) fn of(Area { def, position, sign, .. }: &Area) -> Option<Self> {
        let radius = def.region.size.max_element() / 2.0 + def.region.radius;
        Some(Self { to: def.portal.as_ref()?.map.clone(), at: position.to_array(), radius, sign: sign.clone() })
    }
}

/// Its angles are in degrees, like those of the cameras that scripts choose.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Camera {
    pub(crate) mode: &'static str,
    pub(crate) distance: Option<f32>,
    pub(crate) pitch: Option<f32>,
    pub(crate) yaw: Option<f32>,
    pub(crate) at: Option<[f64; 3]>,
    pub(crate) look_at: Option<[f64; 3]>,
}

/// What is the same in every map.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SharedScene {
    /// The world's kinds, and then its avatars that have a model.
    pub(crate) kinds: Vec<Kind>,
    pub(crate) avatars: Vec<crate::Avatar>,
    pub(crate) emotes: Vec<String>,
    pub(crate) items: Vec<Item>,
    pub(crate) actions: Vec<Action>,
    pub(crate) sounds: BTreeMap<String, Url>,
    pub(crate) effects: BTreeMap<String, Effect>,
    pub(crate) client: Client,
    pub(crate) has_voice: bool,
    /// The file of each language.
    pub(crate) translations: BTreeMap<String, Url>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ItemInfo")]
pub(crate) struct Item {
    pub(crate) name: String,
    pub(crate) url: Url,
    pub(crate) hidden_nodes: Vec<usize>,
    pub(crate) scale: f32,
    pub(crate) offset: [f32; 3],
    pub(crate) rotation: [f32; 3],
    pub(crate) lights: Vec<Light>,
}

#[derive(Serialize, TS)]
#[ts(rename = "ActionInfo")]
pub(crate) struct Action {
    pub(crate) label: String,
    /// A keyboard event's `code`, `Click`, `RightClick` or `MiddleClick`.
    pub(crate) code: String,
    pub(crate) cooldown: f32,
    pub(crate) repeats: bool,
    pub(crate) points: bool,
    /// The maps in which it works. Without a list, it works in all.
    pub(crate) maps: Option<Vec<String>>,
}

#[derive(Serialize, TS)]
#[ts(rename = "EffectInfo")]
pub(crate) struct Effect {
    pub(crate) colour: String,
    pub(crate) count: u32,
    pub(crate) size: f32,
    pub(crate) speed: f32,
    pub(crate) seconds: f32,
    pub(crate) gravity: f32,
}

#[derive(Default, Serialize, TS)]
#[ts(rename = "ClientInfo")]
pub(crate) struct Client {
    pub(crate) script: Option<Url>,
    pub(crate) style: Option<Url>,
    pub(crate) pictures: BTreeMap<String, Url>,
    pub(crate) models: BTreeMap<String, Url>,
    pub(crate) files: BTreeMap<String, Url>,
}

pub fn scene_in_typescript() -> String {
    TypeScript::starting_with(r#"import type { CameraSetting } from "../ui-events";"#)
        .with::<Scene<'static>>()
        .with::<PropLook>()
        .finish()
}
