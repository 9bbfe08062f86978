//! Greets each new connection, and looks after it while it loads its first map. Its thread also runs the account service.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_protocol::{ClientMessage, Goodbye, Hello};
use holm_store::NodeId;

use crate::accounts::{AccountJob, AccountTask};
use crate::connection::{CloseReason, Connection};
use crate::connection_set::ConnectionSet;
use crate::host::{NO_ROOM_WITH_FRIEND, PlayerMessage};
use crate::lock;
use crate::shared::Shared;
use crate::transfer::{Found, Goal, SpawnPoint, Transfer};

const GREETING_TIMEOUT: Duration = Duration::from_secs(20);
/// Short, since a client takes this wait for part of its first round trip.
const TURN: Duration = Duration::from_millis(3);
const TURNS_PER_CHECK: usize = 256;
/// Both are a little longer than the lease of a node that has died, and shorter than a page waits.
const SEARCH_PATIENCE: Duration = Duration::from_millis(7500);
const MOST_JOIN_ATTEMPTS: u8 = 36;

pub(crate) enum LobbyMessage {
    New(Box<Connection>),
    /// One whose earlier self has now left.
    Again(Box<JoinRequest>),
    AccountJob(AccountJob),
    /// For the seat with this index, if its search still has this number.
    Found(usize, u64, Found),
    Stop,
}

/// A connection that has said hello.
pub(crate) struct JoinRequest {
    pub(crate) connection: Connection,
    pub(crate) hello: Hello,
}

enum Visit {
    Greeting { since: Instant },
    Seeking { search: u64, has_friend: bool },
    Loading(Transfer),
}

pub(crate) struct Lobby {
    shared: Arc<Shared>,
    seats: ConnectionSet<Visit>,
    readable: Vec<usize>,
    turns: usize,
    searches: u64,
}

impl Lobby {
    pub(crate) fn new(shared: Arc<Shared>) -> io::Result<Self> {
        Ok(Self { shared, seats: ConnectionSet::new()?, readable: Vec::new(), turns: 0, searches: 0 })
    }

    pub(crate) fn run(mut self, endpoint: &Receiver<LobbyMessage>) -> io::Result<()> {
        loop {
            let awaited = self.seats.is_empty().then(|| endpoint.recv().unwrap_or(LobbyMessage::Stop));
            if self.turn(awaited.into_iter().chain(endpoint.try_iter()), Instant::now())?.is_break() {
                return Ok(());
            }
            std::thread::sleep(TURN);
        }
    }

    pub(crate) fn turn(
        &mut self,
        messages: impl Iterator<Item = LobbyMessage>,
        now: Instant,
    ) -> io::Result<ControlFlow<()>> {
        for message in messages {
            match message {
                LobbyMessage::New(connection) => _ = self.seat(*connection, Visit::Greeting { since: now }),
                LobbyMessage::Again(join) => self.greet(*join, now),
                LobbyMessage::AccountJob(task) => task(&AccountTask::new(&self.shared, now)),
                LobbyMessage::Found(index, search, found) => self.show_seat(index, search, found),
                LobbyMessage::Stop => {
                    (0..self.seats.span()).for_each(|index| self.end(index, Some(Goodbye::Stopping)));
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        self.seats.wake_readable(&mut self.readable)?;
        for index in std::mem::take(&mut self.readable) {
            self.read(index, now).unwrap_or_else(|reason| self.end(index, reason));
        }
        self.turns += 1;
        for index in (self.turns % TURNS_PER_CHECK..self.seats.span()).step_by(TURNS_PER_CHECK) {
            self.check_timeouts(index, now).unwrap_or_else(|reason| self.end(index, reason));
        }
        Ok(ControlFlow::Continue(()))
    }

    fn seat(&mut self, connection: Connection, visit: Visit) -> Option<usize> {
        self.seats.add(connection, visit).map_err(|refused| refused.0.end(Some(Goodbye::Full), &self.shared)).ok()
    }

    fn read(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let (Some(message), Some(seat)) = (self.seats.listen(index, now)?, self.seats.get(index)) else {
            return Ok(());
        };
        let is_in_turn = match (&message, &seat.state) {
            (ClientMessage::Hello(_), Visit::Greeting { .. }) => true,
            (ClientMessage::Ready(ticket), Visit::Loading(_)) => seat.connection.has_loaded(*ticket),
            _ => false,
        };
        match (message, is_in_turn.then(|| self.seats.remove(index)).flatten()) {
            (ClientMessage::Hello(hello), Some((connection, _))) => self.greet(JoinRequest { connection, hello }, now),
            (_, Some((connection, Visit::Loading(transfer)))) => transfer.complete(connection, &self.shared),
            _ => return Err(Some(Goodbye::Malformed)),
        }
        Ok(())
    }

    /// Someone who is in a map already is handed to that map, so that no identity ever has two avatars.
    fn greet(&mut self, JoinRequest { mut connection, hello }: JoinRequest, now: Instant) {
        let shared = Arc::clone(&self.shared);
        let task = AccountTask::new(&shared, now);
        let mut visitor = match task.identify(&mut connection, &hello) {
            Ok(visitor) => visitor,
            Err(reason) => return connection.end(Some(reason), &shared),
        };
        let earlier = lock(&shared.directory).here(visitor.id).map(|person| person.instance.is_some());
        if earlier == Some(true) {
            return shared.send(visitor.id, PlayerMessage::Relink(JoinRequest { connection, hello }.into()));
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
            None if earlier.is_some() => return self.refer(JoinRequest { connection, hello }, None),
            None => {}
        }
        match task.claim_player(&connection, &mut visitor) {
            _ if shared.is_draining() => return connection.end(Some(Goodbye::Stopping), &shared),
            Ok(None) => {}
            Ok(node) => return self.refer(JoinRequest { connection, hello }, node),
            Err(refusal) => return connection.end(Some(refusal.into()), &shared),
        }
        let choices = match task.admit(&mut connection, &hello, visitor) {
            Ok(choices) => choices,
            Err(reason) => return connection.end(Some(reason), &shared),
        };
        self.searches += 1;
        let (person, search) = (connection.person, self.searches);
        let has_friend = choices.iter().any(|choice| matches!(choice.goal, Goal::Beside(_)));
        let Some(index) = self.seat(connection, Visit::Seeking { search, has_friend }) else { return };
        let endpoint = Arc::clone(&shared);
        let later = move |found| endpoint.call(LobbyMessage::Found(index, search, found));
        if let Some(found) = Transfer::seek(&shared, (person, choices), SEARCH_PATIENCE, now, later) {
            self.show_seat(index, search, found);
        }
    }

    /// For someone whose player is on another node, or between two.
    fn refer(&self, mut join: JoinRequest, node: Option<NodeId>) {
        join.connection.attempts += 1;
        match &self.shared.cluster {
            Some(cluster) if join.connection.attempts <= MOST_JOIN_ATTEMPTS => cluster.refer(join, node),
            _ => join.connection.end(Some(Goodbye::Unavailable), &self.shared),
        }
    }

    fn show_seat(&mut self, index: usize, search: u64, found: Found) {
        let Some(seat) = self.seats.get(index) else { return };
        let has_friend = match seat.state {
            Visit::Seeking { search: own, has_friend } if own == search => has_friend,
            _ => return,
        };
        let shown = found.map_err(|why| Some(why.turn_away(&mut seat.connection))).and_then(|transfer| {
            if has_friend && !matches!(transfer.spawn_point, SpawnPoint::Beside(_)) {
                seat.connection.notify(NO_ROOM_WITH_FRIEND);
            }
            transfer.announce(&mut seat.connection, &self.shared.edition(), false)?;
            seat.state = Visit::Loading(transfer);
            Ok(())
        });
        shown.unwrap_or_else(|reason| self.end(index, reason));
    }

    fn check_timeouts(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        match &seat.state {
            Visit::Greeting { since } if now - *since > GREETING_TIMEOUT => return Err(Some(Goodbye::Silent)),
            Visit::Greeting { .. } | Visit::Seeking { .. } => {}
            Visit::Loading(transfer) => transfer.check_timeouts(now)?,
        }
        let disconnections = lock(&self.shared.directory).take_disconnections(seat.connection.person);
        for message in disconnections {
            message.end(&mut seat.connection)?;
        }
        seat.connection.check_timeouts(now)
    }

    fn end(&mut self, index: usize, reason: CloseReason) {
        self.seats.remove(index).into_iter().for_each(|(connection, _)| connection.end(reason, &self.shared));
    }
}
