//! Moves each player's avatar by their inputs, and keeps what their client is to be sent.

mod input;
mod spectator;

use glam::Vec2;
use holm_protocol::{Input, Level, Pace, ServerUiEvent, Tick};
use holm_replication::{Correction, EncodedUiEvent, Frame, PartyId, Recipient};
use holm_sim::WORLD_LIMIT;

use self::input::InputQueue;
pub(crate) use self::input::MOST_LEAD_SECONDS;
use self::spectator::Spectator;
use crate::Handle;
use crate::state::MapState;

/// The search for neighbours is widened by this, which exceeds a body's travel in a tick plus the error of a key.
const NEIGHBOUR_MARGIN_METRES: f32 = 3.0;
/// How often the members of a party are told where the others are.
const PARTY_MEMBERS_SECONDS: f32 = 1.0;
const NEAR_SOLID_TICKS: u8 = 4;

pub(crate) struct Player {
    pub(crate) handle: Handle,
    pub(crate) recipient: Recipient,
    /// How far its client predicts beyond what it draws of others, if it has said.
    pub(crate) delay_ticks: Option<u16>,
    inputs: InputQueue,
    /// For how many more ticks it counts as being near an entity's collider.
    near_solid_ticks: u8,
    /// An offset that spreads players' snapshots over the ticks.
    turn: u32,
}

#[derive(Default)]
pub(crate) struct Players {
    /// The players are packed together, so that a tick walks through memory in order.
    list: Vec<Player>,
    /// Indices into the list, by the slot of the avatar.
    by_slot: Vec<u32>,
    joins: u32,
    spectator: Option<Box<Spectator>>,
    /// The tick in which those who are due for a snapshot were last listed.
    last_listed: Option<Tick>,
}

impl Player {
    /// `next` is the tick about to be simulated.
    pub(crate) fn receive(&mut self, input: &Input, next: Tick, level: &Level) {
        self.inputs.last_heard = next;
        if self.recipient.acknowledge(input, next) {
            self.inputs.push(input, next, level);
        }
    }

    /// Returns whether the client may have mispredicted, because an entity's collider that could change is near, or just was.
    pub(crate) fn is_near_solid(&mut self, has_met_one: bool) -> bool {
        self.near_solid_ticks = if has_met_one { NEAR_SOLID_TICKS } else { self.near_solid_ticks.saturating_sub(1) };
        self.near_solid_ticks > 0
    }

    /// Resets the player's state for a new client, which has been sent nothing yet.
    pub(crate) fn restart(&mut self, tick: Tick) {
        self.recipient.restart(tick);
        self.inputs = InputQueue::new(tick);
    }
}

impl Players {
    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Player> {
        self.list.iter()
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = Handle> + Clone {
        self.list.iter().map(|player| player.handle)
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&Player> {
        self.index_of(handle).map(|index| &self.list[index])
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut Player> {
        self.index_of(handle).map(|index| &mut self.list[index])
    }

    /// Lists those who wait to be placed, and those whose turn has come since the last call.
    pub(crate) fn list_due(&mut self, frame: &mut Frame, due: &mut Vec<Handle>) {
        let period = u32::from(frame.pace.ticks_per_snapshot);
        let ticks = self.last_listed.replace(frame.tick).map_or(1, |last| frame.tick.0.wrapping_sub(last.0));
        frame.ticks_since_plans = ticks;
        due.clear();
        for player in &self.list {
            if player.recipient.is_unplaced() || frame.tick.0.wrapping_add(player.turn) % period < ticks {
                due.push(player.handle);
            }
        }
    }

    pub(crate) fn add(&mut self, handle: Handle, tick: Tick) {
        let turn = self.joins;
        self.joins = self.joins.wrapping_add(1);
        self.by_slot.resize(self.by_slot.len().max(handle.index() + 1), 0);
        self.by_slot[handle.index()] = self.list.len() as u32;
        let recipient = Recipient::new(handle.id, handle.slot, tick);
        self.list.push(Player {
            handle,
            recipient,
            delay_ticks: None,
            near_solid_ticks: 0,
            inputs: InputQueue::new(tick),
            turn,
        });
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        let Some(index) = self.index_of(handle) else { return };
        self.list.swap_remove(index);
        if let Some(moved) = self.list.get(index) {
            self.by_slot[moved.handle.index()] = index as u32;
        }
    }

    /// Steps each avatar once, however many inputs have arrived. Riders are stepped later, after their carrier has moved.
    pub(crate) fn step(&mut self, state: &mut MapState) {
        self.prefetch_terrain(state);
        // In a map with no triggers and no lag compensation, only a player who has fallen off needs to be in `moved`.
        let is_plain = state.def.areas.is_empty()
            && state.def.actions.is_empty()
            && !state.entities.has_touchables()
            && !state.def.level.space.has_entities();
        state.stepper.take_has_met_entity();
        for player in &mut self.list {
            let Some(avatar) = state.entities.get_mut(player.handle) else { continue };
            let mut is_unforeseen = player.inputs.apply(&mut avatar.controls, state.tick, &state.def.level);
            avatar.aim = [avatar.controls.head_yaw, avatar.controls.head_pitch];
            if avatar.parent.is_none() {
                is_unforeseen |= state.def.level.players_collide && find_neighbours(state, player.handle);
                if state.step_body(player.handle, 1) < state.def.floor || !is_plain {
                    state.moved.push(player.handle);
                }
                is_unforeseen |= player.is_near_solid(state.stepper.take_has_met_entity());
            }
            if is_unforeseen {
                player.recipient.correct(Correction::Body);
            }
        }
    }

    /// Queues a correction for the client that predicts an entity, which is its driver's or else its own player's.
    pub(crate) fn correct(&mut self, state: &MapState, entity: Handle, correction: Correction) {
        let driver = state.entities.get(entity).and_then(|entity| entity.attributes.driver);
        if let Some(player) = self.get_mut(driver.unwrap_or(entity)) {
            player.recipient.correct(correction);
            if correction == Correction::Teleport {
                player.inputs.clear();
            }
        }
    }

    pub(crate) fn set_party(&mut self, handle: Handle, party: Option<PartyId>) {
        if let Some(player) = self.get_mut(handle) {
            player.recipient.set_party(party);
        }
    }

    pub(crate) fn show(&mut self, handle: Handle, ui_event: &EncodedUiEvent) {
        if let Some(player) = self.get_mut(handle) {
            player.recipient.ui_events.push(ui_event);
        }
    }

    pub(crate) fn show_everyone(&mut self, ui_event: &EncodedUiEvent) {
        for player in &mut self.list {
            player.recipient.ui_events.push(ui_event);
        }
    }

    /// Shows a UI event to the players who could see a spot, and whose party `may_see` it.
    pub(crate) fn show_near(
        &mut self,
        state: &MapState,
        ui_event: &EncodedUiEvent,
        spot: Vec2,
        may_see: impl Fn(Option<PartyId>) -> bool,
    ) {
        self.show_spectator(ui_event, Some((spot, state.def.view_distance)));
        for slot in state.entities.slots_near(spot, state.def.view_distance, true) {
            let recipient = &mut self.list[self.by_slot[slot as usize] as usize].recipient;
            if may_see(recipient.party()) {
                recipient.ui_events.push(ui_event);
            }
        }
    }

    /// Tells each player where the rest of their party are in this map, however far, for the chart.
    pub(crate) fn show_party_members(&mut self, state: &MapState) {
        if !state.tick.0.is_multiple_of(state.def.level.ticks(PARTY_MEMBERS_SECONDS) as u32) {
            return;
        }
        let mut members: Vec<_> = self.iter().filter_map(|it| Some((it.recipient.party()?, it.handle))).collect();
        members.retain(|(_, member)| !state.entities.is_spectator(member.slot));
        members.sort_unstable_by_key(|(party, _)| *party);
        for party in members.chunk_by(|a, b| a.0 == b.0).filter(|party| party.len() > 1) {
            let places = party.iter().map(|(_, it)| (it.id.0, state.entities.spot(*it)));
            let positions = places.map(|(id, spot)| (id, spot.x.round() as i32, spot.y.round() as i32)).collect();
            let ui_event = EncodedUiEvent::from(ServerUiEvent::PartyPositions { positions });
            for (_, player) in party {
                self.show(*player, &ui_event);
            }
        }
    }

    pub(crate) fn admit_spectator(&mut self, state: &mut MapState, out: &mut Vec<u8>) {
        self.spectator = Some(Spectator::new(state, out).into());
    }

    pub(crate) fn show_spectator(&mut self, ui_event: &EncodedUiEvent, near: Option<(Vec2, f32)>) {
        if let Some(spectator) = &mut self.spectator
            && near.is_none_or(|(spot, reach)| spectator.spot.distance(spot) <= reach)
        {
            spectator.ui_events.push(ui_event);
        }
    }

    pub(crate) fn write_for_spectator(&mut self, frame: &mut Frame, spot: Vec2, time_percent: u16, out: &mut Vec<u8>) {
        let Some(spectator) = &mut self.spectator else { return };
        spectator.spot = spot.clamp_length_max(2.0 * WORLD_LIMIT as f32);
        let nearest = self.list.iter().min_by_key(|it| frame.spot(it.handle.slot).distance(spectator.spot).to_bits());
        let party = nearest.and_then(|player| player.recipient.party());
        let pace = Pace { time_percent, ..frame.pace };
        spectator.write(frame, party, pace, out);
    }

    fn index_of(&self, handle: Handle) -> Option<usize> {
        let index = *self.by_slot.get(handle.index())? as usize;
        (self.list.get(index)?.handle == handle).then_some(index)
    }

    /// Reads the ground under the players, only to have it in cache. The sockets have evicted it since the last tick, and in
    /// this tight loop the misses overlap, where in the steps they would come one by one.
    fn prefetch_terrain(&self, state: &MapState) {
        if let Some(terrain) = state.def.level.space.terrain() {
            std::hint::black_box(self.iter().fold(0, |sum, it| sum ^ terrain.touch(state.entities.spot(it.handle))));
        }
    }
}

/// Tells the stepper which other players are in this player's way. Returns whether there are any.
fn find_neighbours(MapState { def, entities, stepper, tick, .. }: &mut MapState, handle: Handle) -> bool {
    let Some(own) = entities.get(handle) else { return false };
    let near = entities.near(entities.spot(handle), 2.0 * own.movement.radius + NEIGHBOUR_MARGIN_METRES);
    let keys = near
        .filter(|other| other.is_player && !entities.is_spectator(other.handle.slot))
        .map(|other| (other.handle.id, other.tracks.nearest()));
    def.level.find_neighbours((handle.id, &own.body, &own.movement), *tick, keys, stepper.neighbours());
    !stepper.neighbours().is_empty()
}
