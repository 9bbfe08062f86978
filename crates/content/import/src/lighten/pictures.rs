//! Scales pictures down, and packs photographs as JPEG.

use std::collections::HashSet;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;

use super::Budget;
use crate::document::Document;
use crate::picture::Picture;
use crate::tree;

/// A file that is smaller than this is not worth any loss.
const LEAST_REPACKED_BYTES: usize = 300_000;
const NEAREST: u64 = 9728;

/// Whether a picture is too large, or takes more bytes than a good JPEG would.
pub fn is_heavy_picture([width, height]: [u32; 2], bytes: usize, longest_side: u32) -> bool {
    width.max(height) > longest_side || bytes > LEAST_REPACKED_BYTES.max(width as usize * height as usize / 2)
}

/// Returns a lighter form of a picture's file with its media type, or none if it is best left as it is.
pub fn lighten_picture(bytes: &[u8], budget: Budget) -> Option<(Vec<u8>, &'static str)> {
    let lighter = lighter(&Picture::new(bytes.to_vec(), "").ok()?, budget, false)?;
    Some((lighter.bytes, lighter.media_type))
}

pub(super) fn lighten_all(document: &mut Document, budget: Budget) {
    let mut pixel_art = HashSet::new();
    let source_of = |texture: &serde_json::Value| {
        tree::index(&texture["source"]).or(tree::index(&texture["extensions"]["EXT_texture_webp"]["source"]))
    };
    for texture in tree::list(&document.root, "textures") {
        if tree::index(&texture["sampler"]).is_some_and(|it| document.root["samplers"][it]["magFilter"] == NEAREST) {
            pixel_art.extend(source_of(texture));
        }
    }
    for (index, picture) in document.pictures.iter_mut().enumerate() {
        if let Some(lighter) = lighter(picture, budget, pixel_art.contains(&index)) {
            *picture = lighter;
        }
    }
    for texture in tree::select(&mut document.root, "textures/*") {
        if let Some(source) = source_of(texture).filter(|it| document.pictures[*it].media_type != "image/webp") {
            tree::take(texture, "extensions");
            texture["source"] = source.into();
        }
    }
}

fn lighter(picture: &Picture, Budget { longest_side, is_high, .. }: Budget, is_pixel_art: bool) -> Option<Picture> {
    if !is_heavy_picture(picture.size, picture.bytes.len(), longest_side) {
        return None;
    }
    let (mut image, is_scaled) = (picture.decode().ok()?, picture.size.iter().any(|side| *side > longest_side));
    if is_scaled {
        image = image.resize(
            longest_side,
            longest_side,
            if is_pixel_art { FilterType::Nearest } else { FilterType::Triangle },
        );
    }
    let mut best = Picture::png(&image);
    let is_opaque = !image.has_alpha() || image.to_rgba8().pixels().all(|pixel| pixel[3] == u8::MAX);
    let mut bytes = Vec::new();
    if is_opaque && !is_pixel_art {
        JpegEncoder::new_with_quality(&mut bytes, if is_high { 92 } else { 78 }).encode_image(&image.to_rgb8()).ok()?;
    }
    if !bytes.is_empty() && bytes.len() * 2 < best.bytes.len() {
        (best.bytes, best.media_type) = (bytes, "image/jpeg");
    }
    (is_scaled || best.bytes.len() * 3 < picture.bytes.len() * 2).then_some(best)
}
