//! Things that are shot. A projectile's path is computed from its launch, so only the launch and the impact are sent.

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{ServerUiEvent, Surface};
use holm_replication::round_for_ui_event;
use holm_sim::ballistics;

use super::health::Deaths;
use super::players::Players;
use super::rigid_bodies::RigidBodies;
use crate::entity::Entity;
use crate::geometry::{enter_box, enter_cylinder};
use crate::state::MapState;
use crate::{Audience, Handle, MapDef, PartyId};

/// No more projectiles are launched while this many are in the air.
const MOST_PROJECTILES: usize = 20_000;
const RADIUS: f32 = 0.25;
/// The highest speed of a target that the search for hits allows for, in metres a second.
const FASTEST_BODY: f32 = 200.0;
/// The share of a projectile's velocity that a rigid body takes.
const VELOCITY_SHARE: f32 = 0.22;

#[derive(Default)]
pub(crate) struct Projectiles {
    flying: Vec<Projectile>,
    last_id: u32,
}

pub(crate) struct Launch {
    pub(crate) from: DVec3,
    pub(crate) velocity: Vec3,
    pub(crate) damage: f32,
    /// The entity that fires the projectile, which the projectile passes through.
    pub(crate) source: Handle,
    /// The source's kind, which decides how an impact looks and sounds.
    pub(crate) kind: u16,
    /// Whoever gets the credit for a hit.
    pub(crate) by: Handle,
    pub(crate) side: Side,
}

/// The team and party of a projectile. They are copied, since a projectile can outlive its source.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    team: Option<u16>,
    party: Option<PartyId>,
    is_private: bool,
}

struct Projectile {
    id: u32,
    ticks: u32,
    launch: Launch,
}

#[derive(Clone, Copy)]
enum Struck {
    Water,
    Land,
    Entity(Handle),
}

impl Side {
    pub(crate) fn of(entity: &Entity, def: &MapDef) -> Self {
        let visibility = entity.attributes.visibility;
        let is_private = visibility.audience != Audience::Everyone;
        Self { team: def.kind(entity.kind).team, party: visibility.party, is_private }
    }

    pub(crate) fn is_visible_to(&self, party: Option<PartyId>) -> bool {
        !self.is_private || party == self.party
    }

    /// An entity private to one party neither hits nor is hit by those outside it. A carrier shields its riders.
    pub(crate) fn may_hit(&self, other: &Entity, def: &MapDef) -> bool {
        let theirs = Self::of(other, def);
        let is_solid = other.attributes.appearance.health.is_some() || !other.movement.mode.is_character();
        is_solid
            && self.is_visible_to(theirs.party)
            && theirs.is_visible_to(self.party)
            && (self.team.is_none() || self.team != theirs.team)
            && !other.is_dead()
            && other.parent.is_none()
    }
}

impl Projectiles {
    pub(crate) fn len(&self) -> usize {
        self.flying.len()
    }

    /// Returns its id, or `None` if too many are in the air.
    pub(crate) fn launch(&mut self, launch: Launch) -> Option<u32> {
        if self.flying.len() >= MOST_PROJECTILES {
            return None;
        }
        self.last_id = self.last_id.wrapping_add(1);
        self.flying.push(Projectile { id: self.last_id, ticks: 0, launch });
        Some(self.last_id)
    }

    pub(crate) fn step(
        &mut self,
        state: &mut MapState,
        bodies: &mut RigidBodies,
        deaths: &mut Deaths,
        players: &mut Players,
    ) {
        if self.flying.is_empty() {
            return;
        }
        let (seconds, kinds) = (state.def.level.tick_seconds(), state.def.level.kinds.iter());
        let widest = kinds.map(|kind| kind.movement.half_length() + kind.movement.radius).fold(0.0, f32::max);
        let reach = widest + RADIUS + FASTEST_BODY * seconds;
        self.flying.retain_mut(|Projectile { id, ticks, launch }| {
            let [before, after] =
                [*ticks, *ticks + 1].map(|it| ballistics::offset(launch.velocity, it as f32 * seconds));
            let (from, travel) = (launch.from + before.as_dvec3(), after - before);
            *ticks += 1;
            let Some((share, struck)) = first_struck(state, launch, from, travel, reach) else {
                return (*ticks as f32 + 0.5) * seconds < ballistics::MOST_FLIGHT_SECONDS;
            };
            let at = from + (travel * share).as_dvec3();
            let on = match struck {
                Struck::Water => Surface::Water,
                Struck::Land => Surface::Land,
                Struck::Entity(victim) => {
                    deaths.damage(state, players, victim, launch.damage, Some(launch.by)).ok();
                    let is_rigid = bodies.strike(victim, Some(at), travel / seconds * VELOCITY_SHARE);
                    if is_rigid { Surface::Land } else { Surface::Body }
                }
            };
            let ui_event = ServerUiEvent::Impact { projectile: *id, kind: launch.kind, on, at: round_for_ui_event(at) };
            players.show_near(state, &ui_event.into(), at.xz().as_vec2(), |party| launch.side.is_visible_to(party));
            false
        });
    }
}

/// Returns the share of `travel` to the first hit, and what is hit. `reach` bounds a hit's distance from a body's centre.
fn first_struck(state: &mut MapState, launch: &Launch, from: DVec3, travel: Vec3, reach: f32) -> Option<(f32, Struck)> {
    let (def, (direction, length)) = (&*state.def, travel.normalize_and_length());
    let water = (def.level.space.has_sea() && from.y as f32 + travel.y < 0.0)
        .then(|| ((from.y as f32 / -travel.y).max(0.0), Struck::Water));
    let land = state.stepper.cast_ray(&def.level.space, from, direction, length);
    let land = land.map(|hit| (hit.distance / length, Struck::Land));
    let near = state.entities.near(from.xz().as_vec2(), reach + length);
    let targets = near.filter(|other| other.handle != launch.source && launch.side.may_hit(other, def));
    let bodies =
        targets.filter_map(|other| Some((enter_body(def, other, from, travel)?, Struck::Entity(other.handle))));
    bodies.chain(water).chain(land).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The share of this tick's `travel` at which a projectile meets an entity.
fn enter_body(def: &MapDef, Entity { kind, body, movement, .. }: &Entity, from: DVec3, travel: Vec3) -> Option<f32> {
    // The test is in the body's own moving frame, so that two fast things cannot step past each other.
    let moved = body.velocity * def.level.tick_seconds();
    let (start, travel) = ((from - body.position).as_vec3() + moved, travel - moved);
    let share = match def.kind(*kind).hit_box {
        Some(half_size) => {
            enter_box(body.orientation.unrotate(start), body.orientation.unrotate(travel), half_size + RADIUS)?
        }
        None => {
            let (direction, length) = travel.normalize_and_length();
            enter_cylinder(start, direction, movement.radius + RADIUS, [-RADIUS, movement.height + RADIUS])?.0 / length
        }
    };
    (share <= 1.0).then_some(share)
}
