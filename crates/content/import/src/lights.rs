//! A model's point and spot lights.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::document::Document;
use crate::tree;

pub(crate) const EXTENSION: &str = "KHR_lights_punctual";
/// A lamp of this many watts in Blender looks as bright as one with an intensity of 1.
pub(crate) const WATTS_PER_UNIT: f32 = 4.0 * PI;
const LUMENS_PER_WATT: f32 = 683.0;

#[derive(Clone, Debug)]
pub struct Light {
    pub position: Vec3,
    pub direction: Vec3,
    /// It is linear.
    pub colour: Vec3,
    pub intensity: f32,
    pub range: Option<f32>,
    /// For a spot: the angles from its axis at which it starts to fade, and ends.
    pub cone: Option<[f32; 2]>,
}

pub(crate) fn add(document: &mut Document, node: usize, light: Value) {
    let all = &mut document.root["extensions"][EXTENSION];
    if all.is_null() {
        *all = json!({});
    }
    let index = tree::push(all, "lights", light);
    document.node(node)["extensions"] = json!({ EXTENSION: { "light": index } });
}

/// Rewrites the lights as the validator wants them, and removes the suns.
pub(crate) fn repair(Document { root, warnings, .. }: &mut Document) {
    let written = root.get_mut("extensions").map(|it| tree::take(it, EXTENSION)).unwrap_or_default();
    let (mut kept, mut places) = (Vec::new(), Vec::new());
    for light in tree::list(&written, "lights") {
        let number = |value: &Value, usual: f32| tree::number(value).unwrap_or(usual).max(0.0);
        let outer = number(&light["spot"]["outerConeAngle"], FRAC_PI_4).clamp(0.01, FRAC_PI_2 - 1e-3);
        let inner = number(&light["spot"]["innerConeAngle"], 0.0).min(outer * 0.99);
        let is_spot = light["type"] == "spot";
        places.push((is_spot || light["type"] == "point").then_some(kept.len()));
        if places.last() == Some(&None) {
            warnings.add(crate::SUN_WARNING);
            continue;
        }
        kept.push(json!({
            "type": light["type"],
            "color": tree::array(&light["color"]).unwrap_or([1.0; 3]).map(|channel| channel.clamp(0.0, 1.0)),
            "intensity": number(&light["intensity"], 1.0),
            "range": tree::number(&light["range"]).filter(|range| *range > 0.0),
            "spot": is_spot.then(|| json!({ "innerConeAngle": inner, "outerConeAngle": outer })),
        }));
    }
    for extensions in tree::select(root, "nodes/*/extensions") {
        let light = tree::index(&tree::take(extensions, EXTENSION)["light"]).and_then(|light| *places.get(light)?);
        if let Some(light) = light {
            tree::set(extensions, EXTENSION, json!({ "light": light }));
        }
    }
    if !kept.is_empty() {
        tree::set(root, "extensions", json!({ EXTENSION: { "lights": kept } }));
    }
}

/// `world` has each node's place in the scene.
pub(crate) fn list(root: &Value, world: &[Mat4]) -> Vec<Light> {
    let scale = intensity_scale(root["asset"]["generator"].as_str().unwrap_or_default());
    let place = |(node, matrix): (&Value, &Mat4)| {
        let light = &root["extensions"][EXTENSION]["lights"][tree::index(&node["extensions"][EXTENSION]["light"])?];
        let cone = ["innerConeAngle", "outerConeAngle"].map(|key| tree::number(&light["spot"][key]));
        Some(Light {
            position: Some(matrix.w_axis.truncate()).filter(|it| it.is_finite())?,
            direction: matrix.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y),
            colour: tree::array(&light["color"])?.into(),
            intensity: tree::number(&light["intensity"])? * scale,
            range: tree::number(&light["range"]),
            cone: cone[0].zip(cone[1]).map(Into::into),
        })
    };
    tree::list(root, "nodes").iter().zip(world).filter_map(place).collect()
}

/// Blender's exporter wrote watts until 3.4, and has written candelas since. Either would blind a scene that is not exposed for it.
fn intensity_scale(generator: &str) -> f32 {
    let Some((_, version)) = generator.split_once("Blender I/O v") else { return 1.0 };
    let version: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
    1.0 / if version[..] < [3, 4][..] { WATTS_PER_UNIT } else { LUMENS_PER_WATT }
}
