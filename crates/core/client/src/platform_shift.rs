//! Keeps other players' feet on moving platforms.
//!
//! A platform is drawn at the predicted time, since the player must be able to step onto it, but others are drawn in the
//! past. So a rider is moved on by as much as its platform has moved since.

use glam::{DVec3, Vec3};
use holm_protocol::Level;
use holm_sim::Stepper;

/// A platform further than this below a figure does not carry it.
const REACH_METRES: f32 = 3.0;
const EASING_PER_TICK: f64 = 0.15;

/// How far to move a figure, which eases as it steps on and off.
#[derive(Default)]
pub(crate) struct PlatformShift(DVec3);

impl PlatformShift {
    pub(crate) fn is_shifted(&self) -> bool {
        self.0 != DVec3::ZERO
    }

    /// `ticks` are the figure's and the platforms'; `elapsed` is in ticks since the last call.
    pub(crate) fn update(
        &mut self,
        level: &Level,
        stepper: &mut Stepper,
        feet: DVec3,
        ticks: [f64; 2],
        elapsed: f64,
    ) -> DVec3 {
        let [then, now] = ticks.map(|tick| level.seconds_at(tick));
        stepper.set_time(then);
        let below = stepper.cast_ray(&level.space, feet + DVec3::Y * 0.3, Vec3::NEG_Y, REACH_METRES);
        let platform = below.and_then(|hit| level.space.collider(hit.collider?)).filter(|it| it.motion.is_some());
        let wanted = platform
            .map_or(DVec3::ZERO, |it| it.placement_at(now).to_world(it.placement_at(then).to_local(feet)) - feet);
        self.0 += (wanted - self.0).clamp_length_max(elapsed * EASING_PER_TICK);
        self.0
    }
}
