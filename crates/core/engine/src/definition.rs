//! What a map is made from. These are plain data, already checked by whoever builds them.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3};
use holm_protocol::{Appearance, FieldValue, KindData, Level, Piece};
use holm_sim::Angle;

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
    pub areas: Vec<AreaDef>,
    pub actions: Vec<ActionDef>,
    /// Whatever falls below this height goes back to where it started.
    pub floor: f64,
    /// The furthest that a client may see, in metres.
    pub view_distance: f32,
    /// The most records of entities that a client is sent, in bytes a second.
    pub bandwidth: u32,
    pub max_players: usize,
    pub locations: Arc<[LocationDef]>,
    pub day: Day,
}

impl MapDef {
    pub(crate) fn kind(&self, kind: u16) -> &KindDef {
        &self.kinds[usize::from(kind)]
    }

    /// What clients know of a kind too.
    pub(crate) fn shared_kind(&self, kind: u16) -> &KindData {
        &self.level.kinds[usize::from(kind)]
    }
}

/// A part of a map whose colliders and entities exist only while a player is near.
pub struct LocationDef {
    pub centre: DVec2,
    pub radius: f32,
    pub pieces: Vec<Piece>,
    pub spawns: Vec<SpawnDef>,
}

impl LocationDef {
    /// Beyond the view distance: it is loaded this much sooner, and freed twice as much later.
    pub const MARGIN_METRES: f32 = 60.0;
}

/// The time of day is a function of the tick, so clients need no news of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Day {
    /// Infinite where the sun stands still.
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
    /// How far they fire by themselves, in metres.
    pub range: f32,
    /// How far a projectile may stray, in radians.
    pub scatter: f32,
    /// A ship with less than this share of its health runs.
    pub flees_below: f32,
}

#[derive(Clone, Debug, Default)]
pub struct KindDef {
    pub behaviour: Behaviour,
    pub fields: Vec<FieldDef>,
    /// How each starts out.
    pub appearance: Appearance,
    /// Seconds from death to a new life. Without them a player stays dead, and anything else is removed.
    pub respawn: Option<f32>,
    pub death_clip: Option<u16>,
    /// It is put at the height that it is given, or on the water, rather than on the ground.
    pub floats: bool,
    /// Whether a player running into it is an event.
    pub is_touchable: bool,
    /// Guns seek out other teams, and projectiles pass through their own.
    pub team: Option<u16>,
    pub guns: Option<GunDef>,
    /// Whether an AI steers it, if it is a vehicle, and fires any guns that it has.
    pub is_autonomous: bool,
    /// The size of the box that it tumbles as.
    pub rigid_box: Option<Vec3>,
    /// Half the size of a box about its origin that projectiles hit. Without one, they hit its upright cylinder.
    pub hit_box: Option<Vec3>,
    /// How long it stays after a death that it does not respawn from, if that is not the usual time.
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
    /// Empty for a portal that needs none.
    pub name: String,
    pub region: Region,
    /// Its bottom and top, which may be infinite.
    pub heights: [f64; 2],
    pub portal: Option<Portal>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    pub map: String,
    /// The name of an area there. Without one, its start.
    pub arrive: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ActionDef {
    pub name: String,
    /// The fewest seconds between two of one player's.
    pub cooldown: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wander {
    /// Seconds between choices of direction.
    pub every: f32,
    /// The share of that time spent standing.
    pub rest: f32,
    /// Further than this from its region, it chooses among the directions that lead back.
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

#[derive(Clone, Debug)]
pub struct SpawnDef {
    pub kind: u16,
    pub count: usize,
    pub name: String,
    pub region: Region,
    pub goal: Option<AiGoal>,
}

/// Where something appears: anywhere within `radius` of a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Region {
    pub centre: DVec2,
    /// Without a height, it appears on the ground.
    pub height: Option<f64>,
    pub size: Vec2,
    /// The yaw of the rectangle itself.
    pub turn: Angle,
    pub radius: f32,
    /// Without a heading, it faces any way.
    pub yaw: Option<Angle>,
}
