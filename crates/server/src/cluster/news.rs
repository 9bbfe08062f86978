//! What nodes tell each other through the broker.

use holm_engine::PartyId;
use holm_store::{NodeId, Rules};
use serde::{Deserialize, Serialize};

use super::Member;
use crate::chat::Line;
use crate::directory::{PersonId, Presence};
use crate::host::Errand;
use crate::transcript::Speech;
use crate::{clock, lock};

#[derive(Serialize, Deserialize)]
pub(crate) enum News {
    Here(Presence),
    Left {
        person: PersonId,
        turn: u64,
    },
    Expelled {
        person: PersonId,
        party: PartyId,
    },
    Chat(Line),
    Said(Speech),
    Rules(Rules),
    /// That node passes it on if they have moved.
    Errand {
        node: NodeId,
        person: PersonId,
        errand: Errand,
    },
    /// The key of a document whose lease that node has released. It may have a new version in the database.
    Released(String),
    /// The key of a player's document, which that node would like to change.
    Wanted(String),
}

impl Member {
    pub(super) fn take_news(&self, from: NodeId, news: News) {
        let Self { shared, cluster } = self;
        match news {
            News::Here(presence) => lock(&shared.directory).hear_of(presence, from),
            News::Left { person, turn } => lock(&shared.directory).hear_of_leaving(person, turn),
            News::Expelled { person, party } => lock(&shared.directory).see_to_expulsion(person, party),
            News::Chat(line) => shared.chat.post_here(line),
            News::Said(speech) => shared.transcript.note_here(speech),
            News::Rules(rules) => shared.rules.adopt(rules),
            News::Errand { node, person, errand } if node == cluster.id => shared.send(person, errand),
            News::Errand { .. } => {}
            News::Released(key) => shared.documents.hear_of_release(&key.as_str().into()),
            News::Wanted(key) => shared.documents.hear_of_want(&key.as_str().into(), clock::now()),
        }
    }
}
