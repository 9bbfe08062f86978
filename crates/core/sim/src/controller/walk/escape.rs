//! Frees a walker from colliders that have moved into it, or appeared round it.
//!
//! A walker is never pressed into anything else. If there is no free way out, it ignores the collider for this step.

use glam::{DVec3, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Triangle;

use super::capsule::{Capsule, Push};
use super::{WalkState, is_free};
use crate::space::Nearby;
use crate::{Body, ColliderId, Layer, Space, Support, ray};

/// A moving collider shoves a walker at most this far in one step.
const LONGEST_SHOVE_METRES: f32 = 1.0;
/// An entity that moves faster than this has been teleported, and leaves its riders behind.
const FASTEST_CARRIER: f32 = 150.0;
const MOST_IGNORED: usize = 4;
const CLEARANCE_METRES: f32 = 0.01;
/// Whoever is buried in a heap of solid things is moved out of it by up to this many steps of this length.
const DIGGING_STEPS: u8 = 48;
const DIGGING_STEP_METRES: f32 = 0.5;

/// Moves a walker with the collider that it rides, unless something else is in the way.
pub(super) fn carry(
    space: &Space,
    nearby: &mut Nearby,
    capsule: &Capsule,
    seconds: f32,
    state: &WalkState,
    body: &mut Body,
) {
    let Some((anchor, platform)) = state.anchor.and_then(|it| Some((it, space.collider(it.platform)?))) else { return };
    let carried = above_ground(space, platform.placement_at(nearby.seconds).to_world(anchor.offset));
    let distance = carried.distance(body.position) as f32;
    if distance > FASTEST_CARRIER * seconds {
        // A character that has slept is still on its platform.
        if !anchor.platform.is_entity() {
            body.position = carried;
        }
        return;
    }
    if distance > capsule.radius / 2.0 && !is_way_clear(space, nearby, anchor.platform, capsule, body.position, carried)
    {
        return;
    }
    space.gather(nearby, Layer::Loose, carried, &super::reach(capsule, 0.0, 0.0));
    nearby.faces.retain(|face| face.collider != anchor.platform);
    super::ledges::keep_those_underfoot(space, nearby, carried, false);
    let push = if body.support == Support::Air { Push::AnyWay } else { Push::Sideways };
    let mut shift = Vec3::ZERO;
    let start = (body.position - carried).as_vec3();
    let has_room = capsule.push_out(&nearby.faces, &mut shift, push, |_| {}) && shift.length() <= capsule.radius;
    let to = carried + shift.as_dvec3();
    if has_room && above_ground(space, to).y < to.y + 0.005 && !crosses(space, nearby, capsule, [start, shift]) {
        body.position = to;
    }
}

/// Moves a walker along with any collider that has come so fast that an ordinary push would leave it on the wrong side.
fn sweep(space: &Space, nearby: &mut Nearby, capsule: &Capsule, seconds: f32, body: &mut Body) -> bool {
    let (now, middle) = (nearby.seconds, body.position + DVec3::Y * f64::from(capsule.middle()));
    let shove = |&id: &ColliderId| {
        let collider = space.collider(id).filter(|it| it.layer == Layer::Fixed && !it.is_ledge)?;
        let before =
            Some(now - f64::from(seconds)).filter(|before| collider.is_moving(now) || collider.is_moving(*before))?;
        let carried = collider.placement_at(now).to_world(collider.placement_at(before).to_local(middle));
        let (way, length) = (carried - middle).as_vec3().normalize_and_length();
        if !(capsule.radius / 2.0..FASTEST_CARRIER * seconds).contains(&length) || way.y.abs() > 0.5 {
            return None;
        }
        let (back, reach) = (Ray::new(Vec3::ZERO, -way), length + capsule.radius);
        let mut gap = reach;
        collider.visit_triangles(now, carried, &Aabb::from_half_extents(Vec3::ZERO, Vec3::splat(reach)), |corners| {
            gap = Triangle::from(corners).cast_local_ray(&back, gap, true).unwrap_or(gap);
        });
        (gap < reach).then(|| (id, above_ground(space, body.position + (way * (reach - gap)).with_y(0.0).as_dvec3())))
    };
    let Some((id, to)) = nearby.colliders.iter().find_map(shove) else { return false };
    let own = nearby.filter.own.replace(id);
    let has_room = is_free(space, nearby, capsule, to);
    nearby.filter.own = own;
    if has_room && is_way_clear(space, nearby, id, capsule, body.position, to) {
        body.position = to;
    }
    true
}

/// Gathers the faces that the walker must respect in this step, and first moves it out of whatever it is inside.
/// Returns the colliders that it must ignore instead.
pub(super) fn gather(
    space: &Space,
    nearby: &mut Nearby,
    capsule: &Capsule,
    region: &Aabb,
    seconds: f32,
    body: &mut Body,
) -> Vec<ColliderId> {
    space.gather(nearby, Layer::Loose, body.position, region);
    if nearby.has_movable && sweep(space, nearby, capsule, seconds, body) {
        space.gather(nearby, Layer::Loose, body.position, region);
    }
    let mut ignored = Vec::new();
    while ignored.len() < MOST_IGNORED
        && let Some(id) = intruder(space, nearby, capsule, body)
    {
        let is_built = id.is_entity() && space.collider(id).is_some_and(|it| it.motion.is_none());
        let exit = find_exit(space, nearby, capsule, id, body.position);
        let may_dig = is_built && ignored.is_empty();
        if let Some(feet) = exit.or_else(|| may_dig.then(|| dig_out(space, nearby, capsule, body.position))?) {
            body.position = feet;
            space.gather(nearby, Layer::Loose, feet, region);
            return Vec::new();
        }
        ignored.push(id);
        space.gather(nearby, Layer::Loose, body.position, region);
        nearby.faces.retain(|face| !ignored.contains(&face.collider));
        nearby.colliders.retain(|id| !ignored.contains(id));
    }
    ignored
}

/// If a step has ended with the walker in or beyond something still that it was clear of, this takes away the faces of all that
/// moves or has appeared round it, so that the step can be made again. Returns whether it has.
pub(super) fn drop_what_squeezes(
    space: &Space,
    nearby: &mut Nearby,
    capsule: &Capsule,
    region: &Aabb,
    end: Vec3,
) -> bool {
    let is_moving = |id: ColliderId| space.collider(id).is_some_and(|it| it.is_moving(nearby.seconds));
    if !nearby.has_movable || !nearby.colliders.iter().any(|id| id.is_entity() || is_moving(*id)) {
        return false;
    }
    // Beyond the region, it may be in something whose faces were not gathered.
    let is_within = end.abs().cmple(region.maxs - Vec3::new(capsule.radius, capsule.top(), capsule.radius)).all();
    let has_crossed = !is_within || crosses(space, nearby, capsule, [Vec3::ZERO, end]);
    if !has_crossed && !capsule.touches(&nearby.faces, end) {
        return false;
    }
    let touches = |feet, id: ColliderId| capsule.obstacle(&nearby.faces, feet, |face| face.collider == id).is_some();
    let (pressing, others): (Vec<ColliderId>, Vec<ColliderId>) =
        nearby.colliders.iter().partition(|id| is_moving(**id) || (id.is_entity() && touches(Vec3::ZERO, **id)));
    let is_squeezed = has_crossed || others.into_iter().any(|id| touches(end, id) && !touches(Vec3::ZERO, id));
    if is_squeezed {
        nearby.faces.retain(|face| !pressing.contains(&face.collider));
    }
    is_squeezed && !pressing.is_empty()
}

/// Whether the middle of a walker passes through a still face on the straight way between two places of its feet.
fn crosses(space: &Space, nearby: &Nearby, capsule: &Capsule, [from, to]: [Vec3; 2]) -> bool {
    let way = Ray::new(from + Vec3::Y * capsule.middle(), to - from);
    let mut crossed = nearby.faces.iter().filter(|face| Triangle::from(face.corners).intersects_local_ray(&way, 1.0));
    from != to && crossed.any(|face| space.collider(face.collider).is_some_and(|it| !it.is_moving(nearby.seconds)))
}

/// Returns a collider that holds the walker's middle, or a movable one that an ordinary push would not clear it of.
fn intruder(space: &Space, nearby: &Nearby, capsule: &Capsule, body: &Body) -> Option<ColliderId> {
    if let Some(id) = enclosing(space, nearby, capsule, body.position) {
        return Some(id);
    }
    let is_movable = |id: ColliderId| id.is_entity() || space.collider(id).is_some_and(|it| it.motion.is_some());
    if !nearby.has_movable {
        return None;
    }
    let id = capsule.obstacle(&nearby.faces, Vec3::ZERO, |face| is_movable(face.collider))?;
    let push = if body.support == Support::Air { Push::AnyWay } else { Push::Sideways };
    (!capsule.push_out(&nearby.faces, &mut { Vec3::ZERO }, push, |_| {})).then_some(id)
}

pub(super) fn enclosing(space: &Space, nearby: &Nearby, capsule: &Capsule, feet: DVec3) -> Option<ColliderId> {
    let middle = feet + DVec3::Y * f64::from(capsule.middle());
    let mut ids = nearby.colliders.iter().copied();
    ids.find(|id| space.collider(*id).is_some_and(|collider| collider.contains(nearby.seconds, middle)))
}

/// The nearest free place beside a collider or on top of it that can be reached without passing through another.
fn find_exit(space: &Space, nearby: &mut Nearby, capsule: &Capsule, id: ColliderId, feet: DVec3) -> Option<DVec3> {
    let (collider, middle) = (space.collider(id)?, feet + DVec3::Y * f64::from(capsule.middle()));
    let longest = if collider.is_moving(nearby.seconds) { LONGEST_SHOVE_METRES } else { f32::MAX };
    let with_clearance = |(way, metres): (Vec3, f32)| {
        (way, metres + CLEARANCE_METRES + if way.y > 0.5 { capsule.middle() } else { capsule.radius })
    };
    let mut exits: Vec<_> = collider.exits(nearby.seconds, middle).map(with_clearance).collect();
    exits.retain(|(way, metres)| (0.0..longest).contains(metres) && !(space.is_side_view() && way.z.abs() > 0.5));
    exits.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut places = exits.into_iter().map(|(way, metres)| above_ground(space, feet + (way * metres).as_dvec3()));
    // Scenery that never moves may overlap other scenery, so any way out of it will do.
    let last_resort = places.clone().next().filter(|_| !id.is_entity() && collider.motion.is_none());
    places
        .find(|to| is_free(space, nearby, capsule, *to) && is_way_clear(space, nearby, id, capsule, feet, *to))
        .or(last_resort)
}

/// The nearest free place straight up or along an axis, through any entities but not through the level.
fn dig_out(space: &Space, nearby: &mut Nearby, capsule: &Capsule, feet: DVec3) -> Option<DVec3> {
    let (middle, reach) =
        (feet + DVec3::Y * f64::from(capsule.middle()), f32::from(DIGGING_STEPS) * DIGGING_STEP_METRES);
    let filter = nearby.filter;
    nearby.filter.is_level_only = true;
    let ways = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
        .map(|way| (way, ray::cast(space, nearby, Layer::Fixed, middle, way, reach).map_or(reach, |hit| hit.distance)));
    nearby.filter = filter;
    let places = (1..=DIGGING_STEPS).map(|step| f32::from(step) * DIGGING_STEP_METRES).flat_map(|metres| {
        ways.into_iter().filter(move |(_, room)| metres < *room).map(move |(way, _)| feet + (way * metres).as_dvec3())
    });
    let is_on_map =
        |to: &DVec3| to.xz().abs().cmple(space.half_size()).all() && above_ground(space, *to).y < to.y + 0.005;
    places.filter(is_on_map).find(|to| is_free(space, nearby, capsule, *to))
}

fn above_ground(space: &Space, feet: DVec3) -> DVec3 {
    space.terrain().map_or(feet, |terrain| feet.with_y(feet.y.max(terrain.at(feet.xz()).height.into())))
}

fn is_way_clear(
    space: &Space,
    nearby: &mut Nearby,
    ignored: ColliderId,
    capsule: &Capsule,
    from: DVec3,
    to: DVec3,
) -> bool {
    let own = nearby.filter.own.replace(ignored);
    let (direction, length) = (to - from).as_vec3().normalize_and_length();
    let hit = ray::cast(space, nearby, Layer::Fixed, from + DVec3::Y * f64::from(capsule.middle()), direction, length);
    nearby.filter.own = own;
    hit.is_none()
}
