//! Reserves a place on whichever node runs a map, or has the least loaded one start it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_common::{clock, secrets};
use holm_data::Key;
use holm_instance::{
    Found, InstanceName, InstanceSpec, JoinRequest, LOADING_TIMEOUT, Listing, LocalReservation, MapChoice, Placement,
    PlacementError, PlacementGoal, PlacementRequest, SeatRequest, Transfer, WEBHOOK_PATIENCE, WebhookCall,
};
use holm_script::{InstanceFilter, InstanceInfo};
use holm_social::{AccountId, PartyLocations};
use holm_store::{LeaseSet, NodeId};
use holm_world::{Instances, WorldMap};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::calls::Call;
use crate::{Cluster, Member};

const RETRY_AFTER: Duration = Duration::from_millis(100);
/// After this many tries, placement assumes a rush of players, and lets many new instances start at once.
const PATIENT_TRIES: u32 = 2;

/// The places that are kept here for players of other nodes, by ticket.
#[derive(Default)]
pub(crate) struct Reservations {
    kept: Mutex<BTreeMap<String, (LocalReservation, NodeId, Instant)>>,
    /// Serialises launches, so that two simultaneous joins share one new instance.
    pub(crate) launching: Mutex<()>,
}

/// A place on another node, which is given up if this is dropped unused.
pub(crate) struct RemoteReservation {
    pub node: NodeId,
    pub(crate) ticket: Option<String>,
    pub cluster: Arc<Cluster>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    from: NodeId,
    locations: PartyLocations,
    goal: PlacementGoal,
    seat: SeatRequest,
    /// If an instance may be started for the player, this is what follows [`lease_key`] in that instance's key.
    may_launch: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Offer {
    ticket: String,
    instance: u64,
    map: String,
}

impl Drop for RemoteReservation {
    fn drop(&mut self) {
        if let (node, Some(ticket)) = (self.node, self.ticket.take()) {
            self.cluster.spawn(async move |member| _ = member.ask::<()>(node, Call::Cancel { ticket }).await);
        }
    }
}

impl Reservations {
    /// A ticket works once.
    pub(crate) fn redeem(&self, ticket: &str) -> Option<LocalReservation> {
        self.kept.lock().remove(ticket).map(|(reservation, ..)| reservation)
    }
}

impl Placement for Cluster {
    /// A later choice is tried only if an earlier one is full. A choice that cannot be reached is retried until
    /// patience runs out.
    fn find(&self, request: PlacementRequest, report: Box<dyn FnOnce(Found) + Send>) -> Option<Found> {
        let PlacementRequest { player: person, choices, patience, .. } = request;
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
        None
    }

    fn refer(&self, join: JoinRequest, node: Option<NodeId>) {
        self.forward(join, node);
    }

    fn is_draining(&self) -> bool {
        self.is_draining.load(std::sync::atomic::Ordering::Relaxed)
    }

    fn list(&self, filter: InstanceFilter, report: Box<dyn FnOnce(Vec<Listing>) + Send>) {
        self.spawn(async move |member| {
            let others = member.ask_all::<Vec<Listing>>(|| Call::Instances(filter.clone())).await;
            let mut listings = member.services.instances.listings(&member.services.world.current(), &filter);
            listings.extend(others.into_iter().flat_map(|(_, listings)| listings));
            Listing::keep_first(&mut listings, filter.limit);
            report(listings);
        });
    }

    fn form_matches(&self, now: Instant) {
        if self.request_pacer.is_due(now) {
            self.spawn(async |member| member.ask_for_matches().await);
        }
    }

    fn deliver(&self, call: WebhookCall, answer: oneshot::Sender<bool>) {
        self.spawn(async move |member| _ = member.deliver(call).await.map(|has_succeeded| answer.send(has_succeeded)));
    }
}

impl Member {
    async fn find(&self, person: AccountId, choice: &MapChoice, is_impatient: bool) -> Found {
        let (Self { services, cluster, .. }, world) = (self, self.services.world.current());
        let locations = services.social.directory.locations(person).ok_or(PlacementError::Full)?;
        let ask = async |node, may_launch| {
            let MapChoice { goal, seat, .. } = choice.clone();
            let request = Request { from: cluster.id, locations: locations.clone(), goal, seat, may_launch };
            self.reserve_at(node, request, person, choice).await
        };
        let Some((map, spec)) = choice.goal.to_launch(&world) else {
            let node = match &choice.goal {
                PlacementGoal::Beside(friend) => services.social.directory.find(*friend).map(|friend| friend.node),
                PlacementGoal::Instance(_, number) => cluster.node_list().find(NodeId::of(*number)).map(|node| node.id),
                PlacementGoal::Map(_) | PlacementGoal::Named(..) => None,
            };
            return ask(node.ok_or(PlacementError::Full)?, None).await;
        };
        let is_single = spec.is_some() || map.instances != Instances::WhenFull;
        // Asking this node first needs no database, so it works during an outage.
        if is_single && let found @ (Ok(_) | Err(PlacementError::Full)) = ask(cluster.id, None).await {
            return found;
        }
        let holders = self.holders(lease_key(map, spec, &locations)).await.ok_or(PlacementError::Unreachable)?;
        let (mut holders, copies): (Vec<_>, HashSet<_>) = holders.into_iter().unzip();
        holders.dedup();
        // All who need a new copy at once choose the same key, so only one is started, and they stay together.
        let mut numbers = (if is_impatient { services.store.new_id() } else { 0 }..).map(|number| number.to_string());
        let copy = if is_single { Some(String::new()) } else { numbers.find(|number| !copies.contains(number)) };
        holders
            .sort_by_key(|node| (!locations.friends_at.iter().any(|it| NodeId::of(*it) == *node), *node != cluster.id));
        for node in holders {
            match ask(node, is_single.then(String::new)).await {
                Err(_) if !is_single => {}
                found => return found,
            }
        }
        let own_load = services.instances.load();
        ask(cluster.least_loaded(own_load).ok_or(PlacementError::Unreachable)?, copy).await
    }

    /// Lists the nodes whose leases start with a text, each with the rest of its lease's key.
    async fn holders(&self, start: String) -> Option<Vec<(NodeId, String)>> {
        self.run_blocking(move |member| member.services.store.node_lease()?.holders(&start).ok()).await.flatten()
    }

    /// Returns none if no instance has answered.
    async fn deliver(&self, call: WebhookCall) -> Option<bool> {
        if let Some(answer) = self.deliver_here(call.clone(), None).await {
            return Some(answer);
        }
        let world = self.services.world.current();
        let map = world.map_or_start(&call.map);
        match self.holders(lease_key(map, None, &PartyLocations::default())).await?.first() {
            Some((node, _)) if *node != self.cluster.id => self.ask(*node, Call::Webhook(call)).await.flatten(),
            _ => {
                self.deliver_here(call, Some(if map.instances == Instances::WhenFull { "0" } else { "" }.into())).await
            }
        }
    }

    pub(crate) async fn deliver_here(&self, call: WebhookCall, may_launch: Option<String>) -> Option<bool> {
        let (goal, seat) = (PlacementGoal::Map(call.map.clone()), SeatRequest::of_spectator());
        let request = Request { from: self.cluster.id, locations: PartyLocations::default(), goal, seat, may_launch };
        let (answer, answered) = oneshot::channel();
        self.reserve(request).await.ok()?.deliver(call, answer);
        Some(tokio::time::timeout(WEBHOOK_PATIENCE, answered).await.is_ok_and(|answer| answer == Ok(true)))
    }

    async fn reserve_at(&self, node: NodeId, request: Request, person: AccountId, choice: &MapChoice) -> Found {
        let (instance, transfer) = if node == self.cluster.id {
            let reservation = self.reserve(request).await?;
            (reservation.instance.number, Transfer::local(reservation, choice.spawn_point.clone(), clock::now()))
        } else {
            let offer: Option<Result<Offer, PlacementError>> = self.ask(node, Call::Reserve(request)).await;
            let Offer { ticket, instance, map } = offer.ok_or(PlacementError::Unreachable)??;
            let remote = RemoteReservation { node, ticket: Some(ticket), cluster: Arc::clone(&self.cluster) };
            (instance, Transfer::remote(Box::new(remote), (map, instance), choice.spawn_point.clone(), clock::now()))
        };
        self.services.social.directory.head_for(person, instance);
        Ok(transfer)
    }

    pub(crate) async fn reserve_for_another(&self, request: Request) -> Result<Offer, PlacementError> {
        let (from, reservation) = (request.from, self.reserve(request).await?);
        // Tickets sort by age, so that those which lapse together do so in the same order in every simulation.
        let ticket = format!("{:020}{}", self.services.store.new_id(), secrets::secret::<16>());
        let offer = Offer { ticket, instance: reservation.instance.number, map: reservation.instance.map.clone() };
        self.cluster.reservations.kept.lock().insert(offer.ticket.clone(), (reservation, from, clock::now()));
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

    fn book(&self, Request { locations, goal, seat, .. }: &Request) -> Result<LocalReservation, PlacementError> {
        if self.cluster.is_draining() {
            return Err(PlacementError::Unreachable);
        }
        let world = self.services.world.current();
        self.services.instances.reserve(locations, (goal, seat), &self.services.social.directory, &world)
    }

    fn launch(&self, request: &Request) -> Result<LocalReservation, PlacementError> {
        let (services, world, _alone) =
            (&self.services, self.services.world.current(), self.cluster.reservations.launching.lock());
        let (Err(PlacementError::NoInstance), Some((map, spec)), Some(copy)) =
            (self.book(request), request.goal.to_launch(&world), &request.may_launch)
        else {
            return self.book(request);
        };
        let mut lease_set = LeaseSet::new(&services.store);
        // The instance's own documents may have been changed on another node since this one last read them.
        let own = match spec.map(|spec| &spec.name) {
            Some(InstanceName::Key(key)) => Some(key.clone()),
            Some(InstanceName::Fresh(_)) => None,
            None if map.instances == Instances::PerParty => Some(request.locations.party.0.to_string()),
            None => (map.instances == Instances::One).then(String::new),
        };
        let own = map
            .script
            .iter()
            .flat_map(|script| InstanceInfo { key: own.clone(), ..Default::default() }.documents(&script.catalogue));
        let is_ours = matches!(lease_set.claim([lease_key(map, spec, &request.locations) + copy]), Ok(None))
            && own.chain([Key::world(), Key::map(&map.id)]).all(|key| services.documents.read_now(&key).is_ok());
        if !is_ours || self.cluster.is_draining() {
            return Err(PlacementError::Unreachable);
        }
        services.instances.launch(&request.locations, (&request.goal, &request.seat), &world, Some(lease_set))
    }

    pub(crate) fn cancel_stale_reservations(&self) {
        let node_list = self.cluster.node_list();
        let is_live =
            |from: NodeId, since: &Instant| !node_list.is_gone(from) && clock::now() - *since < LOADING_TIMEOUT;
        self.cluster.reservations.kept.lock().retain(|_, (_, from, since)| is_live(*from, since));
    }
}

/// Returns the key of an instance's lease. For a map with many instances, the caller appends a number.
fn lease_key(map: &WorldMap, spec: Option<&InstanceSpec>, locations: &PartyLocations) -> String {
    match (spec.map(|spec| &spec.name), map.instances) {
        // Leases are looked up by how their keys start, so a script's own key must not be able to hold the closing slash.
        (Some(InstanceName::Key(key)), _) => format!("keyed {}/{}/", map.id, secrets::hexadecimal(key.as_bytes())),
        (Some(InstanceName::Fresh(number)), _) => format!("fresh {}/{number}/", map.id),
        (None, Instances::PerParty) => format!("instance {}/party {}/", map.id, locations.party.0),
        (None, _) => format!("instance {}/", map.id),
    }
}
