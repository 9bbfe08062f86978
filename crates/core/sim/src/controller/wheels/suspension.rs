//! The ground under a vehicle's four wheels, and the springs that hold it up and tilt it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Surroundings, WheelsInput, WheelsState};
use crate::{Body, ColliderId, Support, Surface};

/// A wheel rolls over whatever is at most this much higher than its travel.
const KERB_METRES: f32 = 0.2;
const DAMPING_RATIO: f32 = 0.55;
/// The stiffest spring that a substep can integrate, in radians a second.
const HIGHEST_FREQUENCY: f32 = 30.0;
const STEEPEST_SLOPE: f32 = 1.3;
const TOP_FALL_SPEED: f32 = 60.0;
/// How fast it levels itself in the air, per second.
const LEVELLING_RATE: f32 = 3.0;
/// A vehicle that flies climbs at this share of its top speed, and leans this much.
const CLIMB_SHARE: f32 = 0.4;
const LEAN: f32 = 0.25;
const REST: f32 = 0.004;

pub(super) struct Wheels {
    wheels: [Wheel; 4],
    pub(super) is_grounded: bool,
    /// These two are of the ground under the last wheel that is on something special.
    pub(super) surface: Surface,
    pub(super) ground_velocity: Vec3,
}

#[derive(Clone, Copy)]
struct Wheel {
    /// Its X and Z in the vehicle's own space.
    place: Vec2,
    /// How far the ground is above where the wheel rests.
    compression: f32,
    /// How fast the ground under it rises.
    rise: f32,
}

impl Surroundings<'_> {
    pub(super) fn step_height(&self) -> f32 {
        self.chassis.suspension + KERB_METRES
    }

    /// The height and the gradient of the terrain, or of the highest gentle face that is no higher than `highest`.
    fn ground(&self, spot: Vec2, highest: f32) -> (f32, Vec2, Option<ColliderId>) {
        let mut best = self.space.terrain().map_or((f32::NEG_INFINITY, Vec2::ZERO, None), |terrain| {
            let point = terrain.at(self.origin.xz() + spot.as_dvec2());
            (((f64::from(point.height) - self.origin.y) as f32).min(highest), point.gradient, None)
        });
        for face in &self.nearby.faces {
            if let Some((height, gradient)) = face.ground_at(spot, self.movement.max_gradient)
                && height <= highest
                && height > best.0
            {
                best = (height, gradient, Some(face.collider));
            }
        }
        best
    }
}

impl Wheels {
    pub(super) fn probe(around: &Surroundings, state: &WheelsState, body: &Body) -> Self {
        let (movement, centre) = (around.movement, (body.position - around.origin).as_vec3());
        let half = Vec2::new(movement.radius, movement.half_length()) * 0.75;
        let reach = around.step_height() + (body.velocity.length() * movement.max_gradient) * around.seconds;
        let (mut is_grounded, mut surface, mut ground_velocity) = (false, Surface::PLAIN, Vec3::ZERO);
        let wheels = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, z)| {
            let place = half * Vec2::new(x, z);
            let at = centre + body.yaw().turn(Vec3::new(place.x, state.slope.dot(place), place.y));
            let (height, gradient, id) = around.ground(at.xz(), at.y + reach);
            let mut rise = gradient.clamp_length_max(movement.max_gradient).dot(body.velocity.xz());
            if height - at.y > -around.chassis.suspension / 2.0 {
                is_grounded = true;
                let collider = id.and_then(|id| around.space.collider(id));
                if let Some(collider) =
                    collider.filter(|it| it.surface.is_some() || it.is_moving(around.nearby.seconds))
                {
                    surface = collider.surface.as_deref().copied().unwrap_or(surface);
                    ground_velocity = collider.velocity_at(around.nearby.seconds, around.seconds, body.position);
                    rise += ground_velocity.y;
                }
            }
            Wheel { place, compression: height - at.y, rise }
        });
        Self { wheels, is_grounded, surface, ground_velocity }
    }

    pub(super) fn spring(&self, around: &Surroundings, state: &mut WheelsState, body: &mut Body) {
        let Surroundings { movement, chassis, seconds, .. } = *around;
        let sag = chassis.suspension / 2.0;
        let frequency = (movement.gravity / sag).sqrt().min(HIGHEST_FREQUENCY);
        let (mut lift, mut torque) = (-movement.gravity, Vec2::ZERO);
        for wheel in self.wheels.iter().filter(|wheel| wheel.compression > -sag) {
            let spring = movement.gravity + frequency * frequency * wheel.compression.min(sag);
            let force = (spring + 2.0 * DAMPING_RATIO * frequency * wheel.closing(state, body)).max(0.0) / 4.0;
            (lift, torque) = (lift + force, torque + force / wheel.place);
        }
        body.velocity.y = (body.velocity.y + lift * seconds).max(-TOP_FALL_SPEED);
        state.slope_rate += torque * seconds;
        if self.is_grounded {
            self.stop_at(sag, state, body);
        } else {
            let along_flight =
                Vec2::Y * (body.velocity.y / body.velocity.xz().length().max(8.0) / 2.0).clamp(-0.4, 0.4);
            state.slope_rate += ((along_flight - state.slope) * LEVELLING_RATE - state.slope_rate) * 10.0 * seconds;
        }
        body.support = if self.is_grounded { Support::Collider } else { Support::Air };
        if self.surface.bounce > 0.0 {
            body.velocity.y = body.velocity.y.max(self.surface.bounce_speed(movement.gravity));
        }
        state.is_restless = self.ground_velocity != Vec3::ZERO
            || !self.is_grounded
            || body.velocity.abs().max_element().max(state.slope_rate.abs().max_element()) > REST;
        if !state.is_restless {
            (body.velocity.y, state.slope_rate) = (0.0, Vec2::ZERO);
        }
        state.slope = (state.slope + state.slope_rate * seconds).clamp_length_max(STEEPEST_SLOPE);
    }

    /// A vehicle that flies has no springs. It lands when it is held, as it is when nobody is aboard.
    pub(super) fn hover(&self, around: &Surroundings, input: &WheelsInput, state: &mut WheelsState, body: &mut Body) {
        let Surroundings { movement, seconds, .. } = *around;
        let wanted = movement.speed.forward * CLIMB_SHARE * if input.is_held { -0.5 } else { input.lift };
        let most = movement.acceleration.forward * seconds;
        body.velocity.y += (wanted - body.velocity.y).clamp(-most, most);
        let heights = self.wheels.iter().map(|wheel| wheel.compression + state.slope.dot(wheel.place));
        let depth = heights.fold(f32::MIN, f32::max);
        let has_landed = body.velocity.y * seconds <= depth.min(0.0);
        if has_landed || depth > 0.0 {
            (body.position.y, body.velocity.y) = (body.position.y + f64::from(depth), body.velocity.y.max(0.0));
        }
        let lean = if has_landed { Vec2::ZERO } else { Vec2::new(state.steering, -state.throttle) * LEAN };
        state.slope = state.slope.move_towards(lean, seconds);
        state.is_restless = state.slope != Vec2::ZERO || self.ground_velocity != Vec3::ZERO;
        body.support = if has_landed { Support::Collider } else { Support::Aloft };
    }

    /// Keeps each wheel within its travel, by lifting and tilting the vehicle, and takes away the speed that drove it beyond.
    fn stop_at(&self, travel: f32, state: &mut WheelsState, body: &mut Body) {
        let (mut raised, mut tilted) = (0.0, Vec2::ZERO);
        for wheel in self.wheels.iter().chain(self.wheels.iter().rev()) {
            // A push at a corner goes equally to the height and to the two slopes.
            let excess = (wheel.compression - travel - raised - tilted.dot(wheel.place)) / 3.0;
            if excess > 0.0 {
                (raised, tilted) = (raised + excess, tilted + excess / wheel.place);
                let closing = wheel.closing(state, body).max(0.0) / 3.0;
                body.velocity.y += closing;
                state.slope_rate += closing / wheel.place;
            }
        }
        body.position.y += f64::from(raised);
        state.slope += tilted;
    }
}

impl Wheel {
    /// How fast the ground and the wheel's corner of the vehicle are coming together.
    fn closing(&self, state: &WheelsState, body: &Body) -> f32 {
        self.rise - body.velocity.y - state.slope_rate.dot(self.place)
    }
}
