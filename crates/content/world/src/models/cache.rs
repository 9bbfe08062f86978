//! Keeps converted models in `.holm/models`, one entry for each file, until that file or any that it refers to changes.
//!
//! If the folder cannot be written to, models are simply converted each time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use holm_import::{Format, ImportError, Model, Source};
use serde::{Deserialize, Serialize};

use crate::assets::hash;

const FOLDER: &str = ".holm/models";

#[derive(Serialize, Deserialize)]
struct Entry {
    /// A hash of the converter, the model's file, and the names of any atlases beside it.
    source: String,
    /// The hash of each other file that was asked for, or none if it was missing.
    companions: BTreeMap<String, Option<String>>,
    glb: String,
    warnings: Vec<String>,
}

pub(super) fn import(root: &Path, path: &str, source: &Source) -> Result<Model, ImportError> {
    let [entry_file, glb_file] =
        ["json", "glb"].map(|ending| root.join(FOLDER).join(format!("{}.{ending}", hash(path.as_bytes()))));
    let stamp = stamp(source);
    let kept = || {
        let entry: Entry = serde_json::from_slice(&fs::read(&entry_file).ok()?).ok()?;
        let is_same = |(uri, known): (&String, &Option<String>)| (source.read)(uri).ok().map(|it| hash(&it)) == *known;
        let is_fresh = entry.source == stamp && entry.companions.iter().all(is_same);
        let glb = fs::read(&glb_file).ok().filter(|glb| is_fresh && hash(glb) == entry.glb)?;
        let model = holm_import::import(&Source::alone(&glb)).ok()?;
        // The cached glb keeps the same bytes as the first time, so that browsers need not fetch it again.
        Some(Model { glb, warnings: entry.warnings, ..model })
    };
    if let Some(model) = kept() {
        return Ok(model);
    }
    let companions = RefCell::new(BTreeMap::new());
    let read = |uri: &str| {
        let bytes = (source.read)(uri);
        companions.borrow_mut().insert(uri.to_owned(), bytes.as_ref().ok().map(|bytes| hash(bytes)));
        bytes
    };
    let model = holm_import::import(&Source { read: &read, ..*source })?;
    if model.format != Format::Gltf {
        let entry = Entry {
            source: stamp,
            companions: companions.take(),
            glb: hash(&model.glb),
            warnings: model.warnings.clone(),
        };
        let keep =
            || fs::write(&glb_file, &model.glb).and_then(|()| fs::write(&entry_file, serde_json::to_vec(&entry)?));
        fs::create_dir_all(root.join(FOLDER)).and_then(|()| keep()).ok();
    }
    Ok(model)
}

/// Tells this executable from any other, whose results may differ.
pub(super) fn build_stamp() -> String {
    let build = std::env::current_exe().and_then(fs::metadata).map(|file| (file.len(), file.modified().ok()));
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), build.ok())
}

fn stamp(source: &Source) -> String {
    let atlases: Vec<_> = source.neighbours.iter().filter(|name| name.to_lowercase().ends_with(".json")).collect();
    hash(format!("{} {} {atlases:?}", build_stamp(), hash(source.bytes)).as_bytes())
}
