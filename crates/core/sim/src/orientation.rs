use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Angle;

/// Which way a body is turned: about Y, then about its own X, then about its own Z.
///
/// Angles are used rather than a quaternion because nearly every body is level. Its orientation is then one exact number,
/// which costs nothing to set in a step and one byte to send.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orientation {
    pub yaw: Angle,
    pub pitch: Angle,
    pub roll: Angle,
}

impl Orientation {
    pub const fn level(yaw: Angle) -> Self {
        Self { yaw, pitch: Angle(0), roll: Angle(0) }
    }

    pub fn from_quat(rotation: Quat) -> Self {
        let [yaw, pitch, roll] = <[f32; 3]>::from(rotation.to_euler(EulerRot::YXZ)).map(Angle::from_radians);
        Self { yaw, pitch, roll }
    }

    pub fn to_quat(self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw.radians(), self.pitch.radians(), self.roll.radians())
    }

    pub fn is_level(self) -> bool {
        self == Self::level(self.yaw)
    }

    /// Takes a vector from the body's own space to its parent's.
    pub fn rotate(self, local: Vec3) -> Vec3 {
        if self.is_level() { self.yaw.turn(local) } else { self.to_quat() * local }
    }

    /// Takes a vector from its parent's space to the body's own.
    pub fn unrotate(self, vector: Vec3) -> Vec3 {
        if self.is_level() { Angle(0).minus(self.yaw).turn(vector) } else { self.to_quat().inverse() * vector }
    }

    /// The orientation in the parent's space of something that has `local` in this one's.
    pub fn compose(self, local: Self) -> Self {
        if self.is_level() {
            Self { yaw: self.yaw.plus(local.yaw), ..local }
        } else {
            Self::from_quat(self.to_quat() * local.to_quat())
        }
    }
}
