//! A world's scripts, compiled, and what they need to know of the world.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use holm_data::{Schema, Shape};
use serde::Serialize;

use crate::bytecode::to_bytecode;
use crate::{Compiled, Target, compile};

pub struct Module {
    /// The TypeScript, for showing where something went wrong.
    pub source: Arc<str>,
    pub compiled: Compiled,
    /// Holm's own modules are parsed only once. Their bytecode leaves out the source and its lines, of which each map would keep a copy.
    bytecode: Option<Vec<u8>>,
}

impl Module {
    pub fn new(source: Arc<str>, compiled: Compiled) -> Self {
        Self { source, compiled, bytecode: None }
    }

    pub(crate) fn bytecode(&self) -> Option<&[u8]> {
        self.bytecode.as_deref()
    }
}

/// Modules by the names that they import each other by: a world's by path, and Holm's own as `holm:name`.
#[derive(Default)]
pub struct Library(pub BTreeMap<String, Module>);

/// Names and texts of files in the calling crate's `runtime/`.
#[macro_export]
macro_rules! runtime_files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/runtime/", $name, ".ts")))),*]
    };
}

pub static RUNTIME: LazyLock<Arc<Library>> = LazyLock::new(|| {
    Library::built_in(runtime_files![
        "actions",
        "area",
        "broadcasts",
        "calendar",
        "checks",
        "clone",
        "collection",
        "dates",
        "dialogue",
        "dispatch",
        "elements",
        "encoding",
        "entity",
        "fetch",
        "fields",
        "ghost",
        "glides",
        "globals",
        "holm",
        "instance",
        "jobs",
        "joints",
        "leaderboard",
        "lights",
        "lists",
        "locales",
        "map",
        "movement",
        "native",
        "panels",
        "places",
        "placing",
        "player",
        "promises",
        "pure",
        "queries",
        "queues",
        "restore",
        "saved-entities",
        "screen",
        "secrets",
        "shapes",
        "show",
        "standard",
        "subjects",
        "timers",
        "travel",
        "update",
        "url",
        "views",
        "voice",
        "webhooks",
        "world"
    ])
});

impl Library {
    /// Compiles Holm's own TypeScript, in which a file's name is unique whatever its folder.
    pub fn built_in(files: &[(&str, &str)]) -> Arc<Self> {
        let module = |(name, text): &(&str, &str)| {
            let compiled = compile(text, Target::Plain, |import| {
                format!("holm:{}", import.specifier.rsplit('/').next().unwrap_or_default())
            });
            let compiled = compiled.unwrap_or_else(|errors| panic!("{name}.ts does not compile: {errors:?}"));
            (format!("holm:{name}"), Module::new((*text).into(), compiled))
        };
        let mut modules: BTreeMap<_, _> = files.iter().map(module).collect();
        for (name, module) in &mut modules {
            let bytecode = to_bytecode(name, &module.compiled.code);
            module.bytecode = Some(bytecode.unwrap_or_else(|error| panic!("{name} does not compile: {error}")));
        }
        Arc::new(Self(modules))
    }
}

pub struct MapScript {
    pub library: Arc<Library>,
    /// The modules to run, in order.
    pub entries: Vec<String>,
    pub catalogue: Catalogue,
}

/// What the runtime needs to know of the world and of its own map.
#[derive(Clone, Default, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Catalogue {
    pub map: String,
    pub tick_rate: u8,
    pub is_side_view: bool,
    /// The names of each map's areas.
    pub maps: Arc<BTreeMap<String, Vec<String>>>,
    pub areas: Vec<AreaInfo>,
    pub kinds: Arc<[KindInfo]>,
    /// The tags in the world's kinds and in all its maps.
    pub tags: Vec<String>,
    /// The names of the map's scenery and spawns.
    pub names: Vec<String>,
    pub signs: Vec<String>,
    /// The nodes of each model that the map's named scenery has, and by part which of those it has.
    pub part_nodes: Vec<Vec<String>>,
    pub part_models: Vec<Option<usize>>,
    /// The commands that a script cannot have.
    pub commands: &'static [&'static str],
    pub actions: Vec<String>,
    /// For each action that repeats while it is held, its cooldown.
    pub repeats: Vec<Option<f32>>,
    pub items: Vec<String>,
    pub sounds: Vec<String>,
    pub effects: Vec<String>,
    pub data: Schema,
    pub messages: BTreeMap<String, Shape>,
    pub params: Shape,
    pub pictures: Vec<String>,
    pub queues: BTreeMap<String, QueueInfo>,
    /// The origins that `fetch` may reach.
    pub hosts: Vec<String>,
    pub secrets: Vec<String>,
    /// The map that takes each webhook.
    pub webhooks: BTreeMap<String, String>,
}

impl Catalogue {
    pub fn has_saved_kinds(&self) -> bool {
        self.kinds.iter().any(|kind| kind.is_saved)
    }
}

/// How a queue forms its matches.
#[derive(Clone, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct QueueInfo {
    pub map: String,
    pub size: usize,
    /// After `wait` seconds, a match starts with as few players as this.
    pub min_size: usize,
    pub wait: f32,
    pub teams: Vec<String>,
    /// How far apart the ratings in a match may be at first, and how much that grows in each second of waiting.
    pub rating_range: f32,
    pub rating_growth: f32,
    pub fills_seats: bool,
}

#[derive(Clone, Serialize, ts_rs::TS)]
pub struct AreaInfo {
    pub name: String,
    #[ts(type = "Point")]
    pub position: [f64; 3],
    pub tags: Vec<String>,
}

#[derive(Clone, Default, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct KindInfo {
    pub id: String,
    pub is_touchable: bool,
    pub is_scenery: bool,
    pub is_saved: bool,
    /// Whether it moves only when a script moves it.
    pub is_fixture: bool,
    /// Whether it has anything that a tint would colour.
    pub can_tint: bool,
    pub fields: Vec<String>,
    pub clips: Vec<String>,
    pub bones: Vec<String>,
    /// By item: its bone, none if it needs none, or -1 if the model lacks it.
    pub mounts: Vec<Option<i32>>,
}
