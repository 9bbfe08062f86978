//! What makes a map a side view: its `side`, and its `[[layer]]` entries.

use glam::Vec2;
use holm_protocol::TerrainData;

use super::weight::Weight;
use crate::assets::Assets;
use crate::reader::Table;
use crate::scene::{Layer, Side};

const MAX_LAYERS: usize = 256;
/// How far boxes, ledges and the floor reach from front to back, in metres.
pub(super) const DEPTH: f32 = 2.0;

/// With its floor, if it has one.
pub(super) fn read(map: &Table, assets: &mut Assets, weight: &mut Weight) -> Option<(Side, Option<TerrainData>)> {
    let mut layers = map.tables("layer");
    let Some(table) = map.table("side") else {
        for entry in layers.iter().chain(&map.tables("ledge")) {
            entry.ignore_rest();
            entry.report::<()>("layers and ledges are for side-view maps", "add `side = { length = 60 }` at the top");
        }
        return None;
    };
    for extra in layers.drain(MAX_LAYERS.min(layers.len())..) {
        extra.ignore_rest();
        extra.report::<()>("a map has at most 256 layers", "remove some");
    }
    let length = table.require("length", "60").and_then(|it| it.number(2.0..=200_000.0)).unwrap_or(200_000.0);
    let floor = || TerrainData::new(2, Vec2::new(length, DEPTH), [0.0; 2], &[0; 4]);
    let layers = layers.iter().filter_map(|layer| read_layer(layer, assets, weight)).collect();
    let side = Side { length, view: table.number("view", 2.0..=40.0).unwrap_or(9.0), layers };
    Some((side, table.flag("floor").unwrap_or(true).then(floor)))
}

fn read_layer(table: &Table, assets: &mut Assets, weight: &mut Weight) -> Option<Layer> {
    let picture = table.require("picture", "\"pictures/hills.png\"").and_then(|value| assets.texture(&value));
    let height = table.require("height", "10").and_then(|value| value.number(0.01..=10_000.0));
    let at = table.get("at").and_then(|at| at.numbers(-100_000.0..=100_000.0, "[0, 0]")).unwrap_or_default();
    let (parallax, drift) = (table.number("parallax", 0.0..=4.0), table.get("drift"));
    let [repeats, stretches_down, is_in_front] =
        ["repeat", "stretch_down", "front"].map(|key| table.flag(key).unwrap_or(false));
    let drift = drift.and_then(|value| match value.number(-50.0..=50.0)? {
        speed if repeats => Some(speed),
        _ => value.expected("left out, or the layer must `repeat`"),
    });
    let (picture, parallax, drift) = (picture?, parallax.unwrap_or(1.0), drift.unwrap_or(0.0));
    weight.add_file(&picture.path, picture.download_bytes, picture.texture_bytes);
    Some(Layer { url: picture.url, at, height: height?, parallax, drift, repeats, stretches_down, is_in_front })
}
