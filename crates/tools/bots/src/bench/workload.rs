//! The standard loads, each an ordinary world folder and a way of playing. `bench/colyseus` has the same first two.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result};
use glam::DVec2;
use image::{ImageBuffer, Luma};
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use super::{battle, physics};
use crate::behaviour::Profile;

const MAP_METRES: f64 = 1000.0;
pub(super) const VIEW_METRES: f64 = 100.0;
const SCRIPT: &str = "import { every, map } from 'holm';
    let score = 0;
    map.onJoin((player) => every(1, () => player.exists && player.counter('Score', ++score)));";
const BOULDER: &[u8] = include_bytes!("../../../../../worlds/isles/models/boulder.glb");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Workload {
    /// Players spread over the map, each seeing those within 100 m.
    Crowd,
    /// Everyone within 60 × 60 m, seeing everyone.
    Plaza,
    /// The crowd's map with 2,000 colliders and 5,000 animals, and restless players who come and go.
    Town,
    /// Two fleets of 100 ships and 100 turrets, which never stop firing. The players are aboard.
    Battle,
    /// Half of the players drive and half walk, among 10,000 solid entities and 1,000 rigid bodies that never sleep.
    Physics,
    /// Each player walks in an instance of their own, whose script has a timer and keeps a score.
    Instances,
}

impl FromStr for Workload {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_lowercase().as_str() {
            "crowd" => Ok(Self::Crowd),
            "plaza" => Ok(Self::Plaza),
            "town" => Ok(Self::Town),
            "battle" => Ok(Self::Battle),
            "physics" => Ok(Self::Physics),
            "instances" => Ok(Self::Instances),
            _ => Err("choose crowd, plaza, town, battle, physics or instances"),
        }
    }
}

impl Workload {
    pub fn usual_players(self) -> usize {
        if matches!(self, Self::Battle | Self::Physics) { 200 } else { 1000 }
    }

    pub(super) fn profile(self) -> Profile {
        let area = match self {
            Self::Plaza => 60.0,
            Self::Physics => physics::AREA_METRES,
            _ => MAP_METRES,
        };
        let steers = matches!(self, Self::Battle | Self::Physics);
        Profile { area, centre: Some(DVec2::ZERO), is_restless: self == Self::Town, steers }
    }

    /// The share of the players who leave, and are replaced, each second.
    pub(super) fn churn(self) -> f64 {
        if self == Self::Town { 0.01 } else { 0.0 }
    }

    pub fn write_world(self, folder: &Path) -> Result<()> {
        fs::create_dir(folder.join("maps"))?;
        if self == Self::Battle {
            return battle::write_world(folder);
        }
        let mut map = format!(
            "terrain = {{ heightmap = 'hills.png', size = {MAP_METRES}, height = [-8, 8] }}
             start = {{ size = {} }}
             view_distance = {VIEW_METRES}
             max_players = 30000\n",
            self.profile().area
        );
        // The players in `bench/colyseus` change direction at once, so these do too.
        let mut world = "kinds.player.movement = { speed = 5, acceleration = 10000, friction = 10000 }";
        if self == Self::Instances {
            writeln!(map, "instances = 'per_party'\nscript = 'main.ts'")?;
            fs::write(folder.join("main.ts"), SCRIPT)?;
        } else if self == Self::Physics {
            world = physics::WORLD;
            writeln!(map, "script = 'main.ts'")?;
            for (kind, count) in physics::SPAWNS {
                writeln!(map, "[[spawn]]\nkind = '{kind}'\ncount = {count}\nsize = {}", physics::AREA_METRES)?;
            }
            fs::write(folder.join("main.ts"), physics::SCRIPT)?;
        } else if self == Self::Town {
            world = "kinds.player.movement = { speed = 5 }
                     kinds.animal = { height = 0.6, wander = { every = 3 }, flee = { from = 'player', within = 50 } }";
            writeln!(map, "spawn = {{ kind = 'animal', count = 5000, size = {MAP_METRES} }}")?;
            writeln!(map, "scatter = {{ model = 'boulder.glb', count = 1000 }}")?;
            let mut random = rand_pcg::Pcg32::seed_from_u64(0);
            for _ in 0..1000 {
                let [x, z, yaw] = [490.0, 490.0, 180.0].map(|reach: f64| random.random_range(-reach..reach));
                writeln!(map, "[[box]]\nat = [{x}, {z}]\nyaw = {yaw}\nsize = [8, 4, 0.5]")?;
            }
            fs::write(folder.join("boulder.glb"), BOULDER)?;
        }
        fs::write(folder.join("world.toml"), world)?;
        fs::write(folder.join("maps/field.toml"), map)?;
        hills().save(folder.join("hills.png")).context("cannot write the heightmap")
    }
}

/// Returns the same ground as `bench/colyseus` has, `8 sin(0.02 x) cos(0.02 z)`, with a point every two metres.
fn hills() -> ImageBuffer<Luma<u16>, Vec<u16>> {
    ImageBuffer::from_fn(501, 501, |x, z| {
        let wave = (f64::from(x) * 0.04).sin() * (f64::from(z) * 0.04).cos();
        Luma([((wave + 1.0) / 2.0 * 65_535.0).round() as u16])
    })
}
