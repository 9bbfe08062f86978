//! Any bytes as a world's picture, heightmap or sound, by the first byte. Problems must print.

#![no_main]

use holm_world::{Folder, World};

const USES: [(&str, &str, &str); 6] = [
    ("a.png", "", "terrain = { size = 20, heightmap = 'a.png', height = [0, 5] }"),
    ("a.tif", "", "terrain = { size = 20, heightmap = 'a.tif', height = [0, 5] }"),
    ("a.raw", "", "terrain = { size = 20, heightmap = 'a.raw', height = [0, 5] }"),
    ("a.png", "", "box = [{ at = [0, -1, 0], size = [9, 1, 9], texture = 'a.png' }]"),
    ("a.hdr", "", "terrain.size = 20\nsky.environment = 'a.hdr'"),
    ("a.wav", "sounds.a = 'a.wav'", "terrain.size = 20"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, file)) = bytes.split_first() else { return };
    let (name, world, map) = USES[usize::from(*choice) % USES.len()];
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    for (path, bytes) in [("world.toml", world.as_bytes()), ("maps/a.toml", map.as_bytes()), (name, file)] {
        std::fs::write(folder.path().join(path), bytes).unwrap();
    }
    World::load(&Folder::Disk(folder.path().into())).map_err(|problems| problems.to_string()).ok();
});
