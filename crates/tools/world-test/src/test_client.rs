//! A real client on a simulated link.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_client::{Client, Event, Figure};
use holm_engine::{Driver, Navigator, Stride, Walk};
use holm_protocol::{ActKind, EntityId, FieldValue, Hello, Malformed, Pointer};
use holm_script::Post;
use holm_server::Pipe;
use holm_sim::{Angle, Controls, Mode, Support, ballistics};
use holm_world::World;
use serde_json::json;

use crate::messages::Sight;
use crate::test_voice::TestVoice;

/// The height from which the server aims, as a share of the body's height.
const EYE_HEIGHT: f32 = 0.85;
/// A test points from this far above its player's head, where a camera might be.
const CAMERA_RISE_METRES: f32 = 0.5;

pub struct TestClient {
    pub client: Client,
    pub pipe: Pipe,
    /// The map that it is in, and the one that it was last told to load.
    pub map: String,
    loaded: String,
    /// How many maps it has come into.
    pub(crate) visits: u32,
    /// While this is set, what the client sends is held back from the server.
    pub(crate) is_held: bool,
    /// What the pointer is over.
    pub(crate) pointed: Option<DVec3>,
    pub(crate) voice: TestVoice,
    one_way: f64,
    /// Frames on their way, with when they arrive.
    up: VecDeque<(f64, Vec<u8>)>,
    down: VecDeque<(f64, Vec<u8>)>,
    /// The others as they were last drawn, with their places.
    figures: Vec<(usize, Figure)>,
    pitch: Angle,
    walk: Walk,
    driver: Driver,
    /// The visit, and the revision of its solids, for which paths were last found.
    mapped: (u32, u64),
}

impl TestClient {
    pub fn new(pipe: Pipe, hello: Hello, round_trip: f64) -> Self {
        let (mut client, map, loaded, up, down, figures, pitch, walk): (Client, _, _, _, _, _, _, _) =
            Default::default();
        client.greet(hello);
        Self {
            client,
            pipe,
            map,
            loaded,
            visits: 0,
            is_held: false,
            pointed: None,
            voice: TestVoice::default(),
            one_way: round_trip / 2.0,
            up,
            down,
            figures,
            pitch,
            walk,
            driver: Driver::default(),
            mapped: (0, 0),
        }
    }

    /// Connects again, as a page does when it is reloaded.
    pub(crate) fn reconnect(&mut self, pipe: Pipe, hello: Hello) {
        let voice = std::mem::take(&mut self.voice);
        *self =
            Self { visits: self.visits, map: self.map.clone(), voice, ..Self::new(pipe, hello, 2.0 * self.one_way) };
    }

    /// Does what a page does between two ticks, and returns what it was told.
    pub fn pump(&mut self, world: &World, now: f64) -> Result<Vec<Event>, Malformed> {
        self.down.extend(std::iter::from_fn(|| self.pipe.receive()).map(|frame| (now + self.one_way, frame)));
        while let Some((_, frame)) = self.down.pop_front_if(|(due, _)| *due <= now) {
            self.client.receive(now, &frame)?;
        }
        let events: Vec<Event> = std::iter::from_fn(|| self.client.poll_event()).collect();
        for event in &events {
            match event {
                Event::Load(load) => {
                    self.loaded.clone_from(&load.map);
                    let map = world.find_map(&load.map).map(|index| &world.maps[index]);
                    if let Some(map) = map {
                        self.client.enter(now, Arc::clone(&map.def.level));
                    }
                }
                Event::Placed { is_arrival: true, .. } => {
                    (self.map, self.visits) = (self.loaded.clone(), self.visits + 1)
                }
                _ => {}
            }
        }
        self.stream(world);
        self.voice.pump(&mut self.client, &events, now);
        self.client.update(now);
        self.figures.clear();
        if let Some(play) = self.client.play_mut() {
            play.draw(|place, figure| self.figures.push((place, figure)));
        }
        self.up.extend(std::iter::from_fn(|| self.client.poll_frame()).map(|frame| (now + self.one_way, frame)));
        while let Some((_, frame)) = self.up.pop_front_if(|(due, _)| *due <= now && !self.is_held) {
            self.pipe.send(frame);
        }
        Ok(events)
    }

    /// Loads and unloads the locations near the player, as a page does but with no delay.
    fn stream(&mut self, world: &World) -> Option<()> {
        let (play, def) = (self.client.play_mut()?, &world.maps[world.find_map(&self.map)?].def);
        let spot = play.me().position.xz();
        for (index, location) in def.locations.iter().enumerate() {
            let is_near = location.centre.distance(spot) < f64::from(location.radius + def.view_distance);
            if is_near != play.has_streamed(index) && !location.pieces.is_empty() {
                play.stream(index, if is_near { &location.pieces } else { &[] });
            }
        }
        Some(())
    }

    /// Aims the player's guns at a point that moves with the velocity `course`. Returns whether they can reach it.
    pub(crate) fn aim_at(&mut self, point: DVec3, course: Vec3) -> Option<bool> {
        let play = self.client.play()?;
        let ((carrier, kind), mut yaw) = (play.carrier()?, Angle(0));
        let (heading, guns) = (Angle::from_radians(carrier.yaw), kind.guns?);
        // The second round starts from the muzzles that the first has chosen.
        for _ in 0..2 {
            let Some((bearing, elevation, _)) =
                ballistics::solve(guns.speed, (point - play.volley(yaw, 0.0)?.0).as_vec3(), course)
            else {
                return Some(false);
            };
            (yaw, self.pitch) = (bearing.minus(heading), Angle::from_radians(elevation));
        }
        let (laid, elevation) = guns.clamp_aim(yaw, self.pitch.radians());
        (self.client.controls().yaw, self.client.controls().head_pitch) = (yaw, (self.pitch.0 >> 8) as i8);
        Some(laid.minus(yaw).radians().abs() < 1e-3 && elevation == self.pitch.radians())
    }

    pub(crate) fn steer(&mut self, forward: f32, right: f32, run: bool) {
        let [forward, right] = [forward, right].map(|axis| (axis * f32::from(Controls::FULL)) as i8);
        let controls = self.client.controls();
        *controls = Controls { forward, right, run, lift: 0, ..*controls };
    }

    /// Returns how far the player's vehicle is from the goal, or `None` if they are not driving one.
    pub(crate) fn drive(&mut self, goal: DVec3) -> Option<f64> {
        let play = self.client.play().filter(|play| matches!(play.movement().mode, Mode::Wheels(_)))?;
        let Controls { forward, right, lift, .. } =
            self.driver.steer((play.body(), play.movement()), goal, None, play.level().tick_seconds());
        let way = goal - play.body().position;
        let distance = if play.movement().flies { way.length() } else { way.xz().length() };
        let controls = self.client.controls();
        *controls = Controls { forward, right, lift, ..*controls };
        Some(distance)
    }

    pub(crate) fn stop_walking(&mut self) {
        self.walk = Walk::default();
    }

    /// Steers towards the goal for one tick. Once the player can get no nearer, it returns whether they have arrived.
    pub(crate) fn stride(&mut self, navigator: &mut Navigator, goal: DVec3, run: bool, within: f64) -> Option<bool> {
        let play = self.client.play()?;
        let (body, movement, level) = (*play.body(), *play.movement(), Arc::clone(play.level()));
        if play.ride().is_some() {
            return Some(false);
        } else if goal.xz().distance(body.position.xz()) <= within
            && (goal.y - body.position.y).abs() <= within.max(if level.space.is_side_view() { 0.75 } else { 2.0 })
        {
            return Some(true);
        } else if body.is_held {
            return None;
        }
        let mapped = (self.visits, play.solids_revision());
        if std::mem::replace(&mut self.mapped, mapped) != mapped && level.has_solids {
            navigator.forget();
        }
        navigator.begin_tick();
        match self.walk.stride(Some((navigator, &level.space)), (&body, &movement), goal, level.tick_seconds()) {
            Stride::Towards { corner, throttle } => {
                self.look_at(corner.with_y(body.position.y + f64::from(movement.height * EYE_HEIGHT)));
                self.steer(throttle, 0.0, run);
            }
            Stride::Hop => self.client.controls().jumps = self.client.controls().jumps.wrapping_add(1),
            Stride::Wait => self.steer(0.0, 0.0, false),
            // The player is in the air, as after a bounce pad. There may be a path from where they land.
            Stride::Done { has_arrived: false } if body.support == Support::Air => {
                self.stop_walking();
                self.steer(0.0, 0.0, false);
            }
            Stride::Done { has_arrived } => return Some(has_arrived),
        }
        None
    }

    pub(crate) fn look_at(&mut self, point: DVec3) {
        let Some(play) = self.client.play() else { return };
        let carrier_yaw = Angle::from_radians(play.carrier().map_or(0.0, |(carrier, _)| carrier.yaw));
        let way = (point - play.me().position).as_vec3() - Vec3::Y * play.movement().height * EYE_HEIGHT;
        self.pitch = Angle::facing(way.y, way.xz().length());
        self.client.controls().yaw = Angle::facing(way.x, way.z).minus(carrier_yaw);
    }

    pub(crate) fn act(&mut self, kind: ActKind) {
        self.client.pointer = self.client.play().zip(self.pointed).and_then(|(play, point)| {
            let from = play.me().position + DVec3::Y * f64::from(play.movement().height + CAMERA_RISE_METRES);
            Some(Pointer { from, direction: (point - from).as_vec3().try_normalize()? })
        });
        let yaw = self.client.controls().yaw;
        self.client.act(kind, yaw, self.pitch);
    }

    pub(crate) fn offered(&self) -> Option<EntityId> {
        let play = self.client.play()?;
        let offers = self.figures.iter().filter_map(|(place, figure)| Some((play.offer(*place, figure)?, figure.id)));
        offers.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    /// Lists the entities in view, the nearest first.
    pub(crate) fn list(&self, kind: Option<u16>) -> Vec<Sight> {
        let own = self.client.play().map(|play| play.me().position).unwrap_or_default();
        let mut figures: Vec<_> =
            self.figures.iter().filter(|(_, it)| kind.is_none_or(|kind| kind == it.kind)).collect();
        figures.sort_by_key(|(_, figure)| figure.position.distance(own).to_bits());
        figures.into_iter().filter_map(|(_, figure)| self.sight(Some(figure.id))).collect()
    }

    /// Returns how this client sees an entity, or its own avatar if there is no id.
    pub(crate) fn sight(&self, id: Option<EntityId>) -> Option<Sight> {
        let play = self.client.play()?;
        let (remote, figure) = match id {
            Some(id) => self
                .figures
                .iter()
                .find(|(_, it)| it.id == id)
                .and_then(|(place, it)| Some((play.remote(*place)?, *it)))?,
            None => (play.own_remote()?, play.me()),
        };
        let fields = remote.fields().map(|field| match &field.value {
            FieldValue::Flag(flag) => (field.index, json!(flag)),
            FieldValue::Number(number) => (field.index, json!(number)),
            FieldValue::Text(text) => (field.index, json!(text)),
        });
        let look = remote.appearance.as_deref().cloned().unwrap_or_default();
        Some(Sight {
            id: figure.id.0,
            kind: figure.kind,
            name: remote.identity.name.clone(),
            position: figure.position,
            height: play.level().kinds[usize::from(figure.kind)].movement.height,
            velocity: figure.velocity,
            carrier: figure.carrier.map(|carrier| carrier.0),
            post: play.station().filter(|_| id.is_none()).map(|(data, station)| Post::of(data.role(station))),
            yaw: figure.yaw.to_degrees(),
            fields: fields.collect(),
            tint: look.tint,
            corrections: play.stats().corrections,
            hidden: look.is_hidden,
            health: look.health.map(|health| health.left),
            label: look.label,
            prompt: look.prompt,
            clip: look.performance.map(|performance| performance.clip),
            items: look.worn.iter().map(|worn| worn.item).collect(),
        })
    }
}
