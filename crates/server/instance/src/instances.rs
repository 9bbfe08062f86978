//! The instances that run on this node, and the places that are reserved in them.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock, Weak, mpsc};

use holm_engine::{EncodedUiEvent, PartyId};
use holm_social::{AccountId, Directory, Location, Mailbox, PartyLocations, PlayerMessage};
use holm_store::{LeaseSet, NodeId};
use holm_world::{Instances, World, WorldMap, same_name};
use parking_lot::Mutex;

use crate::metrics::MapMetrics;
use crate::placement::{Found, PlacementError, PlacementGoal};
use crate::scheduler::Scheduler;
use crate::session::{JoinRequest, Session};
use crate::transfer::SpawnPoint;

/// An instance with a script takes about half a mebibyte.
pub const MOST_INSTANCES: usize = 10_000;

pub enum InstanceMessage {
    Arrival(Box<(Session, LocalReservation, SpawnPoint)>),
    /// A new connection has the identity of this player. The text is the key of its token.
    Reconnect(AccountId, Box<JoinRequest>, String),
    /// The result of the player's search that has this number.
    Placed(AccountId, u64, Box<Found>),
    ForPlayer(AccountId, PlayerMessage),
    /// A UI event for every player in the instance.
    UiEvent(EncodedUiEvent),
    ListPositions(tokio::sync::oneshot::Sender<Vec<PlayerPosition>>),
    /// There is a new version of the world.
    Reload,
    /// Nobody has a reservation in it any more.
    Vacated,
    /// A fault that a simulation has planted.
    Panic,
    Stop,
}

/// A player's id, name, X, Z and yaw.
pub(crate) type PlayerPosition = (AccountId, String, f32, f32, f32);

pub struct Instance {
    pub number: u64,
    pub map: String,
    /// The party that owns the instance, if its map has one instance for each party.
    pub party: Option<PartyId>,
    pub(crate) is_locked: AtomicBool,
    pub metrics: Mutex<MapMetrics>,
    /// The count of players who are in the instance or on their way. It rises only under the registry's lock.
    reserved: AtomicUsize,
    mailbox: mpsc::Sender<InstanceMessage>,
    /// A simulation has none, since it turns every instance in every tick.
    pub(crate) scheduler: OnceLock<Weak<Scheduler>>,
}

/// Has an instance run from now on.
pub type Launcher = Box<dyn Fn(Arc<Instance>, mpsc::Receiver<InstanceMessage>) + Send>;

/// A place that is kept for someone until this is dropped.
pub struct LocalReservation(pub Arc<Instance>);

pub struct InstanceRegistry(Mutex<State>);

#[derive(Default)]
struct State {
    running: BTreeMap<u64, Arc<Instance>>,
    /// The counts of instances that have closed, by map.
    retired: HashMap<String, MapMetrics>,
    /// It is none before the server has started, and once it is stopping.
    launcher: Option<Launcher>,
    last_number: u64,
    most_instances: usize,
    /// The lease of each instance, by the instance's number.
    leases: HashMap<u64, LeaseSet>,
}

impl LocalReservation {
    fn of(instance: &Arc<Instance>) -> Self {
        instance.reserved.fetch_add(1, Relaxed);
        Self(Arc::clone(instance))
    }
}

impl Drop for LocalReservation {
    fn drop(&mut self) {
        if self.0.reserved.fetch_sub(1, Relaxed) == 1 {
            self.0.send(InstanceMessage::Vacated);
        }
    }
}

impl Instance {
    pub fn send(&self, message: InstanceMessage) {
        self.mailbox.send(message).ok();
        if let Some(scheduler) = self.scheduler.get().and_then(Weak::upgrade) {
            scheduler.wake(self.number);
        }
    }

    fn has_room(&self, map: &WorldMap) -> bool {
        // An empty instance ignores its lock: its clock stands still, so nothing would ever unlock it.
        let reserved = self.reserved.load(Relaxed);
        reserved == 0 || (reserved < map.def.max_players && !self.is_locked.load(Relaxed))
    }
}

impl Mailbox for Instance {
    fn number(&self) -> u64 {
        self.number
    }

    fn map(&self) -> &str {
        &self.map
    }

    fn deliver(&self, to: AccountId, message: PlayerMessage) {
        self.send(InstanceMessage::ForPlayer(to, message));
    }
}

impl InstanceRegistry {
    pub fn new(node: NodeId) -> Self {
        Self(State { last_number: node.first_id(), most_instances: MOST_INSTANCES, ..State::default() }.into())
    }

    pub fn set_launcher(&self, launcher: Launcher) {
        self.0.lock().launcher = Some(launcher);
    }

    /// A simulation lowers the limit, so as to reach it.
    pub fn set_limit(&self, most_instances: usize) {
        self.0.lock().most_instances = most_instances;
    }

    /// Reserves a place. Among a map's instances it prefers one that has the player's party, and then the fullest.
    pub fn reserve(
        &self,
        locations: &PartyLocations,
        goal: &PlacementGoal,
        directory: &Directory,
        world: &World,
    ) -> Result<LocalReservation, PlacementError> {
        let map = match goal {
            PlacementGoal::Map(id) => world.map_or_start(id),
            PlacementGoal::Beside(friend) => {
                let Some(Location::Instance(number)) = directory.locate(*friend) else {
                    return Err(PlacementError::Full);
                };
                let state = self.0.lock();
                // The friend may be on the way out of a map that belongs to an earlier party.
                let ours =
                    state.running.get(&number).filter(|it| it.party.is_none_or(|owner| owner == locations.party));
                return ours
                    .filter(|it| it.has_room(world.map_or_start(&it.map)))
                    .map(LocalReservation::of)
                    .ok_or(PlacementError::Full);
            }
        };
        let (state, party) = (self.0.lock(), owner_of(map, locations));
        let copies = state.running.values().filter(|it| it.party == party && same_name(&it.map, &map.id));
        let rank = |it: &&Arc<Instance>| (locations.friends_at.contains(&it.number), it.reserved.load(Relaxed));
        match copies.clone().filter(|it| it.has_room(map)).max_by_key(rank) {
            Some(instance) => Ok(LocalReservation::of(instance)),
            None if copies.count() > 0 && map.instances != Instances::WhenFull => Err(PlacementError::Full),
            None => Err(PlacementError::NoInstance),
        }
    }

    /// Starts an instance, and reserves the first place in it. The caller must see that no two start the same one.
    pub fn launch(
        &self,
        locations: &PartyLocations,
        map: &WorldMap,
        lease_set: Option<LeaseSet>,
    ) -> Result<LocalReservation, PlacementError> {
        let ((mailbox, inbox), mut state) = (mpsc::channel(), self.0.lock());
        state.last_number += 1;
        let (number, party, map) = (state.last_number, owner_of(map, locations), map.id.clone());
        let (is_locked, metrics, reserved, scheduler) = Default::default();
        let instance = Arc::new(Instance { number, map, party, is_locked, metrics, reserved, mailbox, scheduler });
        let launcher = state.launcher.as_ref().ok_or(PlacementError::Full)?;
        if state.running.len() >= state.most_instances {
            tracing::error!(
                map = instance.map,
                "there are too many instances to start another, so a player is turned away"
            );
            return Err(PlacementError::CannotStart);
        }
        launcher(Arc::clone(&instance), inbox);
        state.leases.extend(lease_set.map(|lease_set| (number, lease_set)));
        Ok(LocalReservation::of(state.running.entry(number).or_insert(instance)))
    }

    /// Returns the load by which nodes are compared. Each instance counts as one, and so does each reservation.
    pub fn load(&self) -> u64 {
        self.0.lock().running.values().map(|instance| 1 + instance.reserved.load(Relaxed) as u64).sum()
    }

    /// Lets other nodes start the maps that this one is running.
    pub fn release_leases(&self) {
        self.0.lock().leases.clear();
    }

    /// Closes an instance unless somebody has a reservation in it. Returns whether it is closed.
    pub fn close(&self, instance: &Instance) -> bool {
        let mut state = self.0.lock();
        let is_vacant = instance.reserved.load(Relaxed) == 0;
        if is_vacant && state.running.remove(&instance.number).is_some() {
            state.leases.remove(&instance.number);
            state.retired.entry(instance.map.clone()).or_default().add_counts(&instance.metrics.lock());
        }
        is_vacant
    }

    pub fn broadcast(&self, mut message_for: impl FnMut(&Instance) -> Option<InstanceMessage>) {
        for instance in self.0.lock().running.values() {
            if let Some(message) = message_for(instance) {
                instance.send(message);
            }
        }
    }

    /// No instance starts after this.
    pub fn stop(&self) {
        self.0.lock().launcher = None;
        self.broadcast(|_| Some(InstanceMessage::Stop));
    }

    pub fn find(&self, number: u64) -> Option<Arc<Instance>> {
        self.0.lock().running.get(&number).cloned()
    }

    pub(crate) fn list(&self) -> Vec<Arc<Instance>> {
        self.0.lock().running.values().cloned().collect()
    }

    /// Sums the figures of all the instances of some maps.
    pub fn metrics(&self, is_wanted: impl Fn(&str) -> bool) -> MapMetrics {
        let (state, mut sum) = (self.0.lock(), MapMetrics::default());
        for (_, counts) in state.retired.iter().filter(|(map, _)| is_wanted(map)) {
            sum.add_counts(counts);
        }
        for instance in state.running.values().filter(|it| is_wanted(&it.map)) {
            sum.add(&instance.metrics.lock());
        }
        sum
    }
}

fn owner_of(map: &WorldMap, locations: &PartyLocations) -> Option<PartyId> {
    (map.instances == Instances::PerParty).then_some(locations.party)
}
