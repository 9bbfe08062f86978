//! An entity's recent keys, and the smooth path through them.

use std::collections::VecDeque;

use glam::{DVec3, Quat, Vec2, Vec3, Vec3Swizzles};
use holm_protocol::{EntityId, Identity, Key, Level, Pose, Range, Stance};
use holm_sim::{Angle, Course, Drive, Mode};

use crate::figure::{Figure, blend_angles, coarse_radians, turn};
use crate::platform_shift::PlatformShift;

/// A path keeps this many keys, which covers the longest delay at the closest spacing.
const MOST_KEYS: usize = 16;
const ERROR_HALF_LIFE_TICKS: f32 = 6.0;
/// For a wheeled vehicle, and for a ship.
const HEADING_HALF_LIFE_TICKS: [f32; 2] = [1.0, 6.0];
/// How fast the drawn time may drift when an entity changes range.
const EASING: f64 = 0.1;

pub(crate) struct Path {
    pub(crate) id: EntityId,
    kind: u16,
    keys: VecDeque<TimedKey>,
    /// How much later than near entities this entity is drawn, in ticks.
    extra_delay: f64,
    last_drawn: Option<Drawn>,
    /// A vehicle's heading is smoothed twice over, since its coarse steps would jerk the cameras of all aboard.
    heading: Option<[f32; 2]>,
    pub(crate) platform_shift: PlatformShift,
    /// How it was last drawn by a course that is still, and its revision then.
    at_rest: Option<Box<(u32, Figure)>>,
    /// Where a ball was last drawn, and how far it has rolled.
    rolled: Option<Box<(DVec3, Quat)>>,
}

#[derive(Clone, Copy)]
struct TimedKey {
    key: Key,
    made: f64,
    /// When the key takes over. This is later than `made` for an old key that arrives with a change of range.
    starts: f64,
}

#[derive(Clone, Copy)]
struct Drawn {
    time: f64,
    /// The position on the path as the path was then known, without `error`.
    position: DVec3,
    warps: u8,
    /// A fading offset that hides the jump when a key arrives too late to be blended in.
    error: Vec3,
    path_changed: bool,
}

/// The moment being drawn, in ticks since entering the map.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub(crate) level: &'a Level,
    pub(crate) time: f64,
    pub(crate) elapsed: f64,
    pub(crate) ticks_per_snapshot: u8,
}

impl Path {
    pub(crate) fn new(&Identity { id, kind, .. }: &Identity) -> Self {
        Self {
            id,
            kind,
            keys: VecDeque::new(),
            extra_delay: 0.0,
            last_drawn: None,
            heading: None,
            platform_shift: PlatformShift::default(),
            at_rest: None,
            rolled: None,
        }
    }

    /// `age` is the key's age in the snapshot of time `received`. Nothing before `horizon` will be drawn again.
    pub(crate) fn push(&mut self, key: Key, received: f64, age: u32, horizon: f64) {
        let made = received - f64::from(age);
        let starts = if self.keys.back().is_some_and(|last| last.starts >= made) { received } else { made };
        while self.keys.len() == MOST_KEYS || self.keys.get(1).is_some_and(|second| second.starts < horizon) {
            self.keys.pop_front();
        }
        self.keys.push_back(TimedKey { key, made, starts });
        if let Some(drawn) = &mut self.last_drawn {
            drawn.path_changed = true;
        }
    }

    pub(crate) fn draw(&mut self, moment: Moment) -> Option<Figure> {
        let spacing = |range: Range| f64::from(range.spacing(moment.ticks_per_snapshot));
        let wanted_delay = spacing(self.keys.back()?.key.range) - spacing(Range::Near);
        let most_easing = if self.last_drawn.is_some() { moment.elapsed * EASING } else { f64::MAX };
        self.extra_delay += (wanted_delay - self.extra_delay).clamp(-most_easing, most_easing);

        let time = moment.time - self.extra_delay;
        // An entity that has just come into view is not drawn before its first key starts.
        if self.last_drawn.is_none() && time < self.keys.front()?.starts {
            return None;
        }
        let (mut figure, warps) = self.at(moment, time);
        let mut error = Vec3::ZERO;
        if let Some(last) = self.last_drawn.filter(|last| last.warps == warps) {
            error = last.error;
            if last.path_changed && time - last.time < spacing(Range::Far) {
                error += (last.position - self.at(moment, last.time).0.position).as_vec3();
            }
            if error != Vec3::ZERO {
                error *= libm::exp2f(-moment.elapsed as f32 / ERROR_HALF_LIFE_TICKS);
                error = if error.length() < 1e-3 { Vec3::ZERO } else { error };
            }
        }
        if moment.level.kinds[usize::from(self.kind)].movement.mode.is_vehicle() {
            let is_ship = matches!(moment.level.kinds[usize::from(self.kind)].movement.mode, Mode::Sail(_));
            let half_life = HEADING_HALF_LIFE_TICKS[usize::from(is_ship)];
            let heading = self
                .heading
                .filter(|_| self.last_drawn.is_some_and(|last| last.warps == warps))
                .unwrap_or([figure.yaw; 2]);
            let share = 1.0 - libm::exp2f(-moment.elapsed as f32 / half_life);
            let nearer = heading[0] + turn(heading[0], figure.yaw) * share;
            figure.yaw = heading[1] + turn(heading[1], nearer) * share;
            self.heading = Some([nearer, figure.yaw]);
        }
        self.last_drawn = Some(Drawn { time, position: figure.position, warps, error, path_changed: false });
        figure.position += error.as_dvec3();
        Some(figure)
    }

    /// Draws an entity where its course has it at the predicted `tick`, since that is where the player meets it.
    pub(crate) fn draw_course(&mut self, level: &Level, course: &Course, revision: u32, tick: f64) -> Figure {
        self.last_drawn = None;
        if let Some((_, figure)) = self.at_rest.as_deref().filter(|(drawn, _)| *drawn == revision) {
            return *figure;
        }
        let [before, now] = [tick - 1.0, tick].map(|tick| course.at(tick, level.tick_rate));
        let mut figure = Figure {
            id: self.id,
            kind: self.kind,
            tick,
            position: now.position,
            velocity: (now.position - before.position).as_vec3() * f32::from(level.tick_rate),
            is_airborne: false,
            carrier: None,
            is_aboard: false,
            yaw: 0.0,
            tilt: Vec2::ZERO,
            aim: self.keys.back().map_or(Vec2::ZERO, |timed| coarse_radians(timed.key.pose.aim)),
            drive: Drive::default(),
            is_exact: true,
        };
        figure.set_rotation(now.rotation);
        let can_rest = course.is_still() && level.kinds[usize::from(self.kind)].guns.is_none();
        self.at_rest = can_rest.then(|| Box::new((revision, figure)));
        figure
    }

    /// Turns a ball by as much as it has rolled since it was last drawn.
    pub(crate) fn roll(&mut self, figure: &mut Figure, radius: f32) {
        let (last, rotation) = &mut **self.rolled.get_or_insert_with(|| Box::new((figure.position, Quat::IDENTITY)));
        let moved = (figure.position - std::mem::replace(last, figure.position)).as_vec3();
        *rotation = (Quat::from_scaled_axis(Vec3::Y.cross(moved) / radius) * *rotation).normalize();
        figure.set_rotation(*rotation);
    }

    /// Follows the current key, and curves into the next over the last stretch before it starts.
    fn at(&self, moment: Moment, time: f64) -> (Figure, u8) {
        let index = self.keys.iter().rposition(|timed| timed.starts <= time).unwrap_or(0);
        let current = &self.keys[index];
        let blend = self.keys.get(index + 1).filter(|next| next.key.warps == current.key.warps).and_then(|next| {
            let begins = current.starts.max(next.starts - f64::from(next.key.range.spacing(moment.ticks_per_snapshot)));
            (time > begins).then_some((next, begins))
        });
        let Some((next, begins)) = blend else {
            return (self.following(moment.level, current, time), current.key.warps);
        };

        let (from, to) =
            (self.following(moment.level, current, begins), self.following(moment.level, next, next.starts));
        let share = ((time - begins) / (next.starts - begins)) as f32;
        let seconds = (next.starts - begins) as f32 * moment.level.tick_seconds();
        let (rest, chord) = (1.0 - share, (to.position - from.position).as_vec3());
        let hermite = chord * (share * share * (3.0 - 2.0 * share))
            + (from.velocity * rest - to.velocity * share) * (share * rest * seconds);
        let is_on_terrain = current.key.stance == Stance::Terrain && next.key.stance == Stance::Terrain;
        let figure = Figure {
            tick: time,
            position: if from.is_aboard {
                from.position + hermite.as_dvec3()
            } else {
                grounded(moment.level, from.position + hermite.as_dvec3(), is_on_terrain)
            },
            velocity: from.velocity.lerp(to.velocity, share),
            is_airborne: if share < 0.5 { from.is_airborne } else { to.is_airborne },
            yaw: from.yaw + turn(from.yaw, to.yaw) * share,
            tilt: blend_angles(from.tilt, to.tilt, share),
            aim: blend_angles(from.aim, to.aim, share),
            ..from
        };
        (figure, current.key.warps)
    }

    fn following(&self, level: &Level, TimedKey { key, made, .. }: &TimedKey, time: f64) -> Figure {
        let gravity = level.kinds[usize::from(self.kind)].movement.gravity;
        let (position, velocity) = key.extrapolate((time - made) / f64::from(level.tick_rate), gravity);
        let [throttle, steering] = key.pose.drive.map(|value| f32::from(value) / Pose::FULL_DRIVE);
        let is_aboard = key.stance == Stance::Aboard;
        Figure {
            id: self.id,
            kind: self.kind,
            tick: time,
            position: if is_aboard { position } else { grounded(level, position, key.stance == Stance::Terrain) },
            velocity,
            is_airborne: key.stance == Stance::Air || (is_aboard && velocity.y != 0.0),
            carrier: None,
            is_aboard,
            yaw: Angle::from_coarse(key.pose.yaw).radians(),
            tilt: coarse_radians(key.pose.tilt),
            aim: coarse_radians(key.pose.aim),
            drive: Drive { throttle, steering },
            is_exact: false,
        }
    }
}

fn grounded(level: &Level, position: DVec3, is_on_terrain: bool) -> DVec3 {
    let Some(terrain) = level.space.terrain() else { return position };
    let ground = f64::from(terrain.at(position.xz()).height);
    position.with_y(if is_on_terrain { ground } else { position.y.max(ground) })
}
