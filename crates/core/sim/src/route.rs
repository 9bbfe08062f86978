use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Placement;

/// The circuit of a moving platform. Its position is a function of time alone, so clients need no updates of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// The stops are relative to the collider's own position. After the last, the platform goes to the first.
    pub stops: Vec<Vec3>,
    pub speed: f32,
    /// Seconds at each stop.
    pub pause: f32,
    /// Radians a second, about Y.
    pub spin: f32,
    pub swing: Option<Swing>,
}

/// A pendulum's motion along the platform's own X.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swing {
    /// In radians, either way.
    pub angle: f32,
    pub length: f32,
    /// The time there and back.
    pub seconds: f32,
    pub tilts: bool,
}

impl Route {
    pub fn carry(&self, start: Placement, seconds: f64) -> Placement {
        let turned = (seconds * f64::from(self.spin) % std::f64::consts::TAU) as f32;
        let position = start.position + self.offset(seconds).as_dvec3();
        let mut carried = Placement { position, rotation: Quat::from_rotation_y(turned) * start.rotation, ..start };
        if let Some(swing) = self.swing {
            let phase = (seconds / f64::from(swing.seconds)).fract() as f32 * std::f32::consts::TAU;
            let tilt = Quat::from_rotation_z(swing.angle * libm::sinf(phase));
            carried.position += (carried.rotation * (Vec3::Y - tilt * Vec3::Y) * swing.length).as_dvec3();
            if swing.tilts {
                carried.rotation *= tilt;
            }
        }
        carried
    }

    /// The lowest and highest corners of the box that its origin stays in, relative to where it starts.
    pub(crate) fn bounds(&self) -> [DVec3; 2] {
        let stops = self.stops.iter().map(|stop| stop.as_dvec3());
        let swung = self.swing.map_or(0.0, |swing| f64::from(swing.length * swing.angle.abs().min(2.0)));
        [stops.clone().fold(DVec3::ZERO, DVec3::min) - swung, stops.fold(DVec3::ZERO, DVec3::max) + swung]
    }

    fn offset(&self, seconds: f64) -> Vec3 {
        let legs = || self.stops.iter().zip(self.stops.iter().cycle().skip(1));
        let travel = |from: Vec3, to: Vec3| from.distance(to) / self.speed;
        let round: f32 = legs().map(|(from, to)| self.pause + travel(*from, *to)).sum();
        let mut left = (seconds % f64::from(round)) as f32;
        for (from, to) in legs() {
            let travel = travel(*from, *to);
            if left < self.pause + travel && travel > 0.0 {
                let share = ((left - self.pause) / travel).max(0.0);
                // The platform eases in and out, or each stop would jolt the riders' cameras.
                return from.lerp(*to, share * share * (3.0 - 2.0 * share));
            }
            left -= self.pause + travel;
        }
        self.stops.first().copied().unwrap_or_default()
    }
}
