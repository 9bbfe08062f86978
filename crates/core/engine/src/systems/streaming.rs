//! Loads each location as a player approaches, a little in each tick, and frees it when all have left.
//!
//! There is no thread for it, so a map stays a function of its seed and inputs.

use std::sync::Arc;

use glam::DVec2;
use holm_protocol::{FieldValue, Health, Piece, piece_id};

use super::seats::Seats;
use crate::solids::space_mut;
use crate::state::MapState;
use crate::{Handle, LocationDef, MapDef, SpawnDef};

/// Each location looks for players once in this many ticks.
const WATCH_TICKS: usize = 30;
/// The work of one tick, in triangles. Any piece costs a few, and an entity many.
const WORK_PER_TICK: usize = Piece::MOST_TRIANGLES;
const PIECE_WORK: usize = 16;
const SPAWN_WORK: usize = 128;

pub(crate) struct Streaming {
    defs: Arc<[LocationDef]>,
    locations: Vec<Location>,
    requests: Vec<Request>,
}

/// Work that the map must do for a location, because it involves every system.
pub(crate) enum Request {
    /// The map answers this request by calling [`Streaming::settle`].
    Spawn(ResidentId, SpawnDef),
    Remove(Handle),
}

pub(crate) struct ResidentId {
    location: usize,
    index: usize,
}

#[derive(Default)]
struct Location {
    is_wanted: bool,
    /// How many of its pieces are in the space.
    loaded_pieces: usize,
    /// How many of its residents have been spawned, or passed over because they are gone.
    loaded_residents: usize,
    residents: Vec<Resident>,
}

enum Resident {
    NeverSpawned,
    Present(Handle),
    /// The entity is unloaded, and will come back with this health and these fields.
    Away(Option<Health>, Vec<FieldValue>),
    Gone,
}

impl Streaming {
    pub(crate) fn new(def: &MapDef) -> Self {
        let locations = def.locations.iter().map(|_| Location::default()).collect();
        Self { defs: Arc::clone(&def.locations), locations, requests: Vec::new() }
    }

    pub(crate) fn step(&mut self, state: &mut MapState, seats: &Seats) -> Vec<Request> {
        let mut work = 0;
        for index in 0..self.locations.len() {
            if (state.tick.0 as usize + index).is_multiple_of(WATCH_TICKS) {
                let (def, location) = (&self.defs[index], &mut self.locations[index]);
                let margins = if location.is_wanted { 2.0 } else { 1.0 };
                let reach = def.radius + state.def.view_distance + margins * LocationDef::MARGIN_METRES;
                location.is_wanted = state.entities.is_any_player_near(def.centre.as_vec2(), reach);
            }
            while work < WORK_PER_TICK {
                let done = if self.locations[index].is_wanted {
                    self.load_piece(state, index).or_else(|| self.load_resident(index))
                } else {
                    self.free_resident(state, seats, index).or_else(|| self.free_piece(state, index))
                };
                let Some(done) = done else { break };
                work += done;
            }
        }
        std::mem::take(&mut self.requests)
    }

    /// Loads at once the colliders of the locations at a spot, for an entity that is placed where no player was near.
    pub(crate) fn load_now(&mut self, state: &mut MapState, spot: DVec2) {
        for index in 0..self.locations.len() {
            if self.defs[index].centre.distance(spot) <= self.defs[index].radius.into() {
                self.locations[index].is_wanted = true;
                while self.load_piece(state, index).is_some() {}
            }
        }
    }

    /// Gives a resident that has just been spawned the fields and health that it left with.
    pub(crate) fn settle(&mut self, state: &mut MapState, id: ResidentId, handle: Handle) {
        let resident = &mut self.locations[id.location].residents[id.index];
        let before = std::mem::replace(resident, Resident::Present(handle));
        if let Resident::Away(health, fields) = before {
            for (index, value) in fields.into_iter().enumerate() {
                state.entities.set_field(&state.def, handle, index, value);
            }
            state.entities.change_appearance(handle, |appearance| appearance.health = health.or(appearance.health));
        }
    }

    /// This function and the three below return the work done, or `None` if no work of their sort is left.
    fn load_piece(&mut self, state: &mut MapState, index: usize) -> Option<usize> {
        let next = &mut self.locations[index].loaded_pieces;
        let piece = self.defs[index].pieces.get(*next)?;
        let id = piece_id(index, *next);
        piece.add_to(space_mut(&mut state.def), id);
        if let Some(collider) = state.def.level.space.collider(id) {
            state.solids.note(id, collider);
        }
        *next += 1;
        Some(piece.triangles.len() + PIECE_WORK)
    }

    fn load_resident(&mut self, index: usize) -> Option<usize> {
        let location = &mut self.locations[index];
        let (next, mut passed) = (location.loaded_residents, 0);
        let spawn = self.defs[index].spawns.iter().find(|spawn| {
            passed += spawn.count;
            next < passed
        })?;
        location.residents.resize_with(location.residents.len().max(next + 1), || Resident::NeverSpawned);
        location.loaded_residents += 1;
        if !matches!(location.residents[next], Resident::Gone | Resident::Present(_)) {
            self.requests.push(Request::Spawn(ResidentId { location: index, index: next }, spawn.clone()));
        }
        Some(SPAWN_WORK)
    }

    fn free_resident(&mut self, state: &MapState, seats: &Seats, index: usize) -> Option<usize> {
        let location = &mut self.locations[index];
        location.loaded_residents = location.loaded_residents.checked_sub(1)?;
        let resident = &mut location.residents[location.loaded_residents];
        // A carrier that players have taken away stays with them.
        if let Resident::Present(handle) = *resident
            && seats.riders(handle).is_empty()
        {
            *resident = match state.entities.get(handle) {
                Some(entity) if !entity.is_dead() || state.def.kind(entity.kind).respawn.is_some() => {
                    let health = entity.attributes.appearance.health.filter(|health| health.left > 0.0);
                    Resident::Away(health, entity.attributes.fields.clone())
                }
                _ => Resident::Gone,
            };
            self.requests.push(Request::Remove(handle));
        }
        Some(PIECE_WORK)
    }

    fn free_piece(&mut self, state: &mut MapState, index: usize) -> Option<usize> {
        let loaded = &mut self.locations[index].loaded_pieces;
        *loaded = loaded.checked_sub(1)?;
        let id = piece_id(index, *loaded);
        if let Some(collider) = space_mut(&mut state.def).remove(id) {
            state.solids.note(id, &collider);
        }
        Some(4 * PIECE_WORK)
    }
}
