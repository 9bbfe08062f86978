//! What a map is made from. These are plain data, already checked by whoever builds them.

use std::sync::Arc;

use glam::{DVec2, Vec2};
use holm_protocol::{FieldValue, Level};
use holm_sim::Angle;

pub struct MapDef {
    pub level: Arc<Level>,
    /// In the same order as the level's kinds.
    pub kinds: Vec<KindDef>,
    pub player_kind: u16,
    pub start: Region,
    pub spawns: Vec<SpawnDef>,
    /// Whatever falls below this height goes back to where it started.
    pub floor: f64,
    /// The furthest that a client may see, in metres.
    pub view_distance: f32,
    /// The most entity news that a client is sent, in bytes a second.
    pub bandwidth: u32,
    pub max_players: usize,
}

#[derive(Clone, Debug, Default)]
pub struct KindDef {
    pub wander: Option<Wander>,
    pub flee: Option<Flee>,
    pub fields: Vec<FieldDef>,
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
    pub from: u16,
    pub within: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldDef {
    pub name: String,
    pub default: FieldValue,
    pub audience: Audience,
}

/// Who is told of an entity or a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Everyone,
    /// The entity's party, and its owner.
    Party,
    Owner,
}

#[derive(Clone, Debug)]
pub struct SpawnDef {
    pub kind: u16,
    pub count: usize,
    pub name: String,
    pub region: Region,
}

/// Where something appears: anywhere within `radius` of a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Region {
    pub centre: DVec2,
    /// Without a height, it appears on the ground.
    pub height: Option<f64>,
    pub size: Vec2,
    pub radius: f32,
    /// Without a heading, it faces any way.
    pub yaw: Option<Angle>,
}
