//! A map's `[[prop]]`, `[[scatter]]`, `[[box]]` and `[[ledge]]` entries, as colliders and as things to draw.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DVec3, Vec2, Vec3};
use holm_format::{self as format, BoxSize, Contents, Coordinates, Naming, Placing, Span};
use holm_protocol::{ColliderData, MeshData, Piece, PlatformData};
use holm_sim::{Placement, Route};

use super::parts::{Part, Parts};
use super::places::Ground;
use super::rooms::Cover;
use super::template::Template;
use super::{scatter, side};
use crate::assets::{Assets, Model};
use crate::{looks, scene, solid};

pub(super) const MAX_PROPS: usize = 200_000;
const MAX_LIGHTS: usize = 20_000;
/// The height of a light whose place has none.
pub(super) const LIGHT_METRES: f64 = 2.0;
const LEDGE_THICKNESS: f32 = 0.2;

#[derive(Default)]
pub(super) struct Props {
    pub(super) meshes: Vec<MeshData>,
    pub(super) colliders: Vec<ColliderData>,
    pub(super) ledges: Vec<Placement>,
    pub(super) drawn: Vec<scene::Props>,
    /// The model of each entry in `drawn`.
    pub(super) models: Vec<Option<Rc<Model>>>,
    pub(super) platforms: Vec<PlatformData>,
    pub(super) drawn_platforms: Vec<scene::Platform>,
    pub(super) layouts: Vec<Layout>,
    pub(super) parts: Parts,
    pub(super) lights: Vec<scene::Light>,
    pub(super) scattered: Vec<[usize; 3]>,
    pub(super) covers: Vec<Cover>,
    /// Whether the file asks for any props, and whether all that it asks for could be read.
    pub(super) has_any_entry: bool,
    pub(super) are_whole: bool,
    meshes_by_model: HashMap<(*const Model, bool), u32>,
    drawn_by_look: HashMap<String, usize>,
}

/// A prop whose model has markers.
pub(super) struct Layout {
    pub(super) model: Rc<Model>,
    pub(super) placement: Placement,
    pub(super) span: Span,
}

impl Props {
    /// `meshes` are those of the kinds, which the map's own follow.
    pub(super) fn of_map(
        map: &format::Map,
        contents: &Contents,
        meshes: Vec<MeshData>,
        ground: &Ground,
        assets: &mut Assets,
    ) -> Self {
        if !check_count(contents, map.ledge.iter().map(|ledge| &ledge.span)) {
            return Self::refused(meshes);
        }
        let mut props = Self::of_contents(contents, meshes, ground, assets);
        if ground.is_side_view() {
            for ledge in map.ledge.iter() {
                let is_added = props.add_ledge(ledge, ground).is_some();
                props.note(is_added);
            }
        }
        for platform in map.platform.iter() {
            let is_added = props.add_platform(platform, ground, assets).is_some();
            props.note(is_added);
        }
        props
    }

    pub(super) fn of_contents(
        contents: &Contents,
        meshes: Vec<MeshData>,
        ground: &Ground,
        assets: &mut Assets,
    ) -> Self {
        if !check_count(contents, std::iter::empty()) {
            return Self::refused(meshes);
        }
        let mut props = Self { are_whole: true, meshes, ..Self::default() };
        for prop in contents.prop.iter() {
            let is_added = props.add_prop(prop, ground, assets).is_some();
            props.note(is_added);
        }
        for (index, scatter) in (0..).zip(contents.scatter.iter()) {
            let is_added = props.add_scatter(scatter, index, ground, assets).is_some();
            props.note(is_added);
        }
        for entry in contents.r#box.iter() {
            let is_added = props.add_box(entry, ground, assets).is_some();
            props.note(is_added);
        }
        for (light, at) in contents.light.iter().filter_map(|light| Some((light, light.at.as_ref()?))) {
            let is_on_ground = matches!(at.coordinates, Coordinates::Two(_)) && !ground.is_side_view();
            let position = ground.position(at) + DVec3::Y * if is_on_ground { LIGHT_METRES } else { 0.0 };
            props.lights.push(looks::build_light(&light.lamp, position));
        }
        if props.lights.len() > MAX_LIGHTS {
            contents.span.report("a map or a location has at most 20,000 lights", "lower the counts of what has them");
        }
        props
    }

    /// Returns the colliders as the pieces that a location streams.
    pub(super) fn pieces(&self) -> Vec<Piece> {
        let pieces = |&ColliderData { mesh, placement, surface }: &ColliderData| match mesh
            .map(|mesh| &self.meshes[mesh as usize])
        {
            None => vec![Piece { placement, triangles: Vec::new(), surface }],
            Some(MeshData { vertices, triangles, .. }) => {
                let corners = |triangles: &[[u32; 3]]| {
                    triangles.iter().map(|it| it.map(|index| vertices[index as usize])).collect()
                };
                triangles
                    .chunks(Piece::MOST_TRIANGLES)
                    .map(|it| Piece { placement, triangles: corners(it), surface })
                    .collect()
            }
        };
        self.colliders.iter().flat_map(pieces).take(Piece::MOST_IN_A_LOCATION + 1).collect()
    }

    fn refused(meshes: Vec<MeshData>) -> Self {
        Self { has_any_entry: true, meshes, ..Self::default() }
    }

    fn note(&mut self, is_added: bool) {
        (self.has_any_entry, self.are_whole) = (true, self.are_whole && is_added);
    }

    fn add_prop(&mut self, prop: &format::Prop, ground: &Ground, assets: &mut Assets) -> Option<()> {
        let (file, is_level) = (prop.model.as_ref()?, *prop.markers);
        let mut template = Template::of_model(file, &prop.fit, &prop.scenery, is_level, assets)?;
        template.look.lightmap = prop.lightmap.as_ref().and_then(|file| assets.scalable_texture(file)).map(|it| it.url);
        let (position, rotation) = (model_position(&prop.placing, ground)?, prop.placing.rotation.radians().into());
        let placement = self.place_one(&template, &prop.naming, position, rotation, Vec3::from(*prop.scale));
        if let Some(model) = template.model.filter(|model| is_level && !model.facts.markers.is_empty()) {
            self.layouts.push(Layout { model, placement, span: file.span.clone() });
        }
        Some(())
    }

    fn add_scatter(
        &mut self,
        scatter: &format::Scatter,
        index: u32,
        ground: &Ground,
        assets: &mut Assets,
    ) -> Option<()> {
        let mask = scatter.mask.as_ref().and_then(|file| assets.heightmap(file));
        let copies = scatter::lay_out(scatter, ground, index, mask.as_ref());
        let template = Template::of_model(scatter.model.as_ref()?, &scatter.fit, &scatter.scenery, false, assets)?;
        let drawn = self.drawn_index(&template);
        if let Some((drawn, start)) = drawn.map(|drawn| (drawn, self.drawn[drawn].placements.len())) {
            self.scattered.push([drawn, start, start + 9 * copies.len()]);
        }
        for copy in copies {
            self.place((&template, drawn), copy.position, Vec3::Y * copy.yaw, Vec3::splat(copy.scale));
        }
        Some(())
    }

    fn add_box(&mut self, entry: &format::Box, ground: &Ground, assets: &mut Assets) -> Option<()> {
        let template = Template::of_box(&entry.scenery, &entry.colour).finished(&entry.finish, &entry.colour, assets);
        let (position, size) = box_place(&entry.placing, *entry.size, ground)?;
        self.place_one(&template, &entry.naming, position, entry.placing.rotation.radians().into(), size);
        Some(())
    }

    fn add_ledge(&mut self, ledge: &format::Ledge, ground: &Ground) -> Option<()> {
        ledge.scenery.surface.forbid(" of a ledge: use a box");
        let mut template = Template::of_box(&ledge.scenery, &ledge.colour);
        template.is_solid = false;
        let top = ground.position_on_map(ledge.at.as_ref()?);
        let size = Vec3::new(ledge.width.value?, LEDGE_THICKNESS, side::DEPTH);
        let (drawn, middle) = (self.drawn_index(&template), top - DVec3::Y * f64::from(size.y / 2.0));
        let placement = self.place((&template, drawn), middle, Vec3::ZERO, size);
        if *ledge.scenery.solid {
            self.ledges.push(placement);
        }
        Some(())
    }

    /// Returns the index of a template's look in `drawn`, and adds it if it is new. Returns `None` if the template is invisible.
    fn drawn_index(&mut self, template: &Template) -> Option<usize> {
        let key = serde_json::to_string(&template.look).ok().filter(|_| template.is_visible)?;
        Some(*self.drawn_by_look.entry(key).or_insert_with(|| {
            self.drawn.push(scene::Props { look: template.look.clone(), placements: Vec::new() });
            self.models.push(template.model.clone());
            self.drawn.len() - 1
        }))
    }

    pub(super) fn collider(&mut self, template: &Template, placement: Placement) -> ColliderData {
        let mesh = template.model.as_ref().map(|model| {
            let known = self.meshes_by_model.entry((Rc::as_ptr(model), template.has_markers));
            *known.or_insert_with(|| solid::add_mesh(&mut self.meshes, model.collision_mesh(template.has_markers)))
        });
        ColliderData { mesh, placement, surface: template.surface }
    }

    /// Places a box or a prop, as an entity if it has a name or tags.
    fn place_one(&mut self, template: &Template, naming: &Naming, at: DVec3, rotation: Vec3, scale: Vec3) -> Placement {
        if template.is_solid && template.is_visible {
            self.covers.push(template.cover(template.placement(at, rotation, scale)));
        }
        if !Parts::is_wanted(naming) {
            if template.surface.is_some() && !template.is_solid {
                naming.span.report("this is not solid, so its `surface` would do nothing", "remove `solid = false`");
            }
            let drawn = self.drawn_index(template);
            return self.place((template, drawn), at, rotation, scale);
        }
        let placement = template.placement(at, rotation, scale);
        self.add_part(template, naming, placement, rotation, None);
        placement
    }

    pub(super) fn add_part(
        &mut self,
        template: &Template,
        naming: &Naming,
        placement: Placement,
        rotation: Vec3,
        route: Option<Route>,
    ) {
        let (collider, Template { model, look, is_visible, is_solid, .. }) =
            (self.collider(template, placement), template);
        let (model, look, is_visible, is_solid) = (model.clone(), look.clone(), *is_visible, *is_solid);
        let lights = template.lights(placement.scale);
        self.parts.add(naming, Part { collider, rotation, route, model, look, lights, is_visible, is_solid });
    }

    fn place(
        &mut self,
        (template, drawn): (&Template, Option<usize>),
        at: DVec3,
        rotation: Vec3,
        scale: Vec3,
    ) -> Placement {
        let placement @ Placement { position, scale, .. } = template.placement(at, rotation, scale);
        if template.is_solid {
            let collider = self.collider(template, placement);
            self.colliders.push(collider);
        }
        if self.lights.len() <= MAX_LIGHTS {
            self.lights.extend(template.lights(scale).iter().map(|light| light.placed(position, placement.rotation)));
        }
        if let Some(drawn) = drawn {
            // The numbers are rounded, since digits that nobody could see would only slow the download.
            let rounded = |numbers: DVec3, per_unit: f64| ((numbers * per_unit).round() / per_unit).to_array();
            let scale_digits = libm::pow(10.0, 3.0 - libm::log10(scale.min_element().into()).floor().min(0.0));
            let numbers =
                [rounded(position, 1e3), rounded(scale.as_dvec3(), scale_digits), rounded(rotation.as_dvec3(), 1e4)];
            self.drawn[drawn].placements.extend(numbers.as_flattened());
        }
        placement
    }
}

/// Returns whether the props are within their limit. If not, it reports the entry that passes it, before any is laid out.
fn check_count<'a>(contents: &'a Contents, ledges: impl Iterator<Item = &'a Span>) -> bool {
    let props = contents.prop.iter().map(|prop| (&prop.span, 1));
    let scatters = contents.scatter.iter().map(|scatter| (&scatter.span, scatter.count.unwrap_or(0) as usize));
    let singles = contents.r#box.iter().map(|entry| &entry.span).chain(ledges).map(|span| (span, 1));
    let mut total = 0;
    for (span, count) in props.chain(scatters).chain(singles) {
        total += count;
        if total > MAX_PROPS {
            span.report("a map holds at most 200,000 props", "lower the counts");
            return false;
        }
    }
    true
}

/// Where a model's origin goes.
pub(super) fn model_position(placing: &Placing, ground: &Ground) -> Option<DVec3> {
    match placing.at.as_ref() {
        Some(at) => Some(ground.position(at)),
        None if placing.at.is_refused() => None,
        None => Some(ground.place(ground.origin, None)),
    }
}

/// A box's centre and size.
pub(super) fn box_place(placing: &Placing, size: Option<BoxSize>, ground: &Ground) -> Option<(DVec3, Vec3)> {
    let at = placing.at.require("[0, 0]").as_ref()?;
    let size = match size? {
        BoxSize::Flat(size) => Vec2::from(size).extend(side::DEPTH),
        BoxSize::Full(size) => Vec3::from(size),
    };
    let rise = match at.coordinates {
        Coordinates::Two(_) => f64::from(size.y) / 2.0,
        Coordinates::Three(_) => 0.0,
    };
    Some((ground.position(at) + DVec3::Y * rise, size))
}
