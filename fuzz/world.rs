//! Any bytes as a world's settings, its map and a translation, with a zero between them. Problems must print.

#![no_main]

use holm_world::{Folder, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let parts = ["world.toml", "maps/a.toml", "translations/de.toml"].into_iter().zip(bytes.split(|byte| *byte == 0));
    let files = parts.map(|(path, part)| (path.into(), &*part.to_vec().leak())).collect();
    World::load(&Folder::Memory(files)).map_err(|problems| problems.to_string()).ok();
});
