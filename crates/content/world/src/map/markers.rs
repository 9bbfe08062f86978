//! What the marked nodes of a level's model stand for.

use glam::{Mat3, Vec3, Vec3Swizzles};
use holm_engine::{AreaDef, Portal, Region, SpawnDef};
use holm_format::{self as format, same_name, suggest};
use holm_import::{Marker, Role};
use holm_sim::{Angle, Placement, Space, Stepper};

use super::areas::Area;
use super::props::Layout;
use super::spawns::Spawn;
use crate::Common;

/// Adds the layout's spawns, players' starts included, and its areas.
pub(super) fn read(layout: &Layout, space: &Space, common: &Common, spawns: &mut Vec<Spawn>, areas: &mut Vec<Area>) {
    for marker in &layout.model.facts.markers {
        let node = &layout.model.facts.nodes[marker.node];
        let span = layout.span.about(format!("the node `{node}`"));
        let choose = |what: &str, names: &[&str]| {
            let found = names.iter().position(|name| same_name(name, &marker.subject));
            if found.is_none() {
                let help =
                    format!("{} (if this is an ordinary node, add `markers = false`)", suggest(&marker.subject, names));
                span.report(format!("there is no {what} `{}`", marker.subject), help);
            }
            found
        };
        if marker.hides_painted_mesh {
            let help = "if it is a marker, take its material off; if not, rename it or add `markers = false`";
            span.warn("this is taken for a marker, so its mesh is neither drawn nor solid", help);
        }
        let text = |key: &str| marker.properties[key].as_str().map(|text| text.trim().to_owned());
        let (region, heights) = measure(marker, &layout.placement);
        let (name, portal, sign) = match marker.role {
            Role::Spawn => {
                let Some(kind) = choose("kind", &common.kinds.ids()) else { continue };
                let count = marker.properties["count"].as_f64().map_or(1, |count| count as usize);
                let def = SpawnDef {
                    kind: kind as u16,
                    count,
                    name: text("name").unwrap_or_default(),
                    tags: Vec::new(),
                    region,
                    goal: None,
                };
                spawns.push(Spawn { def, span });
                continue;
            }
            Role::Area => (marker.subject.clone(), None, None),
            Role::Portal => {
                let Some(to) = choose("map", &common.maps).map(|index| common.maps[index].to_owned()) else { continue };
                let sign = (text("label").unwrap_or_else(|| to.clone()), format::Portal::COLOUR.into());
                (text("name").unwrap_or_default(), Some(Portal { map: to, arrive: text("arrive") }), Some(sign))
            }
        };
        // A marker's box is often sunk into the floor, but a player who arrives in it must not be.
        let (middle, half) =
            (region.centre.extend((heights[0] + heights[1]) / 2.0).xzy(), (heights[1] - heights[0]) / 2.0);
        let floor = Stepper::default().cast_ray(space, middle + 0.01, Vec3::NEG_Y, half as f32);
        let position = middle.with_y(floor.map_or(heights[0], |hit| middle.y + 0.01 - f64::from(hit.distance)));
        let def = AreaDef { name, region: Region { height: Some(position.y), ..region }, heights, portal };
        areas.push(Area { def, tags: Vec::new(), position, sign, span: span.clone(), arrive_span: span });
    }
}

/// Returns the upright box round a marker. A node without a mesh reaches 1 each way, as Blender draws it, but is a point if it
/// marks a spawn.
fn measure(marker: &Marker, placement: &Placement) -> (Region, [f64; 2]) {
    let reach = if marker.role == Role::Spawn { Vec3::ZERO } else { Vec3::ONE };
    let [low, high] = marker.bounds.unwrap_or([-reach, reach]);
    let centre = placement.to_world(marker.matrix.transform_point3((low + high) / 2.0));
    let basis =
        Mat3::from_quat(placement.rotation) * Mat3::from_diagonal(placement.scale) * Mat3::from_mat4(marker.matrix);
    let turn = Angle::facing(-basis.x_axis.z, basis.x_axis.x);
    let size = (Mat3::from_rotation_y(-turn.radians()) * basis).abs() * (high - low);
    let heights = [-0.5, 0.5].map(|share| centre.y + share * f64::from(size.y));
    (
        Region { centre: centre.xz(), height: Some(heights[0]), size: size.xz(), turn, radius: 0.0, yaw: Some(turn) },
        heights,
    )
}
