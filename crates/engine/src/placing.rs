//! Finds a free place in a region.

use std::f32::consts::TAU;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use holm_sim::{Angle, Movement, Space, Stepper};
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::Region;

const TRIES: usize = 32;
/// How far above and below height zero a level is looked for, and how far overhead a roof, in metres.
const SKY: f32 = 1000.0;
const ROOF: f32 = 20.0;
const PROBE_RADIUS: f32 = 0.05;

impl Region {
    pub fn any_spot(&self, random: &mut Pcg32) -> DVec2 {
        let in_rectangle = (Vec2::new(random.random(), random.random()) - 0.5) * self.size;
        let (sin, cos) = libm::sincosf(random.random::<f32>() * TAU);
        self.centre + (in_rectangle + Vec2::new(sin, cos) * self.radius * random.random::<f32>().sqrt()).as_dvec2()
    }

    /// Somewhere with room and with ground under it. `None` if there seems to be no ground in the region at all.
    pub fn find_footing(&self, space: &Space, movement: &Movement, random: &mut Pcg32) -> Option<DVec3> {
        let mut search = Search { space, movement, stepper: Stepper::default() };
        let mut any_spot = || self.any_spot(random).clamp(-space.half_size(), space.half_size());
        // The inside of a closed mesh has room too, so a place with a roof over it is a second choice.
        let asked_for = (0..TRIES).find_map(|attempt| search.as_asked(any_spot(), self.height, attempt < TRIES / 2));
        // Otherwise on top of whatever is there, and in a level the lowest such place is its floor, not a wall.
        asked_for.or_else(|| (0..TRIES).filter_map(|_| search.on_top(any_spot())).min_by(|a, b| a.y.total_cmp(&b.y)))
    }

    pub(crate) fn place(&self, space: &Space, movement: &Movement, random: &mut Pcg32) -> (DVec3, Angle) {
        let centre = DVec3::new(self.centre.x, self.height.unwrap_or(0.0), self.centre.y);
        (
            self.find_footing(space, movement, random).unwrap_or(centre),
            self.yaw.unwrap_or_else(|| Angle(random.random())),
        )
    }
}

struct Search<'a> {
    space: &'a Space,
    movement: &'a Movement,
    stepper: Stepper,
}

impl Search<'_> {
    /// At `height`, or without one on the terrain.
    fn as_asked(&mut self, spot: DVec2, height: Option<f64>, wants_open_sky: bool) -> Option<DVec3> {
        let ground = self.space.terrain().map(|terrain| terrain.at(spot));
        let y = height.into_iter().chain(ground.map(|ground| ground.height.into())).reduce(f64::max)?;
        let feet = DVec3::new(spot.x, y, spot.y);
        let head = feet + DVec3::Y * f64::from(self.movement.height);
        let is_fit = match height {
            Some(_) => ground.is_some() || self.hit(head, Vec3::NEG_Y, SKY).is_some(),
            None => {
                ground?.gradient.length() <= self.movement.max_gradient
                    && !(wants_open_sky && self.hit(head, Vec3::Y, ROOF).is_some())
            }
        };
        (is_fit && self.stepper.has_room(self.space, self.movement, feet)).then_some(feet)
    }

    fn on_top(&mut self, spot: DVec2) -> Option<DVec3> {
        let base = self.space.terrain().map_or(0.0, |terrain| terrain.at(spot).height);
        let top = self.hit(spot.extend(f64::from(base + SKY)).xzy(), Vec3::NEG_Y, 2.0 * SKY)?;
        let feet = top - DVec3::Y * f64::from(PROBE_RADIUS);
        // Beside a wall there is no room on the floor, so it is dropped from above the wall.
        let mut heights = (0..100).map(|step| feet + DVec3::Y * f64::from(self.movement.height) * f64::from(step));
        heights.find(|feet| self.stepper.has_room(self.space, self.movement, *feet))
    }

    fn hit(&mut self, from: DVec3, direction: Vec3, reach: f32) -> Option<DVec3> {
        let distance = self.stepper.sweep_ball(self.space, from, direction, reach, PROBE_RADIUS);
        (distance < reach).then(|| from + (direction * distance).as_dvec3())
    }
}
