//! Things that are shot. A projectile's path is computed from its launch, so only the launch and the impact are sent.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_protocol::{ServerUiEvent, Surface, Tick};
use holm_replication::round_for_ui_event;
use holm_sim::{Filter, Mode, Support, ballistics};

use super::health::Deaths;
use super::players::Players;
use super::rigid_bodies::RigidBodies;
use crate::entity::Entity;
use crate::geometry::{enter_box, enter_cylinder};
use crate::solids::{audience_of, audiences_of};
use crate::state::MapState;
use crate::{Audience, Event, Handle, MapDef, PartyId};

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
    /// The entities that scripts have launched.
    launched: BTreeMap<Handle, Launched>,
}

/// The flight of an entity that a script launches.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub from: DVec3,
    pub velocity: Vec3,
    pub gravity: f32,
    pub seconds: f32,
    pub damage: f32,
    /// It passes through this entity, which gets the credit for a hit.
    pub by: Option<Handle>,
}

struct Launched {
    flight: Flight,
    ticks: u32,
    /// The tick in which it met something, or in which its time ran out.
    ended: Option<Tick>,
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
            && !(other.is_player && other.attributes.appearance.is_passable)
            && other.parent.is_none()
    }
}

impl Projectiles {
    pub(crate) fn len(&self) -> usize {
        self.flying.len() + self.launched.len()
    }

    pub(crate) fn is_launched(&self, handle: Handle) -> bool {
        self.launched.contains_key(&handle)
    }

    /// The entity must be suspended. Returns `None` if too many are in the air.
    pub(crate) fn launch_entity(&mut self, state: &mut MapState, handle: Handle, flight: &Flight) -> Option<()> {
        if self.len() >= MOST_PROJECTILES {
            return None;
        }
        self.launched.insert(handle, Launched { flight: *flight, ticks: 0, ended: None });
        state.entities.change_appearance(handle, |appearance| appearance.is_passable = true);
        fly(state, handle, flight.from, flight.velocity, flight.gravity);
        state.entities.publish_blow(handle, flight.velocity);
        Some(())
    }

    /// Ends an entity's flight, if it has one, without removing it.
    pub(crate) fn land(&mut self, state: &mut MapState, handle: Handle) {
        if self.launched.remove(&handle).is_some() {
            let is_passable =
                state.entities.get(handle).is_some_and(|it| state.def.kind(it.kind).appearance.is_passable);
            state.entities.change_appearance(handle, |appearance| appearance.is_passable = is_passable);
        }
    }

    /// Returns the launched entities whose flights ended before this tick.
    pub(crate) fn spent(&self, now: Tick) -> Vec<Handle> {
        self.launched
            .iter()
            .filter(|(_, it)| it.ended.is_some_and(|tick| tick != now))
            .map(|(handle, _)| *handle)
            .collect()
    }

    /// Returns its id, or `None` if too many are in the air.
    pub(crate) fn launch(&mut self, launch: Launch) -> Option<u32> {
        if self.len() >= MOST_PROJECTILES {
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
        if self.len() == 0 {
            return;
        }
        let (seconds, kinds) = (state.def.level.tick_seconds(), state.def.level.kinds.iter());
        let bodies_only = kinds.zip(&state.def.kinds).filter(|(_, def)| !def.is_fixture);
        let widest =
            bodies_only.map(|(kind, _)| kind.movement.half_length() + kind.movement.radius).fold(0.0, f32::max);
        let reach = widest + RADIUS + FASTEST_BODY * seconds;
        for (&handle, launched) in self.launched.iter_mut().filter(|(_, it)| it.ended.is_none()) {
            if let Some(victim) = launched.step(state, handle, reach) {
                let Flight { damage, by, .. } = launched.flight;
                if damage > 0.0 {
                    deaths.damage(state, players, victim, damage, by).ok();
                }
            }
        }
        self.flying.retain_mut(|Projectile { id, ticks, launch }| {
            let [before, after] =
                [*ticks, *ticks + 1].map(|it| ballistics::offset(launch.velocity, it as f32 * seconds));
            let (from, travel) = (launch.from + before.as_dvec3(), after - before);
            *ticks += 1;
            let filter = state.entities.get(launch.source).map(Entity::filter).unwrap_or_default();
            let may_hit =
                |other: &Entity, def: &MapDef| other.handle != launch.source && launch.side.may_hit(other, def);
            let Some((share, struck)) = first_struck(state, (filter, may_hit), from, travel, reach) else {
                return (*ticks as f32 + 0.5) * seconds < ballistics::MOST_FLIGHT_SECONDS;
            };
            let at = from + (travel * share).as_dvec3();
            let on = match struck {
                Struck::Water => Surface::Water,
                Struck::Land => Surface::Land,
                Struck::Entity(victim) => {
                    deaths.damage(state, players, victim, launch.damage, Some(launch.by)).ok();
                    let is_rigid = bodies.strike(state, victim, Some(at), travel / seconds * VELOCITY_SHARE);
                    let is_fixture = state.entities.get(victim).is_some_and(|it| state.def.kind(it.kind).is_fixture);
                    if is_rigid || is_fixture { Surface::Land } else { Surface::Body }
                }
            };
            let ui_event = ServerUiEvent::Impact { projectile: *id, kind: launch.kind, on, at: round_for_ui_event(at) };
            players.show_near(state, &ui_event.into(), at.xz().as_vec2(), |party| launch.side.is_visible_to(party));
            false
        });
    }
}

impl Launched {
    /// Flies on for one tick. Returns the entity that it has met, if any.
    fn step(&mut self, state: &mut MapState, handle: Handle, reach: f32) -> Option<Handle> {
        let (Flight { from, velocity, gravity, by, .. }, seconds) = (self.flight, state.def.level.tick_seconds());
        let offset = |time: f32| (velocity - Vec3::Y * (gravity * time / 2.0)) * time;
        let (before, after) = (self.ticks as f32 * seconds, (self.ticks + 1) as f32 * seconds);
        let (from, travel) = (from + offset(before).as_dvec3(), offset(after) - offset(before));
        self.ticks += 1;

        let shooter = by.and_then(|by| state.entities.get(by));
        let (filter, viewer) =
            (shooter.map(Entity::filter).unwrap_or_default(), shooter.map(|it| it.attributes.visibility));
        let ridden = shooter.and_then(|it| it.parent.as_ref()).map(|parent| parent.carrier);
        let may_hit = |other: &Entity, _: &MapDef| {
            let (look, audience) = (&other.attributes.appearance, audience_of(other.attributes.visibility));
            let has_substance = look.health.is_some() || other.movement.mode != Mode::Fly;
            let is_seen = audience == 0 || viewer.is_some_and(|viewer| audiences_of(viewer).contains(&audience));
            let is_own = [Some(handle), by, ridden].contains(&Some(other.handle));
            has_substance && is_seen && !is_own && !look.is_passable && !other.is_dead() && other.parent.is_none()
        };
        let hit = first_struck(state, (filter, may_hit), from, travel, reach);
        let point = from + (travel * hit.map_or(1.0, |(share, _)| share)).as_dvec3();
        let velocity = velocity - Vec3::Y * gravity * after;
        fly(state, handle, point, velocity, gravity);
        state.moved.push(handle);
        let Some((_, struck)) = hit else {
            state.entities.publish_move(handle, velocity);
            self.ended = (after >= self.flight.seconds || state.check_position(point).is_err()).then_some(state.tick);
            return None;
        };
        let other = if let Struck::Entity(other) = struck { Some(other) } else { None };
        state.events.push(Event::Collided { entity: handle, other, point, speed: velocity.length() });
        self.ended = Some(state.tick);
        other
    }
}

/// Puts the middle of a launched entity at a point.
fn fly(state: &mut MapState, handle: Handle, point: DVec3, velocity: Vec3, gravity: f32) {
    if let Some(Entity { body, movement, .. }) = state.entities.get_mut(handle) {
        body.position = point - DVec3::Y * f64::from(movement.height / 2.0);
        (body.velocity, body.support) =
            (velocity, if gravity > movement.gravity / 2.0 { Support::Air } else { Support::Aloft });
    }
}

/// Returns the share of `travel` to the first hit, and what is hit. `reach` bounds a hit's distance from a body's centre.
fn first_struck(
    state: &mut MapState,
    (filter, may_hit): (Filter, impl Fn(&Entity, &MapDef) -> bool),
    from: DVec3,
    travel: Vec3,
    reach: f32,
) -> Option<(f32, Struck)> {
    let (def, (direction, length)) = (&*state.def, travel.normalize_and_length());
    let water = (def.level.space.has_sea() && from.y as f32 + travel.y < 0.0)
        .then(|| ((from.y as f32 / -travel.y).max(0.0), Struck::Water));
    state.stepper.set_filter(filter);
    let land = state.stepper.cast_ray(&def.level.space, from, direction, length).map(|hit| {
        let owner = hit.collider.and_then(|id| state.entities.get(state.solids.owner_of(id)?));
        (
            hit.distance / length,
            owner.filter(|it| may_hit(it, def)).map_or(Struck::Land, |it| Struck::Entity(it.handle)),
        )
    });
    state.stepper.set_filter(Filter::default());
    let near = state.entities.near(from.xz().as_vec2(), reach + length);
    let targets = near.filter(|other| !def.kind(other.kind).is_fixture && may_hit(other, def));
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
