//! Where the copies of a `[[scatter]]` go.

use glam::{DVec2, DVec3};
use holm_engine::Region;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::places::Ground;
use crate::movement::gradient;
use crate::reader::Table;

const MAX_COUNT: u32 = 100_000;
const TRIES_PER_COPY: u32 = 30;
/// How many copies share a clump.
const CLUMP_SIZE: u32 = 12;

pub(super) struct Copy {
    pub(super) position: DVec3,
    pub(super) yaw: f32,
    pub(super) scale: f32,
}

/// Without a `seed` of its own it uses `default_seed`, so that two scatters do not fall on the same spots.
pub(super) fn read(table: &Table, ground: &Ground, default_seed: u32) -> Vec<Copy> {
    let count = table.require("count", "100").and_then(|count| count.whole(0..=MAX_COUNT)).unwrap_or(0);
    let everywhere = ground.half_size().map_or(DVec2::splat(100.0), |half| half * 2.0).as_vec2();
    let region = ground.region(table, Region { size: everywhere, ..Region::default() });
    let clearing = f64::from(table.number("clearing", 0.0..=100_000.0).unwrap_or(0.0));
    let clump = Region { radius: table.number("clump", 0.0..=10_000.0).unwrap_or(0.0), ..Region::default() };
    let steepest = gradient(table.number("max_slope", 0.0..=89.0).unwrap_or(35.0));
    let [least, most] =
        table.get("scale").and_then(|scale| scale.spread(0.001..=1000.0, "[0.8, 1.2]")).unwrap_or([1.0; 2]);
    let mut random = Pcg32::seed_from_u64(table.whole("seed", 0..=u32::MAX).unwrap_or(default_seed).into());

    let mut copies = Vec::new();
    let mut centre = DVec2::ZERO;
    for attempt in 0..count * TRIES_PER_COPY {
        if copies.len() == count as usize {
            break;
        }
        if clump.radius == 0.0 || attempt % CLUMP_SIZE == 0 {
            centre = region.any_spot(&mut random);
        }
        let spot = Region { centre, ..clump }.any_spot(&mut random);
        let under = ground.at(spot);
        if ground.contains(spot) && spot.distance(region.centre) >= clearing && under.gradient.length() <= steepest {
            copies.push(Copy {
                position: ground.place(spot, region.height),
                yaw: region.yaw.map_or(random.random::<f32>() * std::f32::consts::TAU, |yaw| yaw.radians()),
                scale: least + (most - least) * random.random::<f32>(),
            });
        }
    }
    if copies.len() < count as usize {
        let cause = format!("there is room for {} of these {count}", copies.len());
        table.report::<()>(cause, "widen the region, shrink `clearing` or raise `max_slope`");
    }
    copies
}
