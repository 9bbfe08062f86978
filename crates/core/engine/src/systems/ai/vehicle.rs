//! The decisions of a wheeled vehicle that has a goal, and nobody at its controls.

use glam::{DVec3, Vec3Swizzles};
use holm_sim::Controls;

use super::targets;
use crate::entity::Entity;
use crate::navigation::Driver;
use crate::state::MapState;
use crate::{AiGoal, Behaviour, Event, Handle};

/// It heads for the next stop once it is this near to one, or this long from it.
const PASSING_METRES: f32 = 3.0;
const PASSING_SECONDS: f32 = 0.35;
/// It steers round a slower vehicle that is this long ahead of it, with this much room to spare.
const SIGHT_SECONDS: f32 = 0.5;
const CLEARANCE_METRES: f32 = 0.3;

#[derive(Default)]
pub(super) struct VehicleAi {
    pub(super) behaviour: Behaviour,
    driver: Driver,
    next_stop: usize,
    rest_seconds: f32,
}

impl VehicleAi {
    pub(super) fn new(behaviour: Behaviour) -> Self {
        Self { behaviour, ..Self::default() }
    }

    pub(super) fn set_goal(&mut self, goal: Option<AiGoal>) {
        *self = Self::new(Behaviour { goal, ..self.behaviour.clone() });
    }

    pub(super) fn step(&mut self, state: &mut MapState, handle: Handle) {
        let controls = self.steer(state, handle);
        if let Some(vehicle) = state.entities.get_mut(handle) {
            vehicle.controls = controls.unwrap_or(Controls { yaw: vehicle.body.yaw(), ..Controls::default() });
        }
    }

    fn steer(&mut self, state: &mut MapState, handle: Handle) -> Option<Controls> {
        let vehicle = state.entities.get(handle).filter(|it| it.attributes.driver.is_none())?;
        let (body, seconds) = (&vehicle.body, state.def.level.tick_seconds());
        let near = PASSING_METRES.max(vehicle.movement.half_length());
        let (goal, then, near): (DVec3, DVec3, f32) = match *self.behaviour.goal.as_ref()? {
            AiGoal::WalkTo { to, .. } => (to, to, near),
            AiGoal::Patrol { ref stops, pause, .. } => {
                let [goal, then] =
                    [0, usize::from(pause == 0.0)].map(|ahead| stops[(self.next_stop + ahead) % stops.len()]);
                (goal, then, near.max(body.velocity.length() * PASSING_SECONDS))
            }
            AiGoal::Follow { target, within, distance } => {
                let leader = targets::nearest(state, target, handle, within)?;
                let reach = distance + vehicle.movement.half_length() + leader.movement.half_length();
                (leader.body.position, leader.body.position, reach)
            }
        };
        self.rest_seconds -= seconds;
        if self.rest_seconds > 0.0 {
            return None;
        }
        let is_following = matches!(self.behaviour.goal, Some(AiGoal::Follow { .. }));
        let sidestep = if is_following { DVec3::ZERO } else { sidestep(state, vehicle, goal) };
        let controls = self.driver.steer((body, &vehicle.movement), goal + sidestep, Some(then + sidestep), seconds);
        let way = (goal - body.position).as_vec3();
        let distance = if vehicle.movement.flies { way.length() } else { way.xz().length() };
        if distance > near {
            return Some(controls);
        }
        match self.behaviour.goal {
            Some(AiGoal::Patrol { pause, .. }) => {
                (self.next_stop, self.rest_seconds) = (self.next_stop + 1, pause);
                return Some(controls);
            }
            Some(AiGoal::WalkTo { .. }) => {
                self.behaviour.goal = None;
                state.events.push(Event::Stopped { entity: handle, has_arrived: true });
            }
            _ => {}
        }
        None
    }
}

/// How far to one side of its goal a vehicle must aim to pass the nearest other that is in its way.
fn sidestep(state: &MapState, vehicle: &Entity, goal: DVec3) -> DVec3 {
    let (ahead, distance) = (goal - vehicle.body.position).xz().as_vec2().normalize_and_length();
    let speed = vehicle.body.velocity.xz().dot(ahead);
    let sight = (2.0 * vehicle.movement.half_length() + PASSING_METRES.max(speed * SIGHT_SECONDS)).min(distance);
    let in_the_way = |other: &Entity| {
        let offset = (other.body.position - vehicle.body.position).as_vec3();
        let (along, across) = (offset.xz().dot(ahead), offset.xz().dot(ahead.perp()));
        let clearance = vehicle.movement.radius + other.movement.radius + CLEARANCE_METRES;
        let is_slower = other.body.velocity.xz().dot(ahead) < vehicle.movement.speed.forward * 0.98;
        let is_in_lane = along > 0.0 && across.abs() < clearance && offset.y.abs() < vehicle.movement.height;
        (other.movement.mode.is_vehicle() && is_slower && is_in_lane)
            .then(|| (along, (across - clearance.copysign(across)) / along.max(2.0 * clearance)))
    };
    let others = state.entities.near(state.entities.spot(vehicle.handle), sight).filter_map(in_the_way);
    let slope = others.min_by_key(|(along, _)| along.to_bits()).map_or(0.0, |(_, slope)| slope);
    let shift = ahead.perp() * slope * distance;
    DVec3::new(shift.x.into(), 0.0, shift.y.into())
}
