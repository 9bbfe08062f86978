use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// An angle in 65,536ths of a turn. As a heading, zero faces +Z and a quarter turn faces +X.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Angle(pub u16);

impl Angle {
    const STEPS: f32 = 65_536.0;

    pub fn from_radians(radians: f32) -> Self {
        Self(libm::roundf(radians / TAU * Self::STEPS) as i64 as u16)
    }

    pub fn facing(x: f32, z: f32) -> Self {
        Self::from_radians(libm::atan2f(x, z))
    }

    /// From -π to π.
    pub fn radians(self) -> f32 {
        f32::from(self.0 as i16) * (TAU / Self::STEPS)
    }

    /// In 256ths of a turn, which is how viewers are told of angles.
    pub fn coarse(self) -> i8 {
        (self.0.wrapping_add(128) >> 8) as i8
    }

    pub fn from_coarse(angle: i8) -> Self {
        Self((angle as u16) << 8)
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// The turn from `other` to this.
    pub fn minus(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }

    /// Takes a vector from the space of something that has this heading to the world's.
    pub fn turn(self, local: Vec3) -> Vec3 {
        let (ahead, right) = self.axes();
        (ahead * local.z - right * local.x).with_y(local.y)
    }

    /// The unit vectors ahead and to the right.
    pub fn axes(self) -> (Vec3, Vec3) {
        let (sin, cos) = libm::sincosf(self.radians());
        (Vec3::new(sin, 0.0, cos), Vec3::new(-cos, 0.0, sin))
    }
}

/// What a player or an AI asks of a body. Each controller reads its own input from these.
/// Every value is valid, so none needs checking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    /// The stick: ±127 is all the way.
    pub forward: i8,
    pub right: i8,
    pub yaw: Angle,
    pub run: bool,
    /// Counts presses, so that a press and a release that arrive together still make a jump.
    pub jumps: u8,
    pub dashes: u8,
    /// Where the head looks, in 256ths of a turn from `yaw`; positive pitch is up.
    pub head_yaw: i8,
    pub head_pitch: i8,
    /// Climbs or sinks in flight, and above zero makes a vehicle drift.
    pub lift: i8,
}

impl Controls {
    pub const FULL: i8 = i8::MAX;

    /// Forward and right, where 1 is all the way.
    pub(crate) fn stick(&self) -> Vec2 {
        Vec2::new(f32::from(self.forward), f32::from(self.right)) / f32::from(Self::FULL)
    }

    pub(crate) fn lift(&self) -> f32 {
        f32::from(self.lift) / f32::from(Self::FULL)
    }

    pub fn released(self) -> Self {
        Self { forward: 0, right: 0, lift: 0, run: false, ..self }
    }
}
