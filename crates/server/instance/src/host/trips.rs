//! Sends groups to other instances, at once or through a queue. Nobody sets off until all of them have places.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use holm_engine::{Handle, PartyId};
use holm_script::{InstanceTarget, Journey, Room};
use holm_social::{AccountId, PlayerMessage};

use super::context::Context;
use super::players::{Player, Players};
use super::travel::{self, PATIENCE};
use crate::instance::{InstanceName, InstanceSpec, Lineup};
use crate::placement::{Found, MapChoice, PlacementGoal, PlacementRequest};
use crate::queues::Ticket;
use crate::reservations::SeatRequest;
use crate::transfer::{SpawnPoint, Transfer};

#[derive(Default)]
pub(super) struct Trips(Vec<Trip>);

struct Trip {
    promise: u64,
    travellers: Vec<AccountId>,
    /// For a group that waits in a queue: its ticket, and the party that it stands for.
    queued: Option<(Ticket, PartyId)>,
    search: Option<GroupSearch>,
}

/// The first traveller finds an instance with room for all, and the others then ask for that one.
struct GroupSearch {
    seats: Vec<SeatRequest>,
    spawn_point: SpawnPoint,
    transfers: Vec<Option<Transfer>>,
    found: (Sender<Answer>, Receiver<Answer>),
}

/// A traveller's place in the group, and what was found for them.
type Answer = (usize, Found);

impl Trips {
    pub(super) fn begin(
        &mut self,
        context: &Context,
        players: &mut Players,
        promise: u64,
        journey: Journey,
        now: Instant,
    ) {
        let Journey { players: listed, map, area, target, params, is_spectating } = journey;
        let travellers = accounts_of(players, listed.iter().map(|(avatar, _)| *avatar));
        let size = if is_spectating { 0 } else { travellers.len() };
        let spec = |name| InstanceSpec { params, size, ..InstanceSpec::named(name) };
        let goal = match target {
            InstanceTarget::Usual => PlacementGoal::Map(map),
            InstanceTarget::Fresh => {
                PlacementGoal::Named(map, spec(InstanceName::Fresh(context.services.store.new_id())))
            }
            InstanceTarget::Key(key) => PlacementGoal::Named(map, spec(InstanceName::Key(key))),
            InstanceTarget::Id(id) => PlacementGoal::Instance(map, id.parse().unwrap_or_default()),
        };
        let seats = listed.into_iter().map(|(_, team)| SeatRequest {
            team,
            is_spectator: is_spectating,
            ..SeatRequest::default()
        });
        let mut trip = Trip { promise, travellers, queued: None, search: None };
        trip.begin_search(context, goal, seats.collect(), area.map_or(SpawnPoint::Start, SpawnPoint::Area), now);
        self.0.push(trip);
    }

    /// A party that is larger than a match is turned away, and is told why.
    pub(super) fn queue(
        &mut self,
        context: &Context,
        (room, players): (&mut Room, &mut Players),
        promise: u64,
        (avatars, lineup): (Vec<u64>, Lineup),
        now: Instant,
    ) {
        let (travellers, services) = (accounts_of(players, avatars.into_iter()), &context.services);
        for traveller in &travellers {
            self.leave_queue(room, *traveller);
        }
        let most = context.world.catalogue.queues.get(&lineup.queue).map_or(0, |queue| queue.size);
        let party = players.find(travellers[0]).map(|(_, player)| player.party.id).unwrap_or_default();
        if travellers.len() > most {
            for traveller in travellers {
                context
                    .directory()
                    .send(traveller, PlayerMessage::Notice("Your party is too large for that game.".into()));
            }
            return answer(room, promise, false);
        }
        let ticket = services.instances.queues.add(services.store.new_id(), lineup, travellers.len(), now);
        self.0.push(Trip { promise, travellers, queued: Some((ticket, party)), search: None });
    }

    pub(super) fn leave_queue(&mut self, room: &mut Room, player: AccountId) {
        for trip in self.0.extract_if(.., |trip| trip.queued.is_some() && trip.travellers.contains(&player)) {
            answer(room, trip.promise, false);
        }
    }

    /// Call in every turn.
    pub(super) fn advance(&mut self, context: &Context, room: &mut Room, players: &mut Players, now: Instant) {
        self.0.retain_mut(|trip| {
            let outcome = trip.advance(context, room, players, now);
            outcome.inspect(|have_left| answer(room, trip.promise, *have_left)).is_none()
        });
        if self.0.iter().any(|trip| trip.queued.is_some()) {
            context.services.placement.form_matches(now);
        }
    }
}

impl Trip {
    /// Once the trip is over, it returns whether they have set off.
    fn advance(&mut self, context: &Context, room: &mut Room, players: &mut Players, now: Instant) -> Option<bool> {
        let party = self.queued.as_ref().map(|(_, party)| *party);
        let is_ready = |player: &Player| {
            let is_free =
                player.transfer.is_none() && player.lost_at.is_none() && !player.session.identity.stays_in_map;
            is_free && party.is_none_or(|party| party == player.party.id)
        };
        if !self.travellers.iter().all(|id| players.find(*id).is_some_and(|(_, player)| is_ready(player))) {
            return Some(false);
        }
        if let Some(assignment) = self.queued.as_ref().and_then(|(ticket, _)| ticket.take_assignment()) {
            let seats = assignment.teams.into_iter().map(|team| SeatRequest { team, ..SeatRequest::default() });
            self.begin_search(context, assignment.goal, seats.collect(), SpawnPoint::Start, now);
        }
        let search = self.search.as_mut()?;
        if !search.collect(context, &self.travellers, now)? {
            self.search = None;
            let Some((ticket, _)) = &self.queued else { return Some(false) };
            ticket.wait_again();
            return None;
        }
        for (id, transfer) in self.travellers.iter().zip(search.transfers.drain(..).flatten()) {
            if let Some((_, player)) = players.find(*id) {
                player.search = None;
                travel::set_off(context, room, player, transfer, false);
            }
        }
        Some(true)
    }

    fn begin_search(
        &mut self,
        context: &Context,
        goal: PlacementGoal,
        seats: Vec<SeatRequest>,
        spawn_point: SpawnPoint,
        now: Instant,
    ) {
        let transfers = seats.iter().map(|_| None).collect();
        let search = GroupSearch { seats, spawn_point, transfers, found: mpsc::channel() };
        let seat = SeatRequest { group: search.seats.len(), ..search.seats[0].clone() };
        search.ask(context, (0, self.travellers[0]), (goal, seat), now);
        self.search = Some(search);
    }
}

impl GroupSearch {
    fn ask(
        &self,
        context: &Context,
        (index, player): (usize, AccountId),
        (goal, seat): (PlacementGoal, SeatRequest),
        now: Instant,
    ) {
        let choices = vec![MapChoice { goal, seat, spawn_point: self.spawn_point.clone() }];
        let (request, later) = (PlacementRequest { player, choices, patience: PATIENCE, now }, self.found.0.clone());
        if let Some(found) = context.services.find_place(request, Box::new(move |found| _ = later.send((index, found))))
        {
            self.found.0.send((index, found)).ok();
        }
    }

    /// Once the search has ended, it returns whether everyone has a place.
    fn collect(&mut self, context: &Context, travellers: &[AccountId], now: Instant) -> Option<bool> {
        while let Ok((index, found)) = self.found.1.try_recv() {
            let Ok(transfer) = found else { return Some(false) };
            for (other, traveller) in travellers.iter().enumerate().skip(1).filter(|_| index == 0) {
                let goal = PlacementGoal::Instance(transfer.map.clone(), transfer.instance);
                self.ask(
                    context,
                    (other, *traveller),
                    (goal, SeatRequest { passes_lock: true, ..self.seats[other].clone() }),
                    now,
                );
            }
            self.transfers[index] = Some(transfer);
        }
        self.transfers.iter().all(Option::is_some).then_some(true)
    }
}

/// Whoever has left becomes the default id, which is nobody's, and so ends the trip.
fn accounts_of(players: &mut Players, avatars: impl Iterator<Item = u64>) -> Vec<AccountId> {
    avatars
        .map(|avatar| players.of_avatar(Handle::from_bits(avatar)).map(|player| player.id()).unwrap_or_default())
        .collect()
}

fn answer(room: &mut Room, promise: u64, have_left: bool) {
    room.answer_query(promise, Ok(have_left.to_string()));
}
