//! The flight of a projectile, which has no drag.

use glam::{Vec3, Vec3Swizzles};

use crate::Angle;

pub const GRAVITY: f32 = 9.8;
pub const MOST_FLIGHT_SECONDS: f32 = 9.0;
/// The aim at a moving target is refined until it is this accurate, or for at most `MOST_ROUNDS` rounds.
const CLOSE_METRES: f32 = 0.1;
const MOST_ROUNDS: usize = 16;

/// Returns a projectile's position `seconds` after its launch, relative to the launch point.
pub fn offset(velocity: Vec3, seconds: f32) -> Vec3 {
    (velocity - Vec3::Y * (GRAVITY * seconds / 2.0)) * seconds
}

pub fn velocity(speed: f32, yaw: Angle, elevation: f32) -> Vec3 {
    let (up, flat) = libm::sincosf(elevation);
    (yaw.axes().0 * flat).with_y(up) * speed
}

/// The heading, elevation and seconds of the low shot that meets a target which is at `apart` and keeps its `course`.
pub fn solve(speed: f32, apart: Vec3, course: Vec3) -> Option<(Angle, f32, f32)> {
    let mut seconds = apart.length() / speed;
    for _ in 0..MOST_ROUNDS {
        let goal = apart + course * seconds;
        let (flat, square) = (goal.xz().length().max(0.01), speed * speed);
        let room = square * square - GRAVITY * (GRAVITY * flat * flat + 2.0 * goal.y * square);
        let elevation = libm::atanf((square - Some(room).filter(|room| *room >= 0.0)?.sqrt()) / (GRAVITY * flat));
        let guessed = std::mem::replace(&mut seconds, flat / (speed * libm::cosf(elevation)));
        if (seconds - guessed).abs() * course.length() < CLOSE_METRES {
            return (seconds <= MOST_FLIGHT_SECONDS).then(|| (Angle::facing(goal.x, goal.z), elevation, seconds));
        }
    }
    None
}
