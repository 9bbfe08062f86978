//! Takes the clips out of a glTF's JSON.

use crate::document::Document;
use crate::track::{Clip, Interpolation, Property, Track};
use crate::{Result, check, damaged, tree};

pub(super) fn read(Document { root, accessors, clips, warnings, .. }: &mut Document) -> Result<()> {
    for animation in tree::list(root, "animations") {
        let mut tracks = Vec::new();
        for channel in tree::list(animation, "channels") {
            let property = Property::ALL.into_iter().find(|property| channel["target"]["path"] == property.name());
            let Some((node, property)) = tree::index(&channel["target"]["node"]).zip(property) else {
                warnings.leave_out("animation of anything but nodes and morph targets");
                continue;
            };
            check(node < tree::list(root, "nodes").len(), "a clip moves a missing node")?;
            let sampler = tree::index(&channel["sampler"]).and_then(|index| animation["samplers"].get(index));
            let sampler = sampler.ok_or(damaged("a clip uses a missing sampler"))?;
            let keys = accessors.at(&sampler["input"]).zip(accessors.at(&sampler["output"]));
            let (input, output) = keys.ok_or(damaged("a clip uses a missing accessor"))?;
            let interpolation = Interpolation::ALL.into_iter().find(|it| sampler["interpolation"] == it.name());
            let interpolation = interpolation.unwrap_or(Interpolation::Linear);
            accessors.spend(input.values.len() + output.values.len() + 64)?;
            let items = input.values.len() * interpolation.items_per_key() * property.width();
            if items > 0 {
                let has_enough =
                    output.values.len() == items || (property == Property::Weights && output.values.len() % items == 0);
                check(has_enough, "a clip has more or fewer values than keys")?;
                tracks.push(Track { node, property, interpolation, times: input.real(), values: output.real() });
            }
        }
        clips.push(Clip { name: tree::name(animation).into(), tracks, extras: animation["extras"].clone() });
    }
    Ok(())
}
