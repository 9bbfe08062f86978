//! Finds a free place in a region.

use std::f32::consts::TAU;

use glam::{DVec2, DVec3, Vec2, Vec3};
use holm_sim::{Angle, Movement, Space, Stepper};
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::Region;

const TRIES: usize = 24;
/// How far above the ground a level's top is looked for, in metres.
const SKY: f32 = 500.0;
const ROOF: f32 = 20.0;

pub(crate) fn place(space: &Space, movement: &Movement, region: &Region, random: &mut Pcg32) -> (DVec3, Angle) {
    let yaw = region.yaw.unwrap_or_else(|| Angle(random.random()));
    let mut stepper = Stepper::default();
    let mut spot = region.centre;
    for attempt in 0..TRIES {
        spot = region.any_spot(random).clamp(-space.half_size(), space.half_size());
        let ground = space.terrain().map(|terrain| terrain.at(spot));
        let is_steep =
            region.height.is_none() && ground.is_some_and(|ground| ground.gradient.length() > movement.max_gradient);
        let Some(height) = region.height.or(ground.map(|ground| f64::from(ground.height))) else { break };
        let feet = DVec3::new(spot.x, ground.map_or(height, |ground| height.max(ground.height.into())), spot.y);
        // The inside of a closed mesh has room too, so a place with a roof over it is a second choice.
        let head = feet + DVec3::Y * f64::from(movement.height);
        let is_roofed = attempt < TRIES / 2
            && region.height.is_none()
            && stepper.sweep_ball(space, head, Vec3::Y, ROOF, 0.1) < ROOF;
        if !is_steep && !is_roofed && stepper.has_room(space, movement, feet) {
            return (feet, yaw);
        }
    }
    // No room on the ground, or no ground: stand on top of whatever is there.
    let base = space.terrain().map_or(0.0, |terrain| terrain.at(spot).height);
    let sky = DVec3::new(spot.x, f64::from(base + SKY), spot.y);
    let drop = stepper.sweep_ball(space, sky, Vec3::NEG_Y, 2.0 * SKY, movement.radius);
    (sky - DVec3::Y * f64::from(if drop < 2.0 * SKY { drop + movement.radius } else { SKY }), yaw)
}

impl Region {
    pub fn any_spot(&self, random: &mut Pcg32) -> DVec2 {
        let in_rectangle = (Vec2::new(random.random(), random.random()) - 0.5) * self.size;
        let (sin, cos) = libm::sincosf(random.random::<f32>() * TAU);
        self.centre + (in_rectangle + Vec2::new(sin, cos) * self.radius * random.random::<f32>().sqrt()).as_dvec2()
    }
}
