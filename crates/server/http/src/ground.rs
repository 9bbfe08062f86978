//! A square of a map from above, for `/admin` to draw its players on.

use glam::{DVec2, Vec3, Vec3Swizzles};
use holm_sim::Stepper;
use holm_world::WorldMap;
use serde_json::{Value, json};

const SIDE: usize = 192;
/// How far above and below the terrain a prop is looked for, in metres.
const HEADROOM: f32 = 48.0;
const MOST_AREAS: usize = 500;

/// Heights are in decimetres, row by row from -Z, and null where there is nothing. `props` marks what is not terrain.
pub(crate) fn picture(map: &WorldMap, centre: DVec2, size: f64) -> Value {
    let (space, mut stepper) = (&map.def.level.space, Stepper::default());
    let sample = |index: usize| {
        let spot =
            centre + ((DVec2::new((index % SIDE) as f64, (index / SIDE) as f64) + 0.5) / SIDE as f64 - 0.5) * size;
        let ground = space.terrain().map_or(0.0, |terrain| terrain.at(spot).height);
        let from = spot.extend((ground + HEADROOM).into()).xzy();
        let hit = spot
            .abs()
            .cmple(space.half_size().max(DVec2::splat(0.5)))
            .all()
            .then(|| stepper.cast_ray(space, from, Vec3::NEG_Y, 2.0 * HEADROOM))
            .flatten();
        match hit {
            Some(hit) if hit.collider.is_some() => (Some(((ground + HEADROOM - hit.distance) * 10.0) as i32), '1'),
            hit => (hit.map(|_| (ground * 10.0) as i32), '0'),
        }
    };
    let (heights, props): (Vec<_>, String) = (0..SIDE * SIDE).map(sample).unzip();
    let areas =
        map.def.areas.iter().filter(|area| (area.region.centre - centre).abs().max_element() < size).take(MOST_AREAS);
    let areas = areas.map(|area| {
        let name = area.portal.as_ref().map_or(area.name.clone(), |portal| format!("to {}", portal.map));
        json!({ "name": name, "at": area.region.centre, "radius": area.region.size.max_element() / 2.0 + area.region.radius })
    });
    json!({ "side": SIDE, "heights": heights, "props": props, "areas": areas.collect::<Vec<_>>() })
}
