//! A map's `[[prop]]`, `[[scatter]]` and `[[box]]` entries, as colliders and as things to draw.

use std::collections::HashMap;

use glam::{DVec2, DVec3, EulerRot, Quat, Vec3};
use holm_protocol::{ColliderData, MeshData};
use holm_sim::Placement;

use super::places::Ground;
use super::scatter;
use crate::assets::{Assets, Model};
use crate::reader::Table;
use crate::scene::{self, PropLook};

const MAX_PROPS: usize = 200_000;

#[derive(Default)]
pub(super) struct Props {
    pub(super) meshes: Vec<MeshData>,
    pub(super) colliders: Vec<ColliderData>,
    pub(super) drawn: Vec<scene::Props>,
    /// Whether the file asks for any, even one that could not be read.
    pub(super) has_any_entry: bool,
    meshes_by_url: HashMap<String, u32>,
    count: usize,
}

/// What the copies of one entry share.
struct Template {
    /// An index into `drawn`.
    look: Option<usize>,
    /// `Some(None)` is a solid box.
    collider: Option<Option<u32>>,
    scale: f32,
    lift: f32,
}

impl Props {
    pub(super) fn read(map: &Table, ground: &Ground, assets: &mut Assets) -> Self {
        let mut props = Self::default();
        for table in map.tables("prop") {
            let template = props.model_template(&table, assets);
            let at = table.get("at").map_or(Some((ground.place(DVec2::ZERO, None), true)), |at| ground.position(&at));
            let scale = table
                .get("scale")
                .and_then(|scale| scale.spread(0.001..=1000.0, "[1, 2, 1]"))
                .map_or(Vec3::ONE, Vec3::from);
            let rotation = rotation(&table);
            if let (Some(template), Some((position, _))) = (template, at) {
                props.place(&table, &template, position, rotation, scale);
            }
        }
        for (index, table) in (0..).zip(map.tables("scatter")) {
            let (template, copies) = (props.model_template(&table, assets), scatter::read(&table, ground, index));
            for (template, copy) in template.iter().cycle().zip(copies) {
                props.place(&table, template, copy.position, Vec3::Y * copy.yaw, Vec3::splat(copy.scale));
            }
        }
        for table in map.tables("box") {
            let colour = table.colour("colour").unwrap_or_else(|| "#b8ab94".into());
            let (look, is_solid) = props.look(&table, None, Some(colour));
            let template = Template { look, collider: is_solid.then_some(None), scale: 1.0, lift: 0.0 };
            let at = table.require("at", "[0, 0]").and_then(|at| ground.position(&at));
            let size =
                table.require("size", "[4, 2, 0.5]").and_then(|size| size.spread(0.001..=200_000.0, "[4, 2, 0.5]"));
            let rotation = rotation(&table);
            if let (Some((position, is_on_ground)), Some(size)) = (at, size.map(Vec3::from)) {
                let lift = if is_on_ground { f64::from(size.y) / 2.0 } else { 0.0 };
                props.place(&table, &template, position + DVec3::Y * lift, rotation, size);
            }
        }
        props
    }

    fn model_template(&mut self, table: &Table, assets: &mut Assets) -> Option<Template> {
        let model = table.require("model", "\"models/tree.glb\"").and_then(|value| assets.model(&value));
        let (look, is_solid) = self.look(table, model.as_deref(), None);
        let height = table.number("height", 0.001..=10_000.0);
        let lift = table.number("lift", -10_000.0..=10_000.0).unwrap_or(0.0);
        let model = model?;
        let scale = match height.map(|height| (height, own_height(&model))) {
            Some((height, own)) if own > 1e-9 => height / own,
            Some(_) => {
                return table.report("this model is flat, so `height` cannot scale it", "use `scale` instead");
            }
            None => 1.0,
        };
        Some(Template { look, collider: is_solid.then(|| Some(self.mesh(&model))), scale, lift })
    }

    /// Reads the keys that every entry has. Returns its place in `drawn`, if it is visible, and whether it is solid.
    fn look(&mut self, table: &Table, model: Option<&Model>, colour: Option<String>) -> (Option<usize>, bool) {
        self.has_any_entry = true;
        let look = PropLook {
            url: model.map(|model| model.url.clone()),
            hidden_nodes: model.map(|model| scene::collider_nodes(&model.facts)).unwrap_or_default(),
            colour,
            draw_distance: table.number("draw_distance", 1.0..=20_000.0),
            casts_shadow: table.flag("shadow").unwrap_or(true),
        };
        let index = table.flag("visible").unwrap_or(true).then(|| {
            self.drawn.iter().position(|props| props.look == look).unwrap_or_else(|| {
                self.drawn.push(scene::Props { look, placements: Vec::new() });
                self.drawn.len() - 1
            })
        });
        (index, table.flag("solid").unwrap_or(true))
    }

    /// A model's collider nodes, or without any, all of it.
    fn mesh(&mut self, model: &Model) -> u32 {
        *self.meshes_by_url.entry(model.url.clone()).or_insert_with(|| {
            let has_colliders = model.facts.parts.iter().any(|part| part.is_collider);
            let mut mesh = MeshData::default();
            for part in model.facts.parts.iter().filter(|part| part.is_collider == has_colliders) {
                let first = mesh.vertices.len() as u32;
                mesh.vertices.extend(&part.vertices);
                mesh.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
            }
            self.meshes.push(mesh);
            self.meshes.len() as u32 - 1
        })
    }

    fn place(&mut self, table: &Table, template: &Template, position: DVec3, rotation: Vec3, scale: Vec3) {
        self.count += 1;
        if self.count == MAX_PROPS + 1 {
            table.report::<()>("a map holds at most 200,000 props", "lower the counts");
        }
        if self.count > MAX_PROPS {
            return;
        }
        let (position, scale) = (position + DVec3::Y * f64::from(template.lift), scale * template.scale);
        if let Some(mesh) = template.collider {
            let rotation = Quat::from_euler(EulerRot::YXZ, rotation.y, rotation.x, rotation.z);
            self.colliders.push(ColliderData { mesh, placement: Placement { position, rotation, scale } });
        }
        if let Some(look) = template.look {
            // Digits that nobody could see would only slow the download.
            let rounded = |numbers: DVec3, per_unit: f64| ((numbers * per_unit).round() / per_unit).to_array();
            let scale_digits = libm::pow(10.0, 3.0 - libm::log10(scale.min_element().into()).floor().min(0.0));
            let numbers =
                [rounded(position, 1e3), rounded(scale.as_dvec3(), scale_digits), rounded(rotation.as_dvec3(), 1e4)];
            self.drawn[look].placements.extend(numbers.as_flattened());
        }
    }
}

/// About X, Y and Z, in radians.
fn rotation(table: &Table) -> Vec3 {
    Vec3::from(["pitch", "yaw", "roll"].map(|key| table.number(key, -360.0..=360.0).unwrap_or(0.0).to_radians()))
}

fn own_height(model: &Model) -> f32 {
    let has_visible = model.facts.parts.iter().any(|part| !part.is_collider);
    let heights =
        model.facts.parts.iter().filter(|part| part.is_collider != has_visible).flat_map(|part| &part.vertices);
    let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), vertex| (low.min(vertex.y), high.max(vertex.y)));
    (high - low).max(0.0)
}
