//! A map's `[[prop]]`, `[[scatter]]`, `[[box]]`, `[[ledge]]` and `[[platform]]` entries, as colliders and as things to draw.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DVec3, EulerRot, Quat, Vec2, Vec3};
use holm_protocol::{ColliderData, MeshData, Piece, PlatformData};
use holm_sim::{Placement, Route};

use super::places::Ground;
use super::{scatter, side};
use crate::assets::{Assets, Model};
use crate::reader::{Pin, Table};
use crate::scene::{self, PropLook};

const MAX_PROPS: usize = 200_000;
const MAX_PLATFORMS: usize = 256;
const LEDGE_THICKNESS: f32 = 0.2;
const BOX_COLOUR: &str = "#b8ab94";

#[derive(Default)]
pub(super) struct Props {
    pub(super) meshes: Vec<MeshData>,
    pub(super) colliders: Vec<ColliderData>,
    pub(super) ledges: Vec<Placement>,
    pub(super) drawn: Vec<scene::Props>,
    /// Of each that is drawn.
    pub(super) models: Vec<Option<Rc<Model>>>,
    pub(super) platforms: Vec<PlatformData>,
    pub(super) drawn_platforms: Vec<scene::Platform>,
    pub(super) layouts: Vec<Layout>,
    /// Whether the file asks for any, and whether all that it asks for could be read.
    pub(super) has_any_entry: bool,
    pub(super) are_whole: bool,
    meshes_by_url: HashMap<(String, bool), u32>,
    drawn_by_look: HashMap<String, usize>,
    count: usize,
}

/// A prop whose model has markers.
pub(super) struct Layout {
    pub(super) model: Rc<Model>,
    pub(super) placement: Placement,
    pub(super) pin: Pin,
}

/// What the copies of one entry share.
struct Template {
    model: Option<Rc<Model>>,
    look: PropLook,
    is_visible: bool,
    /// `Some(None)` is a solid box.
    collider: Option<Option<u32>>,
    scale: f32,
    lift: f32,
}

impl Props {
    pub(super) fn read(map: &Table, ground: &Ground, assets: &mut Assets, is_whole_map: bool) -> Self {
        let mut props = Self { are_whole: true, ..Self::default() };
        for table in map.tables("prop") {
            let is_read = props.read_prop(&table, ground, assets).is_some();
            props.note(is_read);
        }
        for (index, table) in (0..).zip(map.tables("scatter")) {
            let (template, copies) =
                (props.model_template(&table, false, assets), scatter::read(&table, ground, index));
            props.note(template.is_some());
            let Some(template) = template else { continue };
            let drawn = props.drawn_index(&template);
            for copy in copies {
                props.place(&table, (&template, drawn), copy.position, Vec3::Y * copy.yaw, Vec3::splat(copy.scale));
            }
        }
        for table in map.tables("box") {
            let (template, rotation) = (props.box_template(&table), table.rotation());
            let placed = box_place(&table, ground).map(|(position, size)| {
                let drawn = props.drawn_index(&template);
                props.place(&table, (&template, drawn), position, rotation, size);
            });
            props.note(placed.is_some());
        }
        for table in if ground.is_side_view() && is_whole_map { map.tables("ledge") } else { Vec::new() } {
            let is_read = props.read_ledge(&table, ground).is_some();
            props.note(is_read);
        }
        for table in if is_whole_map { map.tables("platform") } else { Vec::new() } {
            let is_read = props.read_platform(&table, ground, assets).is_some();
            props.note(is_read);
        }
        props
    }

    /// Its colliders, for a location.
    pub(super) fn pieces(&self) -> Vec<Piece> {
        let pieces = |&ColliderData { mesh, placement }: &ColliderData| match mesh
            .map(|mesh| &self.meshes[mesh as usize])
        {
            None => vec![Piece { placement, triangles: Vec::new() }],
            Some(MeshData { vertices, triangles }) => {
                let corners = |triangles: &[[u32; 3]]| {
                    triangles.iter().map(|it| it.map(|index| vertices[index as usize])).collect()
                };
                triangles.chunks(Piece::MOST_TRIANGLES).map(|it| Piece { placement, triangles: corners(it) }).collect()
            }
        };
        self.colliders.iter().flat_map(pieces).take(Piece::MOST_IN_A_LOCATION + 1).collect()
    }

    fn note(&mut self, is_read: bool) {
        (self.has_any_entry, self.are_whole) = (true, self.are_whole && is_read);
    }

    fn read_prop(&mut self, table: &Table, ground: &Ground, assets: &mut Assets) -> Option<()> {
        let is_level = table.flag("markers").unwrap_or(true);
        let (template, at) = (self.model_template(table, is_level, assets), model_place(table, ground));
        let (rotation, template, (position, scale)) = (table.rotation(), template?, at?);
        let drawn = self.drawn_index(&template);
        let placement = self.place(table, (&template, drawn), position, rotation, scale);
        let model = template.model.filter(|model| is_level && !model.facts.markers.is_empty());
        let pin = table.get("model")?.pin();
        self.layouts.extend(model.map(|model| Layout { model, placement, pin }));
        Some(())
    }

    fn read_ledge(&mut self, table: &Table, ground: &Ground) -> Option<()> {
        let template = self.box_template(table);
        let top = table.require("at", "[0, 2]").and_then(|at| ground.place_on_map(&at));
        let size = Vec3::new(table.require("width", "3")?.number(0.1..=200_000.0)?, LEDGE_THICKNESS, side::DEPTH);
        let (drawn, is_solid) = (self.drawn_index(&template), template.collider.is_some());
        let (template, middle) = (Template { collider: None, ..template }, top? - DVec3::Y * f64::from(size.y / 2.0));
        let placement = self.place(table, (&template, drawn), middle, Vec3::ZERO, size);
        self.ledges.extend(is_solid.then_some(placement));
        Some(())
    }

    fn read_platform(&mut self, table: &Table, ground: &Ground, assets: &mut Assets) -> Option<()> {
        let (template, at) = match table.get("model") {
            Some(_) => (self.model_template(table, false, assets), model_place(table, ground)),
            None => (Some(self.box_template(table)), box_place(table, ground)),
        };
        let path = table.get("path").map_or(Some(Vec::new()), |path| ground.path(&path, 1));
        let route = Route {
            stops: Vec::new(),
            speed: table.number("speed", 0.01..=50.0).unwrap_or(2.0),
            pause: table.number("pause", 0.0..=3600.0).unwrap_or(1.0),
            spin: table.number("spin", -360.0..=360.0).unwrap_or(0.0).to_radians(),
        };
        let (rotation, template, (position, scale)) = (table.rotation(), template?, at?);
        if template.collider.is_none() || !template.is_visible {
            return table.report("a platform is always solid and visible", "remove `solid` and `visible`");
        } else if self.platforms.len() == MAX_PLATFORMS {
            return table.report("a map has at most 256 platforms", "remove some");
        }
        // Its stops are given as `at` is, so a box that stands on the ground stands on them too.
        let first = table.get("at").and_then(|at| ground.position(&at)).map_or(position, |(written, _)| written);
        let stops = std::iter::once(first).chain(path?).map(|stop| (stop - first).as_vec3()).collect();
        let placement = template.placement(position, rotation, scale);
        let collider = ColliderData { mesh: template.collider?, placement };
        self.platforms.push(PlatformData { collider, route: Route { stops, ..route } });
        self.drawn_platforms.push(scene::Platform { look: template.look, scale: placement.scale.to_array() });
        Some(())
    }

    fn model_template(&mut self, table: &Table, is_level: bool, assets: &mut Assets) -> Option<Template> {
        let model = table.require("model", "\"models/tree.glb\"").and_then(|value| assets.model(&value));
        let mut template = Template::read(table);
        let height = table.number("height", 0.001..=10_000.0);
        template.lift = table.number("lift", -10_000.0..=10_000.0).unwrap_or(0.0);
        let model = model?;
        template.scale = match height.map(|height| (height, model.height())) {
            Some((height, own)) if own > 1e-9 => height / own,
            Some(_) => return table.report("this model is flat, so `height` cannot scale it", "use `scale` instead"),
            None => 1.0,
        };
        (template.look.url, template.look.hidden_nodes) = (Some(model.url.clone()), model.hidden_nodes(is_level));
        let collider = template.collider.map(|_| Some(self.mesh(&model, is_level && !model.facts.markers.is_empty())));
        Some(Template { model: Some(model), collider, ..template })
    }

    fn box_template(&self, table: &Table) -> Template {
        let mut template = Template::read(table);
        template.look.colour = Some(table.colour("colour").unwrap_or_else(|| BOX_COLOUR.into()));
        template
    }

    /// Its place in `drawn`, if it is visible.
    fn drawn_index(&mut self, template: &Template) -> Option<usize> {
        let key = serde_json::to_string(&template.look).ok().filter(|_| template.is_visible)?;
        Some(*self.drawn_by_look.entry(key).or_insert_with(|| {
            self.drawn.push(scene::Props { look: template.look.clone(), placements: Vec::new() });
            self.models.push(template.model.clone());
            self.drawn.len() - 1
        }))
    }

    /// A model's collider nodes, or without any, all of it but a level's markers.
    fn mesh(&mut self, model: &Model, has_markers: bool) -> u32 {
        *self.meshes_by_url.entry((model.url.clone(), has_markers)).or_insert_with(|| {
            let parts = || model.facts.parts.iter().filter(|part| !(has_markers && part.is_marker));
            let has_colliders = parts().any(|part| part.is_collider);
            let mut mesh = MeshData::default();
            for part in parts().filter(|part| part.is_collider == has_colliders) {
                let first = mesh.vertices.len() as u32;
                mesh.vertices.extend(&part.vertices);
                mesh.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
            }
            self.meshes.push(mesh);
            self.meshes.len() as u32 - 1
        })
    }

    fn place(
        &mut self,
        table: &Table,
        (template, drawn): (&Template, Option<usize>),
        at: DVec3,
        rotation: Vec3,
        scale: Vec3,
    ) -> Placement {
        let placement @ Placement { position, scale, .. } = template.placement(at, rotation, scale);
        self.count += 1;
        if self.count == MAX_PROPS + 1 {
            table.report::<()>("a map holds at most 200,000 props", "lower the counts");
        }
        if self.count > MAX_PROPS {
            return placement;
        }
        self.colliders.extend(template.collider.map(|mesh| ColliderData { mesh, placement }));
        if let Some(drawn) = drawn {
            // Digits that nobody could see would only slow the download.
            let rounded = |numbers: DVec3, per_unit: f64| ((numbers * per_unit).round() / per_unit).to_array();
            let scale_digits = libm::pow(10.0, 3.0 - libm::log10(scale.min_element().into()).floor().min(0.0));
            let numbers =
                [rounded(position, 1e3), rounded(scale.as_dvec3(), scale_digits), rounded(rotation.as_dvec3(), 1e4)];
            self.drawn[drawn].placements.extend(numbers.as_flattened());
        }
        placement
    }
}

impl Template {
    /// The keys that every entry has.
    fn read(table: &Table) -> Self {
        let look = PropLook {
            url: None,
            hidden_nodes: Vec::new(),
            colour: None,
            draw_distance: table.number("draw_distance", 1.0..=20_000.0),
            casts_shadow: table.flag("shadow").unwrap_or(true),
            sway: table.number("sway", 0.0..=5.0).unwrap_or(0.0),
        };
        let (is_visible, is_solid) = (table.flag("visible").unwrap_or(true), table.flag("solid").unwrap_or(true));
        Self { model: None, look, is_visible, collider: is_solid.then_some(None), scale: 1.0, lift: 0.0 }
    }

    fn placement(&self, position: DVec3, rotation: Vec3, scale: Vec3) -> Placement {
        Placement {
            position: position + DVec3::Y * f64::from(self.lift),
            rotation: Quat::from_euler(EulerRot::YXZ, rotation.y, rotation.x, rotation.z),
            scale: scale * self.scale,
        }
    }
}

/// A model's origin and scale.
fn model_place(table: &Table, ground: &Ground) -> Option<(DVec3, Vec3)> {
    let scale =
        table.get("scale").and_then(|scale| scale.spread(0.001..=1000.0, "[1, 2, 1]")).map_or(Vec3::ONE, Vec3::from);
    Some((table.get("at").map_or(Some(ground.place(ground.origin, None)), |at| Some(ground.position(&at)?.0))?, scale))
}

/// A box's centre and size.
fn box_place(table: &Table, ground: &Ground) -> Option<(DVec3, Vec3)> {
    let at = table.require("at", "[0, 0]").and_then(|at| ground.position(&at));
    let (size, range) =
        (table.require("size", if ground.is_side_view() { "[4, 2]" } else { "[4, 2, 0.5]" })?, 0.001..=200_000.0);
    let size = match size.items() {
        Some(two) if two.len() == 2 && ground.is_side_view() => {
            Vec2::from(size.numbers(range, "[4, 2]")?).extend(side::DEPTH)
        }
        _ => Vec3::from(size.spread(range, "[4, 2, 0.5]")?),
    };
    at.map(|(position, is_on_ground)| (position + DVec3::Y * f64::from(size.y) / 2.0 * f64::from(is_on_ground), size))
}
