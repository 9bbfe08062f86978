//! The `[items.*]`, `[sounds]` and `[effects.*]` of `world.toml`: what scripts can show and play.

use std::collections::BTreeMap;

use holm_format::{self as format, Name, Named};

use crate::assets::Assets;
use crate::looks;
use crate::scene::{self, Url};

pub(crate) struct Media {
    pub(crate) items: Vec<Item>,
    pub(crate) sounds: BTreeMap<String, Url>,
    pub(crate) effects: BTreeMap<String, scene::Effect>,
}

pub(crate) struct Item {
    pub(crate) bone: Option<Name>,
    pub(crate) look: scene::Item,
}

impl Media {
    pub(crate) fn build(world: &format::World, assets: &mut Assets) -> Self {
        let items =
            world.items.iter().filter_map(|it| Some(build_item(&it.name, it.value.as_ref()?, assets))).collect();
        let mut sounds = BTreeMap::new();
        for Named { name, value, .. } in world.sounds.iter() {
            sounds.insert(name.clone(), value.as_ref().and_then(|file| assets.sound(file)).unwrap_or_default());
        }
        let effects = world.effects.iter().filter_map(|it| Some((it.name.clone(), build_effect(it.value.as_ref()?))));
        Self { items, sounds, effects: effects.collect() }
    }
}

fn build_item(name: &str, item: &format::Item, assets: &mut Assets) -> Item {
    let model = item.model.as_ref().and_then(|file| assets.model(file));
    let height = item.height.or(model.as_ref().map(|model| model.height())).unwrap_or_default();
    let look = scene::Item {
        lights: looks::carried_lights(item.light.as_ref(), model.as_deref(), height, 0.0),
        name: name.into(),
        scale: item.height.zip(model.as_ref()).map_or(1.0, |(height, model)| height / model.height().max(1e-9)),
        hidden_nodes: model.as_ref().map(|model| model.hidden_nodes(false)).unwrap_or_default(),
        url: model.map(|model| model.url.clone()).unwrap_or_default(),
        offset: *item.offset,
        rotation: item.rotation.radians(),
    };
    Item { bone: item.bone.value.clone(), look }
}

fn build_effect(effect: &format::Effect) -> scene::Effect {
    scene::Effect {
        colour: effect.colour.value.clone(),
        count: *effect.count,
        size: *effect.size,
        speed: *effect.speed,
        seconds: *effect.seconds,
        gravity: *effect.gravity,
    }
}
