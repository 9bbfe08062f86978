//! Who is where, and with whom. Each person is in exactly one place, because moving is one change under one lock.

mod instances;
mod parties;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt;
use std::sync::{Arc, mpsc};

use holm_engine::PartyId;
use holm_store::{Role, Store};
use serde::{Deserialize, Serialize};

pub(crate) use self::instances::{Booking, Instance, Launch};
pub(crate) use self::parties::{party_key, party_of_key};
use crate::host::{Errand, Mail};
use crate::metrics::MapMetrics;
use crate::names;

/// More errands than this for someone who is still loading are dropped.
const MOST_WAITING_ERRANDS: usize = 256;
const MOST_DEPARTED: usize = 2000;

/// That of their account. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PersonId(pub(crate) u64);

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
    pub(crate) name: String,
    /// For searching and sorting.
    lower_name: String,
    forms: names::Forms,
    pub(crate) role: Role,
    /// In their party link. It changes with their party, so an old link leads nowhere.
    pub(crate) code: String,
    pub(crate) party: PartyId,
    /// None until they have loaded their first map.
    pub(crate) instance: Option<Arc<Instance>>,
    /// Where they are, or are going.
    heading: Option<u64>,
    /// These wait for their first map.
    errands: Vec<Errand>,
}

pub(crate) struct Directory {
    people: HashMap<PersonId, Person>,
    by_code: HashMap<String, PersonId>,
    by_form: HashMap<String, PersonId>,
    /// Newest first. Leaving, or coming back under another name, is no way to slip a report or a ban.
    departed: VecDeque<(names::Forms, PersonId)>,
    ended_parties: Vec<PartyId>,
    store: Arc<Store>,
    /// Each in order of joining, so the first is the leader.
    parties: HashMap<PartyId, Vec<PersonId>>,
    instances: BTreeMap<u64, Arc<Instance>>,
    /// The counts of instances that have closed, by map.
    retired: HashMap<String, MapMetrics>,
    /// None once the server is stopping.
    launcher: Option<mpsc::Sender<Launch>>,
    last_number: u64,
}

impl Directory {
    pub(crate) fn new(launcher: mpsc::Sender<Launch>, store: Arc<Store>) -> Self {
        let (people, by_code, by_form, departed, ended_parties, parties, instances, retired) = Default::default();
        Self {
            people,
            by_code,
            by_form,
            departed,
            ended_parties,
            store,
            parties,
            instances,
            retired,
            launcher: Some(launcher),
            last_number: 0,
        }
    }

    /// They go back into their former party if it has room, or else start one. Returns which.
    pub(crate) fn add(
        &mut self,
        id: PersonId,
        name: String,
        role: Role,
        former: Option<PartyId>,
        party_size: usize,
    ) -> PartyId {
        let party =
            former.filter(|party| self.members(*party).count() < party_size).unwrap_or_else(|| self.new_party());
        let (forms, lower_name, (code, instance, heading, errands)) =
            (names::forms(&name), name.to_lowercase(), Default::default());
        self.by_form.extend(forms.clone().map(|form| (form, id)));
        self.people.insert(id, Person { name, lower_name, forms, role, code, party, instance, heading, errands });
        self.enrol(id, party);
        party
    }

    pub(crate) fn remove(&mut self, id: PersonId) {
        self.withdraw(id);
        if let Some(Person { forms, .. }) = self.people.remove(&id) {
            forms.iter().for_each(|form| _ = self.by_form.remove(form));
            self.departed.push_front((forms, id));
            self.departed.truncate(MOST_DEPARTED);
        }
    }

    pub(crate) fn person(&self, id: PersonId) -> Option<&Person> {
        self.people.get(&id)
    }

    pub(crate) fn people(&self) -> impl ExactSizeIterator<Item = (PersonId, &Person)> {
        self.people.iter().map(|(id, person)| (*id, person))
    }

    /// By one of [`names::forms`].
    pub(crate) fn named(&self, form: &str) -> Option<PersonId> {
        self.by_form.get(form).copied()
    }

    /// Whoever last left under a name with one of these forms.
    pub(crate) fn formerly_named(&self, forms: &names::Forms) -> Option<PersonId> {
        self.departed.iter().find(|(had, _)| had[0] == forms[0] || had[1] == forms[1]).map(|(_, id)| *id)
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
        let listed = found.into_iter().map(|(_, _, id)| (PersonId(id), &self.people[&PersonId(id)])).map(|(id, it)| {
            let map = Some(it.instance.as_ref().map(|instance| instance.map.clone()).unwrap_or_default());
            Listed { id, name: it.name.clone(), map, role: it.role }
        });
        (self.people.len(), listed.collect())
    }

    pub(crate) fn set_role(&mut self, id: PersonId, role: Role) {
        self.people.get_mut(&id).into_iter().for_each(|person| person.role = role);
    }

    /// Hands someone to an instance. Errands for them that are sent after this come after them.
    pub(crate) fn move_to(&mut self, id: PersonId, instance: &Arc<Instance>, arrival: Mail) {
        instance.mail(arrival);
        if let Some(person) = self.people.get_mut(&id) {
            person.instance = Some(Arc::clone(instance));
            person.errands.drain(..).for_each(|errand| instance.mail(Mail::Errand(id, errand)));
            let party = person.party;
            self.nudge(party);
        }
    }

    /// Gives it back if they are not here.
    pub(crate) fn send(&mut self, id: PersonId, errand: Errand) -> Option<Errand> {
        let is_chatter = matches!(errand, Errand::Hear(_) | Errand::Notice(_) | Errand::Invitation { .. });
        match self.people.get_mut(&id) {
            Some(Person { instance: Some(instance), .. }) => instance.mail(Mail::Errand(id, errand)),
            Some(Person { errands, .. })
                if !matches!(errand, Errand::Relink(_)) && (!is_chatter || errands.len() < MOST_WAITING_ERRANDS) =>
            {
                errands.push(errand)
            }
            _ => return Some(errand),
        }
        None
    }

    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}
