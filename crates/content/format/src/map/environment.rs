//! A map's terrain, sea, sky and ambience.

use super::Editing;
use crate::Span;
use crate::values::*;

tables! {
    /// Its colours multiply the texture.
    pub struct Terrain {
        /// Its `[x, z]`, or one number for a square.
        size: Option<[f32; 2]> = spread(1.0..=200_000.0, "[1000, 1000]").required("[1000, 1000]"),
        /// A PNG, TIFF or JPEG, which need not be square, or a square RAW of 8 or 16 bits (`.raw`, `.r16`) or of floats (`.r32`).
        heightmap: Option<File> = file().optional("flat"),
        /// `[low, high]`: the heights of black and of white. A heightmap needs it.
        height: Option<[f32; 2]> = numbers(-10_000.0..=10_000.0, "[0, 60]: the heights of black and of white")
            .then(ascending)
            .optional("none"),
        /// A PNG or JPEG, tiled over the ground.
        texture: Option<File> = file().optional("none"),
        /// A picture of the whole terrain, whose red, green and blue say where each of the `textures` covers the ground.
        paint: Option<File> = file().optional("none"),
        /// The pictures for the `paint`.
        textures: Vec<File> = list(file()).at_most(3, "a terrain is painted with at most 3 textures").or_empty(),
        /// The width of one tile.
        tile: f32 = number(0.01..=200_000.0).or(8.0),
        /// The height of blades that grow round the camera, in the ground's colour, wherever it is not steep.
        grass: f32 = number(0.0..=2.0).or(0.0),
        /// The colour of the ground.
        colour: Option<String> = colour().optional("green, or white under a texture"),
        /// The colour of high ground.
        high_colour: Option<String> = colour().optional("its `colour`"),
        /// The colour of cliffs.
        steep_colour: Option<String> = colour().optional("grey, or its `colour` under a texture"),
    }

    pub struct Sea {
        /// The colour of water that is 4 m deep or more.
        colour: String = colour().or_named("blue", "#176f9e"),
        /// The colour at the shore.
        shallow_colour: String = colour().or_named("turquoise", "#4fd0c8"),
        /// The height of the highest crest. Waves are drawn, and move nothing.
        waves: f32 = number(0.0..=3.0).or(0.5),
    }

    /// The defaults are those of a fair afternoon. With a `day` or an `hour`, the colours and the sun's place
    /// are those of noon.
    pub struct Sky {
        /// The colour overhead.
        colour: String = colour().or_named("blue", "#4f9fe0"),
        /// The colour of the horizon, which is also the fog's.
        horizon_colour: String = colour().or_named("pale grey", "#d9e9ea"),
        /// The colour of sunlight.
        sun_colour: String = colour().or_named("warm white", "#fff0d4"),
        /// Where the sun stands.
        sun_yaw: Option<f32> = angle().optional("125, or 25 in a side view"),
        /// How high the sun stands.
        sun_elevation: f32 = number(5.0..=90.0).or(42.0),
        /// From clear to overcast.
        clouds: f32 = number(0.0..=1.0).or(0.4),
        /// Moves the clouds, the grass and whatever has a `sway`.
        wind: f32 = number(0.0..=5.0).or(1.0),
        /// Brightens or darkens all that is lit.
        exposure: f32 = number(0.1..=4.0).or(1.0),
        /// A panorama (HDR, PNG or JPEG) that is shown as the sky, lights the map and is seen in what shines.
        environment: Option<File> = file().optional("none"),
        /// How much of the sky's light gets into rooms.
        indoors: f32 = number(0.0..=1.0).or(0.12),
        /// Seconds from one midnight to the next, on the map's clock.
        day: Option<f32> = number(10.0..=86_400.0).optional("the sun stands still"),
        /// The time when an instance starts.
        hour: Option<f32> = number(0.0..=24.0).optional("9 with a `day`"),
        /// The distance at which fog hides everything.
        fog: f32 = number(10.0..=20_000.0).or(900.0),
    }

    pub struct Ambience {
        /// One of the world's `sounds`.
        sound: Option<Name> = name("sound").required("\"birds\""),
        /// Its volume where it is loudest.
        volume: f32 = number(0.0..=4.0).or(1.0),
        /// Where it comes from.
        at: Option<Place> = place().optional("everywhere"),
        /// How far from there it is heard.
        reach: f32 = number(1.0..=2000.0).or(20.0),
        /// When it is heard, by the sky's `hour`.
        when: TimeOfDay = keyword().or(TimeOfDay::Always),
        editing: Editing = Included,
    }
}

keywords! {
    pub enum TimeOfDay as "time" {
        Always = "always",
        Day = "day",
        Night = "night",
    }
}

fn ascending([low, high]: [f32; 2], span: &Span) -> Option<[f32; 2]> {
    if low <= high { Some([low, high]) } else { span.expected("[low, high], in that order") }
}
