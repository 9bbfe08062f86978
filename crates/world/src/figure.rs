//! How a kind is drawn: its model, its clips and its bones.

use std::rc::Rc;

use crate::assets::{Assets, Model};
use crate::clips::{self, GAITS};
use crate::folder::same_name;
use crate::reader::{Table, Value};
use crate::scene::{self, Clip};

const MAX_CLIP_FILES: usize = 256;

pub(crate) struct Figure {
    pub(crate) model: Rc<Model>,
    pub(crate) look: scene::Character,
    pub(crate) death_clip: Option<u16>,
}

/// None for a kind without a model, or with one that cannot be read.
pub(crate) fn read(kind: &Table, animation: Option<&Table>, assets: &mut Assets) -> Option<Figure> {
    let facing = kind.number("facing", -360.0..=360.0).unwrap_or(0.0).to_radians();
    let [head, spine, tint] = ["head", "upper_body", "tint"].map(|key| kind.get(key));
    let (gaits, death) = (GAITS.map(|(gait, _)| animation?.get(gait)), animation.and_then(|it| it.get("death")));
    let files = kind.named_in("clips", MAX_CLIP_FILES);
    let model = kind.get("model").and_then(|value| assets.model(&value));
    let borrowed: Vec<Clip> = files.iter().map(|file| borrow(file, model.as_deref(), assets)).collect();

    let model = model?;
    let own = model.facts.clips.iter().enumerate().map(|(index, name)| Clip { name: name.clone(), url: None, index });
    // A clip from a file of its own comes first, so that it replaces one of the same name.
    let clips: Vec<Clip> = borrowed.into_iter().chain(own).collect();
    let names: Vec<String> = clips.iter().map(|clip| clip.name.clone()).collect();
    let choose = |value: Value, what, names: &[String]| {
        value.choice(what, &names.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let bone = |value: Option<Value>, words| {
        value.map_or_else(|| clips::bone(&model.facts.nodes, words), |value| choose(value, "bone", &model.facts.nodes))
    };
    let look = scene::Character {
        url: model.url.clone(),
        hidden_nodes: model.hidden_nodes(false),
        facing,
        gaits: clips::assign(&names, gaits.map(|clip| choose(clip?, "clip", &names))),
        clips,
        head_node: bone(head, &["head"]),
        spine_node: bone(spine, &["spine", "chest", "torso"]),
        tint_material: tint.and_then(|tint| choose(tint, "material", &model.facts.materials)),
    };
    let death_clip = death.map_or_else(|| clips::death(&names), |clip| choose(clip, "clip", &names));
    Some(Figure { model, look, death_clip: death_clip.map(|index| index as u16) })
}

/// The first clip of another file, as Mixamo gives them: one to a file, on a skeleton with the same names.
fn borrow(value: &Value, model: Option<&Model>, assets: &mut Assets) -> Clip {
    let source = assets.model(value);
    if let Some((source, model)) = source.as_ref().zip(model) {
        let is_shared =
            |name: &String| model.facts.nodes.iter().any(|own| same_name(clips::stem(own), clips::stem(name)));
        if source.facts.clips.is_empty() {
            value.report(format!("`{}` has no clip", source.path), "export it with its animation");
        } else if !source.facts.nodes.iter().filter(|name| !name.is_empty()).any(is_shared) {
            value.report(
                format!("`{}` has none of the bones of `{}`", source.path, model.path),
                "both must have one skeleton",
            );
        }
    }
    Clip { name: value.key.into(), url: source.map(|source| source.url.clone()), index: 0 }
}
