//! Greets each new connection, and looks after it while it loads its first map. Its thread also runs the office.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_protocol::{ClientMessage, Goodbye, Hello};

use crate::connection::{Connection, Ending};
use crate::crossing::Crossing;
use crate::host::Errand;
use crate::lock;
use crate::office::{Office, Task};
use crate::seats::Seats;
use crate::shared::Shared;

const GREETING_TIMEOUT: Duration = Duration::from_secs(20);
/// Short, since a client takes this wait for part of its first round trip.
const TURN: Duration = Duration::from_millis(3);
const TURNS_PER_PULSE: usize = 256;

pub(crate) enum Caller {
    New(Box<Connection>),
    /// One whose earlier self has now left.
    Again(Box<Knock>),
    Task(Task),
    Stop,
}

/// A connection that has said hello.
pub(crate) struct Knock {
    pub(crate) connection: Connection,
    pub(crate) hello: Hello,
}

enum Visit {
    Greeting { since: Instant },
    Loading(Crossing),
}

pub(crate) struct Reception {
    shared: Arc<Shared>,
    seats: Seats<Visit>,
    readable: Vec<usize>,
    turns: usize,
}

impl Reception {
    pub(crate) fn new(shared: Arc<Shared>) -> io::Result<Self> {
        Ok(Self { shared, seats: Seats::new()?, readable: Vec::new(), turns: 0 })
    }

    pub(crate) fn run(mut self, door: &Receiver<Caller>) -> io::Result<()> {
        loop {
            let awaited = self.seats.is_empty().then(|| door.recv().unwrap_or(Caller::Stop));
            if self.turn(awaited.into_iter().chain(door.try_iter()), Instant::now())?.is_break() {
                return Ok(());
            }
            std::thread::sleep(TURN);
        }
    }

    pub(crate) fn turn(&mut self, callers: impl Iterator<Item = Caller>, now: Instant) -> io::Result<ControlFlow<()>> {
        for caller in callers {
            match caller {
                Caller::New(connection) => self.seat(*connection, Visit::Greeting { since: now }),
                Caller::Again(knock) => self.greet(*knock, now),
                Caller::Task(task) => task(&Office::new(&self.shared, now)),
                Caller::Stop => {
                    (0..self.seats.span()).for_each(|index| self.end(index, Some(Goodbye::Stopping)));
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        self.seats.wake_readable(&mut self.readable)?;
        for index in std::mem::take(&mut self.readable) {
            self.read(index, now).unwrap_or_else(|ending| self.end(index, ending));
        }
        self.turns += 1;
        for index in (self.turns % TURNS_PER_PULSE..self.seats.span()).step_by(TURNS_PER_PULSE) {
            self.check_pulse(index, now).unwrap_or_else(|ending| self.end(index, ending));
        }
        Ok(ControlFlow::Continue(()))
    }

    fn seat(&mut self, connection: Connection, visit: Visit) {
        if let Err(refused) = self.seats.add(connection, visit) {
            refused.0.end(Some(Goodbye::Full), &self.shared);
        }
    }

    fn read(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        let (Some(message), Some(seat)) = (self.seats.listen(index, now)?, self.seats.get(index)) else {
            return Ok(());
        };
        let is_in_turn = match (&message, &seat.state) {
            (ClientMessage::Hello(_), Visit::Greeting { .. }) => true,
            (ClientMessage::Ready(ticket), Visit::Loading(_)) => seat.connection.has_loaded(*ticket),
            _ => false,
        };
        match (message, is_in_turn.then(|| self.seats.remove(index)).flatten()) {
            (ClientMessage::Hello(hello), Some((connection, _))) => self.greet(Knock { connection, hello }, now),
            (_, Some((connection, Visit::Loading(crossing)))) => crossing.complete(connection, &self.shared),
            _ => return Err(Some(Goodbye::Malformed)),
        }
        Ok(())
    }

    /// Someone who is in a map already is handed to that map, so that no identity ever has two avatars.
    fn greet(&mut self, Knock { mut connection, hello }: Knock, now: Instant) {
        let shared = Arc::clone(&self.shared);
        let office = Office::new(&shared, now);
        let visitor = match office.identify(&mut connection, &hello) {
            Ok(visitor) => visitor,
            Err(reason) => return connection.end(Some(reason), &shared),
        };
        let earlier = lock(&shared.directory).person(visitor.id).map(|person| person.instance.is_some());
        if earlier == Some(true) {
            return shared.send(visitor.id, Errand::Relink(Knock { connection, hello }.into()));
        }
        let loading = earlier.and_then(|_| {
            (0..self.seats.span()).find_map(|index| {
                self.seats
                    .get(index)
                    .filter(|seat| seat.connection.person == visitor.id)
                    .map(|seat| (index, seat.connection.tab))
            })
        });
        match loading {
            Some((_, tab)) if hello.is_resuming && hello.tab != tab => {
                return connection.end(Some(Goodbye::Replaced), &shared);
            }
            Some((index, _)) => self.end(index, Some(Goodbye::Replaced)),
            None => {}
        }
        match office.admit(&mut connection, &hello, visitor) {
            Ok(crossing) => self.seat(connection, Visit::Loading(crossing)),
            Err(ending) => connection.end(ending, &shared),
        }
    }

    fn check_pulse(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        match &seat.state {
            Visit::Greeting { since } if now - *since > GREETING_TIMEOUT => return Err(Some(Goodbye::Silent)),
            Visit::Greeting { .. } => {}
            Visit::Loading(crossing) => crossing.check_pulse(now)?,
        }
        seat.connection.check_pulse(now)
    }

    fn end(&mut self, index: usize, ending: Ending) {
        self.seats.remove(index).into_iter().for_each(|(connection, _)| connection.end(ending, &self.shared));
    }
}
