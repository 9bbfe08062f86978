//! One walker during one step. Each hop moves it sideways, then up or down if nothing holds it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::capsule::Push;
use super::ground::{Ground, Probe};
use crate::{Body, ColliderId, Support};

/// How far the feet may be under steep ground, and how far clear of it they are put.
const SKIN: f32 = 0.001;
const MOST_TRIES: usize = 4;

pub(super) struct Walker<'a> {
    probe: Probe<'a>,
    /// The map's edges in X and Z.
    limits: [Vec2; 2],
    feet: Vec3,
    velocity: Vec3,
    pub(super) support: Support,
    wall: Option<Vec2>,
    /// The collider last stood on, which is remembered through a jump.
    stood_on: Option<ColliderId>,
}

/// A walker at the end of its step.
pub(super) struct Outcome {
    pub(super) feet: Vec3,
    pub(super) velocity: Vec3,
    pub(super) support: Support,
    pub(super) wall: Option<Vec2>,
    pub(super) stood_on: Option<ColliderId>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(probe: Probe<'a>, limits: [Vec2; 2], body: &Body, stood_on: Option<ColliderId>) -> Self {
        Self { probe, limits, feet: Vec3::ZERO, velocity: body.velocity, support: body.support, wall: None, stood_on }
    }

    pub(super) fn finish(self) -> Outcome {
        let Self { feet, velocity, support, wall, stood_on, .. } = self;
        Outcome { feet, velocity, support, wall, stood_on }
    }

    /// The sideways part of a hop: follows the ground, and slides along walls and steep slopes.
    pub(super) fn stride(&mut self, seconds: f32) {
        let start = self.feet;
        let mut target = start + self.velocity.with_y(0.0) * seconds;
        for _ in 0..MOST_TRIES {
            self.keep_on_map(&mut target);
            let ground = self.probe.ground(target.xz(), start.y);
            let climbable = target.xz().distance(start.xz()) * self.probe.max_gradient;
            let rise = ground.height - start.y;
            // The floor of a gully is a line between two steep sides, and can be followed if it rises gently.
            let follows_gully = self.support == Support::Wedged && rise <= climbable;
            if ground.is_steep && rise > SKIN && !follows_gully && !self.is_buried() {
                let downhill = ground.downhill();
                target += downhill * ((start - target).dot(downhill).max(0.0) + SKIN);
                slide(&mut self.velocity, downhill);
                self.wall = Some(downhill.xz());
                continue;
            }

            let footing = self.footing(&ground, climbable);
            target.y = footing.unwrap_or(start.y.max(ground.height));
            let wanted = target;
            let is_free = self.probe.capsule.push_out(self.probe.faces, &mut target, Push::Sideways, |direction| {
                slide(&mut self.velocity, direction);
                self.wall = Some(direction.xz());
            });
            if !is_free {
                break;
            }
            // The hop ends only if nothing pushed, since a push may have moved the walker onto other ground.
            if target == wanted {
                self.feet = target;
                match footing {
                    Some(_) => self.stand_on(&ground),
                    None if self.support != Support::Wedged => self.support = Support::Air,
                    None => {}
                }
                return;
            }
        }
        self.stop_or_escape(seconds);
    }

    /// The height at which a walker stays on `ground`, or `None` if it is left in the air.
    fn footing(&self, ground: &Ground, climbable: f32) -> Option<f32> {
        let lowest = self.feet.y - climbable - self.probe.capsule.lift;
        if self.support == Support::Air || ground.is_steep {
            return None;
        }
        match ground.edge_height {
            // Over a drop, following the foot's curve would throw the body down faster than gravity does.
            Some(edge) if ground.below < lowest && edge >= lowest => Some(self.feet.y.min(edge).max(ground.height)),
            _ => (ground.height >= lowest).then_some(ground.height),
        }
    }

    /// The vertical part of a hop: flies, lands, or slides down whatever is too steep to land on.
    pub(super) fn fall(&mut self, gravity: f32, top_speed: f32, seconds: f32) {
        let (start, speed_before) = (self.feet, self.velocity.y);
        self.velocity.y = (speed_before - gravity * seconds).max(-top_speed);
        let (rise, is_falling) = ((speed_before + self.velocity.y) / 2.0 * seconds, self.velocity.y <= 0.0);
        let mut target = start + Vec3::Y * rise;
        let mut velocity = self.velocity;

        for _ in 0..MOST_TRIES {
            self.keep_on_map(&mut target);
            let ground = self.probe.ground(target.xz(), start.y);
            let depth = ground.height - target.y;
            if ground.is_steep && depth > SKIN {
                target += ground.downhill() * (depth / ground.gradient.length() + SKIN);
                slide(&mut velocity, ground.normal());
                continue;
            }
            let lands = !ground.is_steep && depth >= 0.0;
            if lands {
                target.y = ground.height;
            }
            let wanted = target;
            if !self
                .probe
                .capsule
                .push_out(self.probe.faces, &mut target, Push::AnyWay, |way| slide(&mut velocity, way))
            {
                break;
            }
            if target == wanted {
                let is_held = is_falling && rise < 0.0 && target.y >= start.y + rise * 0.05;
                self.feet = target;
                // Sliding must not turn sideways speed into a climb.
                self.velocity = velocity.with_y(velocity.y.min(self.velocity.y.max(0.0)));
                self.support = Support::Air;
                if lands && is_falling {
                    self.stand_on(&ground);
                } else if is_held {
                    (self.support, self.velocity.y) = (Support::Wedged, 0.0);
                }
                return;
            }
        }
        self.velocity.y = 0.0;
        self.support = if is_falling { Support::Wedged } else { Support::Air };
    }

    fn stand_on(&mut self, ground: &Ground) {
        self.support = if ground.collider.is_some() { Support::Collider } else { Support::Terrain };
        self.stood_on = ground.collider;
        self.velocity.y = 0.0;
    }

    /// Returns whether the walker was placed under the ground, where every direction is uphill.
    fn is_buried(&self) -> bool {
        self.probe.ground(self.feet.xz(), self.feet.y).height > self.feet.y + 10.0 * SKIN
    }

    /// No free place was found. A body that was free stays put; one that was put inside something walks out of it.
    fn stop_or_escape(&mut self, seconds: f32) {
        let Probe { capsule, faces, .. } = self.probe;
        if !capsule.touches(faces, self.feet) {
            (self.velocity, self.wall) = (self.velocity * Vec3::Y, None);
            return;
        }
        let mut target = self.feet + self.velocity.with_y(0.0) * seconds;
        capsule.push_out(faces, &mut target, Push::AnyWay, |_| {});
        self.keep_on_map(&mut target);
        self.feet = target.with_y(target.y.max(self.probe.ground(target.xz(), self.feet.y).height));
        self.support = Support::Wedged;
    }

    fn keep_on_map(&mut self, target: &mut Vec3) {
        let inside = target.xz().clamp(self.limits[0], self.limits[1]);
        if inside.x != target.x {
            self.wall = Some(Vec2::X.copysign(inside - target.xz()));
            (target.x, self.velocity.x) = (inside.x, 0.0);
        }
        if inside.y != target.z {
            self.wall = Some(Vec2::Y.copysign(inside - target.xz()));
            (target.z, self.velocity.z) = (inside.y, 0.0);
        }
    }
}

/// Removes the part of `velocity` that runs against `normal`.
fn slide(velocity: &mut Vec3, normal: Vec3) {
    *velocity -= normal * velocity.dot(normal).min(0.0);
}
