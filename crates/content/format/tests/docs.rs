//! The files that are generated from the definition must be up to date. With `HOLM_UPDATE` set, these tests write them.

use std::fs;
use std::path::Path;

use holm_format::{Map, World, json_schema, reference};

fn assert_generated(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(path);
    if std::env::var_os("HOLM_UPDATE").is_some() {
        fs::write(&file, text).unwrap();
    }
    let is_current = fs::read_to_string(file).unwrap() == text;
    assert!(is_current, "{path} is out of date: run `HOLM_UPDATE=1 cargo test --workspace --test docs`");
}

#[test]
fn the_world_reference_is_up_to_date() {
    assert_generated("docs/world-reference.md", &reference());
}

#[test]
fn the_schemas_are_up_to_date() {
    for (table, file) in [(World::description(), "world"), (Map::description(), "map")] {
        let path = format!("crates/content/world/schemas/{file}.schema.json");
        assert_generated(&path, &format!("{:#}\n", json_schema(table)));
    }
}
