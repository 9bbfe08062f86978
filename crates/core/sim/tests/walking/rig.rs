use glam::{DVec3, Quat, Vec2, Vec3};
use holm_sim::*;

pub(crate) const TICK: f32 = 1.0 / 60.0;

/// One body in a space. It starts at rest facing +Z.
pub(crate) struct Rig {
    pub(crate) space: Space,
    pub(crate) movement: Movement,
    pub(crate) controls: Controls,
    pub(crate) body: Body,
    pub(crate) stepper: Stepper,
    colliders: u32,
}

/// A square terrain with a point every metre, or a coarser one if it is huge.
pub(crate) fn terrain(size: f32, height: impl Fn(f32, f32) -> f32) -> Terrain {
    let points = (size as usize).min(200) + 1;
    let metres = |index: usize| (index as f32 / (points - 1) as f32 - 0.5) * size;
    let levels =
        (0..points * points).map(|i| ((height(metres(i % points), metres(i / points)) + 128.0) * 256.0) as u16);
    Terrain::new(points, Vec2::splat(size), [-128.0, 65535.0 / 256.0 - 128.0], levels.collect()).unwrap()
}

impl Rig {
    pub(crate) fn on(terrain: Terrain, movement: Movement) -> Self {
        let body = Body::at(DVec3::Y * f64::from(terrain.at(glam::DVec2::ZERO).height));
        let (space, controls, stepper) = (Space::new(Some(terrain)), Controls::default(), Stepper::default());
        let mut rig = Self { space, movement, controls, body, stepper, colliders: 0 };
        rig.run(0.1);
        rig
    }

    pub(crate) fn flat(movement: Movement) -> Self {
        Self::on(terrain(2000.0, |_, _| 0.0), movement)
    }

    pub(crate) fn add(&mut self, collider: Collider) -> ColliderId {
        self.colliders += 1;
        self.space.insert(ColliderId(self.colliders), collider);
        ColliderId(self.colliders)
    }

    pub(crate) fn block(&mut self, centre: [f64; 3], size: [f32; 3], rotation: Quat) -> ColliderId {
        self.add(Collider::fixed(Shape::Box, Placement { position: centre.into(), rotation, scale: Vec3::from(size) }))
    }

    pub(crate) fn forward(&mut self) -> &mut Self {
        self.controls.forward = Controls::FULL;
        self
    }

    pub(crate) fn face(&mut self, degrees: f32) -> &mut Self {
        self.controls.yaw = Angle::from_radians(degrees.to_radians());
        self
    }

    pub(crate) fn jump(&mut self) {
        self.controls.jumps = self.controls.jumps.wrapping_add(1);
    }

    /// Returns the body after every tick.
    pub(crate) fn run(&mut self, seconds: f32) -> Vec<Body> {
        (0..(seconds / TICK).round() as usize)
            .map(|_| {
                self.stepper.step(&self.space, &self.movement, &self.controls, TICK, &mut self.body);
                self.body
            })
            .collect()
    }
}

#[track_caller]
pub(crate) fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
