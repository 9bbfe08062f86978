//! How a bot plays.

use glam::{DVec2, Vec2, Vec3Swizzles};
use holm_client::{Client, Play};
use holm_protocol::{ClientMessage, LevelData};
use holm_sim::{Angle, Controls};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const TURN_SECONDS: std::ops::Range<f64> = 1.0..3.0;
const JUMP_SECONDS: std::ops::Range<f64> = 1.0..5.0;
const CHAT_SECONDS: std::ops::Range<f64> = 0.0..40.0;
/// This is further than a bot walks between two heartbeats.
const EDGE_METRES: f64 = 1.0;
/// One restless bot in this many keeps pushing against a wall.
const LEANERS: u64 = 10;

#[derive(Clone, Copy)]
pub(crate) struct Profile {
    /// The side of the square that the bot stays in, in metres.
    pub(crate) area: f64,
    /// That square's centre. Without one, it is wherever the bot arrives.
    pub(crate) centre: Option<DVec2>,
    /// A restless bot also steers on every tick, jumps and chats.
    pub(crate) is_restless: bool,
    /// Whether the bot also holds the stick to one side, which turns a ship or a vehicle.
    pub(crate) steers: bool,
}

/// Walks on, turns every one to three seconds, and bounces off the edges of its area.
pub(crate) struct Behaviour {
    profile: Profile,
    random: Pcg32,
    heading: Vec2,
    leans: bool,
    wall: Option<DVec2>,
    has_just_steered: bool,
    next_turn: f64,
    next_jump: f64,
    next_chat: f64,
}

impl Behaviour {
    pub(crate) fn new(profile: Profile, number: u64, now: f64) -> Self {
        let mut random = Pcg32::seed_from_u64(number);
        let (next_jump, next_chat) = (now + random.random_range(JUMP_SECONDS), now + random.random_range(CHAT_SECONDS));
        let leans = profile.is_restless && number % LEANERS == LEANERS - 1;
        Self {
            profile,
            random,
            heading: Vec2::Y,
            leans,
            wall: None,
            has_just_steered: false,
            next_turn: now,
            next_jump,
            next_chat,
        }
    }

    pub(crate) fn steer(&mut self, client: &mut Client, level: &LevelData, now: f64) {
        let Some(spot) = client.play().map(|play| play.body().position.xz()) else { return };
        let before = self.heading;
        if now >= self.next_turn {
            self.heading = Vec2::from_angle(self.random.random::<f32>() * std::f32::consts::TAU);
            self.next_turn = now + self.random.random_range(TURN_SECONDS);
        }
        let offset = (spot - *self.profile.centre.get_or_insert(spot)).as_vec2();
        // The bot turns just short of the edge, where the map's own wall would stop it.
        let is_outside = offset.abs().cmpgt(Vec2::splat(self.profile.area as f32 / 2.0 - 0.2));
        self.heading = Vec2::select(is_outside, self.heading.copysign(-offset), self.heading);
        if self.profile.is_restless {
            self.fidget(client, level, spot, now);
        }
        let controls = client.controls();
        self.has_just_steered = self.heading != before || controls.forward == 0;
        if self.has_just_steered {
            controls.right = if self.profile.steers { (64.0 + 63.0 * self.heading.x) as i8 } else { 0 };
            (controls.forward, controls.yaw) = (Controls::FULL, Angle::facing(self.heading.x, self.heading.y));
        }
    }

    /// Returns when the bot must next be steered and updated. One that is only walking on can catch up several ticks at a time.
    pub(crate) fn next_due(&self, play: &Play, now: f64) -> f64 {
        let next_tick = now + play.seconds_to_next_tick();
        let offset = self.profile.centre.map(|centre| (play.body().position.xz() - centre).abs().max_element());
        let is_near_edge = offset.is_none_or(|offset| offset > self.profile.area / 2.0 - EDGE_METRES);
        if self.profile.is_restless || is_near_edge || self.has_just_steered {
            return next_tick;
        }
        (now + play.seconds_to_next_heartbeat()).min(self.next_turn).max(next_tick)
    }

    fn fidget(&mut self, client: &mut Client, level: &LevelData, spot: DVec2, now: f64) {
        if self.leans && self.wall.is_none() {
            let walls = level
                .colliders
                .iter()
                .filter(|collider| collider.mesh.is_none())
                .map(|wall| wall.placement.position.xz());
            self.wall = walls.min_by(|a, b| a.distance_squared(spot).total_cmp(&b.distance_squared(spot)));
        }
        let course = self.wall.map_or(self.heading, |wall| (wall - spot).as_vec2().normalize_or(Vec2::Y));
        self.heading = Vec2::from_angle(self.random.random_range(-0.12..0.12)).rotate(course);
        if now >= self.next_jump {
            client.controls().jumps = client.controls().jumps.wrapping_add(1);
            self.next_jump = now + self.random.random_range(JUMP_SECONDS);
        }
        if now >= self.next_chat {
            client.send(&ClientMessage::Chat(format!("Is anyone else near {:.0}, {:.0}? Come over!", spot.x, spot.y)));
            self.next_chat = now + self.random.random_range(CHAT_SECONDS);
        }
    }
}
