//! The tables of `maps/*.toml`.

mod camera;
mod environment;
mod looks;
mod props;
mod regions;
mod side;

use std::sync::Arc;

pub use self::camera::*;
pub use self::environment::*;
pub use self::looks::*;
pub use self::props::*;
pub use self::regions::*;
pub use self::side::*;
use crate::Source;
use crate::table::Table;
use crate::values::*;

/// The most players that a map may ask to have in one instance.
pub const MAX_PLAYERS: u32 = 30_000;

tables! {
    /// `maps/ID.toml`. A map needs a `terrain`, a `sea`, a `side`, or a prop or a box to stand on.
    pub struct Map {
        /// This map's script.
        script: Option<File> = file().optional("none"),
        /// Where players arrive: an area's name, or a region. With no terrain and no height, on the floor that is nearest
        /// to height 0.
        start: Option<Either<Name, Region>> =
            either(name("area"), table()).optional("within 2 m of `[0, 0]`, facing +Z"),
        /// How players see it.
        camera: Either<CameraMode, Camera> = either(ModeWithoutPlace, table()).or_first(CameraMode::ThirdPerson),
        /// Whether `?map=ID` in a link leads here. The start map is always open.
        open: bool = flag().or(false),
        /// For how many seconds a player stays in the map after they lose their connection, or close or reload their page. If
        /// they come back in time, scripts never see them leave.
        wait_for_return: Option<u32> = whole(0..=600).optional("10 after a lost connection, and none after a closed page"),
        /// The most players in one instance.
        max_players: u32 = whole(1..=MAX_PLAYERS).or(5000),
        /// [Which copy](instances.md) of it a player is sent to.
        instances: Instances = keyword().or(Instances::One),
        /// Whether players block each other.
        players_collide: bool = flag().or(false),
        /// Whatever falls below this goes back to its home, and scripts hear of it.
        fall_height: Option<f32> = number(-100_000.0..=100_000.0).optional("60 m below the lowest thing"),
        /// How far players see entities.
        view_distance: f32 = number(10.0..=1000.0).or(150.0),
        /// The most bytes of entity news for each player a second. Near things come first. Solid scenery that is new to a player may take eight times as much.
        bandwidth: u32 = whole(1000..=1_000_000).or(28_000),
        /// The ground. Its edge is a wall.
        terrain: Option<Terrain> = table().optional("none"),
        /// Water at height 0, without edge. A terrain then has no wall.
        sea: Option<Sea> = table().optional("none"),
        /// Light and fog.
        sky: Sky = table().or_defaults("a fair afternoon"),
        /// Sounds that loop.
        ambience: Vec<Ambience> = list(table()).at_most(256, "a map has at most 256 ambient sounds").or_empty(),
        /// Whether players have a minimap and a chart. A side view has none.
        chart: bool = flag().or(true),
        contents: Contents = Inlined,
        /// Boxes or models that move, and carry whoever stands on them.
        platform: Vec<Platform> = list(table()).at_most(256, "a map has at most 256 platforms").or_empty(),
        /// Copies of [prefabs](editor.md#prefabs).
        prefab: Vec<Prefab> = list(table()).or_empty(),
        /// Boards that show [text, a picture or a video](looks.md#signs).
        sign: Vec<Sign> = list(table()).at_most(1024, "a map has at most 1,024 signs").or_empty(),
        /// Parts that are [loaded on approach](large-maps.md#locations).
        location: Vec<Location> = list(table()).at_most(4096, "a map has at most 4,096 locations").or_empty(),
        /// Makes it a [side view](worlds.md#side-view-maps).
        side: Option<Side> = table().optional("none"),
        /// A side view's pictures, from back to front.
        layer: Vec<Layer> = list(table()).at_most(256, "a map has at most 256 layers").or_empty(),
        /// A side view's platforms that are solid only from above.
        ledge: Vec<Ledge> = list(table()).or_empty(),
    }

    /// These are the entries that a map, a location and a prefab's file all have.
    pub struct Contents {
        /// Entities that are there from the start.
        spawn: Vec<Spawn> = list(table()).or_empty(),
        /// Named parts of the map, for scripts and for arriving in.
        area: Vec<Area> = list(table()).or_empty(),
        /// Ways to other maps, or to another part of this one.
        portal: Vec<Portal> = list(table()).or_empty(),
        /// Models that stand still.
        prop: Vec<Prop> = list(table()).or_empty(),
        /// Many copies of a model, placed by rule.
        scatter: Vec<Scatter> = list(table()).or_empty(),
        /// Plain blocks.
        r#box: Vec<Box> = list(table()).or_empty(),
        /// Point and spot [lights](looks.md#lights).
        light: Vec<Light> = list(table()).or_empty(),
    }

    /// Places in it are measured from its `at`. Its spawns are there only while it is loaded, but its
    /// areas and portals are always there, for scripts.
    pub struct Location {
        /// Its middle.
        at: Option<Place> = place().required("[500, 0]"),
        /// Shown on the chart.
        label: Option<String> = text().optional("none"),
        contents: Contents = Inlined,
        editing: Editing = Included,
    }

    /// It holds all that is in its file, whose places are measured from its `at`.
    pub struct Prefab {
        /// The name of a file in `prefabs`, without `.toml`.
        of: Option<Name> = name("prefab").required("\"tower\""),
        /// Where its origin goes.
        at: Option<Place> = place().required("[0, 0]"),
        /// How it is turned about the vertical.
        yaw: f32 = angle().or(0.0),
        editing: Editing = Included,
    }

    /// These matter only in [the editor](editor.md).
    pub struct Editing {
        /// Things that have the same one are selected together.
        group: Option<String> = text().optional("none"),
        /// Whether a click passes through it.
        locked: bool = flag().or(false),
    }
}

keywords! {
    /// How many copies of a map may run.
    pub enum Instances as "way to have instances" {
        One = "one",
        WhenFull = "when_full",
        PerParty = "per_party",
        PerPlayer = "per_player",
        Fresh = "fresh",
    }
}

impl Contents {
    /// Reads a prefab. Returns `None` if the file is not TOML.
    pub fn read(source: &Arc<Source>) -> Option<Self> {
        source.parse(|entries| Self::read_whole(&entries))
    }
}

impl Map {
    /// Returns `None` if the file is not TOML.
    pub fn read(source: &Arc<Source>) -> Option<Self> {
        source.parse(|entries| Self::read_whole(&entries))
    }
}
