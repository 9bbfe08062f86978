//! Drives a wheeled vehicle straight to a point, with the controls that a player has.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Vec3Swizzles};
use holm_sim::{Angle, Body, Controls, Mode, Movement};

/// A vehicle that has made no headway for this long backs away, for this long.
const STUCK_SECONDS: f32 = 0.8;
const REVERSING_SECONDS: f32 = 1.1;
const HEADWAY_SPEED: f32 = 1.0;
const SLOWEST_TURN_SPEED: f32 = 5.0;
/// The share of its top speed that it gives up for a right angle.
const CORNER_CAUTION: f32 = 0.45;

#[derive(Default)]
pub struct Driver {
    stuck_seconds: f32,
    reversing_seconds: f32,
}

impl Driver {
    /// `then` is where it goes after the goal. With the goal itself, it slows to stop there.
    pub fn steer(
        &mut self,
        (body, movement): (&Body, &Movement),
        goal: DVec3,
        then: Option<DVec3>,
        seconds: f32,
    ) -> Controls {
        let Mode::Wheels(chassis) = movement.mode else { return Controls::default() };
        let (way, top) = ((goal - body.position).as_vec3(), movement.speed.forward);
        let (bearing, distance) = (Angle::facing(way.x, way.z), way.xz().length());
        let (error, speed) = (bearing.minus(body.yaw()).radians(), body.velocity.dot(body.yaw().axes().0));

        let at_goal = then.map_or(top, |then| {
            let onwards = (then - goal).as_vec3();
            let corner = Angle::facing(onwards.x, onwards.z).minus(bearing).radians().abs() / FRAC_PI_2;
            if then == goal { 0.0 } else { top * (1.0 - CORNER_CAUTION * corner).max(0.25) }
        });
        // Any faster, and its tightest circle would go round the goal.
        let to_turn = chassis.turn * distance / (2.0 * libm::sinf(error.abs().min(FRAC_PI_2))).max(0.01);
        let wanted = (at_goal * at_goal + chassis.brake * distance).sqrt().min((to_turn * 0.8).max(SLOWEST_TURN_SPEED));

        let is_stuck = speed.abs() < HEADWAY_SPEED.min(top / 4.0) && !body.is_held && !movement.flies;
        self.stuck_seconds = if is_stuck { self.stuck_seconds + seconds } else { 0.0 };
        self.reversing_seconds -= seconds;
        let is_inside_circle = !movement.flies
            && to_turn < SLOWEST_TURN_SPEED * 0.8
            && error.abs() > 1.0
            && speed < SLOWEST_TURN_SPEED + 1.0;
        if (self.stuck_seconds > STUCK_SECONDS || is_inside_circle) && self.reversing_seconds < -STUCK_SECONDS {
            (self.stuck_seconds, self.reversing_seconds) = (0.0, REVERSING_SECONDS);
        }
        let steering = -(error * 3.0 - body.controller.yaw_rate() * 0.25);
        let throttle = if wanted >= top { 1.0 } else { wanted / top + (wanted - speed) };
        let [forward, right] =
            if self.reversing_seconds > 0.0 { [-1.0, -steering.signum()] } else { [throttle, steering] };
        let lift = if movement.flies { way.y / 3.0 } else { 0.0 };
        let [forward, right, lift] =
            [forward, right, lift].map(|axis| (axis.clamp(-1.0, 1.0) * f32::from(Controls::FULL)) as i8);
        // With no control held, a vehicle that has no driver would brake, or land.
        Controls { forward, right, lift, run: true, ..Controls::default() }
    }
}
