//! The entries of a map that cover a region: spawns, areas and portals.

use super::Editing;
use crate::values::*;

/// The greatest `count` of one spawn.
pub const MAX_SPAWN_COUNT: u32 = 50_000;

tables! {
    pub struct Region {
        /// Its middle.
        around: Option<Place> = place().optional("`[0, 0]`"),
        /// A circle, or a margin round the rectangle.
        radius: Option<f32> = number(0.0..=100_000.0).optional("depends on its use"),
        /// A rectangle, as `[x, z]`.
        size: Option<[f32; 2]> = spread(0.0..=200_000.0, "[60, 60]").optional("none"),
        /// The yaw of that rectangle.
        turn: f32 = angle().or(0.0),
        /// The way that things face when they appear in it.
        yaw: Option<f32> = angle().optional("any way"),
    }

    /// Several are spread over 10 m by default.
    pub struct Spawn {
        /// One of the world's kinds.
        kind: Option<Name> = name("kind").required("\"one of your kinds\""),
        /// How many.
        count: u32 = whole(0..=MAX_SPAWN_COUNT).or(1),
        /// Shown over each head.
        name: String = text().or_empty(),
        /// Besides those of its kind.
        tags: Vec<Name> = tags(),
        region: Region = Included,
        /// Stops that it walks round for ever, avoiding obstacles.
        patrol: Option<Vec<Place>> = path(2).optional("none"),
        /// Somewhere that it walks to once.
        walk_to: Option<Place> = place().optional("none"),
        /// Seconds at each stop.
        pause: f32 = number(0.0..=3600.0).or(0.0),
        /// Whether it runs there.
        run: bool = flag().or(false),
        editing: Editing = Included,
    }

    /// Its `radius` is 5 by default.
    pub struct Area {
        /// Unique in its map.
        name: Option<String> = text().optional("none, if it has `tags`"),
        /// Words that it shares with other areas.
        tags: Vec<Name> = tags(),
        region: Region = Included,
        /// From its floor to its top.
        height: Option<f32> = number(0.01..=100_000.0).optional("endless, or 3 if `around` has a height"),
        editing: Editing = Included,
    }

    /// Its `radius` is 1.2 by default.
    pub struct Portal {
        /// The map that it leads to.
        to: Option<Name> = name("map").required("\"one of your maps\""),
        /// An area or a named portal there.
        arrive: Option<Name> = name("area").optional("that map's start"),
        /// Makes it an area too.
        name: String = text().or_empty(),
        region: Region = Included,
        /// From its floor to its top.
        height: Option<f32> = number(0.01..=100_000.0).optional("as for an area"),
        /// Shown on its sign.
        label: Option<String> = text().optional("the map's name"),
        /// The colour of its light.
        colour: String = colour().or_named("pale blue", Portal::COLOUR),
        /// Whether the light and the sign are drawn.
        visible: bool = flag().or(true),
        editing: Editing = Included,
    }
}

impl Portal {
    /// A portal that a model's node marks has this colour too.
    pub const COLOUR: &str = "#7fd6ff";
}
