//! What passes between a map and its players' clients.

use glam::{DVec3, Vec2};
use holm_protocol::{Act, ActKind, Input, Pace, Ride};
use holm_replication::{Avatar, EncodedUiEvent, Frame, SnapshotPlans};
use holm_sim::Body;

use crate::Handle;
use crate::entity::Entity;
use crate::state::MapState;
use crate::systems::actions::Actions;
use crate::systems::players::Players;
use crate::systems::save_gate::SaveGate;

/// Nothing here moves an entity, so what is sent, and when, never changes what happens in a map.
pub struct Clients<'a> {
    pub(crate) state: &'a mut MapState,
    pub(crate) players: &'a mut Players,
    pub(crate) actions: &'a mut Actions,
    pub(crate) save_gate: &'a mut SaveGate,
}

impl Clients<'_> {
    pub fn receive(&mut self, player: Handle, input: &Input) {
        if let Some(player) = self.players.get_mut(player) {
            player.receive(input, self.state.tick.plus(1), &self.state.def.level);
        }
    }

    pub fn receive_act(&mut self, player: Handle, act: Act) {
        match (self.players.get_mut(player), act.kind) {
            (Some(player), ActKind::Delay) => player.delay_ticks = Some(act.lag / 16),
            (Some(_), _) => self.actions.receive(self.state, player, act),
            (None, _) => {}
        }
    }

    /// Resets a player whose client is gone or has been replaced. The avatar stops, and the next snapshot starts afresh.
    pub fn reconnect(&mut self, handle: Handle) {
        if let (Some(player), Some(avatar)) = (self.players.get_mut(handle), self.state.entities.get_mut(handle)) {
            player.restart(self.state.tick);
            avatar.controls = avatar.controls.released();
        }
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.state.entities.frame.pace = pace;
    }

    /// Finishes the frame, and lists the players whose turn for a snapshot has come since the last call.
    pub fn list_due(&mut self, due: &mut Vec<Handle>) {
        self.save_gate.release(self.state, self.players);
        self.players.list_due(&mut self.state.entities.frame, due);
    }

    /// Whether the client is too far behind to be sent more. Skipping its snapshots loses nothing.
    pub fn is_lagging(&self, player: Handle) -> bool {
        self.players.get(player).is_some_and(|player| player.recipient.is_lagging())
    }

    /// Plans a snapshot of all that the player has not yet been told. Returns false if there is no such player.
    ///
    /// The frame must be frozen before the map next changes, and the plan encoded from that copy.
    pub fn plan_snapshot(&mut self, handle: Handle, plans: &mut SnapshotPlans) -> bool {
        let entities = &self.state.entities;
        let Some(player) = self.players.get_mut(handle) else { return false };
        let avatar = || {
            let own = entities.get(handle).expect("a player is removed with their avatar");
            let is_driven = |carrier: &&Entity| carrier.attributes.driver == Some(handle);
            let predicted =
                own.parent.as_ref().and_then(|it| entities.get(it.carrier)).filter(is_driven).unwrap_or(own);
            let ride = own
                .parent
                .as_ref()
                .and_then(|parent| Some(Ride { carrier: parent.carrier.id, station: parent.station? }));
            // A vehicle is held while its driver is.
            let body = Body { is_held: own.body.is_held || predicted.body.is_held, ..predicted.local_body() };
            Avatar { kind: own.kind, controls: own.controls, ride, body, movement: predicted.movement }
        };
        player.recipient.plan(&entities.frame, avatar, plans);
        true
    }

    /// Returns a frozen copy of the frame.
    pub fn freeze(&mut self) -> Frame {
        self.state.entities.frame.freeze()
    }

    /// Like [`Self::freeze`], but it updates an earlier copy from this map, which costs far less.
    pub fn freeze_into(&mut self, copy: &mut Frame) {
        self.state.entities.frame.freeze_into(copy);
    }

    /// Queues a UI event, which the player is shown once their data is saved.
    pub fn show(&mut self, player: Handle, ui_event: &EncodedUiEvent) {
        self.save_gate.show(player, ui_event);
    }

    /// Like [`Self::show`] for every player, or for those within a distance of a place. Returns how many there are.
    pub fn show_all(&mut self, ui_event: &EncodedUiEvent, near: Option<(DVec3, f32)>) -> usize {
        let near = near.map(|(at, reach)| (Vec2::new(at.x as f32, at.z as f32), reach));
        self.players.show_spectator(ui_event, near);
        let mut count = 0;
        for player in self.players.iter() {
            if near.is_none_or(|(spot, reach)| self.state.entities.spot(player.handle).distance(spot) <= reach) {
                self.save_gate.show(player.handle, ui_event);
                count += 1;
            }
        }
        count
    }

    /// Shows a UI event without waiting for a save, so it must not reveal saved data. Without a player, it goes to all.
    pub fn show_at_once(&mut self, player: Option<Handle>, ui_event: &EncodedUiEvent) {
        match player {
            Some(player) => self.players.show(player, ui_event),
            None => self.players.show_everyone(ui_event),
        }
    }

    /// Holds back what one player, or all, were shown since the last snapshots, until the write with this serial is saved.
    pub fn await_save(&mut self, player: Option<Handle>, serial: u64) {
        self.save_gate.await_save(player, serial);
    }

    /// Adds or releases a hold. Changes to a player's own fields and items are not sent while any hold remains.
    pub fn hold_attributes(&mut self, player: Handle, is_held: bool) {
        self.save_gate.hold_attributes(player, is_held);
    }

    /// Reports that every write up to this serial number has reached the disk.
    pub fn set_saved(&mut self, serial: u64) {
        self.save_gate.set_saved(serial);
    }

    /// Adds a spectator in place of any earlier one, and appends their arrival message to `out`.
    pub fn admit_spectator(&mut self, out: &mut Vec<u8>) {
        self.players.admit_spectator(self.state, out);
    }

    /// Appends a spectator's snapshot as seen from `spot`. It holds what the nearest player's party may see.
    pub fn write_for_spectator(&mut self, spot: Vec2, time_percent: u16, out: &mut Vec<u8>) {
        self.save_gate.release(self.state, self.players);
        self.players.write_for_spectator(&mut self.state.entities.frame, spot, time_percent, out);
    }
}
