//! How guns that fire by themselves choose a target and lead it.

use glam::{DVec3, Vec3};
use holm_protocol::{GunData, Mount};
use holm_sim::{Angle, ballistics};

use crate::entity::Entity;
use crate::state::MapState;
use crate::systems::projectiles::Side;
use crate::systems::seats::Seats;
use crate::{GunDef, Handle};

/// A vehicle gives chase from this many times as far as it fires.
const CHASE_RANGE: f32 = 1.6;
/// A shot's path is searched for hills in this many straight stretches.
const STRETCHES: usize = 6;

/// A shot that would meet a target.
pub(super) struct Solution {
    /// The yaw is in the space of the entity that has the guns.
    pub(super) yaw: Angle,
    pub(super) elevation: f32,
    pub(super) is_in_range: bool,
    from: DVec3,
    velocity: Vec3,
    seconds: f32,
}

/// The nearest enemy in sight, which for a turret must also be within its arc.
pub(super) fn choose_target(
    state: &MapState,
    seats: &Seats,
    own: &Entity,
    data: &GunData,
    def: &GunDef,
) -> Option<Handle> {
    let (spot, side) = (state.entities.spot(own.handle), Side::of(own, &state.def));
    let sight = if own.movement.mode.is_vehicle() { def.range * CHASE_RANGE } else { def.range };
    let is_enemy = |other: &&Entity| {
        let is_abandoned = || {
            let is_for_players = state.def.shared_kind(other.kind).carrier.is_some() && !other.attributes.is_autonomous;
            is_for_players && seats.riders(other.handle).is_empty()
        };
        other.handle != own.handle
            && state.def.kind(other.kind).team.is_some()
            && other.attributes.appearance.health.is_some()
            && side.may_hit(other, &state.def)
            && !is_abandoned()
            && (data.mount != Mount::Turret || bearing(own, other).radians().abs() <= data.arc)
    };
    let enemies = state.entities.near(spot, sight).filter(is_enemy).map(|enemy| enemy.handle);
    enemies.min_by_key(|enemy| state.entities.spot(*enemy).distance(spot).to_bits())
}

pub(super) fn solve(own: &Entity, target: &Entity, data: &GunData, def: &GunDef) -> Option<Solution> {
    let from = own.body.to_world(data.muzzle(bearing(own, target), None));
    let middle = target.body.position + DVec3::Y * f64::from(target.movement.height.min(3.0) / 2.0);
    let (heading, elevation, seconds) =
        ballistics::solve(data.speed, (middle - from).as_vec3(), target.body.velocity.with_y(0.0))?;
    let is_in_range = target.body.position.distance(own.body.position) <= def.range.into();
    let velocity = ballistics::velocity(data.speed, heading, elevation);
    Some(Solution { yaw: heading.minus(own.body.yaw()), elevation, is_in_range, from, velocity, seconds })
}

impl Solution {
    pub(super) fn is_clear(&self, state: &mut MapState) -> bool {
        // The last tenth of the path is not checked, since it may end in the ground that the target stands on.
        let point =
            |stretch: usize| ballistics::offset(self.velocity, 0.9 * self.seconds * stretch as f32 / STRETCHES as f32);
        (0..STRETCHES).all(|stretch| {
            let (direction, length) = (point(stretch + 1) - point(stretch)).normalize_and_length();
            let from = self.from + point(stretch).as_dvec3();
            state.stepper.cast_ray(&state.def.level.space, from, direction, length).is_none()
        })
    }
}

/// Returns the direction of `other`, as a yaw in the space of `own`.
fn bearing(own: &Entity, other: &Entity) -> Angle {
    let apart = (other.body.position - own.body.position).as_vec3();
    Angle::facing(apart.x, apart.z).minus(own.body.yaw())
}
