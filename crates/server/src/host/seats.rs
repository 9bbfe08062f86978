//! The connections that one map's thread owns, and which of them have something to read.

use std::io;
use std::time::{Duration, Instant};

use holm_engine::Handle;
use mio::{Events, Interest, Poll, Token};

use crate::connection::Connection;

/// Above the most players in a map, to leave room for those who are loading it.
const MOST_SEATS: usize = 16_384;

pub(super) struct Seat {
    pub(super) connection: Connection,
    pub(super) stage: Stage,
    pub(super) was_ever_skipped: bool,
    is_awake: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Greeting { since: Instant },
    Loading { since: Instant },
    Playing(Handle),
}

pub(super) struct Seats {
    seats: Vec<Option<Seat>>,
    free: Vec<usize>,
    poll: Poll,
    events: Events,
    /// Those to read next tick whether or not anything new arrives.
    unfinished: Vec<usize>,
}

impl Seats {
    pub(super) fn new() -> io::Result<Self> {
        let (seats, free, unfinished) = Default::default();
        Ok(Self { seats, free, poll: Poll::new()?, events: Events::with_capacity(MOST_SEATS), unfinished })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.seats.len() == self.free.len()
    }

    /// Every index is below this.
    pub(super) fn span(&self) -> usize {
        self.seats.len()
    }

    pub(super) fn get(&mut self, index: usize) -> Option<&mut Seat> {
        self.seats.get_mut(index)?.as_mut()
    }

    /// Gives the connection back if there is no room for it.
    pub(super) fn add(&mut self, mut connection: Connection, stage: Stage) -> Result<(), Box<Connection>> {
        let index = self.free.last().copied().unwrap_or(self.seats.len());
        if index >= MOST_SEATS
            || self.poll.registry().register(connection.link.source(), Token(index), Interest::READABLE).is_err()
        {
            return Err(connection.into());
        }
        if self.free.pop().is_none() {
            self.seats.push(None);
        }
        self.seats[index] = Some(Seat { connection, stage, was_ever_skipped: false, is_awake: false });
        // It may bring frames that it has read already, of which the kernel knows nothing.
        self.read_again(index);
        Ok(())
    }

    pub(super) fn remove(&mut self, index: usize) -> Option<Seat> {
        let mut seat = self.seats.get_mut(index)?.take()?;
        self.poll.registry().deregister(seat.connection.link.source()).ok();
        self.free.push(index);
        Some(seat)
    }

    pub(super) fn read_again(&mut self, index: usize) {
        self.unfinished.push(index);
    }

    /// Lists the seats to read this tick, with one system call and without waiting.
    pub(super) fn wake_readable(&mut self, readable: &mut Vec<usize>) -> io::Result<()> {
        match self.poll.poll(&mut self.events, Some(Duration::ZERO)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => readable.clear(),
        }
        let unfinished = self.unfinished.drain(..).map(|index| (index, None));
        for (index, event) in unfinished.chain(self.events.iter().map(|event| (event.token().0, Some(event)))) {
            if let Some(Some(seat)) = self.seats.get_mut(index)
                && !std::mem::replace(&mut seat.is_awake, true)
            {
                seat.connection.link.wake(event);
                readable.push(index);
            }
        }
        readable.iter().for_each(|index| self.seats[*index].iter_mut().for_each(|seat| seat.is_awake = false));
        Ok(())
    }
}
