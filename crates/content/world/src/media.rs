//! The `[items.*]`, `[sounds]` and `[effects.*]` of `world.toml`: what scripts can show and play.

use std::collections::BTreeMap;

use crate::assets::Assets;
use crate::reader::{Pin, Table};
use crate::scene::{self, Url};

const MAX_EACH: usize = 1024;

pub(crate) struct Item {
    pub(crate) bone: Option<(String, Pin)>,
    pub(crate) look: scene::Item,
}

pub(crate) fn read_items(world: &Table, assets: &mut Assets) -> Vec<Item> {
    let mut items = Vec::new();
    for value in world.named_in("items", MAX_EACH) {
        let Some(table) = value.table() else { continue };
        let model = table.require("model", "\"models/hat.glb\"").and_then(|value| assets.model(&value));
        let height = table.number("height", 0.001..=100.0);
        let look = scene::Item {
            name: value.key.into(),
            scale: height.zip(model.as_ref()).map_or(1.0, |(height, model)| height / model.height().max(1e-9)),
            hidden_nodes: model.as_ref().map(|model| model.hidden_nodes(false)).unwrap_or_default(),
            url: model.map(|model| model.url.clone()).unwrap_or_default(),
            offset: table.get("offset").and_then(|it| it.numbers(-100.0..=100.0, "[0, 0.5, 0]")).unwrap_or_default(),
            rotation: table.rotation().to_array(),
        };
        items.push(Item { bone: table.get("bone").and_then(|bone| Some((bone.text()?.into(), bone.pin()))), look });
    }
    items
}

pub(crate) fn read_sounds(world: &Table, assets: &mut Assets) -> BTreeMap<String, Url> {
    let sounds = world.named_in("sounds", MAX_EACH);
    sounds.iter().map(|value| (value.key.into(), assets.sound(value).unwrap_or_default())).collect()
}

pub(crate) fn read_effects(world: &Table) -> BTreeMap<String, scene::Effect> {
    let read = |table: Table| scene::Effect {
        colour: table.colour("colour").unwrap_or_else(|| "#ffffff".into()),
        count: table.whole("count", 1..=1000).unwrap_or(24),
        size: table.number("size", 0.01..=20.0).unwrap_or(0.15),
        speed: table.number("speed", 0.0..=200.0).unwrap_or(3.0),
        seconds: table.number("seconds", 0.05..=30.0).unwrap_or(0.8),
        gravity: table.number("gravity", -100.0..=100.0).unwrap_or(6.0),
    };
    let effects = world.named_in("effects", MAX_EACH);
    effects.iter().filter_map(|value| Some((value.key.into(), read(value.table()?)))).collect()
}
