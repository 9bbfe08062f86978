//! Decides which characters are stepped in which tick. Those far from all players sleep, and check twice a second.

use glam::Vec3;
use holm_replication::MOST_BEYOND_VIEW;
use holm_sim::{Controller, Neighbour};

use super::npc::{Context, Npc};
use crate::entity::Entity;
use crate::navigation::Navigator;
use crate::state::MapState;
use crate::{AiGoal, Handle};

/// A character takes one step for this many ticks.
const TICKS_PER_STEP: u8 = 3;
/// Every character looks for players once in this many ticks, to fall asleep or wake.
const WATCH_TICKS: usize = 30;
/// Followers make room for each other once they are this near, and each for at most this many.
const CROWDING_METRES: f32 = 0.5;
const MOST_NEIGHBOURS: usize = 8;

#[derive(Default)]
pub(super) struct Npcs {
    by_slot: Vec<Option<Npc>>,
    /// There is one list for each tick of a step, so that the work is even.
    awake: [Vec<Handle>; TICKS_PER_STEP as usize],
    asleep: [Vec<Handle>; WATCH_TICKS],
    /// The tick count modulo [`WATCH_TICKS`].
    phase: usize,
    pub(super) navigator: Navigator,
}

impl Npcs {
    /// A character that cannot move accepts goals as any other does, but is never stepped.
    pub(super) fn add(&mut self, state: &MapState, npc: Npc, can_move: bool) {
        let handle = npc.handle;
        if can_move {
            let lists: &mut [Vec<Handle>] = if is_needed(&npc, state) { &mut self.awake } else { &mut self.asleep };
            lists[handle.index() % lists.len()].push(handle);
        }
        self.by_slot.resize_with(self.by_slot.len().max(handle.index() + 1), || None);
        self.by_slot[handle.index()] = Some(npc);
    }

    pub(super) fn remove(&mut self, handle: Handle) {
        if let Some(npc) = self.by_slot.get_mut(handle.index()) {
            *npc = None;
        }
    }

    pub(super) fn get_mut(&mut self, handle: Handle) -> Option<&mut Npc> {
        find(&mut self.by_slot, handle)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Npc> {
        self.by_slot.iter().flatten()
    }

    pub(super) fn awake(&self) -> usize {
        self.awake.iter().map(Vec::len).sum()
    }

    pub(super) fn step(&mut self, state: &mut MapState) {
        self.navigator.begin_tick();
        self.phase = (self.phase + 1) % WATCH_TICKS;
        let Self { by_slot, navigator, phase, .. } = self;
        let (awake, asleep) = (&mut self.awake[*phase % usize::from(TICKS_PER_STEP)], &mut self.asleep[*phase]);
        asleep.retain(|handle| find(by_slot, *handle).is_some());
        awake.extend(asleep.extract_if(.., |handle| find(by_slot, *handle).is_some_and(|npc| is_needed(npc, state))));

        let (seconds, mut events) = (state.def.level.tick_seconds() * f32::from(TICKS_PER_STEP), Vec::new());
        let mut neighbours = Vec::new();
        awake.retain(|&handle| {
            let (Some(npc), Some(entity)) = (find(by_slot, handle), state.entities.get(handle)) else { return false };
            if entity.is_suspended() {
                return true;
            } else if handle.index() % WATCH_TICKS == *phase && !is_needed(npc, state) {
                if let Some(entity) = state.entities.get_mut(handle) {
                    entity.body.velocity = Vec3::ZERO;
                }
                state.entities.publish_rest(handle);
                asleep.push(handle);
                return false;
            }
            let is_follower = |npc: &Npc| matches!(npc.behaviour.goal, Some(AiGoal::Follow { .. }));
            neighbours.clear();
            if is_follower(npc) {
                let is_rival = |other: &&Entity| by_slot[other.handle.index()].as_ref().is_some_and(is_follower);
                let near =
                    state.entities.near(state.entities.spot(handle), 2.0 * entity.movement.radius + CROWDING_METRES);
                let rivals = near
                    .filter(|other| other.handle != handle && other.handle.index() < by_slot.len())
                    .filter(is_rival);
                let neighbour =
                    |other: &Entity| Neighbour { feet: other.body.position, is_elder: other.handle.id < handle.id };
                neighbours.extend(rivals.take(MOST_NEIGHBOURS).map(neighbour));
            }
            let Some(npc) = find(by_slot, handle) else { return false };
            let context = &mut Context { state, navigator, neighbours: &neighbours, events: &mut events, seconds };
            let (controls, corner) = npc.steer(entity, context);
            state.stepper.neighbours().clone_from(&neighbours);
            if let Some(entity) = state.entities.get_mut(handle) {
                entity.controls = controls;
                if let Controller::Fly(flight) = &mut entity.body.controller {
                    flight.destination = corner;
                }
            }
            state.step_body(handle, TICKS_PER_STEP);
            state.moved.push(handle);
            true
        });
        state.events.append(&mut events);
    }
}

fn find(by_slot: &mut [Option<Npc>], handle: Handle) -> Option<&mut Npc> {
    by_slot.get_mut(handle.index())?.as_mut().filter(|npc| npc.handle == handle)
}

/// Returns whether a player could see the character, or a script may be waiting for its walk to end.
fn is_needed(npc: &Npc, state: &MapState) -> bool {
    let reach = (state.def.view_distance + MOST_BEYOND_VIEW).max(npc.behaviour.flee.map_or(0.0, |flee| flee.within));
    matches!(npc.behaviour.goal, Some(AiGoal::WalkTo { .. }))
        || state.entities.is_any_player_near(state.entities.spot(npc.handle), reach)
}
