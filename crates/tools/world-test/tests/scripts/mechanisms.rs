//! Plays the tests of the worlds in `tests/mechanisms` and `tests/games`.

use std::path::Path;
use std::sync::Arc;

use holm_world::{Folder, Tests, World};
use holm_world_test::TestRun;

fn play(world: &str, file: &str) {
    let folder = Folder::Disk(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(world));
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
    play("mechanisms", "solids.test.ts");
}

#[test]
fn bodies() {
    play("mechanisms", "bodies.test.ts");
}

#[test]
fn vehicles() {
    play("mechanisms", "vehicles.test.ts");
}

#[test]
fn paths() {
    play("mechanisms", "paths.test.ts");
}

#[test]
fn mixed() {
    play("mechanisms", "mixed.test.ts");
}

#[test]
fn panels() {
    play("games", "panels.test.ts");
}

#[test]
fn instances() {
    play("games", "instances.test.ts");
}

#[test]
fn outside() {
    play("games", "outside.test.ts");
}
