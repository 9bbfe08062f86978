//! What an entity that steers itself wants. Fright comes before an errand, and an errand before wandering.

use glam::{DVec3, Vec2, Vec3Swizzles};
use holm_sim::{Angle, Controls};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::entities::{Entities, Entity, Handle};
use crate::navigation::{Navigator, Stride, Walk};
use crate::{Behaviour, Errand, Event, Flee, MapDef, Target, Wander};

/// A fleeing animal runs on for this long after the danger is out of sight, or it would dither at the edge.
const FRIGHT_SECONDS: f32 = 0.6;
/// The height at which an animal turns back from the sea.
const SHORE_METRES: f64 = -0.01;
const TURNS_PER_SECOND: f32 = 1.5;
/// How much further than it likes a follower lets its leader get before it sets off again.
const FOLLOW_SLACK_METRES: f64 = 0.7;
/// A follower that is this much further behind than it likes runs.
const CATCH_UP_METRES: f64 = 5.0;

pub(crate) struct Mind {
    pub(crate) handle: Handle,
    pub(crate) behaviour: Behaviour,
    pub(crate) walk: Walk,
    /// Its own, so that what it does is independent of the order in which animals are stepped.
    random: Pcg32,
    heading: Angle,
    seconds_to_choice: f32,
    fright_seconds: f32,
    rest_seconds: f32,
    next_stop: usize,
}

/// All that a mind may consult in one step of `seconds`.
pub(crate) struct Senses<'a> {
    pub(crate) def: &'a MapDef,
    pub(crate) entities: &'a Entities,
    pub(crate) navigator: &'a mut Navigator,
    pub(crate) events: &'a mut Vec<Event>,
    pub(crate) seconds: f32,
}

#[derive(Default)]
struct Wish {
    throttle: f32,
    run: bool,
    hop: bool,
    corner: Option<DVec3>,
}

impl Mind {
    pub(crate) fn new(handle: Handle, behaviour: Behaviour, heading: Angle, seed: u64) -> Self {
        Self {
            handle,
            behaviour,
            walk: Walk::default(),
            random: Pcg32::seed_from_u64(seed),
            heading,
            seconds_to_choice: f32::NAN,
            fright_seconds: 0.0,
            rest_seconds: 0.0,
            next_stop: 0,
        }
    }

    pub(crate) fn set_errand(&mut self, errand: Option<Errand>) {
        (self.behaviour.errand, self.walk, self.rest_seconds, self.next_stop) = (errand, Walk::default(), 0.0, 0);
    }

    pub(crate) fn face(&mut self, heading: Angle) {
        self.heading = heading;
    }

    /// Forgets its way, after being moved.
    pub(crate) fn reorient(&mut self) {
        self.walk = Walk::default();
    }

    /// The controls for this step, and the point that it makes for, if it has one.
    pub(crate) fn steer(&mut self, entity: &Entity, senses: &mut Senses) -> (Controls, Option<DVec3>) {
        if entity.body.is_held {
            return (entity.controls.released(), None);
        }
        let (spot, seconds) = (senses.entities.spots[self.handle.index()], senses.seconds);
        self.fright_seconds -= seconds;
        if let Some(away) = self.behaviour.flee.and_then(|flee| escape(flee, self.handle, senses)) {
            self.fright_seconds = FRIGHT_SECONDS;
            // Exactly between two threats, or exactly on one, any way is as good as the way it faces.
            if away != Vec2::ZERO {
                self.heading = Angle::facing(away.x, away.y);
            }
        }
        let wish = if self.fright_seconds > 0.0 {
            self.reorient();
            Wish { throttle: 1.0, run: true, ..Wish::default() }
        } else if let Some(wish) = self.run_errand(entity, senses) {
            wish
        } else {
            let moves = self.behaviour.wander.is_some_and(|wander| self.wander(wander, entity, spot, seconds));
            Wish { throttle: f32::from(moves), ..Wish::default() }
        };

        let way = wish.corner.map(|corner| (corner - entity.body.position).xz().as_vec2());
        if let Some(way) = way.filter(|way| *way != Vec2::ZERO) {
            self.heading = Angle::facing(way.x, way.y);
        }
        // Only an errand takes it into the sea.
        if way.is_none()
            && wish.throttle > 0.0
            && senses.def.level.space.has_sea()
            && entity.body.position.y < SHORE_METRES
        {
            let to_home = entity.home.centre.as_vec2() - spot;
            self.heading = Angle::facing(to_home.x, to_home.y);
        }
        let most_turn = (TURNS_PER_SECOND * seconds * 65_536.0).min(32_767.0) as i16;
        let turn = (self.heading.0.wrapping_sub(entity.controls.yaw.0) as i16).clamp(-most_turn, most_turn);
        let is_side_view = senses.def.level.space.is_side_view();
        let yaw = match is_side_view {
            true => Angle::facing(1f32.copysign(self.heading.radians()), 0.0),
            false => Angle(entity.controls.yaw.0.wrapping_add_signed(turn)),
        };
        // On a way, it sidesteps while it turns, or it would swing wide of corners.
        let (ahead, right) = yaw.axes();
        let stick = way
            .filter(|_| !is_side_view)
            .map_or(Vec2::X, |way| Vec2::new(way.dot(ahead.xz()), way.dot(right.xz())).normalize_or_zero());
        let [forward, right] = (stick * wish.throttle * f32::from(Controls::FULL)).to_array().map(|axis| axis as i8);
        let jumps = entity.controls.jumps.wrapping_add(wish.hop.into());
        (Controls { forward, right, yaw, run: wish.run, jumps, ..entity.controls }, wish.corner)
    }

    /// None if it has no errand, or nobody to follow.
    fn run_errand(&mut self, entity: &Entity, senses: &mut Senses) -> Option<Wish> {
        let (goal, run) = match *self.behaviour.errand.as_ref()? {
            Errand::WalkTo { to, run } => (to, run),
            Errand::Patrol { ref stops, run, .. } => (*stops.get(self.next_stop % stops.len().max(1))?, run),
            Errand::Follow { target, within, distance } => {
                let leader = senses.entities.nearest(target, self.handle, within, senses.def)?.body.position;
                let excess = leader.distance(entity.body.position) - f64::from(distance);
                let is_under_way = self.walk.corners().next().is_some();
                if excess < if is_under_way { 0.0 } else { FOLLOW_SLACK_METRES } {
                    self.reorient();
                    return Some(Wish { corner: Some(leader), ..Wish::default() });
                }
                (leader, excess > if entity.controls.run { FOLLOW_SLACK_METRES } else { CATCH_UP_METRES })
            }
        };
        self.rest_seconds -= senses.seconds;
        if self.rest_seconds > 0.0 {
            return Some(Wish::default());
        }
        let walks = !senses.def.kinds[usize::from(entity.kind)].floats;
        let navigator = walks.then_some((&mut *senses.navigator, &senses.def.level.space));
        Some(match self.walk.stride(navigator, (&entity.body, &entity.movement), goal, senses.seconds) {
            Stride::Towards { corner, throttle } => Wish { throttle, run, hop: false, corner: Some(corner) },
            Stride::Hop => Wish { throttle: 1.0, hop: true, ..Wish::default() },
            Stride::Wait => Wish::default(),
            Stride::Done { has_arrived } => {
                self.reorient();
                match self.behaviour.errand {
                    Some(Errand::Patrol { pause, .. }) => {
                        (self.next_stop, self.rest_seconds) = (self.next_stop + 1, pause)
                    }
                    Some(Errand::Follow { .. }) => self.rest_seconds = 0.5,
                    _ => {
                        self.behaviour.errand = None;
                        senses.events.push(Event::Stopped { entity: self.handle, has_arrived });
                    }
                }
                Wish::default()
            }
        })
    }

    /// Returns whether it is on the move.
    fn wander(&mut self, wander: Wander, entity: &Entity, spot: Vec2, seconds: f32) -> bool {
        // The first choice comes at a random time, so that a herd does not turn as one.
        if self.seconds_to_choice.is_nan() {
            self.seconds_to_choice = self.random.random::<f32>() * wander.every;
        }
        self.seconds_to_choice -= seconds;
        if self.seconds_to_choice <= 0.0 {
            self.seconds_to_choice = (self.seconds_to_choice + wander.every).max(0.0);
            let to_home = entity.home.centre.as_vec2() - spot;
            let has_strayed = entity.home.distance(spot.as_dvec2()) > wander.range;
            let any: i16 = self.random.random();
            let (base, spread) =
                if has_strayed { (Angle::facing(to_home.x, to_home.y), any / 3) } else { (Angle(0), any) };
            self.heading = Angle(base.0.wrapping_add_signed(spread));
        }
        self.seconds_to_choice > wander.every * wander.rest
    }
}

/// If any threat is in sight: the sum of the unit vectors away from each, divided by its distance.
fn escape(flee: Flee, me: Handle, Senses { def, entities, .. }: &Senses) -> Option<Vec2> {
    let spot = entities.spots[me.index()];
    entities.matching(flee.from, me, flee.within, def).fold(None, |sum, other| {
        let away = spot - entities.spots[other as usize];
        Some(sum.unwrap_or(Vec2::ZERO) + away / away.length_squared().max(1e-6))
    })
}

impl Entities {
    /// The slots of the others that a target means, within a distance.
    fn matching(&self, target: Target, me: Handle, within: f32, def: &MapDef) -> impl Iterator<Item = u32> {
        let (spot, are_players) = (self.spots[me.index()], target == Target::Kind(def.player_kind));
        let (kind, one) = match target {
            Target::Kind(kind) => (Some(kind), None),
            Target::One(handle) => (None, self.get(handle).map(|_| handle.slot)),
        };
        let grid = if are_players { &self.players } else { &self.everyone };
        let around = kind.into_iter().flat_map(move |_| grid.around(spot, within)).chain(one);
        around.filter(move |slot| {
            self.spots[*slot as usize].distance_squared(spot) <= within * within
                && *slot != me.slot
                && (are_players || kind.is_none() || self.in_slot(*slot).map(|other| other.kind) == kind)
        })
    }

    pub(crate) fn nearest(&self, target: Target, me: Handle, within: f32, def: &MapDef) -> Option<&Entity> {
        let distance = |slot: &u32| self.spots[*slot as usize].distance_squared(self.spots[me.index()]).to_bits();
        self.in_slot(self.matching(target, me, within, def).min_by_key(distance)?)
    }
}
