//! Lights, signs, and the finish of plain shapes.

use super::Editing;
use super::Placing;
use crate::values::*;

tables! {
    pub struct Light {
        /// Where it is. With two numbers, it is 2 m above the ground.
        at: Option<Place> = place().required("[0, 3, 0]"),
        lamp: Lamp = Included,
        editing: Editing = Included,
    }

    /// A light that something carries.
    pub struct OwnLight {
        /// Where it is on that, in metres.
        offset: Option<[f32; 3]> = numbers(-100.0..=100.0, "[0, 1, 0]").optional("its middle"),
        lamp: Lamp = Included,
    }

    pub struct Lamp {
        /// The colour of its light.
        colour: String = colour().or_named("warm white", "#ffdcb0"),
        /// How bright it is. At 10, it is about as bright as the sun from 2 m away.
        intensity: f32 = number(0.0..=100_000.0).or(10.0),
        /// It lights nothing further off than this.
        range: Option<f32> = number(0.1..=60.0).optional("as far as it can be noticed"),
        /// Makes it a spot, whose cone is this many degrees across.
        angle: Option<f32> = number(1.0..=179.0).optional("none"),
        /// The way that a spot shines.
        direction: [f32; 3] = numbers(-100_000.0..=100_000.0, "[0, -1, 0]").or([0.0, -1.0, 0.0]),
        /// How much it wavers, as a flame does.
        flicker: f32 = number(0.0..=1.0).or(0.0),
    }

    /// These are for a box, or a solid kind without a model.
    pub struct Finish {
        /// A picture that is tiled over its faces. Its `colour` multiplies it.
        texture: Option<File> = file().optional("none"),
        /// The width of one tile.
        tile: f32 = number(0.01..=10_000.0).or(2.0),
        /// Below 1, it can be seen through.
        opacity: f32 = number(0.0..=1.0).or(1.0),
        /// How brightly it shines in its own colour. It lights nothing else.
        glow: f32 = number(0.0..=100.0).or(0.0),
    }

    /// It faces its `yaw`, and is not solid. With a place of two numbers, its middle is 1.5 m above the ground.
    pub struct Sign {
        placing: Placing = Included,
        /// Its `[width, height]`.
        size: [f32; 2] = spread(0.05..=200.0, "[2, 1]").or([2.0, 1.0]),
        /// What scripts call it.
        name: Option<Name> = name("name").optional("none"),
        /// It is wrapped, made as large as fits, and translated.
        text: Option<String> = text().optional("none"),
        /// A PNG, JPEG or WebP, which is shown whole.
        picture: Option<File> = file().optional("none"),
        /// An MP4 or a WebM of up to 64 MiB. It loops, and is heard from nearby.
        video: Option<File> = file().optional("none"),
        /// An `https://` address that a player nearby is offered.
        link: Option<String> = text().optional("none"),
        /// The colour of its text.
        colour: String = colour().or_named("dark brown", "#3b2f23"),
        /// The colour of its board.
        background: String = colour().or_named("cream", "#fff8ea"),
        /// Whether it shines like a screen, whatever the light.
        glow: Option<bool> = flag().optional("true for a video"),
        editing: Editing = Included,
    }
}
