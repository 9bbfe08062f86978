//! The state behind the directory: every player who is online, with the indices by which they are found.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use holm_common::Events;
use holm_replication::PartyId;
use holm_store::{LeaseSet, NodeId, Role};
use serde::Serialize;

use super::parties::new_code;
use super::presence::{Presence, PresenceEvent};
use crate::message::{Mailbox, PlayerMessage};
use crate::names;
use crate::player::AccountId;

/// More messages than this for someone who is still loading are dropped.
const MOST_WAITING_MESSAGES: usize = 256;
const MOST_DEPARTED: usize = 2000;

/// Someone in a list of players.
#[derive(Serialize)]
pub struct Listed {
    pub id: AccountId,
    pub name: String,
    /// None if they are not here, and empty while they load.
    pub map: Option<String>,
    pub role: Role,
}

/// What is saved of the party that someone was last in.
pub struct LastParty {
    pub party: Option<PartyId>,
    /// The party and the code of their last link, which they keep if they are in that party again.
    pub link: Option<(PartyId, String)>,
    /// Whether their page has come back by itself.
    pub is_resuming: bool,
}

pub(super) struct OnlinePlayer {
    pub(super) presence: Presence,
    /// For searching and sorting.
    pub(super) lower_name: String,
    pub(super) forms: names::Forms,
    /// It is none unless they are in a map of this node.
    pub(super) instance: Option<Arc<dyn Mailbox>>,
    /// Messages wait here until the player is in a map.
    pub(super) messages: Vec<PlayerMessage>,
    /// Their leases, if they are on this node.
    pub(super) lease_set: Option<LeaseSet>,
}

impl OnlinePlayer {
    pub(super) fn listed(&self) -> Listed {
        Listed { id: self.id, name: self.name.clone(), map: Some(self.map.clone()), role: self.role }
    }
}

impl std::ops::Deref for OnlinePlayer {
    type Target = Presence;

    fn deref(&self) -> &Presence {
        &self.presence
    }
}

pub(super) struct Departed {
    pub(super) id: AccountId,
    pub(super) forms: names::Forms,
    pub(super) turn: u64,
}

pub(super) struct Registry {
    pub(super) people: BTreeMap<AccountId, OnlinePlayer>,
    pub(super) by_code: HashMap<String, AccountId>,
    pub(super) by_form: HashMap<String, AccountId>,
    /// The players who have recently left, newest first. They are kept so that leaving or renaming cannot evade a
    /// report or a ban.
    pub(super) departed: VecDeque<Departed>,
    pub(super) party_size: usize,
    /// The players who are online, by their own party.
    pub(super) founders: HashMap<PartyId, AccountId>,
    /// Each has its founder first, and then its guests in order of joining.
    pub(super) parties: HashMap<PartyId, Vec<AccountId>>,
    /// Expelled players, newest first. An absent member's link cannot be changed, so this list stops it from letting
    /// them back in.
    pub(super) expelled: VecDeque<(AccountId, PartyId)>,
    pub(super) node: NodeId,
    pub(super) events: Events,
}

impl Registry {
    pub(super) fn new(node: NodeId, events: Events, party_size: usize) -> Self {
        let (people, by_code, by_form, departed, founders, parties, expelled) = Default::default();
        Self { people, by_code, by_form, departed, party_size, founders, parties, expelled, node, events }
    }

    pub(super) fn add(&mut self, presence: Presence, lease_set: LeaseSet, last: LastParty) -> PartyId {
        // A node that they have left may not have said so yet.
        self.remove_entry(presence.id);
        // A visit goes on if the friends are still playing, or if only the connection or the server was lost.
        let visited = last.party.filter(|party| last.is_resuming || self.members(*party).next().is_some());
        let party = visited.filter(|party| self.takes_guests(*party)).unwrap_or(presence.own_party);
        let code = last.link.filter(|(of, _)| *of == party).map_or_else(|| new_code(presence.id), |(_, code)| code);
        let rank = self.rank_in(party, presence.own_party);
        self.adopt(Presence { code, party, rank, ..presence }, lease_set);
        party
    }

    /// Does nothing unless they are on this node.
    pub(super) fn remove(&mut self, id: AccountId) {
        if let Some(turn) = self.here(id).map(|person| person.turn) {
            self.events.publish(|| PresenceEvent::Left { person: id, turn });
            self.remove_entry(id);
        }
    }

    /// Finds a player on any node.
    pub(super) fn person(&self, id: AccountId) -> Option<&OnlinePlayer> {
        self.people.get(&id)
    }

    /// Finds a player on this node.
    pub(super) fn here(&self, id: AccountId) -> Option<&OnlinePlayer> {
        self.person(id).filter(|person| person.node == self.node)
    }

    pub(super) fn people(&self) -> impl ExactSizeIterator<Item = (AccountId, &OnlinePlayer)> {
        self.people.iter().map(|(id, person)| (*id, person))
    }

    /// Finds the online player whose name has this form, which is one of [`names::forms`].
    pub(super) fn named(&self, form: &str) -> Option<AccountId> {
        self.by_form.get(form).copied()
    }

    /// Whether they are here, or have lately left.
    pub(super) fn knows(&self, id: AccountId) -> bool {
        self.people.contains_key(&id) || self.departed.iter().any(|had| had.id == id)
    }

    /// Takes the messages that may disconnect a player who is still loading, and so has no map to act on them.
    pub(super) fn take_disconnections(&mut self, id: AccountId) -> Vec<PlayerMessage> {
        let messages = self.people.get_mut(&id).map(|person| &mut person.messages);
        messages.map(|all| all.extract_if(.., |message| message.may_end_connection()).collect()).unwrap_or_default()
    }

    /// All who have lately left under a name with one of these forms, with the last to leave first.
    pub(super) fn formerly_named(&self, forms: &names::Forms) -> Vec<AccountId> {
        let named = self.departed.iter().filter(|had| had.forms[0] == forms[0] || had.forms[1] == forms[1]);
        named.map(|had| had.id).collect()
    }

    /// How many are here, and the first of those whose names hold `filter`: staff, and then the rest by name.
    pub(super) fn search(&self, filter: &str, most: usize) -> (usize, Vec<Listed>) {
        let filter = filter.trim().to_lowercase();
        let found = self.people().filter(|(_, it)| it.lower_name.contains(&filter));
        let mut found: Vec<_> = found.map(|(id, it)| (std::cmp::Reverse(it.role), &it.lower_name, id.0)).collect();
        // The maps wait for this lock, so only those that are listed are sorted.
        if found.len() > most {
            found.select_nth_unstable(most);
            found.truncate(most);
        }
        found.sort_unstable();
        (self.people.len(), found.into_iter().map(|(_, _, id)| self.people[&AccountId(id)].listed()).collect())
    }

    pub(super) fn move_to(&mut self, id: AccountId, instance: Arc<dyn Mailbox>) {
        if let Some(person) = self.people.get_mut(&id) {
            for message in person.messages.drain(..) {
                instance.deliver(id, message);
            }
            (person.presence.map, person.instance) = (instance.map().into(), Some(instance));
            let party = person.party;
            self.notify_members(party);
            self.publish(id);
        }
    }

    pub(super) fn send(&mut self, id: AccountId, message: PlayerMessage) {
        let is_chatter =
            matches!(message, PlayerMessage::Hear(_) | PlayerMessage::Notice(_) | PlayerMessage::Invitation { .. });
        if let PlayerMessage::Permissions(permissions) = &message {
            self.change(id, |presence| presence.role = permissions.role);
        }
        match self.people.get_mut(&id) {
            Some(OnlinePlayer { instance: Some(instance), .. }) => instance.deliver(id, message),
            // This message can be dropped, since a draining node keeps sending it for as long as it is needed.
            _ if matches!(message, PlayerMessage::Migrate) => {}
            Some(person) if person.node != self.node => {
                self.events.publish(|| PresenceEvent::Message { node: person.node, person: id, message });
            }
            Some(OnlinePlayer { messages, .. }) if !is_chatter || messages.len() < MOST_WAITING_MESSAGES => {
                messages.push(message)
            }
            _ => {}
        }
    }

    /// Changes and publishes the presence of a player on this node. The change does not update any index.
    pub(super) fn change(&mut self, id: AccountId, change: impl FnOnce(&mut Presence)) {
        if let Some(person) = self.people.get_mut(&id).filter(|person| person.node == self.node) {
            change(&mut person.presence);
            self.publish(id);
        }
    }

    /// Adds a player, replacing any entry that they have.
    pub(super) fn insert(&mut self, presence: Presence, lease_set: Option<LeaseSet>) {
        let (id, before) = (presence.id, self.unindex(presence.id));
        let parties = [presence.party, presence.own_party];
        self.founders.insert(presence.own_party, id);
        let (forms, lower_name) = (names::forms(&presence.name), presence.name.to_lowercase());
        for form in &forms {
            // A late report from a node that has died must not take a name from whoever has it now.
            let holder = self.named(form).and_then(|holder| self.person(holder));
            if holder.is_none_or(|holder| holder.turn <= presence.turn) {
                self.by_form.insert(form.clone(), id);
            }
        }
        self.people
            .insert(id, OnlinePlayer { presence, lower_name, forms, instance: None, messages: Vec::new(), lease_set });
        self.register(id);
        for party in before.map(|before| before.party).into_iter().chain(parties) {
            self.review(party);
        }
    }

    pub(super) fn remove_entry(&mut self, id: AccountId) {
        if let Some(OnlinePlayer { forms, presence, .. }) = self.unindex(id) {
            self.departed.push_front(Departed { id, forms, turn: presence.turn });
            self.departed.truncate(MOST_DEPARTED);
            self.review(presence.party);
        }
    }

    pub(super) fn unindex(&mut self, id: AccountId) -> Option<OnlinePlayer> {
        self.unregister(id);
        let person = self.people.remove(&id)?;
        self.founders.remove(&person.own_party);
        for form in &person.forms {
            if self.named(form) == Some(id) {
                self.by_form.remove(form);
            }
        }
        Some(person)
    }
}
