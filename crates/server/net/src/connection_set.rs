//! The connections that one thread owns, and which of them have something to read.

use std::io;
use std::time::{Duration, Instant};

use holm_protocol::ClientMessage;
use mio::{Events, Interest, Poll, Token};

use crate::connection::{CloseReason, Connection, Received};
use crate::link::Link;

/// This is more than the most players that a map can have.
const MOST_CONNECTIONS: usize = 16_384;
const FEWEST_EVENTS: usize = 64;

/// A `Client` is a connection with all that its owner keeps about it. It has one index for as long as it is in the set.
pub struct ConnectionSet<Client> {
    slots: Vec<Option<Client>>,
    free: Vec<usize>,
    poll: Poll,
    events: Events,
    /// The connections to read in the next tick, whether or not anything new arrives.
    unfinished: Vec<usize>,
    is_awake: Vec<bool>,
}

impl<Client: AsMut<Connection>> ConnectionSet<Client> {
    pub fn new() -> io::Result<Self> {
        let (slots, free, unfinished, is_awake) = Default::default();
        Ok(Self { slots, free, poll: Poll::new()?, events: Events::with_capacity(FEWEST_EVENTS), unfinished, is_awake })
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    pub fn count(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Every index is below this.
    pub fn span(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn get(&mut self, index: usize) -> Option<&mut Client> {
        self.slots.get_mut(index)?.as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Client)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }

    /// Gives the client back if there is no room for it.
    pub fn add(&mut self, mut client: Client) -> Result<usize, Box<Client>> {
        let index = self.free.last().copied().unwrap_or(self.slots.len());
        let register = |source| self.poll.registry().register(source, Token(index), Interest::READABLE);
        if index >= MOST_CONNECTIONS || client.as_mut().link.source().map_or(Ok(()), register).is_err() {
            return Err(client.into());
        }
        if self.free.pop().is_none() {
            self.slots.push(None);
            self.is_awake.push(false);
        }
        // One poll must be able to report every connection.
        if self.events.capacity() < self.slots.len() {
            self.events = Events::with_capacity(2 * self.slots.len());
        }
        self.slots[index] = Some(client);
        // The link may hold frames that it has already read, which the poll would not report.
        self.unfinished.push(index);
        Ok(index)
    }

    pub fn remove(&mut self, index: usize) -> Option<Client> {
        let mut client = self.slots.get_mut(index)?.take()?;
        if let Some(source) = client.as_mut().link.source() {
            self.poll.registry().deregister(source).ok();
        }
        self.free.push(index);
        Some(client)
    }

    /// A link that cannot be polled falls silent, and so is soon given up.
    pub fn replace_link(&mut self, index: usize, link: Box<dyn Link>) {
        let Some(Some(client)) = self.slots.get_mut(index) else { return };
        let (registry, connection) = (self.poll.registry(), client.as_mut());
        if let Some(source) = std::mem::replace(&mut connection.link, link).source() {
            registry.deregister(source).ok();
        }
        if let Some(source) = connection.link.source() {
            registry.register(source, Token(index), Interest::READABLE).ok();
        }
        self.unfinished.push(index);
    }

    /// Has a connection that was left unread be read in the next tick.
    pub fn wake(&mut self, index: usize) {
        self.unfinished.push(index);
    }

    /// Has every connection read in the next tick. Call it after an interrupted tick, which may have left some unread.
    pub fn wake_all(&mut self) {
        self.unfinished = (0..self.slots.len()).collect();
    }

    /// Returns a client's next message, if it has one and has not had its share of this tick.
    #[inline]
    pub fn listen(&mut self, index: usize, now: Instant) -> Result<Option<ClientMessage>, CloseReason> {
        match self.get(index).map_or(Ok(Received::Nothing), |client| client.as_mut().listen(now))? {
            Received::Message(message) => return Ok(Some(message)),
            Received::Paused => self.unfinished.push(index),
            Received::Nothing => {}
        }
        Ok(None)
    }

    /// Lists the connections to read this tick, with one system call and without waiting.
    pub fn wake_readable(&mut self, readable: &mut Vec<usize>) -> io::Result<()> {
        match self.poll.poll(&mut self.events, Some(Duration::ZERO)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => readable.clear(),
        }
        let unfinished = self.unfinished.drain(..).map(|index| (index, None));
        for (index, event) in unfinished.chain(self.events.iter().map(|event| (event.token().0, Some(event)))) {
            if let Some(Some(client)) = self.slots.get_mut(index)
                && !std::mem::replace(&mut self.is_awake[index], true)
            {
                client.as_mut().wake(event);
                readable.push(index);
            }
        }
        for index in readable {
            self.is_awake[*index] = false;
        }
        Ok(())
    }
}
