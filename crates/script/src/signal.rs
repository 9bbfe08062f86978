//! What a script is told, as the arguments of `dispatch` in `runtime/dispatch.ts`.

use holm_engine::{Event, Handle};

/// In the order of `RECEIVERS` there.
#[derive(Clone, Copy)]
pub(crate) enum Signal {
    /// Runs the next handler that is waiting.
    Next,
    Timers,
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
    /// A player has a new page, whose screen is blank.
    Resumed,
    Leaving,
    Party,
    Command,
    Answered,
    Message,
    Document,
    Flush,
}

pub(crate) struct Call<'a> {
    pub(crate) signal: Signal,
    pub(crate) subject: Option<Handle>,
    pub(crate) numbers: [f64; 2],
    pub(crate) text: Option<&'a str>,
}

impl Signal {
    pub(crate) fn alone(self) -> Call<'static> {
        Call { signal: self, subject: None, numbers: [0.0; 2], text: None }
    }

    pub(crate) fn about(self, subject: Handle, numbers: [f64; 2]) -> Call<'static> {
        Call { signal: self, subject: Some(subject), numbers, text: None }
    }

    pub(crate) fn telling(self, subject: Handle, text: &str) -> Call<'_> {
        Call { text: Some(text), ..self.about(subject, [0.0; 2]) }
    }
}

impl Call<'_> {
    /// None for an event that scripts do not hear of.
    pub(crate) fn of(event: Event) -> Option<Self> {
        Some(match event {
            Event::Entered { entity, area } => Signal::Entered.about(entity, [area as f64, 0.0]),
            Event::Left { entity, area } => Signal::Left.about(entity, [area as f64, 0.0]),
            Event::Interacted { player, with } => Signal::Interacted.about(player, [number(Some(with)), 0.0]),
            Event::Touched { player, with } => Signal::Touched.about(player, [number(Some(with)), 0.0]),
            Event::Acted { player, action, .. } => Signal::Acted.about(player, [action as f64, 0.0]),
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
