use std::fs;

use holm_world::{Folder, Problem, World};
use serde_json::{Value, json};

use crate::{FLAT, folder, scene};

fn load(files: &[(&str, &str)]) -> Result<World, Vec<Problem>> {
    let folder = folder("", FLAT);
    fs::create_dir(folder.path().join("Translations")).unwrap();
    for (name, text) in files {
        fs::write(folder.path().join("Translations").join(name), text).unwrap();
    }
    World::load(&Folder::Disk(folder.path().into())).map_err(|problems| problems.0)
}

#[test]
fn a_translation_is_served_under_its_language_however_it_was_saved() {
    let clean = "Gem = 'Joia'\ngem = 'joia'\n'{name} has {count}' = '{count}: {name}'\n";
    for (name, text) in
        [("pt-BR.toml", clean.into()), ("PT_br.TOML", format!("\u{feff}{}", clean.replace('\n', "\r\n")))]
    {
        let world = load(&[(name, &text)]).unwrap();
        let served = &world.assets[scene(&world)["translations"]["pt-br"].as_str().unwrap()];
        assert_eq!(
            serde_json::from_slice::<Value>(&served.bytes).unwrap(),
            json!({ "Gem": "Joia", "gem": "joia", "{name} has {count}": "{count}: {name}" })
        );
    }
}

#[test]
fn each_mistake_in_a_translation_is_named() {
    let patterns: String = (0..=2000).map(|number| format!("'{number} {{a}}' = 'x'\n")).collect();
    for (name, text, cause) in [
        ("german.toml", "", "not named after a language"),
        ("de.toml", "'Hello {name}' = 'Hallo {nom}'", "the original has no `{nom}`"),
        ("de.toml", "'{a}{b}' = '{b}{a}'", "where this placeholder ends"),
        ("de.toml", "Mr.Smith = 'Herr Schmidt'", "this is not a text"),
        ("de.toml", "Jump = ''", "is empty"),
        ("de.toml", "'{count} gems' = '{count Steine'", "`{count` is not closed"),
        ("de.toml", &patterns, "at most 2,000 texts"),
    ] {
        let problems = load(&[(name, text)]).err().unwrap();
        assert!(problems.len() == 1 && problems[0].cause.contains(cause), "{problems:?}");
        assert!(problems[0].file.ends_with(name), "{problems:?}");
    }
}

#[test]
fn two_files_for_one_language_are_refused() {
    let problems = load(&[("pt-BR.toml", ""), ("pt_BR.toml", "")]).err().unwrap();
    assert!(problems[0].cause.contains("another file is also for `pt-br`"), "{problems:?}");
}
