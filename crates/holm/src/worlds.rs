//! The worlds inside the executable, and finding one on disk.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};
use clap::CommandFactory;
use flate2::read::DeflateDecoder;
use holm_world::{Folder, closest};

static PACKED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/worlds.deflate"));
/// Each file's path, and where it is in [`PACKED`].
static FILES: &[(&str, Range<usize>)] = include!(concat!(env!("OUT_DIR"), "/worlds.rs"));
/// The world that is served when none is named.
pub(crate) const BUNDLED: &str = "isles";
/// Each with what it shows. `holm new` copies the first unless it is told otherwise.
pub(crate) const EXAMPLES: [(&str, &str); 10] = [
    ("starter", "a meadow, a cave and gems to collect: the smallest start"),
    (BUNDLED, "the bundled world: a meadow, a street and a pirate sea"),
    ("snowball", "a snowball fight, with aiming and hits"),
    ("herding", "sheep to herd together, with animals that flee and follow"),
    ("course", "an obstacle course, with checkpoints, moving platforms and best times"),
    ("football", "football with a real ball, and a lobby with a queue for matches"),
    ("karts", "kart races against computer drivers, with a queue, join codes and spectators"),
    ("dungeon", "a dungeon with keys, melee, loot, an inventory and safe trades"),
    ("homes", "a home for each player, with furniture to buy and place, and visits"),
    ("gallery", "a gallery with lights, shiny things, signs, a video and seats"),
];

/// Returns a built-in world's files by their paths, with forward slashes. They stay in memory for good.
pub(crate) fn built_in(name: &str) -> BTreeMap<String, &'static [u8]> {
    let mut files = BTreeMap::new();
    for (path, range) in FILES {
        if let Some((_, inside)) = path.split_once('/').filter(|(world, _)| *world == name) {
            let mut bytes = Vec::new();
            DeflateDecoder::new(&PACKED[range.clone()]).read_to_end(&mut bytes).expect("the build packed it");
            files.insert(inside.into(), &*Box::leak(bytes.into_boxed_slice()));
        }
    }
    files
}

/// A world may be named by its folder or by its `world.toml`.
pub(crate) fn root(path: &Path) -> Result<&Path> {
    if path.is_file() && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("world.toml")) {
        return Ok(path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new(".")));
    }
    match closest(&path.to_string_lossy(), crate::Cli::command().get_subcommands().map(|it| it.get_name())) {
        _ if path.is_dir() => Ok(path),
        Some(command) => bail!("there is no folder `{}`; did you mean `holm {command}`?", path.display()),
        None => bail!(
            "there is no folder `{}`; `holm new` makes a world, and `holm --help` lists the commands",
            path.display()
        ),
    }
}

pub(crate) fn on_disk(path: &Path) -> Result<Folder> {
    Ok(Folder::Disk(root(path)?.to_owned()))
}

/// Opens the world at `path`. With no path, it opens the world that the current folder is in, or else the bundled one.
pub(crate) fn here_or_bundled(path: Option<&Path>) -> Result<(Folder, String)> {
    let here = std::env::current_dir().unwrap_or_default();
    match path.or_else(|| here.ancestors().find(|folder| folder.join("world.toml").is_file())) {
        Some(path) => Ok((on_disk(path)?, format!("`{}`", path.display()))),
        None => Ok((Folder::Memory(built_in(BUNDLED)), "the bundled world (there is no world.toml here)".into())),
    }
}
