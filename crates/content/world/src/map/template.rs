//! What the copies of one model or box share: their look, their collider's source and their light.

use std::rc::Rc;

use glam::{DVec3, EulerRot, Mat3, Quat, Vec3};
use holm_format::{self as format, File, Fit, Scenery, Spanned};
use holm_sim::{Placement, Surface};

use super::rooms::Cover;
use crate::assets::{Assets, Model};
use crate::scene::{self, PropLook};
use crate::{clips, looks, surface};

pub(super) struct Template<'a> {
    light: Option<&'a format::OwnLight>,
    pub(super) model: Option<Rc<Model>>,
    pub(super) look: PropLook,
    pub(super) is_visible: bool,
    pub(super) is_solid: bool,
    /// Whether its model's markers are left out of its collider.
    pub(super) has_markers: bool,
    pub(super) surface: Option<Surface>,
    scale: f32,
    lift: f32,
}

impl<'a> Template<'a> {
    fn new(scenery: &'a Scenery) -> Self {
        let surface = surface::build(&scenery.surface);
        let look = PropLook {
            url: None,
            hidden_nodes: Vec::new(),
            colour: None,
            draw_distance: *scenery.draw_distance,
            casts_shadow: *scenery.shadow,
            sway: *scenery.sway,
            surface: surface::look(surface),
            finish: None,
            lightmap: None,
            clips: Vec::new(),
        };
        // Water blocks nothing as it is, so an author may well say so.
        let is_solid = *scenery.solid || surface.is_some_and(|surface| surface.is_water);
        Self {
            light: scenery.light.as_ref(),
            model: None,
            look,
            is_visible: *scenery.visible,
            is_solid,
            has_markers: false,
            surface,
            scale: 1.0,
            lift: 0.0,
        }
    }

    pub(super) fn of_model(
        file: &File,
        fit: &Fit,
        scenery: &'a Scenery,
        is_level: bool,
        assets: &mut Assets,
    ) -> Option<Self> {
        let (model, mut template) = (assets.model(file)?, Self::new(scenery));
        let [low, high] = model.bounds();
        if model.facts.markers.is_empty() && model.facts.lights.is_empty() && (high - low).max_element() <= 0.0 {
            file.span.warn(format!("`{}` has nothing to show", model.path), "is it only a clip, or scaled to nothing?");
        }
        template.lift = *fit.lift;
        if let Some(height) = *fit.height {
            let own_height = model.height();
            if own_height <= 1e-9 {
                fit.span.report("this model is flat, so `height` cannot scale it", "use `scale` instead");
                return None;
            }
            template.scale = height / own_height;
        }
        (template.look.url, template.look.hidden_nodes) = (Some(model.url.clone()), model.hidden_nodes(is_level));
        template.look.clips = clips::of_prop(&model.facts, scenery.animation.as_ref());
        if template.surface.is_some_and(|surface| surface.is_water) {
            scenery.surface.span.report("only a box can be water", "put a [[box]] of water inside the model");
        }
        Some(Self { has_markers: is_level && !model.facts.markers.is_empty(), model: Some(model), ..template })
    }

    pub(super) fn of_box(scenery: &'a Scenery, colour: &Spanned<String>) -> Self {
        let mut template = Self::new(scenery);
        scenery.animation.forbid(" of a box, which has no clips");
        // Each surface has a colour of its own.
        template.look.colour =
            Some(colour.value.clone()).filter(|_| colour.is_written() || template.look.surface.is_none());
        template
    }

    pub(super) fn finished(mut self, finish: &format::Finish, colour: &Spanned<String>, assets: &mut Assets) -> Self {
        self.look.finish = looks::build_finish(finish, assets);
        if finish.texture.is_written() && !colour.is_written() {
            self.look.colour = Some("#ffffff".into());
        }
        self
    }

    /// The corners of the model or the box, before it is scaled.
    fn bounds(&self) -> [Vec3; 2] {
        self.model.as_ref().map_or([Vec3::splat(-0.5), Vec3::splat(0.5)], |model| model.bounds())
    }

    pub(super) fn lights(&self, scale: Vec3) -> Vec<scene::Light> {
        let middle = self.light.map(|_| self.bounds().iter().sum::<Vec3>() / 2.0 * scale);
        looks::lights_of(self.light, self.model.as_deref(), scale, middle.unwrap_or_default())
    }

    pub(super) fn cover(&self, Placement { position, rotation, scale }: Placement) -> Cover {
        let [low, high] = self.bounds().map(|corner| corner * scale);
        let axes = Mat3::from_quat(rotation).abs();
        let (middle, half) =
            (position + (rotation * (low + high) / 2.0).as_dvec3(), (axes * (high - low) / 2.0).as_dvec3());
        [middle - half, middle + half]
    }

    pub(super) fn placement(&self, position: DVec3, rotation: Vec3, scale: Vec3) -> Placement {
        Placement {
            position: position + DVec3::Y * f64::from(self.lift),
            rotation: Quat::from_euler(EulerRot::YXZ, rotation.y, rotation.x, rotation.z),
            scale: scale * self.scale,
        }
    }
}
