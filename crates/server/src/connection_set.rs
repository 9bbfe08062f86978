//! The connections that one thread owns, and which of them have something to read.

use std::io;
use std::time::{Duration, Instant};

use holm_protocol::ClientMessage;
use mio::{Events, Interest, Poll, Token};

use crate::connection::{CloseReason, Connection, Received};
use crate::link::Link;

/// Above the most players in a map.
const MOST_CONNECTIONS: usize = 16_384;
const FEWEST_EVENTS: usize = 64;

pub(crate) struct Seat<State> {
    pub(crate) connection: Connection,
    pub(crate) state: State,
    is_awake: bool,
}

pub(crate) struct ConnectionSet<State> {
    seats: Vec<Option<Seat<State>>>,
    free: Vec<usize>,
    poll: Poll,
    events: Events,
    /// Those to read next tick whether or not anything new arrives.
    unfinished: Vec<usize>,
}

impl<State> ConnectionSet<State> {
    pub(crate) fn new() -> io::Result<Self> {
        let (seats, free, unfinished) = Default::default();
        Ok(Self { seats, free, poll: Poll::new()?, events: Events::with_capacity(FEWEST_EVENTS), unfinished })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count() == 0
    }

    pub(crate) fn count(&self) -> usize {
        self.seats.len() - self.free.len()
    }

    /// Every index is below this.
    pub(crate) fn span(&self) -> usize {
        self.seats.len()
    }

    pub(crate) fn get(&mut self, index: usize) -> Option<&mut Seat<State>> {
        self.seats.get_mut(index)?.as_mut()
    }

    /// Gives the connection back if there is no room for it.
    pub(crate) fn add(&mut self, mut connection: Connection, state: State) -> Result<usize, Box<(Connection, State)>> {
        let index = self.free.last().copied().unwrap_or(self.seats.len());
        let register = |source| self.poll.registry().register(source, Token(index), Interest::READABLE);
        if index >= MOST_CONNECTIONS || connection.link.source().map_or(Ok(()), register).is_err() {
            return Err((connection, state).into());
        }
        if self.free.pop().is_none() {
            self.seats.push(None);
        }
        // One poll must be able to report every seat.
        if self.events.capacity() < self.seats.len() {
            self.events = Events::with_capacity(2 * self.seats.len());
        }
        self.seats[index] = Some(Seat { connection, state, is_awake: false });
        // It may bring frames that it has read already, of which the kernel knows nothing.
        self.unfinished.push(index);
        Ok(index)
    }

    pub(crate) fn remove(&mut self, index: usize) -> Option<(Connection, State)> {
        let mut seat = self.seats.get_mut(index)?.take()?;
        seat.connection.link.source().map(|source| self.poll.registry().deregister(source));
        self.free.push(index);
        Some((seat.connection, seat.state))
    }

    /// A link that cannot be polled falls silent, and so is soon given up.
    pub(crate) fn replace_link(&mut self, index: usize, link: Box<dyn Link>) {
        let Some(Some(Seat { connection, .. })) = self.seats.get_mut(index) else { return };
        let registry = self.poll.registry();
        std::mem::replace(&mut connection.link, link).source().map(|source| registry.deregister(source));
        connection.link.source().map(|source| registry.register(source, Token(index), Interest::READABLE));
        self.unfinished.push(index);
    }

    /// For a seat that has been left unread.
    pub(crate) fn wake(&mut self, index: usize) {
        self.unfinished.push(index);
    }

    /// For when a tick was cut short, and may have left some unread.
    pub(crate) fn wake_all(&mut self) {
        self.unfinished = (0..self.seats.len()).collect();
    }

    /// A seat's next message, if it has one and has not had its share of this tick.
    #[inline]
    pub(crate) fn listen(&mut self, index: usize, now: Instant) -> Result<Option<ClientMessage>, CloseReason> {
        match self.get(index).map_or(Ok(Received::Nothing), |seat| seat.connection.listen(now))? {
            Received::Message(message) => return Ok(Some(message)),
            Received::Paused => self.unfinished.push(index),
            Received::Nothing => {}
        }
        Ok(None)
    }

    /// Lists the seats to read this tick, with one system call and without waiting.
    pub(crate) fn wake_readable(&mut self, readable: &mut Vec<usize>) -> io::Result<()> {
        match self.poll.poll(&mut self.events, Some(Duration::ZERO)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => readable.clear(),
        }
        let unfinished = self.unfinished.drain(..).map(|index| (index, None));
        for (index, event) in unfinished.chain(self.events.iter().map(|event| (event.token().0, Some(event)))) {
            if let Some(Some(seat)) = self.seats.get_mut(index)
                && !std::mem::replace(&mut seat.is_awake, true)
            {
                seat.connection.wake(event);
                readable.push(index);
            }
        }
        readable.iter().for_each(|index| self.seats[*index].iter_mut().for_each(|seat| seat.is_awake = false));
        Ok(())
    }
}
