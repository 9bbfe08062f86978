//! What the controls do to a walker's velocity, before anything is in the way.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Body, Controls, Movement, Support};

/// How early a jump may be pressed before landing, and how late after leaving the ground.
const JUMP_FORGIVENESS_MS: u8 = 100;
/// Just enough to stay in touch with a wall from one step to the next.
const LEAN_SPEED: f32 = 0.25;
const STAGGERED_GRIP: f32 = 0.15;

pub(super) fn drive(movement: &Movement, controls: &Controls, seconds: f32, body: &mut Body) {
    let elapsed_ms = (seconds * 1000.0 + 0.5) as u16;
    if body.is_held {
        (body.jumps_seen, body.dashes_seen) = (controls.jumps, controls.dashes);
    }
    let controls = &if body.is_held { controls.released() } else { *controls };
    if (body.dash_ms > 0 || body.dashes_seen != controls.dashes) && dash(movement, controls, elapsed_ms, body) {
        return;
    }
    let grounded = body.support != Support::Air;
    if body.running != controls.run && (grounded || movement.air_control > 0.0) {
        // Running scales all of the motion, momentum included, so the distance covered scales exactly.
        let scale = if controls.run { movement.run } else { 1.0 / movement.run };
        body.velocity *= Vec3::new(scale, 1.0, scale);
        body.running = controls.run;
    }
    let mut grip = if grounded { 1.0 } else { movement.air_control };
    if body.stagger_ms > 0 {
        grip *= STAGGERED_GRIP;
        body.stagger_ms = body.stagger_ms.saturating_sub(elapsed_ms);
    }
    let stick = controls.stick();
    if grip > 0.0 && (stick != Vec2::ZERO || body.velocity.x != 0.0 || body.velocity.z != 0.0) {
        let pace = if body.running { movement.run } else { 1.0 };
        let (ahead, right) = controls.yaw.axes();
        let before = Vec2::new(body.velocity.dot(ahead), body.velocity.dot(right)) / pace;
        let wall = body.wall.map_or(Vec2::ZERO, |wall| Vec2::new(wall.dot(ahead.xz()), wall.dot(right.xz())));
        let after = accelerate(movement, stick, before, wall, grip * seconds) * pace;
        body.velocity = (ahead * after.x + right * after.y).with_y(body.velocity.y);
    }
    jump(movement, controls, seconds, body);
}

/// Returns whether a dash has the body in this step.
fn dash(movement: &Movement, controls: &Controls, elapsed_ms: u16, body: &mut Body) -> bool {
    let is_pressed = std::mem::replace(&mut body.dashes_seen, controls.dashes) != controls.dashes;
    let Some(dash) = movement.dash else {
        body.dash_ms = 0;
        return false;
    };
    let cooldown_ms = (dash.cooldown * 1000.0) as u16;
    let was_dashing = body.dash_ms > cooldown_ms;
    body.dash_ms = body.dash_ms.saturating_sub(elapsed_ms);
    if is_pressed && body.dash_ms == 0 && body.stagger_ms == 0 {
        let ((ahead, right), stick) = (controls.yaw.axes(), controls.stick());
        body.velocity = (ahead * stick.x + right * stick.y).normalize_or(ahead) * dash.speed;
        body.dash_ms = cooldown_ms.saturating_add((dash.seconds * 1000.0) as u16);
    }
    let is_dashing = body.dash_ms > cooldown_ms;
    if is_dashing {
        // It skims over a gap instead of arcing into it.
        body.velocity.y = 0.0;
    } else if was_dashing {
        let top = movement.speed.largest() * if body.running { movement.run } else { 1.0 };
        body.velocity = body.velocity.clamp_length_max(top);
    }
    is_dashing
}

/// Works on forward and rightward speed.
fn accelerate(movement: &Movement, stick: Vec2, before: Vec2, wall: Vec2, seconds: f32) -> Vec2 {
    let (top, power) = if stick.x >= 0.0 {
        (movement.speed.forward, movement.acceleration.forward)
    } else {
        (movement.speed.back, movement.acceleration.back)
    };
    let wanted = stick * Vec2::new(top, movement.speed.side);
    let push = stick.normalize_or_zero().abs() * Vec2::new(power, movement.acceleration.side) * seconds;

    // The speed that a wall has absorbed is lent back for the moment, or friction would mistake the slide for drift.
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

fn jump(movement: &Movement, controls: &Controls, seconds: f32, body: &mut Body) {
    let elapsed_ms = (seconds * 1000.0) as u8;
    let countdown = |refill: bool, left: u8| if refill { JUMP_FORGIVENESS_MS } else { left.saturating_sub(elapsed_ms) };
    let is_pressed = controls.jumps != body.jumps_seen;
    body.jump_wish_ms = countdown(is_pressed, body.jump_wish_ms);
    body.jump_grace_ms = countdown(body.support != Support::Air, body.jump_grace_ms);
    body.jumps_seen = controls.jumps;
    if body.support != Support::Air {
        body.air_jumps = 0;
    }
    let is_air_jump = is_pressed && body.jump_grace_ms == 0 && body.air_jumps < movement.air_jumps;
    if (is_air_jump || (body.jump_wish_ms > 0 && body.jump_grace_ms > 0)) && movement.jump > 0.0 {
        body.air_jumps += u8::from(is_air_jump);
        body.velocity.y = (2.0 * movement.gravity * movement.jump).sqrt();
        (body.support, body.jump_wish_ms, body.jump_grace_ms) = (Support::Air, 0, 0);
    }
}
