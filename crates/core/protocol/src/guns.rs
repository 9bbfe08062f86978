//! Where guns can point and where their shots leave from, on which the server and a gunner's client must agree.

use glam::Vec3;
use holm_sim::Angle;
use serde::{Deserialize, Serialize};

const QUARTER_TURN: Angle = Angle(1 << 14);

/// Angles and places are in the space of the entity that has the guns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GunData {
    pub mount: Mount,
    /// The count of projectiles in a volley.
    pub projectiles: u8,
    pub speed: f32,
    pub reload: f32,
    /// How far the guns turn either way, in radians.
    pub arc: f32,
    /// The lowest and the highest elevation of the guns, in radians.
    pub elevation: [f32; 2],
    /// The muzzles are this high, this far out from the middle, and this far apart.
    pub height: f32,
    pub offset: f32,
    pub spacing: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mount {
    /// One battery faces ahead, and takes time to turn.
    Turret,
    /// A battery faces to each side, and each is loaded on its own.
    Broadside,
}

impl GunData {
    /// The heading and elevation nearest to these at which the guns can point.
    pub fn clamp_aim(&self, yaw: Angle, elevation: f32) -> (Angle, f32) {
        let middle = match self.mount {
            Mount::Turret => Angle(0),
            Mount::Broadside if yaw.radians() >= 0.0 => QUARTER_TURN,
            Mount::Broadside => Angle(0).minus(QUARTER_TURN),
        };
        let turn = Angle::from_radians(yaw.minus(middle).radians().clamp(-self.arc, self.arc));
        (middle.plus(turn), elevation.clamp(self.elevation[0], self.elevation[1]))
    }

    /// Which battery points this way: 0 for a broadside to -X, and 1 for any other.
    pub fn battery(&self, yaw: Angle) -> usize {
        usize::from(self.mount == Mount::Turret || yaw.radians() >= 0.0)
    }

    /// Where the projectile with this index leaves from, or without one the middle of the volley.
    pub fn muzzle(&self, yaw: Angle, index: Option<u8>) -> Vec3 {
        let along =
            index.map_or(0.0, |index| (f32::from(index) - f32::from(self.projectiles - 1) / 2.0) * self.spacing);
        match self.mount {
            Mount::Turret => yaw.turn(Vec3::new(along, self.height, self.offset)),
            Mount::Broadside => Vec3::new(self.offset.copysign(yaw.radians()), self.height, along),
        }
    }
}
