//! Finds a player a seat in another instance. In a cluster that takes a while, and they play on meanwhile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_protocol::Goodbye;

use super::{Host, InstanceMessage, PlayerMessage};
use crate::connection::CloseReason;
use crate::directory::AccountId;
use crate::transfer::{CANNOT_START, Found, Goal, MapChoice, PlacementError, SpawnPoint, Transfer};

pub(crate) const NO_ROOM_WITH_FRIEND: &str = "You are in the party, but there is no room where your friend is.";
const UNREACHABLE: &str = "That map cannot be reached just now.";
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Travel,
    Friend,
    OrderedBy(AccountId),
    /// The same map on another node, since this one is stopping.
    Migrate,
}

pub(super) struct Search {
    number: u64,
    choice: MapChoice,
    purpose: Purpose,
}

impl Host {
    pub(super) fn send_away(
        &mut self,
        index: usize,
        map: &str,
        spawn_point: SpawnPoint,
        now: Instant,
    ) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let choice = MapChoice::map(&self.edition.map(map).id, spawn_point);
        // A script that sends someone again and again must not keep them loading for ever.
        match (&mut seat.state.search, &mut seat.state.transfer) {
            (Some(search), _) if search.choice.goal == choice.goal => search.choice = choice,
            (None, Some(transfer)) if Goal::Map(transfer.map.clone()) == choice.goal => {
                transfer.spawn_point = choice.spawn_point
            }
            _ => return self.seek(index, choice, Purpose::Travel, now),
        }
        Ok(())
    }

    pub(super) fn migrate(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        match self.seats.get(index).map(|seat| &seat.state) {
            Some(stay) if stay.lost_at.is_some() => Err(Some(Goodbye::Stopping)),
            Some(stay) if stay.search.is_none() && stay.transfer.is_none() => {
                self.seek(index, MapChoice::map(&self.instance.map, SpawnPoint::Start), Purpose::Migrate, now)
            }
            _ => Ok(()),
        }
    }

    /// It calls off any earlier search.
    pub(super) fn seek(
        &mut self,
        index: usize,
        choice: MapChoice,
        purpose: Purpose,
        now: Instant,
    ) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        self.searches += 1;
        let (person, number, instance) = (seat.connection.person, self.searches, Arc::clone(&self.instance));
        let later = move |found: Found| instance.mail(InstanceMessage::Found(person, number, found.into()));
        let found = Transfer::seek(&self.shared, (person, vec![choice.clone()]), PATIENCE, now, later);
        seat.state.search = Some(Search { number, choice, purpose }.into());
        found.map_or(Ok(()), |found| self.take_seat(index, number, found))
    }

    pub(super) fn end_search(&mut self, person: AccountId, number: u64, found: Found, now: Instant) {
        if let Some(&index) = self.seats_by_person.get(&person) {
            self.attend(index, now, |host, index, _| host.take_seat(index, number, found));
        }
    }

    fn take_seat(&mut self, index: usize, number: u64, found: Found) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let Some(search) = seat.state.search.take_if(|search| search.number == number) else { return Ok(()) };
        let (Search { choice: MapChoice { goal, spawn_point }, purpose, .. }, avatar) = (*search, seat.state.avatar);
        let is_stranded = seat.state.is_behind || self.instance.party.is_some_and(|it| it != seat.state.party.id);
        match (found, purpose, goal) {
            (Ok(mut transfer), Purpose::Migrate, _) => {
                transfer.spawn_point = self.whereabouts(avatar).map_or(spawn_point, SpawnPoint::Return);
                return self.begin_transfer(index, transfer, true);
            }
            (Ok(mut transfer), ..) => {
                transfer.spawn_point = spawn_point;
                return self.begin_transfer(index, transfer, false);
            }
            (Err(_), Purpose::Migrate, _) => return Err(Some(Goodbye::Stopping)),
            (Err(why), Purpose::Travel, _) if is_stranded => return Err(Some(why.turn_away(&mut seat.connection))),
            (Err(PlacementError::Full), Purpose::Travel, Goal::Map(map)) => {
                seat.connection.notify(format!("There is no room in {map} just now."))
            }
            (Err(PlacementError::Full), Purpose::Friend, _) => seat.connection.notify(NO_ROOM_WITH_FRIEND),
            (Err(PlacementError::Full), Purpose::OrderedBy(by), _) => {
                self.shared.send(by, PlayerMessage::Notice("That map is full, or is another party's own.".into()))
            }
            (Err(_), Purpose::OrderedBy(by), _) => self.shared.send(by, PlayerMessage::Notice(UNREACHABLE.into())),
            (Err(PlacementError::CannotStart), ..) => seat.connection.notify(CANNOT_START),
            (Err(_), ..) => seat.connection.notify(UNREACHABLE),
        }
        // They may have left this instance's party while they were looking.
        self.seats
            .get(index)
            .into_iter()
            .for_each(|seat| self.shared.send(seat.connection.person, PlayerMessage::PartyChanged));
        Ok(())
    }
}
