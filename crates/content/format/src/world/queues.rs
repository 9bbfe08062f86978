//! The `[queues.*]` of `world.toml`.

use crate::values::*;

tables! {
    pub struct Queue {
        /// Each match is a fresh instance of this map.
        map: Option<Name> = name("map").required("\"arena\""),
        /// The players in a full match.
        size: Option<u32> = whole(1..=1000).required("4"),
        /// Once someone has waited for `wait` seconds, a match starts with as few players as this.
        min_size: Option<u32> = whole(1..=1000).optional("its `size`"),
        /// See `min_size`.
        wait: f32 = number(0.0..=3600.0).or(15.0),
        /// The names of teams of equal size. A party stays in one team if it fits.
        teams: Vec<String> = list(text()).at_most(64, "a queue has at most 64 teams").or_empty(),
        /// How far from the rating of whoever has waited longest the others may be, at first.
        rating_range: f32 = number(0.0..=1e9).or(100.0),
        /// How much that range grows with each second of waiting.
        rating_growth: f32 = number(0.0..=1e9).or(20.0),
        /// Whether newcomers take the empty seats of running matches that are not locked.
        fill_seats: bool = flag().or(true),
    }
}
