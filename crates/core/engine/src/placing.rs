//! Finds a free place in a region.

use std::f32::consts::TAU;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use holm_sim::{Angle, Mode, Movement, Space, Stepper, swimming_depth};
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::{KindDef, Region};

const TRIES: usize = 32;
/// How far above and below height zero a level is looked for, and how far overhead a roof, in metres.
const SKY: f32 = 1000.0;
const ROOF: f32 = 20.0;
const SMALLEST_ROOM: f32 = 4.0;
const FOOTHOLD_METRES: f32 = 1.0;
const PROBE_RADIUS: f32 = 0.05;

impl Region {
    pub fn any_spot(&self, random: &mut Pcg32) -> DVec2 {
        let in_rectangle = self.turned_x().rotate((Vec2::new(random.random(), random.random()) - 0.5) * self.size);
        let (sin, cos) = libm::sincosf(random.random::<f32>() * TAU);
        self.centre + (in_rectangle + Vec2::new(sin, cos) * self.radius * random.random::<f32>().sqrt()).as_dvec2()
    }

    /// Returns where an entity of this kind appears. If the region has no room, any point in it is used.
    pub(crate) fn place_for(&self, space: &Space, kind: &KindDef, movement: &Movement, random: &mut Pcg32) -> DVec3 {
        if let Mode::Sail(_) = movement.mode {
            return self.any_spot(random).extend(0.0).xzy();
        }
        let is_in_mid_air = (kind.floats || kind.rigid_box.is_some()) && self.height.is_some();
        let footing = if is_in_mid_air { None } else { self.find_footing(space, movement, random) };
        let afloat = |feet: DVec3| if kind.floats && space.has_sea() { feet.with_y(feet.y.max(0.0)) } else { feet };
        footing.map(afloat).unwrap_or_else(|| {
            let spot = self.any_spot(random).clamp(-space.half_size(), space.half_size());
            DVec3::new(spot.x, self.height.unwrap_or(0.0), spot.y)
        })
    }

    /// Finds a place with room and with ground under it. Returns `None` if the region seems to have no ground at all.
    pub fn find_footing(&self, space: &Space, movement: &Movement, random: &mut Pcg32) -> Option<DVec3> {
        let mut search = Search { space, movement, stepper: Stepper::default() };
        let mut any_spot = || self.any_spot(random).clamp(-space.half_size(), space.half_size());
        // The inside of a closed mesh has room too, so a place with a roof over it is a second choice.
        let asked_for = (0..TRIES).find_map(|attempt| search.as_asked(any_spot(), self.height, attempt < TRIES / 2));
        // The fallback is on top of whatever is there. The lowest such place is taken, as it is a floor and not a wall.
        let on_top = || (0..TRIES).filter_map(|_| search.on_top(any_spot())).min_by(|a, b| a.y.total_cmp(&b.y));
        asked_for
            .or_else(on_top)
            .or_else(|| space.has_sea().then(|| self.centre.extend(swimming_depth(movement)).xzy()))
    }

    /// Finds room at the region's centre, or within a step or two of it, but never on top of whatever is in the way.
    pub(crate) fn foothold(&self, space: &Space, movement: &Movement, random: &mut Pcg32) -> Option<DVec3> {
        let mut search = Search { space, movement, stepper: Stepper::default() };
        (0..TRIES).find_map(|attempt| {
            let spot = Self { radius: FOOTHOLD_METRES * attempt as f32 / TRIES as f32, ..*self }.any_spot(random);
            search.as_asked(spot.clamp(-space.half_size(), space.half_size()), self.height, false)
        })
    }

    /// Returns what blocks the region, if every sampled point of it is blocked.
    pub fn obstruction(&self, space: &Space, movement: &Movement, random: &mut Pcg32) -> Option<Obstruction> {
        let mut search = Search { space, movement, stepper: Stepper::default() };
        let mut least = Obstruction::Wall;
        for _ in 0..TRIES {
            let feet = search.feet(self.any_spot(random).clamp(-space.half_size(), space.half_size()), self.height)?;
            if search.stepper.has_room(space, movement, feet) {
                least = least.min(search.enclosure(feet)?);
            }
        }
        Some(least)
    }

    /// Returns how far a spot is outside the region. For a spot inside, the result is zero or less.
    pub fn distance(&self, spot: DVec2) -> f32 {
        let mut offset = (spot - self.centre).as_vec2();
        if self.turn != Angle(0) {
            offset = self.turned_x().rotate(offset * Vec2::new(1.0, -1.0));
        }
        (offset.abs() - self.size / 2.0).max(Vec2::ZERO).length() - self.radius
    }

    /// Returns the distance from the region's centre to its furthest point.
    pub fn reach(&self) -> f32 {
        self.size.length() / 2.0 + self.radius
    }

    /// The X and Z of the rectangle's own X axis.
    fn turned_x(&self) -> Vec2 {
        -self.turn.axes().1.xz()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstruction {
    /// The inside of a large closed mesh, which may be meant as a room.
    Hollow,
    Wall,
}

struct Search<'a> {
    space: &'a Space,
    movement: &'a Movement,
    stepper: Stepper,
}

impl Search<'_> {
    /// Returns the place at `height`, or without one on the terrain, if a body can stand there.
    fn as_asked(&mut self, spot: DVec2, height: Option<f64>, wants_open_sky: bool) -> Option<DVec3> {
        let ground = self.space.terrain().map(|terrain| terrain.at(spot));
        let feet = self.feet(spot, height)?;
        let head = feet + DVec3::Y * f64::from(self.movement.height);
        let is_fit = match height {
            Some(_) if self.space.has_sea() && !wants_open_sky => true,
            Some(_) => {
                (ground.is_some() || self.hit(head, Vec3::NEG_Y, SKY).is_some())
                    && !(wants_open_sky && self.hit(head, Vec3::Y, ROOF).is_some())
            }
            None => {
                ground?.gradient.length() <= self.movement.max_gradient
                    && !(wants_open_sky && self.hit(head, Vec3::Y, ROOF).is_some())
            }
        };
        let has_room = is_fit && self.stepper.has_room(self.space, self.movement, feet);
        (has_room && self.enclosure(feet) != Some(Obstruction::Wall)).then_some(feet)
    }

    fn feet(&self, spot: DVec2, height: Option<f64>) -> Option<DVec3> {
        let ground = self.space.terrain().map(|terrain| terrain.at(spot).height.into());
        Some(DVec3::new(spot.x, height.into_iter().chain(ground).reduce(f64::max)?, spot.y))
    }

    /// Inside a closed mesh, every way out is through the back of a face.
    fn enclosure(&mut self, feet: DVec3) -> Option<Obstruction> {
        let middle = feet + DVec3::Y * f64::from(self.movement.height / 2.0);
        let mut way_out = |direction| {
            let hit = self.stepper.cast_ray(self.space, middle, direction, ROOF);
            hit.filter(|hit| hit.is_from_behind).map(|hit| hit.distance)
        };
        way_out(Vec3::Y)?;
        let width = (way_out(Vec3::X)? + way_out(Vec3::NEG_X)?).min(way_out(Vec3::Z)? + way_out(Vec3::NEG_Z)?);
        Some(if width < SMALLEST_ROOM { Obstruction::Wall } else { Obstruction::Hollow })
    }

    fn on_top(&mut self, spot: DVec2) -> Option<DVec3> {
        let base = self.space.terrain().map_or(0.0, |terrain| terrain.at(spot).height);
        let top = self.hit(spot.extend(f64::from(base + SKY)).xzy(), Vec3::NEG_Y, 2.0 * SKY)?;
        let feet = top - DVec3::Y * f64::from(PROBE_RADIUS);
        // Beside a wall there is no room on the floor, so the body is dropped from above the wall.
        let mut heights = (0..100).map(|step| feet + DVec3::Y * f64::from(self.movement.height) * f64::from(step));
        heights.find(|feet| self.stepper.has_room(self.space, self.movement, *feet))
    }

    fn hit(&mut self, from: DVec3, direction: Vec3, reach: f32) -> Option<DVec3> {
        let distance = self.stepper.sweep_ball(self.space, from, direction, reach, PROBE_RADIUS);
        (distance < reach).then(|| from + (direction * distance).as_dvec3())
    }
}
