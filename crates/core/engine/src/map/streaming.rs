//! Loads each location as a player approaches, a little in each tick, and frees it when all have left.
//!
//! There is no thread for it, so a map stays a function of its seed and inputs.

use std::sync::Arc;

use glam::DVec2;
use holm_protocol::{FieldValue, Health, Piece, piece_id};
use holm_sim::Space;

use super::Map;
use crate::{Event, Handle, LocationDef};

/// Each location looks for players once in this many ticks.
const WATCH_TICKS: usize = 30;
/// The work of one tick, in triangles. Any piece costs a few, and an entity many.
const WORK_PER_TICK: usize = Piece::MOST_TRIANGLES;
const PIECE_WORK: usize = 16;
const SPAWN_WORK: usize = 128;

#[derive(Default)]
pub(super) struct Site {
    is_wanted: bool,
    /// How many of its pieces are in the space, and how many of its residents have been woken.
    pieces: usize,
    woken: usize,
    residents: Vec<Resident>,
}

enum Resident {
    Present(Handle),
    /// What it will come back with.
    Away(Option<Health>, Vec<FieldValue>),
    Gone,
}

impl Map {
    pub(super) fn stream(&mut self) {
        if self.sites.is_empty() {
            return;
        }
        let (locations, mut work) = (Arc::clone(&self.def.locations), 0);
        for (index, location) in locations.iter().enumerate() {
            if (self.tick.0 as usize + index).is_multiple_of(WATCH_TICKS) {
                let margins = if self.sites[index].is_wanted { 2.0 } else { 1.0 };
                let (centre, reach) = (
                    location.centre.as_vec2(),
                    location.radius + self.def.view_distance + margins * LocationDef::MARGIN_METRES,
                );
                self.sites[index].is_wanted = self
                    .entities
                    .players
                    .around(centre, reach)
                    .any(|it| self.entities.spots[it as usize].distance(centre) < reach);
            }
            while work < WORK_PER_TICK
                && let Some(done) =
                    if self.sites[index].is_wanted { self.load_some(index, location) } else { self.free_some(index) }
            {
                work += done;
            }
        }
    }

    /// For something that is put where nobody was near.
    pub(super) fn load_now(&mut self, spot: DVec2) {
        for (index, location) in Arc::clone(&self.def.locations).iter().enumerate() {
            if location.centre.distance(spot) <= location.radius.into() {
                self.sites[index].is_wanted = true;
                while self.load_piece(index, location).is_some() {}
            }
        }
    }

    fn load_piece(&mut self, index: usize, location: &LocationDef) -> Option<usize> {
        let next = self.sites[index].pieces;
        let piece = location.pieces.get(next)?;
        piece.add_to(self.space_mut(), piece_id(index, next));
        self.sites[index].pieces += 1;
        self.animals.forget_ways();
        Some(piece.triangles.len() + PIECE_WORK)
    }

    /// Returns the work done, or None if there is none left.
    fn load_some(&mut self, index: usize, location: &LocationDef) -> Option<usize> {
        self.load_piece(index, location).or_else(|| {
            let (next, mut passed) = (self.sites[index].woken, 0);
            let spawn = location.spawns.iter().find(|spawn| (passed += spawn.count, next < passed).1)?;
            let before = self.sites[index].residents.get_mut(next).map(|it| std::mem::replace(it, Resident::Gone));
            let handle = if matches!(before, Some(Resident::Gone)) { None } else { self.spawn_one_of(spawn) };
            if let (Some(handle), Some(Resident::Away(health, values))) = (handle, before) {
                let def = Arc::clone(&self.def);
                for (field, value) in def.kinds[usize::from(spawn.kind)].fields.iter().zip(values) {
                    _ = self.set_field(handle, &field.name, value);
                }
                if let Some(health) = health {
                    self.set_health(handle, health, None).ok();
                }
            }
            let site = &mut self.sites[index];
            site.residents.resize_with(site.residents.len().max(next + 1), || Resident::Gone);
            (site.residents[next], site.woken) = (handle.map_or(Resident::Gone, Resident::Present), next + 1);
            Some(SPAWN_WORK)
        })
    }

    fn free_some(&mut self, index: usize) -> Option<usize> {
        let site = &mut self.sites[index];
        let Some(last) = site.woken.checked_sub(1) else {
            site.pieces = site.pieces.checked_sub(1)?;
            let id = piece_id(index, site.pieces);
            self.space_mut().remove(id);
            self.animals.forget_ways();
            return Some(4 * PIECE_WORK);
        };
        site.woken = last;
        if let Resident::Present(handle) = site.residents[last] {
            let comes_back = |entity: &&crate::entities::Entity| {
                !entity.details.is_dead() || self.def.kinds[usize::from(entity.kind)].respawn.is_some()
            };
            site.residents[last] = self.entities.get(handle).filter(comes_back).map_or(Resident::Gone, |entity| {
                Resident::Away(
                    entity.details.appearance.health.filter(|health| health.left > 0.0),
                    entity.details.values.clone(),
                )
            });
            self.remove(handle);
            self.events.push(Event::Vanished(handle));
        }
        Some(PIECE_WORK)
    }

    /// The first change gives this map a level of its own.
    fn space_mut(&mut self) -> &mut Space {
        &mut Arc::make_mut(&mut Arc::make_mut(&mut self.def).level).space
    }
}
