//! The `[kinds.*]` and `[avatars.*]` of `world.toml`.

use super::*;
use crate::Span;
use crate::{Finish, OwnLight};

tables! {
    pub struct Kind {
        figure: Figure = Included,
        tint: Tint = Included,
        /// The height of the body. The model is scaled to it, whatever its units.
        height: f32 = number(0.1..=50.0).or(1.8),
        finish: Finish = Included,
        /// A [light](looks.md#lights) that it carries.
        light: Option<OwnLight> = table().optional("its model's"),
        /// Which clip is which.
        animation: Animation = table().or_defaults("found by name"),
        /// How it looks in [side-view maps](worlds.md#side-view-maps).
        side: Option<Cutout> = table().optional("its `model`"),
        /// Items that it starts with.
        wears: Vec<Name> = list(name("item")).at_most(16, "a kind wears at most 16 items").or_empty(),
        /// Degrees a second that it is drawn turning, as a coin does. It also bobs.
        spin: f32 = number(-3600.0..=3600.0).or(0.0),
        /// How it moves.
        movement: Option<Either<Preset, Movement>> =
            either(keyword(), table()).optional("`crisp` for players, else `animal`"),
        /// It neither falls nor collides, and goes anywhere in a straight line.
        floats: bool = flag().or(false),
        /// Whether scripts hear when a player runs into it.
        touch: bool = flag().or(false),
        /// What a player nearby is offered, as in "Talk".
        prompt: Option<String> = text().optional("none"),
        /// The damage that it can take. Without it, it cannot be hurt.
        health: Option<f32> = number(0.001..=1e9).optional("none"),
        /// Seconds from death to a new life. With false, a player stays dead and anything else is removed after 2 s, or
        /// 5 s for a ship.
        respawn: Option<Either<f32, bool>> =
            either(number(0.0..=86_400.0), flag()).optional("3 for players, else false"),
        /// It strolls about.
        wander: Option<Wander> = table().optional("none"),
        /// It runs from a kind.
        flee: Option<Flee> = table().optional("none"),
        /// It goes after a kind, round obstacles.
        follow: Option<Follow> = table().optional("none"),
        /// Guns do not hit their own team. Those that aim by themselves choose the nearest of another that has
        /// `health`.
        team: Option<String> = text().optional("none"),
        /// Makes it a [ship](ships.md#ships).
        ship: Option<Ship> = table().optional("none"),
        /// A ship's broadsides. On any other kind, makes it a [turret](projectiles.md#guns).
        guns: Option<Guns> = table().optional("none"),
        /// Makes it a [block that tumbles](physics.md#blocks), of this `[x, y, z]`.
        block: Option<Either<[f32; 3], Block>> = either(spread(0.1..=20.0, "[2, 1, 1]"), table()).optional("none"),
        /// Makes it [block the way](solids.md#solid-kinds), as this shape.
        solid: Either<bool, SolidShape> = either(flag(), keyword()).or_first(false),
        /// `[x, y, z]`, or one number for all three. It is then a thing and not a character, and its model is stretched
        /// to this.
        size: Option<[f32; 3]> = spread(0.01..=2000.0, "[6, 3, 0.5]").optional("its model's, or 1"),
        /// What it is like [to stand on](solids.md#surfaces), if it is solid.
        surface: Option<Either<SurfacePreset, Surface>> = either(keyword(), table()).optional("plain"),
        /// Makes it [fall, roll and bounce](physics.md).
        body: Option<Body> = table().optional("none"),
        /// Makes it a [vehicle](vehicles.md#vehicles).
        vehicle: Option<Vehicle> = table().optional("none"),
        /// Makes it a [seat](vehicles.md#seats), or says where a vehicle's driver sits.
        seat: Either<bool, Seat> = either(flag(), table()).or_first(false),
        /// Whether those that scripts spawn are [saved with their map or instance](instances.md#saved-entities).
        saved: bool = flag().or(false),
        /// Words by which scripts find it and hear of it.
        tags: Vec<Name> = tags(),
        /// The nodes of its model that start hidden.
        hide: Vec<Name> = list(name("node")).at_most(256, "a kind hides at most 256 nodes").or_empty(),
        /// Your own values, sent along with each one. Each is given by its default.
        fields: Vec<Named<Either<Scalar, Field>>> =
            named(either(scalar(), table()), 64).too_many("a kind has at most 64 fields").case_sensitive().or_empty(),
    }

    pub struct Field {
        /// The value that each entity starts with.
        default: Option<Scalar> = scalar().required("0"),
        /// Nobody else is sent it. A player owns their own avatar.
        audience: Audience = keyword().or(Audience::DEFAULT),
    }

    /// Without a `model` it has the player's. It changes only how a player looks: their size and
    /// movement are their kind's, and so are the clips and bones that scripts name, which are matched with the avatar's
    /// by name.
    pub struct Avatar {
        figure: Figure = Included,
        tint: Tint = Included,
        /// Shown on the join screen.
        label: Option<String> = text().optional("its name"),
        /// Which clip is which.
        animation: Clips = table().or_defaults("found by name"),
        /// How it looks in side-view maps.
        side: Option<Cutout> = table().optional("the player's"),
        /// A square PNG or JPEG for the join screen.
        picture: Option<File> = file().optional("its `colour`"),
    }
}

keywords! {
    pub enum Audience as "audience" {
        Everyone = "everyone",
        Party = "party",
        Owner = "owner",
    }
}

impl Audience {
    /// A field that is written as a plain value has this audience too.
    pub const DEFAULT: Self = Self::Everyone;
}

impl Kind {
    /// Stands in for a kind that is not written, such as `player`, or that could not be read.
    pub fn with_defaults(span: &Span) -> Self {
        Self::read_empty(span)
    }
}
