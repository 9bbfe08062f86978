//! Finds a player a seat in another instance. In a cluster that takes a while, and they play on meanwhile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_protocol::Goodbye;

use super::{Errand, Host, Mail};
use crate::connection::Ending;
use crate::crossing::{CANNOT_START, Crossing, Found, Goal, Landing, NoSeat, Wish};
use crate::directory::PersonId;

pub(crate) const NO_ROOM_WITH_FRIEND: &str = "You are in the party, but there is no room where your friend is.";
const UNREACHABLE: &str = "That map cannot be reached just now.";
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Travel,
    Friend,
    OrderedBy(PersonId),
    /// The same map on another node, since this one is stopping.
    Resettle,
}

pub(super) struct Search {
    number: u64,
    wish: Wish,
    purpose: Purpose,
}

impl Host {
    pub(super) fn send_away(&mut self, index: usize, map: &str, landing: Landing, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let wish = Wish::map(&self.edition.map(map).id, landing);
        // A script that sends someone again and again must not keep them loading for ever.
        match (&mut seat.state.search, &mut seat.state.crossing) {
            (Some(search), _) if search.wish.goal == wish.goal => search.wish = wish,
            (None, Some(crossing)) if Goal::Map(crossing.map.clone()) == wish.goal => crossing.landing = wish.landing,
            _ => return self.seek(index, wish, Purpose::Travel, now),
        }
        Ok(())
    }

    pub(super) fn resettle(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        match self.seats.get(index).map(|seat| &seat.state) {
            Some(stay) if stay.lost_at.is_some() => Err(Some(Goodbye::Stopping)),
            Some(stay) if stay.search.is_none() && stay.crossing.is_none() => {
                self.seek(index, Wish::map(&self.instance.map, Landing::Start), Purpose::Resettle, now)
            }
            _ => Ok(()),
        }
    }

    /// It calls off any earlier search.
    pub(super) fn seek(&mut self, index: usize, wish: Wish, purpose: Purpose, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        self.searches += 1;
        let (person, number, instance) = (seat.connection.person, self.searches, Arc::clone(&self.instance));
        let later = move |found: Found| instance.mail(Mail::Found(person, number, found.into()));
        let found = Crossing::seek(&self.shared, (person, vec![wish.clone()]), PATIENCE, now, later);
        seat.state.search = Some(Search { number, wish, purpose }.into());
        found.map_or(Ok(()), |found| self.take_seat(index, number, found))
    }

    pub(super) fn end_search(&mut self, person: PersonId, number: u64, found: Found, now: Instant) {
        if let Some(&index) = self.seats_by_person.get(&person) {
            self.attend(index, now, |host, index, _| host.take_seat(index, number, found));
        }
    }

    fn take_seat(&mut self, index: usize, number: u64, found: Found) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let Some(search) = seat.state.search.take_if(|search| search.number == number) else { return Ok(()) };
        let (Search { wish: Wish { goal, landing }, purpose, .. }, avatar) = (*search, seat.state.avatar);
        let is_stranded = seat.state.is_behind || self.instance.party.is_some_and(|it| it != seat.state.party.id);
        match (found, purpose, goal) {
            (Ok(mut crossing), Purpose::Resettle, _) => {
                crossing.landing = self.whereabouts(avatar).map_or(landing, Landing::Return);
                return self.begin_crossing(index, crossing, true);
            }
            (Ok(mut crossing), ..) => {
                crossing.landing = landing;
                return self.begin_crossing(index, crossing, false);
            }
            (Err(_), Purpose::Resettle, _) => return Err(Some(Goodbye::Stopping)),
            (Err(why), Purpose::Travel, _) if is_stranded => return Err(Some(why.turn_away(&mut seat.connection))),
            (Err(NoSeat::Full), Purpose::Travel, Goal::Map(map)) => {
                seat.connection.notify(format!("There is no room in {map} just now."))
            }
            (Err(NoSeat::Full), Purpose::Friend, _) => seat.connection.notify(NO_ROOM_WITH_FRIEND),
            (Err(NoSeat::Full), Purpose::OrderedBy(by), _) => {
                self.shared.send(by, Errand::Notice("That map is full, or is another party's own.".into()))
            }
            (Err(_), Purpose::OrderedBy(by), _) => self.shared.send(by, Errand::Notice(UNREACHABLE.into())),
            (Err(NoSeat::CannotStart), ..) => seat.connection.notify(CANNOT_START),
            (Err(_), ..) => seat.connection.notify(UNREACHABLE),
        }
        // They may have left this instance's party while they were looking.
        self.seats
            .get(index)
            .into_iter()
            .for_each(|seat| self.shared.send(seat.connection.person, Errand::PartyChanged));
        Ok(())
    }
}
