//! Where a scripted thing is at each tick. Its numbers are whole, so they are short to send and the same on both sides.

use glam::{DVec3, EulerRot, IVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Placement, Route};

/// Positions are in millimetres, and angles in thousandths of a degree.
const UNITS: f64 = 1000.0;
/// Ticks wrap at this count.
const TICKS: f64 = 4_294_967_296.0;

/// A place and a rotation that are functions of time, so that a page can predict against them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub position: Track,
    /// The angles about X, Y and Z, which do not wrap.
    pub rotation: Track,
    /// A platform's circuit, which is added to the two tracks.
    pub route: Option<Box<Route>>,
    /// For something attached, the rest of the course is its parent's, and this is its own place in that space.
    pub offset: Option<Box<(Vec3, Quat)>>,
}

/// Three numbers that rest, or glide from one value to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    rest: IVec3,
    /// In the order in which they begin. Each takes over from the one before.
    glides: Vec<Glide>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Glide {
    begins: u32,
    ticks: u32,
    from: IVec3,
    to: IVec3,
    is_eased: bool,
}

/// Returns the ticks from `earlier` to `tick`, across the wrap.
pub(crate) fn ticks_since(tick: f64, earlier: u32) -> f64 {
    let ticks = tick - f64::from(earlier);
    ticks - libm::round(ticks / TICKS) * TICKS
}

fn quantise(value: DVec3) -> IVec3 {
    (value * UNITS).round().as_ivec3()
}

impl Track {
    pub fn at_rest(value: DVec3) -> Self {
        Self { rest: quantise(value), glides: Vec::new() }
    }

    pub fn at(&self, tick: f64) -> DVec3 {
        let Some(glide) = self.glides.iter().rfind(|glide| ticks_since(tick, glide.begins) > 0.0) else {
            return self.rest.as_dvec3() / UNITS;
        };
        let share = ticks_since(tick, glide.begins) / f64::from(glide.ticks.max(1));
        if share >= 1.0 {
            return glide.to.as_dvec3() / UNITS;
        }
        let share = if glide.is_eased { share * share * (3.0 - 2.0 * share) } else { share };
        glide.from.as_dvec3().lerp(glide.to.as_dvec3(), share) / UNITS
    }

    /// Adds a glide that lasts from the tick `begins`, which is `now` or later. Until then the track goes on as it was.
    pub fn glide(&mut self, now: u32, begins: u32, ticks: u32, to: DVec3, is_eased: bool) {
        let has_begun = |glide: &Glide| ticks_since(now.into(), glide.begins) > 0.0;
        // Only the glide that is under way still matters, since the new one replaces any that is waiting.
        let current = self.glides.iter().copied().rfind(has_begun);
        self.glides = current.into_iter().collect();
        let from = quantise(self.at(begins.into()));
        self.glides.push(Glide { begins, ticks, from, to: quantise(to), is_eased });
    }

    pub fn is_gliding(&self) -> bool {
        !self.glides.is_empty()
    }

    /// Whether it has glides, and the last of them ended before this tick.
    pub fn has_ended(&self, tick: u32) -> bool {
        self.glides.last().is_some_and(|glide| ticks_since(tick.into(), glide.begins) > f64::from(glide.ticks))
    }

    /// Forgets its glides if they have ended.
    pub fn settle(&mut self, tick: u32) {
        if self.has_ended(tick) {
            *self = Self::at_rest(self.at(tick.into()));
        }
    }

    /// The lowest and highest values that it takes.
    fn bounds(&self) -> [DVec3; 2] {
        let ends = self.glides.iter().flat_map(|glide| [glide.from, glide.to]);
        [ends.clone().fold(self.rest, IVec3::min), ends.fold(self.rest, IVec3::max)].map(|end| end.as_dvec3() / UNITS)
    }

    /// Whether it changes in the tick after this one.
    fn is_moving(&self, tick: f64) -> bool {
        let current = self.glides.iter().rfind(|glide| ticks_since(tick, glide.begins) > -0.5);
        current.is_some_and(|glide| ticks_since(tick, glide.begins) < f64::from(glide.ticks) - 0.5)
    }
}

impl Course {
    /// `degrees` are about X, Y and Z.
    pub fn at_rest(position: DVec3, degrees: DVec3) -> Self {
        Self { position: Track::at_rest(position), rotation: Track::at_rest(degrees), route: None, offset: None }
    }

    /// Returns a placement whose scale is one.
    pub fn at(&self, tick: f64, tick_rate: u8) -> Placement {
        let mut own =
            Placement { rotation: rotation_of(self.rotation.at(tick)), ..Placement::at(self.position.at(tick)) };
        if let Some(route) = &self.route {
            own = route.carry(own, tick.rem_euclid(TICKS) / f64::from(tick_rate));
        }
        match self.offset.as_deref() {
            Some((shift, turn)) => Placement { position: own.to_world(*shift), rotation: own.rotation * *turn, ..own },
            None => own,
        }
    }

    pub fn is_gliding(&self) -> bool {
        self.position.is_gliding() || self.rotation.is_gliding()
    }

    pub fn is_still(&self) -> bool {
        !self.is_gliding() && self.route.is_none()
    }

    /// A glide that is waiting or over does not count, since the server and a page may disagree on whether it is there.
    pub(crate) fn is_under_way(&self, tick: f64) -> bool {
        self.route.is_some() || self.position.is_moving(tick) || self.rotation.is_moving(tick)
    }

    /// Returns a box that holds, at all times, whatever is within `reach` of the course's origin.
    pub fn bounds(&self, reach: f32) -> [DVec3; 2] {
        let reach = f64::from(reach + self.offset.as_deref().map_or(0.0, |(shift, _)| shift.length()));
        let [low, high] = self.position.bounds();
        let [below, above] = self.route.as_ref().map_or([DVec3::ZERO; 2], |route| route.bounds());
        [low + below - reach, high + above + reach]
    }
}

/// Converts degrees about X, Y and Z, which are applied Z first and Y last.
pub fn rotation_of(degrees: DVec3) -> Quat {
    let radians = ((degrees % 360.0) * (std::f64::consts::PI / 180.0)).as_vec3();
    Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
}

/// The inverse of [`rotation_of`].
pub fn degrees_of(rotation: Quat) -> DVec3 {
    let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
    Vec3::new(pitch, yaw, roll).as_dvec3() * (180.0 / std::f64::consts::PI)
}
