//! Finds a model's clips and bones by their usual names.

use holm_format::{Either, Name, same_name};
use holm_import::{Model, stem, words};

/// The usual names of the clips for idling, walking, running, jumping and falling, which is the client's order of
/// gaits. Earlier words are better matches.
const GAITS: [&[&str]; 5] = [
    &["idle", "idling", "stand", "role", "survey", "graze", "grazing", "eat", "eating", "rest"],
    &["walk", "walking", "walkcycle", "hop", "trot", "move"],
    &["run", "running", "runcycle", "sprint", "gallop", "jog", "jogging"],
    &["jump", "jumping", "leap"],
    &["fall", "falling"],
];
pub(crate) const IDLE: usize = 0;
pub(crate) const WALK: usize = 1;
pub(crate) const RUN: usize = 2;
const JUMP: usize = 3;
const FALL: usize = 4;
const MOST_PROP_CLIPS: usize = 64;

/// Returns the clip for each gait. The author's `chosen` clips stay, and a gait without a clip borrows the nearest gait's.
pub(crate) fn assign(names: &[String], chosen: [Option<usize>; 5]) -> [Option<usize>; 5] {
    let mut own: [Option<usize>; 5] = std::array::from_fn(|gait| chosen[gait].or_else(|| best(names, gait)));
    // If no clip has a name that we recognise, the model most likely has just one, which is its walk.
    if own.iter().all(Option::is_none) && !names.is_empty() {
        own[WALK] = Some(0);
    }
    let first = |gaits: &[usize]| gaits.iter().find_map(|gait| own[*gait]);
    [
        own[IDLE],
        first(&[WALK, RUN, IDLE]),
        first(&[RUN, WALK, IDLE]),
        first(&[JUMP, FALL, IDLE]),
        first(&[FALL, JUMP, IDLE]),
    ]
}

/// Returns the clips that a prop plays together. Blender exports one for each object that moves.
pub(crate) fn of_prop(model: &Model, chosen: Option<&Either<Name, bool>>) -> Vec<usize> {
    let names: Vec<String> = model.clips.iter().enumerate().map(|(index, clip)| clip.name_at(index)).collect();
    let is_wanted = |clip: &usize| match chosen {
        Some(Either::Second(is_animated)) => *is_animated,
        // A creature that stands as a statue should not walk on the spot.
        _ => model.rig.loops(*clip) && !(WALK..GAITS.len()).any(|gait| best(&names[*clip..=*clip], gait).is_some()),
    };
    if let Some(Either::First(name)) = chosen {
        return name.find_in(&names).into_iter().collect();
    }
    let mut clips = Vec::new();
    for clip in best(&names, IDLE).into_iter().chain(0..names.len()).filter(is_wanted).take(MOST_PROP_CLIPS) {
        if !clips.iter().any(|other| model.rig.clash(clip, *other)) {
            clips.push(clip);
        }
    }
    clips
}

/// Finds a bone by the first of these words that any node's name has. Among several, the plainest name wins.
pub(crate) fn bone(nodes: &[String], wanted: &[&str]) -> Option<usize> {
    wanted.iter().find_map(|wanted| {
        let named = nodes.iter().enumerate().filter(|(_, name)| words(name).iter().any(|word| word == wanted));
        named.min_by_key(|(_, name)| (words(name).len(), name.len(), *name)).map(|(index, _)| index)
    })
}

pub(crate) fn death(names: &[String]) -> Option<usize> {
    bone(names, &["death", "die", "dying", "dead"])
}

/// Finds a bone by name, ignoring its rig's prefix, so that `Head` finds `mixamorig:Head`.
pub(crate) fn named_bone(nodes: &[String], name: &str) -> Option<usize> {
    nodes
        .iter()
        .position(|node| node == name)
        .or_else(|| nodes.iter().position(|node| same_name(&stem(node), &stem(name))))
}

fn best(names: &[String], gait: usize) -> Option<usize> {
    let scored = names.iter().enumerate().filter_map(|(index, name)| {
        let words = words(name);
        let rank = |gait: usize| GAITS[gait].iter().position(|known| words.iter().any(|word| word == known));
        // "Falling Idle" is a fall, and "Running Jump" is a jump.
        let is_another = (gait + 1..GAITS.len()).any(|later| rank(later).is_some());
        Some((rank(gait).filter(|_| !is_another)? / 2, words.len(), index))
    });
    scored.min().map(|(_, _, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(names: &[&'static str]) -> [&'static str; 5] {
        let owned: Vec<String> = names.iter().map(|name| name.to_string()).collect();
        assign(&owned, [None; 5]).map(|index| index.map_or("-", |index| names[index]))
    }

    #[test]
    fn usual_names_are_found() {
        let names =
            ["TPose", "Falling Idle", "WalkBack", "Running Jump", "Armature|Run", "walking", "IDLE_01", "Trunk"];
        assert_eq!(found(&names), ["IDLE_01", "walking", "Armature|Run", "Running Jump", "Falling Idle"]);
    }

    #[test]
    fn missing_clips_borrow_the_nearest() {
        assert_eq!(found(&["Survey", "Walk"]), ["Survey", "Walk", "Walk", "Survey", "Survey"]);
        assert_eq!(found(&["mixamo.com"]), ["-", "mixamo.com", "mixamo.com", "-", "-"]);
        assert_eq!(found(&[]), ["-"; 5]);
    }

    #[test]
    fn the_head_is_not_its_tip() {
        assert_eq!(
            bone(&["mixamorig:HeadTop_End", "Headband", "mixamorig:Head"].map(String::from), &["head"]),
            Some(2)
        );
    }
}
