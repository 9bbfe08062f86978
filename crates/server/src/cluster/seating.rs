//! Finds a seat on whichever node runs a map, or has the least loaded one start it.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use holm_data::Key;
use holm_store::{Hold, NodeId};
use holm_world::{Instances, WorldMap};
use serde::{Deserialize, Serialize};

use super::calls::Call;
use super::{Cluster, Member};
use crate::crossing::{Crossing, Found, Goal, LOADING_TIMEOUT, NoSeat, Seat, Wish};
use crate::directory::{Booking, PersonId, Seeker};
use crate::{clock, lock, text};

const RETRY_AFTER: Duration = Duration::from_millis(100);
/// After so many, a rush is taken to need many new copies at once.
const PATIENT_TRIES: u32 = 2;

/// The seats that are kept here for players of other nodes, by ticket.
#[derive(Default)]
pub(super) struct Seating {
    kept: Mutex<BTreeMap<String, (Booking, NodeId, Instant)>>,
    /// Or two who come at once would each start an instance.
    launching: Mutex<()>,
}

/// A seat on another node, which is given up if this is dropped unused.
pub(crate) struct Reservation {
    pub(super) node: NodeId,
    pub(super) ticket: Option<String>,
    pub(crate) cluster: Arc<Cluster>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    from: NodeId,
    seeker: Seeker,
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

impl Drop for Reservation {
    fn drop(&mut self) {
        if let (node, Some(ticket)) = (self.node, self.ticket.take()) {
            self.cluster.spawn(async move |member| _ = member.ask::<()>(node, &Call::Cancel { ticket }).await);
        }
    }
}

impl Seating {
    /// A ticket works once.
    pub(super) fn redeem(&self, ticket: &str) -> Option<Booking> {
        lock(&self.kept).remove(ticket).map(|(booking, ..)| booking)
    }
}

impl Cluster {
    /// A later wish is tried only if there is no room for an earlier one. One that cannot be reached is waited for.
    pub(crate) fn seek(
        &self,
        person: PersonId,
        wishes: Vec<Wish>,
        patience: Duration,
        report: impl FnOnce(Found) + Send + 'static,
    ) {
        self.spawn(async move |member| {
            let (began, mut wishes) = (clock::now(), wishes.into_iter().peekable());
            let mut tries = 0;
            while let Some(wish) = wishes.peek() {
                tries += 1;
                match member.find(person, wish, tries > PATIENT_TRIES).await {
                    Err(NoSeat::Full) => _ = wishes.next(),
                    found @ Err(NoSeat::CannotStart) => return report(found),
                    Err(_) if clock::now() - began < patience => tokio::time::sleep(RETRY_AFTER).await,
                    found => return report(found),
                }
            }
            report(Err(NoSeat::Full));
        });
    }
}

impl Member {
    async fn find(&self, person: PersonId, wish: &Wish, is_impatient: bool) -> Found {
        let (Self { shared, cluster }, edition) = (self, self.shared.edition());
        let seeker = lock(&shared.directory).seeker(person).ok_or(NoSeat::Full)?;
        let ask = async |node, may_launch| {
            let request = Request { from: cluster.id, seeker: seeker.clone(), goal: wish.goal.clone(), may_launch };
            self.reserve_at(node, request, person, wish).await
        };
        let map = match &wish.goal {
            Goal::Map(id) => edition.map(id),
            Goal::Beside(friend) => {
                let node = lock(&shared.directory).person(*friend).map(|friend| friend.node);
                return ask(node.ok_or(NoSeat::Full)?, None).await;
            }
        };
        let is_single = map.instances != Instances::WhenFull;
        // This needs no database, so it works in an outage.
        if is_single && let found @ (Ok(_) | Err(NoSeat::Full)) = ask(cluster.id, None).await {
            return found;
        }
        let start = lease_key(map, &seeker);
        let holders = self.apart(move |member| member.shared.store.tenure()?.holders(&start).ok()).await.flatten();
        let (mut holders, copies): (Vec<_>, HashSet<_>) = holders.ok_or(NoSeat::Unreachable)?.into_iter().unzip();
        holders.dedup();
        // All who need a new copy at once choose the same key, so only one is started, and they stay together.
        let mut numbers = (if is_impatient { shared.store.new_id() } else { 0 }..).map(|number| number.to_string());
        let copy = if is_single { Some(String::new()) } else { numbers.find(|number| !copies.contains(number)) };
        holders.sort_by_key(|node| (!seeker.friends_at.iter().any(|it| NodeId::of(*it) == *node), *node != cluster.id));
        for node in holders {
            match ask(node, is_single.then(String::new)).await {
                Err(_) if !is_single => {}
                found => return found,
            }
        }
        let own_load = lock(&shared.directory).load();
        ask(cluster.least_loaded(own_load).ok_or(NoSeat::Unreachable)?, copy).await
    }

    async fn reserve_at(&self, node: NodeId, request: Request, person: PersonId, wish: &Wish) -> Found {
        let (seat, instance, map) = if node == self.cluster.id {
            let booking = self.reserve(request).await?;
            let (instance, map) = (booking.0.number, booking.0.map.clone());
            (Seat::Here(booking), instance, map)
        } else {
            let offer: Option<Result<Offer, NoSeat>> = self.ask(node, &Call::Reserve(request)).await;
            let Offer { ticket, instance, map } = offer.ok_or(NoSeat::Unreachable)??;
            (Seat::There(Reservation { node, ticket: Some(ticket), cluster: Arc::clone(&self.cluster) }), instance, map)
        };
        lock(&self.shared.directory).head_for(person, instance);
        Ok(Crossing::new(seat, map, wish.landing.clone(), clock::now()))
    }

    pub(super) async fn reserve_for_another(&self, request: Request) -> Result<Offer, NoSeat> {
        let (from, booking) = (request.from, self.reserve(request).await?);
        // Tickets sort by age, so that those which lapse together do so in the same order in every simulation.
        let ticket = format!("{:020}{}", self.shared.store.new_id(), text::secret::<16>());
        let offer = Offer { ticket, instance: booking.0.number, map: booking.0.map.clone() };
        lock(&self.cluster.seating.kept).insert(offer.ticket.clone(), (booking, from, clock::now()));
        Ok(offer)
    }

    async fn reserve(&self, request: Request) -> Result<Booking, NoSeat> {
        match self.book(&request) {
            Err(NoSeat::NoInstance) if request.may_launch.is_some() => {
                self.apart(move |member| member.launch(&request)).await.unwrap_or(Err(NoSeat::Unreachable))
            }
            booked => booked,
        }
    }

    fn book(&self, Request { seeker, goal, .. }: &Request) -> Result<Booking, NoSeat> {
        if self.cluster.is_draining() {
            return Err(NoSeat::Unreachable);
        }
        let edition = self.shared.edition();
        lock(&self.shared.directory).book(seeker, goal, &edition)
    }

    fn launch(&self, request: &Request) -> Result<Booking, NoSeat> {
        let (shared, edition, _alone) = (&self.shared, self.shared.edition(), lock(&self.cluster.seating.launching));
        let (Err(NoSeat::NoInstance), Goal::Map(id), Some(copy)) =
            (self.book(request), &request.goal, &request.may_launch)
        else {
            return self.book(request);
        };
        let (map, mut hold) = (edition.map(id), Hold::new(&shared.store));
        let is_ours = matches!(hold.claim([lease_key(map, &request.seeker) + copy]), Ok(None))
            && [Key::world(), Key::map(&map.id)].iter().all(|key| shared.documents.read_now(key).is_ok());
        let mut directory = lock(&shared.directory);
        if !is_ours || self.cluster.is_draining() {
            return Err(NoSeat::Unreachable);
        }
        directory.launch(&request.seeker, map, Some(hold))
    }

    pub(super) fn cancel_stale_reservations(&self) {
        let roll = self.cluster.roll();
        let is_live = |from: NodeId, since: &Instant| !roll.is_gone(from) && clock::now() - *since < LOADING_TIMEOUT;
        lock(&self.cluster.seating.kept).retain(|_, (_, from, since)| is_live(*from, since));
    }
}

/// That of a map with many copies is followed by a number.
fn lease_key(map: &WorldMap, seeker: &Seeker) -> String {
    match map.instances {
        Instances::PerParty => format!("instance {}/party {}/", map.id, seeker.party.0),
        _ => format!("instance {}/", map.id),
    }
}
