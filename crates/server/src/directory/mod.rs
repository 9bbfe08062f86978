//! Who is where, and with whom. Each person is in exactly one place, because moving is one change under one lock.

mod instances;
mod parties;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, mpsc};

use holm_engine::PartyId;

pub(crate) use self::instances::{Booking, Instance, Launch};
pub(crate) use self::parties::{party_key, party_of_key};
use crate::host::Mail;
use crate::metrics::MapMetrics;

/// Names someone for as long as they are connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PersonId(pub(crate) u64);

pub(crate) struct Person {
    pub(crate) name: String,
    pub(crate) account: String,
    /// In their party link. It changes with their party, so an old link leads nowhere.
    pub(crate) code: String,
    pub(crate) party: PartyId,
    /// None until they have loaded their first map.
    pub(crate) instance: Option<Arc<Instance>>,
    /// Where they are, or are going.
    heading: Option<u64>,
}

pub(crate) struct Directory {
    people: HashMap<PersonId, Person>,
    by_code: HashMap<String, PersonId>,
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
    pub(crate) fn new(launcher: mpsc::Sender<Launch>) -> Self {
        let (people, by_code, parties, instances, retired) = Default::default();
        Self { people, by_code, parties, instances, retired, launcher: Some(launcher), last_number: 0 }
    }

    /// They start in a party of their own.
    pub(crate) fn add(&mut self, name: String) -> (PersonId, String) {
        let id = PersonId(self.next_number());
        let (account, party) = (format!("guest-{}", id.0), PartyId(self.next_number()));
        self.people.insert(
            id,
            Person { name, account: account.clone(), code: String::new(), party, instance: None, heading: None },
        );
        self.enrol(id, party);
        (id, account)
    }

    /// Returns their party, if that was the end of it.
    pub(crate) fn remove(&mut self, id: PersonId) -> Option<PartyId> {
        let ended = self.withdraw(id);
        self.people.remove(&id);
        ended
    }

    pub(crate) fn person(&self, id: PersonId) -> Option<&Person> {
        self.people.get(&id)
    }

    pub(crate) fn find(&self, name: &str) -> Option<PersonId> {
        let named = self.people.iter().filter(|(_, person)| holm_world::same_name(&person.name, name));
        named.map(|(id, _)| *id).min_by_key(|id| id.0)
    }

    /// Hands someone to an instance. Mail for them that is sent after this comes after them.
    pub(crate) fn move_to(&mut self, id: PersonId, instance: &Arc<Instance>, arrival: Mail) {
        instance.mail(arrival);
        if let Some(person) = self.people.get_mut(&id) {
            person.instance = Some(Arc::clone(instance));
            let party = person.party;
            self.nudge(party);
        }
    }

    pub(crate) fn mail_person(&self, id: PersonId, mail: Mail) {
        if let Some(instance) = self.person(id).and_then(|person| person.instance.as_ref()) {
            instance.mail(mail);
        }
    }

    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}
