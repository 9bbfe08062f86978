//! A world folder in; the engine's definitions, and the files that browsers need, out.
//!
//! Internal to Holm. Reading goes on after a fault, so that an author sees every problem at once.

mod assets;
mod clips;
mod folder;
mod kinds;
mod map;
mod movement;
mod problem;
mod reader;
mod scene;

use std::collections::BTreeMap;
use std::sync::Arc;

use holm_engine::MapDef;

pub use crate::assets::Asset;
use crate::assets::Assets;
pub use crate::folder::Folder;
use crate::kinds::Kinds;
pub use crate::problem::{Problem, Problems};
use crate::reader::{Source, Table};

/// The newest world format that this build reads.
const FORMAT: u32 = 1;
const MAX_MAPS: usize = 256;

pub struct World {
    pub name: String,
    /// An index into `maps`.
    pub start: usize,
    pub maps: Vec<WorldMap>,
    /// All that browsers may fetch, by URL. Each URL holds a hash of the content.
    pub assets: BTreeMap<String, Asset>,
}

pub struct WorldMap {
    pub id: String,
    /// Whether a link may lead straight to it.
    pub is_open: bool,
    pub def: Arc<MapDef>,
    pub level_url: String,
    pub scene_url: String,
}

/// What every map takes from `world.toml`.
struct Common {
    tick_rate: u8,
    ticks_per_snapshot: u8,
    kinds: Kinds,
}

impl World {
    pub fn load(folder: &Folder) -> Result<Self, Problems> {
        let source = Source::open(folder, "world.toml").map_err(|mut problem| {
            problem.help = Some("a world is a folder with a world.toml and a maps folder".into());
            Problems(vec![problem])
        })?;
        let mut problems = Vec::new();
        let world = source.read(|table| read_world(folder, &table, &mut problems));
        problems.splice(..0, source.into_problems());
        world.flatten().filter(|_| problems.is_empty()).ok_or(Problems(problems))
    }

    pub fn find_map(&self, id: &str) -> Option<usize> {
        self.maps.iter().position(|map| folder::same_name(&map.id, id))
    }
}

fn read_world(folder: &Folder, table: &Table, problems: &mut Vec<Problem>) -> Option<World> {
    if let Some(format) = table.get("format")
        && format.whole(1..=u32::MAX).is_some_and(|format| format > FORMAT)
    {
        format.report(
            "this world is in a newer format than this Holm reads",
            format!("update Holm, or write `format = {FORMAT}`"),
        );
        table.ignore_rest();
        return None;
    }
    let mut assets = Assets::new(folder);
    let name = table
        .get("name")
        .and_then(|name| name.text())
        .filter(|name| !name.trim().is_empty())
        .unwrap_or("Holm")
        .to_owned();
    let tick_rate = table.whole("tick_rate", 20..=120).unwrap_or(60);
    let snapshot_rate = table.whole("snapshot_rate", 5..=tick_rate).unwrap_or(20);
    let common = Common {
        tick_rate: tick_rate as u8,
        ticks_per_snapshot: ((tick_rate + snapshot_rate / 2) / snapshot_rate) as u8,
        kinds: Kinds::read(table, &mut assets),
    };

    let files = folder.files_in("maps", "toml");
    let ids: Vec<&str> = files.iter().map(|(id, _)| id.as_str()).collect();
    let start = match (table.get("start"), ids.as_slice()) {
        (_, []) => table.report("this world has no maps", "add one, such as maps/meadow.toml"),
        (_, _) if ids.len() > MAX_MAPS => {
            return table.report(format!("this world has more than {MAX_MAPS} maps"), "remove some");
        }
        (Some(start), _) => start.choice("map", &ids),
        (None, [_]) => Some(0),
        (None, [first, ..]) => {
            table.report("with several maps, `start` must name the first", format!("add `start = \"{first}\"`"))
        }
    };

    let mut maps = Vec::new();
    for (index, (id, path)) in files.iter().enumerate() {
        match Source::open(folder, path) {
            Ok(source) => {
                maps.extend(
                    source.read(|table| map::read(id, Some(index) == start, &table, &common, &mut assets)).flatten(),
                );
                problems.extend(source.into_problems());
            }
            Err(problem) => problems.push(problem),
        }
    }
    Some(World { name, start: start?, maps, assets: assets.into_served() })
}
