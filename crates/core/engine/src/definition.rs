//! What a map is made from. These are plain data, already checked by whoever builds them.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3};
use holm_protocol::{Appearance, FieldValue, KindData, Level, Piece};
use holm_sim::{Angle, Course};

use crate::{Audience, Handle};

#[derive(Clone)]
pub struct MapDef {
    pub level: Arc<Level>,
    /// In the same order as the level's kinds.
    pub kinds: Vec<KindDef>,
    pub player_kind: u16,
    /// Each player arrives in any one of these. There is at least one.
    pub starts: Vec<Region>,
    pub spawns: Vec<SpawnDef>,
    /// In the same order as the level's parts.
    pub parts: Vec<PartDef>,
    pub areas: Vec<AreaDef>,
    pub actions: Vec<ActionDef>,
    /// Whatever falls below this height goes back to where it started.
    pub floor: f64,
    /// The furthest that a client may see, in metres.
    pub view_distance: f32,
    /// The most bytes of entity records that a client is sent each second.
    pub bandwidth: u32,
    pub max_players: usize,
    pub locations: Arc<[LocationDef]>,
    pub day: Day,
}

impl MapDef {
    pub(crate) fn kind(&self, kind: u16) -> &KindDef {
        &self.kinds[usize::from(kind)]
    }

    /// Returns the part of a kind's definition that clients have too.
    pub(crate) fn shared_kind(&self, kind: u16) -> &KindData {
        &self.level.kinds[usize::from(kind)]
    }
}

/// A box, a prop or a platform that has a name or tags, and so is an entity.
#[derive(Clone, Debug)]
pub struct PartDef {
    pub kind: u16,
    pub name: String,
    pub tags: Vec<String>,
    pub course: Course,
    pub prompt: Option<String>,
    pub is_hidden: bool,
    pub is_passable: bool,
}

/// How a rigid body behaves. Its shape is its kind's solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigidDef {
    pub shape: RigidShape,
    /// The size of the box that it fills.
    pub size: Vec3,
    pub mass: f32,
    pub friction: f32,
    pub bounce: f32,
    pub drag: f32,
    pub buoyancy: f32,
    pub gravity: f32,
    /// A block stays where it is put until something strikes it, and does not come back after a fall.
    pub is_block: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RigidShape {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    /// The convex hull of the solid's mesh.
    Hull,
}

/// A part of a map whose colliders and entities exist only while a player is near.
pub struct LocationDef {
    pub centre: DVec2,
    pub radius: f32,
    pub pieces: Vec<Piece>,
    pub spawns: Vec<SpawnDef>,
}

impl LocationDef {
    /// A location is loaded when a player is within the view distance plus this, and freed beyond it plus twice this.
    pub const MARGIN_METRES: f32 = 60.0;
}

/// The time of day is a function of the tick, so clients need no updates of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Day {
    /// The length of a day, which is infinite where the sun stands still.
    pub seconds: f64,
    pub first_hour: f64,
}

impl Day {
    pub const ENDLESS: Self = Self { seconds: f64::INFINITY, first_hour: 12.0 };
}

/// The server's part of a kind's guns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GunDef {
    pub damage: f32,
    /// The range at which the guns fire by themselves, in metres.
    pub range: f32,
    /// How far a projectile may stray, in radians.
    pub scatter: f32,
    /// A ship with less than this share of its health flees.
    pub flees_below: f32,
}

#[derive(Clone, Debug, Default)]
pub struct KindDef {
    pub behaviour: Behaviour,
    pub fields: Vec<FieldDef>,
    /// The appearance that each entity of the kind starts with.
    pub appearance: Appearance,
    /// Seconds from death to respawn. With `None`, a player stays dead, and anything else is removed.
    pub respawn: Option<f32>,
    pub death_clip: Option<u16>,
    /// Whether the entity is placed at the height that it is given, or on the water, rather than on the ground.
    pub floats: bool,
    /// Whether a player running into it is an event.
    pub is_touchable: bool,
    /// Guns target other teams, and projectiles pass through their own team.
    pub team: Option<u16>,
    pub guns: Option<GunDef>,
    /// Whether an AI steers it, if it is a vehicle, and fires any guns that it has.
    pub is_autonomous: bool,
    pub rigid: Option<RigidDef>,
    /// A fixture stands exactly where it is put, and always has a course.
    pub is_fixture: bool,
    pub tags: Vec<String>,
    /// Half the size of a box about its origin that projectiles hit. Without one, they hit its upright cylinder.
    pub hit_box: Option<Vec3>,
    /// How long an entity that does not respawn stays after its death, if not for the default time.
    pub remains_seconds: Option<f32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Behaviour {
    pub wander: Option<Wander>,
    pub flee: Option<Flee>,
    pub goal: Option<AiGoal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Kind(u16),
    One(Handle),
}

#[derive(Clone, Debug, PartialEq)]
pub enum AiGoal {
    /// Keeps about `distance` from the nearest target that is `within` its sight.
    Follow {
        target: Target,
        within: f32,
        distance: f32,
    },
    /// Goes round the stops for ever, resting `pause` seconds at each.
    Patrol {
        stops: Arc<[DVec3]>,
        pause: f32,
        run: bool,
    },
    WalkTo {
        to: DVec3,
        run: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct AreaDef {
    /// The name may be empty for a portal.
    pub name: String,
    pub region: Region,
    /// Its bottom and top, which may be infinite.
    pub heights: [f64; 2],
    pub portal: Option<Portal>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    pub map: String,
    /// The area of that map in which the player arrives. Without one, they arrive at the map's start.
    pub arrive: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ActionDef {
    pub name: String,
    /// The fewest seconds between two uses of the action by one player.
    pub cooldown: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wander {
    /// Seconds between choices of direction.
    pub every: f32,
    /// The share of that time spent standing.
    pub rest: f32,
    /// An entity further than this from its home region chooses only directions that lead back.
    pub range: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flee {
    pub from: Target,
    pub within: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldDef {
    pub name: String,
    pub default: FieldValue,
    pub audience: Audience,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpawnDef {
    pub kind: u16,
    pub count: usize,
    pub name: String,
    pub tags: Vec<String>,
    pub region: Region,
    pub goal: Option<AiGoal>,
}

/// Where something appears: anywhere within `radius` of a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Region {
    pub centre: DVec2,
    /// Without a height, the entity appears on the ground.
    pub height: Option<f64>,
    pub size: Vec2,
    /// The yaw of the rectangle itself.
    pub turn: Angle,
    pub radius: f32,
    /// Without a yaw, the entity faces a random way.
    pub yaw: Option<Angle>,
}
