//! Draws what the player is about to meet at the predicted time, where all else is drawn in the past.
//!
//! The nearest light bodies, and for a driver the nearest vehicles, are simulated from their newest keys. So a kick shows at once,
//! and a rival alongside is where they really are. What a forecast gets wrong fades out when the next snapshot comes.

use glam::{DVec3, Vec3};
use holm_protocol::{EntityId, Key, KindData, Level, Pose, Stance, Tick};
use holm_sim::{Body, Controller, Controls, Drive, Filter, LightBody, Mode, Stepper, Support, WheelsState};

use crate::figure::{Figure, turn};
use crate::prediction::Prediction;
use crate::roster::{Remote, Roster};

/// At most this many light bodies are forecast, and as many vehicles.
const MOST_OF_EACH: usize = 8;
const FURTHEST_VEHICLE_METRES: f64 = 50.0;
/// On a stalled link, a forecast stops this long after the last snapshot.
const LONGEST_SECONDS: f32 = 0.6;
const ERROR_HALF_LIFE_TICKS: f32 = 4.0;
/// How long it takes to pass from the past to the forecast, or back.
const BLEND_TICKS: f32 = 30.0;

#[derive(Default)]
pub(crate) struct Forecasts {
    list: Vec<Forecast>,
    /// The snapshot that they start from, and the last tick that they have been simulated through.
    snapshot: Option<i64>,
    tick: i64,
    stepper: Stepper,
}

struct Forecast {
    id: EntityId,
    place: usize,
    warps: u8,
    body: Body,
    previous: DVec3,
    /// The drawn position and yaw, less the simulated ones.
    error: (Vec3, f32),
    /// From 0 for the past to 1 for the forecast. One that is no longer `is_wanted` is dropped at 0.
    weight: f32,
    is_wanted: bool,
}

/// What a forecast is made from. Times are in ticks since `first_tick`.
#[derive(Clone, Copy)]
pub(crate) struct Basis<'a> {
    pub(crate) level: &'a Level,
    pub(crate) roster: &'a Roster,
    pub(crate) prediction: &'a Prediction,
    pub(crate) carrier: Option<EntityId>,
    pub(crate) first_tick: Tick,
    pub(crate) snapshot: i64,
}

impl Forecasts {
    /// Brings the forecasts up to the predicted tick. `elapsed` is in ticks since the last call.
    pub(crate) fn update(&mut self, basis: Basis, elapsed: f64) {
        let end = basis.prediction.tick.min(basis.snapshot + i64::from(basis.level.ticks(LONGEST_SECONDS)));
        if let Some(before) = self.snapshot.replace(basis.snapshot).filter(|before| *before != basis.snapshot) {
            self.simulate(basis, end.min(before + i64::from(basis.level.ticks(LONGEST_SECONDS))));
            self.restart(basis, end);
        } else if self.list.is_empty() && self.tick < basis.snapshot {
            self.restart(basis, end);
        }
        self.simulate(basis, end);
        let kept = libm::exp2f(-elapsed as f32 / ERROR_HALF_LIFE_TICKS);
        for Forecast { error, weight, is_wanted, .. } in &mut self.list {
            *error = (error.0 * kept, error.1 * kept);
            *weight = (*weight + elapsed as f32 / if *is_wanted { BLEND_TICKS } else { -BLEND_TICKS }).clamp(0.0, 1.0);
        }
        self.list.retain(|forecast| forecast.is_wanted || forecast.weight > 0.0);
    }

    /// Moves a figure to its forecast, if it has one. `time` is the predicted clock.
    pub(crate) fn apply(&self, figure: &mut Figure, time: f64) {
        let Some(forecast) = self.list.iter().find(|forecast| forecast.id == figure.id) else { return };
        let (body, weight) = (&forecast.body, forecast.weight);
        let position = forecast.previous.lerp(body.position, (time - self.tick as f64).clamp(0.0, 1.0));
        figure.position = figure.position.lerp(position + forecast.error.0.as_dvec3(), weight.into());
        figure.velocity = figure.velocity.lerp(body.velocity, weight);
        if let Controller::Wheels(_) = body.controller {
            figure.yaw += turn(figure.yaw, body.yaw().radians() + forecast.error.1) * weight;
            let tilt = [body.orientation.pitch, body.orientation.roll].map(|angle| angle.radians());
            figure.tilt = figure.tilt.lerp(tilt.into(), weight);
        }
    }

    /// Chooses what to forecast, and simulates each from its newest key.
    fn restart(&mut self, basis: Basis, end: i64) {
        let (mut old, wanted) = (std::mem::take(&mut self.list), choose(basis));
        let mut places: Vec<usize> = wanted.iter().copied().chain(old.iter().map(|forecast| forecast.place)).collect();
        places.sort_unstable();
        places.dedup();
        for place in places {
            let Some((remote, key)) = basis.roster.keyed(place).filter(|(remote, key)| is_free(basis, remote, key))
            else {
                continue;
            };
            let body = start(basis, &basis.level.kinds[usize::from(remote.identity.kind)], &key);
            // Something at rest is in the same place at both times, so it needs no blending.
            let weight = f32::from(body.velocity == Vec3::ZERO);
            let (id, warps, previous, is_wanted) =
                (remote.identity.id, key.warps, body.position, wanted.contains(&place));
            self.list.push(Forecast { id, place, warps, body, previous, error: (Vec3::ZERO, 0.0), weight, is_wanted });
        }
        self.tick = basis.snapshot;
        self.simulate(basis, end);
        for new in &mut self.list {
            let Some(old) = old.extract_if(.., |old| old.id == new.id).next() else { continue };
            new.weight = old.weight;
            if old.warps == new.warps {
                new.error.0 = old.error.0 + (old.body.position - new.body.position).as_vec3();
                new.error.1 = old.error.1 + turn(new.body.yaw().radians(), old.body.yaw().radians());
            }
        }
    }

    fn simulate(&mut self, basis: Basis, end: i64) {
        let (level, seconds) = (basis.level, basis.level.tick_seconds());
        while self.tick < end {
            self.tick += 1;
            self.stepper.set_time(level.seconds_at(basis.first_tick.plus(self.tick as i32).0.into()));
            for forecast in &mut self.list {
                let Some((remote, key)) =
                    basis.roster.keyed(forecast.place).filter(|it| it.0.identity.id == forecast.id)
                else {
                    continue;
                };
                let (kind, body) = (&level.kinds[usize::from(remote.identity.kind)], &mut forecast.body);
                forecast.previous = body.position;
                let Some(light) = kind.light else {
                    self.stepper.set_filter(Filter { own: Some(forecast.id.collider()), ..Filter::default() });
                    self.stepper.step(&level.space, &kind.movement, &guess_controls(body, &key, kind), seconds, body);
                    continue;
                };
                let light = LightBody { radius: light.radius * remote.look().scale().min_element(), ..light };
                let pivot = level.pivot_of(remote.identity.kind, remote.look()).as_dvec3();
                let mut centre = body.position + pivot;
                let is_kicker = basis.carrier.is_none() || basis.prediction.movement.mode.is_vehicle();
                if let Some(own) = basis.prediction.body_at(self.tick).filter(|_| is_kicker) {
                    body.velocity =
                        light.kicked(centre, body.velocity, own, &basis.prediction.movement).unwrap_or(body.velocity);
                }
                // It may be afloat, or hung from a joint, so what lies still is left still.
                if body.velocity != Vec3::ZERO {
                    let is_held_up = !remote.look().ropes.is_empty()
                        || self.stepper.water_level(&level.space, centre, light.radius).is_some();
                    let light = LightBody { gravity: if is_held_up { 0.0 } else { light.gravity }, ..light };
                    self.stepper.set_filter(Filter { is_fixed_only: true, ..Filter::default() });
                    self.stepper.step_light_body(&level.space, &light, seconds, &mut centre, &mut body.velocity);
                    body.position = centre - pivot;
                }
            }
        }
    }
}

/// Whether an entity moves by itself, and is not the player's own carrier.
fn is_free(basis: Basis, remote: &Remote, key: &Key) -> bool {
    let (look, kind) = (remote.look(), &basis.level.kinds[usize::from(remote.identity.kind)]);
    let is_forecastable =
        if kind.light.is_some() { !look.is_passable } else { matches!(kind.movement.mode, Mode::Wheels(_)) };
    is_forecastable
        && key.stance != Stance::Aboard
        && look.course.is_none()
        && basis.carrier != Some(remote.identity.id)
}

/// Returns the places of the nearest light bodies, and for a driver those of the nearest vehicles.
fn choose(basis: Basis) -> Vec<usize> {
    let (own, tick) = (&basis.prediction.body, basis.first_tick.plus(basis.snapshot as i32));
    let mut nearest: [Vec<(u64, usize)>; 2] = Default::default();
    for &place in &basis.roster.forecastable {
        let Some((remote, key)) = basis.roster.keyed(place).filter(|(remote, key)| is_free(basis, remote, key)) else {
            continue;
        };
        let is_light = basis.level.kinds[usize::from(remote.identity.kind)].light.is_some();
        let distance = basis.level.body_at(&key, tick, 0.0).position.distance(own.position);
        if is_light || (matches!(own.controller, Controller::Wheels(_)) && distance < FURTHEST_VEHICLE_METRES) {
            nearest[usize::from(is_light)].push((distance.to_bits(), place));
        }
    }
    for list in &mut nearest {
        list.sort_unstable();
    }
    nearest.iter().flat_map(|list| list.iter().take(MOST_OF_EACH)).map(|(_, place)| *place).collect()
}

/// The body that a key gives at the newest snapshot.
fn start(basis: Basis, kind: &KindData, key: &Key) -> Body {
    let mut body = basis.level.body_at(key, basis.first_tick.plus(basis.snapshot as i32), kind.movement.gravity);
    body.support = if key.stance == Stance::Air { Support::Air } else { Support::Collider };
    if let Mode::Wheels(chassis) = kind.movement.mode {
        let [throttle, steering] = key.pose.drive.map(|value| f32::from(value) / Pose::FULL_DRIVE);
        let spin = -steering * chassis.turn * (body.velocity.length() / 5.0).min(1.0);
        body.controller =
            Controller::Wheels(WheelsState::estimate(body.orientation, Drive { throttle, steering }, spin));
    }
    body
}

/// A rival is taken to hold their controls as they were.
fn guess_controls(body: &Body, key: &Key, kind: &KindData) -> Controls {
    let Drive { steering, .. } = body.controller.drive();
    let throttle = WheelsState::stick_for(f32::from(key.pose.drive[0]) / Pose::FULL_DRIVE);
    let lift =
        if kind.movement.flies { (body.velocity.y / kind.movement.speed.forward * 2.5).clamp(-1.0, 1.0) } else { 0.0 };
    let [forward, right, lift] = [throttle, steering, lift].map(|axis| (axis * f32::from(Controls::FULL)) as i8);
    Controls { forward, right, lift, ..Controls::default() }
}
