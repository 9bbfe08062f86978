//! The running copies of maps, and the seats in them.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};

use holm_engine::PartyId;
use holm_store::LeaseSet;
use holm_world::{Instances, WorldMap, same_name};
use serde::{Deserialize, Serialize};

use super::{AccountId, Directory};
use crate::connection_set::ConnectionSet;
use crate::edition::WorldVersion;
use crate::host::{InstanceMessage, PlayerState};
use crate::lock;
use crate::metrics::MapMetrics;
use crate::transfer::{Goal, PlacementError};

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
    mailbox: mpsc::Sender<InstanceMessage>,
}

/// Starts the thread of an instance.
pub(crate) type Launcher = Box<dyn Fn(Launch) -> io::Result<()> + Send>;

pub(crate) struct Launch {
    pub(crate) seats: ConnectionSet<PlayerState>,
    pub(crate) instance: Arc<Instance>,
    pub(crate) inbox: mpsc::Receiver<InstanceMessage>,
}

/// What it takes to choose a seat for someone.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PartyLocations {
    pub(crate) party: PartyId,
    /// The instances where their party's members are, or are going.
    pub(crate) friends_at: Vec<u64>,
}

/// A seat that is kept for someone until this is dropped.
pub(crate) struct LocalReservation(pub(crate) Arc<Instance>);

impl LocalReservation {
    fn of(instance: &Arc<Instance>) -> Self {
        instance.booked.fetch_add(1, Relaxed);
        Self(Arc::clone(instance))
    }
}

impl Drop for LocalReservation {
    fn drop(&mut self) {
        if self.0.booked.fetch_sub(1, Relaxed) == 1 {
            self.0.mail(InstanceMessage::Vacated);
        }
    }
}

impl Instance {
    pub(crate) fn mail(&self, mail: InstanceMessage) {
        self.mailbox.send(mail).ok();
    }

    fn has_room(&self, map: &WorldMap) -> bool {
        // An empty map's clock stands still, so nothing would ever unlock it.
        let booked = self.booked.load(Relaxed);
        booked == 0 || (booked < map.def.max_players && !self.is_locked.load(Relaxed))
    }
}

impl Directory {
    pub(crate) fn locations(&self, id: AccountId) -> Option<PartyLocations> {
        let party = self.here(id)?.party;
        Some(PartyLocations {
            party,
            friends_at: self.members(party).filter_map(|(_, member)| member.heading).collect(),
        })
    }

    /// Keeps a seat in a running instance. Among those of a map: with their party if it can, or else in the fullest.
    pub(crate) fn book(
        &mut self,
        locations: &PartyLocations,
        goal: &Goal,
        edition: &WorldVersion,
    ) -> Result<LocalReservation, PlacementError> {
        let map = match goal {
            Goal::Map(id) => edition.map(id),
            Goal::Beside(friend) => {
                let theirs = self.person(*friend).and_then(|friend| friend.instance.as_ref());
                // The friend may be on the way out of a map that belongs to an earlier party.
                let ours = theirs.filter(|it| it.party.is_none_or(|owner| owner == locations.party));
                let open =
                    ours.filter(|it| self.instances.contains_key(&it.number) && it.has_room(edition.map(&it.map)));
                return open.map(LocalReservation::of).ok_or(PlacementError::Full);
            }
        };
        let party = (map.instances == Instances::PerParty).then_some(locations.party);
        let copies = self.instances.values().filter(|it| same_name(&it.map, &map.id) && it.party == party);
        let rank = |it: &&Arc<Instance>| (locations.friends_at.contains(&it.number), it.booked.load(Relaxed));
        match copies.clone().filter(|it| it.has_room(map)).max_by_key(rank) {
            Some(instance) => Ok(LocalReservation::of(instance)),
            None if copies.count() > 0 && map.instances != Instances::WhenFull => Err(PlacementError::Full),
            None => Err(PlacementError::NoInstance),
        }
    }

    /// Starts an instance, and keeps the first seat in it.
    pub(crate) fn launch(
        &mut self,
        locations: &PartyLocations,
        map: &WorldMap,
        lease_set: Option<LeaseSet>,
    ) -> Result<LocalReservation, PlacementError> {
        let ((mailbox, inbox), number) = (mpsc::channel(), self.next_number());
        let (party, map) = ((map.instances == Instances::PerParty).then_some(locations.party), map.id.clone());
        let (is_locked, metrics, booked) = Default::default();
        let instance = Arc::new(Instance { number, map, party, is_locked, metrics, booked, mailbox });
        let launcher =
            self.launcher.as_ref().filter(|_| self.instances.len() < MOST_INSTANCES).ok_or(PlacementError::Full)?;
        if let Err(error) =
            ConnectionSet::new().and_then(|seats| launcher(Launch { seats, instance: Arc::clone(&instance), inbox }))
        {
            tracing::error!(map = instance.map, %error, "cannot start an instance, so a player is turned away");
            return Err(PlacementError::CannotStart);
        }
        self.lease_sets.extend(lease_set.map(|lease_set| (number, lease_set)));
        Ok(LocalReservation::of(self.instances.entry(number).or_insert(instance)))
    }

    pub(crate) fn head_for(&mut self, id: AccountId, instance: u64) {
        self.change(id, |presence| presence.heading = Some(instance));
    }

    /// By which nodes are compared: its seats, and one for each instance.
    pub(crate) fn load(&self) -> u64 {
        self.instances().map(|instance| 1 + instance.booked.load(Relaxed) as u64).sum()
    }

    /// Lets other nodes start the maps that this one is running.
    pub(crate) fn release_leases(&mut self) {
        self.lease_sets.clear();
    }

    /// Returns whether it is closed, which it is unless somebody has a seat in it.
    pub(crate) fn close(&mut self, instance: &Instance) -> bool {
        let is_vacant = instance.booked.load(Relaxed) == 0;
        if is_vacant && self.instances.remove(&instance.number).is_some() {
            self.lease_sets.remove(&instance.number);
            self.retired.entry(instance.map.clone()).or_default().add_counts(&lock(&instance.metrics));
        }
        is_vacant
    }

    pub(crate) fn mail_all(&self, mut mail: impl FnMut(&Instance) -> Option<InstanceMessage>) {
        self.instances.values().for_each(|instance| mail(instance).into_iter().for_each(|mail| instance.mail(mail)));
    }

    /// No instance starts after this.
    pub(crate) fn stop(&mut self) {
        self.launcher = None;
        self.mail_all(|_| Some(InstanceMessage::Stop));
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
}
