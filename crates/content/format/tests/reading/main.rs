mod agreement;
mod damage;
mod examples;
mod mistakes;
mod spans;

use holm_format::{Map, Problem, Source, TableDescription, World};

fn files() -> [&'static TableDescription; 2] {
    [World::description(), Map::description()]
}

/// Reads the text as the file that `file` describes.
fn problems(file: &TableDescription, text: impl AsRef<[u8]>) -> Vec<Problem> {
    let source = Source::new("test.toml".into(), text.as_ref());
    let is_read = if file.name == "World" { World::read(&source).is_some() } else { Map::read(&source).is_some() };
    let problems = source.take_problems();
    assert!(is_read || !problems.is_empty(), "a file that is not read has a problem");
    problems
}

fn read_map(text: &str) -> Map {
    Map::read(&Source::new("maps/test.toml".into(), text.as_bytes())).unwrap()
}
