//! An entity's motion as others are told of it: a key holds until the truth strays from its extrapolation.
//!
//! ```text
//! parts: u8    ticks since the base: varint    then, for each bit set in `parts`, from the lowest:
//!   x, z       differences from the base's extrapolation    (zigzag varints)
//!   vx, vz     differences from the base
//!   y, vy      likewise
//!   yaw        i8
//!   aim        yaw i8, pitch i8
//!   tilt       pitch i8, roll i8
//!   drive      throttle i8, steering i8
//!   flags      stance, range, warps
//! ```
//!
//! A delta's base is the previous key. An absolute key's base is [`Key::ZERO`], so it can be sent on its own.

use glam::{DVec3, IVec3, Vec3};
use holm_sim::{Drive, Orientation};

use crate::wire::take;
use crate::{Malformed, Tick, append};

/// Positions and velocities are whole numbers of 64ths of a metre.
const UNITS_PER_METRE: f64 = 64.0;

/// How far a viewer is. Further viewers get fewer keys, and draw them later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    Near,
    Middle,
    Far,
}

impl Range {
    pub const ALL: [Self; 3] = [Self::Near, Self::Middle, Self::Far];

    /// The fewest ticks between two keys.
    pub fn spacing(self, ticks_per_snapshot: u8) -> i32 {
        i32::from(ticks_per_snapshot) << self as u8
    }
}

/// How a key's height is extrapolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// The height is the terrain's, which clients have, so none is sent.
    Terrain,
    Ground,
    /// The entity falls under its kind's gravity.
    Air,
    /// The position is in the space of the carrier that the entity's appearance names.
    Aboard,
}

/// A body's orientation, aim and vehicle controls. Angles are in 256ths of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    pub yaw: i8,
    /// The yaw and pitch at which the head looks or the turret points, relative to the body.
    pub aim: [i8; 2],
    /// The body's pitch and roll.
    pub tilt: [i8; 2],
    /// A vehicle's throttle and steering, of which [`Pose::FULL_DRIVE`] is all the way.
    pub drive: [i8; 2],
}

impl Pose {
    pub const ZERO: Self = Self { yaw: 0, aim: [0; 2], tilt: [0; 2], drive: [0; 2] };
    pub const FULL_DRIVE: f32 = 60.0;

    #[inline]
    pub fn new(Orientation { yaw, pitch, roll }: Orientation, aim: [i8; 2], drive: Drive) -> Self {
        let drive = [drive.throttle, drive.steering].map(|share| (share * Self::FULL_DRIVE) as i8);
        Self { yaw: yaw.coarse(), aim, tilt: [pitch.coarse(), roll.coarse()], drive }
    }

    /// The most that any of its numbers differs from another's.
    #[inline]
    pub fn distance(&self, other: &Self) -> u8 {
        let numbers = |Self { yaw, aim: [a, b], tilt: [c, d], drive: [e, f] }: Self| [yaw, a, b, c, d, e, f];
        let pairs = numbers(*self).into_iter().zip(numbers(*other));
        pairs.fold(0, |most, (own, other)| most.max(own.wrapping_sub(other).unsigned_abs()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub tick: Tick,
    pub position: IVec3,
    pub velocity: IVec3,
    pub pose: Pose,
    pub stance: Stance,
    pub range: Range,
    /// Counts teleports, modulo 16. Nothing is interpolated between keys that differ in it.
    pub warps: u8,
}

impl Key {
    pub const ZERO: Self = Self {
        tick: Tick(0),
        position: IVec3::ZERO,
        velocity: IVec3::ZERO,
        pose: Pose::ZERO,
        stance: Stance::Terrain,
        range: Range::Near,
        warps: 0,
    };

    #[inline]
    pub fn quantise(metres: DVec3) -> IVec3 {
        let units = metres * UNITS_PER_METRE;
        (units + DVec3::splat(0.5).copysign(units)).as_ivec3()
    }

    #[inline]
    pub fn metres(&self) -> DVec3 {
        self.position.as_dvec3() / UNITS_PER_METRE
    }

    /// Position and velocity `seconds` after the key. With [`Stance::Terrain`] their Y is zero.
    #[inline]
    pub fn extrapolate(&self, seconds: f64, gravity: f32) -> (DVec3, Vec3) {
        let fall = DVec3::Y * if self.stance == Stance::Air { f64::from(gravity) * seconds } else { 0.0 };
        let velocity = self.velocity.as_dvec3() / UNITS_PER_METRE;
        (self.metres() + (velocity - fall / 2.0) * seconds, (velocity - fall).as_vec3())
    }

    pub fn write(&self, base: &Self, tick_rate: u8, out: &mut Vec<u8>) {
        let ticks = self.tick.0.wrapping_sub(base.tick.0);
        let moved = self.position.wrapping_sub(base.position_after(ticks, tick_rate));
        let sped = self.velocity.wrapping_sub(base.velocity);
        let pairs = [(moved.x, moved.z), (sped.x, sped.z), (moved.y, sped.y)];

        let start = out.len();
        append(out, &(0u8, ticks));
        for (bit, pair) in pairs.into_iter().enumerate().filter(|(_, pair)| *pair != (0, 0)) {
            out[start] |= 1 << bit;
            append(out, &pair);
        }
        let mut part = |bit: u8, values: &[i8], in_base: &[i8]| {
            if values != in_base {
                out[start] |= 1 << bit;
                out.extend(values.iter().map(|value| *value as u8));
            }
        };
        part(3, &[self.pose.yaw], &[base.pose.yaw]);
        part(4, &self.pose.aim, &base.pose.aim);
        part(5, &self.pose.tilt, &base.pose.tilt);
        part(6, &self.pose.drive, &base.pose.drive);
        part(7, &[self.flags() as i8], &[base.flags() as i8]);
    }

    pub fn read(base: &Self, tick_rate: u8, bytes: &mut &[u8]) -> Result<Self, Malformed> {
        let (parts, ticks): (u8, u32) = take(bytes)?;
        let has = |bit: u8| parts >> bit & 1 == 1;
        let mut pair = |bit: u8| if has(bit) { take::<(i32, i32)>(bytes) } else { Ok((0, 0)) };
        let ((x, z), (vx, vz), (y, vy)) = (pair(0)?, pair(1)?, pair(2)?);
        let yaw = if has(3) { take(bytes)? } else { base.pose.yaw };
        let mut two = |bit: u8, in_base: [i8; 2]| if has(bit) { take(bytes) } else { Ok(in_base) };
        let (aim, tilt, drive) = (two(4, base.pose.aim)?, two(5, base.pose.tilt)?, two(6, base.pose.drive)?);
        let flags: u8 = if has(7) { take(bytes)? } else { base.flags() };
        let stances = [Stance::Terrain, Stance::Ground, Stance::Air, Stance::Aboard];
        Ok(Self {
            tick: Tick(base.tick.0.wrapping_add(ticks)),
            position: base.position_after(ticks, tick_rate).wrapping_add(IVec3::new(x, y, z)),
            velocity: base.velocity.wrapping_add(IVec3::new(vx, vy, vz)),
            pose: Pose { yaw, aim, tilt, drive },
            stance: *stances.get(usize::from(flags & 3)).ok_or(Malformed("unknown stance"))?,
            range: *Range::ALL.get(usize::from(flags >> 2 & 3)).ok_or(Malformed("unknown range"))?,
            warps: flags >> 4,
        })
    }

    /// This extrapolates in integers, so that writer and reader agree exactly and no error builds up along the deltas.
    fn position_after(&self, ticks: u32, tick_rate: u8) -> IVec3 {
        self.position.wrapping_add(self.velocity.wrapping_mul(IVec3::splat(ticks as i32)) / i32::from(tick_rate))
    }

    fn flags(&self) -> u8 {
        self.stance as u8 | (self.range as u8) << 2 | self.warps << 4
    }
}
