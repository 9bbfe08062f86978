//! Moves each vehicle by its driver's controls, or by those that an AI has set.

use std::collections::BTreeSet;

use glam::Vec2;
use holm_replication::Correction;
use holm_sim::{Body, Controls, bump};

use super::players::Players;
use super::seats::Seats;
use crate::Handle;
use crate::entities::Entities;
use crate::entity::Entity;
use crate::state::MapState;

/// No vehicle reaches further than this from its middle, in metres.
pub(crate) const MOST_HALF_LENGTH: f32 = 30.0;

#[derive(Default)]
pub(crate) struct Vehicles {
    all: BTreeSet<Handle>,
}

impl Vehicles {
    /// Call for every newly spawned entity.
    pub(crate) fn add(&mut self, state: &MapState, handle: Handle) {
        if state.entities.get(handle).is_some_and(|entity| entity.movement.mode.is_vehicle()) {
            self.all.insert(handle);
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        self.all.remove(&handle);
    }

    pub(crate) fn step(&mut self, state: &mut MapState, seats: &Seats, players: &mut Players) {
        for &handle in &self.all {
            let Some(vehicle) = state.entities.get(handle) else { continue };
            let (level, mut body) = (&state.def.level, vehicle.body);
            let controls = match vehicle.attributes.driver.and_then(|driver| state.entities.get(driver)) {
                Some(driver) => {
                    body.is_held |= driver.body.is_held;
                    driver.controls
                }
                None if vehicle.attributes.is_autonomous => vehicle.controls,
                None => {
                    // A vehicle with nobody aboard stops, or whoever fell off would never catch it.
                    body.is_held |= seats.riders(handle).is_empty();
                    Controls::default()
                }
            };
            let is_bumped = collide(&state.entities, vehicle, &mut body);
            if body.is_parked(&controls) {
                continue;
            }
            state.stepper.step(&level.space, &vehicle.movement, &controls, level.tick_seconds(), &mut body);
            let velocity = (body.position - vehicle.body.position).as_vec3() / level.tick_seconds();
            if let Some(vehicle) = state.entities.get_mut(handle) {
                vehicle.body = Body { is_held: vehicle.body.is_held, ..body };
            }
            state.entities.publish_move(handle, velocity);
            state.moved.push(handle);
            if is_bumped {
                players.correct(state, handle, Correction::Body);
            }
        }
    }
}

/// Applies collisions with other vehicles to `body`, and returns whether there were any. Two parties' vehicles never collide.
fn collide(entities: &Entities, vehicle: &Entity, body: &mut Body) -> bool {
    let (own_party, mut is_bumped) = (vehicle.attributes.visibility.party, false);
    for other in entities.near(entities.spot(vehicle.handle), vehicle.movement.half_length() + MOST_HALF_LENGTH) {
        if other.handle == vehicle.handle || !other.movement.mode.is_vehicle() {
            continue;
        }
        if own_party.zip(other.attributes.visibility.party).is_none_or(|(ours, theirs)| ours == theirs) {
            let tie = if vehicle.handle.slot < other.handle.slot { Vec2::X } else { Vec2::NEG_X };
            is_bumped |= bump((body, &vehicle.movement), (&other.body, &other.movement), tie);
        }
    }
    is_bumped
}
