//! The requests by which a script sets things moving: glides, launches and joints.

use glam::{DVec3, Vec3};
use holm_engine::{Flight, GlideTarget, Handle, Joint, JointEnd, JointKind, Map, Refusal};
use serde::Deserialize;

use crate::natives::{Refused, handle};

/// In metres a second.
const FASTEST_LAUNCH: f32 = 2000.0;

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Glide {
    entity: f64,
    /// A position, or degrees if it `is_turn`.
    #[ts(type = "Point")]
    to: DVec3,
    is_turn: bool,
    seconds: f32,
    ease: bool,
}

#[derive(Deserialize, ts_rs::TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Launch {
    kind: u16,
    #[ts(type = "Point")]
    from: DVec3,
    #[ts(type = "Point")]
    velocity: Vec3,
    gravity: f32,
    seconds: f32,
    damage: f32,
    by: Option<f64>,
}

/// A hinge's limits and speed are in degrees.
#[derive(Deserialize, ts_rs::TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct Join {
    entity: f64,
    /// The other end is this entity, or else the place.
    other: Option<f64>,
    #[ts(type = "Point")]
    place: DVec3,
    kind: JoinKind,
    #[ts(type = "Point | undefined")]
    at: Option<DVec3>,
    #[ts(type = "Point")]
    axis: Vec3,
    limits: Option<[f32; 2]>,
    speed: Option<f32>,
    length: Option<f32>,
    stiffness: Option<f32>,
    damping: Option<f32>,
}

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
enum JoinKind {
    Hinge,
    Slider,
    Rope,
    Spring,
}

impl Glide {
    /// Returns the ticks until it arrives.
    pub(crate) fn start(self, map: &mut Map) -> Result<u32, Refusal> {
        let target = if self.is_turn { GlideTarget::Rotation(self.to) } else { GlideTarget::Position(self.to) };
        map.mover(handle(self.entity))?.glide(target, self.seconds, self.ease)
    }
}

impl Launch {
    pub(crate) fn start(self, map: &mut Map) -> Result<Handle, Refused> {
        let Self { kind, from, velocity, gravity, seconds, damage, by } = self;
        if velocity.length() > FASTEST_LAUNCH {
            return Err(Refused::new(format!("nothing can be launched faster than {FASTEST_LAUNCH} m/s")));
        }
        Ok(map.launch(kind, &Flight { from, velocity, gravity, seconds, damage, by: by.map(handle) })?)
    }
}

impl Join {
    /// Returns the joint's number.
    pub(crate) fn make(self, map: &mut Map) -> Result<u32, Refused> {
        let Self { limits, speed, length, stiffness, damping, at, .. } = self;
        let axis = self.axis.try_normalize().ok_or(Refused::new("a joint's `axis` needs a direction"))?;
        let kind = match self.kind {
            JoinKind::Hinge => JointKind::Hinge {
                axis,
                limits: limits.map(|it| it.map(f32::to_radians)),
                speed: speed.map(f32::to_radians),
            },
            JoinKind::Slider => JointKind::Slider { axis, limits, speed },
            JoinKind::Rope => JointKind::Rope { length },
            JoinKind::Spring => JointKind::Spring { length, stiffness, damping },
        };
        for place in at.into_iter().chain([self.place]) {
            map.queries().check_position(place)?;
        }
        let other = self.other.map_or(JointEnd::Place(self.place), |other| JointEnd::Entity(handle(other)));
        Ok(map.mover(handle(self.entity))?.join(&Joint { other, at, kind })?)
    }
}
