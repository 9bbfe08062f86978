//! A script's changes to how an entity moves.

use std::ops::RangeInclusive;

use holm_sim::{Dash, Directions, Mode, Movement, limits};
use serde::Deserialize;

use crate::natives::Refused;

#[derive(Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields = nullable)]
pub(crate) struct MovementChanges {
    speed: Option<f32>,
    acceleration: Option<f32>,
    friction: Option<f32>,
    gravity: Option<f32>,
    jump: Option<f32>,
    air_jumps: Option<f32>,
    air_control: Option<f32>,
    run: Option<f32>,
    flies: Option<bool>,
    has_dash: Option<bool>,
    dash: DashChanges,
    /// These multiply the rest.
    factors: MovementFactors,
}

#[derive(Deserialize, ts_rs::TS)]
pub(crate) struct MovementFactors {
    speed: f32,
    acceleration: f32,
    friction: f32,
    gravity: f32,
    jump: f32,
}

#[derive(Deserialize, ts_rs::TS)]
#[ts(optional_fields = nullable)]
pub(crate) struct DashChanges {
    speed: Option<f32>,
    seconds: Option<f32>,
    cooldown: Option<f32>,
}

impl MovementChanges {
    pub(crate) fn apply(self, base: Movement, is_player: bool) -> Result<Movement, Refused> {
        if self.flies == Some(true) && !is_player && !matches!(base.mode, Mode::Wheels(_)) {
            return Err(Refused::new("only a player or a `vehicle` can fly: give any other kind `floats = true`"));
        }
        let usual = base.dash.unwrap_or(Dash::USUAL);
        let dash = Dash {
            speed: within("dash.speed", self.dash.speed, limits::SPEED, usual.speed)?,
            seconds: within("dash.seconds", self.dash.seconds, limits::DASH_SECONDS, usual.seconds)?,
            cooldown: within("dash.cooldown", self.dash.cooldown, limits::DASH_COOLDOWN, usual.cooldown)?,
        };
        let most_air_jumps = *limits::AIR_JUMPS.end() as f32;
        let changed = Movement {
            speed: in_proportion("speed", self.speed, limits::SPEED, base.speed)?,
            acceleration: in_proportion("acceleration", self.acceleration, limits::ACCELERATION, base.acceleration)?,
            friction: within("friction", self.friction, limits::ACCELERATION, base.friction)?,
            gravity: within("gravity", self.gravity, limits::GRAVITY, base.gravity)?,
            jump: within("jump", self.jump, limits::JUMP, base.jump)?,
            air_jumps: within("airJumps", self.air_jumps, 0.0..=most_air_jumps, base.air_jumps.into())? as u8,
            air_control: within("airControl", self.air_control, 0.0..=1.0, base.air_control)?,
            run: within("run", self.run, limits::RUN, base.run)?,
            dash: self.has_dash.unwrap_or(base.dash.is_some()).then_some(dash),
            flies: self.flies.unwrap_or(base.flies),
            ..base
        };
        Ok(self.factors.apply(changed))
    }
}

impl MovementFactors {
    fn apply(&self, base: Movement) -> Movement {
        let times = |value: f32, factor: f32, range: RangeInclusive<f32>| {
            if factor == 1.0 { value } else { (value * factor).max(*range.start()).min(*range.end()) }
        };
        let each = |Directions { forward, back, side }, factor, range: RangeInclusive<f32>| {
            let [forward, back, side] = [forward, back, side].map(|value| times(value, factor, range.clone()));
            Directions { forward, back, side }
        };
        Movement {
            speed: each(base.speed, self.speed, limits::SPEED),
            acceleration: each(base.acceleration, self.acceleration, limits::ACCELERATION),
            friction: times(base.friction, self.friction, limits::ACCELERATION),
            gravity: times(base.gravity, self.gravity, limits::GRAVITY),
            jump: times(base.jump, self.jump, limits::JUMP),
            ..base
        }
    }
}

fn within(name: &str, given: Option<f32>, range: RangeInclusive<f32>, default: f32) -> Result<f32, Refused> {
    match given {
        Some(value) if !range.contains(&value) => {
            Err(Refused::new(format!("`{name}` must be from {} to {}, not {value}", range.start(), range.end())))
        }
        _ => Ok(given.unwrap_or(default)),
    }
}

fn in_proportion(
    name: &str,
    given: Option<f32>,
    range: RangeInclusive<f32>,
    base: Directions,
) -> Result<Directions, Refused> {
    let forward = within(name, given, range.clone(), base.forward)?;
    let scaled =
        |other: f32| if base.forward > 0.0 { (other / base.forward * forward).min(*range.end()) } else { forward };
    Ok(given.map_or(base, |_| Directions { forward, back: scaled(base.back), side: scaled(base.side) }))
}
