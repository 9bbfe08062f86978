//! Loads a world's folder, and gives the engine's definitions and the files that browsers need.
//!
//! Internal to Holm. `holm-format` gives it each TOML file as typed tables. This crate makes the checks that need other keys,
//! names or files, and fills in the defaults that depend on them. It goes on after a fault, so that an author sees every problem
//! at once.

mod absent;
mod actions;
mod assets;
mod avatars;
mod chat;
mod client;
mod clips;
mod conflicts;
mod craft;
mod data;
mod declarations;
pub mod editing;
mod figure;
mod folder;
mod heightmaps;
mod kinds;
mod lighten;
mod links;
mod lints;
mod live;
mod looks;
mod map;
mod media;
mod models;
mod movement;
mod outside;
mod packages;
mod preview;
mod queues;
mod scene;
mod scripts;
mod shapes;
mod solid;
mod sounds;
mod surface;
mod translations;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;
use holm_engine::{ActionDef, MapDef};
use holm_format::{self as format, Access};
pub use holm_format::{Instances, Problem, Problems, Scheme, closest, same_name};
use holm_protocol::Channel;
use holm_script::{Catalogue, Library, MapScript, STACK_BYTES};

pub use crate::assets::Asset;
use crate::assets::Assets;
pub use crate::avatars::Avatar;
pub use crate::folder::Folder;
use crate::kinds::Kinds;
pub use crate::links::CLOCKS;
pub use crate::live::LiveWorld;
pub use crate::map::MapCost;
use crate::map::{Draft, Prefabs};
use crate::media::Media;
pub use crate::models::{describe as describe_model, import_file};
pub use crate::outside::Webhook;
pub use crate::scene::scene_in_typescript;
pub use crate::scripts::script_problem;
use crate::scripts::{Scripts, Side};

const MIN_SNAPSHOT_RATE: i64 = 5;
const MAX_MAPS: usize = 256;
const MAX_TOML_MIB: u64 = 16;
const VERSION_CHARS: usize = 12;

/// Holm's own chat commands. A script's command overrides their short forms and the emotes, so this list need never grow.
pub const OWN_COMMANDS: [&str; 22] = [
    "help", "world", "nearby", "party", "whisper", "emote", "players", "invite", "leave", "block", "unblock", "report",
    "announce", "mute", "unmute", "kick", "ban", "unban", "goto", "bring", "promote", "demote",
];

pub struct World {
    pub name: String,
    /// A short hash, which differs if anything that the world is made from does.
    pub version: String,
    pub preview: preview::Preview,
    /// An index into `maps`.
    pub start: usize,
    pub maps: Vec<WorldMap>,
    pub party_size: usize,
    pub needs_invitation: bool,
    pub has_voice: bool,
    /// The chat's channels. The first is the usual one.
    pub channels: Vec<Channel>,
    pub webhooks: Vec<Webhook>,
    pub has_client_script: bool,
    /// The first is the default.
    pub avatars: Vec<Avatar>,
    /// Each emote's command, and its clip in the player's kind.
    pub emotes: Vec<(String, u16)>,
    /// All that browsers may fetch, by URL. Each URL holds a hash of the content.
    pub assets: BTreeMap<String, Asset>,
    /// What every map's script knows of the world.
    pub catalogue: Catalogue,
    /// `world.d.ts`.
    pub declarations: String,
    pub warnings: Problems,
}

pub struct WorldMap {
    pub id: String,
    /// Whether a link may lead straight to this map.
    pub is_open: bool,
    pub instances: Instances,
    pub wait_for_return: Option<Duration>,
    pub def: Arc<MapDef>,
    pub script: Option<Arc<MapScript>>,
    /// The middle of each area, on its floor.
    pub area_positions: Vec<DVec3>,
    pub level_url: String,
    pub scene_url: String,
    pub cost: MapCost,
    /// Two versions of a map that have the same one differ only in what a running map can take up.
    pub rules: String,
}

/// A world's `*.test.ts`.
pub struct Tests {
    pub library: Arc<Library>,
    pub files: Vec<String>,
}

/// What every map takes from `world.toml`.
struct Common<'a> {
    tick_rate: u8,
    ticks_per_snapshot: u8,
    kinds: Kinds,
    actions: Vec<ActionDef>,
    maps: Vec<&'a str>,
    script: Option<String>,
    shared_scene: scene::SharedScene,
    emotes: Vec<(String, u16)>,
    prefabs: Prefabs,
}

impl World {
    pub fn load(folder: &Folder) -> Result<Self, Problems> {
        // Trying the scripts takes more stack than a main thread has on some systems.
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let loaded = std::thread::scope(|scope| builder.spawn_scoped(scope, || load(folder)).ok()?.join().ok());
        loaded.unwrap_or_else(|| {
            Err(Problems(vec![Problem::in_file("world.toml", "Holm failed while reading this world", None)]))
        })
    }

    /// Returns the map with this id, or the start map if it no longer exists.
    pub fn map_or_start(&self, id: &str) -> &WorldMap {
        &self.maps[self.find_map(id).unwrap_or(self.start)]
    }

    /// Lists the names of the secrets that the world needs.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        self.catalogue.secrets.iter().chain(self.webhooks.iter().map(|webhook| &webhook.secret)).map(String::as_str)
    }

    pub fn find_map(&self, id: &str) -> Option<usize> {
        self.maps.iter().position(|map| same_name(&map.id, id))
    }
}

impl Tests {
    pub fn load(folder: &Folder) -> Result<Self, Problems> {
        let mut scripts = Scripts::new(folder, Side::Test);
        let mut files = folder.all_files();
        files.retain(|path| [".test.ts", ".test.js"].iter().any(|ending| path.to_lowercase().ends_with(ending)));
        for path in &files {
            scripts.add(path);
        }
        if scripts.problems.is_empty() {
            Ok(Self { library: scripts.library.into(), files })
        } else {
            Err(Problems(scripts.problems))
        }
    }
}

fn load(folder: &Folder) -> Result<World, Problems> {
    let source = folder.open("world.toml", MAX_TOML_MIB).map_err(|mut problem| {
        problem.help = Some("a world is a folder with a world.toml and a maps folder; `holm new` makes one".into());
        Problems(vec![problem])
    })?;
    let mut problems = Vec::new();
    let world = format::World::read(&source).and_then(|world| build_world(folder, &world, &mut problems));
    problems.splice(..0, source.take_problems());
    match world {
        Some(world) if problems.iter().all(|problem| problem.is_warning) => {
            Ok(World { warnings: Problems(problems), ..world })
        }
        _ => Err(Problems(problems)),
    }
}

fn build_world(folder: &Folder, world: &format::World, problems: &mut Vec<Problem>) -> Option<World> {
    let (mut assets, mut scripts) = (Assets::new(folder), Scripts::new(folder, Side::Server));
    let files = folder.files_in("maps", "toml");
    let ids: Vec<&str> = files.iter().map(|(id, _)| id.as_str()).collect();
    let preview = preview::build(world, &mut assets);
    let (client, public) = client::build(&world.client, folder, &mut assets, problems);
    let mut common = build_common(world, ids, client, &mut assets, &mut scripts);
    common.shared_scene.translations = translations::read(folder, &mut assets, problems);
    let start = find_start(world, &common.maps);
    if files.len() > MAX_MAPS {
        world.span.report(format!("this world has more than {MAX_MAPS} maps"), "remove some");
        return None;
    }

    let mut prefab_sources = Vec::new();
    for (name, path) in folder.files_in("prefabs", "toml") {
        match folder.open(&path, MAX_TOML_MIB) {
            Ok(source) => {
                common.prefabs.extend(format::Contents::read(prefab_sources.push_mut(source)).map(|it| (name, it)))
            }
            Err(problem) => problems.push(problem),
        }
    }
    let mut drafts: Vec<Draft> = Vec::new();
    let mut hashes: Vec<_> = prefab_sources.iter().map(|source| assets::hash(source.whole_text().as_bytes())).collect();
    for (id, path) in &files {
        match folder.open(path, MAX_TOML_MIB) {
            Ok(source) => {
                if let Some(map) = format::Map::read(&source) {
                    drafts.extend(map::build(id, &map, &common, &mut assets, &mut scripts));
                }
                problems.extend(source.take_problems());
                hashes.push(assets::hash(format!("{id} {}", source.whole_text()).as_bytes()));
            }
            Err(problem) => problems.push(problem),
        }
    }
    if drafts.len() == files.len() {
        assets.lighter_files.forget_unused();
    }
    // Each copy of a prefab reports the same faults.
    let mut of_prefabs: Vec<Problem> = prefab_sources.iter().flat_map(|source| source.take_problems()).collect();
    of_prefabs.dedup_by_key(|problem| problem.to_string());
    problems.extend(of_prefabs);
    links::check_portals(&drafts, problems);
    if let Some(path) = drafts.iter().flat_map(|draft| &draft.entries).find(|entry| public.contains(entry)) {
        let help = "move what both sides need to a file of its own";
        problems.push(Problem::in_file(
            path,
            "this is a server script, so the client script cannot use it",
            Some(help),
        ));
    }

    let area_names =
        |draft: &Draft| (draft.map.id.clone(), draft.areas.iter().map(|area| area.def.name.clone()).collect());
    let of_entities = drafts.iter().flat_map(Draft::labels).flat_map(|(_, tags)| tags);
    let of_areas = drafts.iter().flat_map(|draft| &draft.areas).flat_map(|area| &area.tags);
    let tags: BTreeSet<&String> =
        common.kinds.list.iter().flat_map(|kind| &kind.def.tags).chain(of_entities).chain(of_areas).collect();
    let drafted: Vec<&WorldMap> = drafts.iter().map(|draft| &draft.map).collect();
    let webhooks = outside::build_webhooks(world, &common.maps, start, &drafted);
    let catalogue = Catalogue {
        params: world.params.value.clone(),
        pictures: common.shared_scene.client.pictures.keys().cloned().collect(),
        queues: queues::build(&world.queues, &common.maps, &drafted),
        hosts: outside::build_hosts(&world.fetch),
        secrets: world.fetch.secrets.value.clone(),
        webhooks: webhooks.iter().map(|webhook| (webhook.name.clone(), webhook.map.clone())).collect(),
        tags: tags.into_iter().cloned().collect(),
        tick_rate: common.tick_rate,
        maps: Arc::new(drafts.iter().map(area_names).collect()),
        kinds: common.kinds.list.iter().map(|kind| kind.info.clone()).collect(),
        actions: common.actions.iter().map(|action| action.name.clone()).collect(),
        repeats: common.shared_scene.actions.iter().map(|it| it.repeats.then_some(it.cooldown)).collect(),
        commands: &OWN_COMMANDS,
        items: common.shared_scene.items.iter().map(|item| item.name.clone()).collect(),
        sounds: common.shared_scene.sounds.keys().cloned().collect(),
        effects: common.shared_scene.effects.keys().cloned().collect(),
        data: data::build_schema(world),
        messages: data::build_messages(world),
        ..Catalogue::default()
    };
    let library = Arc::new(scripts.library);
    let mut maps: Vec<_> = drafts.into_iter().map(|draft| links::attach_script(draft, &library, &catalogue)).collect();
    let sources: Vec<_> = library.0.iter().map(|(path, module)| (path, &module.source)).collect();
    let shared =
        format!("{sources:?} {:?} {}", world.span.source().whole_text(), lighten::text_of(&common.shared_scene));
    let shared = assets::hash(shared.as_bytes());
    for map in &mut maps {
        map.rules += &shared;
    }
    if scripts.problems.is_empty() && maps.len() == files.len() {
        let (mut failures, mut globals) = (Vec::new(), BTreeSet::new());
        for map in &maps {
            globals.extend(links::try_script(map, &mut failures));
        }
        // There are no globals if no script could start.
        let absent =
            if globals.is_empty() { Vec::new() } else { absent::find(&library, &globals, &public, &catalogue) };
        // A script that has failed for want of one of those would only say so again, with less help.
        problems.extend(if absent.is_empty() { failures } else { absent });
        if problems.iter().all(|problem| problem.is_warning) {
            lints::find_unknown_names(&library, &catalogue, problems);
            lints::find_idle_scripts(folder, &library, problems);
        }
    }
    problems.extend(scripts.problems);
    maps.get_mut(start?)?.is_open = true;
    let (declarations, assets) = (declarations::write(&catalogue, &common.kinds), assets.into_served());
    hashes.extend(assets.keys().cloned().chain([shared]));
    Some(World {
        name: world.name.value.clone(),
        version: assets::hash(hashes.concat().as_bytes()).chars().take(VERSION_CHARS).collect(),
        preview,
        start: start?,
        maps,
        party_size: *world.party_size as usize,
        needs_invitation: *world.access == Access::Invite,
        has_voice: common.shared_scene.has_voice,
        channels: chat::build(&world.chat),
        webhooks,
        has_client_script: common.shared_scene.client.script.is_some(),
        avatars: common.shared_scene.avatars,
        emotes: common.emotes,
        assets,
        catalogue,
        declarations,
        warnings: Problems(Vec::new()),
    })
}

fn build_common<'a>(
    world: &format::World,
    maps: Vec<&'a str>,
    client: scene::Client,
    assets: &mut Assets,
    scripts: &mut Scripts,
) -> Common<'a> {
    let tick_rate = i64::from(*world.tick_rate);
    let snapshot_rate =
        world.snapshot_rate.span.within(*world.snapshot_rate, &(MIN_SNAPSHOT_RATE..=tick_rate)).unwrap_or(tick_rate);
    let media = Media::build(world, assets);
    let kinds = Kinds::build(world, &media, assets);
    let (actions, buttons) = actions::build(&world.actions, &maps).into_iter().unzip();
    let (player, mut looks) =
        (&kinds.list[usize::from(kinds.player)], kinds.list.iter().map(|kind| kind.look.clone()).collect());
    let avatars = avatars::build(&world.avatars, player, &mut looks, assets);
    let emotes = avatars::build_emotes(world, player);
    let shared_scene = scene::SharedScene {
        kinds: looks,
        avatars,
        emotes: emotes.iter().map(|(command, _)| command.clone()).collect(),
        items: media.items.into_iter().map(|item| item.look).collect(),
        actions: buttons,
        sounds: media.sounds,
        effects: media.effects,
        client,
        has_voice: *world.voice,
        translations: Default::default(),
    };
    Common {
        tick_rate: tick_rate as u8,
        ticks_per_snapshot: ((tick_rate + snapshot_rate / 2) / snapshot_rate) as u8,
        script: world.script.as_ref().and_then(|file| scripts.add_named(file)),
        kinds,
        actions,
        maps,
        shared_scene,
        emotes,
        prefabs: Prefabs::new(),
    }
}

fn find_start(world: &format::World, maps: &[&str]) -> Option<usize> {
    match maps {
        [] => world.span.report("this world has no maps", "add one, such as maps/meadow.toml"),
        _ if world.start.is_written() => return world.start.as_ref()?.find_in(maps),
        [_] => return Some(0),
        [first, ..] => {
            world.span.report("with several maps, `start` must name the first", format!("add `start = \"{first}\"`"));
        }
    }
    None
}
