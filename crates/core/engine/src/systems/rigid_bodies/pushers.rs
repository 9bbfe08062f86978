//! What players and vehicles do to the bodies that they meet. They are not in the physics world themselves.

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_sim::{Filter, Layer, LightBody, Support};
use rapier3d::prelude::{Collider, RigidBody};

use super::joints::Joints;
use super::zone::{Zone, def_of};
use crate::entity::Entity;
use crate::solids::audiences_of;
use crate::state::MapState;
use crate::{Event, Handle};

/// How far beyond their own bodies they reach.
const REACH_METRES: f32 = 0.15;
/// A player pushes with at most this many newtons, and up to this share of their walking speed.
const PUSH_FORCE: f32 = 650.0;
const PUSH_PACE: f32 = 0.6;
/// A player weighs this many newtons, but no more than would throw a small body about.
const WEIGHT: f32 = 690.0;
const MOST_WEIGHT_PER_KILOGRAM: f32 = 30.0;
const VEHICLE_KICK: f32 = 1.15;
/// A gentler kick is not reported.
const SLOWEST_KICK: f32 = 0.5;

pub(super) fn push(zone: &mut Zone, state: &MapState, joints: &Joints, pusher: Handle, collisions: &mut Vec<Event>) {
    let is_present = |it: &&Entity| {
        it.parent.is_none() && (zone.audience == 0 || audiences_of(it.attributes.visibility).contains(&zone.audience))
    };
    let Some(pusher) = state.entities.present(pusher).filter(is_present) else { return };
    let (feet, reach) = (pusher.body.position, f64::from(pusher.movement.half_length() + REACH_METRES));
    let region = [feet - reach, feet + DVec3::new(reach, pusher.movement.height.into(), reach)];
    for handle in zone.bodies_in(region) {
        let body = &mut zone.world.bodies[handle];
        let Some((entity, rigid)) = def_of(state, body).filter(|(it, _)| !it.attributes.appearance.is_passable) else {
            continue;
        };
        let (kind, scale) = (state.def.shared_kind(entity.kind), entity.attributes.appearance.scale());
        let centre = zone.origin + body.translation().as_dvec3();
        let is_shoved = !pusher.is_player && kind.solid.is_some_and(|solid| solid.layer == Layer::Loose);
        let as_ball = LightBody {
            radius: rigid.size.xz().max_element() / 2.0,
            gravity: 0.0,
            bounce: 0.0,
            drag: 0.0,
            friction: 0.0,
            kick: VEHICLE_KICK,
        };
        let has_acted = if let Some(light) = kind.light.or(is_shoved.then_some(as_ball)) {
            let light = LightBody { radius: light.radius * scale.min_element(), ..light };
            let Some(velocity) = light.kicked(centre, body.linvel(), &pusher.body, &pusher.movement) else { continue };
            let speed = velocity.distance(body.linvel());
            body.set_linvel(velocity, true);
            // A ball leaves rolling, or friction would take some of the speed that its kicker's page has forecast.
            if kind.rolling_radius.is_some() {
                body.set_angvel(Vec3::Y.cross(velocity) / light.radius, true);
            }
            if speed >= SLOWEST_KICK {
                zone.kicked.push(entity.handle);
                let point = centre.move_towards(feet.with_y(centre.y), light.radius.into());
                collisions.push(Event::Collided { entity: entity.handle, other: Some(pusher.handle), point, speed });
            }
            true
        } else if pusher.is_player {
            let (collider, feet) = (&zone.world.colliders[body.colliders()[0]], (feet - zone.origin).as_vec3());
            let seconds = state.def.level.tick_seconds();
            let is_afloat = state
                .new_stepper(Filter::default())
                .water_level(&state.def.level.space, centre, rigid.size.y)
                .is_some();
            let can_yield = is_afloat || !joints.of(entity.handle).is_empty();
            (can_yield && weigh_down(body, collider, pusher, feet, seconds))
                || lean_on(body, collider, pusher, feet, seconds)
        } else {
            false
        };
        if has_acted {
            zone.awake.push(handle);
        }
    }
}

/// Puts the weight of a player on a body that they stand on. Returns whether they do.
fn weigh_down(body: &mut RigidBody, collider: &Collider, player: &Entity, feet: Vec3, seconds: f32) -> bool {
    let nearest = collider.shape().project_point(collider.position(), feet, true).point;
    let is_standing = player.body.support == Support::Collider && nearest.distance(feet) < REACH_METRES;
    if is_standing {
        body.apply_impulse_at_point(
            Vec3::NEG_Y * WEIGHT.min(body.mass() * MOST_WEIGHT_PER_KILOGRAM) * seconds,
            nearest,
            true,
        );
    }
    is_standing
}

/// Pushes a body that a player walks into. Returns whether they do.
fn lean_on(body: &mut RigidBody, collider: &Collider, player: &Entity, feet: Vec3, seconds: f32) -> bool {
    let (movement, controls) = (&player.movement, &player.controls);
    let (ahead, right) = controls.yaw.axes();
    let wish = (ahead * f32::from(controls.forward) + right * f32::from(controls.right)).normalize_or_zero();
    let waist =
        feet + Vec3::Y * (body.translation().y - feet.y).clamp(movement.step, movement.height.max(movement.step));
    let gap = collider.shape().project_point(collider.position(), waist, true).point - waist;
    let way = gap.with_y(0.0).normalize_or_zero();
    if player.body.is_held || gap.length() > movement.radius + REACH_METRES || wish.dot(way) < 0.3 {
        return false;
    }
    let point = (waist + gap).with_y(body.translation().y);
    let pace = movement.speed.forward * PUSH_PACE * if controls.run { movement.run } else { 1.0 };
    let shortfall = (pace * wish.dot(way) - body.velocity_at_point(point).dot(way)).max(0.0);
    body.apply_impulse_at_point(way * (shortfall * body.mass() / 4.0).min(PUSH_FORCE * seconds), point, true);
    true
}
