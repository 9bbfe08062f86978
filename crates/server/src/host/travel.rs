//! Coming into this map, and going out of it.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec3Swizzles;
use holm_data::Key;
use holm_engine::{Handle, Portal, Region};
use holm_protocol::Goodbye;
use holm_script::Newcomer;
use holm_world::same_name;

use super::errands::standing_cue;
use super::saving::progress_cue;
use super::{Entrance, Host, NOBODY, Stay};
use crate::connection::{Connection, Ending};
use crate::crossing::{Crossing, Landing};
use crate::directory::Booking;
use crate::edition::is_loaded;
use crate::seats::Seat;

/// How near to a friend someone lands, in metres.
const BESIDE_METRES: f32 = 1.5;

impl Host {
    pub(super) fn arrive(&mut self, (mut connection, booking, landing): (Connection, Booking, Landing), now: Instant) {
        connection.enter_world(&self.shared.chat);
        let stay = Stay {
            avatar: NOBODY,
            booking,
            entrance: Some(Entrance::at(landing).into()),
            search: None,
            crossing: None,
            is_behind: false,
            is_placed: false,
            is_inspecting: false,
            was_ever_skipped: false,
            party: Default::default(),
            party_code: String::new(),
            kept: Default::default(),
            arrived_at: now,
            lost_at: None,
        };
        let (person, was_asleep) = (connection.person, self.seats.is_empty());
        // Seated before the room is touched, so that a panic there cannot lose them.
        match self.seats.add(connection, stay) {
            Ok(index) => {
                self.seats_by_person.insert(person, index);
                if was_asleep {
                    self.room.set_date(self.shared.date_ms(now));
                }
                self.attend(index, now, Self::embody);
            }
            Err(refused) => refused.0.end(Some(Goodbye::Full), &self.shared),
        }
    }

    /// For a seat that has lost its avatar. One that was waiting already still lands where it was to.
    pub(super) fn await_entrance(&mut self, index: usize, landing: Landing) {
        if let Some(Seat { connection, state: stay, .. }) = self.seats.get(index) {
            stay.entrance.get_or_insert(Entrance::at(landing).into()).is_reload = true;
            stay.avatar = NOBODY;
            self.awaiting_data.insert(connection.person);
        }
    }

    pub(super) fn retry_awaiting_data(&mut self, now: Instant) {
        let waiting = std::mem::take(&mut self.awaiting_data);
        let mut seats: Vec<usize> =
            waiting.iter().filter_map(|person| self.seats_by_person.get(person).copied()).collect();
        seats.sort_unstable();
        for index in seats {
            self.attend(index, now, Self::embody);
            self.attend(index, now, Self::review_party);
        }
    }

    /// Gives a seat that is waiting its avatar in the present room, if the player's saved data is ready.
    fn embody(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        let waiting = self.seats.get(index).filter(|seat| seat.state.entrance.is_some());
        let Some(person) = waiting.map(|seat| seat.connection.person) else { return Ok(()) };
        let ((party, code, _), edition) = (self.look_up_party(person), Arc::clone(&self.edition));
        let keys = [Key::player(person), Key::party(party.id.0)];
        if self.reloading_since.is_some() || !self.acquire_documents(&keys).map_err(|_| Goodbye::Unavailable)? {
            self.awaiting_data.insert(person);
            return Ok(());
        }
        let entrance = self.seats.get(index).and_then(|seat| seat.state.entrance.take());
        let Some(Entrance { landing, is_reload, is_loading }) = entrance.map(|entrance| *entrance) else {
            return Ok(());
        };
        let at = self.region_of(&landing);
        self.seats.wake(index);
        let map = edition.map(&self.instance.map);
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let (connection, stay) = (&mut seat.connection, &mut seat.state);

        let Connection { name, health, avatar, .. } = &*connection;
        let avatars = &edition.world.avatars;
        let chosen = avatars.iter().find(|it| Some(&it.id) == avatar.as_ref()).or(avatars.first());
        let (look, tint) = chosen.map(|chosen| (chosen.look, chosen.tint)).unwrap_or_default();
        let (name, account) = (name.clone(), person.to_string());
        let newcomer = Newcomer { name, account, party: party.clone(), at, health: *health, look, tint };
        stay.avatar = self.room.join(newcomer).map_err(|_| Goodbye::Full)?;
        self.seats_by_avatar.resize(self.seats_by_avatar.len().max(stay.avatar.index() + 1), 0);
        self.seats_by_avatar[stay.avatar.index()] = index;
        (*stay.party, stay.party_code, stay.is_placed) = (party, code, false);
        let must_load =
            is_reload || stay.lost_at.is_some() || connection.loaded.as_ref().is_none_or(|load| !is_loaded(load, map));
        stay.is_behind = must_load || is_loading;
        self.show_surroundings(index);
        self.keep_place(index);

        let Some(Seat { connection, state: stay, .. }) = self.seats.get(index) else { return Ok(()) };
        if stay.crossing.is_some() {
            Ok(())
        } else if !same_name(&map.id, &self.instance.map) {
            self.send_away(index, &map.id, Landing::Start, now)
        } else if must_load {
            connection.load(map, is_reload)
        } else {
            Ok(())
        }
    }

    /// What the server itself keeps on a page.
    pub(super) fn show_surroundings(&mut self, index: usize) {
        let Some(seat) = self.seats.get(index) else { return };
        let (person, avatar, standing) =
            (seat.connection.person, seat.state.avatar, standing_cue(&seat.connection.standing));
        let progress = seat.connection.has_progress.then(progress_cue);
        let party = Some(self.look_up_party(person).2);
        let cues = [party, Some(standing), progress, self.shared.problems_cue(), self.trouble_cue()];
        cues.iter().flatten().for_each(|cue| self.room.map().show_at_once(Some(avatar), cue));
    }

    /// For a portal, or a script's `travel`.
    pub(super) fn travel(&mut self, index: usize, Portal { map, arrive }: Portal, now: Instant) -> Result<(), Ending> {
        let landing = arrive.map_or(Landing::Start, Landing::Area);
        if !same_name(&map, &self.instance.map) {
            return self.send_away(index, &map, landing, now);
        }
        self.put(index, &landing);
        Ok(())
    }

    /// Within this map.
    pub(super) fn put(&mut self, index: usize, landing: &Landing) {
        let region = self.region_of(landing).unwrap_or(self.map().def.starts[0]);
        self.seats.get(index).into_iter().for_each(|seat| self.room.put(seat.state.avatar, region));
    }

    /// They stay here, held still, until their page is ready.
    pub(super) fn begin_crossing(&mut self, index: usize, crossing: Crossing, is_reload: bool) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        if seat.connection.is_confined && crossing.map != self.instance.map {
            seat.connection.notify("Your client can show only this map.");
            return if seat.state.is_behind { Err(Some(Goodbye::NoSuchMap)) } else { Ok(()) };
        }
        crossing.announce(&mut seat.connection, &self.edition, is_reload)?;
        self.room.set_departing(seat.state.avatar);
        // A page that has not been placed here yet has just been told to forget this map.
        seat.state.is_behind |= !seat.state.is_placed;
        seat.state.crossing = Some(crossing.into());
        Ok(())
    }

    pub(super) fn depart(&mut self, index: usize, now: Instant) {
        let avatar = self.seats.get(index).map(|seat| seat.state.avatar);
        let was_at = avatar.and_then(|avatar| self.whereabouts(avatar)).map_or(Landing::Start, Landing::At);
        if let Some((connection, Stay { crossing: Some(crossing), booking, .. })) = self.unseat(index, now) {
            crossing.complete_or(Some(Crossing::with(booking, was_at, now)), connection, &self.shared);
        }
    }

    pub(super) fn unseat(&mut self, index: usize, now: Instant) -> Option<(Connection, Stay)> {
        self.disembody(index, now);
        let (connection, stay) = self.seats.remove(index)?;
        self.seats_by_person.remove(&connection.person);
        Some((connection, stay))
    }

    /// Takes a seat's avatar out of the room, and leaves its health with the connection.
    pub(super) fn disembody(&mut self, index: usize, now: Instant) {
        self.keep_place(index);
        let Some(seat) = self.seats.get(index) else { return };
        let avatar = seat.state.avatar;
        let Some(health) = self.room.map().facts(avatar).map(|facts| facts.appearance.health) else { return };
        seat.connection.health = health.map(|health| health.left);
        self.keep_data(now);
        self.room.leave(avatar);
        self.keep_data(now);
    }

    pub(super) fn region_of(&mut self, landing: &Landing) -> Option<Region> {
        match landing {
            Landing::Start => None,
            Landing::At(region) => Some(*region),
            Landing::Return(region) => self.room.fit_for_return(*region),
            Landing::Area(name) => Some(self.map().def.areas[self.map().find_area(name)?].region),
            Landing::Beside(friend) => {
                let friend = self.avatar_of(*friend)?;
                Some(Region { radius: BESIDE_METRES, ..self.whereabouts(friend)? })
            }
        }
    }

    pub(super) fn whereabouts(&self, avatar: Handle) -> Option<Region> {
        let (body, controls) = self.room.map().state(avatar)?;
        Some(Region {
            centre: body.position.xz(),
            height: Some(body.position.y),
            yaw: Some(controls.yaw),
            ..Region::default()
        })
    }
}
