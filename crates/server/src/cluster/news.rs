//! What nodes tell each other through the broker.

use holm_engine::PartyId;
use holm_store::{NodeId, Rules};
use serde::{Deserialize, Serialize};

use super::Member;
use crate::chat::Line;
use crate::directory::{AccountId, Presence};
use crate::host::PlayerMessage;
use crate::transcript::Speech;
use crate::{clock, lock};

#[derive(Serialize, Deserialize)]
pub(crate) enum ClusterEvent {
    Here(Presence),
    Left {
        person: AccountId,
        turn: u64,
    },
    Expelled {
        person: AccountId,
        party: PartyId,
    },
    Chat(Line),
    Said(Speech),
    Rules(Rules),
    /// That node passes it on if they have moved.
    PlayerMessage {
        node: NodeId,
        person: AccountId,
        message: PlayerMessage,
    },
    /// The key of a document whose lease that node has released. It may have a new version in the database.
    Released(String),
    /// The key of a player's document, which that node would like to change.
    Wanted(String),
}

impl Member {
    pub(super) fn take_news(&self, from: NodeId, news: ClusterEvent) {
        let Self { shared, cluster } = self;
        match news {
            ClusterEvent::Here(presence) => lock(&shared.directory).receive_presence(presence, from),
            ClusterEvent::Left { person, turn } => lock(&shared.directory).receive_leaving(person, turn),
            ClusterEvent::Expelled { person, party } => lock(&shared.directory).apply_expulsion(person, party),
            ClusterEvent::Chat(line) => shared.chat.post_here(line),
            ClusterEvent::Said(speech) => shared.transcript.note_here(speech),
            ClusterEvent::Rules(rules) => shared.rules.adopt(rules),
            ClusterEvent::PlayerMessage { node, person, message } if node == cluster.id => shared.send(person, message),
            ClusterEvent::PlayerMessage { .. } => {}
            ClusterEvent::Released(key) => shared.documents.receive_release(&key.as_str().into()),
            ClusterEvent::Wanted(key) => shared.documents.receive_want(&key.as_str().into(), clock::now()),
        }
    }
}
