//! What to draw of an entity at one moment.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec3, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use holm_protocol::{EntityId, KindData};
use holm_sim::{Angle, Drive, Mode, Orientation};

/// Below this share of the walking speed, an entity stands.
const STANDING: f32 = 0.04;
/// Above this multiple of the walking speed, an entity runs.
const RUNNING: f32 = 1.15;
/// Legs that move slower than this look frozen.
const SLOWEST_RATE: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Idle,
    Walk,
    Run,
    Jump,
    Fall,
}

impl Gait {
    pub const ALL: [Self; 5] = [Self::Idle, Self::Walk, Self::Run, Self::Jump, Self::Fall];
}

/// Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub id: EntityId,
    pub kind: u16,
    /// The server tick that it shows, with its fraction.
    pub tick: f64,
    pub position: DVec3,
    pub velocity: Vec3,
    pub is_airborne: bool,
    /// The carrier that the entity rides. `velocity` is relative to that carrier.
    pub carrier: Option<EntityId>,
    pub(crate) is_aboard: bool,
    pub yaw: f32,
    /// Its pitch and roll.
    pub tilt: Vec2,
    /// The yaw and pitch at which the head looks or the turret points, relative to the body.
    pub aim: Vec2,
    pub drive: Drive,
    /// Whether its angles are exact and smooth, where those of keys are coarse.
    pub is_exact: bool,
}

impl Figure {
    /// Converts the figure from its carrier's space to the world's.
    pub(crate) fn on(self, carrier: &Self) -> Self {
        let parent = carrier.orientation();
        let Orientation { yaw, pitch, roll } = parent.compose(self.orientation());
        Self {
            position: carrier.position + parent.rotate(self.position.as_vec3()).as_dvec3(),
            velocity: parent.rotate(self.velocity),
            yaw: yaw.radians(),
            tilt: Vec2::new(pitch.radians(), roll.radians()),
            carrier: Some(carrier.id),
            ..self
        }
    }

    pub(crate) fn set_rotation(&mut self, rotation: Quat) {
        let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
        (self.yaw, self.tilt, self.is_exact) = (yaw, Vec2::new(pitch, roll), true);
    }

    pub fn orientation(&self) -> Orientation {
        let [yaw, pitch, roll] = [self.yaw, self.tilt.x, self.tilt.y].map(Angle::from_radians);
        Orientation { yaw, pitch, roll }
    }

    /// The clip to play, its rate, and how far to turn the legs from `yaw` so that they point the way it moves.
    /// Backing up plays the clip in reverse, and on a ladder it follows the climb.
    pub fn stride(&self, kind: &KindData) -> (Gait, f32, f32) {
        let (speed, walking) = (self.velocity.xz().length(), kind.movement.speed.forward.max(0.01));
        if self.is_airborne {
            return (if self.velocity.y > 0.0 { Gait::Jump } else { Gait::Fall }, 1.0, 0.0);
        }
        if self.drive.throttle > 0.0 && kind.movement.mode == Mode::Walk {
            return (Gait::Walk, kind.walk_rate * self.velocity.y / walking, 0.0);
        }
        if speed < walking * STANDING {
            return (Gait::Idle, 1.0, 0.0);
        }
        let (gait, rate) = if speed > walking * RUNNING {
            (Gait::Run, kind.run_rate * speed / (walking * kind.movement.run))
        } else {
            (Gait::Walk, kind.walk_rate * speed / walking)
        };
        let (rate, drift) = (rate.max(SLOWEST_RATE), turn(self.yaw, libm::atan2f(self.velocity.x, self.velocity.z)));
        if drift.abs() < FRAC_PI_2 * 1.2 { (gait, rate, drift) } else { (gait, -rate, turn(PI, drift)) }
    }
}

/// The shorter way round from one angle to another.
pub(crate) fn turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// Interpolates a pair of angles by `share`, each the shorter way round.
pub(crate) fn blend_angles(from: Vec2, to: Vec2, share: f32) -> Vec2 {
    from + Vec2::new(turn(from.x, to.x), turn(from.y, to.y)) * share
}

/// Converts two angles from 256ths of a turn to radians.
pub(crate) fn coarse_radians(angles: [i8; 2]) -> Vec2 {
    angles.map(|angle| Angle::from_coarse(angle).radians()).into()
}
