//! The tables of a side-view map.

use super::Editing;
use super::props::{STONE, Scenery};
use crate::values::*;

/// The greatest `length` of a side view, in metres.
pub const MAX_SIDE_LENGTH: f32 = 200_000.0;

tables! {
    pub struct Side {
        /// From end to end, centred on 0. Each end is a wall.
        length: Option<f32> = number(2.0..=MAX_SIDE_LENGTH).required("60"),
        /// The metres that fit up the screen. A narrow screen shows more.
        view: f32 = number(2.0..=40.0).or(9.0),
        /// Whether there is an unseen floor at height 0.
        floor: bool = flag().or(true),
    }

    pub struct Layer {
        /// A PNG or JPEG.
        picture: Option<File> = file().required("\"pictures/hills.png\""),
        /// Its height. Its width follows from its shape.
        height: Option<f32> = number(0.01..=10_000.0).required("10"),
        /// The middle of its lower edge, while the camera is at the middle of the map.
        at: [f32; 2] = numbers(-100_000.0..=100_000.0, "[0, 0]").or([0.0; 2]),
        /// How fast it passes: 0 stays with the camera, 1 with the ground, and more seems nearer.
        parallax: f32 = number(0.0..=4.0).or(1.0),
        /// Tiles it from side to side.
        repeat: bool = flag().or(false),
        /// Metres a second to the right, for one that repeats.
        drift: f32 = number(-50.0..=50.0).or(0.0),
        /// Continues its lowest row to the bottom of the screen.
        stretch_down: bool = flag().or(false),
        /// Draws it over the characters.
        front: bool = flag().or(false),
    }

    pub struct Ledge {
        /// The middle of its top.
        at: Option<Place> = place().required("[0, 2]"),
        /// From end to end.
        width: Option<f32> = number(0.1..=MAX_SIDE_LENGTH).required("3"),
        /// The colour of the plank that is drawn.
        colour: String = colour().or_named("stone", STONE),
        scenery: Scenery = Included,
        editing: Editing = Included,
    }
}
