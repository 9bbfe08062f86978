//! The client core as JavaScript sees it.
//!
//! Internal to Holm. Times are in seconds and angles in radians. Whatever a frame needs crosses as plain numbers, so
//! that drawing makes no garbage. The rest crosses as JSON, whose types are generated in `web/src/generated`.

mod actions;
mod events;
mod looks;
mod pointing;
mod riding;
mod rows;
mod typescript;

use std::sync::Arc;

use glam::{DVec3, Vec3};
use holm_client::{Client, Figure, Play};
use holm_protocol::{EntityId, Hello, Level, Piece, decode};
use holm_sim::{Layer, Placement, Stepper};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::events::{CoreEvent, Stats};
use crate::rows::{ROW_LENGTH, row};
pub use crate::typescript::in_typescript;

const MOST_SHOWN_TRIANGLES: usize = 60_000;

#[wasm_bindgen]
#[derive(Default)]
pub struct Core {
    client: Client,
    /// The level that was last loaded, which the player may not be in yet.
    level: Option<Arc<Level>>,
    stepper: Stepper,
    rows: Vec<[f64; ROW_LENGTH]>,
    figures: Vec<(usize, Figure)>,
    platforms: Vec<[f64; 7]>,
    volley: [f64; 7],
    /// The distance, place and id of the nearest entity that the player could interact with.
    offered: Option<(f32, usize, EntityId)>,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[expect(clippy::too_many_arguments, reason = "reading them from JSON would add a parser to every page")]
    pub fn greet(
        &mut self,
        name: String,
        script: Option<String>,
        token: Option<String>,
        avatar: Option<String>,
        map: Option<String>,
        party: Option<String>,
        tab: u32,
        is_passing: bool,
        is_resuming: bool,
        has_datagrams: bool,
    ) {
        let hello = Hello { script, name, map, party, token, is_passing, avatar, tab, is_resuming, ..Hello::default() };
        if has_datagrams { self.client.greet_with_datagrams(hello) } else { self.client.greet(hello) }
    }

    /// Returns the height of each point of the terrain's grid.
    pub fn load(&mut self, level: &[u8]) -> Result<Vec<f32>, String> {
        let level = decode(level).and_then(|data| Level::new(&data)).map_err(|error| error.to_string())?;
        let heights = level.space.terrain().map(|terrain| terrain.heights().collect());
        self.level = Some(Arc::new(level));
        Ok(heights.unwrap_or_default())
    }

    /// Loads a location's colliders. With no bytes, it frees the location.
    pub fn stream(&mut self, location: usize, bytes: &[u8]) -> Result<(), String> {
        let pieces: Vec<Piece> =
            if bytes.is_empty() { Vec::new() } else { decode(bytes).map_err(|error| error.to_string())? };
        if let Some(play) = self.client.play_mut() {
            play.stream(location, &pieces);
        }
        Ok(())
    }

    /// Loads one of the collision meshes that the level lacks. With no bytes, it frees the mesh.
    pub fn supply_mesh(&mut self, index: u32, bytes: &[u8]) -> Result<(), String> {
        let mesh = if bytes.is_empty() { Ok(Default::default()) } else { decode(bytes) };
        let supplied =
            mesh.and_then(|mesh| self.client.play_mut().map_or(Ok(()), |play| play.supply_mesh(index, &mesh)));
        supplied.map_err(|error| error.to_string())
    }

    /// Returns the time on the map's clock.
    pub fn seconds(&self) -> f64 {
        self.client.play().map_or(0.0, |play| play.level().seconds_at(play.me().tick))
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

    pub fn receive_datagram(&mut self, now: f64, datagram: &[u8]) -> Result<(), String> {
        self.client.receive_datagram(now, datagram).map_err(|error| error.to_string())
    }

    pub fn poll_datagram(&mut self, now: f64) -> Option<Vec<u8>> {
        self.client.poll_datagram(now)
    }

    pub fn update(&mut self, now: f64) {
        self.client.update(now);
    }

    pub fn poll_frame(&mut self) -> Option<Vec<u8>> {
        self.client.poll_frame()
    }

    /// Returns a `CoreEvent`.
    pub fn poll_event(&mut self) -> Option<String> {
        Some(to_json(&CoreEvent::from(self.client.poll_event()?)))
    }

    /// Writes a row for the player and one for each entity in view at [`Self::rows_address`]. Returns how many.
    pub fn draw(&mut self) -> usize {
        self.rows.clear();
        self.platforms.clear();
        self.offered = None;
        let Some(play) = self.client.play_mut() else { return 0 };
        self.figures.clear();
        play.draw(|place, figure| self.figures.push((place, figure)));
        let (me, level) = (play.me(), play.level());
        self.rows.push(row(-1.0, &me, &level.kinds, play.own_remote()));
        for (place, figure) in &self.figures {
            self.rows.push(row(*place as f64, figure, &level.kinds, play.remote(*place)));
            if let Some(metres) =
                play.offer(*place, figure).filter(|it| self.offered.is_none_or(|(least, ..)| *it < least))
            {
                self.offered = Some((metres, *place, figure.id));
            }
        }
        let seconds = level.seconds_at(me.tick);
        self.stepper.set_time(seconds);
        self.platforms.extend(level.platforms.iter().map(|platform| {
            let Placement { position, rotation, .. } = platform.placement_at(seconds);
            let [x, y, z, w] = rotation.to_array().map(f64::from);
            [position.x, position.y, position.z, x, y, z, w]
        }));
        self.rows.len()
    }

    pub fn rows_address(&self) -> usize {
        self.rows.as_ptr() as usize
    }

    /// Once the player is in a map, `draw` also writes each of its platforms' position and quaternion here.
    pub fn platforms_address(&self) -> usize {
        self.platforms.as_ptr() as usize
    }

    /// The place of what the player could interact with, as of the last `draw`, or -1.
    pub fn offered_place(&self) -> i32 {
        self.offered.map_or(-1, |(_, place, _)| place as i32)
    }

    /// The corners of the colliders' triangles about a point, relative to it.
    pub fn colliders(&mut self, x: f64, y: f64, z: f64, reach: f32) -> Vec<f32> {
        let Some(play) = self.client.play() else { return Vec::new() };
        let triangles =
            self.stepper.triangles(&play.level().space, Layer::Loose, DVec3::new(x, y, z), Vec3::splat(reach));
        triangles
            .take(MOST_SHOWN_TRIANGLES)
            .flat_map(|(_, corners)| corners)
            .flat_map(|corner| corner.to_array())
            .collect()
    }

    /// How far a ball can move from a point along a vector, as a share of that vector.
    #[expect(clippy::too_many_arguments, reason = "an array would be garbage on every frame")]
    pub fn sweep(&mut self, x: f64, y: f64, z: f64, along_x: f32, along_y: f32, along_z: f32, radius: f32) -> f32 {
        let (direction, reach) = Vec3::new(along_x, along_y, along_z).normalize_and_length();
        let level = self.client.play().map(Play::level).or(self.level.as_ref());
        let Some(level) = level.filter(|_| reach > 0.0) else { return 1.0 };
        self.stepper.sweep_ball(&level.space, DVec3::new(x, y, z), direction, reach, radius) / reach
    }

    /// Returns a `Stats`.
    pub fn stats(&self) -> String {
        let stats = self.client.play().map(Play::stats).copied().unwrap_or_default();
        to_json(&Stats {
            round_trip_seconds: stats.round_trip_seconds,
            snapshots: stats.snapshots,
            corrections: stats.corrections,
            delay_seconds: self.client.play().map_or(0.0, Play::delay_seconds),
        })
    }
}

impl Core {
    /// What JavaScript reads straight from memory.
    pub fn rows(&self) -> &[f64] {
        self.rows.as_flattened()
    }
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
