//! Sends a client's connection to wherever its player now is.

use std::time::Duration;

use holm_instance::{JoinRequest, LobbyMessage};
use holm_net::Connection;
use holm_protocol::{DisconnectReason, Hello, append};
use holm_store::NodeId;
use serde::{Deserialize, Serialize};

use crate::link::Request;
use crate::link::packet::Opening;
use crate::relay::RelayedClient;
use crate::{Cluster, Member};

const JOIN_AGAIN_AFTER: Duration = Duration::from_millis(200);
/// A frame that starts with this byte is a [`Redirect`] for the relay. No message for a page starts with it.
pub(crate) const REDIRECT_TAG: u8 = 0xff;

/// Says what to do with a link whose player is not, or is no longer, on the node that the link leads to.
#[derive(Serialize, Deserialize)]
pub(crate) enum Redirect {
    Arrive { node: NodeId, ticket: String },
    JoinAgain(Hello),
}

impl Cluster {
    /// Relays a joining client to the node that has their player. If no such node answers, the join is soon tried again.
    pub(crate) fn forward(&self, JoinRequest { connection, hello, attempts }: JoinRequest, node: Option<NodeId>) {
        let node = node.filter(|node| *node != self.id && !connection.is_relayed);
        self.spawn(async move |member| {
            if let Some(other) = member.simulated_node(node) {
                other.services.lobby.send(LobbyMessage::Again(JoinRequest { connection, hello, attempts }.into()));
            } else if let Some(node) = node {
                let opening = Opening::Visitor { address: connection.address.clone(), hello };
                member.relay(node, RelayedClient::new(connection, attempts, opening));
            } else {
                member.send_on(connection, attempts, Redirect::JoinAgain(hello)).await;
            }
        });
    }

    /// Deals with a client that the other node has not taken.
    pub(crate) fn turn_back(&self, mut connection: Connection, attempts: u8, opening: Opening) {
        match opening {
            Opening::Visitor { hello, .. } => self.redirect(connection, attempts, Redirect::JoinAgain(hello)),
            Opening::Arrival { .. } => connection.hang_up(Some(DisconnectReason::Unavailable)),
        }
    }

    pub(crate) fn redirect(&self, connection: Connection, attempts: u8, redirect: Redirect) {
        self.spawn(async move |member| member.send_on(connection, attempts, redirect).await);
    }
}

impl Member {
    /// Redirects a connection. Only the node that the page connected to does so, so that a link is never relayed twice.
    pub(crate) async fn send_on(&self, connection: Connection, attempts: u8, redirect: Redirect) {
        match redirect {
            _ if connection.is_relayed => {
                let mut frame = vec![REDIRECT_TAG];
                append(&mut frame, &redirect);
                connection.link.send(frame);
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
            Redirect::Arrive { node, ticket } => {
                self.relay(node, RelayedClient::new(connection, 0, Opening::Arrival { ticket }));
            }
        }
    }

    /// A simulation has no relay, so a link itself goes to the other node.
    fn simulated_node(&self, node: Option<NodeId>) -> Option<Self> {
        self.cluster.simulated.as_ref()?.find(node?)
    }

    fn relay(&self, node: NodeId, client: RelayedClient) {
        if self.cluster.simulated.is_some() {
            client.end(None, &self.cluster);
        } else if let Err(Request::Relay(client)) = self.request(node, Request::Relay(client.into())) {
            client.end(None, &self.cluster);
        }
    }
}
