//! A map's terrain, sky, sea, ambience and camera.

use glam::Vec2;
use holm_protocol::TerrainData;

use super::places::Ground;
use super::weight::Weight;
use crate::assets::Assets;
use crate::reader::{Table, Value};
use crate::scene;

const MAX_AMBIENCES: usize = 256;
const TIMES: [&str; 3] = ["always", "day", "night"];
const CAMERAS: [&str; 4] = ["third_person", "first_person", "top_down", "fixed"];

pub(super) fn read_terrain(
    table: &Table,
    assets: &mut Assets,
    weight: &mut Weight,
) -> Option<(TerrainData, scene::Terrain)> {
    let heightmap = table.get("heightmap").map(|value| assets.heightmap(&value));
    let size = table.require("size", "[1000, 1000]").and_then(|size| size.spread(1.0..=200_000.0, "[1000, 1000]"));
    let height = if heightmap.is_some() { table.require("height", "[0, 60]") } else { table.get("height") };
    let heights = height.and_then(|value| {
        let [low, high] = value.numbers(-10_000.0..=10_000.0, "[0, 60]: the heights of black and of white")?;
        if low <= high { Some([low, high]) } else { value.expected("[low, high], in that order") }
    });
    let texture = table.get("texture").and_then(|value| assets.texture(&value)).map(|texture| {
        weight.add_file(&texture.path, texture.download_bytes, texture.texture_bytes);
        texture.url
    });
    let tile = table.number("tile", 0.01..=200_000.0).unwrap_or(8.0);
    let grass = table.number("grass", 0.0..=2.0).unwrap_or(0.0);
    let colour = table.colour("colour").unwrap_or_else(|| if texture.is_some() { "#ffffff" } else { "#86b04c" }.into());
    let high_colour = table.colour("high_colour").unwrap_or_else(|| colour.clone());
    let steep_colour =
        table.colour("steep_colour").unwrap_or_else(|| if texture.is_some() { &colour } else { "#a09888" }.into());

    let (columns, levels) = match heightmap {
        Some(heightmap) => heightmap.map(|heightmap| (heightmap.columns, heightmap.levels))?,
        None => (2, vec![0; 4]),
    };
    let data = TerrainData::new(columns, Vec2::from(size?), heights.unwrap_or_default(), &levels);
    Some((data, scene::Terrain { columns, size: size?, texture, tile, colour, high_colour, steep_colour, grass }))
}

pub(super) fn read_sky(table: Option<Table>, is_side_view: bool) -> scene::Sky {
    let colour =
        |key, default: &str| table.as_ref().and_then(|table| table.colour(key)).unwrap_or_else(|| default.into());
    let number = |key, range, default| table.as_ref().and_then(|table| table.number(key, range)).unwrap_or(default);
    scene::Sky {
        colour: colour("colour", "#4f9fe0"),
        horizon_colour: colour("horizon_colour", "#d9e9ea"),
        sun_colour: colour("sun_colour", "#fff0d4"),
        sun_yaw: number("sun_yaw", -360.0..=360.0, if is_side_view { 25.0 } else { 125.0 }).to_radians(),
        sun_elevation: number("sun_elevation", 5.0..=90.0, 42.0).to_radians(),
        fog: number("fog", 10.0..=20_000.0, 900.0),
        clouds: number("clouds", 0.0..=1.0, 0.4),
        wind: number("wind", 0.0..=5.0, 1.0),
        exposure: number("exposure", 0.1..=4.0, 1.0),
        day: table.as_ref().and_then(|table| {
            let (seconds, hour) = (table.number("day", 10.0..=86_400.0), table.number("hour", 0.0..=24.0));
            // An hour alone is a day so long that the sun stands there.
            seconds.or(hour.map(|_| f32::MAX)).map(|seconds| [seconds, hour.unwrap_or(9.0)])
        }),
    }
}

pub(super) fn read_sea(table: &Table) -> scene::Sea {
    let colour = |key, default: &str| table.colour(key).unwrap_or_else(|| default.into());
    let waves = table.number("waves", 0.0..=3.0).unwrap_or(0.5);
    scene::Sea { colour: colour("colour", "#176f9e"), shallow_colour: colour("shallow_colour", "#4fd0c8"), waves }
}

/// `sounds` are the names of the world's.
pub(super) fn read_ambience(map: &Table, ground: &Ground, sounds: &[&str]) -> Vec<scene::Ambience> {
    let tables = map.tables("ambience");
    if tables.len() > MAX_AMBIENCES {
        map.report::<()>("a map has at most 256 ambient sounds", "remove some");
    }
    let read = |table: &Table| {
        let sound = table.require("sound", "\"birds\"").and_then(|it| it.choice("sound", sounds));
        Some(scene::Ambience {
            volume: table.number("volume", 0.0..=4.0).unwrap_or(1.0),
            at: table.get("at").and_then(|at| Some(ground.position(&at)?.0.to_array())),
            reach: table.number("reach", 1.0..=2000.0).unwrap_or(20.0),
            when: TIMES[table.get("when").and_then(|it| it.keyword("time", &TIMES)).unwrap_or(0)],
            sound: sounds[sound?].into(),
        })
    };
    tables.iter().filter_map(read).collect()
}

/// A mode's name, or a table with one.
pub(super) fn read_camera(value: Option<Value>, ground: &Ground) -> scene::Camera {
    if ground.is_side_view() {
        value.inspect(|value| value.report("a side-view map has its own camera", "remove this; `side.view` zooms it"));
        return scene::Camera { mode: "side", ..Default::default() };
    }
    let mode = |name: Option<Value>| CAMERAS[name.and_then(|name| name.keyword("camera", &CAMERAS)).unwrap_or(0)];
    let Some(table) = value.filter(|value| value.raw().is_table()).and_then(|value| value.table()) else {
        let mode = mode(value);
        if let Some(value) = value.filter(|_| mode == "fixed") {
            value.report("a fixed camera needs a place", "write `camera = { mode = \"fixed\", at = [0, 20, -20] }`");
        }
        return scene::Camera { mode, ..Default::default() };
    };
    let mode = mode(table.require("mode", "\"top_down\""));
    let at = if mode == "fixed" { table.require("at", "[0, 20, -20]") } else { table.get("at") };
    let [at, look_at] = [at, table.get("look_at")].map(|place| Some(ground.position(&place?)?.0.to_array()));
    let (distance, pitch) = (table.number("distance", 1.0..=200.0), table.number("pitch", 10.0..=90.0));
    scene::Camera { mode, distance, pitch, yaw: table.number("yaw", -360.0..=360.0), at, look_at }
}
