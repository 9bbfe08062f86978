//! Samples each take into keys that glTF can play.

use std::collections::HashMap;

use serde_json::json;
use ufbx::{BakeOpts, BakedAnim, BakedVec3, Scene};

use super::meshes::channels_of;
use super::{rotation, vector};
use crate::document::Document;
use crate::track::{Clip, Interpolation, Property, Track, moments, span};
use crate::{ImportError, Result, damaged};

const MOST_MEMORY_BYTES: usize = 256 << 20;
const MAX_TAKES: usize = 4096;

pub(super) fn add_all(scene: &Scene, document: &mut Document) -> Result<()> {
    if scene.anim_stacks.len() > MAX_TAKES {
        return Err(ImportError::TooLarge("4,096 clips"));
    }
    for take in &scene.anim_stacks {
        let limited = || ufbx::AllocatorOpts { memory_limit: MOST_MEMORY_BYTES, ..Default::default() };
        let options = BakeOpts {
            temp_allocator: limited(),
            result_allocator: limited(),
            trim_start_time: true,
            ..Default::default()
        };
        let baked =
            ufbx::bake_anim(scene, &take.anim, options).map_err(|error| damaged(error.description.to_lowercase()))?;
        let mut tracks = Vec::new();
        for node in baked.nodes.iter() {
            let vectors =
                |keys: &[BakedVec3]| keys.iter().map(|it| (it.time, vector(it.value).to_array().into())).collect();
            let turns = node.rotation_keys.iter().map(|it| (it.time, rotation(it.value).to_array().into())).collect();
            for (property, keys) in
                Property::ALL.into_iter().zip([vectors(&node.translation_keys), turns, vectors(&node.scale_keys)])
            {
                tracks.extend(track_of(node.typed_id as usize, property, keys, baked.playback_duration));
            }
        }
        add_morphs(scene, &baked, &mut tracks, document)?;
        document.accessors.spend(tracks.iter().map(|track| track.values.len()).sum())?;
        // Most exporters write an empty "Take 001".
        if !tracks.is_empty() {
            let extras = json!({ "frameRate": scene.settings.frames_per_second });
            document.clips.push(Clip { name: take.element.name.to_string(), tracks, extras });
        }
    }
    Ok(())
}

/// Curves may have keys before the take's start and after its end, as when several takes share one timeline.
fn track_of(node: usize, property: Property, keys: Vec<(f64, Vec<f32>)>, seconds: f64) -> Option<Track> {
    let (times, values) =
        (keys.iter().map(|(time, _)| *time as f32).collect(), keys.into_iter().flat_map(|(_, it)| it).collect());
    let whole = Track { node, property, interpolation: Interpolation::Linear, times, values };
    let end = if seconds > 0.0 { seconds as f32 } else { whole.times.last()?.max(0.0) };
    let times = moments(whole.times.iter().copied(), [0.0, end]);
    let values = whole.times.first().map(|_| times.iter().flat_map(|time| whole.at(*time)).collect())?;
    Some(Track { times, values, ..whole }.thinned())
}

fn add_morphs(scene: &Scene, baked: &BakedAnim, tracks: &mut Vec<Track>, document: &Document) -> Result<()> {
    let percents = baked.elements.iter().filter_map(|element| {
        let percent = element.props.iter().find(|it| &*it.name == "DeformPercent" && !it.keys.is_empty())?;
        Some((element.element_id, &*percent.keys))
    });
    let percents: HashMap<u32, &[BakedVec3]> = percents.collect();
    for (node, mesh) in scene.nodes.iter().enumerate().filter_map(|(index, it)| Some((index, it.mesh.as_ref()?))) {
        let channels: Vec<_> = channels_of(mesh).map(|it| (it.weight, percents.get(&it.element.element_id))).collect();
        let keys =
            channels.iter().filter_map(|(_, keys)| *keys).flat_map(|keys| keys.iter().map(|key| key.time as f32));
        if keys.clone().next().is_none() {
            continue;
        }
        let times = moments(keys, [0.0, baked.playback_duration as f32]);
        document.accessors.spend(times.len() * channels.len())?;
        let weight_at = |keys: &[BakedVec3], time| {
            let (from, to, share) = span(keys, |key| key.time as f32, time);
            (keys[from].value.x as f32 * (1.0 - share) + keys[to].value.x as f32 * share) / 100.0
        };
        let all_at =
            |time: f32| channels.iter().map(move |(rest, keys)| keys.map_or(*rest as f32, |it| weight_at(it, time)));
        let values = times.iter().copied().flat_map(all_at).collect();
        tracks.push(Track { node, property: Property::Weights, interpolation: Interpolation::Linear, times, values });
    }
    Ok(())
}
