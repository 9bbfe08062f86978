//! The connections that one reader has, and which of them have something to read.

use std::sync::Arc;
use std::time::Instant;

use holm_protocol::{ClientMessage, MAX_ENTITIES};

use crate::connection::{CloseReason, Connection, Received};
use crate::inbox::ReadyList;
use crate::link::Link;

/// A `Client` is a connection with all that its owner keeps about it. It has one index for as long as it is in the set.
pub struct ConnectionSet<Client> {
    slots: Vec<Option<Client>>,
    free: Vec<usize>,
    ready: Arc<ReadyList>,
    /// The connections to read in the next tick, whether or not anything new arrives.
    unfinished: Vec<u32>,
}

impl<Client> Default for ConnectionSet<Client> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), ready: Arc::default(), unfinished: Vec::new() }
    }
}

impl<Client: AsMut<Connection>> ConnectionSet<Client> {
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

    pub fn peek(&self, index: usize) -> Option<&Client> {
        self.slots.get(index)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Client)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }

    /// Gives the client back if there is no room for it. There is room for more than the most players that a map can have.
    pub fn add(&mut self, client: Client) -> Result<usize, Box<Client>> {
        if self.count() >= MAX_ENTITIES {
            return Err(client.into());
        }
        let index = self.free.pop().unwrap_or(self.slots.len());
        if index == self.slots.len() {
            self.slots.push(None);
        }
        self.slots[index] = Some(client);
        self.subscribe(index);
        Ok(index)
    }

    /// What the client has sent and is unread goes with it, to whoever has it next.
    pub fn remove(&mut self, index: usize) -> Option<Client> {
        let mut client = self.slots.get_mut(index)?.take()?;
        if let Some(inbox) = client.as_mut().link.inbox() {
            inbox.subscribe(None);
        }
        self.free.push(index);
        Some(client)
    }

    pub fn replace_link(&mut self, index: usize, link: Link) {
        if let Some(client) = self.get(index) {
            client.as_mut().link = link;
            self.subscribe(index);
        }
    }

    /// Has a connection that was left unread be read in the next tick.
    pub fn wake(&mut self, index: usize) {
        self.unfinished.push(index as u32);
    }

    /// Has every connection read in the next tick. Call it after an interrupted tick, which may have left some unread.
    pub fn wake_all(&mut self) {
        self.unfinished = (0..self.slots.len() as u32).collect();
    }

    /// Waits until a connection may have something to read. It is for a reader that has no tick.
    pub fn news(&self) -> impl Future<Output = ()> + Send + use<Client> {
        let awaited = self.unfinished.is_empty().then(|| Arc::clone(&self.ready));
        async move {
            if let Some(ready) = awaited {
                ready.news().await;
            }
        }
    }

    /// Returns a client's next message, if it has one and has not had its share of this tick.
    #[inline]
    pub fn listen(&mut self, index: usize, now: Instant) -> Result<Option<ClientMessage>, CloseReason> {
        match self.get(index).map_or(Ok(Received::Nothing), |client| client.as_mut().listen(now))? {
            Received::Message(message) => return Ok(Some(message)),
            Received::Paused => self.wake(index),
            Received::Nothing => {}
        }
        Ok(None)
    }

    /// Lists the connections to read in this tick, in the order of their indices.
    pub fn wake_readable(&mut self, readable: &mut Vec<usize>) {
        self.ready.take(&mut self.unfinished);
        self.unfinished.sort_unstable();
        self.unfinished.dedup();
        readable.clear();
        for index in self.unfinished.drain(..).map(|index| index as usize) {
            if let Some(Some(client)) = self.slots.get_mut(index) {
                client.as_mut().wake();
                readable.push(index);
            }
        }
    }

    fn subscribe(&mut self, index: usize) {
        if let Some(inbox) = self.slots[index].as_mut().and_then(|client| client.as_mut().link.inbox()) {
            inbox.subscribe(Some((Arc::clone(&self.ready), index as u32)));
        }
        self.wake(index);
    }
}
