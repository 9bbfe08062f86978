//! Draws a part of a map from above, by its heights. With a sea, alpha says how shallow it is, which the water uses too.

use std::io::Cursor;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use holm_sim::Space;
use image::{ImageFormat, Rgba, RgbaImage};

use super::props::Props;
use crate::assets::Assets;
use crate::scene::Chart;

const MOST_PIXELS: f64 = 256.0;
const LEAST_METRES_PER_PIXEL: f64 = 1.5;
/// Water deeper than this is not drawn. `web/src/view/sea.ts` has the same number.
const SHALLOWS_METRES: f32 = 4.0;
/// What spans water at least this high above it, such as a bridge, is left out, since it makes no shore.
const SPAN_METRES: f32 = 2.0;
/// Without a terrain, the chart reaches at least this far beyond each prop.
const MARGIN_METRES: f64 = 20.0;
/// The chart draws about this many of the colliders' triangles.
const MOST_TRIANGLES: usize = 200_000;
/// Colours at heights above the lowest land.
const LAND: [(f32, [f32; 3]); 4] = [
    (0.0, [236.0, 218.0, 164.0]),
    (3.0, [150.0, 188.0, 100.0]),
    (25.0, [104.0, 148.0, 84.0]),
    (60.0, [176.0, 168.0, 140.0]),
];
const SHALLOWS: [u8; 3] = [126, 214, 208];

/// Returns the centre and the side of the square that holds a map's terrain, or else its props.
pub(super) fn extent(space: &Space, props: &Props) -> Option<(DVec2, f64)> {
    if let Some(terrain) = space.terrain() {
        return Some((DVec2::ZERO, 2.0 * terrain.half_size().max_element()));
    }
    let plain = props.drawn.iter().flat_map(|it| it.placements.chunks(9));
    let plain = plain.map(|it| (DVec2::new(it[0], it[2]), it[3].max(it[5])));
    let parts = props.parts.defs.iter().zip(&props.parts.drawn);
    let parts = parts.map(|(def, it)| (def.course.position.at(0.0).xz(), f64::from(it.scale[0].max(it.scale[2]))));
    let squares = plain.chain(parts).map(|(at, reach)| (at - reach.max(MARGIN_METRES), at + reach.max(MARGIN_METRES)));
    let (low, high) = squares.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))?;
    Some(((low + high) / 2.0, (high - low).max_element()))
}

pub(super) fn draw(space: &Space, centre: DVec2, size: f64, label: &str, assets: &mut Assets) -> Chart {
    let side = (size / LEAST_METRES_PER_PIXEL).clamp(16.0, MOST_PIXELS) as usize;
    let heights = sample_heights(space, centre, size, side);
    let lowest = if space.has_sea() {
        0.0
    } else {
        heights.iter().copied().filter(|it| it.is_finite()).fold(f32::MAX, f32::min) - LAND[1].0
    };
    let picture = RgbaImage::from_fn(side as u32, side as u32, |x, z| {
        let at = |x: u32, z: u32| heights[z as usize * side + x as usize] - lowest;
        let (height, rise) = (at(x, z), at(x, z) - at(x.saturating_sub(1), z.saturating_sub(1)));
        if height < 0.0 {
            let [red, green, blue] = SHALLOWS;
            return Rgba([red, green, blue, (250.0 * (1.0 + height / SHALLOWS_METRES)) as u8]);
        }
        let band = LAND.array_windows().find(|[_, upper]| height < upper.0);
        let colour = band.map_or(LAND[3].1.into(), |[low, high]| {
            Vec3::from(low.1).lerp(high.1.into(), (height - low.0) / (high.0 - low.0))
        });
        let light = 1.0 + (rise * side as f32 / size as f32 * 0.3).clamp(-0.25, 0.15);
        // Colours are quantised, to make the file smaller.
        let [red, green, blue] = (colour * light).to_array().map(|channel| channel as u8 & !7);
        Rgba([red, green, blue, 255])
    });
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).expect("any RGBA picture fits a PNG in memory");
    Chart { url: assets.serve("png", "image/png", bytes.into_inner()), at: centre.into(), size, label: label.into() }
}

/// The highest thing under each pixel, row by row.
fn sample_heights(space: &Space, centre: DVec2, size: f64, side: usize) -> Vec<f32> {
    let spot = |x: usize, z: usize| (Vec2::new(x as f32 + 0.5, z as f32 + 0.5) / side as f32 - 0.5) * size as f32;
    let ground = |index: usize| {
        space
            .terrain()
            .map_or(f32::NEG_INFINITY, |it| it.at(centre + spot(index % side, index / side).as_dvec2()).height)
    };
    let mut heights: Vec<f32> = (0..side * side).map(ground).collect();
    // The lowest face over each pixel: its height, and whether it faces down.
    let mut lowest = vec![(f32::INFINITY, false); side * side];
    // The search is limited to 4 km across. Visiting every cell of a huge map would be slow, and colliders hardly show at that
    // scale.
    let reach = Vec3::new(size.min(4000.0) as f32 / 2.0, 1e5, size.min(4000.0) as f32 / 2.0);
    space.visit_triangles(DVec3::new(centre.x, 0.0, centre.y), reach, MOST_TRIANGLES, |[a, b, c]| {
        let area = (b - a).xz().perp_dot((c - a).xz());
        let pixel = |point: Vec3| {
            ((point.xz() / size as f32 + 0.5) * side as f32)
                .clamp(Vec2::ZERO, Vec2::splat(side as f32 - 1.0))
                .as_uvec2()
        };
        let (low, high) = (pixel(a.min(b).min(c)), pixel(a.max(b).max(c)));
        for (x, z) in (low.y..=high.y)
            .filter(|_| area != 0.0)
            .flat_map(|z| (low.x..=high.x).map(move |x| (x as usize, z as usize)))
        {
            let from_a = spot(x, z) - a.xz();
            let (u, v) = (from_a.perp_dot((c - a).xz()) / area, (b - a).xz().perp_dot(from_a) / area);
            if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
                let (index, height) = (z * side + x, a.y + u * (b.y - a.y) + v * (c.y - a.y));
                heights[index] = heights[index].max(height);
                if height < lowest[index].0 {
                    lowest[index] = (height, area > 0.0);
                }
            }
        }
    });
    for (index, (height, faces_down)) in lowest.into_iter().enumerate() {
        if space.has_sea() && faces_down && height > SPAN_METRES && ground(index) < 0.0 {
            heights[index] = ground(index);
        }
    }
    heights
}
