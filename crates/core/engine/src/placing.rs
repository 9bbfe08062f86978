//! Finds a free place in a region.

use std::f32::consts::TAU;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use holm_sim::{Angle, DRAUGHT, Movement, Space, Stepper, swimming_depth};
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
/// A floor is looked for among this many surfaces, from the top down.
const MOST_STOREYS: usize = 64;

impl Region {
    pub fn any_spot(&self, random: &mut Pcg32) -> DVec2 {
        let in_rectangle = self.turned_x().rotate((Vec2::new(random.random(), random.random()) - 0.5) * self.size);
        let (sin, cos) = libm::sincosf(random.random::<f32>() * TAU);
        self.centre + (in_rectangle + Vec2::new(sin, cos) * self.radius * random.random::<f32>().sqrt()).as_dvec2()
    }

    /// Finds a place with room and with ground under it. Returns `None` if the region seems to have no ground at all.
    pub fn find_footing(&self, space: &Space, movement: &Movement, random: &mut Pcg32) -> Option<DVec3> {
        Search { space, movement, stepper: Stepper::default() }.find_footing(self, random)
    }

    /// Whether a ship would float anywhere in the region.
    pub fn has_water(&self, space: &Space, movement: &Movement, random: &mut Pcg32) -> bool {
        Search { space, movement, stepper: Stepper::default() }.find_water(self, random).is_some()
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

/// Looks for places for a body of one size.
pub(crate) struct Search<'a> {
    pub(crate) space: &'a Space,
    pub(crate) movement: &'a Movement,
    pub(crate) stepper: Stepper,
}

impl Search<'_> {
    /// Returns where an entity of this kind appears. If the region has no room, any point in it is used.
    pub(crate) fn place_for(&mut self, region: &Region, kind: &KindDef, random: &mut Pcg32) -> DVec3 {
        let is_in_mid_air = (kind.floats || kind.rigid.is_some() || kind.is_fixture) && region.height.is_some();
        if kind.is_fixture && !is_in_mid_air {
            return self.ground(self.any_spot(region, random));
        }
        let footing = if is_in_mid_air { None } else { self.find_footing(region, random) };
        let afloat =
            |feet: DVec3| if kind.floats && self.space.has_sea() { feet.with_y(feet.y.max(0.0)) } else { feet };
        footing.map(afloat).unwrap_or_else(|| self.any_spot(region, random).extend(region.height.unwrap_or(0.0)).xzy())
    }

    /// Finds room at the region's centre, or within a step or two of it, but never on top of whatever is in the way.
    pub(crate) fn foothold(&mut self, region: &Region, random: &mut Pcg32) -> Option<DVec3> {
        (0..TRIES).find_map(|attempt| {
            let wider = Region { radius: FOOTHOLD_METRES * attempt as f32 / TRIES as f32, ..*region };
            self.as_asked(self.any_spot(&wider, random), region.height, false)
        })
    }

    /// Finds a place on the sea that is not over land.
    pub(crate) fn find_water(&mut self, region: &Region, random: &mut Pcg32) -> Option<DVec3> {
        let mut spots = (0..TRIES).map(|_| region.any_spot(random).extend(0.0).xzy()).filter(|_| self.space.has_sea());
        spots.find(|spot| {
            let is_aground = self.space.terrain().is_some_and(|terrain| terrain.at(spot.xz()).height > -DRAUGHT / 2.0);
            // A bridge or a cave's roof is met from its front, and the inside of an island from behind.
            let overhead = self.stepper.cast_ray(self.space, *spot, Vec3::Y, SKY);
            !is_aground && !overhead.is_some_and(|hit| hit.is_from_behind)
        })
    }

    /// The point on the terrain at a spot, or without one on the floor there, or else at height zero. It is never under the sea.
    pub(crate) fn ground(&mut self, spot: DVec2) -> DVec3 {
        let on_terrain = self.space.terrain().map(|terrain| f64::from(terrain.at(spot).height));
        let height =
            on_terrain.or_else(|| Some(self.floor(spot).or_else(|| self.surfaces(spot).first().map(|it| it.0))?.y));
        spot.extend(height.unwrap_or(0.0).max(if self.space.has_sea() { 0.0 } else { f64::MIN })).xzy()
    }

    fn find_footing(&mut self, region: &Region, random: &mut Pcg32) -> Option<DVec3> {
        // The inside of a closed mesh has room too, so a place with a roof over it is a second choice.
        for attempt in 0..TRIES {
            if let Some(feet) = self.as_asked(self.any_spot(region, random), region.height, attempt < TRIES / 2) {
                return Some(feet);
            }
        }
        // The fallback is on whatever is there. The lowest such place is taken, as it is a floor and not the top of a wall.
        let mut places = Vec::new();
        for _ in 0..TRIES {
            let spot = self.any_spot(region, random);
            let asked = self.feet(spot, region.height).map(|feet| feet.y);
            let floors = self.floors(spot).into_iter().filter(|floor| asked.is_none_or(|height| floor.y >= height));
            let off = |floor: &DVec3| (floor.y - asked.unwrap_or(0.0)).abs();
            let floor = floors.min_by(|a, b| off(a).total_cmp(&off(b)));
            let floor = floor.filter(|feet| self.stepper.has_room(self.space, self.movement, *feet));
            places.extend(floor.or_else(|| self.on_top(spot)));
        }
        let lowest = places.into_iter().min_by(|a, b| a.y.total_cmp(&b.y));
        // A step to one side is better than the next storey.
        let asked =
            self.feet(region.centre, region.height).or_else(|| self.floor(region.centre)).map_or(0.0, |it| it.y);
        if lowest.is_some_and(|feet| feet.y > asked + f64::from(self.movement.height)) {
            return self.foothold(&Region { height: Some(asked), ..*region }, random).or(lowest);
        }
        lowest.or_else(|| self.space.has_sea().then(|| region.centre.extend(swimming_depth(self.movement)).xzy()))
    }

    fn any_spot(&self, region: &Region, random: &mut Pcg32) -> DVec2 {
        region.any_spot(random).clamp(-self.space.half_size(), self.space.half_size())
    }

    /// Each surface at a spot from the top down, and whether it is the back of a face.
    fn surfaces(&mut self, spot: DVec2) -> Vec<(DVec3, bool)> {
        let (mut from, mut found) = (spot.extend(SKY.into()).xzy(), Vec::new());
        while found.len() < MOST_STOREYS
            && let Some(hit) = self.stepper.cast_ray(self.space, from, Vec3::NEG_Y, from.y as f32 + SKY)
        {
            // The ray is cast again from near by, since a long one is not exact.
            from.y -= f64::from(hit.distance - 0.004);
            from.y -=
                f64::from(self.stepper.cast_ray(self.space, from, Vec3::NEG_Y, 0.01).map_or(0.004, |hit| hit.distance));
            found.push((from, hit.is_from_behind));
            from.y -= 0.005;
        }
        found
    }

    fn floor(&mut self, spot: DVec2) -> Option<DVec3> {
        self.floors(spot).into_iter().min_by(|a, b| a.y.abs().total_cmp(&b.y.abs()))
    }

    /// The surfaces at a spot that have headroom, and are neither under the sea nor inside something.
    fn floors(&mut self, spot: DVec2) -> Vec<DVec3> {
        let surfaces = self.surfaces(spot);
        let mut floors = Vec::new();
        for (index, &(point, is_back)) in surfaces.iter().enumerate() {
            let is_open = index.checked_sub(1).is_none_or(|above| {
                let has_headroom = surfaces[above].0.y - point.y >= f64::from(self.movement.height);
                let is_dry = !self.space.has_sea() || point.y >= 0.0;
                has_headroom && is_dry && !is_back && !self.is_inside(point)
            });
            if is_open {
                floors.push(point);
            }
        }
        floors
    }

    /// Whether a point is under a hill or in a block of any size.
    fn is_inside(&mut self, feet: DVec3) -> bool {
        let middle = feet + DVec3::Y * f64::from(self.movement.height / 2.0);
        let ways = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        ways.into_iter()
            .all(|way| self.stepper.cast_ray(self.space, middle, way, SKY).is_some_and(|hit| hit.is_from_behind))
    }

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
