//! Who is where, and with whom. Each person is in exactly one place, because moving is one change under one lock.

mod instances;
mod parties;
mod presence;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt;
use std::sync::Arc;

use holm_engine::PartyId;
use holm_store::{LeaseSet, NodeId, Role, Store};
use serde::{Deserialize, Serialize};

pub(crate) use self::instances::{Instance, Launch, Launcher, LocalReservation, PartyLocations};
use self::parties::new_code;
pub(crate) use self::parties::{PartyLink, giver_of};
pub(crate) use self::presence::Presence;
use crate::cluster::{ClusterEvent, EventLog};
use crate::host::{InstanceMessage, PlayerMessage};
use crate::metrics::MapMetrics;
use crate::names;

/// More messages than this for someone who is still loading are dropped.
const MOST_WAITING_MESSAGES: usize = 256;
const MOST_DEPARTED: usize = 2000;

/// That of their account. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct AccountId(pub(crate) u64);

impl AccountId {
    /// From `id:NUMBER`, which no name can be.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        text.trim().strip_prefix("id:")?.parse().ok().map(Self)
    }
}

impl fmt::Display for AccountId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// Someone in a list of players.
#[derive(Serialize)]
pub(crate) struct Listed {
    pub(crate) id: AccountId,
    pub(crate) name: String,
    /// None if they are not here, and empty while they load.
    pub(crate) map: Option<String>,
    pub(crate) role: Role,
}

pub(crate) struct OnlinePlayer {
    presence: Presence,
    /// For searching and sorting.
    lower_name: String,
    forms: names::Forms,
    /// None unless they are in a map of this node.
    pub(crate) instance: Option<Arc<Instance>>,
    /// These wait for that.
    messages: Vec<PlayerMessage>,
    /// Their leases, if they are on this node.
    lease_set: Option<LeaseSet>,
}

impl std::ops::Deref for OnlinePlayer {
    type Target = Presence;

    fn deref(&self) -> &Presence {
        &self.presence
    }
}

struct Departed {
    id: AccountId,
    forms: names::Forms,
    turn: u64,
}

pub(crate) struct Directory {
    people: BTreeMap<AccountId, OnlinePlayer>,
    by_code: HashMap<String, AccountId>,
    by_form: HashMap<String, AccountId>,
    /// Newest first. Leaving, or coming back under another name, is no way to slip a report or a ban.
    departed: VecDeque<Departed>,
    pub(crate) party_size: usize,
    /// Of those who are here, by their own party.
    founders: HashMap<PartyId, AccountId>,
    /// Each has its founder first, and then its guests in order of joining.
    parties: HashMap<PartyId, Vec<AccountId>>,
    /// Newest first. The link of a member who is away cannot change, so it must not let these back in.
    expelled: VecDeque<(AccountId, PartyId)>,
    instances: BTreeMap<u64, Arc<Instance>>,
    /// The counts of instances that have closed, by map.
    retired: HashMap<String, MapMetrics>,
    /// None before the server has started, and once it is stopping.
    pub(crate) launcher: Option<Launcher>,
    last_number: u64,
    /// The leases of the instances, by number.
    lease_sets: HashMap<u64, LeaseSet>,
    node: NodeId,
    event_log: EventLog,
}

impl Directory {
    pub(crate) fn new(store: &Store, event_log: EventLog, party_size: usize) -> Self {
        let node = store.node_lease().map(|node_lease| node_lease.node).unwrap_or_default();
        let (people, by_code, by_form, departed, founders, parties, instances, retired) = Default::default();
        Self {
            people,
            by_code,
            by_form,
            departed,
            party_size,
            founders,
            parties,
            expelled: VecDeque::new(),
            instances,
            retired,
            launcher: None,
            last_number: node.first_id(),
            lease_sets: HashMap::new(),
            node,
            event_log,
        }
    }

    /// They go into their own party, or on with a visit to another if that can be. Returns which.
    /// `link` is the party and the code of their last link, which they keep if they are in that party again.
    pub(crate) fn add(
        &mut self,
        presence: Presence,
        lease_set: LeaseSet,
        visited: Option<PartyId>,
        link: Option<(PartyId, String)>,
    ) -> PartyId {
        // A node that they have left may not have said so yet.
        self.remove_entry(presence.id);
        let party = visited.filter(|party| self.takes_guests(*party)).unwrap_or(presence.own_party);
        let code = link.filter(|(last, _)| *last == party).map_or_else(|| new_code(presence.id), |(_, code)| code);
        let rank = self.rank_in(party, presence.own_party);
        self.adopt(Presence { code, party, rank, ..presence }, lease_set);
        party
    }

    /// Does nothing unless they are on this node.
    pub(crate) fn remove(&mut self, id: AccountId) {
        if let Some(turn) = self.here(id).map(|person| person.turn) {
            self.event_log.tell(|| ClusterEvent::Left { person: id, turn });
            self.remove_entry(id);
        }
    }

    /// On any node.
    pub(crate) fn person(&self, id: AccountId) -> Option<&OnlinePlayer> {
        self.people.get(&id)
    }

    /// On this node.
    pub(crate) fn here(&self, id: AccountId) -> Option<&OnlinePlayer> {
        self.person(id).filter(|person| person.node == self.node)
    }

    pub(crate) fn people(&self) -> impl ExactSizeIterator<Item = (AccountId, &OnlinePlayer)> {
        self.people.iter().map(|(id, person)| (*id, person))
    }

    /// By one of [`names::forms`].
    pub(crate) fn named(&self, form: &str) -> Option<AccountId> {
        self.by_form.get(form).copied()
    }

    /// Whether they are here, or have lately left.
    pub(crate) fn knows(&self, id: AccountId) -> bool {
        self.people.contains_key(&id) || self.departed.iter().any(|had| had.id == id)
    }

    /// For someone who is still loading, and so is in no map that could end their connection.
    pub(crate) fn take_disconnections(&mut self, id: AccountId) -> Vec<PlayerMessage> {
        let messages = self.people.get_mut(&id).map(|person| &mut person.messages);
        messages.map(|all| all.extract_if(.., |message| message.may_end_connection()).collect()).unwrap_or_default()
    }

    /// For a player whom another page has taken over.
    pub(crate) fn set_token(&mut self, id: AccountId, token: String) {
        self.change(id, |presence| presence.token = token);
    }

    /// All who have lately left under a name with one of these forms, with the last to leave first.
    pub(crate) fn formerly_named(&self, forms: &names::Forms) -> Vec<AccountId> {
        let named = self.departed.iter().filter(|had| had.forms[0] == forms[0] || had.forms[1] == forms[1]);
        named.map(|had| had.id).collect()
    }

    /// How many are here, and the first of those whose names hold `filter`: staff, and then the rest by name.
    pub(crate) fn search(&self, filter: &str, most: usize) -> (usize, Vec<Listed>) {
        let filter = filter.trim().to_lowercase();
        let found = self.people().filter(|(_, it)| it.lower_name.contains(&filter));
        let mut found: Vec<_> = found.map(|(id, it)| (std::cmp::Reverse(it.role), &it.lower_name, id.0)).collect();
        // The maps wait for this lock, so only those that are listed are sorted.
        if found.len() > most {
            found.select_nth_unstable(most);
            found.truncate(most);
        }
        found.sort_unstable();
        let listed = found.into_iter().map(|(_, _, id)| &self.people[&AccountId(id)]);
        let listed =
            listed.map(|it| Listed { id: it.id, name: it.name.clone(), map: Some(it.map.clone()), role: it.role });
        (self.people.len(), listed.collect())
    }

    /// Hands someone to an instance. Messages for them that are sent after this come after them.
    pub(crate) fn move_to(&mut self, id: AccountId, instance: &Arc<Instance>, arrival: InstanceMessage) {
        instance.mail(arrival);
        if let Some(person) = self.people.get_mut(&id) {
            (person.instance, person.presence.map) = (Some(Arc::clone(instance)), instance.map.clone());
            person.messages.drain(..).for_each(|message| instance.mail(InstanceMessage::PlayerMessage(id, message)));
            let party = person.party;
            self.notify_members(party);
            self.publish(id);
        }
    }

    /// Gives it back if it cannot reach them.
    pub(crate) fn send(&mut self, id: AccountId, message: PlayerMessage) -> Option<PlayerMessage> {
        let is_chatter =
            matches!(message, PlayerMessage::Hear(_) | PlayerMessage::Notice(_) | PlayerMessage::Invitation { .. });
        let can_wait = !matches!(message, PlayerMessage::Relink(_) | PlayerMessage::Migrate);
        if let PlayerMessage::Permissions(permissions) = &message {
            self.change(id, |presence| presence.role = permissions.role);
        }
        match self.people.get_mut(&id) {
            Some(OnlinePlayer { instance: Some(instance), .. }) => {
                instance.mail(InstanceMessage::PlayerMessage(id, message))
            }
            Some(person) if can_wait && person.node != self.node => {
                self.event_log.tell(|| ClusterEvent::PlayerMessage { node: person.node, person: id, message })
            }
            Some(OnlinePlayer { messages, .. })
                if can_wait && (!is_chatter || messages.len() < MOST_WAITING_MESSAGES) =>
            {
                messages.push(message)
            }
            _ => return Some(message),
        }
        None
    }

    /// Of someone on this node, and nothing that is indexed.
    fn change(&mut self, id: AccountId, change: impl FnOnce(&mut Presence)) {
        if let Some(person) = self.people.get_mut(&id).filter(|person| person.node == self.node) {
            change(&mut person.presence);
            self.publish(id);
        }
    }

    /// In place of any entry that they have.
    fn insert(&mut self, presence: Presence, lease_set: Option<LeaseSet>) {
        let (id, before) = (presence.id, self.unindex(presence.id));
        let parties = [presence.party, presence.own_party];
        self.founders.insert(presence.own_party, id);
        let (forms, lower_name) = (names::forms(&presence.name), presence.name.to_lowercase());
        self.by_form.extend(forms.clone().map(|form| (form, id)));
        self.people
            .insert(id, OnlinePlayer { presence, lower_name, forms, instance: None, messages: Vec::new(), lease_set });
        self.register(id);
        for party in before.map(|before| before.party).into_iter().chain(parties) {
            self.review(party);
        }
    }

    fn remove_entry(&mut self, id: AccountId) {
        if let Some(OnlinePlayer { forms, presence, .. }) = self.unindex(id) {
            self.departed.push_front(Departed { id, forms, turn: presence.turn });
            self.departed.truncate(MOST_DEPARTED);
            self.review(presence.party);
        }
    }

    fn unindex(&mut self, id: AccountId) -> Option<OnlinePlayer> {
        self.unregister(id);
        let person = self.people.remove(&id)?;
        self.founders.remove(&person.own_party);
        for form in &person.forms {
            (self.named(form) == Some(id)).then(|| self.by_form.remove(form));
        }
        Some(person)
    }

    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}
