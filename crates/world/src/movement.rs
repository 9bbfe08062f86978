//! A kind's `movement`: a preset's name, or a table that changes one.

use holm_sim::{Directions, Movement};

use crate::reader::{Table, Value};

const PRESETS: [(&str, Movement); 3] =
    [("crisp", Movement::CRISP), ("momentum", Movement::MOMENTUM), ("animal", Movement::ANIMAL)];
const MAX_SPEED: f32 = 100.0;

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
        acceleration: directions(&table, "acceleration", base.acceleration, 10_000.0),
        speed: directions(&table, "speed", base.speed, MAX_SPEED),
        friction: table.number("friction", 0.0..=10_000.0).unwrap_or(base.friction),
        gravity: table.number("gravity", 0.1..=200.0).unwrap_or(base.gravity),
        jump: table.number("jump", 0.0..=100.0).unwrap_or(base.jump),
        run: table.number("run", 1.0..=10.0).unwrap_or(base.run),
        air_control: table.number("air_control", 0.0..=1.0).unwrap_or(base.air_control),
        height,
        radius: table.number("radius", height / 20.0..=height * 2.0).unwrap_or(base.radius),
        step: table.number("step", 0.0..=height / 2.0).unwrap_or(base.step),
        max_gradient: table.number("max_slope", 5.0..=70.0).map_or(base.max_gradient, gradient),
    }
}

pub(crate) fn gradient(degrees: f32) -> f32 {
    libm::tanf(degrees.to_radians())
}

/// One number for all directions, or `{ forward, back, side }`.
fn directions(table: &Table, key: &'static str, base: Directions, most: f32) -> Directions {
    let Some(value) = table.get(key) else { return base };
    let Some(each) = value.raw().is_table().then(|| value.table()).flatten() else {
        return value.number(0.0..=most).map_or(base, Directions::all);
    };
    let one = |key, base| each.number(key, 0.0..=most).unwrap_or(base);
    Directions { forward: one("forward", base.forward), back: one("back", base.back), side: one("side", base.side) }
}
