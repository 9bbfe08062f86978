//! What nodes tell each other through the broker.

use holm_engine::PartyId;
use holm_store::NodeId;
use serde::{Deserialize, Serialize};

use super::Member;
use super::scribe::Chore;
use crate::chat::Line;
use crate::directory::{PersonId, Presence};
use crate::host::Errand;
use crate::lock;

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
    /// That node passes it on if they have moved.
    Errand {
        node: NodeId,
        person: PersonId,
        errand: Errand,
    },
    /// The key of a document that has a new version in the database.
    Saved(String),
}

impl Member {
    pub(super) fn take_news(&self, from: NodeId, news: News) {
        let Self { shared, cluster } = self;
        match news {
            News::Here(presence) => shared.change_parties(|directory| directory.hear_of(presence, from)),
            News::Left { person, turn } => shared.change_parties(|directory| directory.hear_of_leaving(person, turn)),
            News::Expelled { person, party } => lock(&shared.directory).see_to_expulsion(person, party),
            News::Chat(line) => shared.chat.post_here(line),
            News::Errand { node, person, errand } if node == cluster.id => shared.send(person, errand),
            News::Errand { .. } => {}
            News::Saved(key) => _ = cluster.chores.send(Chore::Reread(key)),
        }
    }
}
