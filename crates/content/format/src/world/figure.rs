//! How a kind or an avatar is drawn.

use crate::values::*;

tables! {
    pub struct Figure {
        /// [A model](models.md): glTF, VRM, FBX, OBJ, Babylon, Unity `.skin` or DragonBones.
        model: Option<File> = file().optional("a capsule"),
        /// The yaw that the model has in its file. Write 180 if it walks backwards, or -90 for a flat one that faces
        /// left.
        facing: Option<f32> = angle().optional("as a humanoid stands, or else 0, or 90 for a flat model"),
        /// The name of a material to colour, or how the names of the nodes or slots to colour start.
        tint: Option<Name> = name("material").optional("none"),
        /// The bone that turns to where a player looks.
        head: Option<Name> = name("bone").optional("the bone called head"),
        /// The bone from which a clip for the upper body applies.
        upper_body: Option<Name> = name("bone").optional("the bone called spine, chest or torso"),
        /// More clips: the first of [another model](models.md#clips-from-other-files), or a stretch of a clip.
        clips: Vec<Named<Either<File, Cut>>> = named(either(file(), table()), 256).or_empty(),
    }

    pub struct Tint {
        /// The colour for its `tint`, or of the whole thing if it has no model.
        colour: Option<String> = colour().optional("different for each one"),
    }

    /// It needs a `model`. Any will do, though it is usually a flat one.
    pub struct Cutout {
        figure: Figure = Included,
        /// Which clip is which.
        animation: Clips = table().or_defaults("found by name"),
    }

    pub struct Cut {
        /// `[first, last]`, from the clip's start.
        frames: Option<[f32; 2]> = numbers(0.0..=1e6, "[0, 24]").optional("all of it"),
        /// `[first, last]`, in place of `frames`.
        seconds: Option<[f32; 2]> = numbers(0.0..=1e6, "[0, 24]").optional("all of it"),
        /// Frames a second. A glTF file does not say.
        fps: Option<f32> = number(1.0..=1000.0).optional("the model's"),
        /// The clip to cut from.
        of: Option<Name> = name("clip").optional("the first"),
        /// Another model that has that clip.
        model: Option<File> = file().optional("its own"),
    }

    pub struct Clips {
        /// The name of the clip for standing still.
        idle: Option<Name> = name("clip").optional("found by name"),
        /// The clip for walking.
        walk: Option<Name> = name("clip").optional("found by name"),
        /// The clip for running.
        run: Option<Name> = name("clip").optional("found by name"),
        /// The clip for jumping.
        jump: Option<Name> = name("clip").optional("found by name"),
        /// The clip for falling.
        fall: Option<Name> = name("clip").optional("found by name"),
        /// The clip for dying.
        death: Option<Name> = name("clip").optional("found by name"),
    }

    pub struct Animation {
        clips: Clips = Included,
        /// The walk clip's rate at the top walking speed.
        walk_rate: Option<f32> = number(0.01..=20.0).optional("1, or 0.8 for a kind that flees"),
        /// The run clip's rate at the top running speed.
        run_rate: Option<f32> =
            number(0.01..=20.0).optional("1, or `walk_rate` × `run` for a kind that flees or has no run clip"),
    }
}
