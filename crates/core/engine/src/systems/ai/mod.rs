//! Steers the entities that no player does. It sets the same controls as a player would, and they move by the same rules.

mod npc;
mod npcs;
mod ship;
mod targets;
mod vehicle;

use std::collections::BTreeMap;

use glam::DVec3;
use holm_sim::{Angle, Mode};
use rand::RngExt;

use self::npc::Npc;
use self::npcs::Npcs;
use self::ship::ShipAi;
use self::vehicle::VehicleAi;
use super::guns::Guns;
use crate::solids::SpaceChange;
use crate::state::MapState;
use crate::{AiGoal, Behaviour, Handle};

#[derive(Default)]
pub(crate) struct Ai {
    npcs: Npcs,
    ships: BTreeMap<Handle, ShipAi>,
    vehicles: BTreeMap<Handle, VehicleAi>,
}

impl Ai {
    /// Call for every newly spawned entity that is not a player.
    pub(crate) fn add(&mut self, state: &mut MapState, handle: Handle) {
        let Some(entity) = state.entities.get(handle) else { return };
        let (behaviour, seed) = (state.def.kind(entity.kind).behaviour.clone(), state.random.random());
        match entity.movement.mode {
            Mode::Sail(_) => _ = self.ships.insert(handle, ShipAi::new(behaviour)),
            Mode::Wheels(_) => _ = self.vehicles.insert(handle, VehicleAi::new(behaviour)),
            mode @ (Mode::Walk | Mode::Fly | Mode::Passive) => {
                self.npcs.add(state, Npc::new(handle, behaviour, entity.body.yaw(), seed), mode.is_character())
            }
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        self.npcs.remove(handle);
        self.ships.remove(&handle);
        self.vehicles.remove(&handle);
    }

    pub(crate) fn forget_ground(&mut self) {
        self.npcs.navigator = Default::default();
    }

    pub(crate) fn note_changes(&mut self, changes: &[SpaceChange]) {
        // Paths ignore what moves.
        for change in changes.iter().filter(|change| change.is_still) {
            self.npcs.navigator.forget_within(change.bounds);
        }
    }

    /// Characters take their steps here. A vehicle only has its controls set, and moves with the others.
    pub(crate) fn step(&mut self, state: &mut MapState, guns: &Guns) {
        for (&handle, ship) in &mut self.ships {
            ship.step(state, handle, guns);
        }
        for (&handle, vehicle) in &mut self.vehicles {
            vehicle.step(state, handle);
        }
        self.npcs.step(state);
    }

    pub(crate) fn behaviour_mut(&mut self, handle: Handle) -> Option<&mut Behaviour> {
        let of_ship = self.ships.get_mut(&handle).map(|ship| &mut ship.behaviour);
        let of_vehicle = self.vehicles.get_mut(&handle).map(|vehicle| &mut vehicle.behaviour);
        of_ship.or(of_vehicle).or_else(|| Some(&mut self.npcs.get_mut(handle)?.behaviour))
    }

    /// Returns `None` for a player.
    pub(crate) fn set_goal(&mut self, handle: Handle, goal: Option<AiGoal>) -> Option<()> {
        match (self.ships.get_mut(&handle), self.vehicles.get_mut(&handle)) {
            (Some(ship), _) => ship.set_goal(goal),
            (_, Some(vehicle)) => vehicle.set_goal(goal),
            (None, None) => self.npcs.get_mut(handle)?.set_goal(goal),
        }
        Some(())
    }

    pub(crate) fn face(&mut self, handle: Handle, yaw: Angle) {
        if let Some(npc) = self.npcs.get_mut(handle) {
            npc.face(yaw);
        }
    }

    pub(crate) fn forget_path(&mut self, handle: Handle) {
        if let Some(npc) = self.npcs.get_mut(handle) {
            npc.forget_path();
        }
    }

    /// The corners that are ahead of each character that is following a path.
    pub(crate) fn paths(&self) -> impl Iterator<Item = (Handle, Vec<DVec3>)> {
        let paths = self.npcs.iter().map(|npc| (npc.handle, npc.walk.corners().collect::<Vec<_>>()));
        paths.filter(|(_, corners)| !corners.is_empty())
    }

    pub(crate) fn awake(&self) -> usize {
        self.npcs.awake()
    }
}
