//! Reads a .gltf or .glb, and the files it refers to.

mod animations;
mod buffers;
mod compression;
mod extensions;
mod vrm;

use serde_json::Value;

use self::buffers::Views;
use crate::document::Document;
use crate::picture::{self, Picture};
use crate::{Format, ImportError, Result, Source, check, damaged, json, tree};

const MAX_VALUES: usize = 2_000_000;
const LISTS: &str =
    "accessors animations buffers bufferViews cameras images materials meshes nodes samplers scenes skins textures";

pub(crate) fn read_glb(source: &Source) -> Result<(Format, Document)> {
    let cut_short = || damaged("the file is cut short");
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    match word(source.bytes, 4).ok_or_else(cut_short)? {
        2 => {}
        version => return Err(ImportError::Unsupported(format!("glTF {version}.0"))),
    }
    let mut rest = word(source.bytes, 8).and_then(|length| source.bytes.get(12..length)).ok_or_else(cut_short)?;
    let (mut text, mut binary) = (None, None);
    while rest.len() >= 8 {
        let (chunk, after) =
            word(rest, 0).and_then(|length| rest[8..].split_at_checked(length)).ok_or_else(cut_short)?;
        match &rest[4..8] {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = after;
    }
    read(&text.and_then(json::decode).ok_or(damaged("it has no JSON"))?, binary.unwrap_or_default(), source)
}

pub(crate) fn read(text: &str, binary: &[u8], source: &Source) -> Result<(Format, Document)> {
    json::check_size(text, MAX_VALUES, "2,000,000 values in its JSON")?;
    let mut root: Value = serde_json::from_str(text.trim_end_matches('\0')).map_err(json::fault)?;
    match root["asset"]["version"].to_string().trim_matches('"') {
        "null" => return Err(ImportError::NotAModel),
        version if version.starts_with('2') => root["asset"]["version"] = "2.0".into(),
        version => return Err(ImportError::Unsupported(format!("glTF {version:.20}"))),
    }
    tree::walk(&mut root, "", &mut |_, object| object.retain(|_, value| !value.is_null()));
    for list in LISTS.split(' ') {
        let is_sound = root[list].as_array().map_or(root[list].is_null(), |items| items.iter().all(Value::is_object));
        check(is_sound, &format!("`{list}` is not a list of objects"))?;
    }
    let mut document = Document { root, ..Document::new() };
    extensions::refuse_unknown(&document.root)?;
    let views = Views::read(&document, binary, source)?;
    let has_basis = tree::list(&document.root, "extensionsUsed").iter().any(|name| name == "KHR_texture_basisu");
    let has_draco = buffers::read_accessors(&mut document, &views)?;
    for image in tree::take(&mut document.root, "images").as_array().into_iter().flatten() {
        let uri = image["uri"].as_str().unwrap_or_default();
        let inside = || Picture::new(views.get(&image["bufferView"]).map_err(|it| it.to_string())?.bytes.to_vec(), "");
        let found = if uri.is_empty() { inside() } else { Picture::find(uri, source) };
        let found = found.inspect_err(|cause| picture::warn_of_missing(&document.warnings, uri, cause));
        document.add_picture(found.unwrap_or_else(|_| Picture::missing()))?;
    }
    animations::read(&mut document)?;
    extensions::resolve(&mut document)?;
    for list in ["accessors", "animations", "buffers", "bufferViews", "extensionsUsed", "extensionsRequired"] {
        tree::take(&mut document.root, list);
    }
    Ok((if has_draco || has_basis || views.has_meshopt { Format::CompressedGltf } else { Format::Gltf }, document))
}
