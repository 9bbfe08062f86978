//! A kind's `movement`: a preset's name, or a table that changes one.

use std::ops::RangeInclusive;

use holm_sim::{Dash, Directions, Movement, limits};

use crate::reader::{Table, Value};

const PRESETS: [(&str, Movement); 3] =
    [("crisp", Movement::CRISP), ("momentum", Movement::MOMENTUM), ("animal", Movement::ANIMAL)];

/// `default` is the preset to use if none is named.
pub(crate) fn read(value: Option<Value>, default: Movement, height: f32) -> Movement {
    let preset = |name: Option<Value>| {
        let chosen = name.and_then(|name| name.choice("movement preset", &PRESETS.map(|(name, _)| name)));
        chosen.map_or(default, |index| PRESETS[index].1).with_height(height)
    };
    let Some(table) = value.filter(|value| value.raw().is_table()).and_then(|value| value.table()) else {
        return preset(value);
    };
    let base = preset(table.get("preset"));
    Movement {
        acceleration: directions(&table, "acceleration", base.acceleration, limits::ACCELERATION),
        speed: directions(&table, "speed", base.speed, limits::SPEED),
        friction: table.number("friction", limits::ACCELERATION).unwrap_or(base.friction),
        gravity: table.number("gravity", limits::GRAVITY).unwrap_or(base.gravity),
        jump: table.number("jump", limits::JUMP).unwrap_or(base.jump),
        air_jumps: table.whole("air_jumps", limits::AIR_JUMPS).unwrap_or(0) as u8,
        dash: table.get("dash").and_then(|value| dash(&value)),
        run: table.number("run", limits::RUN).unwrap_or(base.run),
        air_control: table.number("air_control", 0.0..=1.0).unwrap_or(base.air_control),
        height,
        radius: table.number("radius", height / 20.0..=height * 2.0).unwrap_or(base.radius),
        step: table.number("step", 0.0..=height / 2.0).unwrap_or(base.step),
        hull: None,
        max_gradient: table.number("max_slope", 5.0..=70.0).map_or(base.max_gradient, gradient),
    }
}

pub(crate) fn gradient(degrees: f32) -> f32 {
    libm::tanf(degrees.to_radians())
}

/// A flag, or a table that changes the usual dash.
fn dash(value: &Value) -> Option<Dash> {
    if let Some(has_dash) = value.raw().as_bool() {
        return has_dash.then_some(Dash::USUAL);
    }
    let table = value.table()?;
    Some(Dash {
        speed: table.number("speed", limits::SPEED).unwrap_or(Dash::USUAL.speed),
        seconds: table.number("seconds", limits::DASH_SECONDS).unwrap_or(Dash::USUAL.seconds),
        cooldown: table.number("cooldown", limits::DASH_COOLDOWN).unwrap_or(Dash::USUAL.cooldown),
    })
}

/// One number for all directions, or `{ forward, back, side }`.
fn directions(table: &Table, key: &'static str, base: Directions, range: RangeInclusive<f32>) -> Directions {
    let Some(value) = table.get(key) else { return base };
    let Some(each) = value.raw().is_table().then(|| value.table()).flatten() else {
        return value.number(range).map_or(base, Directions::all);
    };
    let one = |key, base| each.number(key, range.clone()).unwrap_or(base);
    Directions { forward: one("forward", base.forward), back: one("back", base.back), side: one("side", base.side) }
}
