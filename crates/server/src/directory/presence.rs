//! People on other nodes. Only the node that has someone changes their entry, and the others keep a copy.

use holm_engine::PartyId;
use holm_store::{LeaseSet, NodeId, Role};
use serde::{Deserialize, Serialize};

use super::{AccountId, Directory};
use crate::cluster::ClusterEvent;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Presence {
    pub(crate) id: AccountId,
    pub(crate) node: NodeId,
    /// That of their lease, which tells the newer of two nodes' reports.
    pub(super) turn: u64,
    pub(crate) name: String,
    pub(crate) role: Role,
    /// The key of the token that they are connected with, and the hash of their browser's mark. Either may be empty.
    pub(crate) token: String,
    pub(crate) browser: String,
    /// In their party link. It changes with their party, so an old link leads nowhere.
    pub(crate) code: String,
    pub(crate) own_party: PartyId,
    /// Their own, or the one that they are visiting.
    pub(crate) party: PartyId,
    /// Zero for its founder. A guest's is above that of everyone who was in the party before them.
    pub(super) rank: u64,
    /// Empty until they have loaded their first.
    pub(crate) map: String,
    /// The instance where they are, or are going.
    pub(super) heading: Option<u64>,
}

impl Presence {
    /// Of someone who has just come, and is in no party or map yet.
    pub(crate) fn new(id: AccountId, name: String, role: Role, own_party: PartyId) -> Self {
        Self { id, name, role, own_party, ..Self::default() }
    }
}

impl Directory {
    pub(crate) fn ids_here(&self) -> Vec<AccountId> {
        self.people().filter(|(_, person)| person.node == self.node).map(|(id, _)| id).collect()
    }

    pub(crate) fn publish(&self, id: AccountId) {
        self.here(id)
            .into_iter()
            .for_each(|person| self.event_log.tell(|| ClusterEvent::Here(person.presence.clone())));
    }

    /// A node that has handed someone over says so too, but the one that has them knows better.
    pub(crate) fn receive_presence(&mut self, presence: Presence, from: NodeId) {
        let known = self.person(presence.id).map(|person| person.turn);
        let known = known.or_else(|| self.departed.iter().find(|it| it.id == presence.id).map(|it| it.turn));
        let is_news = known < Some(presence.turn) || (known == Some(presence.turn) && from == presence.node);
        if is_news && presence.node != self.node && self.here(presence.id).is_none() {
            self.insert(presence, None);
        }
    }

    pub(crate) fn receive_leaving(&mut self, id: AccountId, turn: u64) {
        if self.person(id).is_some_and(|person| person.node != self.node && person.turn <= turn) {
            self.remove_entry(id);
        }
    }

    pub(crate) fn forget_nodes(&mut self, is_gone: impl Fn(NodeId) -> bool) {
        let gone = self.people().filter(|(_, person)| person.node != self.node && is_gone(person.node));
        gone.map(|(id, _)| id).collect::<Vec<_>>().into_iter().for_each(|id| self.remove_entry(id));
    }

    /// Their messages wait from now on.
    pub(crate) fn set_between_nodes(&mut self, id: AccountId) {
        self.people.get_mut(&id).into_iter().for_each(|person| person.instance = None);
    }

    /// For a handover: who they are, and the mark of their leases.
    pub(crate) fn handover_details(&self, id: AccountId) -> Option<(Presence, u64)> {
        self.here(id).and_then(|person| Some((person.presence.clone(), person.lease_set.as_ref()?.mark())))
    }

    pub(crate) fn renew_lease_set(&mut self, id: AccountId, lease_set: LeaseSet) {
        if let Some(person) = self.people.get_mut(&id) {
            (person.presence.turn, person.lease_set) = (lease_set.turn(), Some(lease_set));
        }
    }

    pub(crate) fn adopt(&mut self, presence: Presence, lease_set: LeaseSet) {
        let id = presence.id;
        self.insert(Presence { node: self.node, turn: lease_set.turn(), ..presence }, Some(lease_set));
        self.publish(id);
    }

    /// Another node has taken them.
    pub(crate) fn mark_moved(&mut self, id: AccountId, node: NodeId, turn: u64) {
        let Some(person) = self.people.get_mut(&id) else { return };
        (person.presence.node, person.presence.turn, person.lease_set) = (node, turn, None);
        self.event_log.tell(|| ClusterEvent::Here(person.presence.clone()));
        std::mem::take(&mut person.messages).into_iter().for_each(|message| _ = self.send(id, message));
    }
}
