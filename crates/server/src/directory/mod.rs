//! Who is where, and with whom. Each person is in exactly one place, because moving is one change under one lock.

mod instances;
mod parties;
mod presence;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt;
use std::sync::Arc;

use holm_engine::PartyId;
use holm_store::{Hold, NodeId, Role, Store};
use serde::{Deserialize, Serialize};

pub(crate) use self::instances::{Booking, Instance, Launch, Launcher, Seeker};
use self::parties::new_code;
pub(crate) use self::parties::{PartyLink, giver_of};
pub(crate) use self::presence::Presence;
use crate::cluster::{News, Newsroom};
use crate::host::{Errand, Mail};
use crate::metrics::MapMetrics;
use crate::names;

/// More errands than this for someone who is still loading are dropped.
const MOST_WAITING_ERRANDS: usize = 256;
const MOST_DEPARTED: usize = 2000;

/// That of their account. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct PersonId(pub(crate) u64);

impl PersonId {
    /// From `id:NUMBER`, which no name can be.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        text.trim().strip_prefix("id:")?.parse().ok().map(Self)
    }
}

impl fmt::Display for PersonId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// Someone in a list of players.
#[derive(Serialize)]
pub(crate) struct Listed {
    pub(crate) id: PersonId,
    pub(crate) name: String,
    /// None if they are not here, and empty while they load.
    pub(crate) map: Option<String>,
    pub(crate) role: Role,
}

pub(crate) struct Person {
    presence: Presence,
    /// For searching and sorting.
    lower_name: String,
    forms: names::Forms,
    /// None unless they are in a map of this node.
    pub(crate) instance: Option<Arc<Instance>>,
    /// These wait for that.
    errands: Vec<Errand>,
    /// Their leases, if they are on this node.
    hold: Option<Hold>,
}

impl std::ops::Deref for Person {
    type Target = Presence;

    fn deref(&self) -> &Presence {
        &self.presence
    }
}

struct Departed {
    id: PersonId,
    forms: names::Forms,
    turn: u64,
}

pub(crate) struct Directory {
    people: BTreeMap<PersonId, Person>,
    by_code: HashMap<String, PersonId>,
    by_form: HashMap<String, PersonId>,
    /// Newest first. Leaving, or coming back under another name, is no way to slip a report or a ban.
    departed: VecDeque<Departed>,
    pub(crate) party_size: usize,
    /// Of those who are here, by their own party.
    founders: HashMap<PartyId, PersonId>,
    /// Each has its founder first, and then its guests in order of joining.
    parties: HashMap<PartyId, Vec<PersonId>>,
    /// Newest first. The link of a member who is away cannot change, so it must not let these back in.
    expelled: VecDeque<(PersonId, PartyId)>,
    instances: BTreeMap<u64, Arc<Instance>>,
    /// The counts of instances that have closed, by map.
    retired: HashMap<String, MapMetrics>,
    /// None before the server has started, and once it is stopping.
    pub(crate) launcher: Option<Launcher>,
    last_number: u64,
    /// The leases of the instances, by number.
    holds: HashMap<u64, Hold>,
    node: NodeId,
    newsroom: Newsroom,
}

impl Directory {
    pub(crate) fn new(store: &Store, newsroom: Newsroom, party_size: usize) -> Self {
        let node = store.tenure().map(|tenure| tenure.node).unwrap_or_default();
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
            holds: HashMap::new(),
            node,
            newsroom,
        }
    }

    /// They go into their own party, or on with a visit to another if that can be. Returns which.
    /// `link` is the party and the code of their last link, which they keep if they are in that party again.
    pub(crate) fn add(
        &mut self,
        presence: Presence,
        hold: Hold,
        visited: Option<PartyId>,
        link: Option<(PartyId, String)>,
    ) -> PartyId {
        // A node that they have left may not have said so yet.
        self.strike_out(presence.id);
        let party = visited.filter(|party| self.takes_guests(*party)).unwrap_or(presence.own_party);
        let code = link.filter(|(last, _)| *last == party).map_or_else(|| new_code(presence.id), |(_, code)| code);
        let rank = self.rank_in(party, presence.own_party);
        self.take_in(Presence { code, party, rank, ..presence }, hold);
        party
    }

    /// Does nothing unless they are on this node.
    pub(crate) fn remove(&mut self, id: PersonId) {
        if let Some(turn) = self.here(id).map(|person| person.turn) {
            self.newsroom.tell(|| News::Left { person: id, turn });
            self.strike_out(id);
        }
    }

    /// On any node.
    pub(crate) fn person(&self, id: PersonId) -> Option<&Person> {
        self.people.get(&id)
    }

    /// On this node.
    pub(crate) fn here(&self, id: PersonId) -> Option<&Person> {
        self.person(id).filter(|person| person.node == self.node)
    }

    pub(crate) fn people(&self) -> impl ExactSizeIterator<Item = (PersonId, &Person)> {
        self.people.iter().map(|(id, person)| (*id, person))
    }

    /// By one of [`names::forms`].
    pub(crate) fn named(&self, form: &str) -> Option<PersonId> {
        self.by_form.get(form).copied()
    }

    /// Whether they are here, or have lately left.
    pub(crate) fn knows(&self, id: PersonId) -> bool {
        self.people.contains_key(&id) || self.departed.iter().any(|had| had.id == id)
    }

    /// For someone who is still loading, and so is in no map that could end their connection.
    pub(crate) fn take_endings(&mut self, id: PersonId) -> Vec<Errand> {
        let errands = self.people.get_mut(&id).map(|person| &mut person.errands);
        errands.map(|all| all.extract_if(.., |errand| errand.may_end_connection()).collect()).unwrap_or_default()
    }

    /// For a player whom another page has taken over.
    pub(crate) fn set_token(&mut self, id: PersonId, token: String) {
        self.change(id, |presence| presence.token = token);
    }

    /// All who have lately left under a name with one of these forms, with the last to leave first.
    pub(crate) fn formerly_named(&self, forms: &names::Forms) -> Vec<PersonId> {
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
        let listed = found.into_iter().map(|(_, _, id)| &self.people[&PersonId(id)]);
        let listed =
            listed.map(|it| Listed { id: it.id, name: it.name.clone(), map: Some(it.map.clone()), role: it.role });
        (self.people.len(), listed.collect())
    }

    /// Hands someone to an instance. Errands for them that are sent after this come after them.
    pub(crate) fn move_to(&mut self, id: PersonId, instance: &Arc<Instance>, arrival: Mail) {
        instance.mail(arrival);
        if let Some(person) = self.people.get_mut(&id) {
            (person.instance, person.presence.map) = (Some(Arc::clone(instance)), instance.map.clone());
            person.errands.drain(..).for_each(|errand| instance.mail(Mail::Errand(id, errand)));
            let party = person.party;
            self.nudge(party);
            self.publish(id);
        }
    }

    /// Gives it back if it cannot reach them.
    pub(crate) fn send(&mut self, id: PersonId, errand: Errand) -> Option<Errand> {
        let is_chatter = matches!(errand, Errand::Hear(_) | Errand::Notice(_) | Errand::Invitation { .. });
        let can_wait = !matches!(errand, Errand::Relink(_) | Errand::Resettle);
        if let Errand::Standing(standing) = &errand {
            self.change(id, |presence| presence.role = standing.role);
        }
        match self.people.get_mut(&id) {
            Some(Person { instance: Some(instance), .. }) => instance.mail(Mail::Errand(id, errand)),
            Some(person) if can_wait && person.node != self.node => {
                self.newsroom.tell(|| News::Errand { node: person.node, person: id, errand })
            }
            Some(Person { errands, .. }) if can_wait && (!is_chatter || errands.len() < MOST_WAITING_ERRANDS) => {
                errands.push(errand)
            }
            _ => return Some(errand),
        }
        None
    }

    /// Of someone on this node, and nothing that is indexed.
    fn change(&mut self, id: PersonId, change: impl FnOnce(&mut Presence)) {
        if let Some(person) = self.people.get_mut(&id).filter(|person| person.node == self.node) {
            change(&mut person.presence);
            self.publish(id);
        }
    }

    /// In place of any entry that they have.
    fn insert(&mut self, presence: Presence, hold: Option<Hold>) {
        let (id, before) = (presence.id, self.unindex(presence.id));
        let parties = [presence.party, presence.own_party];
        self.founders.insert(presence.own_party, id);
        let (forms, lower_name) = (names::forms(&presence.name), presence.name.to_lowercase());
        self.by_form.extend(forms.clone().map(|form| (form, id)));
        self.people.insert(id, Person { presence, lower_name, forms, instance: None, errands: Vec::new(), hold });
        self.enrol(id);
        for party in before.map(|before| before.party).into_iter().chain(parties) {
            self.review(party);
        }
    }

    fn strike_out(&mut self, id: PersonId) {
        if let Some(Person { forms, presence, .. }) = self.unindex(id) {
            self.departed.push_front(Departed { id, forms, turn: presence.turn });
            self.departed.truncate(MOST_DEPARTED);
            self.review(presence.party);
        }
    }

    fn unindex(&mut self, id: PersonId) -> Option<Person> {
        self.withdraw(id);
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
