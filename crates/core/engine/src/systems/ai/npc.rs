//! The decisions of one AI character. Fleeing comes before its goal, and its goal before wandering.

use glam::{DVec3, Vec2, Vec3Swizzles};
use holm_sim::{Angle, Controls, Mode, Neighbour};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::targets;
use crate::entity::Entity;
use crate::navigation::{Navigator, Stride, Walk};
use crate::state::MapState;
use crate::{AiGoal, Behaviour, Event, Flee, Handle, Wander};

/// A fleeing character runs on for this long after the threat is out of sight, or it would dither at the edge.
const FRIGHT_SECONDS: f32 = 0.6;
/// The height at which a character turns back from the sea.
const SHORE_METRES: f64 = -0.01;
const TURNS_PER_SECOND: f32 = 1.5;
/// A follower sets off again once its leader is this much further away than the follow distance.
const FOLLOW_SLACK_METRES: f64 = 0.7;
/// A follower runs when its leader is this much further away than the follow distance.
const CATCH_UP_METRES: f64 = 5.0;
const QUEUE_GAP_METRES: f32 = 0.2;
const IN_FRONT_COSINE: f64 = 0.85;

pub(super) struct Npc {
    pub(super) handle: Handle,
    pub(super) behaviour: Behaviour,
    pub(super) walk: Walk,
    /// Each character has its own generator, so its behaviour does not depend on the order in which characters are stepped.
    random: Pcg32,
    heading: Angle,
    seconds_to_choice: f32,
    fright_seconds: f32,
    rest_seconds: f32,
    next_stop: usize,
}

/// All that a character may consult in one step of `seconds`.
pub(super) struct Context<'a> {
    pub(super) state: &'a MapState,
    pub(super) navigator: &'a mut Navigator,
    /// The other followers that are close by.
    pub(super) neighbours: &'a [Neighbour],
    pub(super) events: &'a mut Vec<Event>,
    pub(super) seconds: f32,
}

#[derive(Default)]
struct Intent {
    throttle: f32,
    run: bool,
    hop: bool,
    corner: Option<DVec3>,
}

impl Npc {
    pub(super) fn new(handle: Handle, behaviour: Behaviour, heading: Angle, seed: u64) -> Self {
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

    pub(super) fn set_goal(&mut self, goal: Option<AiGoal>) {
        (self.behaviour.goal, self.walk, self.rest_seconds, self.next_stop) = (goal, Walk::default(), 0.0, 0);
    }

    pub(super) fn face(&mut self, heading: Angle) {
        self.heading = heading;
    }

    /// Call when the character has been moved, or has left its path.
    pub(super) fn forget_path(&mut self) {
        self.walk = Walk::default();
    }

    /// The controls for this step, and the point that it makes for, if it has one.
    pub(super) fn steer(&mut self, entity: &Entity, context: &mut Context) -> (Controls, Option<DVec3>) {
        if entity.body.is_held {
            return (entity.controls.released(), None);
        }
        let (spot, seconds) = (context.state.entities.spot(self.handle), context.seconds);
        self.fright_seconds -= seconds;
        if let Some(away) = self.behaviour.flee.and_then(|flee| escape(flee, self.handle, context.state)) {
            self.fright_seconds = FRIGHT_SECONDS;
            // If the threats cancel out, or the character is exactly on one, it keeps its heading.
            if away != Vec2::ZERO {
                self.heading = Angle::facing(away.x, away.y);
            }
        }
        let intent = if self.fright_seconds > 0.0 {
            self.forget_path();
            Intent { throttle: 1.0, run: true, ..Intent::default() }
        } else if let Some(intent) = self.pursue_goal(entity, context) {
            intent
        } else {
            let moves = self.behaviour.wander.is_some_and(|wander| self.wander(wander, entity, spot, seconds));
            Intent { throttle: f32::from(moves), ..Intent::default() }
        };

        let way = intent.corner.map(|corner| (corner - entity.body.position).xz().as_vec2());
        if let Some(way) = way.filter(|way| *way != Vec2::ZERO) {
            self.heading = Angle::facing(way.x, way.y);
        }
        // A character without a goal turns back from the sea.
        if way.is_none()
            && intent.throttle > 0.0
            && context.state.def.level.space.has_sea()
            && entity.body.position.y < SHORE_METRES
        {
            let to_home = entity.attributes.home.centre.as_vec2() - spot;
            self.heading = Angle::facing(to_home.x, to_home.y);
        }
        let most_turn = (TURNS_PER_SECOND * seconds * 65_536.0).min(32_767.0) as i16;
        let turn = (self.heading.0.wrapping_sub(entity.controls.yaw.0) as i16).clamp(-most_turn, most_turn);
        let is_side_view = context.state.def.level.space.is_side_view();
        let yaw = match is_side_view {
            true => Angle::facing(1f32.copysign(self.heading.radians()), 0.0),
            false => Angle(entity.controls.yaw.0.wrapping_add_signed(turn)),
        };
        // On a path, the character sidesteps while it turns, or it would swing wide of corners.
        let (ahead, right) = yaw.axes();
        let stick = way
            .filter(|_| !is_side_view)
            .map_or(Vec2::X, |way| Vec2::new(way.dot(ahead.xz()), way.dot(right.xz())).normalize_or_zero());
        let [forward, right] = (stick * intent.throttle * f32::from(Controls::FULL)).to_array().map(|axis| axis as i8);
        let jumps = entity.controls.jumps.wrapping_add(intent.hop.into());
        (Controls { forward, right, yaw, run: intent.run, jumps, ..entity.controls }, intent.corner)
    }

    /// None if it has no goal, or nobody to follow.
    fn pursue_goal(&mut self, entity: &Entity, context: &mut Context) -> Option<Intent> {
        let (goal, run) = match *self.behaviour.goal.as_ref()? {
            AiGoal::WalkTo { to, run } => (to, run),
            AiGoal::Patrol { ref stops, run, .. } => (*stops.get(self.next_stop % stops.len().max(1))?, run),
            AiGoal::Follow { target, within, distance } => {
                let leader = targets::nearest(context.state, target, self.handle, within)?.body.position;
                let excess = leader.distance(entity.body.position) - f64::from(distance);
                let is_under_way = self.walk.corners().next().is_some();
                // In a crowd that has nearly caught up, one who is right behind another waits, and does not shove.
                let is_in_front = |other: &Neighbour| {
                    let (ahead, to_leader) = (other.feet - entity.body.position, leader - entity.body.position);
                    ahead.length() < f64::from(2.0 * entity.movement.radius + QUEUE_GAP_METRES)
                        && ahead.normalize_or_zero().dot(to_leader.normalize_or_zero()) > IN_FRONT_COSINE
                };
                let is_queueing = excess < CATCH_UP_METRES && context.neighbours.iter().any(is_in_front);
                if is_queueing || excess < if is_under_way { 0.0 } else { FOLLOW_SLACK_METRES } {
                    self.forget_path();
                    return Some(Intent { corner: Some(leader), ..Intent::default() });
                }
                (leader, excess > if entity.controls.run { FOLLOW_SLACK_METRES } else { CATCH_UP_METRES })
            }
        };
        self.rest_seconds -= context.seconds;
        if self.rest_seconds > 0.0 {
            return Some(Intent::default());
        }
        let walks = entity.movement.mode == Mode::Walk;
        let navigator = walks.then_some((&mut *context.navigator, &context.state.def.level.space));
        Some(match self.walk.stride(navigator, (&entity.body, &entity.movement), goal, context.seconds) {
            Stride::Towards { corner, throttle } => Intent { throttle, run, hop: false, corner: Some(corner) },
            Stride::Hop => Intent { throttle: 1.0, hop: true, ..Intent::default() },
            Stride::Wait => Intent::default(),
            Stride::Done { has_arrived } => {
                self.forget_path();
                match self.behaviour.goal {
                    Some(AiGoal::Patrol { pause, .. }) => {
                        (self.next_stop, self.rest_seconds) = (self.next_stop + 1, pause)
                    }
                    Some(AiGoal::Follow { .. }) => self.rest_seconds = 0.5,
                    _ => {
                        self.behaviour.goal = None;
                        context.events.push(Event::Stopped { entity: self.handle, has_arrived });
                    }
                }
                Intent::default()
            }
        })
    }

    /// Returns whether the character should be moving.
    fn wander(&mut self, wander: Wander, entity: &Entity, spot: Vec2, seconds: f32) -> bool {
        // The first choice comes at a random time, so that a herd does not turn as one.
        if self.seconds_to_choice.is_nan() {
            self.seconds_to_choice = self.random.random::<f32>() * wander.every;
        }
        self.seconds_to_choice -= seconds;
        if self.seconds_to_choice <= 0.0 {
            self.seconds_to_choice = (self.seconds_to_choice + wander.every).max(0.0);
            let to_home = entity.attributes.home.centre.as_vec2() - spot;
            let has_strayed = entity.attributes.home.distance(spot.as_dvec2()) > wander.range;
            let any: i16 = self.random.random();
            let (base, spread) =
                if has_strayed { (Angle::facing(to_home.x, to_home.y), any / 3) } else { (Angle(0), any) };
            self.heading = Angle(base.0.wrapping_add_signed(spread));
        }
        self.seconds_to_choice > wander.every * wander.rest
    }
}

/// If any threat is in sight, returns the sum of the unit vectors away from each, divided by its distance.
fn escape(flee: Flee, me: Handle, state: &MapState) -> Option<Vec2> {
    let spot = state.entities.spot(me);
    targets::matching(state, flee.from, me, flee.within).fold(None, |sum, other| {
        let away = spot - state.entities.frame.spot(other);
        Some(sum.unwrap_or(Vec2::ZERO) + away / away.length_squared().max(1e-6))
    })
}
