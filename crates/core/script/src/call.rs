//! What a script is told. `dispatch` in `runtime/dispatch.ts` takes each.

use holm_engine::{Event, Handle};
use serde::Serialize;
use ts_rs::TS;

use crate::{Notice, PartyMember};

/// An entity is named by the bits of its handle.
#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Call {
    /// Runs the next handler that is waiting. It is passed as `undefined`, since it is the commonest by far.
    #[ts(skip)]
    Next,
    Timer {
        id: u64,
    },
    Entered {
        entity: u64,
        area: usize,
    },
    Left {
        entity: u64,
        area: usize,
    },
    Interacted {
        player: u64,
        with: u64,
    },
    Touched {
        player: u64,
        with: u64,
    },
    Boarded {
        player: u64,
        carrier: u64,
    },
    Alighted {
        player: u64,
        carrier: u64,
    },
    Acted {
        player: u64,
        action: usize,
        from: [f64; 3],
        direction: [f64; 3],
        ticks_ago: f64,
        /// Where the ray through their pointer starts, and its direction.
        pointer: Option<[[f64; 3]; 2]>,
        is_down: bool,
    },
    /// The player's page has gone or been replaced, and with it any key that they held.
    Disconnected {
        player: u64,
        is_away: bool,
    },
    Pressed {
        player: u64,
        key: u32,
        turn: u32,
        numbers: Vec<f64>,
        text: String,
    },
    Noticed {
        notice: Notice,
    },
    Hit {
        entity: u64,
        by: Option<u64>,
        amount: f32,
    },
    Died {
        entity: u64,
        by: Option<u64>,
    },
    Respawned {
        entity: u64,
    },
    Gone {
        entity: u64,
    },
    Collided {
        entity: u64,
        other: Option<u64>,
        point: [f64; 3],
        speed: f32,
    },
    Fell {
        entity: u64,
    },
    Stopped {
        entity: u64,
        has_arrived: bool,
    },
    Joined {
        player: u64,
    },
    Leaving {
        player: u64,
    },
    PartyChanged {
        player: u64,
    },
    Command {
        player: u64,
        name: String,
        text: String,
    },
    Answered {
        player: u64,
        dialogue: u32,
        choice: Option<u8>,
    },
    /// The JSON is as the client has sent it, and has yet to be checked.
    Message {
        player: u64,
        index: usize,
        json: String,
    },
    Settled {
        promise: u64,
        outcome: Outcome,
        text: String,
    },
    /// These four change what the runtime knows, and run no handler.
    AddPlayer {
        player: u64,
        account: String,
        party: PartyInfo,
        team: String,
        is_spectator: bool,
    },
    SetParty {
        player: u64,
        party: PartyInfo,
    },
    /// Only the handlers of this player's events are to run, until the queue is restored.
    SetQueueAside {
        player: u64,
    },
    RestoreQueue,
    /// This marks the place of the due timers in the queue. It is never passed to the script.
    #[ts(skip)]
    DueTimers,
}

/// How a promise ends.
#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Outcome {
    /// An `update` gives what its function returned, or what that threw.
    Committed,
    Threw,
    /// It ends quietly, for the reason in the call's text.
    Cancelled,
    /// It ends with the error in the call's text.
    Failed,
    /// The call's text is the JSON of a query's answer.
    Answered,
}

#[derive(Serialize, TS)]
pub(crate) struct PartyInfo {
    /// The key of the party's saved data.
    pub(crate) key: String,
    pub(crate) members: Vec<PartyMember>,
}

impl Outcome {
    pub(crate) fn of(self, promise: u64, text: &str) -> Call {
        Call::Settled { promise, outcome: self, text: text.into() }
    }
}

impl Call {
    /// Returns none for an event that scripts do not hear of.
    pub(crate) fn of(event: Event) -> Option<Self> {
        let bits = Handle::to_bits;
        Some(match event {
            Event::Entered { entity, area } => Self::Entered { entity: bits(entity), area },
            Event::Left { entity, area } => Self::Left { entity: bits(entity), area },
            Event::Interacted { player, with } => Self::Interacted { player: bits(player), with: bits(with) },
            Event::Touched { player, with } => Self::Touched { player: bits(player), with: bits(with) },
            Event::Acted { player, action, aim, pointer, is_down } => {
                let (from, direction) = (aim.from.to_array(), aim.direction.as_dvec3().to_array());
                let pointer = pointer.map(|it| [it.from.to_array(), it.direction.as_dvec3().to_array()]);
                let ticks_ago = aim.ticks_ago.into();
                Self::Acted { player: bits(player), action, from, direction, ticks_ago, pointer, is_down }
            }
            Event::Hit { victim, by, amount } => Self::Hit { entity: bits(victim), by: by.map(bits), amount },
            Event::Died { victim, by } => Self::Died { entity: bits(victim), by: by.map(bits) },
            Event::Respawned(entity) => Self::Respawned { entity: bits(entity) },
            Event::Vanished(entity) => Self::Gone { entity: bits(entity) },
            Event::Stopped { entity, has_arrived } => Self::Stopped { entity: bits(entity), has_arrived },
            Event::Collided { entity, other, point, speed } => {
                Self::Collided { entity: bits(entity), other: other.map(bits), point: point.to_array(), speed }
            }
            Event::Boarded { player, carrier } => Self::Boarded { player: bits(player), carrier: bits(carrier) },
            Event::Alighted { player, carrier } => Self::Alighted { player: bits(player), carrier: bits(carrier) },
            Event::Fell(entity) => Self::Fell { entity: bits(entity) },
            Event::Portal { .. } => return None,
        })
    }

    /// The player or the entity that it is about.
    pub(crate) fn subject(&self) -> Option<Handle> {
        use Call::*;
        match self {
            Next | Timer { .. } | Settled { .. } | Noticed { .. } | RestoreQueue | DueTimers => None,
            Entered { entity, .. } | Left { entity, .. } | Hit { entity, .. } | Died { entity, .. } => Some(*entity),
            Respawned { entity } | Gone { entity } | Stopped { entity, .. } => Some(*entity),
            Collided { entity, .. } | Fell { entity } => Some(*entity),
            Interacted { player, .. } | Touched { player, .. } | Acted { player, .. } => Some(*player),
            Pressed { player, .. } | Disconnected { player, .. } => Some(*player),
            Boarded { player, .. } | Alighted { player, .. } => Some(*player),
            Joined { player } | Leaving { player } | PartyChanged { player } => Some(*player),
            Command { player, .. } | Answered { player, .. } | Message { player, .. } => Some(*player),
            AddPlayer { player, .. } | SetParty { player, .. } | SetQueueAside { player } => Some(*player),
        }
        .map(Handle::from_bits)
    }

    /// Returns the length of the call's text or JSON, which is the only part that can be long.
    pub(crate) fn text_bytes(&self) -> usize {
        match self {
            Self::Command { text, .. } | Self::Message { json: text, .. } | Self::Settled { text, .. } => text.len(),
            Self::Pressed { text, .. } | Self::Noticed { notice: Notice::Webhook { body: text, .. } } => text.len(),
            Self::Noticed { notice: Notice::Broadcast(broadcast) } => broadcast.json.len(),
            _ => 0,
        }
    }
}
