//! The decisions of an AI ship. Fleeing comes before fighting, and fighting before its goal. It always steers clear of land.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_6};

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_sim::{Angle, Body, Controls, DRAUGHT, Movement};

use super::targets;
use crate::entity::Entity;
use crate::state::MapState;
use crate::systems::guns::Guns;
use crate::systems::vehicles::MOST_HALF_LENGTH;
use crate::{AiGoal, Behaviour, Event, Handle};

/// A ship chooses a course once in this many ticks.
const THINKING_TICKS: u32 = 12;
/// How far ahead a ship looks for land, in seconds at full speed.
const FORESIGHT_SECONDS: f32 = 4.5;
/// A ship approaches an enemy to this share of its guns' range, and then circles.
const FIGHTING_RANGE: f32 = 0.55;
const FIGHTING_SAIL: f32 = 0.7;

#[derive(Default)]
pub(super) struct ShipAi {
    pub(super) behaviour: Behaviour,
    /// The heading and the share of sail that the ship wants. With `None`, it lies still.
    course: Option<(Angle, f32)>,
    next_stop: usize,
    rest_seconds: f32,
    /// The side on which the ship last went round land. It keeps to that side, or it would dither before a wide shore.
    is_going_right: bool,
}

/// Where a ship wants to go from where it is, and with what share of its sail.
type Intent = (Vec3, f32);

impl ShipAi {
    pub(super) fn new(behaviour: Behaviour) -> Self {
        Self { behaviour, ..Self::default() }
    }

    pub(super) fn set_goal(&mut self, goal: Option<AiGoal>) {
        (self.behaviour.goal, self.next_stop, self.rest_seconds) = (goal, 0, 0.0);
    }

    pub(super) fn step(&mut self, state: &mut MapState, handle: Handle, guns: &Guns) {
        if state.entities.get(handle).is_none_or(|ship| !ship.attributes.is_autonomous) {
            return;
        }
        if state.is_turn_of(handle, THINKING_TICKS) {
            self.course = self.choose_course(state, handle, guns.target_of(handle));
        }
        if let Some(ship) = state.entities.get_mut(handle) {
            ship.controls = self.controls(&ship.body);
        }
    }

    fn controls(&self, body: &Body) -> Controls {
        let (present_sail, spin) = (body.controller.drive().throttle, body.controller.yaw_rate());
        let (heading, sail) = self.course.unwrap_or((body.yaw(), 0.0));
        let error = if self.course.is_some() { heading.minus(body.yaw()).radians() - spin * 0.6 } else { 0.0 };
        let trim = if sail == 0.0 && present_sail > 0.0 { -1.0 } else { (sail - present_sail) * 20.0 };
        let [forward, right] =
            [trim, -error * 3.0].map(|axis| (axis.clamp(-1.0, 1.0) * f32::from(Controls::FULL)) as i8);
        Controls { forward, right, ..Controls::default() }
    }

    fn choose_course(&mut self, state: &mut MapState, handle: Handle, enemy: Option<Handle>) -> Option<(Angle, f32)> {
        let (ship, enemy) = (state.entities.get(handle)?, enemy.and_then(|enemy| state.entities.get(enemy)));
        if !state.is_watched(handle, MOST_HALF_LENGTH) && !matches!(self.behaviour.goal, Some(AiGoal::WalkTo { .. })) {
            return None;
        }
        let (body, movement, mut event) = (ship.body, ship.movement, None);
        let intent = flee(state, ship, enemy, &self.behaviour)
            .or_else(|| fight(state, ship, enemy?))
            .or_else(|| self.pursue_goal(state, ship, &mut event));
        state.events.extend(event);
        let (way, sail) = intent?;
        let heading = self.clear_of_land(state, &body, &movement, way);
        // The ship slows down for a sharp turn.
        Some((heading, if heading.minus(body.yaw()).radians().abs() > 1.0 { sail * 0.4 } else { sail }))
    }

    fn pursue_goal(&mut self, state: &MapState, ship: &Entity, event: &mut Option<Event>) -> Option<Intent> {
        let (behaviour, near) = (&mut self.behaviour, 2.0 * ship.movement.half_length());
        let (goal, near) = match *behaviour.goal.as_ref()? {
            AiGoal::WalkTo { to, .. } => (to, near),
            AiGoal::Patrol { ref stops, .. } => (*stops.get(self.next_stop % stops.len().max(1))?, near),
            AiGoal::Follow { target, within, distance } => {
                (targets::nearest(state, target, ship.handle, within)?.body.position, distance.max(near))
            }
        };
        self.rest_seconds -= state.def.level.tick_seconds() * THINKING_TICKS as f32;
        let way = towards(ship, goal);
        if way.length() > near {
            return Some((way, 1.0)).filter(|_| self.rest_seconds <= 0.0);
        }
        match behaviour.goal {
            Some(AiGoal::Patrol { pause, .. }) => (self.next_stop, self.rest_seconds) = (self.next_stop + 1, pause),
            Some(AiGoal::WalkTo { .. }) => {
                (behaviour.goal, *event) = (None, Some(Event::Stopped { entity: ship.handle, has_arrived: true }))
            }
            _ => {}
        }
        None
    }

    /// The nearest heading to `way` that has open water ahead, as far as its end.
    fn clear_of_land(&mut self, state: &mut MapState, body: &Body, movement: &Movement, way: Vec3) -> Angle {
        let (wanted, keel) = (Angle::facing(way.x, way.z), body.position.with_y(f64::from(-DRAUGHT)));
        let reach = (movement.speed.forward * FORESIGHT_SECONDS).min(way.length()) + movement.half_length();
        let mut is_clear = |heading: Angle| {
            let (ahead, right) = heading.axes();
            // The outer rays fan out from the ship's sides, to allow for the room that it needs to turn.
            [0.0, -1.0, 1.0].into_iter().all(|side| {
                let (from, direction) = (
                    keel + (right * side * movement.radius * 0.9).as_dvec3(),
                    (ahead + right * side * 0.12).normalize(),
                );
                state.stepper.cast_ray(&state.def.level.space, from, direction, reach).is_none()
            })
        };
        if is_clear(wanted) {
            self.is_going_right = body.yaw().minus(wanted).radians() < 0.0;
            return wanted;
        }
        let first = if self.is_going_right { -FRAC_PI_6 / 1.5 } else { FRAC_PI_6 / 1.5 };
        let turns = (1..=6).map(|step| first * step as f32).chain((1..=11).map(|step| -first * step as f32));
        turns.map(|turn| wanted.plus(Angle::from_radians(turn))).find(|heading| is_clear(*heading)).unwrap_or(wanted)
    }
}

fn towards(ship: &Entity, goal: DVec3) -> Vec3 {
    (goal - ship.body.position).as_vec3().with_y(0.0)
}

fn flee(state: &MapState, ship: &Entity, enemy: Option<&Entity>, behaviour: &Behaviour) -> Option<Intent> {
    let feared = behaviour.flee.and_then(|flee| targets::nearest(state, flee.from, ship.handle, flee.within));
    let limit = state.def.kind(ship.kind).guns.map_or(0.0, |guns| guns.flees_below);
    let is_beaten = ship.attributes.appearance.health.is_some_and(|health| health.left < health.most * limit);
    Some((-towards(ship, feared.or(enemy.filter(|_| is_beaten))?.body.position).normalize_or(Vec3::Z) * 1000.0, 1.0))
}

fn fight(state: &MapState, ship: &Entity, enemy: &Entity) -> Option<Intent> {
    let (way, range) = (towards(ship, enemy.body.position), state.def.kind(ship.kind).guns?.range);
    let excess = way.xz().length() / (range * FIGHTING_RANGE) - 1.0;
    if excess > 0.5 {
        return Some((way, 1.0));
    }
    // The ship turns its nearer side to the enemy, and edges in or out to hold the range.
    let bearing = Angle::facing(way.x, way.z);
    let turn = (FRAC_PI_2 - excess * 0.8).copysign(ship.body.yaw().minus(bearing).radians());
    Some((bearing.plus(Angle::from_radians(turn)).axes().0 * 1000.0, FIGHTING_SAIL))
}
