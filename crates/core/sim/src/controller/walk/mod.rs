//! Walking: the controls set the velocity, and the body moves in short hops, each of which ends in a free place or is skipped.
//!
//! A hop is shorter than the capsule's radius, so the axis can never cross a face, and nothing tunnels.

mod capsule;
mod drive;
mod escape;
mod ground;
mod jostle;
mod ladders;
mod ledges;
mod state;
mod walker;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;

use self::capsule::Capsule;
pub(super) use self::drive::drive;
use self::ground::Probe;
pub use self::jostle::Neighbour;
pub(super) use self::jostle::jostle;
pub(super) use self::state::WalkInput;
pub use self::state::{Anchor, WalkState};
use self::walker::Walker;
use super::Step;
use crate::space::{Face, Nearby};
use crate::{Body, ColliderId, Directions, Layer, Movement, Space, Support, Surface, WORLD_LIMIT};

/// A swimmer moves at `SWIMMING_PACE` of the walking speed, with `SWIMMING_DEPTH` of its height under water.
const SWIMMING_PACE: f32 = 0.8;
const SWIMMING_DEPTH: f32 = 0.6;
/// How fast a swimmer who is under water comes up.
const SURFACING_SPEED: f64 = 3.0;
const TOP_FALL_SPEED: f32 = 60.0;
/// The longest hop over bare terrain, in metres.
const OPEN_GROUND_HOP: f32 = 0.5;
/// A body too fast for this many hops is slowed down rather than let through a wall.
const MOST_HOPS: f32 = 64.0;

pub(super) fn step(step: Step, input: &WalkInput, state: &mut WalkState, body: &mut Body) {
    let Step { space, nearby, movement, seconds } = step;
    let capsule = Capsule::of(movement);
    if state.anchor.is_some() {
        escape::carry(space, nearby, &capsule, seconds, state, body);
    }
    let underfoot = state.surface.and_then(|id| space.collider(id));
    let has_jumped = input.jumps != state.jumps_seen;
    steer(movement, underfoot.and_then(|collider| collider.surface.as_deref()), input, seconds, state, body);
    jostle(movement, &nearby.neighbours, seconds, body);
    if space.is_side_view() {
        (body.position.z, body.velocity.z) = (0.0, 0.0);
    }

    let belt = underfoot.map_or(Vec3::ZERO, |collider| collider.belt_velocity(nearby.seconds).with_y(0.0));
    let travel = ((body.velocity + belt).length() + movement.gravity * seconds) * seconds;
    let region = reach(&capsule, travel, movement.max_gradient);
    let ignored = escape::gather(space, nearby, &capsule, &region, seconds, body);
    if space.is_side_view() {
        ledges::keep_those_underfoot(space, nearby, body.position, ledges::is_dropping(input));
    }
    ladders::climb((space, nearby), (movement, &capsule), input, has_jumped, state, body);
    let is_aloft = movement.flies || state.is_climbing;
    let gravity = if is_aloft { 0.0 } else { movement.gravity };
    if body.support == Support::Aloft || (is_aloft && body.velocity.y > 0.0) {
        body.support = Support::Air;
    }
    body.velocity += belt;

    let origin = body.position;
    // Whoever sinks through a platform that would have crushed them rides it no longer.
    let anchored = state.anchor.map(|anchor| anchor.platform).filter(|id| !ignored.contains(id));
    let hop_through = |faces: &[Face]| {
        let longest_hop = if faces.is_empty() { OPEN_GROUND_HOP } else { capsule.radius / 2.0 };
        let hops = ((travel / longest_hop).min(MOST_HOPS - 1.0) as u32) + 1;
        let hop_seconds = (seconds / hops as f32).min(seconds * longest_hop / travel);
        let probe =
            Probe { terrain: space.terrain(), faces, capsule: &capsule, origin, max_gradient: movement.max_gradient };
        let limits = [-space.half_size() - origin.xz(), space.half_size() - origin.xz()].map(|limit| limit.as_vec2());
        let mut walker = Walker::new(probe, limits, body, anchored);
        for _ in 0..hops {
            walker.stride(hop_seconds);
            if matches!(walker.support, Support::Air | Support::Wedged) {
                walker.fall(gravity, TOP_FALL_SPEED, hop_seconds);
            }
        }
        walker.finish()
    };
    let mut walker = hop_through(&nearby.faces);
    if escape::drop_what_squeezes(space, nearby, &capsule, &region, walker.feet) {
        walker = hop_through(&nearby.faces);
    }

    body.position = (origin + walker.feet.as_dvec3()).clamp(DVec3::splat(-WORLD_LIMIT), DVec3::splat(WORLD_LIMIT));
    (body.velocity, body.support, state.wall) = (walker.velocity - belt, walker.support, walker.wall);
    let stood_on = walker.stood_on.and_then(|id| Some((id, space.collider(id)?)));
    let special =
        stood_on.filter(|_| body.support == Support::Collider).and_then(|(id, it)| Some((id, it.surface.as_ref()?)));
    state.surface = special.map(|(id, _)| id);
    if let Some((_, surface)) = special.filter(|(_, surface)| surface.bounce > 0.0) {
        (body.velocity.y, body.support, state.jump_grace_ms) =
            (surface.bounce_speed(movement.gravity), Support::Air, 0);
    }
    if is_aloft && body.support == Support::Air {
        body.support = Support::Aloft;
    } else if space.has_water() && !is_aloft {
        swim(space, nearby, (movement, &capsule), origin.y, seconds, state.wall, body);
    }
    state.anchor = stood_on.filter(|(_, platform)| platform.is_moving(nearby.seconds)).map(|(id, platform)| Anchor {
        platform: id,
        offset: platform.placement_at(nearby.seconds).to_local(body.position),
    });
    if movement.flies && body.support == Support::Aloft {
        state.anchor = None;
    }
}

/// Applies the controls, as the ground, the water or the air allows.
#[inline]
fn steer(
    movement: &Movement,
    surface: Option<&Surface>,
    input: &WalkInput,
    seconds: f32,
    state: &mut WalkState,
    body: &mut Body,
) {
    if movement.flies {
        let rise = body.velocity.y;
        drive(&Movement { jump: 0.0, air_control: 1.0, ..*movement }, input, seconds, state, body);
        let pace = movement.speed.forward * if input.run { movement.run } else { 1.0 };
        let most = movement.acceleration.forward * seconds;
        body.velocity.y = rise + (input.lift * pace - rise).clamp(-most, most);
    } else if body.support == Support::Water {
        let speed = Directions::all(movement.speed.forward * SWIMMING_PACE);
        drive(&Movement { speed, ..*movement }, input, seconds, state, body);
    } else if let Some(&Surface { grip, .. }) = surface {
        let Directions { forward, back, side } = movement.acceleration;
        let acceleration = Directions { forward: forward * grip, back: back * grip, side: side * grip };
        drive(&Movement { acceleration, friction: movement.friction * grip, ..*movement }, input, seconds, state, body);
    } else {
        drive(movement, input, seconds, state, body);
    }
}

/// Holds a walker at the top of the water that it is in. `before` is its height at the start of the step.
fn swim(
    space: &Space,
    nearby: &mut Nearby,
    (movement, capsule): (&Movement, &Capsule),
    before: f64,
    seconds: f32,
    wall: Option<Vec2>,
    body: &mut Body,
) {
    let depth = swimming_depth(movement);
    let Some(level) = space.water_level(nearby, body.position - DVec3::Y * depth, 1e-4) else { return };
    let afloat = level + depth;
    // The sea has no floor to speak of, so whoever is under it is at once at its top.
    let is_sea = level == 0.0 && space.has_sea();
    let raised =
        if is_sea { afloat } else { afloat.min(before.max(body.position.y) + SURFACING_SPEED * f64::from(seconds)) };
    let is_blocked = raised > before && level != 0.0 && !is_free(space, nearby, capsule, body.position.with_y(raised));
    (body.position.y, body.velocity.y, body.support) = (if is_blocked { before } else { raised }, 0.0, Support::Water);
    // Whoever presses against a pool's low rim climbs out.
    if let Some(wall) = wall.filter(|_| !is_sea && body.position.y == afloat) {
        let beyond = body.position.xz() - (wall * capsule.radius).as_dvec2();
        if is_free(space, nearby, capsule, DVec3::new(beyond.x, level + 0.05, beyond.y)) {
            let speed = (2.0 * movement.gravity * (capsule.lift - depth as f32)).sqrt();
            (body.position.y, body.velocity.y, body.support) = (afloat + 0.001, speed, Support::Air);
        }
    }
}

/// The height of a swimmer's feet.
pub fn swimming_depth(movement: &Movement) -> f64 {
    f64::from(-SWIMMING_DEPTH * movement.height)
}

pub(crate) fn has_room(space: &Space, nearby: &mut Nearby, movement: &Movement, feet: DVec3) -> bool {
    is_free(space, nearby, &Capsule::of(movement), feet)
}

fn is_free(space: &Space, nearby: &mut Nearby, capsule: &Capsule, feet: DVec3) -> bool {
    space.gather(nearby, Layer::Loose, feet, &reach(capsule, 0.0, 0.0));
    ledges::keep_those_underfoot(space, nearby, feet, false);
    !capsule.touches(&nearby.faces, Vec3::ZERO) && escape::enclosing(space, nearby, capsule, feet).is_none()
}

/// Appends the entities' colliders, passable ones too, that are within `margin` of an upright capsule of the body's whole height.
pub(crate) fn list_touched(
    space: &Space,
    nearby: &mut Nearby,
    movement: &Movement,
    feet: DVec3,
    margin: f32,
    touched: &mut Vec<ColliderId>,
) {
    let radius = movement.radius.min(movement.height / 2.0);
    let (reach, axis) = (radius + margin, [Vec3::Y * radius, Vec3::Y * (movement.height - radius)]);
    let across = Vec3::new(movement.radius + margin, reach, movement.radius + margin);
    space.gather(nearby, Layer::Passable, feet, &Aabb::new(axis[0] - across, axis[1] + across));
    for face in nearby.faces.iter().filter(|face| face.collider.is_entity()) {
        let is_touched = || {
            // A body that is wider than it is high reaches further sideways than up and down.
            let gap = capsule::gap_from(face, axis).0;
            Vec2::new((gap.xz().length() - (movement.radius - radius)).max(0.0), gap.y).length() < reach
        };
        if !touched.contains(&face.collider) && is_touched() {
            touched.push(face.collider);
        }
    }
    let middle = feet + DVec3::Y * f64::from(movement.height / 2.0);
    for &id in nearby.colliders.iter().filter(|id| id.is_entity()) {
        if !touched.contains(&id) && space.collider(id).is_some_and(|it| it.contains(nearby.seconds, middle)) {
            touched.push(id);
        }
    }
}

/// All that a step can touch, relative to the feet. Being pushed out of something can add a radius to the travel.
fn reach(capsule: &Capsule, travel: f32, max_gradient: f32) -> Aabb {
    let across = 2.0 * capsule.radius + travel;
    let vertical = capsule.lift + capsule.radius + travel * max_gradient.max(1.0);
    Aabb::new(Vec3::new(-across, -vertical, -across), Vec3::new(across, capsule.top() + vertical, across))
}
