//! Passes frames between the pages that came to this node and the nodes that run their maps.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_instance::{JoinRequest, LobbyMessage};
use holm_net::Link;
use holm_net::{Arrival, CloseReason, Connection, ConnectionSet, WebSocketLink};
use holm_protocol::{ClientMessage, DisconnectReason, Hello, append, decode, encode};
use holm_store::NodeId;
use mio::{Events, Interest, Poll, Token};
use serde::{Deserialize, Serialize};

use crate::calls::Call;
use crate::{Cluster, Member};

/// The relay's longest wait. It forwards a snapshot at once, and an input within this long.
const TURN: Duration = Duration::from_millis(2);
const CHECK_EVERY: Duration = Duration::from_millis(500);
const EVENTS_PER_TURN: usize = 1024;
const JOIN_AGAIN_AFTER: Duration = Duration::from_millis(200);
/// No message for a page starts with this byte.
const REDIRECT_TAG: u8 = 0xff;

/// Says what to do with a link whose player is not, or is no longer, on the node that the link leads to.
#[derive(Serialize, Deserialize)]
pub(crate) enum Redirect {
    Arrive { node: NodeId, ticket: String },
    JoinAgain(Hello),
}

pub(crate) struct RelayedClient {
    connection: Connection,
    upstream: Upstream,
    /// How many times the client has been redirected since its hello.
    attempts: u8,
}

impl AsMut<Connection> for RelayedClient {
    fn as_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }
}

struct Upstream {
    node: NodeId,
    link: WebSocketLink,
}

struct Relay<'a> {
    member: &'a Member,
    connections: ConnectionSet<RelayedClient>,
    /// Polls the links to other nodes.
    poll: Poll,
    /// The clients whose upstream node may have sent more than has been forwarded.
    unfinished: Vec<usize>,
}

impl Cluster {
    /// Relays a joining client to the node that has their player. If no such node answers, the join is soon tried again.
    pub(crate) fn forward(&self, JoinRequest { connection, hello, attempts }: JoinRequest, node: Option<NodeId>) {
        let node = node.filter(|node| *node != self.id && !connection.is_relayed);
        self.spawn(async move |member| {
            if let Some(other) = member.simulated_node(node) {
                return other
                    .services
                    .lobby
                    .send(LobbyMessage::Again(JoinRequest { connection, hello, attempts }.into()));
            }
            let call = Call::Visitor { address: connection.address.clone() };
            if let Some(node) = node
                && let Some(mut upstream) = member.dial(node, &call).await
            {
                upstream.link.send(encode(&ClientMessage::Hello(hello)).into()).ok();
                member.cluster.clients.send(Some(RelayedClient { connection, upstream, attempts })).ok();
            } else {
                member.send_on(connection, attempts, Redirect::JoinAgain(hello)).await;
            }
        });
    }
}

impl Member {
    /// Redirects a connection. Only the node that the page connected to does so, so that a link is never relayed twice.
    pub(crate) async fn send_on(&self, mut connection: Connection, attempts: u8, redirect: Redirect) {
        match redirect {
            _ if connection.is_relayed => {
                let mut frame = vec![REDIRECT_TAG];
                append(&mut frame, &redirect);
                connection.link.send(frame.into()).ok();
            }
            Redirect::JoinAgain(hello) => {
                tokio::time::sleep(JOIN_AGAIN_AFTER).await;
                self.services.lobby.send(LobbyMessage::Again(JoinRequest { connection, hello, attempts }.into()));
            }
            Redirect::Arrive { node, ticket } if node == self.cluster.id => {
                self.receive(&ticket, connection.link, false)
            }
            Redirect::Arrive { node, ticket } if let Some(other) = self.simulated_node(Some(node)) => {
                other.receive(&ticket, connection.link, false)
            }
            Redirect::Arrive { node, ticket } => match self.dial(node, &Call::Arrival { ticket }).await {
                Some(upstream) => {
                    _ = self.cluster.clients.send(Some(RelayedClient { connection, upstream, attempts: 0 }))
                }
                None => connection.hang_up(Some(DisconnectReason::Unavailable)),
            },
        }
    }

    /// A simulation has no relay, so a link itself goes to the other node.
    fn simulated_node(&self, node: Option<NodeId>) -> Option<Self> {
        self.cluster.simulated.as_ref()?.find(node?)
    }

    async fn dial(&self, node: NodeId, call: &Call) -> Option<Upstream> {
        let ((), stream) = self.open(node, call).await?;
        Some(Upstream { node, link: WebSocketLink::towards_node(stream.into_std().ok()?).ok()? })
    }

    /// Runs the relay until `clients` yields none.
    pub(crate) fn relay(&self, clients: &Receiver<Option<RelayedClient>>) -> io::Result<()> {
        let mut relay =
            Relay { member: self, connections: ConnectionSet::new()?, poll: Poll::new()?, unfinished: Vec::new() };
        let (mut events, mut readable, mut last_check) =
            (Events::with_capacity(EVENTS_PER_TURN), Vec::new(), Instant::now());
        loop {
            self.cluster.counts.relayed.store(relay.connections.count() as u64, Relaxed);
            let awaited = relay.connections.is_empty().then(|| clients.recv().unwrap_or(None));
            for client in awaited.into_iter().chain(clients.try_iter()) {
                let Some(client) = client else {
                    for index in 0..relay.connections.span() {
                        relay.end(index, Some(DisconnectReason::Stopping));
                    }
                    return Ok(());
                };
                relay.add(client);
            }
            relay.poll.poll(&mut events, Some(TURN)).ok();
            let now = Instant::now();
            let unfinished = std::mem::take(&mut relay.unfinished).into_iter().map(|index| (index, None));
            for (index, event) in unfinished.chain(events.iter().map(|event| (event.token().0, Some(event)))) {
                if let Some(client) = relay.connections.get(index) {
                    client.upstream.link.wake(event);
                }
                relay.pass_down(index, now).unwrap_or_else(|reason| relay.end(index, reason));
            }
            relay.unfinished.sort_unstable();
            relay.unfinished.dedup();
            relay.connections.wake_readable(&mut readable)?;
            for &index in &readable {
                relay.pass_up(index, now).unwrap_or_else(|reason| relay.end(index, reason));
            }
            if now - last_check > CHECK_EVERY {
                last_check = now;
                for index in 0..relay.connections.span() {
                    relay.check_timeouts(index, now).unwrap_or_else(|reason| relay.end(index, reason));
                }
            }
        }
    }
}

impl Relay<'_> {
    fn add(&mut self, client: RelayedClient) {
        let index = match self.connections.add(client) {
            Ok(index) => index,
            Err(mut refused) => return refused.connection.hang_up(Some(DisconnectReason::Busy)),
        };
        let source = self.connections.get(index).and_then(|client| client.upstream.link.source());
        match source.map(|source| self.poll.registry().register(source, Token(index), Interest::READABLE)) {
            Some(Ok(())) => self.unfinished.push(index),
            _ => self.end(index, Some(DisconnectReason::Busy)),
        }
    }

    /// Forwards frames to a page. None is read while the page is behind, so its map feels the backpressure as if there
    /// were no relay.
    fn pass_down(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let Some(client) = self.connections.get(index) else { return Ok(()) };
        while client.connection.is_writable(now)? {
            match client.upstream.link.receive().map_err(|_| None)? {
                Arrival::Frame(frame) if frame.first() == Some(&REDIRECT_TAG) => {
                    let redirect = decode(&frame[1..]).map_err(|_| None)?;
                    if let Some(RelayedClient { connection, attempts, .. }) = self.connections.remove(index) {
                        self.member
                            .cluster
                            .spawn(async move |member| member.send_on(connection, attempts, redirect).await);
                    }
                    return Ok(());
                }
                Arrival::Frame(frame) => client.connection.link.send(frame)?,
                Arrival::SignOfLife => {}
                Arrival::Nothing if client.connection.is_writable(now)? => return Ok(()),
                Arrival::Nothing | Arrival::Paused => break,
            }
        }
        self.unfinished.push(index);
        Ok(())
    }

    fn pass_up(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        while let Some(message) = self.connections.listen(index, now)?
            && let Some(client) = self.connections.get(index)
        {
            // A failure is ignored: if the upstream node has hung up, its last frames must still be read.
            client.upstream.link.send(encode(&message).into()).ok();
        }
        Ok(())
    }

    fn check_timeouts(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let Some(client) = self.connections.get(index) else { return Ok(()) };
        if self.member.cluster.node_list.lock().is_gone(client.upstream.node) {
            return Err(Some(DisconnectReason::Crashed));
        }
        client.upstream.link.flush()?;
        client.connection.check_timeouts(now)
    }

    /// Unless they have left for good, their avatar waits for them to come back by any node.
    fn end(&mut self, index: usize, reason: CloseReason) {
        let Some(RelayedClient { mut connection, mut upstream, .. }) = self.connections.remove(index) else { return };
        if matches!(reason, Some(DisconnectReason::Left | DisconnectReason::Malformed | DisconnectReason::TooFast)) {
            upstream.link.leave();
        }
        connection.hang_up(reason);
    }
}
