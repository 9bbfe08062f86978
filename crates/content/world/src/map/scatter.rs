//! Where the copies of a `[[scatter]]` go.

use glam::{DVec2, DVec3};
use holm_engine::Region;
use holm_format::Scatter;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::places::Ground;
use crate::assets::Heightmap;
use crate::movement::gradient;

const TRIES_PER_COPY: u32 = 30;
/// How many copies share a clump.
const CLUMP_SIZE: u32 = 12;

pub(super) struct Copy {
    pub(super) position: DVec3,
    pub(super) yaw: f32,
    pub(super) scale: f32,
}

/// Places the copies. A scatter without its own `seed` uses `default_seed`, so that two scatters do not fall on the same spots.
pub(super) fn lay_out(scatter: &Scatter, ground: &Ground, default_seed: u32, mask: Option<&Heightmap>) -> Vec<Copy> {
    let count = scatter.count.unwrap_or(0);
    let everywhere = ground.half_size().map_or(DVec2::splat(100.0), |half| half * 2.0).as_vec2();
    let region = ground.region(&scatter.region, Region { size: everywhere, ..Region::default() });
    let clearing = f64::from(*scatter.clearing);
    let clump = Region { radius: *scatter.clump, ..Region::default() };
    let steepest = gradient(*scatter.max_slope);
    let [least, most] = *scatter.scale;
    let mut random = Pcg32::seed_from_u64(scatter.seed.unwrap_or(default_seed).into());

    let mut copies = Vec::new();
    let mut centre = DVec2::ZERO;
    for attempt in 0..count * if mask.is_some() { 1 } else { TRIES_PER_COPY } {
        if copies.len() == count as usize {
            break;
        }
        if clump.radius == 0.0 || attempt % CLUMP_SIZE == 0 {
            centre = region.any_spot(&mut random);
        }
        let spot = Region { centre, ..clump }.any_spot(&mut random);
        let under = ground.at(spot);
        let fits =
            ground.contains(spot) && spot.distance(region.centre) >= clearing && under.gradient.length() <= steepest;
        // With a mask every try takes the same random numbers, so that painting or sculpting in one place moves nothing in another.
        if fits || mask.is_some() {
            let copy = Copy {
                position: ground.place(spot, region.height),
                yaw: region.yaw.map_or(random.random::<f32>() * std::f32::consts::TAU, |yaw| yaw.radians()),
                scale: least + (most - least) * random.random::<f32>(),
            };
            let is_kept =
                mask.is_none_or(|mask| random.random_range(0..u16::MAX) < level_at(mask, spot / ground.size()));
            copies.extend((fits && is_kept).then_some(copy));
        }
    }
    if copies.len() < count as usize && mask.is_none() {
        let cause = format!("there is room for {} of these {count}", copies.len());
        scatter.span.report(cause, "widen the region, shrink `clearing` or raise `max_slope`");
    }
    copies
}

/// `share` runs from -0.5 to 0.5 across the picture.
fn level_at(Heightmap { columns, levels }: &Heightmap, share: DVec2) -> u16 {
    let last = DVec2::new((*columns).into(), (levels.len() / *columns as usize) as f64) - 1.0;
    let pixel = ((share + 0.5) * last).round().clamp(DVec2::ZERO, last);
    levels[pixel.y as usize * *columns as usize + pixel.x as usize]
}
