//! A map's terrain, sky, sea, ambience and camera.

use glam::Vec2;
use holm_format::{self as format, CameraMode, Either, Keyword, Place};
use holm_protocol::TerrainData;

use super::places::Ground;
use super::weight::Weight;
use crate::assets::Assets;
use crate::scene;

pub(super) fn build_terrain(
    terrain: &format::Terrain,
    assets: &mut Assets,
    weight: &mut Weight,
) -> Option<(TerrainData, scene::Terrain)> {
    let heightmap = terrain.heightmap.as_ref().and_then(|file| assets.heightmap(file));
    if terrain.heightmap.is_written() {
        terrain.height.require("[0, 60]");
    }
    let texture = terrain.texture.as_ref().and_then(|file| assets.scalable_texture(file));
    if let Some(texture) = &texture {
        weight.add_file(&texture.path, texture.download_bytes, texture.texture_bytes);
    }
    if terrain.paint.is_written() != terrain.textures.is_written() {
        terrain.span.report("`paint` and `textures` go together", "give both, or neither");
    }
    let paints: Vec<_> =
        terrain.paint.iter().chain(terrain.textures.iter()).filter_map(|file| assets.scalable_texture(file)).collect();
    for paint in &paints {
        weight.add_file(&paint.path, paint.download_bytes, paint.texture_bytes);
    }
    let colour = terrain.colour.as_deref().unwrap_or(if texture.is_some() { "#ffffff" } else { "#86b04c" });
    let steep_colour = terrain.steep_colour.as_deref().unwrap_or(if texture.is_some() { colour } else { "#a09888" });

    let (columns, levels) = match heightmap {
        Some(heightmap) => (heightmap.columns, heightmap.levels),
        None if terrain.heightmap.is_written() => return None,
        None => (2, vec![0; 4]),
    };
    let size = terrain.size.value?;
    let look = scene::Terrain {
        columns,
        size,
        texture: texture.map(|texture| texture.url),
        paints: paints.into_iter().map(|paint| paint.url).collect(),
        tile: *terrain.tile,
        colour: colour.into(),
        high_colour: terrain.high_colour.as_deref().unwrap_or(colour).into(),
        steep_colour: steep_colour.into(),
        grass: *terrain.grass,
    };
    Some((TerrainData::new(columns, Vec2::from(size), terrain.height.unwrap_or_default(), &levels), look))
}

pub(super) fn build_sky(sky: &format::Sky, is_side_view: bool, assets: &mut Assets) -> scene::Sky {
    // An `hour` without a `day` becomes a day so long that the sun stays at that hour.
    let day_seconds = sky.day.or(sky.hour.map(|_| f32::MAX));
    scene::Sky {
        colour: sky.colour.value.clone(),
        horizon_colour: sky.horizon_colour.value.clone(),
        sun_colour: sky.sun_colour.value.clone(),
        sun_yaw: sky.sun_yaw.unwrap_or(if is_side_view { 25.0 } else { 125.0 }).to_radians(),
        sun_elevation: sky.sun_elevation.to_radians(),
        fog: *sky.fog,
        clouds: *sky.clouds,
        wind: *sky.wind,
        exposure: *sky.exposure,
        environment: sky.environment.as_ref().and_then(|file| assets.panorama(file)),
        indoors: *sky.indoors,
        day: day_seconds.map(|seconds| [seconds, sky.hour.unwrap_or(9.0)]),
    }
}

pub(super) fn build_sea(sea: &format::Sea) -> scene::Sea {
    scene::Sea { colour: sea.colour.value.clone(), shallow_colour: sea.shallow_colour.value.clone(), waves: *sea.waves }
}

/// `sounds` are the names of the world's sounds.
pub(super) fn build_ambience(ambience: &format::Ambience, ground: &Ground, sounds: &[&str]) -> Option<scene::Ambience> {
    Some(scene::Ambience {
        sound: sounds[ambience.sound.as_ref()?.find_in(sounds)?].into(),
        volume: *ambience.volume,
        at: ambience.at.as_ref().map(|at| ground.position(at).to_array()),
        reach: *ambience.reach,
        when: ambience.when.word(),
    })
}

pub(super) fn build_camera(map: &format::Map, ground: &Ground) -> scene::Camera {
    if ground.is_side_view() {
        if map.camera.is_written() {
            map.camera.span.report("a side-view map has its own camera", "remove this; `side.view` zooms it");
        }
        return scene::Camera { mode: "side", ..Default::default() };
    }
    let camera = match &*map.camera {
        Either::First(mode) => return scene::Camera { mode: mode.word(), ..Default::default() },
        Either::Second(camera) => camera,
    };
    if *camera.mode == Some(CameraMode::Fixed) {
        camera.at.require("[0, 20, -20]");
    }
    let position = |place: &Place| ground.position(place).to_array();
    scene::Camera {
        mode: camera.mode.map(Keyword::word).unwrap_or_default(),
        distance: *camera.distance,
        pitch: *camera.pitch,
        yaw: *camera.yaw,
        at: camera.at.as_ref().map(position),
        look_at: camera.look_at.as_ref().map(position),
    }
}
