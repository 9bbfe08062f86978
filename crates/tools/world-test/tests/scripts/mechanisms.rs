//! Plays the tests of the world in `tests/mechanisms`, which has solid things, bodies, vehicles and paths.

use std::path::Path;
use std::sync::Arc;

use holm_world::{Folder, Tests, World};
use holm_world_test::TestRun;

fn play(file: &str) {
    let folder = Folder::Disk(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mechanisms"));
    let world = Arc::new(World::load(&folder).unwrap_or_else(|problems| panic!("{problems}")));
    let tests = Tests::load(&folder).unwrap_or_else(|problems| panic!("{problems}"));
    let start = || TestRun::new(&world, &tests, file, 1).unwrap();
    let names = start().names.clone();
    let failures =
        names.iter().enumerate().filter_map(|(index, name)| Some(format!("{name}\n{}", start().run(index).problem?)));
    let failures: Vec<String> = failures.collect();
    assert!(!names.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn solids() {
    play("solids.test.ts");
}

#[test]
fn bodies() {
    play("bodies.test.ts");
}

#[test]
fn vehicles() {
    play("vehicles.test.ts");
}

#[test]
fn paths() {
    play("paths.test.ts");
}

#[test]
fn mixed() {
    play("mixed.test.ts");
}
