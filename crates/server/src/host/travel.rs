//! Coming into this map, and going out of it.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec3Swizzles;
use holm_data::Key;
use holm_engine::{Handle, Portal, Region};
use holm_protocol::Goodbye;
use holm_script::Newcomer;
use holm_world::same_name;

use super::messages::permissions_cue;
use super::saving::progress_cue;
use super::{Host, NOBODY, PendingSpawn, PlayerState};
use crate::connection::{CloseReason, Connection};
use crate::connection_set::Seat;
use crate::directory::LocalReservation;
use crate::edition::is_loaded;
use crate::transfer::{SpawnPoint, Transfer};

/// How near to a friend someone lands, in metres.
const BESIDE_METRES: f32 = 1.5;

impl Host {
    pub(super) fn arrive(
        &mut self,
        (mut connection, reservation, spawn_point): (Connection, LocalReservation, SpawnPoint),
        now: Instant,
    ) {
        connection.enter_world(&self.shared.chat);
        let stay = PlayerState {
            avatar: NOBODY,
            reservation,
            pending_spawn: Some(PendingSpawn::at(spawn_point).into()),
            search: None,
            transfer: None,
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
                self.attend(index, now, Self::spawn_avatar);
            }
            Err(refused) => refused.0.end(Some(Goodbye::Full), &self.shared),
        }
    }

    /// For a seat that has lost its avatar. One that was waiting already still lands where it was to.
    pub(super) fn await_pending_spawn(&mut self, index: usize, spawn_point: SpawnPoint) {
        if let Some(Seat { connection, state: stay, .. }) = self.seats.get(index) {
            stay.pending_spawn.get_or_insert(PendingSpawn::at(spawn_point).into()).is_reload = true;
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
            self.attend(index, now, Self::spawn_avatar);
            self.attend(index, now, Self::review_party);
        }
    }

    /// Gives a seat that is waiting its avatar in the present room, if the player's saved data is ready.
    fn spawn_avatar(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let waiting = self.seats.get(index).filter(|seat| seat.state.pending_spawn.is_some());
        let Some(person) = waiting.map(|seat| seat.connection.person) else { return Ok(()) };
        let ((party, code, _), edition) = (self.look_up_party(person), Arc::clone(&self.edition));
        let keys = [Key::player(person), Key::party(party.id.0)];
        if self.reloading_since.is_some() || !self.acquire_documents(&keys).map_err(|_| Goodbye::Unavailable)? {
            self.awaiting_data.insert(person);
            return Ok(());
        }
        let pending_spawn = self.seats.get(index).and_then(|seat| seat.state.pending_spawn.take());
        let Some(PendingSpawn { spawn_point, is_reload, is_loading }) =
            pending_spawn.map(|pending_spawn| *pending_spawn)
        else {
            return Ok(());
        };
        let at = self.region_of(&spawn_point);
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
        if stay.transfer.is_some() {
            Ok(())
        } else if !same_name(&map.id, &self.instance.map) {
            self.send_away(index, &map.id, SpawnPoint::Start, now)
        } else if must_load {
            connection.load(map, is_reload)
        } else {
            Ok(())
        }
    }

    /// What the server itself keeps on a page.
    pub(super) fn show_surroundings(&mut self, index: usize) {
        let Some(seat) = self.seats.get(index) else { return };
        let (person, avatar, permissions) =
            (seat.connection.person, seat.state.avatar, permissions_cue(&seat.connection.permissions));
        let progress = seat.connection.has_progress.then(progress_cue);
        let party = Some(self.look_up_party(person).2);
        let cues = [party, Some(permissions), progress, self.shared.problems_cue(), self.trouble_cue()];
        cues.iter().flatten().for_each(|cue| self.room.map().show_at_once(Some(avatar), cue));
    }

    /// For a portal, or a script's `travel`.
    pub(super) fn travel(
        &mut self,
        index: usize,
        Portal { map, arrive }: Portal,
        now: Instant,
    ) -> Result<(), CloseReason> {
        let spawn_point = arrive.map_or(SpawnPoint::Start, SpawnPoint::Area);
        if !same_name(&map, &self.instance.map) {
            return self.send_away(index, &map, spawn_point, now);
        }
        self.put(index, &spawn_point);
        Ok(())
    }

    /// Within this map.
    pub(super) fn put(&mut self, index: usize, spawn_point: &SpawnPoint) {
        let region = self.region_of(spawn_point).unwrap_or(self.map().def.starts[0]);
        self.seats.get(index).into_iter().for_each(|seat| self.room.put(seat.state.avatar, region));
    }

    /// They stay here, held still, until their page is ready.
    pub(super) fn begin_transfer(
        &mut self,
        index: usize,
        transfer: Transfer,
        is_reload: bool,
    ) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        if seat.connection.is_confined && transfer.map != self.instance.map {
            seat.connection.notify("Your client can show only this map.");
            return if seat.state.is_behind { Err(Some(Goodbye::NoSuchMap)) } else { Ok(()) };
        }
        transfer.announce(&mut seat.connection, &self.edition, is_reload)?;
        self.room.set_departing(seat.state.avatar);
        // A page that has not been placed here yet has just been told to forget this map.
        seat.state.is_behind |= !seat.state.is_placed;
        seat.state.transfer = Some(transfer.into());
        Ok(())
    }

    pub(super) fn depart(&mut self, index: usize, now: Instant) {
        let avatar = self.seats.get(index).map(|seat| seat.state.avatar);
        let was_at = avatar.and_then(|avatar| self.whereabouts(avatar)).map_or(SpawnPoint::Start, SpawnPoint::At);
        if let Some((connection, PlayerState { transfer: Some(transfer), reservation, .. })) = self.unseat(index, now) {
            transfer.complete_or(Some(Transfer::with(reservation, was_at, now)), connection, &self.shared);
        }
    }

    pub(super) fn unseat(&mut self, index: usize, now: Instant) -> Option<(Connection, PlayerState)> {
        self.remove_avatar(index, now);
        let (connection, stay) = self.seats.remove(index)?;
        self.seats_by_person.remove(&connection.person);
        Some((connection, stay))
    }

    /// Takes a seat's avatar out of the room, and leaves its health with the connection.
    pub(super) fn remove_avatar(&mut self, index: usize, now: Instant) {
        self.keep_place(index);
        let Some(seat) = self.seats.get(index) else { return };
        let avatar = seat.state.avatar;
        let Some(health) = self.room.map().facts(avatar).map(|facts| facts.appearance.health) else { return };
        seat.connection.health = health.map(|health| health.left);
        self.keep_data(now);
        self.room.leave(avatar);
        self.keep_data(now);
    }

    pub(super) fn region_of(&mut self, spawn_point: &SpawnPoint) -> Option<Region> {
        match spawn_point {
            SpawnPoint::Start => None,
            SpawnPoint::At(region) => Some(*region),
            SpawnPoint::Return(region) => self.room.fit_for_return(*region),
            SpawnPoint::Area(name) => Some(self.map().def.areas[self.map().find_area(name)?].region),
            SpawnPoint::Beside(friend) => {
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
