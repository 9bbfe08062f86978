//! DragonBones JSON, 4.5 to 5.5. It becomes a cut-out in the XY plane, with every clip sampled frame by frame.
//!
//! All calculation is in the file's own space: pixels, with Y down and angles clockwise. Y is flipped up in the output.

mod animation;
mod armature;
mod atlas;
mod bake;
mod pose;
mod puppet;
mod shape;
mod timeline;
mod transform;

use std::collections::HashMap;

use serde_json::json;

use self::armature::Armature;
use self::atlas::Atlas;
use self::puppet::PuppetBuilder;
use crate::document::Document;
use crate::json::Json;
use crate::{ImportError, Result, Source, check};

const METRES_PER_PIXEL: f32 = 0.01;
const MAX_ARMATURES: usize = 1024;

pub(crate) fn read(file: &Json, source: &Source) -> Result<Document> {
    let mut document = Document::new();
    let version = file["version"].id().unwrap_or_default();
    if version.starts_with(['2', '3']) || file["isGlobal"].is_set() {
        return Err(ImportError::Unsupported("DragonBones from before 4.5, or its global coordinates".into()));
    } else if !matches!(version.get(..3), Some("4.5" | "5.0" | "5.5" | "5")) {
        document.warnings.add(format!("it says that it is DragonBones {version:.20}, and is read as 4.5 to 5.5"));
    }
    let list = file["armature"].items();
    check(!list.is_empty(), "it has no armature")?;
    if list.len() > MAX_ARMATURES {
        return Err(ImportError::TooLarge("1,024 armatures"));
    }
    let armatures = list.iter().map(|json| Armature::read(json, file, &document)).collect::<Result<Vec<_>>>()?;
    let atlas = Atlas::find(file, source, &mut document)?;
    document.root["asset"]["extras"] = json!({ "flat": true });

    // An armature that is part of another is shown only for its own clips.
    let first = (0..list.len()).find(|index| armatures.iter().all(|it| !it.holds(armatures[*index].name))).unwrap_or(0);
    let mut builder = PuppetBuilder::new(&armatures, &atlas, &mut document);
    let puppets = (0..list.len()).map(|index| builder.top(index, index == first)).collect::<Result<Vec<_>>>()?;
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for animation in armatures.iter().flat_map(|it| &it.animations) {
        *uses.entry(animation.name).or_default() += 1;
    }
    for index in [first].into_iter().chain((0..list.len()).filter(|index| *index != first)) {
        for animation in &armatures[index].animations {
            let mut clip = bake::clip(&puppets[index], animation, &document)?;
            if index != first {
                clip.tracks.extend(bake::swap(&puppets[first], &puppets[index], clip.seconds()));
                if uses[animation.name] > 1 {
                    clip.name = format!("{}|{}", armatures[index].name, animation.name);
                }
            }
            document.clips.push(clip);
        }
    }
    Ok(document)
}
