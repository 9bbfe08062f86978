//! The client core as JavaScript sees it.
//!
//! Internal to Holm. Times are in seconds and angles in radians. Whatever a frame needs crosses as plain numbers, so
//! that drawing makes no garbage.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use holm_client::{Client, Event, Figure, Play};
use holm_protocol::{ChatLine, FieldValue, KindData, Level, View, decode};
use holm_sim::{Angle, Controls, Stepper};
use wasm_bindgen::prelude::wasm_bindgen;

/// place, id, kind, x, y, z, yaw, head yaw, head pitch, gait, rate, drift
const ROW_LENGTH: usize = 12;

#[wasm_bindgen]
#[derive(Default)]
pub struct Core {
    client: Client,
    level: Option<Arc<Level>>,
    stepper: Stepper,
    rows: Vec<[f64; ROW_LENGTH]>,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn greet(&mut self, name: String, map: Option<String>, script: Option<String>) {
        self.client.greet(name, map, script);
    }

    /// Returns the height of each point of the terrain's grid.
    pub fn load(&mut self, level: &[u8]) -> Result<Vec<f32>, String> {
        let level = decode(level).and_then(|data| Level::new(&data)).map_err(|error| error.to_string())?;
        let heights = level.space.terrain().map(|terrain| terrain.heights().collect());
        self.level = Some(Arc::new(level));
        Ok(heights.unwrap_or_default())
    }

    /// Asks to be put into the map that was last loaded.
    pub fn enter(&mut self, now: f64) {
        if let Some(level) = &self.level {
            self.client.enter(now, Arc::clone(level));
        }
    }

    pub fn receive(&mut self, now: f64, frame: &[u8]) -> Result<(), String> {
        self.client.receive(now, frame).map_err(|error| error.to_string())
    }

    pub fn update(&mut self, now: f64) {
        self.client.update(now);
    }

    pub fn poll_frame(&mut self) -> Option<Vec<u8>> {
        self.client.poll_frame()
    }

    /// An event's type, then its parts.
    pub fn poll_event(&mut self) -> Option<Vec<String>> {
        Some(match self.client.poll_event()? {
            Event::Load(load) => vec!["load".into(), load.name, load.map, load.level_url, load.scene_url],
            Event::Placed { yaw } => vec!["placed".into(), yaw.0.to_string()],
            Event::Chat(ChatLine::Said { name, text }) => vec!["said".into(), name, text],
            Event::Chat(ChatLine::Joined { name }) => vec!["joined".into(), name],
            Event::Chat(ChatLine::Left { name }) => vec!["left".into(), name],
            Event::Chat(ChatLine::Notice { text }) => vec!["notice".into(), text],
            Event::Goodbye(reason) => vec!["goodbye".into(), format!("{reason:?}"), reason.to_string()],
        })
    }

    /// `forward` and `right` run from -1 to 1.
    pub fn steer(&mut self, forward: f32, right: f32, run: bool, yaw: f32, head_yaw: f32, head_pitch: f32) {
        let [forward, right] = [forward, right].map(|axis| (axis * f32::from(Controls::FULL)) as i8);
        let [head_yaw, head_pitch] = [head_yaw, head_pitch].map(|angle| (angle / TAU * 256.0) as i8);
        let controls = self.client.controls();
        *controls = Controls { forward, right, run, yaw: Angle::from_radians(yaw), head_yaw, head_pitch, ..*controls };
    }

    pub fn jump(&mut self) {
        let controls = self.client.controls();
        controls.jumps = controls.jumps.wrapping_add(1);
    }

    /// The camera's place is from the avatar.
    pub fn set_view(&mut self, distance: f32, camera_x: f32, camera_z: f32) {
        self.client.set_view(View { distance: distance as u16, camera: [camera_x as i8, camera_z as i8] });
    }

    pub fn say(&mut self, text: String) {
        self.client.say(text);
    }

    /// Writes a row for the player and one for each entity in view at [`Self::rows_address`]. Returns how many.
    pub fn draw(&mut self) -> usize {
        self.rows.clear();
        if let (Some(play), Some(level)) = (self.client.play_mut(), &self.level) {
            self.rows.push(row(-1.0, &play.me(), &level.kinds));
            play.draw(|place, figure| self.rows.push(row(place as f64, &figure, &level.kinds)));
        }
        self.rows.len()
    }

    pub fn rows_address(&self) -> usize {
        self.rows.as_ptr() as usize
    }

    pub fn name_at(&self, place: usize) -> Option<String> {
        Some(self.client.play()?.remote(place)?.identity.name.clone())
    }

    /// Each field as its index, its type and its value, with a colon after the first two.
    pub fn fields_of(&self, id: u32) -> Vec<String> {
        let remote = self.client.play().and_then(|play| play.remotes().find(|remote| remote.identity.id.0 == id));
        let fields = remote.into_iter().flat_map(|remote| remote.fields());
        fields
            .map(|field| match &field.value {
                FieldValue::Flag(flag) => format!("{}:flag:{flag}", field.index),
                FieldValue::Number(number) => format!("{}:number:{number}", field.index),
                FieldValue::Text(text) => format!("{}:text:{text}", field.index),
            })
            .collect()
    }

    /// How far a ball can move from a point along a vector, as a share of that vector.
    #[expect(clippy::too_many_arguments, reason = "an array would be garbage on every frame")]
    pub fn sweep(&mut self, x: f64, y: f64, z: f64, along_x: f32, along_y: f32, along_z: f32, radius: f32) -> f32 {
        let (direction, reach) = Vec3::new(along_x, along_y, along_z).normalize_and_length();
        let Some(level) = self.level.as_ref().filter(|_| reach > 0.0) else { return 1.0 };
        self.stepper.sweep_ball(&level.space, DVec3::new(x, y, z), direction, reach, radius) / reach
    }

    /// Round trip in seconds, snapshots, corrections.
    pub fn stats(&self) -> Vec<f64> {
        let stats = self.client.play().map(Play::stats).copied().unwrap_or_default();
        vec![stats.round_trip_seconds, stats.snapshots as f64, stats.corrections as f64]
    }
}

impl Core {
    /// What JavaScript reads straight from memory.
    pub fn rows(&self) -> &[f64] {
        self.rows.as_flattened()
    }
}

fn row(place: f64, figure: &Figure, kinds: &[KindData]) -> [f64; ROW_LENGTH] {
    let (gait, rate, drift) = figure.stride(&kinds[usize::from(figure.kind)]);
    let ([x, y, z], id, kind) = (figure.position.to_array(), figure.id.0.into(), figure.kind.into());
    let [yaw, head_yaw, head_pitch] = [figure.yaw, figure.head_yaw, figure.head_pitch].map(f64::from);
    [place, id, kind, x, y, z, yaw, head_yaw, head_pitch, f64::from(gait as u8), rate.into(), drift.into()]
}
