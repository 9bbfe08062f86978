//! The player and others on ships. All who are aboard are drawn in the space of the ship as it is drawn, so they are
//! steady on its deck, whether the ship is predicted or shown in the past.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3};
use holm_protocol::{EntityId, INTERACT_METRES, KindData, Station};
use holm_sim::{Angle, Controls, Mode, Post, ballistics};

use super::Play;
use crate::Figure;
use crate::figure::turn;

/// The helmsman's ship is drawn ahead of the passenger's. The gap closes at this rate as the helm changes hands.
const HANDOVER_HALF_LIFE_TICKS: f32 = 12.0;
const MOST_HANDOVER_METRES: f32 = 15.0;

/// The player's own carrier, as it was last drawn.
#[derive(Clone, Copy)]
pub(super) struct Carrier {
    figure: Figure,
    is_predicted: bool,
    error: (Vec3, f32),
}

impl Play {
    /// What the player is aboard, and at which post.
    pub fn post(&self) -> Option<(EntityId, Post)> {
        match self.prediction.body.mode {
            Mode::Walking => None,
            Mode::Aboard(berth) => Some((EntityId(berth.carrier), berth.post)),
            Mode::Sailing(way) => Some((EntityId(way.ship), Post::Helm)),
        }
    }

    /// As of the last [`Self::draw`].
    pub fn carrier(&self) -> Option<(&Figure, &KindData)> {
        let figure = &self.carrier.as_ref().filter(|it| self.post().is_some_and(|(id, _)| id == it.figure.id))?.figure;
        Some((figure, &self.level.kinds[usize::from(figure.kind)]))
    }

    /// `own` is as the prediction has it.
    pub(super) fn place_aboard(&self, own: Figure) -> Figure {
        match (self.carrier(), self.post()) {
            (Some((ship, kind)), Some((_, Post::Helm))) => {
                Figure { position: kind.place_of(Post::Helm), velocity: Vec3::ZERO, yaw: 0.0, ..own }.on(ship)
            }
            (Some((carrier, _)), _) => own.on(carrier),
            // Until its carrier has first been drawn.
            (None, Some((_, Post::Deck | Post::Guns))) => Figure { position: self.last_position, ..own },
            _ => own,
        }
    }

    /// Puts the predicted ship in place of the one that the server told of, and everyone aboard anything into the world.
    pub(super) fn embark(&mut self, figures: &mut Vec<(usize, Figure)>, elapsed: f64) {
        let own = self.post().and_then(|(id, _)| figures.iter_mut().find(|(_, figure)| figure.id == id));
        self.carrier = own.map(|(_, figure)| self.follow_carrier(figure, elapsed));
        let kinds = &self.level.kinds;
        let mut carriers: Vec<Figure> =
            figures.iter().map(|(_, it)| *it).filter(|it| kinds[usize::from(it.kind)].is_carrier()).collect();
        carriers.sort_unstable_by_key(|carrier| carrier.id);
        figures.retain_mut(|(place, figure)| {
            let id = || self.remote(*place)?.appearance.as_ref()?.carrier;
            let carrier = || Some(&carriers[carriers.binary_search_by_key(&id()?, |carrier| carrier.id).ok()?]);
            !figure.is_aboard || carrier().map(|carrier| *figure = figure.on(carrier)).is_some()
        });
        self.last_position = self.me().position;
    }

    fn follow_carrier(&self, figure: &mut Figure, elapsed: f64) -> Carrier {
        let (time, mut is_predicted) = (self.clock.predicted(), false);
        if let Mode::Sailing(way) = self.prediction.body.mode {
            (figure.position, figure.velocity) = (self.prediction.shown_at(time), self.prediction.body.velocity);
            figure.yaw = self.prediction.heading_at(time, self.level.tick_seconds());
            [figure.head_pitch, figure.head_yaw] =
                [way.sail, way.rudder].map(|share| share * Controls::TRIM * TAU / 256.0);
            is_predicted = true;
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
        Carrier { figure: *figure, is_predicted, error }
    }

    /// Where interacting with their own carrier would take the player.
    pub fn next_station(&self) -> Option<Station> {
        self.carrier()?.1.next_station(Some((self.post()?.1, self.prediction.body.position)))
    }

    /// How far the avatar is from one that [`Self::draw`] gave, if the player could interact with it.
    pub fn offer(&self, place: usize, figure: &Figure) -> Option<f32> {
        let (look, kind) = (self.remote(place)?.appearance.as_ref()?, &self.level.kinds[usize::from(figure.kind)]);
        look.prompt.as_ref()?;
        match self.post() {
            // Anything else that is within reach of the deck comes first.
            Some((id, _)) if id == figure.id => return self.next_station().map(|_| INTERACT_METRES),
            Some((_, post)) if post != Post::Deck || kind.is_carrier() => return None,
            _ => {}
        }
        let is_strangers = || {
            look.crew.is_some_and(|crew| Some(crew) != self.own_remote().and_then(|own| own.appearance.as_ref()?.crew))
        };
        let gap = figure.position.distance(self.me().position) as f32 - self.prediction.movement.radius - kind.reach();
        (gap <= INTERACT_METRES && !(kind.is_carrier() && is_strangers())).then_some(gap)
    }

    /// Where the middle of a volley would leave from if it were fired so, its velocity, and which battery that is.
    pub fn volley(&self, yaw: Angle, elevation: f32) -> Option<(DVec3, Vec3, usize)> {
        let (carrier, kind) = self.carrier().filter(|_| self.post().is_some_and(|(_, post)| post != Post::Deck))?;
        let (guns, heading) = (kind.guns?, Angle::from_radians(carrier.yaw));
        let (yaw, elevation) = kind.lay(&guns, yaw, elevation);
        let from = carrier.position + heading.turn(kind.muzzle(&guns, yaw, f32::from(guns.balls - 1) / 2.0)).as_dvec3();
        Some((from, ballistics::velocity(guns.speed, heading.plus(yaw), elevation), kind.battery(yaw)))
    }
}
