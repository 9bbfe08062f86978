//! Lights, and the finish of plain shapes.

use glam::{DVec3, Quat, Vec3};
use holm_format::{self as format, Spanned};

use crate::assets::{Assets, Model};
use crate::scene::{Finish, Light};

/// A spot is at its full strength within this share of its cone.
const INNER_SHARE: f32 = 0.7;
/// A model on something that moves brings at most this many of its lights.
const MOST_CARRIED: usize = 16;

pub(crate) fn build_light(lamp: &format::Lamp, at: DVec3) -> Light {
    let outer = lamp.angle.map(|angle| angle.to_radians() / 2.0);
    if lamp.direction.is_written() {
        lamp.angle.require("45");
    }
    Light {
        at: at.to_array(),
        direction: Vec3::from(*lamp.direction).normalize_or(Vec3::NEG_Y).into(),
        colour: lamp.colour.value.clone(),
        intensity: *lamp.intensity,
        range: *lamp.range,
        cone: outer.map(|outer| [outer * INNER_SHARE, outer]),
        flicker: *lamp.flicker,
    }
}

/// Returns the lights of something, in metres from its origin. `scale` is what its model is scaled by.
pub(crate) fn lights_of(
    own: Option<&format::OwnLight>,
    model: Option<&Model>,
    scale: Vec3,
    middle: Vec3,
) -> Vec<Light> {
    if let Some(own) = own {
        return vec![build_light(&own.lamp, own.offset.map_or(middle, Vec3::from).into())];
    }
    let convert = |light: &holm_import::Light| {
        let [red, green, blue] = light.colour.to_array().map(|channel| (channel.powf(1.0 / 2.2) * 255.0).round() as u8);
        Light {
            at: (light.position * scale).as_dvec3().into(),
            direction: light.direction.into(),
            colour: format!("#{red:02x}{green:02x}{blue:02x}"),
            // What it shines on has been scaled too, and should look as bright as before.
            intensity: light.intensity * scale.max_element().powi(2),
            range: light.range.map(|range| range * scale.max_element()),
            cone: light.cone,
            flicker: 0.0,
        }
    };
    model.iter().flat_map(|model| &model.facts.lights).map(convert).collect()
}

/// The same, for a kind or an item, whose model is scaled to `height`.
pub(crate) fn carried_lights(
    own: Option<&format::OwnLight>,
    model: Option<&Model>,
    height: f32,
    facing: f32,
) -> Vec<Light> {
    let lit = model.filter(|model| !model.facts.lights.is_empty());
    let scale = lit.map_or(1.0, |model| height / model.height().max(1e-9));
    let turn = Quat::from_rotation_y(if own.is_some() { 0.0 } else { -facing });
    let lights = lights_of(own, lit, Vec3::splat(scale), Vec3::Y * height / 2.0);
    lights.iter().take(MOST_CARRIED).map(|light| light.placed(DVec3::ZERO, turn)).collect()
}

impl Light {
    pub(crate) fn placed(&self, origin: DVec3, rotation: Quat) -> Self {
        let at = origin + rotation.as_dquat() * DVec3::from(self.at);
        let direction = rotation * Vec3::from(self.direction);
        Self { at: ((at * 1e3).round() / 1e3).into(), direction: direction.into(), ..self.clone() }
    }
}

/// Returns none for a plain one.
pub(crate) fn build_finish(finish: &format::Finish, assets: &mut Assets) -> Option<Finish> {
    if finish.tile.is_written() {
        finish.texture.require("\"pictures/bricks.png\"");
    }
    let texture = finish.texture.as_ref().and_then(|file| assets.scalable_texture(file)).map(|texture| texture.url);
    let built = Finish { texture, tile: *finish.tile, opacity: *finish.opacity, glow: *finish.glow };
    (built.texture.is_some() || built.opacity < 1.0 || built.glow > 0.0).then_some(built)
}

pub(crate) fn forbid_finish(format::Finish { texture, tile, opacity, glow, .. }: &format::Finish, reason: &str) {
    texture.forbid(reason);
    for number in [tile, opacity, glow] {
        Spanned::forbid(number, reason);
    }
}
