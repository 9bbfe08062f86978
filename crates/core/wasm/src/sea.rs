//! Ships, guns, locations and the clock.

use holm_client::Play;
use holm_protocol::{Deed, Piece, Station, decode};
use holm_sim::Angle;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Core;

#[wasm_bindgen]
impl Core {
    /// On the map's clock.
    pub fn seconds(&self) -> f64 {
        self.client.play().map_or(0.0, |play| play.level().seconds_at(play.me().tick))
    }

    /// 0 on deck, 1 at the helm, 2 at the guns, or -1 ashore.
    pub fn post(&self) -> i32 {
        self.client.play().and_then(Play::post).map_or(-1, |(_, post)| post as i32)
    }

    /// The same for where interacting would take the player, or -2 if what they are offered is not their carrier.
    pub fn next_post(&self) -> i32 {
        let is_offered = |play: &&Play| play.post().map(|(id, _)| id) == self.offered.map(|(.., id)| id);
        self.client.play().filter(is_offered).and_then(Play::next_station).map_or(-2, |station| match station {
            Station::Ashore => -1,
            Station::At(post) => post as i32,
        })
    }

    /// `yaw` is in the carrier's space.
    pub fn fire(&mut self, yaw: f32, elevation: f32) {
        self.client.act(Deed::Fire, Angle::from_radians(yaw), Angle::from_radians(elevation));
    }

    /// Where in memory such a volley's start, velocity and battery are, or 0 if the player is at no gun.
    pub fn aim(&mut self, yaw: f32, elevation: f32) -> usize {
        let Some((from, way, battery)) =
            self.client.play().and_then(|play| play.volley(Angle::from_radians(yaw), elevation))
        else {
            return 0;
        };
        self.volley = [from.x, from.y, from.z, way.x.into(), way.y.into(), way.z.into(), battery as f64];
        self.volley.as_ptr() as usize
    }

    /// With no bytes, it frees the location.
    pub fn stream(&mut self, location: usize, bytes: &[u8]) -> Result<(), String> {
        let pieces: Vec<Piece> =
            if bytes.is_empty() { Vec::new() } else { decode(bytes).map_err(|error| error.to_string())? };
        if let Some(play) = self.client.play_mut() {
            play.stream(location, &pieces);
        }
        Ok(())
    }
}
