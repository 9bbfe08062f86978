//! People on other nodes. Only the node that has someone changes their entry, and the others keep a copy.

use holm_common::{Event, Topic};
use holm_replication::PartyId;
use holm_store::{LeaseSet, NodeId, Role};
use serde::{Deserialize, Serialize};

use super::registry::Registry;
use crate::message::PlayerMessage;
use crate::player::AccountId;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Presence {
    pub id: AccountId,
    pub node: NodeId,
    /// The turn of the player's lease, which shows which of two nodes' reports is newer.
    pub(super) turn: u64,
    pub name: String,
    pub role: Role,
    /// The key of the token that they are connected with, and the hash of their browser's mark. Either may be empty.
    pub token: String,
    pub browser: String,
    /// The code in their party link. It changes with their party, so an old link leads nowhere.
    pub code: String,
    pub(crate) own_party: PartyId,
    /// Their own, or the one that they are visiting.
    pub party: PartyId,
    /// Zero for its founder. A guest's is above that of everyone who was in the party before them.
    pub(super) rank: u64,
    /// The map that they are in. It is empty until they have loaded their first.
    pub map: String,
    /// The instance where they are, or are going.
    pub(super) heading: Option<u64>,
}

impl Presence {
    /// Makes the presence of a player who has just come, and is in no party or map yet.
    pub fn new(id: AccountId, name: String, role: Role, own_party: PartyId) -> Self {
        Self { id, name, role, own_party, ..Self::default() }
    }
}

#[derive(Serialize, Deserialize)]
pub enum PresenceEvent {
    Here(Presence),
    Left {
        person: AccountId,
        turn: u64,
    },
    Expelled {
        person: AccountId,
        party: PartyId,
    },
    /// A message for a player on `node`, which forwards it if they have moved.
    Message {
        node: NodeId,
        person: AccountId,
        message: PlayerMessage,
    },
}

impl Event for PresenceEvent {
    const TOPIC: Topic = Topic::Presence;
}

impl Registry {
    pub(super) fn receive(&mut self, from: NodeId, event: PresenceEvent) {
        match event {
            PresenceEvent::Here(presence) => self.receive_presence(presence, from),
            PresenceEvent::Left { person, turn } => self.receive_leaving(person, turn),
            PresenceEvent::Expelled { person, party } => self.apply_expulsion(person, party),
            PresenceEvent::Message { node, person, message } if node == self.node => self.send(person, message),
            PresenceEvent::Message { .. } => {}
        }
    }

    pub(super) fn ids_here(&self) -> Vec<AccountId> {
        self.people().filter(|(_, person)| person.node == self.node).map(|(id, _)| id).collect()
    }

    pub(super) fn publish(&self, id: AccountId) {
        if let Some(person) = self.here(id) {
            self.events.publish(|| PresenceEvent::Here(person.presence.clone()));
        }
    }

    /// Both nodes report a handover. When two reports have the same turn, the one from the node that has the player wins.
    pub(super) fn receive_presence(&mut self, presence: Presence, from: NodeId) {
        let known = self.person(presence.id).map(|person| person.turn);
        let known = known.or_else(|| self.departed.iter().find(|it| it.id == presence.id).map(|it| it.turn));
        let is_news = known < Some(presence.turn) || (known == Some(presence.turn) && from == presence.node);
        if is_news && presence.node != self.node && self.here(presence.id).is_none() {
            self.insert(presence, None);
        }
    }

    pub(super) fn receive_leaving(&mut self, id: AccountId, turn: u64) {
        if self.person(id).is_some_and(|person| person.node != self.node && person.turn <= turn) {
            self.remove_entry(id);
        }
    }

    pub(super) fn forget_nodes(&mut self, is_gone: impl Fn(NodeId) -> bool) {
        let gone = self.people().filter(|(_, person)| person.node != self.node && is_gone(person.node));
        for id in gone.map(|(id, _)| id).collect::<Vec<_>>() {
            self.remove_entry(id);
        }
    }

    /// Their messages wait from now on.
    pub(super) fn set_between_nodes(&mut self, id: AccountId) {
        if let Some(person) = self.people.get_mut(&id) {
            person.instance = None;
        }
    }

    pub(super) fn renew_lease_set(&mut self, id: AccountId, lease_set: LeaseSet) {
        if let Some(person) = self.people.get_mut(&id) {
            (person.presence.turn, person.lease_set) = (lease_set.turn(), Some(lease_set));
        }
    }

    pub(super) fn adopt(&mut self, presence: Presence, lease_set: LeaseSet) {
        let id = presence.id;
        self.insert(Presence { node: self.node, turn: lease_set.turn(), ..presence }, Some(lease_set));
        self.publish(id);
    }

    /// Another node has taken them.
    pub(super) fn mark_moved(&mut self, id: AccountId, node: NodeId, turn: u64) {
        let Some(person) = self.people.get_mut(&id) else { return };
        (person.presence.node, person.presence.turn, person.lease_set) = (node, turn, None);
        self.events.publish(|| PresenceEvent::Here(person.presence.clone()));
        for message in std::mem::take(&mut person.messages) {
            self.send(id, message);
        }
    }
}
