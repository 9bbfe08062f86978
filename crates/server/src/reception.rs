//! Greets each new connection, and looks after it while it loads its first map. Its thread also runs the office.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_protocol::{ClientMessage, Goodbye, Hello};
use holm_store::NodeId;

use crate::connection::{Connection, Ending};
use crate::crossing::{Crossing, Found, Goal, Landing};
use crate::host::{Errand, NO_ROOM_WITH_FRIEND};
use crate::lock;
use crate::office::{Office, Task};
use crate::seats::Seats;
use crate::shared::Shared;

const GREETING_TIMEOUT: Duration = Duration::from_secs(20);
/// Short, since a client takes this wait for part of its first round trip.
const TURN: Duration = Duration::from_millis(3);
const TURNS_PER_PULSE: usize = 256;
/// Both are a little longer than the lease of a node that has died, and shorter than a page waits.
const SEARCH_PATIENCE: Duration = Duration::from_millis(7500);
const MOST_KNOCKS: u8 = 36;

pub(crate) enum Caller {
    New(Box<Connection>),
    /// One whose earlier self has now left.
    Again(Box<Knock>),
    Task(Task),
    /// For the seat with this index, if its search still has this number.
    Found(usize, u64, Found),
    Stop,
}

/// A connection that has said hello.
pub(crate) struct Knock {
    pub(crate) connection: Connection,
    pub(crate) hello: Hello,
}

enum Visit {
    Greeting { since: Instant },
    Seeking { search: u64, has_friend: bool },
    Loading(Crossing),
}

pub(crate) struct Reception {
    shared: Arc<Shared>,
    seats: Seats<Visit>,
    readable: Vec<usize>,
    turns: usize,
    searches: u64,
}

impl Reception {
    pub(crate) fn new(shared: Arc<Shared>) -> io::Result<Self> {
        Ok(Self { shared, seats: Seats::new()?, readable: Vec::new(), turns: 0, searches: 0 })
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
                Caller::New(connection) => _ = self.seat(*connection, Visit::Greeting { since: now }),
                Caller::Again(knock) => self.greet(*knock, now),
                Caller::Task(task) => task(&Office::new(&self.shared, now)),
                Caller::Found(index, search, found) => self.show_seat(index, search, found),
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

    fn seat(&mut self, connection: Connection, visit: Visit) -> Option<usize> {
        self.seats.add(connection, visit).map_err(|refused| refused.0.end(Some(Goodbye::Full), &self.shared)).ok()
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
        let mut visitor = match office.identify(&mut connection, &hello) {
            Ok(visitor) => visitor,
            Err(reason) => return connection.end(Some(reason), &shared),
        };
        let earlier = lock(&shared.directory).here(visitor.id).map(|person| person.instance.is_some());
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
            None if earlier.is_some() => return self.refer(Knock { connection, hello }, None),
            None => {}
        }
        match office.claim_player(&connection, &mut visitor) {
            _ if shared.is_draining() => return connection.end(Some(Goodbye::Stopping), &shared),
            Ok(None) => {}
            Ok(node) => return self.refer(Knock { connection, hello }, node),
            Err(denial) => return connection.end(Some(denial.into()), &shared),
        }
        let wishes = match office.admit(&mut connection, &hello, visitor) {
            Ok(wishes) => wishes,
            Err(reason) => return connection.end(Some(reason), &shared),
        };
        self.searches += 1;
        let (person, search) = (connection.person, self.searches);
        let has_friend = wishes.iter().any(|wish| matches!(wish.goal, Goal::Beside(_)));
        let Some(index) = self.seat(connection, Visit::Seeking { search, has_friend }) else { return };
        let door = Arc::clone(&shared);
        let later = move |found| door.call(Caller::Found(index, search, found));
        if let Some(found) = Crossing::seek(&shared, (person, wishes), SEARCH_PATIENCE, now, later) {
            self.show_seat(index, search, found);
        }
    }

    /// For someone whose player is on another node, or between two.
    fn refer(&self, mut knock: Knock, node: Option<NodeId>) {
        knock.connection.knocks += 1;
        match &self.shared.cluster {
            Some(cluster) if knock.connection.knocks <= MOST_KNOCKS => cluster.refer(knock, node),
            _ => knock.connection.end(Some(Goodbye::Unavailable), &self.shared),
        }
    }

    fn show_seat(&mut self, index: usize, search: u64, found: Found) {
        let Some(seat) = self.seats.get(index) else { return };
        let has_friend = match seat.state {
            Visit::Seeking { search: own, has_friend } if own == search => has_friend,
            _ => return,
        };
        let shown = found.map_err(|why| Some(why.turn_away(&mut seat.connection))).and_then(|crossing| {
            if has_friend && !matches!(crossing.landing, Landing::Beside(_)) {
                seat.connection.notify(NO_ROOM_WITH_FRIEND);
            }
            crossing.announce(&mut seat.connection, &self.shared.edition(), false)?;
            seat.state = Visit::Loading(crossing);
            Ok(())
        });
        shown.unwrap_or_else(|ending| self.end(index, ending));
    }

    fn check_pulse(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        match &seat.state {
            Visit::Greeting { since } if now - *since > GREETING_TIMEOUT => return Err(Some(Goodbye::Silent)),
            Visit::Greeting { .. } | Visit::Seeking { .. } => {}
            Visit::Loading(crossing) => crossing.check_pulse(now)?,
        }
        let endings = lock(&self.shared.directory).take_endings(seat.connection.person);
        for errand in endings {
            errand.end(&mut seat.connection)?;
        }
        seat.connection.check_pulse(now)
    }

    fn end(&mut self, index: usize, ending: Ending) {
        self.seats.remove(index).into_iter().for_each(|(connection, _)| connection.end(ending, &self.shared));
    }
}
