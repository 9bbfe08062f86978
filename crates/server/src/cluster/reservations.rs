//! Finds a seat on whichever node runs a map, or has the least loaded one start it.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use holm_data::Key;
use holm_store::{LeaseSet, NodeId};
use holm_world::{Instances, WorldMap};
use serde::{Deserialize, Serialize};

use super::calls::Call;
use super::{Cluster, Member};
use crate::directory::{AccountId, LocalReservation, PartyLocations};
use crate::transfer::{Found, Goal, LOADING_TIMEOUT, MapChoice, PlacementError, Seat, Transfer};
use crate::{clock, lock, text};

const RETRY_AFTER: Duration = Duration::from_millis(100);
/// After so many, a rush is taken to need many new copies at once.
const PATIENT_TRIES: u32 = 2;

/// The seats that are kept here for players of other nodes, by ticket.
#[derive(Default)]
pub(super) struct Reservations {
    kept: Mutex<BTreeMap<String, (LocalReservation, NodeId, Instant)>>,
    /// Or two who come at once would each start an instance.
    launching: Mutex<()>,
}

/// A seat on another node, which is given up if this is dropped unused.
pub(crate) struct RemoteReservation {
    pub(super) node: NodeId,
    pub(super) ticket: Option<String>,
    pub(crate) cluster: Arc<Cluster>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    from: NodeId,
    locations: PartyLocations,
    goal: Goal,
    /// What follows [`lease_key`] in the key of an instance that may be started for them.
    may_launch: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Offer {
    ticket: String,
    instance: u64,
    map: String,
}

impl Drop for RemoteReservation {
    fn drop(&mut self) {
        if let (node, Some(ticket)) = (self.node, self.ticket.take()) {
            self.cluster.spawn(async move |member| _ = member.ask::<()>(node, &Call::Cancel { ticket }).await);
        }
    }
}

impl Reservations {
    /// A ticket works once.
    pub(super) fn redeem(&self, ticket: &str) -> Option<LocalReservation> {
        lock(&self.kept).remove(ticket).map(|(reservation, ..)| reservation)
    }
}

impl Cluster {
    /// A later wish is tried only if there is no room for an earlier one. One that cannot be reached is waited for.
    pub(crate) fn seek(
        &self,
        person: AccountId,
        choices: Vec<MapChoice>,
        patience: Duration,
        report: impl FnOnce(Found) + Send + 'static,
    ) {
        self.spawn(async move |member| {
            let (began, mut choices) = (clock::now(), choices.into_iter().peekable());
            let mut tries = 0;
            while let Some(choice) = choices.peek() {
                tries += 1;
                match member.find(person, choice, tries > PATIENT_TRIES).await {
                    Err(PlacementError::Full) => _ = choices.next(),
                    found @ Err(PlacementError::CannotStart) => return report(found),
                    Err(_) if clock::now() - began < patience => tokio::time::sleep(RETRY_AFTER).await,
                    found => return report(found),
                }
            }
            report(Err(PlacementError::Full));
        });
    }
}

impl Member {
    async fn find(&self, person: AccountId, choice: &MapChoice, is_impatient: bool) -> Found {
        let (Self { shared, cluster }, edition) = (self, self.shared.edition());
        let locations = lock(&shared.directory).locations(person).ok_or(PlacementError::Full)?;
        let ask = async |node, may_launch| {
            let request =
                Request { from: cluster.id, locations: locations.clone(), goal: choice.goal.clone(), may_launch };
            self.reserve_at(node, request, person, choice).await
        };
        let map = match &choice.goal {
            Goal::Map(id) => edition.map(id),
            Goal::Beside(friend) => {
                let node = lock(&shared.directory).person(*friend).map(|friend| friend.node);
                return ask(node.ok_or(PlacementError::Full)?, None).await;
            }
        };
        let is_single = map.instances != Instances::WhenFull;
        // This needs no database, so it works in an outage.
        if is_single && let found @ (Ok(_) | Err(PlacementError::Full)) = ask(cluster.id, None).await {
            return found;
        }
        let start = lease_key(map, &locations);
        let holders =
            self.run_blocking(move |member| member.shared.store.node_lease()?.holders(&start).ok()).await.flatten();
        let (mut holders, copies): (Vec<_>, HashSet<_>) =
            holders.ok_or(PlacementError::Unreachable)?.into_iter().unzip();
        holders.dedup();
        // All who need a new copy at once choose the same key, so only one is started, and they stay together.
        let mut numbers = (if is_impatient { shared.store.new_id() } else { 0 }..).map(|number| number.to_string());
        let copy = if is_single { Some(String::new()) } else { numbers.find(|number| !copies.contains(number)) };
        holders
            .sort_by_key(|node| (!locations.friends_at.iter().any(|it| NodeId::of(*it) == *node), *node != cluster.id));
        for node in holders {
            match ask(node, is_single.then(String::new)).await {
                Err(_) if !is_single => {}
                found => return found,
            }
        }
        let own_load = lock(&shared.directory).load();
        ask(cluster.least_loaded(own_load).ok_or(PlacementError::Unreachable)?, copy).await
    }

    async fn reserve_at(&self, node: NodeId, request: Request, person: AccountId, choice: &MapChoice) -> Found {
        let (seat, instance, map) = if node == self.cluster.id {
            let reservation = self.reserve(request).await?;
            let (instance, map) = (reservation.0.number, reservation.0.map.clone());
            (Seat::Here(reservation), instance, map)
        } else {
            let offer: Option<Result<Offer, PlacementError>> = self.ask(node, &Call::Reserve(request)).await;
            let Offer { ticket, instance, map } = offer.ok_or(PlacementError::Unreachable)??;
            (
                Seat::There(RemoteReservation { node, ticket: Some(ticket), cluster: Arc::clone(&self.cluster) }),
                instance,
                map,
            )
        };
        lock(&self.shared.directory).head_for(person, instance);
        Ok(Transfer::new(seat, map, choice.spawn_point.clone(), clock::now()))
    }

    pub(super) async fn reserve_for_another(&self, request: Request) -> Result<Offer, PlacementError> {
        let (from, reservation) = (request.from, self.reserve(request).await?);
        // Tickets sort by age, so that those which lapse together do so in the same order in every simulation.
        let ticket = format!("{:020}{}", self.shared.store.new_id(), text::secret::<16>());
        let offer = Offer { ticket, instance: reservation.0.number, map: reservation.0.map.clone() };
        lock(&self.cluster.reservations.kept).insert(offer.ticket.clone(), (reservation, from, clock::now()));
        Ok(offer)
    }

    async fn reserve(&self, request: Request) -> Result<LocalReservation, PlacementError> {
        match self.book(&request) {
            Err(PlacementError::NoInstance) if request.may_launch.is_some() => self
                .run_blocking(move |member| member.launch(&request))
                .await
                .unwrap_or(Err(PlacementError::Unreachable)),
            booked => booked,
        }
    }

    fn book(&self, Request { locations, goal, .. }: &Request) -> Result<LocalReservation, PlacementError> {
        if self.cluster.is_draining() {
            return Err(PlacementError::Unreachable);
        }
        let edition = self.shared.edition();
        lock(&self.shared.directory).book(locations, goal, &edition)
    }

    fn launch(&self, request: &Request) -> Result<LocalReservation, PlacementError> {
        let (shared, edition, _alone) =
            (&self.shared, self.shared.edition(), lock(&self.cluster.reservations.launching));
        let (Err(PlacementError::NoInstance), Goal::Map(id), Some(copy)) =
            (self.book(request), &request.goal, &request.may_launch)
        else {
            return self.book(request);
        };
        let (map, mut lease_set) = (edition.map(id), LeaseSet::new(&shared.store));
        let is_ours = matches!(lease_set.claim([lease_key(map, &request.locations) + copy]), Ok(None))
            && [Key::world(), Key::map(&map.id)].iter().all(|key| shared.documents.read_now(key).is_ok());
        let mut directory = lock(&shared.directory);
        if !is_ours || self.cluster.is_draining() {
            return Err(PlacementError::Unreachable);
        }
        directory.launch(&request.locations, map, Some(lease_set))
    }

    pub(super) fn cancel_stale_reservations(&self) {
        let node_list = self.cluster.node_list();
        let is_live =
            |from: NodeId, since: &Instant| !node_list.is_gone(from) && clock::now() - *since < LOADING_TIMEOUT;
        lock(&self.cluster.reservations.kept).retain(|_, (_, from, since)| is_live(*from, since));
    }
}

/// That of a map with many copies is followed by a number.
fn lease_key(map: &WorldMap, locations: &PartyLocations) -> String {
    match map.instances {
        Instances::PerParty => format!("instance {}/party {}/", map.id, locations.party.0),
        _ => format!("instance {}/", map.id),
    }
}
