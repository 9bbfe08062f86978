//! Cannon balls. Each is a function of its launch, so clients are told only of that and of its end.

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{ServerCue, Surface};
use holm_sim::{Angle, ballistics};

use super::Map;
use super::queries::enter_cylinder;
use crate::details::Onlooker;
use crate::entities::Entity;
use crate::screen::rounded;
use crate::{Audience, Handle, MapDef, PartyId, Shown};

const MOST_BALLS: usize = 20_000;
const RADIUS: f32 = 0.25;
/// In metres a second.
const FASTEST_BODY: f32 = 200.0;
/// A ship is hit up to this far above its deck.
const TOPSIDES_METRES: f32 = 3.5;
/// The share of a ball's velocity that a block takes.
const BLOW: f32 = 0.22;

/// Whose a ball is. It outlives its gun.
#[derive(Clone, Copy)]
pub(super) struct Side {
    team: Option<u16>,
    party: Option<PartyId>,
    is_private: bool,
}

impl Side {
    pub(super) fn of(entity: &Entity, def: &MapDef) -> Self {
        let details = &entity.details;
        Self {
            team: def.kinds[usize::from(entity.kind)].team,
            party: details.party,
            is_private: details.audience != Audience::Everyone,
        }
    }

    /// What only one party sees neither hits nor is hit by anything of another's.
    pub(super) fn may_hit(&self, other: &Entity, def: &MapDef) -> bool {
        let theirs = Self::of(other, def);
        let is_solid = other.details.appearance.health.is_some() || other.is_machine;
        let share_a_world = !(self.is_private || theirs.is_private) || self.party == theirs.party;
        is_solid
            && share_a_world
            && (self.team.is_none() || self.team != theirs.team)
            && !other.details.is_dead()
            && other.berth().is_none()
    }
}

struct Ball {
    id: u32,
    from: DVec3,
    velocity: Vec3,
    ticks: u32,
    gun: Handle,
    kind: u16,
    by: Handle,
    side: Side,
}

#[derive(Default)]
pub(super) struct Balls {
    flying: Vec<Ball>,
    last_id: u32,
}

#[derive(Clone, Copy)]
enum Struck {
    Water,
    Land,
    Entity(Handle),
}

impl Balls {
    /// None if too many are in the air.
    pub(super) fn launch(
        &mut self,
        from: DVec3,
        velocity: Vec3,
        (gun, kind): (Handle, u16),
        by: Handle,
        side: Side,
    ) -> Option<u32> {
        self.last_id = self.last_id.wrapping_add(1);
        (self.flying.len() < MOST_BALLS)
            .then(|| self.flying.push_mut(Ball { id: self.last_id, from, velocity, ticks: 0, gun, kind, by, side }).id)
    }
}

impl Map {
    pub fn ball_count(&self) -> usize {
        self.balls.flying.len()
    }

    pub(super) fn step_balls(&mut self) {
        let (seconds, mut flying) = (self.def.level.tick_seconds(), std::mem::take(&mut self.balls.flying));
        let kinds = self.def.level.kinds.iter().take_while(|_| !flying.is_empty());
        let widest = kinds.map(|kind| kind.reach() + kind.movement.radius).fold(0.0, f32::max);
        let reach = widest + RADIUS + FASTEST_BODY * seconds;
        flying.retain_mut(|ball| {
            let [before, after] =
                [ball.ticks, ball.ticks + 1].map(|ticks| ballistics::offset(ball.velocity, ticks as f32 * seconds));
            let (from, travel) = (ball.from + before.as_dvec3(), after - before);
            ball.ticks += 1;
            let Some((share, struck)) = self.first_struck(ball, from, travel, reach) else {
                return (ball.ticks as f32 + 0.5) * seconds < ballistics::MOST_FLIGHT_SECONDS;
            };
            self.strike(ball, struck, from + (travel * share).as_dvec3(), travel / seconds);
            false
        });
        self.balls.flying = flying;
    }

    /// With the share of `travel` that it has gone by then. No body's middle is further than `reach` from where it is hit.
    fn first_struck(&mut self, ball: &Ball, from: DVec3, travel: Vec3, reach: f32) -> Option<(f32, Struck)> {
        let (level, (direction, length)) = (&self.def.level, travel.normalize_and_length());
        let water = (level.space.has_sea() && from.y as f32 + travel.y < 0.0)
            .then(|| ((from.y as f32 / -travel.y).max(0.0), Struck::Water));
        let land = self
            .entities
            .stepper
            .cast_ray(&level.space, from, direction, length)
            .map(|hit| (hit.distance / length, Struck::Land));
        let (spot, entities) = (from.xz().as_vec2(), &self.entities);
        let near = entities
            .everyone
            .around(spot, reach + length)
            .filter(|slot| entities.spots[*slot as usize].distance(spot) < reach + length);
        let bodies = near.filter_map(|slot| {
            let other = entities
                .in_slot(slot)
                .filter(|other| other.id != ball.gun.id && ball.side.may_hit(other, &self.def))?;
            // In the other's own frame, so that two fast things cannot step past each other.
            let moved = other.body.velocity * level.tick_seconds();
            let (start, travel) = ((from - other.body.position).as_vec3() + moved, travel - moved);
            let share = match level.kinds[usize::from(other.kind)].ship.zip(other.movement.hull) {
                Some((ship, hull)) => {
                    let [start, travel] = [start, travel].map(|vector| Angle(0).minus(other.controls.yaw).turn(vector));
                    let half = Vec3::new(
                        other.movement.radius + RADIUS,
                        ship.deck.height + TOPSIDES_METRES,
                        hull.length / 2.0 + RADIUS,
                    );
                    let [a, b] = [-half, half].map(|corner| (corner - start) / travel);
                    Some(a.min(b).max_element().max(0.0)).filter(|entry| *entry <= a.max(b).min_element())?
                }
                None => {
                    let (direction, length) = travel.normalize_and_length();
                    enter_cylinder(
                        start,
                        direction,
                        other.movement.radius + RADIUS,
                        [-RADIUS, other.movement.height + RADIUS],
                    )?
                    .0 / length
                }
            };
            (share <= 1.0).then_some((share, Struck::Entity(Handle { slot, id: other.id })))
        });
        bodies.chain(water).chain(land).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn strike(&mut self, ball: &Ball, struck: Struck, at: DVec3, velocity: Vec3) {
        let what = match struck {
            Struck::Water => Surface::Water,
            Struck::Entity(block) if self.rubble.strike(block, Some(at), velocity * BLOW) => Surface::Land,
            Struck::Land => Surface::Land,
            Struck::Entity(_) => Surface::Body,
        };
        if let (Struck::Entity(victim), Some(guns)) = (struck, self.def.kinds[usize::from(ball.kind)].guns) {
            self.damage(victim, guns.damage, Some(ball.by)).ok();
        }
        let cue = ServerCue::Impact { ball: ball.id, kind: ball.kind, on: what, at: rounded(at) };
        self.show_side(&cue.into(), at, ball.side);
    }

    /// To the players near a place who can see what is of this side.
    pub(super) fn show_side(&mut self, cue: &Shown, at: DVec3, side: Side) {
        let (spot, reach) = (at.xz().as_vec2(), self.def.view_distance);
        self.show_spectator(cue, Some((at, reach)));
        for slot in self
            .entities
            .players
            .around(spot, reach)
            .filter(|slot| self.entities.spots[*slot as usize].distance(spot) <= reach)
        {
            let onlooker = self.entities.in_slot(slot).map(|it| Onlooker { id: it.id, party: it.details.party });
            let allowed = onlooker.filter(|it| !side.is_private || it.party == side.party);
            if let Some(it) = allowed.and_then(|it| self.players.get_mut(Handle { slot, id: it.id })) {
                it.screen.show(cue);
            }
        }
    }
}
