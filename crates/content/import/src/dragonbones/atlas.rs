//! Finds a skeleton's atlases, by their content and their names, and the regions in them.

use std::collections::HashMap;

use glam::Vec2;
use serde_json::json;

use super::transform::pair;
use crate::document::Document;
use crate::json::{self, Json};
use crate::picture::Picture;
use crate::{ImportError, Result, Source};

/// In a folder with more JSON files, only those whose names start like the skeleton's are opened.
const MOST_OPENED: usize = 64;

pub(super) struct Atlas(HashMap<String, Region>);

#[derive(Clone, Copy)]
pub(super) struct Region {
    pub(super) material: usize,
    /// The region's corner and size, as fractions of the page's size.
    corner: Vec2,
    extent: Vec2,
    is_rotated: bool,
    /// The region's size, its size before it was trimmed, and its offset within that frame, all in the armature's pixels.
    pub(super) size: Vec2,
    pub(super) frame: Vec2,
    pub(super) inset: Vec2,
}

impl Region {
    /// Converts a place in the region, from 0 to 1 each way, to a place on the page.
    pub(super) fn on_page(&self, place: Vec2) -> Vec2 {
        self.corner + self.extent * if self.is_rotated { Vec2::new(1.0 - place.y, place.x) } else { place }
    }
}

impl Atlas {
    pub(super) fn find(file: &Json, source: &Source, document: &mut Document) -> Result<Self> {
        let inside = file["textureAtlas"].items().iter().map(|page| (source.name.to_owned(), page.clone()));
        let pages: Vec<_> = if file["textureAtlas"].is_set() { inside.collect() } else { pages_beside(file, source)? };
        let mut atlas = Self(HashMap::new());
        pages.iter().try_for_each(|(name, page)| atlas.add_page(name, page, source, document))?;
        Ok(atlas)
    }

    pub(super) fn region(&self, name: &str) -> Option<Region> {
        self.0.get(name).copied()
    }

    fn add_page(&mut self, name: &str, page: &Json, source: &Source, document: &mut Document) -> Result<()> {
        // People often rename the files without changing the picture's name inside the atlas.
        let like_atlas = format!("{}.png", name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        let stated = page["imagePath"].id().unwrap_or(like_atlas.clone());
        let picture = Picture::find(&like_atlas, source).or_else(|_| Picture::find(&stated, source));
        let picture = picture.map_err(|cause| ImportError::Companion { uri: format!("{stated:.300}"), cause })?;
        let page_size = Vec2::from(picture.size.map(|side| side as f32));
        let sampler = document.add("samplers", json!({ "wrapS": 33071, "wrapT": 33071 }));
        let texture = json!({ "source": document.add_picture(picture)?, "sampler": sampler });
        let surface =
            json!({ "baseColorTexture": { "index": document.add("textures", texture) }, "metallicFactor": 0 });
        let material = document.add(
            "materials",
            json!({
                "name": page["name"].text(),
                "pbrMetallicRoughness": surface,
                "alphaMode": "BLEND",
                "doubleSided": true,
                "extensions": { "KHR_materials_unlit": {} },
            }),
        );
        let scale = page["scale"].number().filter(|scale| *scale > 0.0).unwrap_or(1.0);
        for json in page["SubTexture"].items() {
            let (stored, is_rotated) = (pair(json, ["width", "height"], 0.0), json["rotated"].is_set());
            let size = if is_rotated { Vec2::new(stored.y, stored.x) } else { stored };
            let frame = Some(pair(json, ["frameWidth", "frameHeight"], 0.0)).filter(|frame| frame.min_element() > 0.0);
            let region = Region {
                material,
                corner: pair(json, ["x", "y"], 0.0) / page_size,
                extent: stored / page_size,
                is_rotated,
                size: size / scale,
                frame: frame.unwrap_or(size) / scale,
                inset: frame.map_or(Vec2::ZERO, |_| -pair(json, ["frameX", "frameY"], 0.0)) / scale,
            };
            self.0.entry(json["name"].text().into()).or_insert(region);
        }
        Ok(())
    }
}

/// Returns the atlases named after the skeleton's file, or else those with its `name` inside, or else the only one there is.
fn pages_beside(file: &Json, source: &Source) -> Result<Vec<(String, Json)>> {
    let stem = source.stem().to_lowercase();
    let stem = stem.strip_suffix("_ske").unwrap_or(&stem);
    let open = |name: &String| {
        let bytes = (source.read)(name).ok()?;
        let text = json::decode(&bytes).filter(|text| text.contains("\"SubTexture\""))?;
        Some(
            Json::parse(&text)
                .map(|page| (name.clone(), page))
                .map_err(|error| ImportError::Companion { uri: name.clone(), cause: error.to_string() }),
        )
    };
    let others = source.neighbours.iter().filter(|name| name.to_lowercase().ends_with(".json") && *name != source.name);
    let is_namesake = |name: &&String| {
        let ending = name.to_lowercase().strip_prefix(&format!("{stem}_tex")).map(str::to_owned);
        ending.is_some_and(|ending| ending.trim_start_matches(|it: char| it == '_' || it.is_ascii_digit()) == ".json")
    };
    let mut pages =
        others.clone().filter(is_namesake).take(MOST_OPENED).filter_map(open).collect::<Result<Vec<_>>>()?;
    if !pages.is_empty() {
        return Ok(pages);
    }
    pages = others.take(MOST_OPENED).filter_map(open).filter_map(Result::ok).collect();
    let count = pages.len();
    pages.retain(|(_, page)| count == 1 || (page["name"].is_set() && page["name"] == file["name"]));
    let cause = if count > 1 {
        "there is no such file, and no other atlas beside it has its name"
    } else {
        "there is no atlas beside it"
    };
    if pages.is_empty() {
        Err(ImportError::Companion { uri: format!("{stem}_tex.json"), cause: cause.into() })
    } else {
        Ok(pages)
    }
}
