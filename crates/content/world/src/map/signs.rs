//! A map's `[[sign]]` entries.

use glam::DVec3;
use holm_format::{self as format, Coordinates, Span, same_name};

use super::places::Ground;
use crate::assets::Assets;
use crate::scene::Sign;

const EYE_METRES: f64 = 1.5;

pub(super) fn build(written: &[format::Sign], ground: &Ground, assets: &mut Assets) -> Vec<Sign> {
    let mut signs: Vec<Sign> = Vec::new();
    for sign in written {
        let Some(at) = sign.placing.at.require("[0, 4]") else { continue };
        if let Some(name) =
            sign.name.as_ref().filter(|name| signs.iter().any(|other| same_name(&other.name, &name.text)))
        {
            name.span.report("another sign in this map has this name", "give each its own");
        }
        if sign.video.is_written() {
            sign.picture.forbid(", since there is a `video`");
            sign.text.forbid(", since there is a `video`");
        }
        let is_on_ground = matches!(at.coordinates, Coordinates::Two(_)) && !ground.is_side_view();
        signs.push(Sign {
            name: sign.name.as_ref().map(|name| name.text.clone()).unwrap_or_default(),
            at: (ground.position(at) + DVec3::Y * if is_on_ground { EYE_METRES } else { 0.0 }).into(),
            rotation: sign.placing.rotation.radians(),
            size: *sign.size,
            text: sign.text.value.clone().unwrap_or_default(),
            picture: sign.picture.as_ref().and_then(|file| assets.scalable_texture(file)).map(|it| it.url),
            video: sign.video.as_ref().and_then(|file| assets.video(file)),
            link: sign.link.as_deref().and_then(|link| web_address(link.trim(), &sign.link.span)),
            colour: sign.colour.value.clone(),
            background: sign.background.value.clone(),
            glows: sign.glow.unwrap_or(sign.video.is_written()),
        });
    }
    signs
}

fn web_address(address: &str, span: &Span) -> Option<String> {
    let is_web = ["https://", "http://"].iter().any(|start| address.to_lowercase().starts_with(start));
    if is_web { Some(address.into()) } else { span.expected("an address that starts with https://") }
}
