//! One `maps/*.toml`.

mod places;
mod props;
mod scatter;

use std::sync::Arc;

use glam::Vec2;
use holm_engine::{MapDef, Region, SpawnDef};
use holm_protocol::{Level, LevelData, MAX_ENTITIES, TerrainData, encode};
use holm_sim::Angle;
use rand::SeedableRng;
use rand_pcg::Pcg32;

use self::places::Ground;
use self::props::Props;
use crate::assets::Assets;
use crate::reader::Table;
use crate::scene::{self, Scene};
use crate::{Common, WorldMap};

const MAX_PLAYERS: u32 = 10_000;
const MAX_SPAWNED: u32 = 50_000;
const _: () = assert!((MAX_PLAYERS + MAX_SPAWNED) as usize <= MAX_ENTITIES);
/// How far below everything solid a fall ends, in metres.
const FALL_METRES: f64 = 60.0;

pub(crate) fn read(id: &str, is_start: bool, table: &Table, common: &Common, assets: &mut Assets) -> Option<WorldMap> {
    let terrain_table = table.table("terrain");
    let (terrain, terrain_look) = terrain_table.as_ref().and_then(|terrain| read_terrain(terrain, assets)).unzip();
    let ground = Ground::new(terrain.as_ref().and_then(|terrain| terrain.terrain().ok()));
    let props = Props::read(table, &ground, assets);

    let default_start = Region { radius: 2.0, yaw: Some(Angle(0)), ..Region::default() };
    let start = table.table("start").map_or(default_start, |start| ground.region(&start, default_start));
    let spawns = read_spawns(table, common, &ground);
    let is_open = table.flag("open").unwrap_or(false) || is_start;
    let view_distance = table.number("view_distance", 10.0..=1000.0).unwrap_or(150.0);
    let bandwidth = table.whole("bandwidth", 1000..=1_000_000).unwrap_or(28_000);
    let max_players = table.whole("max_players", 1..=MAX_PLAYERS).unwrap_or(5000) as usize;
    let sky = read_sky(table.table("sky"));
    if terrain_table.is_none() && !props.has_any_entry {
        return table.report(
            "this map has nothing to stand on",
            "add `terrain = { size = [200, 200] }`, a [[prop]] or a [[box]]",
        );
    }

    let kinds = &common.kinds.list;
    let data = LevelData {
        tick_rate: common.tick_rate,
        ticks_per_snapshot: common.ticks_per_snapshot,
        kinds: kinds.iter().map(|kind| kind.data.clone()).collect(),
        terrain,
        meshes: props.meshes,
        colliders: props.colliders,
    };
    let level =
        Level::new(&data).map_or_else(|error| table.report(error.to_string(), "this is a fault in Holm"), Some)?;
    let player = &level.kinds[usize::from(common.kinds.player)].movement;
    // After another problem, the missing ground may only be its consequence.
    if table.is_sound() && start.find_footing(&level.space, player, &mut Pcg32::seed_from_u64(0)).is_none() {
        let (cause, help) = (
            "there is no ground where players start",
            "put it over something solid, as in `start = { around = [5, 5] }`",
        );
        table.get("start").map_or_else(|| _ = table.report::<()>(cause, help), |start| start.report(cause, help));
    }
    let def = MapDef {
        floor: level.space.lowest() - FALL_METRES,
        level: Arc::new(level),
        kinds: kinds.iter().map(|kind| kind.def.clone()).collect(),
        player_kind: common.kinds.player,
        start,
        spawns,
        view_distance,
        bandwidth,
        max_players,
    };
    let scene = Scene {
        start: ground.place(start.centre, start.height).to_array(),
        sky,
        terrain: terrain_look,
        kinds: kinds.iter().map(|kind| &kind.look).collect(),
        props: props.drawn,
    };
    Some(WorldMap {
        id: id.into(),
        is_open,
        def: Arc::new(def),
        level_url: assets.serve("level", "application/octet-stream", encode(&data)),
        scene_url: assets.serve("json", "application/json", serde_json::json!(scene).to_string().into_bytes()),
    })
}

fn read_terrain(table: &Table, assets: &mut Assets) -> Option<(TerrainData, scene::Terrain)> {
    let heightmap = table.get("heightmap").map(|value| assets.heightmap(&value));
    let size = table.require("size", "[1000, 1000]").and_then(|size| size.spread(1.0..=200_000.0, "[1000, 1000]"));
    let height = if heightmap.is_some() { table.require("height", "[0, 60]") } else { table.get("height") };
    let heights = height.and_then(|value| {
        let [low, high] = value.numbers(-10_000.0..=10_000.0, "[0, 60]: the heights of black and of white")?;
        if low <= high { Some([low, high]) } else { value.expected("[low, high], in that order") }
    });
    let texture = table.get("texture").and_then(|value| assets.texture(&value));
    let tile = table.number("tile", 0.01..=200_000.0).unwrap_or(8.0);
    let colour = table.colour("colour").unwrap_or_else(|| if texture.is_some() { "#ffffff" } else { "#86b04c" }.into());
    let high_colour = table.colour("high_colour").unwrap_or_else(|| colour.clone());
    let steep_colour =
        table.colour("steep_colour").unwrap_or_else(|| if texture.is_some() { &colour } else { "#a09888" }.into());

    let (columns, levels) = match heightmap {
        Some(heightmap) => heightmap.map(|heightmap| (heightmap.columns, heightmap.levels))?,
        None => (2, vec![0; 4]),
    };
    let data = TerrainData::new(columns, Vec2::from(size?), heights.unwrap_or_default(), &levels);
    Some((data, scene::Terrain { columns, size: size?, texture, tile, colour, high_colour, steep_colour }))
}

fn read_sky(table: Option<Table>) -> scene::Sky {
    let colour =
        |key, default: &str| table.as_ref().and_then(|table| table.colour(key)).unwrap_or_else(|| default.into());
    let number = |key, range, default| table.as_ref().and_then(|table| table.number(key, range)).unwrap_or(default);
    scene::Sky {
        colour: colour("colour", "#4f9fe0"),
        horizon_colour: colour("horizon_colour", "#d9e9ea"),
        sun_colour: colour("sun_colour", "#fff0d4"),
        sun_yaw: number("sun_yaw", -360.0..=360.0, 125.0).to_radians(),
        sun_elevation: number("sun_elevation", 5.0..=90.0, 42.0).to_radians(),
        fog: number("fog", 10.0..=20_000.0, 900.0),
    }
}

fn read_spawns(map: &Table, common: &Common, ground: &Ground) -> Vec<SpawnDef> {
    let (ids, mut room) = (common.kinds.ids(), MAX_SPAWNED);
    let read = |table: Table| {
        let count = table.whole("count", 0..=MAX_SPAWNED).unwrap_or(1);
        let name = table.get("name").and_then(|name| name.text()).unwrap_or_default().to_owned();
        let region = ground.region(&table, Region { radius: if count > 1 { 10.0 } else { 0.0 }, ..Region::default() });
        let value = table.require("kind", "\"one of your kinds\"")?;
        let kind = value.choice("kind", &ids)? as u16;
        if kind == common.kinds.player {
            value.report("players are not spawned", "say where they arrive with `start = { around = [0, 0] }`");
        }
        room = room
            .checked_sub(count)
            .or_else(|| table.report("a map spawns at most 50,000 things", "lower the counts"))?;
        Some(SpawnDef { kind, count: count as usize, name, region })
    };
    map.tables("spawn").into_iter().filter_map(read).collect()
}
