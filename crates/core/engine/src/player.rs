//! A player's side of the conversation: the inputs that wait for their tick, and the head of each snapshot.

use std::collections::VecDeque;

use holm_protocol::{Input, Level, OwnState, Pace, Place, Receipt, ServerMessage, Snapshot, Tick, append};
use holm_sim::Controls;

use crate::entities::{Entity, Handle};
use crate::map::Withheld;
use crate::screen::Screen;
use crate::view::Viewer;

/// An input stamped further ahead than this takes effect then.
pub(crate) const MOST_LEAD_SECONDS: f32 = 2.0;
const MOST_WAITING_INPUTS: usize = 256;
/// After this long without an input the controls are let go, so that a lost client does not walk on.
const SILENCE_SECONDS: f32 = 2.5;
const OWN_STATE_SECONDS: f32 = 0.5;
/// With this many snapshots unacknowledged, a client gets no more until it has caught up.
const MOST_SNAPSHOTS_IN_FLIGHT: u8 = 50;

pub(crate) struct Player {
    pub(crate) handle: Handle,
    pub(crate) viewer: Viewer,
    /// Spreads players' snapshots over the ticks.
    pub(crate) turn: u32,
    waiting: VecDeque<(Tick, Controls)>,
    epoch: u8,
    last_heard: Tick,
    /// The newest input's sequence, and the first tick that could use it.
    receipt: Option<(u16, Tick)>,
    snapshot_sent: u8,
    snapshot_seen: u8,
    own_state_sent: Tick,
    told_pace: Option<Pace>,
    owed: Owed,
    pub(crate) screen: Screen,
    pub(crate) withheld: Box<Withheld>,
    /// What the avatar is aboard.
    pub(crate) carrier: Option<Handle>,
    pub(crate) touching: Vec<Handle>,
    pub(crate) waiting_acts: u8,
    /// By action.
    pub(crate) last_acted: Vec<Option<Tick>>,
}

/// What the client must be told about its own avatar. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owed {
    Nothing,
    State,
    Movement,
    Place,
    Arrival,
}

impl Player {
    pub(crate) fn new(handle: Handle, turn: u32, tick: Tick) -> Self {
        Self {
            handle,
            viewer: Viewer::new(turn),
            turn,
            waiting: VecDeque::new(),
            epoch: 0,
            last_heard: tick,
            receipt: None,
            snapshot_sent: 0,
            snapshot_seen: 0,
            own_state_sent: tick,
            told_pace: None,
            owed: Owed::Arrival,
            screen: Screen::default(),
            withheld: Box::default(),
            carrier: None,
            touching: Vec::new(),
            waiting_acts: 0,
            last_acted: Vec::new(),
        }
    }

    /// For a new client, which knows nothing yet.
    pub(crate) fn start_afresh(&mut self, tick: Tick) {
        let old = std::mem::replace(self, Self::new(self.handle, self.turn, tick));
        (self.viewer.party, self.screen, self.withheld) = (old.viewer.party, old.screen, old.withheld);
        self.carrier = old.carrier;
        (self.touching, self.waiting_acts, self.last_acted) = (old.touching, old.waiting_acts, old.last_acted);
    }

    /// `next` is the tick about to be simulated.
    pub(crate) fn receive(&mut self, input: &Input, next: Tick, level: &Level) {
        (self.snapshot_seen, self.last_heard, self.viewer.wish) = (input.snapshot_seen, next, input.view);
        self.receipt = Some((input.sequence, next));
        if input.epoch != self.epoch {
            return;
        }
        let lead = input.tick.since(next).min(level.ticks(MOST_LEAD_SECONDS));
        if self.waiting.len() == MOST_WAITING_INPUTS {
            self.waiting.pop_back();
        }
        self.waiting.push_back((next.plus(lead.max(-1)), input.controls));
    }

    /// Brings `controls` up to `tick`. However many inputs came, the avatar takes one step.
    #[inline]
    pub(crate) fn steer(&mut self, controls: &mut Controls, tick: Tick, level: &Level) {
        let mut is_unforeseen = false;
        while let Some((due, wanted)) = self.waiting.pop_front_if(|(due, _)| tick.since(*due) >= 0) {
            is_unforeseen |= due != tick && wanted != *controls;
            *controls = wanted;
        }
        if tick.since(self.last_heard) > level.ticks(SILENCE_SECONDS) && *controls != controls.released() {
            (*controls, is_unforeseen) = (controls.released(), true);
        }
        if is_unforeseen {
            self.body_changed();
        }
    }

    pub(crate) fn body_changed(&mut self) {
        self.owed = self.owed.max(Owed::State);
    }

    pub(crate) fn movement_changed(&mut self) {
        self.owed = self.owed.max(Owed::Movement);
    }

    pub(crate) fn teleported(&mut self) {
        self.waiting.clear();
        (self.epoch, self.owed) = (self.epoch.wrapping_add(1), self.owed.max(Owed::Place));
        self.viewer.look_again();
    }

    pub(crate) fn is_unplaced(&self) -> bool {
        self.owed >= Owed::Place
    }

    pub(crate) fn is_lagging(&self) -> bool {
        self.snapshot_sent.wrapping_sub(self.snapshot_seen) >= MOST_SNAPSHOTS_IN_FLIGHT
    }

    /// Writes the snapshot of `tick` around its `records`, after whatever must come before it.
    pub(crate) fn write(
        &mut self,
        (avatar, steered): (&Entity, Option<&Entity>),
        now: (Tick, Pace),
        level: &Level,
        records: &[u8],
        out: &mut Vec<u8>,
    ) {
        let ((tick, pace), &Entity { id, kind, controls, .. }) = (now, avatar);
        // A helmsman predicts the ship.
        let predicted = steered.unwrap_or(avatar);
        let movement = &predicted.movement;
        let owed = std::mem::replace(&mut self.owed, Owed::Nothing);
        if owed >= Owed::Place {
            let (is_arrival, epoch, body, movement) =
                (owed == Owed::Arrival, self.epoch, predicted.own_body(), *movement);
            append(out, &ServerMessage::Place(Place { is_arrival, epoch, id, kind, tick, body, controls, movement }));
        }
        if self.told_pace.replace(pace) != Some(pace) {
            append(out, &ServerMessage::Pace(pace));
        }
        let own =
            (owed != Owed::Nothing || tick.since(self.own_state_sent) >= level.ticks(OWN_STATE_SECONDS)).then(|| {
                self.own_state_sent = tick;
                OwnState { body: predicted.own_body(), movement: (owed == Owed::Movement).then_some(*movement) }
            });
        let receipt = self.receipt.take_if(|(_, arrived)| tick.since(*arrived) >= 0).and_then(|(sequence, arrived)| {
            Some(Receipt { sequence, ticks_ago: tick.since(arrived).try_into().ok()? })
        });
        self.snapshot_sent = self.snapshot_sent.wrapping_add(1);
        append(out, &ServerMessage::Snapshot(Snapshot { sequence: self.snapshot_sent, tick, receipt, own, records }));
    }
}
