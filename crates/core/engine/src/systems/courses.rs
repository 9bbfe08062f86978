//! Moves the entities that follow a course: fixtures, and anything else for as long as it glides.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_sim::{Body, Course, Orientation, degrees_of};

use super::players::Players;
use crate::Handle;
use crate::state::MapState;

/// A glide waits for the players who are this near to its way.
const CONCERN_METRES: f32 = 15.0;
/// How long it waits for a client that has not said how far ahead it runs, and for any client at most.
const USUAL_DELAY_SECONDS: f32 = 0.25;
const LONGEST_DELAY_SECONDS: f32 = 0.5;

#[derive(Default)]
pub(crate) struct Courses {
    moving: BTreeSet<Handle>,
}

impl Courses {
    /// Gives an entity a course and puts it there, or takes its course away.
    pub(crate) fn set(&mut self, state: &mut MapState, handle: Handle, course: Option<Course>) {
        if course.as_ref().is_some_and(|course| !course.is_still()) {
            self.moving.insert(handle);
        } else {
            self.moving.remove(&handle);
        }
        state.entities.change_appearance(handle, |appearance| appearance.course = course.map(Box::new));
        follow(state, handle);
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        self.moving.remove(&handle);
    }

    /// Returns the entities that have come to rest in this tick.
    pub(crate) fn step(&mut self, state: &mut MapState) -> Vec<Handle> {
        let (tick, mut at_rest) = (state.tick.0, Vec::new());
        self.moving.retain(|&handle| {
            let course = state.entities.get(handle).and_then(|it| it.attributes.appearance.course.as_deref());
            let Some(course) = course else { return false };
            let mut is_still = false;
            if course.position.has_ended(tick) || course.rotation.has_ended(tick) {
                state.entities.change_appearance(handle, |appearance| {
                    let Some(course) = &mut appearance.course else { return };
                    course.position.settle(tick);
                    course.rotation.settle(tick);
                    is_still = course.is_still();
                });
            }
            follow(state, handle);
            state.moved.push(handle);
            if is_still {
                at_rest.push(handle);
            }
            !is_still
        });
        at_rest
    }
}

/// The course that keeps a body as it is.
pub(crate) fn resting_course(body: &Body) -> Course {
    Course::at_rest(body.position, degrees_of(body.orientation.to_quat()))
}

/// Returns the ticks that must pass before the pages of the players near a box can know of a change that is made now.
pub(crate) fn delay_for(state: &MapState, players: &Players, [low, high]: [DVec3; 2]) -> u32 {
    let (level, radius) = (&state.def.level, (high - low).xz().length() as f32 / 2.0 + CONCERN_METRES);
    let near = state.entities.slots_near(low.midpoint(high).xz().as_vec2(), radius, true);
    let delays = near.filter_map(|slot| players.get(state.entities.in_slot(slot)?.handle)).map(|it| it.delay_ticks);
    let longest = delays.map(|ticks| ticks.map_or(level.ticks(USUAL_DELAY_SECONDS), i32::from)).max();
    longest.unwrap_or(0).min(level.ticks(LONGEST_DELAY_SECONDS)) as u32
}

/// Puts an entity's body where its course has it in this tick.
fn follow(state: &mut MapState, handle: Handle) {
    let (tick, tick_rate) = (f64::from(state.tick.0), state.def.level.tick_rate);
    let Some(entity) = state.entities.get_mut(handle) else { return };
    let Some(course) = entity.attributes.appearance.course.as_deref() else { return };
    let now = course.at(tick, tick_rate);
    let moved = if course.is_still() {
        Vec3::ZERO
    } else {
        (now.position - course.at(tick - 1.0, tick_rate).position).as_vec3()
    };
    (entity.body.position, entity.body.velocity) = (now.position, moved * f32::from(tick_rate));
    entity.body.orientation = Orientation::from_quat(now.rotation);
    state.entities.relocate(handle);
}
