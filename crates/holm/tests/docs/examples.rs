use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::{in_repository, read};

fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}:\n{text}");
    text
}

fn holm(command: &str, folder: &Path) -> Command {
    let mut holm = Command::new(env!("CARGO_BIN_EXE_holm"));
    holm.arg(command).arg(folder);
    holm
}

/// Checks it, plays its tests, and has TypeScript check it against the declarations. Returns what the tests printed.
fn prove(folder: &Path) -> String {
    // `cargo xtask test` installs TypeScript.
    let usual = std::env::var_os("PATH").unwrap();
    let path =
        std::env::join_paths([in_repository("web/node_modules/.bin")].into_iter().chain(std::env::split_paths(&usual)));
    let report = succeeds(holm("check", folder).env("PATH", path.unwrap()));
    assert!(report.starts_with("No problems") && report.contains("TypeScript has checked"), "{report}");
    succeeds(&mut holm("test", folder))
}

/// Does as a reader would: each block is added to the end of the file that its first line names.
fn follow(page: &str, copies: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    succeeds(&mut holm("new", folder.path()));
    for (from, to) in copies {
        _ = fs::copy(folder.path().join(from), folder.path().join(to)).unwrap();
    }
    for block in read(page).split("```").skip(1).step_by(2).filter(|block| !block.starts_with("sh\n")) {
        let code = block.split_once('\n').unwrap().1;
        let path = folder.path().join(code.split_whitespace().nth(1).unwrap());
        assert!(path.extension().is_some(), "this block names no file:\n{block}");
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        write!(OpenOptions::new().create(true).append(true).open(path).unwrap(), "\n{code}").unwrap();
    }
    prove(folder.path())
}

#[test]
fn the_tutorial_works() {
    let copies = [("terrain/hills.png", "terrain/island-heights.png"), ("models/rabbit.glb", "models/pet.glb")];
    assert!(follow("docs/tutorial.md", &copies).contains("ok    pets.test.ts"));
}

#[test]
fn the_examples_of_worlds_work() {
    assert!(follow("docs/worlds.md", &[]).contains("3 passed"));
}

#[test]
fn the_example_of_a_prefab_works() {
    assert!(follow("docs/editor.md", &[]).contains("3 passed"));
}

#[test]
fn the_examples_of_scripts_work() {
    assert!(follow("docs/scripts.md", &[]).contains("6 passed"));
}

#[test]
fn the_examples_of_saved_data_work() {
    assert!(follow("docs/saved-data.md", &[]).contains("8 passed"));
}

#[test]
fn the_examples_of_ships_projectiles_and_large_maps_work() {
    for (page, map) in [("ships", "bay"), ("projectiles", "range"), ("large-maps", "plain")] {
        assert!(follow(&format!("docs/{page}.md"), &[]).contains(&format!("ok    {map}.test.ts")), "{page}");
    }
}

#[test]
fn the_examples_of_solids_physics_and_vehicles_work() {
    for page in ["docs/solids.md", "docs/physics.md"] {
        assert!(follow(page, &[]).contains(" 0 failed"));
    }
    assert!(follow("docs/vehicles.md", &[]).contains("ok    track.test.ts"));
}

#[test]
fn the_examples_of_panels_instances_services_recipes_and_looks_work() {
    for (page, tests) in [("panels", 5), ("instances", 5), ("outside", 4), ("recipes", 8), ("looks", 4)] {
        assert!(follow(&format!("docs/{page}.md"), &[]).contains(&format!("{tests} passed, 0 failed")), "{page}");
    }
}

#[test]
fn every_world_that_comes_with_holm_is_sound_typed_and_tested() {
    for world in fs::read_dir(in_repository("worlds")).unwrap() {
        let folder = tempfile::tempdir().unwrap();
        succeeds(holm("new", folder.path()).arg("--from").arg(world.unwrap().file_name()));
        assert!(prove(folder.path()).contains(" 0 failed"));
    }
}

/// The fuzz targets are not built with the tests, so nothing else would notice that their world had stopped loading.
#[test]
fn the_fuzz_targets_world_loads() {
    assert!(succeeds(&mut holm("check", &in_repository("fuzz/arena"))).starts_with("No problems"));
}

#[test]
fn the_example_games_each_have_little_script() {
    let larger = ["football", "karts", "dungeon", "homes"].map(|game| (game, 300));
    for (game, most) in [("snowball", 200), ("herding", 200), ("course", 250)].into_iter().chain(larger) {
        let files = fs::read_dir(in_repository(&format!("worlds/{game}/scripts"))).unwrap();
        let scripts = files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "ts");
        let lines: usize = scripts.map(|path| fs::read_to_string(path).unwrap().lines().count()).sum();
        assert!((50..most).contains(&lines), "{game} has {lines}");
    }
}
