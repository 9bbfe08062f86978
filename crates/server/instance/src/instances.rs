//! The instances that run on this node, and the choice among them.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

use holm_common::secrets;
use holm_engine::PartyId;
use holm_script::{Broadcast, InstanceFilter};
use holm_social::{Directory, Location, PartyLocations};
use holm_store::{LeaseSet, NodeId};
use holm_world::{Instances, World, WorldMap, same_name};
use parking_lot::Mutex;

use crate::instance::{Instance, InstanceMessage, InstanceName, Listing};
use crate::matchmaker::OpenMatch;
use crate::metrics::MapMetrics;
use crate::placement::{PlacementError, PlacementGoal};
use crate::queues::Queues;
use crate::reservations::{LocalReservation, SeatRequest};

/// An instance with a script takes about half a mebibyte.
pub const MOST_INSTANCES: usize = 10_000;
/// A join code has no vowels, so that it spells no word, and no letters or digits that are easily mistaken for each other.
const CODE_LETTERS: &[u8] = b"BCDFGHJKMNPQRSTVWXZ23456789";
const CODE_LENGTH: usize = 6;

/// Has an instance run from now on.
pub type Launcher = Box<dyn Fn(Arc<Instance>, mpsc::Receiver<InstanceMessage>) + Send>;

pub struct InstanceRegistry {
    state: Mutex<State>,
    /// The players of these instances who are waiting for a match.
    pub queues: Arc<Queues>,
    seed: u64,
}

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

impl InstanceRegistry {
    /// The seed keeps join codes from being guessed.
    pub fn new(node: NodeId, seed: u64) -> Self {
        let state = State { last_number: node.first_id(), most_instances: MOST_INSTANCES, ..State::default() };
        Self { state: state.into(), queues: Arc::default(), seed }
    }

    pub fn set_launcher(&self, launcher: Launcher) {
        self.state.lock().launcher = Some(launcher);
    }

    /// A simulation lowers the limit, so as to reach it.
    pub fn set_limit(&self, most_instances: usize) {
        self.state.lock().most_instances = most_instances;
    }

    /// Reserves a place. Among a map's usual instances it prefers one that has the player's party, and then the fullest.
    pub fn reserve(
        &self,
        locations: &PartyLocations,
        (goal, seat): (&PlacementGoal, &SeatRequest),
        directory: &Directory,
        world: &World,
    ) -> Result<LocalReservation, PlacementError> {
        let number = match goal {
            PlacementGoal::Map(id) => return self.reserve_usual(locations, world.map_or_start(id), seat, world),
            PlacementGoal::Named(id, spec) => {
                let state = self.state.lock();
                let is_it = |it: &&Arc<Instance>| {
                    it.spec.as_ref().is_some_and(|own| own.name == spec.name) && same_name(&it.map, id)
                };
                let instance = state.running.values().find(is_it).ok_or(PlacementError::NoInstance)?;
                let seat = &SeatRequest {
                    passes_lock: seat.passes_lock || matches!(spec.name, InstanceName::Fresh(_)),
                    ..seat.clone()
                };
                return instance
                    .has_room(world, seat)
                    .then(|| LocalReservation::of(instance, seat))
                    .ok_or(PlacementError::Full);
            }
            PlacementGoal::Instance(id, number) => {
                self.find(*number).filter(|it| same_name(&it.map, id)).map(|_| *number)
            }
            PlacementGoal::Beside(friend) => match directory.locate(*friend) {
                Some(Location::Instance(number)) => Some(number),
                _ => None,
            },
        };
        let state = self.state.lock();
        // A friend may be on the way out of a map that belongs to an earlier party.
        let is_ours = |it: &&Arc<Instance>| it.party.is_none_or(|owner| owner == locations.party);
        // Only a script, or the player whose account is its key, lets anyone into an instance that has one.
        let is_open = |it: &&Arc<Instance>| match (goal, it.spec.as_ref().map(|spec| &spec.name)) {
            (PlacementGoal::Beside(friend), Some(InstanceName::Key(key))) => *key == friend.to_string(),
            _ => true,
        };
        let instance = number.and_then(|number| state.running.get(&number)).filter(is_ours).filter(is_open);
        instance
            .filter(|it| it.has_room(world, seat))
            .map(|it| LocalReservation::of(it, seat))
            .ok_or(PlacementError::Full)
    }

    fn reserve_usual(
        &self,
        locations: &PartyLocations,
        map: &WorldMap,
        seat: &SeatRequest,
        world: &World,
    ) -> Result<LocalReservation, PlacementError> {
        let (state, party) = (self.state.lock(), owner_of(map, locations));
        let copies =
            state.running.values().filter(|it| it.party == party && it.spec.is_none() && same_name(&it.map, &map.id));
        let rank = |it: &&Arc<Instance>| (locations.friends_at.contains(&it.number), it.occupancy.lock().players);
        match copies.clone().filter(|it| it.has_room(world, seat)).max_by_key(rank) {
            Some(instance) => Ok(LocalReservation::of(instance, seat)),
            None if copies.count() > 0 && map.instances != Instances::WhenFull => Err(PlacementError::Full),
            None => Err(PlacementError::NoInstance),
        }
    }

    /// Starts an instance, and reserves the first place in it. The caller must see that no two start the same one.
    pub fn launch(
        &self,
        locations: &PartyLocations,
        (goal, seat): (&PlacementGoal, &SeatRequest),
        world: &World,
        lease_set: Option<LeaseSet>,
    ) -> Result<LocalReservation, PlacementError> {
        let (map, spec) = goal.to_launch(world).ok_or(PlacementError::Full)?;
        let ((mailbox, inbox), mut state) = (mpsc::channel(), self.state.lock());
        state.last_number += 1;
        let (number, party) = (state.last_number, owner_of(map, locations).filter(|_| spec.is_none()));
        let (map, spec, code) = (map.id.clone(), spec.cloned(), self.new_code(&state));
        let (is_locked, is_outdated, label, listens, metrics, occupancy, scheduler) = Default::default();
        let instance = Instance {
            number,
            map,
            party,
            spec,
            code,
            is_locked,
            is_outdated,
            label,
            listens,
            metrics,
            occupancy,
            mailbox,
            scheduler,
        };
        let instance = Some(Arc::new(instance)).filter(|it| it.has_room(world, seat)).ok_or(PlacementError::Full)?;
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
        Ok(LocalReservation::of(state.running.entry(number).or_insert(instance), seat))
    }

    fn new_code(&self, state: &State) -> String {
        let letter = |byte: &[u8]| {
            char::from(
                CODE_LETTERS[byte.iter().fold(0, |sum, digit| sum * 31 + usize::from(*digit)) % CODE_LETTERS.len()],
            )
        };
        let code_at = |attempt: u32| -> String {
            let digits = secrets::hash(&format!("{} {} {attempt}", self.seed, state.last_number));
            digits.as_bytes().chunks(4).take(CODE_LENGTH).map(letter).collect()
        };
        (0..).map(code_at).find(|code| state.running.values().all(|it| it.code != *code)).unwrap_or_default()
    }

    pub fn listings(&self, world: &World, filter: &InstanceFilter) -> Vec<Listing> {
        let mut listings = self.list().iter().filter_map(|instance| instance.listing(world, filter)).collect();
        Listing::keep_first(&mut listings, filter.limit);
        listings
    }

    /// Lists the matches that have begun, and would take more players.
    pub(crate) fn open_matches(&self, world: &World) -> Vec<OpenMatch> {
        let describe = |instance: &Arc<Instance>| {
            let (queue, lineup) =
                (instance.queue(world).filter(|queue| queue.fills_seats)?, instance.lineup()?.clone());
            let occupancy = instance.occupancy.lock();
            let is_open =
                occupancy.has_begun && !instance.is_locked.load(Relaxed) && !instance.is_outdated.load(Relaxed);
            let (players, teams) =
                (occupancy.players, queue.teams.iter().map(|team| occupancy.in_team(team)).collect());
            (is_open && (1..queue.size).contains(&players)).then_some(OpenMatch {
                instance: instance.number,
                lineup,
                players,
                teams,
            })
        };
        self.list().iter().filter_map(describe).collect()
    }

    /// Gives a message between maps to the instances here that it is for.
    pub fn deliver(&self, message: &Broadcast) {
        self.broadcast(|instance| {
            let is_for_it = message.map.as_ref().is_none_or(|map| same_name(map, &instance.map))
                && message.instance.as_ref().is_none_or(|id| id.parse() == Ok(instance.number))
                && instance.listens.lock().contains(&message.name);
            is_for_it.then(|| InstanceMessage::Broadcast(message.clone().into()))
        });
    }

    /// Returns the load by which nodes are compared. Each instance counts as one, and so does each reservation.
    pub fn load(&self) -> u64 {
        self.state.lock().running.values().map(|instance| 1 + instance.occupancy.lock().total() as u64).sum()
    }

    /// Lets other nodes start the maps that this one is running.
    pub fn release_leases(&self) {
        self.state.lock().leases.clear();
    }

    /// Closes an instance unless somebody has a reservation in it. Returns whether it is closed.
    pub fn close(&self, instance: &Instance) -> bool {
        let mut state = self.state.lock();
        let is_vacant = instance.occupancy.lock().total() == 0;
        if is_vacant && state.running.remove(&instance.number).is_some() {
            state.leases.remove(&instance.number);
            state.retired.entry(instance.map.clone()).or_default().add_counts(&instance.metrics.lock());
        }
        is_vacant
    }

    pub fn broadcast(&self, mut message_for: impl FnMut(&Instance) -> Option<InstanceMessage>) {
        for instance in self.state.lock().running.values() {
            if let Some(message) = message_for(instance) {
                instance.send(message);
            }
        }
    }

    /// No instance starts after this.
    pub fn stop(&self) {
        self.state.lock().launcher = None;
        self.broadcast(|_| Some(InstanceMessage::Stop));
    }

    pub fn find(&self, number: u64) -> Option<Arc<Instance>> {
        self.state.lock().running.get(&number).cloned()
    }

    pub fn list(&self) -> Vec<Arc<Instance>> {
        self.state.lock().running.values().cloned().collect()
    }

    /// Sums the figures of all the instances of some maps.
    pub fn metrics(&self, is_wanted: impl Fn(&str) -> bool) -> MapMetrics {
        let (state, mut sum) = (self.state.lock(), MapMetrics::default());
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
