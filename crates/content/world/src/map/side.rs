//! What makes a map a side view: its `side`, and its `[[layer]]` entries.

use glam::Vec2;
use holm_format as format;
use holm_protocol::TerrainData;

use super::weight::Weight;
use crate::assets::Assets;
use crate::scene::{Layer, Side};

/// How far boxes, ledges and the floor reach from front to back, in metres.
pub(super) const DEPTH: f32 = 2.0;

/// Builds the side view, and its floor if it has one.
pub(super) fn build(
    map: &format::Map,
    assets: &mut Assets,
    weight: &mut Weight,
) -> Option<(Side, Option<TerrainData>)> {
    let Some(side) = map.side.as_ref() else {
        for span in map.layer.iter().map(|layer| &layer.span).chain(map.ledge.iter().map(|ledge| &ledge.span)) {
            span.report("layers and ledges are for side-view maps", "add `side = { length = 60 }` at the top");
        }
        return None;
    };
    // A missing length defaults to the maximum, so that it does not also cause errors about things being off the map.
    let length = side.length.unwrap_or(format::MAX_SIDE_LENGTH);
    let floor = side.floor.then(|| TerrainData::new(2, Vec2::new(length, DEPTH), [0.0; 2], &[0; 4]));
    let layers = map.layer.iter().filter_map(|layer| build_layer(layer, assets, weight)).collect();
    Some((Side { length, view: *side.view, layers }, floor))
}

fn build_layer(layer: &format::Layer, assets: &mut Assets, weight: &mut Weight) -> Option<Layer> {
    if !*layer.repeat && !layer.drift.is_refused() {
        layer.drift.forbid(", or the layer must `repeat`");
    }
    let picture = assets.texture(layer.picture.as_ref()?)?;
    weight.add_file(&picture.path, picture.download_bytes, picture.texture_bytes);
    Some(Layer {
        url: picture.url,
        at: *layer.at,
        height: layer.height.value?,
        parallax: *layer.parallax,
        drift: *layer.drift,
        repeats: *layer.repeat,
        stretches_down: *layer.stretch_down,
        is_in_front: *layer.front,
    })
}
