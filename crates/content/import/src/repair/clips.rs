use std::collections::HashSet;

use super::meshes::target_count;
use crate::document::Document;
use crate::track::{Interpolation, Property, Track};
use crate::{ImportError, Result, check, tree};

const MAX_CLIPS: usize = 4096;
const MAX_TRACKS: usize = 250_000;

pub(super) fn repair(Document { root, clips, warnings, .. }: &mut Document) -> Result<()> {
    if clips.len() > MAX_CLIPS || clips.iter().map(|clip| clip.tracks.len()).sum::<usize>() > MAX_TRACKS {
        return Err(ImportError::TooLarge("4,096 clips, or 250,000 tracks in them"));
    }
    for clip in clips.iter_mut() {
        let mut driven = HashSet::new();
        clip.tracks.retain(|track| {
            let targets =
                tree::index(&root["nodes"][track.node]["mesh"]).map_or(0, |mesh| target_count(&root["meshes"][mesh]));
            let fits = track.property != Property::Weights || (targets > 0 && track.width() == targets);
            if !fits {
                warnings.leave_out("animation of morph targets that it lacks");
            }
            fits && driven.insert((track.node, track.property))
        });
        clip.tracks.iter_mut().try_for_each(repair_track)?;
        if clip.tracks.is_empty() {
            warnings.leave_out(format!("empty clip `{}`", clip.name));
        }
    }
    clips.retain(|clip| !clip.tracks.is_empty());
    Ok(())
}

fn repair_track(track: &mut Track) -> Result<()> {
    if track.interpolation == Interpolation::Cubic && track.times.len() == 1 {
        *track = Track::constant(
            track.node,
            track.property,
            &track.values[track.width()..][..track.width()],
            track.times[0],
        );
    }
    let mut earliest = 0f32;
    for time in &mut track.times {
        *time = if *time < earliest { earliest } else { time.abs() };
        earliest = time.next_up().max(1e-6);
    }
    check(track.times.iter().chain(&track.values).all(|number| number.is_finite()), "a key is not a number")?;
    if track.property == Property::Rotation {
        track.tidy_rotations();
    }
    Ok(())
}
