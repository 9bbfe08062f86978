//! Walking: the controls set the velocity, and the body moves in short hops, each of which ends in a free place or is skipped.
//!
//! A hop is shorter than the capsule's radius, so the axis can never cross a face, and nothing tunnels.

mod capsule;
mod drive;
mod ground;
mod jostle;
mod ledges;
mod state;
mod walker;

use glam::{DVec3, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;

use self::capsule::Capsule;
pub(super) use self::drive::drive;
use self::ground::Probe;
pub use self::jostle::Neighbour;
pub(super) use self::state::WalkInput;
pub use self::state::{Anchor, WalkState};
use self::walker::Walker;
use super::Step;
use crate::space::Nearby;
use crate::{Body, Directions, Movement, Space, Support, WORLD_LIMIT};

/// A swimmer moves at `SWIMMING_PACE` of the walking speed, with `SWIMMING_DEPTH` of its height under water.
const SWIMMING_PACE: f32 = 0.8;
const SWIMMING_DEPTH: f32 = 0.6;
const TOP_FALL_SPEED: f32 = 60.0;
/// The longest hop over bare terrain, in metres.
const OPEN_GROUND_HOP: f32 = 0.5;
/// A body too fast for this many hops is slowed down rather than let through a wall.
const MOST_HOPS: f32 = 64.0;

pub(super) fn step(step: Step, input: &WalkInput, state: &mut WalkState, body: &mut Body) {
    let Step { space, nearby, movement, seconds } = step;
    if let Some(anchor) = state.anchor
        && let Some(platform) = space.collider(anchor.platform)
    {
        body.position = platform.placement_at(nearby.seconds).to_world(anchor.offset);
    }
    if body.support == Support::Water {
        let speed = Directions::all(movement.speed.forward * SWIMMING_PACE);
        drive(&Movement { speed, ..*movement }, input, seconds, state, body);
    } else {
        drive(movement, input, seconds, state, body);
    }
    jostle::jostle(movement, &nearby.neighbours, seconds, body);
    if space.is_side_view() {
        (body.position.z, body.velocity.z) = (0.0, 0.0);
    }

    let capsule = Capsule::of(movement);
    let travel = (body.velocity.length() + movement.gravity * seconds) * seconds;
    let region = reach(&capsule, travel, movement.max_gradient);
    space.gather(nearby, body.position, &region);
    if let Some(exit) = exit_from_boxes(space, nearby, &capsule, body.position) {
        body.position += exit.as_dvec3();
        space.gather(nearby, body.position, &region);
    }
    if space.is_side_view() {
        ledges::keep_those_underfoot(space, nearby, body.position, ledges::is_dropping(input));
    }

    let longest_hop = if nearby.faces.is_empty() { OPEN_GROUND_HOP } else { capsule.radius / 2.0 };
    let hops = ((travel / longest_hop).min(MOST_HOPS - 1.0) as u32) + 1;
    let hop_seconds = (seconds / hops as f32).min(seconds * longest_hop / travel);

    let (origin, faces) = (body.position, nearby.faces.as_slice());
    let probe =
        Probe { terrain: space.terrain(), faces, capsule: &capsule, origin, max_gradient: movement.max_gradient };
    let limits = [-space.half_size() - origin.xz(), space.half_size() - origin.xz()].map(|limit| limit.as_vec2());
    let mut walker = Walker::new(probe, limits, body, state.anchor.map(|anchor| anchor.platform));
    for _ in 0..hops {
        walker.stride(hop_seconds);
        if matches!(walker.support, Support::Air | Support::Wedged) {
            walker.fall(movement.gravity, TOP_FALL_SPEED, hop_seconds);
        }
    }

    body.position = (origin + walker.feet.as_dvec3()).clamp(DVec3::splat(-WORLD_LIMIT), DVec3::splat(WORLD_LIMIT));
    (body.velocity, body.support, state.wall) = (walker.velocity, walker.support, walker.wall);
    if space.has_sea() && body.position.y <= swimming_depth(movement) {
        (body.position.y, body.velocity.y, body.support) = (swimming_depth(movement), 0.0, Support::Water);
    }
    state.anchor = walker.stood_on.and_then(|id| {
        let platform = space.collider(id).filter(|collider| collider.carries)?;
        Some(Anchor { platform: id, offset: platform.placement_at(nearby.seconds).to_local(body.position) })
    });
}

/// The height of a swimmer's feet.
pub fn swimming_depth(movement: &Movement) -> f64 {
    f64::from(-SWIMMING_DEPTH * movement.height)
}

pub(crate) fn has_room(space: &Space, nearby: &mut Nearby, movement: &Movement, feet: DVec3) -> bool {
    let capsule = Capsule::of(movement);
    space.gather(nearby, feet, &reach(&capsule, 0.0, 0.0));
    ledges::keep_those_underfoot(space, nearby, feet, false);
    !capsule.touches(&nearby.faces, Vec3::ZERO) && exit_from_boxes(space, nearby, &capsule, feet).is_none()
}

/// All that a step can touch, relative to the feet. Being pushed out of something can add a radius to the travel.
fn reach(capsule: &Capsule, travel: f32, max_gradient: f32) -> Aabb {
    let across = 2.0 * capsule.radius + travel;
    let vertical = capsule.lift + capsule.radius + travel * max_gradient.max(1.0);
    Aabb::new(Vec3::new(-across, -vertical, -across), Vec3::new(across, capsule.top() + vertical, across))
}

/// A box that appears around a body has no face for the capsule to touch, and would trap it.
fn exit_from_boxes(space: &Space, nearby: &Nearby, capsule: &Capsule, feet: DVec3) -> Option<Vec3> {
    let middle = feet + DVec3::Y * f64::from(capsule.middle());
    nearby.colliders.iter().find_map(|id| space.collider(*id)?.exit_from(nearby.seconds, middle, capsule.middle()))
}
