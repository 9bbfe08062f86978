use std::sync::Arc;

use glam::{DVec3, Mat3, Quat, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use serde::{Deserialize, Serialize};

use crate::course::ticks_since;
use crate::{Course, Mesh, Route, Surface};

/// Chosen by whoever adds the collider, so that server and client agree on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ColliderId(pub u32);

impl ColliderId {
    const ENTITY: u32 = 1 << 30;

    /// A level's own colliders have lower ids than these, and those of its locations have higher ones.
    pub fn of_entity(id: u32) -> Self {
        Self(Self::ENTITY | (id % Self::ENTITY))
    }

    pub fn is_entity(self) -> bool {
        self.0 / Self::ENTITY == 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub position: DVec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Placement {
    pub fn at(position: DVec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    pub fn to_world(&self, local: Vec3) -> DVec3 {
        self.position + (self.rotation * (local * self.scale)).as_dvec3()
    }

    pub fn to_local(&self, world: DVec3) -> Vec3 {
        self.rotation.conjugate() * (world - self.position).as_vec3() / self.scale
    }

    /// The placement of something of this size whose origin is at `centre` in this one's space.
    pub fn holding(&self, centre: Vec3, scale: Vec3) -> Self {
        Self { position: self.to_world(centre), rotation: self.rotation, scale }
    }

    fn basis(&self) -> Mat3 {
        Mat3::from_quat(self.rotation) * Mat3::from_diagonal(self.scale)
    }
}

#[derive(Clone)]
pub enum Shape {
    /// A solid cube of side 1 around the origin. The placement's scale is its size.
    Box,
    Mesh(Arc<Mesh>),
}

#[derive(Clone)]
pub struct Collider {
    pub shape: Shape,
    pub placement: Placement,
    pub motion: Option<Arc<Motion>>,
    pub surface: Option<Arc<Surface>>,
    pub layer: Layer,
    /// A level box that walkers meet only from above.
    pub is_ledge: bool,
    /// Zero if it is there for everyone. Otherwise only a body that has this among its [`crate::Filter::audiences`] meets it.
    pub audience: u64,
}

/// A query meets the colliders of one layer, and of all those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    /// Scenery, and whatever follows a course. It stops everything.
    #[default]
    Fixed,
    /// Bodies that stop wheeled vehicles too.
    Heavy,
    /// Other bodies, vehicles and characters, which stop only walkers.
    Loose,
    /// What can only be touched.
    Passable,
}

/// How a collider moves away from its placement.
pub enum Motion {
    Route(Route),
    /// The course replaces the placement's position and rotation. `centre` is the collider's origin in the course's space.
    Course {
        course: Course,
        centre: Vec3,
        tick_rate: u8,
    },
    /// It keeps a velocity from a tick on, for at most [`Motion::DRIFT_SECONDS`].
    Drift {
        since: u32,
        velocity: Vec3,
        tick_rate: u8,
    },
}

impl Motion {
    pub const DRIFT_SECONDS: f32 = 0.75;
}

/// The faces of a box, wound outwards. Bits 0, 1 and 2 of a corner's number say which side it is on in X, Y and Z.
const BOX_FACES: [[u8; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

impl Collider {
    pub fn fixed(shape: Shape, placement: Placement) -> Self {
        Self { shape, placement, motion: None, surface: None, layer: Layer::Fixed, is_ledge: false, audience: 0 }
    }

    /// Water also makes it passable.
    pub fn with_surface(self, surface: Option<Surface>) -> Self {
        let layer = if surface.is_some_and(|surface| surface.is_water) { Layer::Passable } else { self.layer };
        Self { surface: surface.map(Arc::new), layer, ..self }
    }

    pub fn ledge(placement: Placement) -> Self {
        Self { is_ledge: true, ..Self::fixed(Shape::Box, placement) }
    }

    pub fn platform(shape: Shape, placement: Placement, route: Route) -> Self {
        Self { motion: Some(Arc::new(Motion::Route(route))), ..Self::fixed(shape, placement) }
    }

    pub fn is_water(&self) -> bool {
        self.surface.as_ref().is_some_and(|surface| surface.is_water)
    }

    pub fn placement_at(&self, seconds: f64) -> Placement {
        match self.motion.as_deref() {
            None => self.placement,
            Some(Motion::Route(route)) => route.carry(self.placement, seconds),
            Some(Motion::Course { course, centre, tick_rate }) => {
                course.at(seconds * f64::from(*tick_rate), *tick_rate).holding(*centre, self.placement.scale)
            }
            Some(Motion::Drift { since, velocity, tick_rate }) => {
                let elapsed = ticks_since(seconds * f64::from(*tick_rate), *since) as f32 / f32::from(*tick_rate);
                let shift = *velocity * elapsed.clamp(0.0, Motion::DRIFT_SECONDS);
                Placement { position: self.placement.position + shift.as_dvec3(), ..self.placement }
            }
        }
    }

    /// Whether it is moving at this time, and so carries the bodies that stand on it.
    pub fn is_moving(&self, seconds: f64) -> bool {
        match self.motion.as_deref() {
            None => false,
            Some(Motion::Course { course, tick_rate, .. }) => course.is_under_way(seconds * f64::from(*tick_rate)),
            Some(Motion::Route(_) | Motion::Drift { .. }) => true,
        }
    }

    /// How fast its surface moves at a point, over the step of `step` seconds that ends at this time.
    pub fn velocity_at(&self, seconds: f64, step: f32, point: DVec3) -> Vec3 {
        if !self.is_moving(seconds) {
            return self.belt_velocity(seconds);
        }
        let carried = self.placement_at(seconds).to_world(self.placement_at(seconds - f64::from(step)).to_local(point));
        (carried - point).as_vec3() / step + self.belt_velocity(seconds)
    }

    /// The velocity of a conveyor's belt.
    pub fn belt_velocity(&self, seconds: f64) -> Vec3 {
        let speed = self.surface.as_ref().map_or(0.0, |surface| surface.conveyor);
        if speed == 0.0 { Vec3::ZERO } else { self.placement_at(seconds).rotation * Vec3::Z * speed }
    }

    /// Returns the lowest and highest corners of a box that holds the collider all along its way.
    pub fn bounds(&self) -> [DVec3; 2] {
        let local = self.shape.bounds();
        let centre = self.placement.to_world(local.center());
        let half = (self.placement.basis().abs() * local.half_extents()).as_dvec3();
        let (mut low, mut high) = (centre - half, centre + half);
        let reach = (local.mins.abs().max(local.maxs.abs()) * self.placement.scale).length();
        match self.motion.as_deref() {
            None => [low, high],
            Some(Motion::Route(route)) => {
                let pivot = self.placement.position;
                if route.swing.is_some_and(|swing| swing.tilts) {
                    (low, high) = (pivot - f64::from(reach), pivot + f64::from(reach));
                } else if route.spin != 0.0 {
                    let reach = (low - pivot).abs().max((high - pivot).abs()).with_y(0.0).length();
                    (low, high) = ((pivot - reach).with_y(low.y), (pivot + reach).with_y(high.y));
                }
                let [below, above] = route.bounds();
                [low + below, high + above]
            }
            Some(Motion::Course { course, centre, .. }) => course.bounds(reach + centre.length()),
            Some(Motion::Drift { velocity, .. }) => {
                let shift = (*velocity * Motion::DRIFT_SECONDS).as_dvec3();
                [low + shift.min(DVec3::ZERO), high + shift.max(DVec3::ZERO)]
            }
        }
    }

    /// The nearest point of the box that the collider fills in its own space.
    pub fn nearest_in_box(&self, seconds: f64, point: DVec3) -> DVec3 {
        let (placement, bounds) = (self.placement_at(seconds), self.shape.bounds());
        placement.to_world(placement.to_local(point).clamp(bounds.mins, bounds.maxs))
    }

    /// Whether a point is inside. A mesh that is not convex has no inside.
    pub(crate) fn contains(&self, seconds: f64, point: DVec3) -> bool {
        let local = self.placement_at(seconds).to_local(point);
        match &self.shape {
            Shape::Box => !self.is_ledge && local.abs().max_element() < 0.5,
            Shape::Mesh(mesh) => mesh.contains(local),
        }
    }

    /// Visits at least the triangles that touch `region`. Both they and the region are relative to `origin`.
    pub fn visit_triangles(&self, seconds: f64, origin: DVec3, region: &Aabb, mut visit: impl FnMut([Vec3; 3])) {
        let placement = self.placement_at(seconds);
        let (basis, shift) = (placement.basis(), (placement.position - origin).as_vec3());
        match &self.shape {
            Shape::Box => {
                if self.motion.is_some()
                    && !Aabb::from_half_extents(shift, basis.abs() * Vec3::splat(0.501)).intersects(region)
                {
                    return;
                }
                let corners: [Vec3; 8] = std::array::from_fn(|corner| {
                    let side = |bit: usize| (corner >> bit & 1) as f32 - 0.5;
                    basis * Vec3::new(side(0), side(1), side(2)) + shift
                });
                for face in BOX_FACES {
                    let [a, b, c, d] = face.map(|corner| corners[usize::from(corner)]);
                    visit([a, b, c]);
                    visit([a, c, d]);
                }
            }
            Shape::Mesh(mesh) => {
                let inverse = basis.inverse();
                let local =
                    Aabb::from_half_extents(inverse * (region.center() - shift), inverse.abs() * region.half_extents());
                for corners in mesh.triangles_near(&local) {
                    visit(corners.map(|corner| basis * corner + shift));
                }
            }
        }
    }

    /// Returns the ways out of the collider's box from a point, other than downwards: each one's direction and length.
    pub(crate) fn exits(&self, seconds: f64, point: DVec3) -> impl Iterator<Item = (Vec3, f32)> + use<> {
        let (placement, bounds) = (self.placement_at(seconds), self.shape.bounds());
        let (local, half) = (placement.to_local(point) - bounds.center(), bounds.half_extents());
        let exit = move |face: Vec3| {
            (placement.rotation * face, (half.dot(face.abs()) - local.dot(face)) * placement.scale.dot(face.abs()))
        };
        Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(exit).filter(|(normal, _)| normal.y > -0.5)
    }
}

impl Shape {
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Box => Aabb::from_half_extents(Vec3::ZERO, Vec3::splat(0.5)),
            Self::Mesh(mesh) => mesh.bounds(),
        }
    }
}
