//! What the editor needs of a world's files, whether or not the world loads.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::time::UNIX_EPOCH;

use glam::Vec3;
use holm_format::Fault;
use image::{ImageReader, Limits};
use serde_json::json;

use crate::assets::Model;
use crate::{Folder, clips, heightmaps, looks, models};

/// Lists the files, each with a text that changes when the file does.
pub fn list_files(folder: &Folder) -> BTreeMap<String, String> {
    let stamp = |path: String| {
        let facts = folder.root()?.join(&path).metadata().ok().filter(|it| it.is_file())?;
        Some((path, format!("{}-{}", facts.len(), facts.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_micros())))
    };
    folder.all_files().into_iter().filter_map(stamp).collect()
}

/// Returns a line of JSON, which is `ModelFacts` in `web/src/editor/files.ts`, and then the model as a glb.
pub fn model_for_page(folder: &Folder, path: &str) -> Result<Vec<u8>, String> {
    let mut facts = folder.find("", path).and_then(|path| models::import(folder, &path)).map_err(sentence)?;
    let glb = std::mem::take(&mut facts.glb);
    let model = Model::new(String::new(), facts, path, glb.len());
    let names: Vec<String> = model.facts.clips.iter().map(|clip| clip.name.clone()).collect();
    let json = json!({
        "height": model.height(),
        "hiddenNodes": model.hidden_nodes(true),
        "isHumanoid": model.facts.rig.is_humanoid(),
        "clips": names,
        "facing": model.facts.rig.facing().unwrap_or(0.0),
        "idle": clips::assign(&names, [None; 5])[clips::IDLE],
        "lights": looks::lights_of(None, Some(&model), Vec3::ONE, Vec3::ZERO),
    });
    Ok([format!("{json}\n").into_bytes(), glb].concat())
}

/// Returns a picture's width and samples. Heights are read as a terrain reads them, and all else has 8 bits.
pub fn decode_samples(
    path: &str,
    bytes: &[u8],
    most_side: u32,
    is_heights: bool,
    channels: usize,
) -> Result<(u32, Vec<u16>), String> {
    if is_heights && heightmaps::is_raw(path) {
        return heightmaps::from_raw(path, bytes, most_side).map(|it| (it.columns, it.levels)).map_err(sentence);
    }
    let (mut reader, mut limits) = (ImageReader::new(Cursor::new(bytes)), Limits::default());
    (limits.max_image_width, limits.max_image_height) = (Some(most_side), Some(most_side));
    reader.limits(limits);
    let decoded = reader.with_guessed_format().map_err(Into::into).and_then(ImageReader::decode);
    let picture = decoded.map_err(|error| format!("`{path}` cannot be read: {error}."))?;
    let widened = |samples: Vec<u8>| samples.into_iter().map(u16::from).collect();
    Ok(match (picture.width(), is_heights, channels) {
        (width, true, _) => (width, heightmaps::from_picture(picture).levels),
        (width, false, 1) => (width, widened(picture.into_luma8().into_raw())),
        (width, ..) => (width, widened(picture.into_rgb8().into_raw())),
    })
}

fn sentence(Fault { cause, help }: Fault) -> String {
    help.map_or(format!("{cause}."), |help| format!("{cause}: {help}"))
}
