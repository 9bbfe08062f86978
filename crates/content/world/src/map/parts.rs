//! The boxes, props and platforms that have a name or tags, and so are entities.

use std::collections::HashSet;
use std::rc::Rc;

use glam::Vec3;
use holm_engine::PartDef;
use holm_format::{Naming, Span};
use holm_protocol::{Appearance, ColliderData, EntityId, Key, Level, SolidData};
use holm_sim::{Course, Layer, Route, Space};

use crate::assets::Model;
use crate::kinds::{build_label, build_tags};
use crate::scene::{self, PropLook};

/// Each list is in the same order.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) solids: Vec<SolidData>,
    /// Their kind is set once it is known.
    pub(super) defs: Vec<PartDef>,
    pub(super) drawn: Vec<scene::Platform>,
    pub(super) models: Vec<Option<Rc<Model>>>,
    pub(super) spans: Vec<Span>,
    names: HashSet<String>,
}

pub(super) struct Part {
    pub(super) collider: ColliderData,
    /// In radians about X, Y and Z.
    pub(super) rotation: Vec3,
    pub(super) route: Option<Route>,
    pub(super) model: Option<Rc<Model>>,
    pub(super) look: PropLook,
    pub(super) lights: Vec<scene::Light>,
    pub(super) is_visible: bool,
    pub(super) is_solid: bool,
}

impl Parts {
    /// Whether an entry is to be an entity. If not, a prompt on it is reported.
    pub(super) fn is_wanted(naming: &Naming) -> bool {
        let is_wanted = naming.name.is_written() || naming.tags.is_written();
        if !is_wanted {
            naming.prompt.forbid(", or there must be a `name` or `tags` by which a script can hear of it");
        }
        is_wanted
    }

    pub(super) fn add(&mut self, naming: &Naming, part: Part) {
        let (ColliderData { mesh, placement, surface }, name) =
            (part.collider, naming.name.as_ref().and_then(build_label));
        if let Some(name) = name.as_ref().filter(|name| !self.names.insert(name.to_lowercase())) {
            naming
                .name
                .span
                .report(format!("there are two things called `{name}`"), "rename one, or give both the same `tags`");
        }
        let degrees = part.rotation.as_dvec3() * (180.0 / std::f64::consts::PI);
        self.defs.push(PartDef {
            kind: 0,
            name: name.unwrap_or_default(),
            tags: build_tags(&naming.tags),
            course: Course { route: part.route.map(Box::new), ..Course::at_rest(placement.position, degrees) },
            prompt: naming.prompt.value.clone(),
            is_hidden: !part.is_visible,
            is_passable: !part.is_solid,
        });
        let (size, layer) = (placement.scale, Layer::Fixed);
        self.solids.push(SolidData { mesh, size, centre: Vec3::ZERO, turns_about_centre: false, surface, layer });
        self.drawn.push(scene::Platform { look: part.look, scale: size.to_array(), lights: part.lights });
        self.models.push(part.model);
        self.spans.push(naming.span.clone());
    }

    /// Adds their colliders to a space, as they are when a map starts.
    pub(super) fn add_to(&self, space: &mut Space, level: &Level) {
        for (index, def) in (0..).zip(&self.defs) {
            let course = Some(def.course.clone().into());
            let look = Appearance { part: Some(index), course, is_passable: def.is_passable, ..Appearance::default() };
            if let Some(collider) = level.collider_of(def.kind, &look, &Key::ZERO) {
                space.insert(EntityId(index).collider(), collider);
            }
        }
    }

    /// Returns the nodes of each distinct model, and by part which of those it has.
    pub(super) fn nodes(&self) -> (Vec<Vec<String>>, Vec<Option<usize>>) {
        let mut distinct: Vec<&Rc<Model>> = Vec::new();
        let mut index_of = |model| {
            distinct.iter().position(|other| Rc::ptr_eq(other, model)).unwrap_or_else(|| {
                distinct.push(model);
                distinct.len() - 1
            })
        };
        let by_part = self.models.iter().map(|model| model.as_ref().map(&mut index_of)).collect();
        (distinct.iter().map(|model| model.facts.nodes.clone()).collect(), by_part)
    }
}
