//! The player's own avatar, simulated ahead of the server and corrected when the server disagrees.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};
use holm_protocol::{AvatarReset, EntityId, Level, OwnState, Tick};
use holm_sim::{Body, Controller, Controls, Filter, Movement, Stepper};

use crate::figure::turn;
use crate::roster::Roster;

/// The most ticks that are remembered, and so the most that one call simulates.
const MOST_TICKS: usize = 256;
const ERROR_HALF_LIFE_SECONDS: f32 = 0.08;
/// A larger correction is shown at once, since a glide would pass through walls.
const SNAP_METRES: f32 = 3.0;

/// What the avatar moves among.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) level: &'a Level,
    pub(crate) roster: &'a Roster,
}

pub(crate) struct Prediction {
    id: EntityId,
    kind: u16,
    /// What the player is aboard.
    carrier: Option<EntityId>,
    /// The server's number for tick zero.
    first_tick: Tick,
    pub(crate) movement: Movement,
    /// The controls that the server was last sent.
    pub(crate) held: Controls,
    pub(crate) body: Body,
    /// The last tick that `body` has been simulated through.
    pub(crate) tick: i64,
    previous_position: DVec3,
    /// A vehicle's drawn yaw minus its simulated yaw. The difference fades over time.
    heading_error: f32,
    /// The controls of each tick up to `tick`, and the body after it.
    history: VecDeque<(Controls, Body)>,
    /// The drawn position minus the simulated position. The difference fades over time.
    error: Vec3,
    stepper: Stepper,
}

impl Prediction {
    pub(crate) fn new(tick: i64, place: &AvatarReset) -> Self {
        Self {
            id: place.id,
            kind: place.kind,
            carrier: place.ride.map(|ride| ride.carrier),
            first_tick: place.tick.plus((tick as i32).wrapping_neg()),
            movement: place.movement,
            held: place.controls,
            body: place.body,
            tick,
            previous_position: place.body.position,
            history: VecDeque::from([(place.controls, place.body)]),
            error: Vec3::ZERO,
            heading_error: 0.0,
            stepper: Stepper::default(),
        }
    }

    /// Simulates up to `tick`. Only that last tick gets `controls`: the server could not be told in time for earlier ones.
    pub(crate) fn advance(&mut self, around: Surroundings, tick: i64, controls: Controls) {
        if tick - self.tick > MOST_TICKS as i64 {
            // After a long sleep, waiting for the server's next correction is quicker than simulating every missed tick.
            self.history.clear();
            self.tick = tick - 1;
        }
        while self.tick < tick {
            self.tick += 1;
            if self.tick == tick {
                self.held = controls;
            }
            if self.history.len() == MOST_TICKS {
                self.history.pop_front();
            }
            self.step(around, self.tick, self.held);
            self.history.push_back((self.held, self.body));
        }
    }

    /// Counts the present body as that of an earlier tick. The server's next state corrects it.
    pub(crate) fn rewind(&mut self, tick: i64) {
        self.history.clear();
        self.tick = tick;
    }

    /// The body as it was predicted after a recent tick.
    pub(crate) fn body_at(&self, tick: i64) -> Option<&Body> {
        let index = self.history.len().checked_sub(usize::try_from(self.tick - tick).ok()? + 1)?;
        Some(&self.history[index].1)
    }

    /// Takes the server's state after `tick`. Returns how far the avatar had to be moved, if the prediction was wrong.
    /// If the surroundings `have_changed`, the ticks since are simulated again even though that state was predicted.
    pub(crate) fn reconcile(
        &mut self,
        around: Surroundings,
        tick: i64,
        own: &OwnState,
        have_changed: bool,
    ) -> Option<f32> {
        let ticks_ahead = (self.tick - tick).clamp(0, MOST_TICKS as i64) as usize;
        let predicted = self.history.len().checked_sub(ticks_ahead + 1).map(|index| self.history[index].1);
        self.history.drain(..self.history.len().saturating_sub(ticks_ahead));
        if predicted == Some(own.body) && own.movement.is_none() && !have_changed {
            return None;
        }

        let (shown, heading) = (self.body.position, self.heading());
        while self.history.len() < ticks_ahead {
            self.history.push_front(self.history.front().copied().unwrap_or((self.held, own.body)));
        }
        self.movement = own.movement.unwrap_or(self.movement);
        (self.body, self.previous_position, self.tick) = (own.body, own.body.position, self.tick.max(tick));
        for index in 0..self.history.len() {
            self.step(around, tick + 1 + index as i64, self.history[index].0);
            self.history[index].1 = self.body;
        }

        self.heading_error += turn(self.heading(), heading);
        let miss = (shown - self.body.position).as_vec3();
        self.error = Some(self.error + miss).filter(|error| error.length() < SNAP_METRES).unwrap_or_default();
        // An avatar is drawn facing as its controls do, so a difference in orientation alone is not a correction.
        let predicted = predicted.map(|body| Body { orientation: own.body.orientation, ..body });
        (predicted != Some(own.body) || miss != Vec3::ZERO).then(|| miss.length())
    }

    pub(crate) fn fade_error(&mut self, seconds: f32) {
        self.heading_error *=
            if self.heading_error.abs() > 1e-5 { libm::exp2f(-seconds / ERROR_HALF_LIFE_SECONDS) } else { 0.0 };
        if self.error != Vec3::ZERO {
            self.error *= libm::exp2f(-seconds / ERROR_HALF_LIFE_SECONDS);
            self.error = if self.error.length() < 1e-4 { Vec3::ZERO } else { self.error };
        }
    }

    /// Returns where to draw the body when the predicted clock reads `time`.
    pub(crate) fn shown_at(&self, time: f64) -> DVec3 {
        let share = (time - self.tick as f64).clamp(0.0, 1.0);
        self.body.position + (self.previous_position - self.body.position) * (1.0 - share) + self.error.as_dvec3()
    }

    /// Which way to draw a vehicle when the predicted clock reads `time`.
    pub(crate) fn heading_at(&self, time: f64, tick_seconds: f32) -> f32 {
        let spin = self.body.controller.yaw_rate();
        self.heading() + self.heading_error
            - spin * tick_seconds * (1.0 - (time - self.tick as f64).clamp(0.0, 1.0) as f32)
    }

    fn heading(&self) -> f32 {
        self.body.yaw().radians()
    }

    fn step(&mut self, Surroundings { level, roster }: Surroundings, tick: i64, controls: Controls) {
        let tick = self.first_tick.plus(tick as i32);
        self.stepper.set_time(level.seconds_at(tick.0.into()));
        if level.players_collide && matches!(self.body.controller, Controller::Walk(_)) {
            let own = (self.id, &self.body, &self.movement);
            level.find_neighbours(own, tick, roster.keys_of(self.kind), self.stepper.neighbours());
        }
        if let (Controller::Wheels(_), Some(id)) = (self.body.controller, self.carrier)
            && roster.vehicles(level).any(|(other, ..)| other == id)
        {
            level.bump_by_keys((id, &mut self.body, &self.movement), tick, roster.vehicles(level));
        }
        self.stepper.set_filter(Filter { own: self.carrier.map(EntityId::collider), ..Filter::default() });
        self.previous_position = self.body.position;
        self.stepper.step(&level.space, &self.movement, &controls, level.tick_seconds(), &mut self.body);
    }
}
