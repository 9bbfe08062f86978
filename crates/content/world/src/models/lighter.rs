//! Keeps the lighter forms of models and pictures in `.holm/lighter`, and forgets those that the world no longer uses.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use holm_import::Budget;

use super::cache::build_stamp;
use crate::Folder;
use crate::assets::{Asset, hash};

/// The first byte of an entry is a place in this list, and the hash of the rest follows. With no more, the file has no lighter form.
const MEDIA_TYPES: [&str; 3] = ["model/gltf-binary", "image/jpeg", "image/png"];
const HASH_BYTES: usize = 20;

pub(crate) struct LighterFiles {
    /// None for a world that is not on disk.
    folder: Option<PathBuf>,
    used: Mutex<HashMap<String, Option<Asset>>>,
}

impl LighterFiles {
    pub(crate) fn new(world: &Folder) -> Self {
        let folder = if let Folder::Disk(root) = world { Some(root.join(".holm/lighter")) } else { None };
        Self { folder, used: Mutex::default() }
    }

    /// `url` holds the hash of `source`.
    pub(crate) fn get(&self, url: &str, source: &Asset, budget: Budget) -> Option<Asset> {
        let (name, used) = (hash(format!("{} {url} {budget:?}", build_stamp()).as_bytes()), &self.used);
        if let Some(known) = used.lock().unwrap_or_else(PoisonError::into_inner).get(&name) {
            return known.clone();
        }
        let folder = self.folder.as_ref();
        let kept = folder.and_then(|folder| decode(&fs::read(folder.join(&name)).ok()?));
        let (bytes, media_type) = kept.unwrap_or_else(|| {
            let (bytes, media_type) = make(source, budget).unwrap_or((Vec::new(), MEDIA_TYPES[0]));
            if let Some(folder) = folder {
                let kind = MEDIA_TYPES.iter().position(|it| *it == media_type).unwrap_or_default() as u8;
                let entry = [&[kind], hash(&bytes).as_bytes(), &bytes].concat();
                fs::create_dir_all(folder).and_then(|()| fs::write(folder.join(&name), entry)).ok();
            }
            (bytes, media_type)
        });
        let asset = (!bytes.is_empty()).then(|| Asset { media_type, bytes: bytes.into() });
        used.lock().unwrap_or_else(PoisonError::into_inner).insert(name, asset.clone());
        asset
    }

    /// Call it only once all of the world's maps have been built.
    pub(crate) fn forget_unused(&self) {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        for entry in self.folder.iter().flat_map(fs::read_dir).flatten().flatten() {
            let is_stale = |name: &str| {
                name.len() == HASH_BYTES && name.bytes().all(|it| it.is_ascii_hexdigit()) && !used.contains_key(name)
            };
            if entry.file_name().to_str().is_some_and(is_stale) {
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}

fn make(source: &Asset, budget: Budget) -> Option<(Vec<u8>, &'static str)> {
    if source.media_type == MEDIA_TYPES[0] {
        Some((holm_import::lighten(&source.bytes, budget).ok()?, MEDIA_TYPES[0]))
    } else {
        holm_import::lighten_picture(&source.bytes, budget)
    }
}

fn decode(entry: &[u8]) -> Option<(Vec<u8>, &'static str)> {
    let ((kind, rest), length) = (entry.split_first()?, HASH_BYTES);
    let (_, bytes) = rest.split_at_checked(length).filter(|(known, bytes)| *known == hash(bytes).as_bytes())?;
    Some((bytes.to_vec(), MEDIA_TYPES.get(usize::from(*kind))?))
}
