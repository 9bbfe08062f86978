//! A kind's `movement`: a preset's name, or a table that changes one.

use holm_format::{self as format, Either, Preset, Spanned};
use holm_sim::{Dash, Directions, Movement};

/// `default` is the preset to use if none is named.
pub(crate) fn build(written: Option<&Either<Preset, format::Movement>>, default: Preset, height: f32) -> Movement {
    let changes = match written {
        None => return preset(default, height),
        Some(Either::First(named)) => return preset(*named, height),
        Some(Either::Second(changes)) => changes,
    };
    let base = preset(changes.preset.unwrap_or(default), height);
    let within = |length: &Spanned<Option<f32>>, range| length.span.within(length.value?, &range);
    Movement {
        acceleration: directions(&changes.acceleration, base.acceleration, |it| [*it.forward, *it.back, *it.side]),
        speed: directions(&changes.speed, base.speed, |it| [*it.forward, *it.back, *it.side]),
        friction: changes.friction.unwrap_or(base.friction),
        gravity: changes.gravity.unwrap_or(base.gravity),
        jump: changes.jump.unwrap_or(base.jump),
        air_jumps: *changes.air_jumps as u8,
        dash: match &*changes.dash {
            Either::First(has_dash) => has_dash.then_some(Dash::USUAL),
            Either::Second(dash) => Some(Dash { speed: *dash.speed, seconds: *dash.seconds, cooldown: *dash.cooldown }),
        },
        run: changes.run.unwrap_or(base.run),
        air_control: changes.air_control.unwrap_or(base.air_control),
        height,
        radius: within(&changes.radius, height / 20.0..=height * 2.0).unwrap_or(base.radius),
        step: within(&changes.step, 0.0..=height / 2.0).unwrap_or(base.step),
        mode: base.mode,
        flies: *changes.flies,
        max_gradient: changes.max_slope.map_or(base.max_gradient, gradient),
    }
}

pub(crate) fn gradient(degrees: f32) -> f32 {
    libm::tanf(degrees.to_radians())
}

fn preset(preset: Preset, height: f32) -> Movement {
    let movement = match preset {
        Preset::Crisp => Movement::CRISP,
        Preset::Momentum => Movement::MOMENTUM,
        Preset::Animal => Movement::ANIMAL,
    };
    movement.with_height(height)
}

/// Reads a value that is one number for all directions, or a table from which `each` takes forward, back and side.
fn directions<T>(written: &Option<Either<f32, T>>, base: Directions, each: fn(&T) -> [Option<f32>; 3]) -> Directions {
    let [forward, back, side] = match written {
        None => [None; 3],
        Some(Either::First(all)) => [Some(*all); 3],
        Some(Either::Second(table)) => each(table),
    };
    Directions {
        forward: forward.unwrap_or(base.forward),
        back: back.unwrap_or(base.back),
        side: side.unwrap_or(base.side),
    }
}
