//! Which joints move each vertex, and by how much.

use serde_json::Value;

use crate::accessor::{Accessor, Accessors};
use crate::{ImportError, Result, check, tree};

/// A vertex's joints, each with its weight.
pub(crate) type Influences = Vec<(usize, f32)>;

pub(crate) const MOST: usize = 8;
const MAX_JOINTS: usize = 65_534;

/// Gives `attributes` its joints and weights as glTF wants them: distinct, heaviest first, and adding up to 1.
/// Returns whether any vertex had more than [`MOST`].
pub(crate) fn write(
    vertices: impl ExactSizeIterator<Item = Influences>,
    joint_count: usize,
    attributes: &mut Value,
    accessors: &mut Accessors,
) -> Result<bool> {
    if joint_count > MAX_JOINTS {
        return Err(ImportError::TooLarge("65,534 joints in a skin"));
    }
    accessors.spend(vertices.len() * MOST)?;
    let (mut sets, mut widest) = ([(); 2].map(|()| (Vec::new(), Vec::new())), 1);
    for mut influences in vertices {
        influences.retain(|(_, weight)| *weight > 1e-7 && weight.is_finite());
        check(influences.iter().all(|(joint, _)| *joint < joint_count), "a vertex hangs on a joint that is missing")?;
        influences.sort_by_key(|(joint, _)| *joint);
        influences.dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1 += later.1).is_some());
        influences.sort_by(|a, b| b.1.total_cmp(&a.1));
        widest = widest.max(influences.len());
        influences.resize(MOST, (0, 0.0));
        let sum: f32 = influences.iter().map(|(_, weight)| weight).sum();
        for (place, (joint, weight)) in influences.into_iter().enumerate() {
            let weight = if sum > 0.0 && sum.is_finite() { weight / sum } else { f32::from(place == 0) };
            sets[place / 4].0.push(if weight > 0.0 { joint as f32 } else { 0.0 });
            sets[place / 4].1.push(weight);
        }
    }
    for (set, (joints, weights)) in sets.into_iter().enumerate().take(widest.div_ceil(4)) {
        tree::set(attributes, &format!("JOINTS_{set}"), accessors.add_paid(Accessor::whole(4, joints)));
        tree::set(attributes, &format!("WEIGHTS_{set}"), accessors.add_paid(Accessor::new(4, weights)));
    }
    Ok(widest > MOST)
}

/// The joints and weights of each set that a primitive has, four to a vertex.
pub(crate) fn sets(attributes: &Value, accessors: &Accessors) -> Vec<[Vec<f32>; 2]> {
    let set = |set: usize| {
        let [joints, weights] = ["JOINTS", "WEIGHTS"].map(|name| accessors.at(&attributes[format!("{name}_{set}")]));
        Some([joints?.values.clone(), weights?.real()])
    };
    (0..2 * MOST).map_while(set).collect()
}

pub(crate) fn of_vertex(sets: &[[Vec<f32>; 2]], vertex: usize) -> Influences {
    let four = |[joints, weights]: &[Vec<f32>; 2]| {
        [0, 1, 2, 3].map(|at| (joints[vertex * 4 + at] as usize, weights[vertex * 4 + at]))
    };
    sets.iter().flat_map(four).collect()
}
