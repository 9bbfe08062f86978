//! Who is where, and with whom. Each player is in exactly one place, because each call here is one change under one lock.

pub(crate) mod parties;
pub(crate) mod presence;
pub(crate) mod registry;

use std::sync::Arc;

use holm_common::Events;
use holm_replication::PartyId;
use holm_store::{LeaseSet, NodeId};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use self::parties::PartyLink;
use self::presence::{Presence, PresenceEvent};
use self::registry::{LastParty, Listed, OnlinePlayer, Registry};
use crate::chat::Line;
use crate::message::{Mailbox, PlayerMessage};
use crate::names;
use crate::player::AccountId;

pub struct Directory(Mutex<Registry>);

/// Where a player is on this node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    /// They are loading their first map, or are on their way to another node.
    Between,
    Instance(u64),
}

/// The party that someone is in.
#[derive(Default)]
pub struct PartyView {
    pub id: PartyId,
    /// The code in their own link to it.
    pub code: String,
    pub is_guest: bool,
    /// Its founder, if they are online.
    pub leader: Option<AccountId>,
    /// The founder comes first.
    pub members: Vec<Listed>,
}

/// What it takes to choose an instance for someone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PartyLocations {
    pub party: PartyId,
    /// The instances where their party's members are, or are going.
    pub friends_at: Vec<u64>,
}

/// Looking players up, on any node unless it says otherwise.
impl Directory {
    pub fn find(&self, id: AccountId) -> Option<Presence> {
        self.0.lock().person(id).map(|person| person.presence.clone())
    }

    pub fn is_online(&self, id: AccountId) -> bool {
        self.0.lock().person(id).is_some()
    }

    /// Whether they are online, or have lately left.
    pub fn knows(&self, id: AccountId) -> bool {
        self.0.lock().knows(id)
    }

    /// Returns none unless they are on this node.
    pub fn locate(&self, id: AccountId) -> Option<Location> {
        let locate = |person: &OnlinePlayer| person.instance.as_ref().map(|it| Location::Instance(it.number()));
        self.0.lock().here(id).map(|person| locate(person).unwrap_or(Location::Between))
    }

    pub fn count(&self) -> usize {
        self.0.lock().people().len()
    }

    /// Lists what `pick` makes of each player. The maps wait while it runs, so it must be quick.
    pub fn select<T>(&self, mut pick: impl FnMut(&Presence) -> Option<T>) -> Vec<T> {
        self.0.lock().people().filter_map(|(_, person)| pick(person)).collect()
    }

    pub fn ids_here(&self) -> Vec<AccountId> {
        self.0.lock().ids_here()
    }

    /// Whether they are on this node.
    pub fn is_here(&self, id: AccountId) -> bool {
        self.0.lock().here(id).is_some()
    }

    /// Finds the online player whose name has this form, which is one of [`crate::names::forms`].
    pub fn named(&self, form: &str) -> Option<AccountId> {
        self.0.lock().named(form)
    }

    /// All who have lately left under a name with one of these forms, with the last to leave first.
    pub fn formerly_named(&self, forms: &names::Forms) -> Vec<AccountId> {
        self.0.lock().formerly_named(forms)
    }

    /// Returns how many are online, and the first of those whose names hold `filter`: staff, and then the rest by name.
    pub fn search(&self, filter: &str, most: usize) -> (usize, Vec<Listed>) {
        self.0.lock().search(filter, most)
    }
}

/// Coming, moving and going.
impl Directory {
    pub fn new(node: NodeId, events: Events, party_size: usize) -> Self {
        Self(Registry::new(node, events, party_size).into())
    }

    /// Adds a player to their own party, or to the one that they last visited if that visit can go on. Returns that party.
    pub fn add(&self, presence: Presence, lease_set: LeaseSet, last: LastParty) -> PartyId {
        self.0.lock().add(presence, lease_set, last)
    }

    /// Does nothing unless they are on this node.
    pub fn remove(&self, id: AccountId) {
        self.0.lock().remove(id);
    }

    /// Changes the token of a player whom another page has taken over.
    pub fn set_token(&self, id: AccountId, token: String) {
        self.0.lock().change(id, |presence| presence.token = token);
    }

    /// Notes the instance that they are loading, so that their party can follow.
    pub fn head_for(&self, id: AccountId, instance: u64) {
        self.0.lock().change(id, |presence| presence.heading = Some(instance));
    }

    /// `hand_over` gives them to the instance. All messages for them that have yet to be delivered come after that.
    pub fn move_to(&self, id: AccountId, instance: Arc<dyn Mailbox>, hand_over: impl FnOnce()) {
        let mut registry = self.0.lock();
        hand_over();
        registry.move_to(id, instance);
    }

    /// Sends a message, which follows its player from map to map and from node to node. It is dropped if they have left.
    pub fn send(&self, id: AccountId, message: PlayerMessage) {
        self.0.lock().send(id, message);
    }

    /// Takes the messages that may disconnect a player who is still loading, and so has no map to act on them.
    pub fn take_disconnections(&self, id: AccountId) -> Vec<PlayerMessage> {
        self.0.lock().take_disconnections(id)
    }
}

/// Parties.
impl Directory {
    pub fn set_party_size(&self, size: usize) {
        self.0.lock().party_size = size;
    }

    pub fn party_of(&self, id: AccountId) -> PartyView {
        let registry = self.0.lock();
        let Some(person) = registry.person(id) else { return PartyView::default() };
        PartyView {
            id: person.party,
            code: person.code.clone(),
            is_guest: person.party != person.own_party,
            leader: registry.founder_of(person.party),
            members: registry.members(person.party).map(|(_, member)| member.listed()).collect(),
        }
    }

    /// Returns none unless they are on this node.
    pub fn locations(&self, id: AccountId) -> Option<PartyLocations> {
        let registry = self.0.lock();
        let party = registry.here(id)?.party;
        Some(PartyLocations {
            party,
            friends_at: registry.members(party).filter_map(|(_, member)| member.heading).collect(),
        })
    }

    /// Whoever owns a party, if they are online.
    pub fn founder_of(&self, party: PartyId) -> Option<AccountId> {
        self.0.lock().founder_of(party)
    }

    /// Resolves the party code of a player who is online.
    pub fn party_link(&self, code: &str) -> Option<PartyLink> {
        self.0.lock().party_link(code)
    }

    /// Joins a player to a party. Returns the link's giver, or another online member if the giver is away.
    pub fn join_party(&self, id: AccountId, link: Option<PartyLink>) -> Result<Option<AccountId>, &'static str> {
        self.0.lock().join_party(id, link)
    }

    /// A guest goes back to their own party. A founder keeps theirs, and it is the guests who go.
    pub fn leave_party(&self, id: AccountId) {
        self.0.lock().leave_party(id);
    }

    /// Expels a player, if `leader` is the founder of their party. The members who stay get new links, so the old ones
    /// lead nowhere.
    pub fn expel(&self, leader: AccountId, id: AccountId) {
        self.0.lock().expel(leader, id);
    }

    /// Returns who gets the line. That includes its speaker.
    pub fn tell_party(&self, line: &Line) -> Vec<AccountId> {
        let mut registry = self.0.lock();
        let party = registry.person(line.from).map(|person| person.party).unwrap_or_default();
        let members: Vec<AccountId> = registry.members(party).map(|(id, _)| id).collect();
        for member in &members {
            registry.send(*member, PlayerMessage::Hear(line.clone()));
        }
        members
    }
}

/// Other nodes.
impl Directory {
    pub fn receive(&self, from: NodeId, event: PresenceEvent) {
        self.0.lock().receive(from, event);
    }

    pub fn forget_nodes(&self, is_gone: impl Fn(NodeId) -> bool) {
        self.0.lock().forget_nodes(is_gone);
    }

    /// Publishes the entry of each of this node's players again. No other is published between `begin` and those.
    pub fn publish_all(&self, begin: impl FnOnce()) {
        let registry = self.0.lock();
        begin();
        for id in registry.ids_here() {
            registry.publish(id);
        }
    }

    /// Marks a player as between nodes. Messages for them are held from now on.
    pub fn set_between_nodes(&self, id: AccountId) {
        self.0.lock().set_between_nodes(id);
    }

    /// Returns who they are, and the mark of their leases.
    pub fn handover_details(&self, id: AccountId) -> Option<(Presence, u64)> {
        self.0.lock().here(id).and_then(|person| Some((person.presence.clone(), person.lease_set.as_ref()?.mark())))
    }

    /// Replaces the leases of a player whom this node has kept after a failed handover.
    pub fn renew_lease_set(&self, id: AccountId, lease_set: LeaseSet) {
        self.0.lock().renew_lease_set(id, lease_set);
    }

    /// Adds a player whom another node has handed over.
    pub fn adopt(&self, presence: Presence, lease_set: LeaseSet) {
        self.0.lock().adopt(presence, lease_set);
    }

    /// Records that another node has taken a player, and forwards the messages that were held for them.
    pub fn mark_moved(&self, id: AccountId, node: NodeId, turn: u64) {
        self.0.lock().mark_moved(id, node, turn);
    }
}
