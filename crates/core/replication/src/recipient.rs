//! One player's client as the server sees it: what it has acknowledged, what it is owed, and the head of each snapshot.

use holm_protocol::{AvatarReset, EntityId, Input, OwnState, Pace, Receipt, Ride, ServerMessage, Tick, View, append};
use holm_sim::{Body, Controls, Movement};

use crate::plan::Plan;
use crate::{Frame, Observer, PartyId, SnapshotPlans, UiEventQueue, ViewRequest};

const OWN_STATE_SECONDS: f32 = 0.5;
/// With this many snapshots unacknowledged, a client gets no more until it has caught up.
const MOST_SNAPSHOTS_IN_FLIGHT: u8 = 50;

pub struct Recipient {
    pub ui_events: UiEventQueue,
    id: EntityId,
    slot: u32,
    party: Option<PartyId>,
    view: View,
    /// Whether the avatar has teleported, or what it may see has changed, since the last snapshot.
    must_look_again: bool,
    epoch: u8,
    /// The newest input's sequence, and the first tick that could use it.
    receipt: Option<(u16, Tick)>,
    snapshot_sent: u8,
    snapshot_seen: u8,
    own_state_sent: Tick,
    pace_sent: Option<Pace>,
    owed: Option<Correction>,
}

/// What a client must be told because it cannot have predicted it. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Correction {
    Body,
    Movement,
    /// The client restarts its prediction, and the inputs that it sent before it learns of this are dropped.
    Teleport,
    Arrival,
}

/// The exact state of a player's own avatar.
pub struct Avatar {
    pub kind: u16,
    pub controls: Controls,
    pub ride: Option<Ride>,
    /// The body and the movement are those that the client predicts.
    pub body: Body,
    pub movement: Movement,
}

impl Recipient {
    /// Creates the recipient for the avatar with this id and slot.
    pub fn new(id: EntityId, slot: u32, tick: Tick) -> Self {
        Self {
            ui_events: UiEventQueue::default(),
            id,
            slot,
            party: None,
            view: View::default(),
            must_look_again: true,
            epoch: 0,
            receipt: None,
            snapshot_sent: 0,
            snapshot_seen: 0,
            own_state_sent: tick,
            pace_sent: None,
            owed: Some(Correction::Arrival),
        }
    }

    /// Starts afresh for a new client of the same player. The UI events that are waiting are kept.
    pub fn restart(&mut self, tick: Tick) {
        let old = std::mem::replace(self, Self::new(self.id, self.slot, tick));
        (self.party, self.ui_events) = (old.party, old.ui_events);
    }

    #[inline]
    pub fn party(&self) -> Option<PartyId> {
        self.party
    }

    pub fn set_party(&mut self, party: Option<PartyId>) {
        (self.party, self.must_look_again) = (party, true);
    }

    /// Returns whether the input's controls are to be used. `next` is the tick about to be simulated.
    #[inline]
    pub fn acknowledge(&mut self, input: &Input, next: Tick) -> bool {
        (self.snapshot_seen, self.view) = (input.snapshot_seen, input.view);
        self.receipt = Some((input.sequence, next));
        input.epoch == self.epoch
    }

    pub fn correct(&mut self, correction: Correction) {
        self.owed = self.owed.max(Some(correction));
        if correction == Correction::Teleport {
            self.epoch = self.epoch.wrapping_add(1);
            self.must_look_again = true;
        }
    }

    /// Whether the client cannot go on until it has its next snapshot.
    #[inline]
    pub fn is_unplaced(&self) -> bool {
        self.owed >= Some(Correction::Teleport)
    }

    /// Whether the client is too far behind to be sent more. Skipping its snapshots loses nothing.
    #[inline]
    pub fn is_lagging(&self) -> bool {
        self.snapshot_sent.wrapping_sub(self.snapshot_seen) >= MOST_SNAPSHOTS_IN_FLIGHT
    }

    /// Plans the client's next snapshot, which must be encoded from the next frozen copy of `frame`, and sent. `avatar` is
    /// called only if that is needed.
    #[inline]
    pub fn plan(&mut self, frame: &Frame, avatar: impl FnOnce() -> Avatar, plans: &mut SnapshotPlans) {
        let (tick, owed, out) = (frame.tick, self.owed.take(), &mut plans.bytes);
        let start = out.len();
        let mut own = None;
        if owed.is_some() || tick.since(self.own_state_sent) >= frame.ticks(OWN_STATE_SECONDS) {
            let Avatar { kind, controls, ride, body, movement } = avatar();
            if owed >= Some(Correction::Teleport) {
                let (is_arrival, epoch, id) = (owed == Some(Correction::Arrival), self.epoch, self.id);
                let place = AvatarReset { is_arrival, epoch, id, kind, tick, ride, body, movement, controls };
                append(out, &ServerMessage::AvatarReset(place));
            }
            own = Some(OwnState { body, movement: (owed == Some(Correction::Movement)).then_some(movement) }.into());
            self.own_state_sent = tick;
        }
        if self.pace_sent.replace(frame.pace) != Some(frame.pace) {
            append(out, &ServerMessage::Pace(frame.pace));
        }
        let receipt = self.receipt.take_if(|(_, arrived)| tick.since(*arrived) >= 0).and_then(|(sequence, arrived)| {
            Some(Receipt { sequence, ticks_ago: tick.since(arrived).try_into().ok()? })
        });
        self.snapshot_sent = self.snapshot_sent.wrapping_add(1);
        let request = ViewRequest {
            observer: Observer { id: self.id, party: self.party },
            spot: frame.spot(self.slot),
            view: self.view,
            must_look_again: std::mem::take(&mut self.must_look_again),
        };
        let (head, is_arrival, sequence) = (start..out.len(), owed == Some(Correction::Arrival), self.snapshot_sent);
        self.ui_events.write(out);
        plans.list.push(Plan { slot: self.slot, is_arrival, request, sequence, receipt, own, head });
    }
}
