//! The running copies of maps, and the seats in them.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};

use holm_engine::PartyId;
use holm_world::{Instances, WorldMap, same_name};

use super::{Directory, PersonId};
use crate::host::Mail;
use crate::lock;
use crate::metrics::MapMetrics;

/// Each is a thread.
const MOST_INSTANCES: usize = 2000;

pub(crate) struct Instance {
    pub(crate) number: u64,
    pub(crate) map: String,
    /// Whose it is, if its map has one for each party.
    pub(crate) party: Option<PartyId>,
    pub(crate) is_locked: AtomicBool,
    pub(crate) metrics: Mutex<MapMetrics>,
    /// Those in it and those on their way. It rises only under the directory's lock.
    booked: AtomicUsize,
    mailbox: mpsc::Sender<Mail>,
}

pub(crate) struct Launch {
    pub(crate) instance: Arc<Instance>,
    pub(crate) inbox: mpsc::Receiver<Mail>,
}

/// A seat that is kept for someone until this is dropped.
pub(crate) struct Booking(pub(crate) Arc<Instance>);

impl Drop for Booking {
    fn drop(&mut self) {
        if self.0.booked.fetch_sub(1, Relaxed) == 1 {
            self.0.mail(Mail::Vacated);
        }
    }
}

impl Instance {
    pub(crate) fn mail(&self, mail: Mail) {
        self.mailbox.send(mail).ok();
    }

    fn has_room(&self, map: &WorldMap) -> bool {
        // An empty map's clock stands still, so nothing would ever unlock it.
        let booked = self.booked.load(Relaxed);
        booked == 0 || (booked < map.def.max_players && !self.is_locked.load(Relaxed))
    }
}

impl Directory {
    /// Keeps a seat in some instance of a map: with their party if it can, or else in the fullest. None if all are full.
    pub(crate) fn book(&mut self, id: PersonId, map: &WorldMap) -> Option<Booking> {
        let own_party = self.person(id)?.party;
        let party = (map.instances == Instances::PerParty).then_some(own_party);
        let friends: Vec<u64> = self.members(own_party).filter_map(|(_, member)| member.heading).collect();
        let copies = self.instances.values().filter(|it| same_name(&it.map, &map.id) && it.party == party);
        let rank = |it: &&Arc<Instance>| (friends.contains(&it.number), it.booked.load(Relaxed));
        let instance = match copies.clone().filter(|it| it.has_room(map)).max_by_key(rank) {
            Some(instance) => Arc::clone(instance),
            None if copies.count() > 0 && map.instances != Instances::WhenFull => return None,
            None => self.launch(&map.id, party)?,
        };
        self.book_in(id, &instance, map)
    }

    pub(crate) fn book_in(&mut self, id: PersonId, instance: &Arc<Instance>, map: &WorldMap) -> Option<Booking> {
        let is_open = self.instances.contains_key(&instance.number) && instance.has_room(map);
        self.people.get_mut(&id).filter(|_| is_open)?.heading = Some(instance.number);
        instance.booked.fetch_add(1, Relaxed);
        Some(Booking(Arc::clone(instance)))
    }

    /// Returns whether it is closed, which it is unless somebody has a seat in it.
    pub(crate) fn close(&mut self, instance: &Instance) -> bool {
        let is_vacant = instance.booked.load(Relaxed) == 0;
        if is_vacant && self.instances.remove(&instance.number).is_some() {
            self.retired.entry(instance.map.clone()).or_default().add_counts(&lock(&instance.metrics));
        }
        is_vacant
    }

    pub(crate) fn mail_all(&self, mut mail: impl FnMut(&Instance) -> Option<Mail>) {
        self.instances.values().for_each(|instance| mail(instance).into_iter().for_each(|mail| instance.mail(mail)));
    }

    /// No instance starts after this.
    pub(crate) fn stop(&mut self) {
        self.launcher = None;
        self.mail_all(|_| Some(Mail::Stop));
    }

    pub(crate) fn instances(&self) -> impl Iterator<Item = &Arc<Instance>> {
        self.instances.values()
    }

    /// Of all the instances of some maps together.
    pub(crate) fn metrics(&self, is_wanted: impl Fn(&str) -> bool) -> MapMetrics {
        let mut sum = MapMetrics::default();
        self.retired.iter().filter(|(map, _)| is_wanted(map)).for_each(|(_, counts)| sum.add_counts(counts));
        self.instances().filter(|it| is_wanted(&it.map)).for_each(|instance| sum.add(&lock(&instance.metrics)));
        sum
    }

    fn launch(&mut self, map: &str, party: Option<PartyId>) -> Option<Arc<Instance>> {
        let ((mailbox, inbox), number) = (mpsc::channel(), self.next_number());
        let (is_locked, metrics, booked) = Default::default();
        let instance = Arc::new(Instance { number, map: map.into(), party, is_locked, metrics, booked, mailbox });
        let launcher = self.launcher.as_ref().filter(|_| self.instances.len() < MOST_INSTANCES)?;
        launcher.send(Launch { instance: Arc::clone(&instance), inbox }).ok()?;
        self.instances.insert(number, Arc::clone(&instance));
        Some(instance)
    }
}
