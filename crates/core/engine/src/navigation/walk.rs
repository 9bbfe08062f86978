//! Follows a way to a goal, and finds another when the goal moves or the way is blocked.

use glam::{DVec3, Vec3Swizzles};
use holm_sim::{Body, Movement, Space, Support};

use super::{Navigator, Way};

/// How near a corner counts as having reached it, and how near the goal as having arrived.
const CORNER_METRES: f64 = 0.25;
const ARRIVAL_METRES: f64 = 1.0;
/// After this long without getting nearer to the next corner, the walker hops and looks for another path.
const STUCK_SECONDS: f32 = 1.0;
const MOST_SETBACKS: u8 = 3;
/// While solid things keep changing, a path is planned again at most this often.
const REPLANNING_SECONDS: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    /// `throttle` is below 1 when the walker must brake for the goal.
    Towards {
        corner: DVec3,
        throttle: f32,
    },
    /// The way is still being found.
    Wait,
    Hop,
    Done {
        has_arrived: bool,
    },
}

#[derive(Default)]
pub struct Walk {
    /// The corners are in reverse order, so the next one is last.
    corners: Way,
    planned_for: Option<DVec3>,
    /// The distance to the goal when the path was last planned, and the least distance to the next corner so far.
    goal_metres: f64,
    corner_metres: f64,
    stuck_seconds: f32,
    setbacks: u8,
    was_swimming: bool,
    /// The navigator's revision when the path was planned, and the time since.
    revision: u32,
    planned_seconds: f32,
}

impl Walk {
    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.corners.iter().rev().copied()
    }

    /// Returns what to do in this step. Without a navigator, the body flies straight to the goal.
    pub fn stride(
        &mut self,
        navigator: Option<(&mut Navigator, &Space)>,
        (body, movement): (&Body, &Movement),
        goal: DVec3,
        seconds: f32,
    ) -> Stride {
        let Some((navigator, space)) = navigator else {
            self.corners = vec![goal];
            let is_there = body.position.distance(goal) < 1e-3;
            return if is_there {
                Stride::Done { has_arrived: true }
            } else {
                Stride::Towards { corner: goal, throttle: 1.0 }
            };
        };
        let distance = |point: DVec3| point.xz().distance(body.position.xz());
        if std::mem::replace(&mut self.was_swimming, body.support == Support::Water) && !self.was_swimming {
            self.planned_for = None;
        }
        self.planned_seconds += seconds;
        let is_outdated = self.revision != navigator.revision && self.planned_seconds > REPLANNING_SECONDS;
        let has_moved = self.planned_for.is_none_or(|planned| planned.distance(goal) > 0.5 + 0.1 * distance(goal));
        // On a ladder or in mid-air there is no mesh to plan from.
        let is_between = !self.corners.is_empty() && matches!(body.support, Support::Aloft | Support::Air);
        if (has_moved || is_outdated) && !is_between {
            match navigator.find(space, movement, body.position, goal) {
                Some(way) => {
                    (self.corners, self.planned_for) = (way.into_iter().rev().collect(), Some(goal));
                    (self.goal_metres, self.corner_metres) = (distance(goal), f64::MAX);
                    (self.revision, self.planned_seconds) = (navigator.revision, 0.0);
                }
                None if self.corners.is_empty() => return Stride::Wait,
                None => {}
            }
        }
        let speed = body.velocity.xz().length();
        let reach = CORNER_METRES.max(f64::from(speed * seconds));
        while self.corners.pop_if(|corner| distance(*corner) < reach).is_some() {
            self.corner_metres = f64::MAX;
        }
        let Some(&corner) = self.corners.last() else {
            if body.support == Support::Air && body.velocity.y < 0.0 && body.position.y > goal.y + 1.0 {
                return Stride::Wait;
            }
            let is_level = (goal.y - body.position.y).abs() < f64::from(movement.height.max(1.5));
            let has_arrived = distance(goal) < ARRIVAL_METRES + f64::from(movement.radius) && is_level;
            if has_arrived || distance(goal) > self.goal_metres - ARRIVAL_METRES {
                return Stride::Done { has_arrived };
            }
            // The path was only one stretch of a longer route, so the next stretch must be planned.
            self.planned_for = None;
            return Stride::Wait;
        };

        if distance(corner) < self.corner_metres - 0.05 || (body.support == Support::Aloft && body.velocity.y > 0.0) {
            (self.corner_metres, self.stuck_seconds) = (distance(corner), 0.0);
        }
        self.stuck_seconds += seconds;
        if self.stuck_seconds > STUCK_SECONDS {
            *self = Self { setbacks: self.setbacks + 1, ..Self::default() };
            return if self.setbacks > MOST_SETBACKS { Stride::Done { has_arrived: false } } else { Stride::Hop };
        }
        let stoppable = (movement.friction * distance(corner) as f32).sqrt();
        let top = movement.speed.forward
            * if body.walk_state().is_some_and(|state| state.is_running) { movement.run } else { 1.0 };
        Stride::Towards {
            corner,
            throttle: if self.corners.len() == 1 { (stoppable / top).clamp(0.3, 1.0) } else { 1.0 },
        }
    }
}
