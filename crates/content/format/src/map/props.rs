//! The entries of a map that are drawn and solid: props, scatters, boxes and platforms.

use super::Editing;
use super::{Finish, OwnLight, Region};
use crate::values::*;
use crate::{Surface, SurfacePreset};

pub(super) const STONE: &str = "#b8ab94";

tables! {
    pub struct Prop {
        /// [A model](models.md).
        model: Option<File> = file().required("\"models/tree.glb\""),
        placing: Placing = Included,
        fit: Fit = Inlined,
        /// One number, or `[x, y, z]`.
        scale: [f32; 3] = spread(0.001..=1000.0, "[1, 2, 1]").or([1.0; 3]),
        /// Whether its nodes may mark spawns, areas and portals.
        markers: bool = flag().or(true),
        /// A picture of [baked light](looks.md#baked-light), on the model's second UV map.
        lightmap: Option<File> = file().optional("none"),
        naming: Naming = Included,
        scenery: Scenery = Included,
        editing: Editing = Included,
    }

    /// The region is the whole terrain by default.
    pub struct Scatter {
        /// [A model](models.md).
        model: Option<File> = file().required("\"models/tree.glb\""),
        /// How many copies.
        count: Option<u32> = whole(0..=100_000).required("100"),
        region: Region = Included,
        fit: Fit = Inlined,
        /// One number, or `[least, most]`.
        scale: [f32; 2] = spread(0.001..=1000.0, "[0.8, 1.2]").or([1.0; 2]),
        /// Keeps this far from the region's centre.
        clearing: f32 = number(0.0..=100_000.0).or(0.0),
        /// Gathers copies in dozens, within this radius.
        clump: f32 = number(0.0..=10_000.0).or(0.0),
        /// Avoids steeper ground.
        max_slope: f32 = number(0.0..=89.0).or(35.0),
        /// A picture of the whole terrain. The darker it is at a place, the more of the copies there are left out.
        mask: Option<File> = file().optional("none"),
        /// Another number gives another layout.
        seed: Option<u32> = whole(0..=u32::MAX).optional("its place in the file"),
        scenery: Scenery = Included,
        editing: Editing = Included,
    }

    /// It needs an `at`.
    pub struct Box {
        placing: Placing = Included,
        /// `[x, y, z]`, or one number for a cube. In a side view, `[x, y]`.
        size: Option<BoxSize> = box_size().required("[4, 2, 0.5]").in_side_view("[4, 2]"),
        /// The colour of all its faces.
        colour: String = colour().or_named("stone", STONE),
        finish: Finish = Included,
        naming: Naming = Included,
        scenery: Scenery = Included,
        editing: Editing = Included,
    }

    /// It is always solid and visible. Without a `model` it is a box, which needs an `at` and a `size`,
    /// and has no `height`, `lift` or `scale`.
    pub struct Platform {
        placing: Placing = Included,
        /// For a box, as `[x, y, z]`.
        size: Option<BoxSize> = box_size().optional("none"),
        /// For a box.
        colour: String = colour().or_named("stone", STONE),
        finish: Finish = Included,
        /// [A model](models.md).
        model: Option<File> = file().optional("a box"),
        fit: Fit = Inlined,
        /// For a model.
        scale: [f32; 3] = spread(0.001..=1000.0, "[1, 2, 1]").or([1.0; 3]),
        /// The stops after `at`. After the last it goes back to `at`.
        path: Vec<Place> = path(1).or_empty(),
        /// Its speed on average. It eases into each stop.
        speed: f32 = number(0.01..=50.0).or(2.0),
        /// Seconds at each stop.
        pause: f32 = number(0.0..=3600.0).or(1.0),
        /// Degrees a second, about the vertical.
        spin: f32 = number(-360.0..=360.0).or(0.0),
        /// It swings along its own X, as a pendulum does.
        swing: Option<Swing> = table().optional("none"),
        naming: Naming = Included,
        scenery: Scenery = Included,
        editing: Editing = Included,
    }

    pub struct Swing {
        /// How far it swings either way. A negative angle starts the other way.
        angle: f32 = number(-170.0..=170.0).or(30.0),
        /// How far above it the pivot is.
        length: f32 = number(0.0..=200.0).or(6.0),
        /// The time there and back.
        seconds: f32 = number(0.5..=3600.0).or(4.0),
        /// Whether it tilts with the swing, and does not stay level.
        tilts: bool = flag().or(false),
    }

    /// With a `name` or `tags` it is [an entity](solids.md#scenery-with-a-name), which scripts can change.
    pub struct Naming {
        /// What `map.find` knows it by. It is unique in its map.
        name: Option<Name> = name("name").optional("none"),
        /// Words that it shares with others.
        tags: Vec<Name> = tags(),
        /// What a player nearby is offered, as in "Open".
        prompt: Option<String> = text().optional("none"),
    }

    pub struct Placing {
        /// Where a model's origin goes. A box stands on a place of two numbers, and is centred on `[x, y, z]`.
        at: Option<Place> = place().optional("`[0, 0]` for a model"),
        rotation: Rotation = Inlined,
    }

    pub struct Rotation {
        /// How it is turned about Y, the vertical.
        yaw: f32 = angle().or(0.0),
        /// How it is turned about X.
        pitch: f32 = angle().or(0.0),
        /// How it is turned about Z.
        roll: f32 = angle().or(0.0),
    }

    pub struct Fit {
        /// Scales the model to this height.
        height: Option<f32> = number(0.001..=10_000.0).optional("its own"),
        /// Raises the model, for one whose origin is not at its base.
        lift: f32 = number(-10_000.0..=10_000.0).or(0.0),
    }

    pub struct Scenery {
        /// Whether it blocks.
        solid: bool = flag().or(true),
        /// What it is like [to stand on](solids.md#surfaces).
        surface: Option<Either<SurfacePreset, Surface>> = either(keyword(), table()).optional("plain"),
        /// Whether it is drawn.
        visible: bool = flag().or(true),
        /// Whether it casts a shadow.
        shadow: bool = flag().or(true),
        /// How far the wind bends a model's top. If it has materials whose names start with `Leaves`, only those move.
        sway: f32 = number(0.0..=5.0).or(0.0),
        /// The clip that a model plays over and over, or false for none. It collides as it stands at rest.
        animation: Option<Either<Name, bool>> = either(name("clip"), flag()).optional("its clips that end as they begin"),
        /// A light that it carries, in place of any in its model.
        light: Option<OwnLight> = table().optional("its model's"),
        /// Further copies are not drawn.
        draw_distance: Option<f32> = number(1.0..=20_000.0).optional("the fog"),
    }
}

impl Rotation {
    /// The angles about X, Y and Z.
    pub fn radians(&self) -> [f32; 3] {
        [*self.pitch, *self.yaw, *self.roll].map(f32::to_radians)
    }
}
