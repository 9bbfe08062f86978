//! Passes frames between the pages that came to this node and one other node, which runs their maps.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use holm_net::{CloseReason, Connection, ConnectionSet, SendBatch};
use holm_protocol::{DisconnectReason, decode};
use rustc_hash::FxHashMap;

use crate::calls::PATIENCE;
use crate::link::packet::{Channel, Down, Opening, Packet, Up};
use crate::redirect::REDIRECT_TAG;
use crate::{Cluster, Member};

pub(crate) struct RelayedClient {
    connection: Connection,
    /// How many times the client has been redirected since its hello.
    attempts: u8,
    channel: Channel,
    /// Until the other node has taken the client, this has what it was asked, and when.
    opening: Option<Box<(Opening, Instant)>>,
    /// Whether the other node was last told that the client is backed up.
    was_backed_up: bool,
}

pub(crate) struct Relay {
    member: Member,
    clients: ConnectionSet<RelayedClient>,
    by_channel: FxHashMap<Channel, usize>,
    last_channel: Channel,
    batch: SendBatch,
    /// This is only a buffer.
    readable: Vec<usize>,
}

impl RelayedClient {
    pub(crate) fn new(connection: Connection, attempts: u8, opening: Opening) -> Self {
        Self { connection, attempts, channel: 0, opening: Some((opening, Instant::now()).into()), was_backed_up: false }
    }

    /// Ends the relaying of a client that is still there. One that the other node had yet to take is given another chance.
    pub(crate) fn end(mut self, reason: CloseReason, cluster: &Cluster) {
        match self.opening {
            Some(opening) => cluster.turn_back(self.connection, self.attempts, opening.0),
            None => self.connection.hang_up(reason),
        }
    }
}

impl AsMut<Connection> for RelayedClient {
    fn as_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }
}

impl Relay {
    pub(crate) fn new(member: Member) -> Self {
        let (clients, by_channel, last_channel, batch, readable) = Default::default();
        Self { member, clients, by_channel, last_channel, batch, readable }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.clients.is_empty()
    }

    pub(crate) fn add(&mut self, client: RelayedClient, out: &mut Vec<u8>) {
        self.last_channel = self.last_channel.wrapping_add(1);
        let (channel, opening) = (self.last_channel, client.opening.as_ref().map(|opening| opening.0.clone()));
        match self.clients.add(RelayedClient { channel, ..client }) {
            Ok(index) => self.by_channel.insert(channel, index),
            Err(mut refused) => return refused.connection.hang_up(Some(DisconnectReason::Busy)),
        };
        self.member.cluster.counts.relayed.fetch_add(1, Relaxed);
        if let Some(opening) = opening {
            Packet::Up(channel, Up::Open(opening.into())).write(out);
        }
    }

    /// Waits until [`Self::pass_up`] may have something to do.
    pub(crate) fn news(&self) -> impl Future<Output = ()> + Send + use<> {
        self.clients.news()
    }

    pub(crate) fn pass_up(&mut self, out: &mut Vec<u8>, now: Instant) {
        self.clients.wake_readable(&mut self.readable);
        for position in 0..self.readable.len() {
            let index = self.readable[position];
            if let Err(reason) = self.read(index, out, now) {
                // Unless they have left for good, their avatar waits for them to come back by any node.
                let has_left = matches!(
                    reason,
                    Some(DisconnectReason::Left | DisconnectReason::Malformed | DisconnectReason::TooFast)
                );
                if let Some(mut client) = self.close(index, has_left, out) {
                    client.connection.hang_up(reason);
                }
            }
        }
    }

    /// Call [`Self::submit`] after a series of these.
    pub(crate) fn receive(&mut self, channel: Channel, down: Down, out: &mut Vec<u8>) {
        let Some(&index) = self.by_channel.get(&channel) else { return };
        let Some(client) = self.clients.get(index) else { return };
        match down {
            Down::Opened => client.opening = None,
            Down::Frame([REDIRECT_TAG, redirect @ ..]) => {
                if let (Some(client), Ok(redirect)) = (self.close(index, false, out), decode(redirect)) {
                    self.member.cluster.redirect(client.connection, client.attempts, redirect);
                }
            }
            Down::Frame(frame) => self.batch.add(&client.connection.link, frame),
            Down::Closed => {
                if let Some(mut client) = self.remove(index) {
                    client.connection.hang_up(None);
                }
            }
        }
    }

    /// Gives the workers the frames that have been received.
    pub(crate) fn submit(&mut self) {
        self.batch.submit();
    }

    pub(crate) fn give_up_on_unopened(&mut self, out: &mut Vec<u8>, now: Instant) {
        for index in 0..self.clients.span() {
            let opening = self.clients.get(index).and_then(|client| client.opening.as_ref());
            if opening.is_some_and(|opening| now - opening.1 > PATIENCE)
                && let Some(client) = self.close(index, false, out)
            {
                client.end(None, &self.member.cluster);
            }
        }
    }

    pub(crate) fn end_all(&mut self, reason: CloseReason) {
        for index in 0..self.clients.span() {
            if let Some(client) = self.remove(index) {
                client.end(reason, &self.member.cluster);
            }
        }
    }

    fn read(&mut self, index: usize, out: &mut Vec<u8>, now: Instant) -> Result<(), CloseReason> {
        let Some(channel) = self.clients.get(index).map(|client| client.channel) else { return Ok(()) };
        while let Some(message) = self.clients.listen(index, now)? {
            Packet::Up(channel, Up::Message(message)).write(out);
        }
        if let Some(client) = self.clients.get(index).filter(|it| it.was_backed_up != it.connection.is_backed_up()) {
            client.was_backed_up = !client.was_backed_up;
            Packet::Up(channel, Up::Congested(client.was_backed_up)).write(out);
        }
        Ok(())
    }

    /// Removes a client, and tells the other node.
    fn close(&mut self, index: usize, has_left: bool, out: &mut Vec<u8>) -> Option<RelayedClient> {
        self.remove(index).inspect(|client| Packet::Up(client.channel, Up::Closed(has_left)).write(out))
    }

    fn remove(&mut self, index: usize) -> Option<RelayedClient> {
        self.batch.submit();
        let client = self.clients.remove(index)?;
        self.by_channel.remove(&client.channel);
        self.member.cluster.counts.relayed.fetch_sub(1, Relaxed);
        Some(client)
    }
}

/// A link's task is dropped with clients only when this node stops.
impl Drop for Relay {
    fn drop(&mut self) {
        self.end_all(Some(DisconnectReason::Stopping));
    }
}
