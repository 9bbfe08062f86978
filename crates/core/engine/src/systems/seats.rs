//! Players who ride something: on its deck, or in one of its seats.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{Appearance, Boarding, ClipEnding, Performance, SeatRole, Station};
use holm_replication::{Audience, Correction};
use holm_sim::{Angle, Body, Controller, Controls, Orientation, Support, WalkState};

use super::players::Players;
use crate::entity::{Entity, Parent};
use crate::state::MapState;
use crate::{Event, Handle, Refusal};

const EXIT_MARGIN_METRES: f32 = 0.15;
/// A seated character may be this far from its seat, since it is moved there later in the tick.
const SEARCH_METRES: f32 = 4.0;

#[derive(Default)]
pub(crate) struct Seats {
    /// The riders of every carrier.
    carriers: BTreeMap<Handle, Vec<Handle>>,
}

impl Seats {
    /// Call for every newly spawned entity.
    pub(crate) fn add(&mut self, state: &mut MapState, players: &Players, handle: Handle) {
        if state.entities.get(handle).is_none_or(|entity| state.def.shared_kind(entity.kind).carrier.is_none()) {
            return;
        }
        // Party tags cost bytes, so players have none until there is something to board.
        if self.carriers.is_empty() {
            for player in players.iter() {
                tag_with_party(state, player.handle);
            }
        }
        self.carriers.insert(handle, Vec::new());
    }

    /// Call for every entity that is about to be removed.
    pub(crate) fn remove(&mut self, state: &mut MapState, players: &mut Players, handle: Handle) {
        self.detach(state, handle);
        for rider in self.carriers.remove(&handle).unwrap_or_default() {
            self.get_off(state, players, rider);
        }
    }

    pub(crate) fn riders(&self, carrier: Handle) -> &[Handle] {
        self.carriers.get(&carrier).map_or(&[], Vec::as_slice)
    }

    /// The first of a carrier's riders who is in a seat.
    pub(crate) fn seated<'a>(&self, state: &'a MapState, carrier: Handle) -> Option<&'a Entity> {
        let mut riders = self.riders(carrier).iter().filter_map(|rider| state.entities.get(*rider));
        riders.find(|rider| rider.body.controller == Controller::Seated)
    }

    /// Returns the wanted station if no other player or character has it, or else the deck, or else any free seat.
    pub(crate) fn free_station(
        &self,
        state: &MapState,
        rider: Handle,
        host: &Entity,
        wanted: Station,
    ) -> Option<Station> {
        let (data, scale) = (state.def.shared_kind(host.kind).carrier.as_ref()?, host.attributes.appearance.scale());
        let is_free = |station: &Station| {
            let Some(place) = data.seat(*station).and_then(|seat| seat.place).map(|place| place * scale) else {
                return true;
            };
            let players = self.riders(host.handle).iter().filter_map(|other| state.entities.get(*other));
            let characters = state.entities.near(host.body.to_world(place).xz().as_vec2(), SEARCH_METRES);
            let has_it = |other: &Entity| {
                other.parent.as_ref().filter(|parent| parent.carrier == host.handle).is_some_and(|parent| {
                    let is_in_place =
                        other.attributes.appearance.is_seated && parent.position.as_vec3().distance(place) < 0.01;
                    parent.station.map_or(is_in_place, |theirs| theirs == *station)
                })
            };
            !players.chain(characters).any(|other| other.handle != rider && has_it(other))
        };
        let seats = (0..data.seats.len() as u8).map(Station::Seat);
        [wanted].into_iter().chain(data.deck.map(|_| Station::Deck)).chain(seats).find(is_free)
    }

    /// Call after a carrier has been scaled.
    pub(crate) fn reseat(&mut self, state: &mut MapState, players: &mut Players, carrier: Handle) {
        for rider in self.riders(carrier).to_vec() {
            if let Some(station) = state.entities.get(rider).and_then(|it| it.parent.as_ref()?.station) {
                self.board(state, players, rider, carrier, station).ok();
            }
        }
    }

    /// Puts a player at a station, from wherever they are. If that is taken, they get the deck, or else any free seat.
    pub(crate) fn board(
        &mut self,
        state: &mut MapState,
        players: &mut Players,
        player: Handle,
        carrier: Handle,
        station: Station,
    ) -> Result<(), Refusal> {
        let (avatar, host) = state.entities.get(player).zip(state.entities.get(carrier)).ok_or(Refusal::Gone)?;
        let data = state.def.shared_kind(host.kind).carrier.as_ref();
        let data = data.filter(|_| avatar.is_player).ok_or(Refusal::BadValue)?;
        let station = self.free_station(state, player, host, station).ok_or(Refusal::Full)?;
        let controller = match station {
            Station::Deck => Controller::Deck(data.deck.ok_or(Refusal::BadValue)?, WalkState::new(&avatar.controls)),
            Station::Seat(_) => Controller::Seated,
        };
        let present = avatar.parent.as_ref().filter(|parent| parent.carrier == carrier);
        let (position, yaw) = match (data.seat(station).and_then(|seat| seat.place), present.zip(data.deck)) {
            (None, Some((parent, deck))) => (parent.position.with_y(deck.height.into()), avatar.controls.yaw),
            (place, _) => ((place.unwrap_or(data.entrance) * host.attributes.appearance.scale()).as_dvec3(), Angle(0)),
        };
        let (orientation, is_held) = (Orientation::level(yaw), avatar.body.is_held);
        let local =
            Body { position, orientation, velocity: Vec3::ZERO, support: Support::Collider, is_held, controller };
        let sitting = data.seat(station).filter(|seat| seat.is_sitting).map(|seat| seat.pose);
        let (host_body, is_driver) = (host.body, data.role(station) == Some(SeatRole::Driver));

        if present.is_some() {
            self.vacate(state, player);
        } else {
            self.detach(state, player);
            state.events.push(Event::Boarded { player, carrier });
        }
        let avatar = state.entities.get_mut(player).ok_or(Refusal::Gone)?;
        avatar.parent = Some(Parent { carrier, station: Some(station), position, orientation }.into());
        avatar.controls = Controls { yaw, ..avatar.controls.released() };
        avatar.set_local_body(local, &host_body);
        if let Some(host) = state.entities.get_mut(carrier).filter(|_| is_driver) {
            host.attributes.driver = Some(player);
        }
        self.carriers.entry(carrier).or_default().push(player);
        let looping =
            |clip| Performance { clip, began: state.tick, rate: 1.0, is_upper_body: false, ending: ClipEnding::Loop };
        let pose = sitting.flatten().map(looping);
        state.entities.change_appearance(player, |appearance| {
            (appearance.carrier, appearance.is_seated) = (Some(carrier.id), sitting.is_some());
            appearance.seat = if let Station::Seat(index) = station { Some(index) } else { None };
            appearance.performance = pose.or(appearance.performance);
        });
        state.entities.publish_jump(player);
        players.correct(state, player, Correction::Teleport);
        Ok(())
    }

    /// Boards, leaves or changes seat when a player interacts with an entity. It does nothing unless that is a carrier.
    pub(crate) fn interact(&mut self, state: &mut MapState, players: &mut Players, player: Handle, carrier: Handle) {
        let Some((avatar, host)) = state.entities.get(player).zip(state.entities.get(carrier)) else { return };
        let present =
            avatar.parent.as_ref().filter(|it| it.carrier == carrier).and_then(|it| Some((it.station?, it.position)));
        let party = avatar.attributes.visibility.party;
        let is_carried = state.entities.is_borne_by(carrier, player);
        let is_open =
            !host.is_dead() && !is_carried && host.attributes.visibility.party.is_none_or(|owner| Some(owner) == party);
        let riders = || self.riders(carrier).iter().filter_map(|rider| state.entities.get(*rider));
        let is_taken = |seat| riders().any(|rider| rider.attributes.appearance.seat == Some(seat));
        match state.def.shared_kind(host.kind).carrier.as_ref().and_then(|data| data.next_boarding(present, is_taken)) {
            Some(Boarding::Leave) => self.get_off(state, players, player),
            // Anyone may get up from a seat.
            Some(Boarding::Take(station)) if is_open || (station == Station::Deck && present.is_some()) => {
                self.board(state, players, player, carrier, station).ok();
            }
            _ => {}
        }
    }

    /// Steps each rider in its carrier's space, and then puts it where the carrier now is.
    pub(crate) fn step(&mut self, state: &mut MapState, players: &mut Players) {
        let (level, mut overboard) = (&state.def.level, Vec::new());
        for (&carrier, riders) in self.carriers.iter().filter(|(_, riders)| !riders.is_empty()) {
            let Some(carrier) = state.entities.get(carrier).map(|carrier| carrier.body) else { continue };
            for &handle in riders {
                let Some(rider) = state.entities.get_mut(handle) else { continue };
                let mut body = rider.local_body();
                state.stepper.step(&level.space, &rider.movement, &rider.controls, level.tick_seconds(), &mut body);
                if rider.attributes.appearance.is_seated {
                    (body.orientation, rider.aim) = (Orientation::default(), [0; 2]);
                }
                rider.set_local_body(body, &carrier);
                state.entities.publish_move(handle, body.velocity);
                state.moved.push(handle);
                if matches!(body.controller, Controller::Deck(deck, _) if deck.is_overboard(body.position)) {
                    overboard.push(handle);
                }
            }
        }
        for rider in overboard {
            self.get_off(state, players, rider);
        }
    }

    /// Takes a rider off its carrier, and turns its controls to the world's space. The caller gives it a new body.
    pub(crate) fn detach(&mut self, state: &mut MapState, handle: Handle) {
        if let Some(carrier) = self.vacate(state, handle) {
            state.events.push(Event::Alighted { player: handle, carrier });
        }
    }

    /// Takes a rider from its station, and returns what it rode.
    fn vacate(&mut self, state: &mut MapState, handle: Handle) -> Option<Handle> {
        let rider = state.entities.get_mut(handle)?;
        let parent = rider.parent.take_if(|parent| parent.station.is_some())?;
        rider.controls.yaw = rider.body.yaw();
        state.entities.change_appearance(handle, Appearance::stand_up);
        if let Some(riders) = self.carriers.get_mut(&parent.carrier) {
            riders.retain(|other| *other != handle);
        }
        if let Some(carrier) = state.entities.get_mut(parent.carrier) {
            carrier.attributes.driver.take_if(|driver| *driver == handle);
        }
        Some(parent.carrier)
    }

    /// Call after an entity's party has changed. The public carriers that a player owns move to the new party too.
    pub(crate) fn follow_party(&mut self, state: &mut MapState, players: &mut Players, handle: Handle) {
        let Some(entity) = state.entities.get(handle).filter(|_| !self.carriers.is_empty()) else { return };
        let (is_player, party) = (entity.is_player, entity.attributes.visibility.party);
        let ridden = entity.parent.as_ref().map(|parent| parent.carrier);
        if is_player || self.carriers.contains_key(&handle) {
            tag_with_party(state, handle);
        }
        for &carrier in self.carriers.keys().filter(|_| is_player) {
            let Some(attributes) = state.entities.get(carrier).map(|it| &it.attributes) else { continue };
            let visibility = attributes.visibility;
            if visibility.owner == Some(handle.id)
                && visibility.audience == Audience::Everyone
                && !attributes.is_autonomous
            {
                state.entities.change_visibility(carrier, |visibility| visibility.party = party);
                tag_with_party(state, carrier);
            }
        }
        let pair = ridden.and_then(|carrier| state.entities.get(carrier)).zip(state.entities.get(handle));
        if pair.is_some_and(|(carrier, rider)| !carrier.is_visible_to(rider)) {
            self.get_off(state, players, handle);
        }
    }

    /// Leaves a rider where it is in the world, or beside what it sat in, moving as it was.
    fn get_off(&mut self, state: &mut MapState, players: &mut Players, handle: Handle) {
        let carrier = state.entities.get(handle).and_then(|rider| state.entities.get(rider.parent.as_ref()?.carrier));
        let Some((carrier, exit)) = carrier.map(|carrier| (carrier.body, find_exit(state, carrier, handle))) else {
            return;
        };
        self.detach(state, handle);
        let Some(Entity { body, movement, controls, .. }) = state.entities.get_mut(handle) else { return };
        let velocity = carrier.velocity + carrier.orientation.rotate(body.velocity);
        *body =
            Body { velocity, is_held: body.is_held, ..Body::new(movement, exit.unwrap_or(body.position), controls) };
        state.entities.publish_jump(handle);
        players.correct(state, handle, Correction::Teleport);
    }
}

/// Finds a free place for someone who gets up: in front of a chair or beside a vehicle, or else on any side, or on top.
fn find_exit(state: &MapState, carrier: &Entity, rider: Handle) -> Option<DVec3> {
    let rider = state.entities.get(rider).filter(|rider| rider.attributes.appearance.is_seated)?;
    let (mut stepper, space) = (state.new_stepper(rider.filter()), &state.def.level.space);
    let margin = rider.movement.radius + EXIT_MARGIN_METRES;
    let (side, end) =
        (Vec3::X * (carrier.movement.radius + margin), Vec3::Z * (carrier.movement.half_length() + margin));
    let ways = if carrier.movement.mode.is_vehicle() { [side, -side, -end, end] } else { [end, side, -side, -end] };
    let mut places = ways
        .into_iter()
        .chain([Vec3::Y * carrier.movement.height])
        .map(|way| carrier.body.position + carrier.body.yaw().turn(way).as_dvec3());
    places.find(|feet| {
        let lift = DVec3::Y * f64::from(rider.movement.height / 2.0);
        let (direction, length) = (*feet - carrier.body.position).as_vec3().normalize_and_length();
        stepper.set_filter(carrier.filter());
        let is_reachable = stepper.cast_ray(space, carrier.body.position + lift, direction, length).is_none();
        stepper.set_filter(rider.filter());
        is_reachable && state.check_position(*feet).is_ok() && stepper.has_room(space, &rider.movement, *feet)
    })
}

/// Publishes an entity's party tag, from which clients know which carriers they may board.
fn tag_with_party(state: &mut MapState, handle: Handle) {
    let party = state.entities.get(handle).and_then(|entity| entity.attributes.visibility.party);
    let tag = party.map(|party| (party.0 ^ party.0 >> 32 << 20) as u32);
    state.entities.change_appearance(handle, |appearance| appearance.party_tag = tag);
}
