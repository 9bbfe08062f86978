//! What a script is told, as the arguments of `dispatch` in `runtime/dispatch.ts`.

use holm_engine::{Aim, Event, Handle};

/// In the order of `EVENTS` and `NOTICES` there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signal {
    /// Runs the next handler that is waiting.
    Next,
    Timer,
    Entered,
    Left,
    Interacted,
    Touched,
    Acted,
    Hit,
    Died,
    Respawned,
    Gone,
    Stopped,
    Joined,
    Leaving,
    PartyChanged,
    Command,
    Answered,
    Message,
    /// A promise has its [`Outcome`].
    Settled,
    /// These four change what the runtime knows, and run no handler.
    AddPlayer,
    SetParty,
    /// Only the handlers of this player's events are to run, until [`Signal::RestoreQueue`].
    SetQueueAside,
    RestoreQueue,
    /// The script is not told of this one. It keeps the place in the queue of the timers that are due.
    DueTimers,
}

/// `OUTCOMES` in `runtime/promises.ts`.
#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    /// Of an `update`: it gives what its function returned, or what that threw.
    Committed,
    Threw,
    /// It ends quietly, for the reason in the call's text.
    Cancelled,
    /// It ends with the error in the call's text.
    Failed,
    /// Of a query: the call's text is the JSON of its answer.
    Answered,
}

pub(crate) struct Call {
    pub(crate) signal: Signal,
    pub(crate) subject: Option<Handle>,
    pub(crate) numbers: [f64; 2],
    pub(crate) text: Option<String>,
    pub(crate) aim: Option<Box<Aim>>,
}

impl Signal {
    pub(crate) fn alone(self) -> Call {
        Call { signal: self, subject: None, numbers: [0.0; 2], text: None, aim: None }
    }

    pub(crate) fn about(self, subject: Handle, numbers: [f64; 2]) -> Call {
        Call { subject: Some(subject), numbers, ..self.alone() }
    }

    pub(crate) fn telling(self, subject: Handle, text: String) -> Call {
        Call { text: Some(text), ..self.about(subject, [0.0; 2]) }
    }
}

impl Outcome {
    pub(crate) fn of(self, promise: u64, text: &str) -> Call {
        Call { numbers: [promise as f64, f64::from(self as u8)], text: Some(text.into()), ..Signal::Settled.alone() }
    }
}

impl Call {
    /// None for an event that scripts do not hear of.
    pub(crate) fn of(event: Event) -> Option<Self> {
        Some(match event {
            Event::Entered { entity, area } => Signal::Entered.about(entity, [area as f64, 0.0]),
            Event::Left { entity, area } => Signal::Left.about(entity, [area as f64, 0.0]),
            Event::Interacted { player, with } => Signal::Interacted.about(player, [number(Some(with)), 0.0]),
            Event::Touched { player, with } => Signal::Touched.about(player, [number(Some(with)), 0.0]),
            Event::Acted { player, action, aim } => {
                Self { aim: Some(aim.into()), ..Signal::Acted.about(player, [action as f64, 0.0]) }
            }
            Event::Hit { victim, by, amount } => Signal::Hit.about(victim, [number(by), widen(amount)]),
            Event::Died { victim, by } => Signal::Died.about(victim, [number(by), 0.0]),
            Event::Respawned(entity) => Signal::Respawned.about(entity, [0.0; 2]),
            Event::Vanished(entity) => Signal::Gone.about(entity, [0.0; 2]),
            Event::Stopped { entity, has_arrived } => Signal::Stopped.about(entity, [f64::from(has_arrived), 0.0]),
            Event::Portal { .. } => return None,
        })
    }
}

/// How a script names an entity, or nobody.
pub(crate) fn number(handle: Option<Handle>) -> f64 {
    handle.map_or(-1.0, |handle| handle.to_bits() as f64)
}

/// So that a damage of 0.1 comes back as 0.1.
pub(crate) fn widen(number: f32) -> f64 {
    if number.fract() == 0.0 { number.into() } else { number.to_string().parse().unwrap_or(number.into()) }
}
