//! Puts right what viewers forgive and the Khronos validator does not, and refuses what cannot be put right.
//!
//! Afterwards every reference leads somewhere, the nodes form trees, and all numbers are finite.

mod clips;
mod materials;
mod meshes;
mod nodes;

use serde_json::Value;

use crate::document::Document;
use crate::{Result, check, damaged, tree};

const OBJECTS: [&str; 3] =
    ["meshes/*/primitives/*", "meshes/*/primitives/*/attributes", "meshes/*/primitives/*/targets/*"];
const LISTS: [&str; 5] =
    ["nodes/*/children", "scenes/*/nodes", "skins/*/joints", "meshes/*/primitives", "meshes/*/primitives/*/targets"];
/// Each kind of reference: its path in the JSON, the list that it points into, and the word for an item of that list.
const REFERENCES: [(&str, &str, &str); 10] = [
    ("scenes/*/nodes/*", "nodes", "node"),
    ("nodes/*/children/*", "nodes", "node"),
    ("nodes/*/mesh", "meshes", "mesh"),
    ("nodes/*/skin", "skins", "skin"),
    ("skins/*/joints/*", "nodes", "node"),
    ("skins/*/inverseBindMatrices", "", "accessor"),
    ("meshes/*/primitives/*/attributes/*", "", "accessor"),
    ("meshes/*/primitives/*/targets/*/*", "", "accessor"),
    ("meshes/*/primitives/*/indices", "", "accessor"),
    ("meshes/*/primitives/*/material", "materials", "material"),
];

pub(crate) fn all(document: &mut Document) -> Result<()> {
    let root = &mut document.root;
    tree::walk(root, "", &mut |_, object| {
        object.retain(|key, value| !value.is_null() && (key != "name" || value.is_string()))
    });
    let mut is_all = |paths: &[&str], is_right: fn(&Value) -> bool| {
        paths.iter().all(|path| tree::select(root, path).into_iter().all(|it| is_right(it)))
    };
    check(is_all(&OBJECTS, Value::is_object) && is_all(&LISTS, Value::is_array), "part of it has the wrong type")?;
    for (path, list, what) in REFERENCES {
        let count = if list.is_empty() { document.accessors.len() } else { tree::list(root, list).len() };
        for reference in tree::select(root, path) {
            let index = tree::index(reference).filter(|index| *index < count);
            *reference = index.ok_or_else(|| damaged(format!("something uses a missing {what}")))?.into();
        }
    }
    tree::take(&mut root["asset"], "minVersion");
    // Levels of detail are made afresh, and those in a file would name accessors that are not checked.
    for extras in tree::select(root, "asset/extras") {
        tree::take(extras, "holmErrors");
    }
    materials::repair(document)?;
    meshes::repair(document)?;
    nodes::repair(document)?;
    crate::lights::repair(document);
    clips::repair(document)
}
