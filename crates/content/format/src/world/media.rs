//! The `[items.*]` and `[effects.*]` of `world.toml`, which scripts can show.

use crate::OwnLight;
use crate::Rotation;
use crate::values::*;

tables! {
    /// It is turned and offset as the wearer stands, facing +Z.
    pub struct Item {
        /// [A model](models.md).
        model: Option<File> = file().required("\"models/hat.glb\""),
        /// Scales the model to this height.
        height: Option<f32> = number(0.001..=100.0).optional("its own"),
        /// The bone that carries it. A prefix such as `mixamorig:` may be left out. Without one it stays at the feet.
        bone: Option<Name> = name("bone").optional("none"),
        /// How far it is from that bone, in metres.
        offset: [f32; 3] = numbers(-100.0..=100.0, "[0, 0.5, 0]").or([0.0; 3]),
        rotation: Rotation = Inlined,
        /// A light that shines from whoever wears it.
        light: Option<OwnLight> = table().optional("its model's"),
    }

    pub struct Effect {
        /// The colour of the particles.
        colour: String = colour().or_named("white", "#ffffff"),
        /// How many. Of those that fly to a place, the first leads and the rest are its trail.
        count: u32 = whole(1..=1000).or(24),
        /// The width of each.
        size: f32 = number(0.01..=20.0).or(0.15),
        /// The speed at which they burst out, or fly to a place.
        speed: f32 = number(0.0..=200.0).or(3.0),
        /// How long a burst lasts.
        seconds: f32 = number(0.05..=30.0).or(0.8),
        /// Pulls them down. Below zero, they rise.
        gravity: f32 = number(-100.0..=100.0).or(6.0),
    }
}
