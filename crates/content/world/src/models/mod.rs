//! A model file and those beside it, as the importer sees them.

mod cache;
mod lighter;

use std::path::Path;

use holm_format::Fault;
use holm_import::{MAX_MODEL_BYTES, Model, Source};
use serde_json::{Value, json};

pub(crate) use self::lighter::LighterFiles;
use crate::{Folder, clips};

const MAX_FILE_MIB: u64 = MAX_MODEL_BYTES as u64 >> 20;
/// Models may not read files with these endings, since naming one as a buffer would publish it.
const PRIVATE_ENDINGS: [&str; 7] = [".ts", ".js", ".mjs", ".json", ".toml", ".sqlite", ".db"];
const PICTURE_ENDINGS: [&str; 9] = [".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".ktx2", ".tif", ".tiff"];

pub(crate) fn import(folder: &Folder, path: &str) -> Result<Model, Fault> {
    let (bytes, (above, name)) = (folder.read(path, MAX_FILE_MIB)?, path.rsplit_once('/').unwrap_or(("", path)));
    let read = |uri: &str| companion(folder, path, uri);
    let source = Source { bytes: &bytes, name, neighbours: &folder.names_in(above), read: &read };
    let model = match folder {
        Folder::Disk(root) => cache::import(root, path, &source),
        Folder::Memory(_) | Folder::Copying(..) => holm_import::import(&source),
    };
    model.map_err(|error| Fault::new(format!("cannot use `{path}`: {error}"), error.help()))
}

/// Imports a file that is in no world. It may refer to any file in or below its folder, and to pictures above it.
pub fn import_file(path: &Path) -> Result<Model, String> {
    let cannot = |cause: &dyn std::fmt::Display| format!("cannot use `{}`: {cause}", path.display());
    let real = path.canonicalize().map_err(|error| cannot(&error))?;
    let (above, name) = real.parent().zip(real.file_name()).ok_or_else(|| cannot(&"it is not a file"))?;
    let (folder, name) = (Folder::Disk(above.into()), name.to_string_lossy());
    let read = |uri: &str| {
        let uri = uri.replace('\\', "/");
        let (levels, rest) = ((uri.len() - uri.trim_start_matches("../").len()) / 3, uri.trim_start_matches("../"));
        match above.ancestors().nth(levels).filter(|_| levels > 0 && has_ending(rest, &PICTURE_ENDINGS)) {
            Some(higher) => companion(&Folder::Disk(higher.into()), "", rest),
            None => companion(&folder, "", &uri).map_err(|cause| cause.replace("the world's folder", "its folder")),
        }
    };
    let bytes = folder.read(&name, MAX_FILE_MIB).map_err(|fault| fault.cause)?;
    let source = Source { bytes: &bytes, name: &name, neighbours: &folder.names_in(""), read: &read };
    holm_import::import(&source).map_err(|error| cannot(&format!("{error}\nhelp: {}", error.help())))
}

/// Returns what `holm view` shows of a model, in the shape of `Facts` in `web/src/viewer/facts.ts`.
pub fn describe(model: &Model, name: &str) -> Value {
    let names: Vec<String> = model.clips.iter().map(|clip| clip.name.clone()).collect();
    let clip = |clip: &holm_import::ClipFacts| json!({ "name": clip.name, "seconds": clip.seconds, "frameRate": clip.frame_rate });
    let colliders = model.parts.iter().filter(|part| part.is_collider);
    json!({
        "name": name,
        "format": model.format.name(),
        "bytes": model.glb.len(),
        "triangles": model.parts.iter().map(|part| part.triangles.len()).sum::<usize>(),
        "isFlat": model.is_flat,
        "facing": model.rig.facing(),
        "clips": model.clips.iter().map(clip).collect::<Vec<_>>(),
        "gaits": clips::assign(&names, [None; 5]),
        "hiddenNodes": colliders.map(|part| part.node).collect::<Vec<_>>(),
        "warnings": model.warnings,
    })
}

fn companion(folder: &Folder, model: &str, uri: &str) -> Result<Vec<u8>, String> {
    let found = folder.locate(model, uri).map_err(|fault| fault.cause)?.ok_or("there is no such file")?;
    let bytes = folder.read(&found, MAX_FILE_MIB).map_err(|fault| fault.cause)?;
    let is_atlas = || has_ending(&found, &[".json"]) && encoding_rs::UTF_8.decode(&bytes).0.contains("\"SubTexture\"");
    if has_ending(found.trim_end_matches("-wal"), &PRIVATE_ENDINGS) && !is_atlas() {
        return Err("scripts, settings and saved data are never sent to browsers".into());
    }
    Ok(bytes)
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| path.to_lowercase().ends_with(ending))
}
