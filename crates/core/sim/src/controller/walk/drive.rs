//! What the controls do to a walker's velocity, before anything is in the way.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{WalkInput, WalkState};
use crate::{Body, Movement, Orientation, Support};

/// How early a jump may be pressed before landing, and how late after leaving the ground.
const JUMP_FORGIVENESS_MS: u8 = 100;
/// This speed into a wall is just enough to stay in touch with it from one step to the next.
const LEAN_SPEED: f32 = 0.25;
const STAGGERED_GRIP: f32 = 0.15;

pub(crate) fn drive(movement: &Movement, input: &WalkInput, seconds: f32, state: &mut WalkState, body: &mut Body) {
    let elapsed_ms = (seconds * 1000.0 + 0.5) as u16;
    body.orientation = Orientation::level(input.yaw);
    if body.is_held {
        (state.jumps_seen, state.dashes_seen) = (input.jumps, input.dashes);
    }
    if (state.dash_ms > 0 || state.dashes_seen != input.dashes) && dash(movement, input, elapsed_ms, state, body) {
        return;
    }
    let grounded = body.support != Support::Air;
    if state.is_running != input.run && (grounded || movement.air_control > 0.0) {
        // Running scales all of the motion, momentum included, so the distance covered scales exactly.
        let scale = if input.run { movement.run } else { 1.0 / movement.run };
        body.velocity *= Vec3::new(scale, 1.0, scale);
        state.is_running = input.run;
    }
    let mut grip = if grounded { 1.0 } else { movement.air_control };
    if state.stagger_ms > 0 {
        grip *= STAGGERED_GRIP;
        state.stagger_ms = state.stagger_ms.saturating_sub(elapsed_ms);
    }
    let stick = input.stick;
    if grip > 0.0 && (stick != Vec2::ZERO || body.velocity.x != 0.0 || body.velocity.z != 0.0) {
        let pace = if state.is_running { movement.run } else { 1.0 };
        let (ahead, right) = input.yaw.axes();
        let before = Vec2::new(body.velocity.dot(ahead), body.velocity.dot(right)) / pace;
        let wall = state.wall.map_or(Vec2::ZERO, |wall| Vec2::new(wall.dot(ahead.xz()), wall.dot(right.xz())));
        let after = accelerate(movement, stick, before, wall, grip * seconds) * pace;
        body.velocity = (ahead * after.x + right * after.y).with_y(body.velocity.y);
    }
    jump(movement, input, seconds, state, body);
}

/// Returns whether a dash controls the body in this step.
fn dash(movement: &Movement, input: &WalkInput, elapsed_ms: u16, state: &mut WalkState, body: &mut Body) -> bool {
    let is_pressed = std::mem::replace(&mut state.dashes_seen, input.dashes) != input.dashes;
    let Some(dash) = movement.dash else {
        state.dash_ms = 0;
        return false;
    };
    let cooldown_ms = (dash.cooldown * 1000.0) as u16;
    let was_dashing = state.dash_ms > cooldown_ms;
    state.dash_ms = state.dash_ms.saturating_sub(elapsed_ms);
    if is_pressed && state.dash_ms == 0 && state.stagger_ms == 0 {
        let ((ahead, right), stick) = (input.yaw.axes(), input.stick);
        body.velocity = (ahead * stick.x + right * stick.y).normalize_or(ahead) * dash.speed;
        state.dash_ms = cooldown_ms.saturating_add((dash.seconds * 1000.0) as u16);
    }
    let is_dashing = state.dash_ms > cooldown_ms;
    if is_dashing {
        // A dash stays level, so that it skims over a gap instead of arcing into it.
        body.velocity.y = 0.0;
    } else if was_dashing {
        let top = movement.speed.largest() * if state.is_running { movement.run } else { 1.0 };
        body.velocity = body.velocity.clamp_length_max(top);
    }
    is_dashing
}

/// Returns the new velocity. Each vector holds a forward and a rightward part.
fn accelerate(movement: &Movement, stick: Vec2, before: Vec2, wall: Vec2, seconds: f32) -> Vec2 {
    let (top, power) = if stick.x >= 0.0 {
        (movement.speed.forward, movement.acceleration.forward)
    } else {
        (movement.speed.back, movement.acceleration.back)
    };
    let wanted = stick * Vec2::new(top, movement.speed.side);
    let push = stick.normalize_or_zero().abs() * Vec2::new(power, movement.acceleration.side) * seconds;

    // The speed that a wall has absorbed is added back for now, or friction would mistake the slide for drift.
    let absorbed = wall * wanted.dot(wall).min(0.0);
    let before = before + absorbed;
    let mut after = before;
    let mut undriven = Vec2::ZERO;
    for axis in 0..2 {
        let shortfall = wanted[axis] - before[axis];
        if shortfall * wanted[axis] > 0.0 {
            after[axis] += shortfall.clamp(-push[axis], push[axis]);
        } else {
            undriven[axis] = -shortfall;
        }
    }
    // Friction acts on the whole vector: axis by axis, it would bend the path of a body that turns as it coasts.
    after -= undriven.clamp_length_max(movement.friction * seconds);
    // Without this, turning while driving would add speed without end.
    after.clamp_length_max(before.length().max(movement.speed.largest())) - absorbed
        + absorbed.clamp_length_max(LEAN_SPEED)
}

fn jump(movement: &Movement, input: &WalkInput, seconds: f32, state: &mut WalkState, body: &mut Body) {
    let elapsed_ms = (seconds * 1000.0) as u8;
    let countdown = |refill: bool, left: u8| if refill { JUMP_FORGIVENESS_MS } else { left.saturating_sub(elapsed_ms) };
    let is_pressed = input.jumps != state.jumps_seen;
    state.jump_buffer_ms = countdown(is_pressed, state.jump_buffer_ms);
    state.jump_grace_ms = countdown(body.support != Support::Air, state.jump_grace_ms);
    state.jumps_seen = input.jumps;
    if body.support != Support::Air {
        state.air_jumps = 0;
    }
    let is_air_jump = is_pressed && state.jump_grace_ms == 0 && state.air_jumps < movement.air_jumps;
    if (is_air_jump || (state.jump_buffer_ms > 0 && state.jump_grace_ms > 0)) && movement.jump > 0.0 {
        state.air_jumps += u8::from(is_air_jump);
        body.velocity.y = (2.0 * movement.gravity * movement.jump).sqrt();
        (body.support, state.jump_buffer_ms, state.jump_grace_ms) = (Support::Air, 0, 0);
    }
}
