//! The player and others on carriers. All who are aboard are drawn in the space of the carrier as it is drawn, so they are
//! steady on it, whether it is predicted or shown in the past.

use glam::{DVec3, Vec2, Vec3};
use holm_protocol::{Boarding, CarrierData, EntityId, INTERACT_METRES, KindData, Prompted, Ride, Station};
use holm_sim::{Angle, Drive, Filter, Orientation, ballistics};

use super::Play;
use crate::Figure;
use crate::figure::turn;

/// A driver's vehicle is drawn ahead of a passenger's. The gap closes at this rate when the player changes seats.
const HANDOVER_HALF_LIFE_TICKS: f32 = 12.0;
const MOST_HANDOVER_METRES: f32 = 15.0;

/// The player's own carrier, as it was last drawn.
#[derive(Clone, Copy)]
pub(super) struct DrawnCarrier {
    figure: Figure,
    is_predicted: bool,
    error: (Vec3, f32),
}

/// Whether a figure is still in its parent's space.
fn is_waiting(figure: &Figure) -> bool {
    figure.is_aboard && figure.carrier.is_none()
}

impl Play {
    pub fn ride(&self) -> Option<Ride> {
        self.ride
    }

    /// What the player is aboard, as of the last [`Self::draw`].
    pub fn carrier(&self) -> Option<(&Figure, &KindData)> {
        let figure = &self.carrier.as_ref()?.figure;
        (self.ride?.carrier == figure.id).then(|| (figure, &self.level.kinds[usize::from(figure.kind)]))
    }

    /// The seats of what the player is aboard, and their station there, as of the last [`Self::draw`].
    pub fn station(&self) -> Option<(&CarrierData, Station)> {
        Some((self.carrier()?.1.carrier.as_ref()?, self.ride?.station))
    }

    fn is_driving(&self) -> bool {
        self.prediction.movement.mode.is_vehicle()
    }

    fn is_sitting(&self) -> bool {
        self.station().and_then(|(data, station)| data.seat(station)).is_some_and(|seat| seat.is_sitting)
    }

    /// Converts the player's predicted figure, `own`, to its place in the world, allowing for any carrier that they ride.
    pub(super) fn place_aboard(&self, own: Figure) -> Figure {
        match self.carrier() {
            Some((vehicle, _)) if self.is_driving() => {
                let seat = self.station().and_then(|(data, station)| data.seat(station)?.place).unwrap_or_default();
                Figure {
                    position: seat.as_dvec3(),
                    velocity: Vec3::ZERO,
                    yaw: 0.0,
                    is_airborne: false,
                    drive: Drive::default(),
                    ..own
                }
                .on(vehicle)
            }
            Some((carrier, _)) if self.is_sitting() => Figure { yaw: 0.0, ..own }.on(carrier),
            Some((carrier, _)) => own.on(carrier),
            // A rider's own position means nothing until their carrier has first been drawn.
            None if self.ride.is_some() && !self.is_driving() => Figure { position: self.last_position, ..own },
            None => own,
        }
    }

    /// Replaces the player's replicated vehicle with the predicted one, and converts whatever rides or is attached to the world's space.
    pub(super) fn embark(&mut self, figures: &mut Vec<(usize, Figure)>, elapsed: f64) {
        if figures.iter().any(|(_, it)| is_waiting(it) && self.ride.is_some_and(|ride| ride.carrier == it.id)) {
            self.place_children(figures, None);
        }
        let own = self.ride.and_then(|ride| figures.iter_mut().find(|(_, figure)| figure.id == ride.carrier));
        self.carrier = own.map(|(_, figure)| self.follow_carrier(figure, elapsed));
        self.last_position = self.me().position;
        self.place_children(figures, Some(self.me()));
        figures.retain(|(_, figure)| !is_waiting(figure));
    }

    fn place_children(&self, figures: &mut [(usize, Figure)], me: Option<Figure>) {
        let parent_of = |place: usize| self.remote(place)?.look().carrier;
        // Each round places those whose parents have been placed.
        loop {
            let mut wanted: Vec<_> =
                figures.iter().filter(|(_, it)| is_waiting(it)).filter_map(|it| parent_of(it.0)).collect();
            if wanted.is_empty() {
                break;
            }
            wanted.sort_unstable();
            let placed = figures.iter().filter(|(_, it)| !is_waiting(it) && wanted.binary_search(&it.id).is_ok());
            let mut parents: Vec<Figure> = placed.map(|(place, it)| self.origin_of(*place, it)).chain(me).collect();
            parents.sort_unstable_by_key(|parent| parent.id);
            let mut has_placed_any = false;
            for (place, figure) in figures.iter_mut().filter(|(_, it)| is_waiting(it)) {
                if let Some(index) = parent_of(*place).and_then(|id| parents.binary_search_by_key(&id, |it| it.id).ok())
                {
                    (*figure, has_placed_any) = (figure.on(&parents[index]), true);
                }
            }
            if !has_placed_any {
                break;
            }
        }
    }

    /// Moves a figure that turns about its middle to where its own origin then is.
    fn origin_of(&self, place: usize, figure: &Figure) -> Figure {
        let pivot = self.remote(place).map_or(Vec3::ZERO, |remote| self.level.pivot_of(figure.kind, remote.look()));
        Figure { position: figure.position + (pivot - figure.orientation().rotate(pivot)).as_dvec3(), ..*figure }
    }

    fn follow_carrier(&self, figure: &mut Figure, elapsed: f64) -> DrawnCarrier {
        let (time, is_predicted) = (self.clock.predicted(), self.is_driving());
        if is_predicted {
            (figure.position, figure.velocity) = (self.prediction.shown_at(time), self.prediction.body.velocity);
            figure.yaw = self.prediction.heading_at(time, self.level.tick_seconds());
            let Orientation { pitch, roll, .. } = self.prediction.body.orientation;
            figure.tilt = Vec2::new(pitch.radians(), roll.radians());
            figure.drive = self.prediction.body.controller.drive();
        }
        let error = self.carrier.filter(|last| last.figure.id == figure.id).map(|last| {
            match last.is_predicted == is_predicted {
                true => last.error,
                false => ((last.figure.position - figure.position).as_vec3(), turn(figure.yaw, last.figure.yaw)),
            }
        });
        let kept = libm::exp2f(-elapsed as f32 / HANDOVER_HALF_LIFE_TICKS);
        let error = error
            .filter(|(shift, _)| shift.length() < MOST_HANDOVER_METRES)
            .map_or((Vec3::ZERO, 0.0), |it| (it.0 * kept, it.1 * kept));
        (figure.position, figure.yaw) = (figure.position + error.0.as_dvec3(), figure.yaw + error.1);
        DrawnCarrier { figure: *figure, is_predicted, error }
    }

    /// Returns what would happen if the player interacted with the carrier that they ride.
    pub fn next_boarding(&self) -> Option<Boarding> {
        let (data, station) = self.station()?;
        let carrier = self.ride?.carrier;
        data.next_boarding(Some((station, self.prediction.body.position)), |seat| self.is_seat_taken(carrier, seat))
    }

    fn is_seat_taken(&self, carrier: EntityId, seat: u8) -> bool {
        let mut looks = self.remotes().filter_map(|remote| remote.appearance.as_ref());
        looks.any(|look| look.seat == Some(seat) && look.carrier == Some(carrier))
    }

    /// Returns the distance from the avatar to a figure from [`Self::draw`], if the player could interact with it.
    pub fn offer(&self, place: usize, figure: &Figure) -> Option<f32> {
        let (look, kind) = (self.remote(place)?.appearance.as_ref()?, &self.level.kinds[usize::from(figure.kind)]);
        look.prompt.as_ref()?;
        match self.ride {
            // The player's own carrier reports the greatest distance, so that anything else within reach is offered first.
            Some(ride) if ride.carrier == figure.id => return self.next_boarding().map(|_| INTERACT_METRES),
            Some(ride) if ride.station != Station::Deck || kind.carrier.is_some() => return None,
            _ => {}
        }
        let own_tag = || self.own_remote()?.appearance.as_ref()?.party_tag;
        let is_strangers = || kind.carrier.is_some() && look.party_tag.is_some_and(|tag| Some(tag) != own_tag());
        let is_taken = |seat| self.is_seat_taken(figure.id, seat);
        let is_full = || kind.carrier.as_ref().is_some_and(|data| data.next_boarding(None, is_taken).is_none());
        // What the player carries is offered only if nothing else is, or it would hide all else.
        if figure.carrier == Some(self.id) {
            return Some(INTERACT_METRES);
        }
        let me = self.me();
        let (player, seconds) = ((me.position, &self.prediction.movement), self.level.seconds_at(me.tick));
        let thing =
            Prompted { id: figure.id, kind: figure.kind, position: figure.position, has_course: look.course.is_some() };
        let gap = self.level.gap_to(&thing, player, seconds);
        (gap <= INTERACT_METRES
            && !is_strangers()
            && !is_full()
            && !self.level.hides(&thing, player, seconds, Filter::default()))
        .then_some(gap)
    }

    /// Returns the start of the middle of a volley fired with this aim, its velocity, and the index of its battery.
    pub fn volley(&self, yaw: Angle, elevation: f32) -> Option<(DVec3, Vec3, usize)> {
        let (carrier, kind) = self.carrier().filter(|_| self.ride.is_some_and(|ride| ride.station != Station::Deck))?;
        let (guns, orientation) = (kind.guns?, carrier.orientation());
        let (yaw, elevation) = guns.clamp_aim(yaw, elevation);
        let from = carrier.position + orientation.rotate(guns.muzzle(yaw, None)).as_dvec3();
        Some((from, ballistics::velocity(guns.speed, orientation.yaw.plus(yaw), elevation), guns.battery(yaw)))
    }
}
