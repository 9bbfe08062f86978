//! Coming into this map, and going out of it.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec3Swizzles;
use holm_engine::{Handle, Portal, Region};
use holm_protocol::Goodbye;
use holm_script::Newcomer;
use holm_world::same_name;

use super::errands::standing_cue;
use super::{Host, NOBODY, Stay};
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
            search: None,
            crossing: None,
            is_behind: false,
            is_placed: false,
            is_inspecting: false,
            was_ever_skipped: false,
            party: Default::default(),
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
                let at = self.region_of(&landing);
                self.attend(index, now, |host, index, now| host.embody(index, at, false, now));
            }
            Err(refused) => refused.0.end(Some(Goodbye::Full), &self.shared),
        }
    }

    /// Gives a seat its avatar in the present room. With `is_reload` the page is told to enter again in any case.
    pub(super) fn embody(
        &mut self,
        index: usize,
        at: Option<Region>,
        is_reload: bool,
        now: Instant,
    ) -> Result<(), Ending> {
        let Some(person) = self.seats.get(index).map(|seat| seat.connection.person) else { return Ok(()) };
        let ((party, _), edition) = (self.look_up_party(person), Arc::clone(&self.edition));
        let map = edition.map(&self.instance.map);
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let (connection, stay) = (&mut seat.connection, &mut seat.state);

        let Connection { name, data, health, avatar, .. } = &*connection;
        let avatars = &edition.world.avatars;
        let chosen = avatars.iter().find(|it| Some(&it.id) == avatar.as_ref()).or(avatars.first());
        let (look, tint) = chosen.map(|chosen| (chosen.look, chosen.tint)).unwrap_or_default();
        let (name, account, data) = (name.clone(), person.to_string(), data.clone());
        let newcomer = Newcomer { name, account, data, party: party.clone(), at, health: *health, look, tint };
        stay.avatar = self.room.join(newcomer).map_err(|_| Goodbye::Full)?;
        self.room.map().await_save(Some(stay.avatar), connection.data_serial);
        self.seats_by_avatar.resize(self.seats_by_avatar.len().max(stay.avatar.index() + 1), 0);
        self.seats_by_avatar[stay.avatar.index()] = index;
        (*stay.party, stay.is_placed) = (party, false);
        stay.is_behind =
            is_reload || stay.lost_at.is_some() || connection.loaded.as_ref().is_none_or(|load| !is_loaded(load, map));
        self.show_surroundings(index);
        self.keep_place(index);

        let Some(Seat { connection, state: stay, .. }) = self.seats.get(index) else { return Ok(()) };
        if stay.crossing.is_some() {
            Ok(())
        } else if !same_name(&map.id, &self.instance.map) {
            self.send_away(index, &map.id, Landing::Start, now)
        } else if stay.is_behind {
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
        let cues = [Some(self.look_up_party(person).1), Some(standing), self.shared.problems_cue(), self.trouble_cue()];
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

    /// Takes a seat's avatar out of the room, and leaves its health and data with the connection.
    pub(super) fn disembody(&mut self, index: usize, now: Instant) {
        self.keep_place(index);
        let Some(seat) = self.seats.get(index) else { return };
        let avatar = seat.state.avatar;
        let Some(health) = self.room.map().facts(avatar).map(|facts| facts.appearance.health) else { return };
        seat.connection.health = health.map(|health| health.left);
        self.room.leave(avatar);
        self.keep_data(now);
        self.save_players_now();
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
