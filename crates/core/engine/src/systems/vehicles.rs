//! Moves each vehicle by its driver's controls, or by those that an AI has set.

use std::collections::BTreeSet;
use std::mem::discriminant;

use glam::Vec2;
use holm_protocol::Key;
use holm_replication::Correction;
use holm_sim::{Body, Controls, Filter, Mode, Support, bump};

use super::players::Players;
use super::seats::Seats;
use crate::Handle;
use crate::entity::Entity;
use crate::state::MapState;

/// No vehicle reaches further than this from its middle, in metres.
pub(crate) const MOST_HALF_LENGTH: f32 = 30.0;
const PARKED_TICKS: u32 = 10;

/// A vehicle as it was at the start of a tick.
struct Before {
    handle: Handle,
    body: Body,
    key: Key,
}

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

    pub(crate) fn handles(&self) -> impl Iterator<Item = Handle> + Clone {
        self.all.iter().copied()
    }

    pub(crate) fn step(&mut self, state: &mut MapState, seats: &Seats, players: &mut Players) {
        // Each is bumped by where the others were before any had moved, so their order does not matter.
        let before =
            |vehicle: &Entity| Before { handle: vehicle.handle, body: vehicle.body, key: vehicle.tracks.nearest() };
        let mut all: Vec<Before> =
            self.all.iter().filter_map(|handle| state.entities.get(*handle)).map(before).collect();
        all.sort_by(|a, b| a.body.position.x.total_cmp(&b.body.position.x));
        for &handle in &self.all {
            let Some(vehicle) = state.entities.get(handle) else { continue };
            let (level, mut body) = (&state.def.level, vehicle.body);
            let (has_wheels, driver) = (matches!(vehicle.movement.mode, Mode::Wheels(_)), vehicle.attributes.driver);
            let driver = driver.and_then(|driver| state.entities.get(driver));
            let controls = match driver {
                Some(driver) => {
                    body.is_held |= driver.body.is_held;
                    driver.controls
                }
                None if has_wheels => {
                    body.is_held |= vehicle.controls == vehicle.controls.released();
                    vehicle.controls
                }
                None if vehicle.attributes.is_autonomous => vehicle.controls,
                None => {
                    // A vehicle with nobody aboard stops, or whoever fell off would never catch it.
                    body.is_held |= seats.riders(handle).is_empty();
                    Controls::default()
                }
            };
            let is_bumped = collide(state, vehicle, driver.unwrap_or(vehicle), &all, &mut body);
            // A driver's page takes every step. Any other vehicle on wheels looks now and then whether its ground is still there.
            if body.is_parked(&controls)
                && !(has_wheels && (driver.is_some() || state.is_turn_of(handle, PARKED_TICKS)))
            {
                continue;
            }
            state.stepper.set_filter(Filter { own: Some(handle.id.collider()), ..driver.unwrap_or(vehicle).filter() });
            state.stepper.take_has_met_entity();
            state.stepper.step(&level.space, &vehicle.movement, &controls, level.tick_seconds(), &mut body);
            state.stepper.set_filter(Filter::default());
            let has_met_entity = state.stepper.take_has_met_entity() && has_wheels;
            let is_near_solid =
                driver.and_then(|it| players.get_mut(it.handle)).is_some_and(|it| it.is_near_solid(has_met_entity));
            let moved = (body.position - vehicle.body.position).as_vec3() / level.tick_seconds();
            let velocity = if body.support == Support::Air { body.velocity } else { moved };
            if let Some(vehicle) = state.entities.get_mut(handle) {
                vehicle.body = Body { is_held: vehicle.body.is_held, ..body };
            }
            state.entities.publish_move(handle, velocity);
            state.moved.push(handle);
            if is_bumped || is_near_solid {
                players.correct(state, handle, Correction::Body);
            }
        }
    }
}

/// Applies collisions with other vehicles of its sort to `body`, and returns whether there were any. `all` is in the order of X.
fn collide(state: &MapState, vehicle: &Entity, viewer: &Entity, all: &[Before], body: &mut Body) -> bool {
    let (x, reach) = (body.position.x, f64::from(vehicle.movement.half_length() + MOST_HALF_LENGTH));
    let near = all[all.partition_point(|it| it.body.position.x < x - reach)..].iter();
    let near = near
        .take_while(|it| it.body.position.x <= x + reach)
        .filter(|it| (it.body.position.z - vehicle.body.position.z).abs() <= reach);
    let others = near.filter_map(|it| Some((it, state.entities.get(it.handle)?))).filter(|(_, other)| {
        let is_ghost = vehicle.attributes.appearance.is_passable || other.attributes.appearance.is_passable;
        other.handle != vehicle.handle
            && discriminant(&other.movement.mode) == discriminant(&vehicle.movement.mode)
            && !is_ghost
    });
    if let Mode::Wheels(_) = vehicle.movement.mode {
        let keys = others
            .filter(|(_, other)| other.is_visible_to(viewer))
            .map(|(it, other)| (it.handle.id, other.kind, it.key));
        return state.def.level.bump_by_keys((vehicle.handle.id, body, &vehicle.movement), state.tick, keys);
    }
    // The ships of two parties never collide.
    let (own_party, mut is_bumped) = (vehicle.attributes.visibility.party, false);
    for (before, other) in others {
        if own_party.zip(other.attributes.visibility.party).is_none_or(|(ours, theirs)| ours == theirs) {
            let tie = if vehicle.handle.slot < other.handle.slot { Vec2::X } else { Vec2::NEG_X };
            is_bumped |= bump((body, &vehicle.movement), (&before.body, &other.movement), tie);
        }
    }
    is_bumped
}
