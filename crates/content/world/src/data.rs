//! The shapes of what a world saves, and of the messages that its scripts send.

use std::collections::BTreeMap;

use holm_data::{Keep, Leaderboard, Schema, Shape};
use holm_format::{self as format, Named, Order};

pub(crate) fn build_schema(world: &format::World) -> Schema {
    let data = &world.data;
    Schema {
        player: data.player.value.clone().into(),
        party: data.party.value.clone().into(),
        map: data.map.value.clone().into(),
        instance: data.instance.value.clone().into(),
        world: data.world.value.clone().into(),
        collections: by_name(&world.collections, |shape| shape.clone().into()),
        leaderboards: by_name(&world.leaderboards, build_leaderboard),
    }
}

pub(crate) fn build_messages(world: &format::World) -> BTreeMap<String, Shape> {
    by_name(&world.messages, Shape::clone)
}

fn build_leaderboard(board: &format::Leaderboard) -> Leaderboard {
    let keep = match *board.keep {
        format::Keep::Best => Keep::Best,
        format::Keep::Latest => Keep::Latest,
        format::Keep::Sum => Keep::Sum,
    };
    Leaderboard { is_lowest_first: *board.order == Order::Lowest, keep }
}

fn by_name<T, U>(entries: &[Named<T>], build: impl Fn(&T) -> U) -> BTreeMap<String, U> {
    entries.iter().filter_map(|entry| Some((entry.name.clone(), build(entry.value.as_ref()?)))).collect()
}
