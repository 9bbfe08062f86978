//! Greets each new connection, and looks after it while it loads its first map.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_protocol::{ClientMessage, Goodbye, Hello, VERSION};

use crate::connection::{Connection, Ending};
use crate::crossing::{Crossing, Landing};
use crate::seats::Seats;
use crate::shared::Shared;
use crate::{lock, text};

const GREETING_TIMEOUT: Duration = Duration::from_secs(20);
/// Short, since a client takes this wait for part of its first round trip.
const TURN: Duration = Duration::from_millis(3);
const TURNS_PER_PULSE: usize = 256;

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

    /// Until `None` comes through the door.
    pub(crate) fn run(mut self, door: &Receiver<Option<Connection>>) -> io::Result<()> {
        loop {
            let awaited = self.seats.is_empty().then(|| door.recv().unwrap_or_default());
            for connection in awaited.into_iter().chain(door.try_iter()) {
                let Some(connection) = connection else {
                    (0..self.seats.span()).for_each(|index| self.end(index, Some(Goodbye::Stopping)));
                    return Ok(());
                };
                self.admit(connection, Instant::now());
            }
            self.turn(Instant::now())?;
            std::thread::sleep(TURN);
        }
    }

    pub(crate) fn admit(&mut self, connection: Connection, now: Instant) {
        if let Err(refused) = self.seats.add(connection, Visit::Greeting { since: now }) {
            refused.0.end(Some(Goodbye::Full), &self.shared);
        }
    }

    pub(crate) fn turn(&mut self, now: Instant) -> io::Result<()> {
        self.seats.wake_readable(&mut self.readable)?;
        for index in std::mem::take(&mut self.readable) {
            self.read(index, now).unwrap_or_else(|ending| self.end(index, ending));
        }
        self.turns += 1;
        for index in (self.turns % TURNS_PER_PULSE..self.seats.span()).step_by(TURNS_PER_PULSE) {
            self.check_pulse(index, now).unwrap_or_else(|ending| self.end(index, ending));
        }
        Ok(())
    }

    fn read(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        while let Some(message) = self.seats.listen(index, now)?
            && let Some(seat) = self.seats.get(index)
        {
            match (message, &seat.state) {
                (ClientMessage::Hello(hello), Visit::Greeting { .. }) => {
                    seat.state = Visit::Loading(greet(&mut seat.connection, &hello, &self.shared, now)?);
                }
                (ClientMessage::Ready(ticket), Visit::Loading(_)) if seat.connection.has_loaded(ticket) => {
                    if let Some((connection, Visit::Loading(crossing))) = self.seats.remove(index) {
                        crossing.complete(connection, &self.shared);
                    }
                }
                _ => return Err(Some(Goodbye::Malformed)),
            }
        }
        Ok(())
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

fn greet(connection: &mut Connection, hello: &Hello, shared: &Shared, now: Instant) -> Result<Crossing, Ending> {
    let edition = shared.edition();
    let is_our_page =
        hello.script.as_ref().is_none_or(|script| edition.files.get(&format!("assets/{script}")).is_some());
    if hello.version != VERSION || !is_our_page {
        return Err(Some(Goodbye::OtherVersion));
    }
    let world = &edition.world;
    let wanted = hello.map.as_ref().map_or(Some(world.start), |id| world.find_map(id));
    let wanted = wanted.map(|index| &world.maps[index]).filter(|map| map.is_open).ok_or(Goodbye::NoSuchMap)?;

    connection.name = text::name(&hello.name);
    (connection.person, connection.account) = lock(&shared.directory).add(connection.name.clone());
    let friend = hello.party.as_ref().and_then(|code| connection.join_party(code, shared));
    let to_friend = friend.and_then(|friend| {
        let crossing = Crossing::to_friend(shared, &edition, connection.person, friend, now);
        crossing
            .is_none()
            .then(|| connection.notify("You are in the party, but there is no room where your friend is."));
        crossing
    });
    let crossing = to_friend.or_else(|| Crossing::to_map(shared, connection.person, wanted, Landing::Start, now));
    let crossing = crossing.ok_or(Goodbye::Full)?;
    crossing.announce(connection, &edition)?;
    Ok(crossing)
}
