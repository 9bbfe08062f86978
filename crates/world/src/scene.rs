//! What a browser is told to draw, as JSON. `web/src/scene.ts` has the same shapes. Angles are in radians.

use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Scene<'a> {
    /// Where the camera waits while the player chooses a name.
    pub(crate) start: [f64; 3],
    pub(crate) sky: Sky,
    pub(crate) terrain: Option<Terrain>,
    pub(crate) kinds: Vec<&'a Kind>,
    pub(crate) props: Vec<Props>,
}

/// Relative to the page.
pub(crate) type Url = String;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Sky {
    pub(crate) colour: String,
    pub(crate) horizon_colour: String,
    pub(crate) sun_colour: String,
    pub(crate) sun_yaw: f32,
    pub(crate) sun_elevation: f32,
    pub(crate) fog: f32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Terrain {
    pub(crate) columns: u32,
    pub(crate) size: [f32; 2],
    pub(crate) texture: Option<Url>,
    pub(crate) tile: f32,
    pub(crate) colour: String,
    pub(crate) high_colour: String,
    pub(crate) steep_colour: String,
}

#[derive(Serialize)]
pub(crate) struct Kind {
    pub(crate) id: String,
    pub(crate) height: f32,
    pub(crate) model: Option<Character>,
    pub(crate) fields: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Character {
    pub(crate) url: Url,
    pub(crate) hidden_nodes: Vec<usize>,
    pub(crate) facing: f32,
    /// By gait.
    pub(crate) clips: [Option<Clip>; 5],
    pub(crate) head_node: Option<usize>,
    pub(crate) tint_material: Option<usize>,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Clip {
    pub(crate) index: usize,
    pub(crate) name: String,
}

/// Everything that is drawn with one look.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Props {
    #[serde(flatten)]
    pub(crate) look: PropLook,
    /// Nine numbers each: position, scale, and rotation about X, Y and Z (applied Z, X, then Y).
    pub(crate) placements: Vec<f64>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PropLook {
    /// Without a model it is a box of side 1.
    pub(crate) url: Option<Url>,
    pub(crate) hidden_nodes: Vec<usize>,
    pub(crate) colour: Option<String>,
    pub(crate) draw_distance: Option<f32>,
    pub(crate) casts_shadow: bool,
}

pub(crate) fn collider_nodes(model: &holm_import::Model) -> Vec<usize> {
    model.parts.iter().filter(|part| part.is_collider).map(|part| part.node).collect()
}
