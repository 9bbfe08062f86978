//! How a kind is drawn: its model, its clips and its bones.

use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

use crate::assets::{Assets, Model};
use crate::clips::{self, GAITS};
use crate::folder::same_name;
use crate::kinds::Kind;
use crate::reader::{Table, Value};
use crate::scene::{self, Clip};

const MAX_CLIP_FILES: usize = 256;
/// A cut may end this many times as late as its clip does, since people round a timeline's length up.
const OVERRUN: f32 = 1.1;

pub(crate) struct Figure {
    pub(crate) model: Rc<Model>,
    pub(crate) look: scene::Character,
    pub(crate) death_clip: Option<u16>,
}

/// None for a kind without a model, or with one that cannot be read.
pub(crate) fn read(kind: &Table, animation: Option<&Table>, assets: &mut Assets) -> Option<Figure> {
    let facing = kind.number("facing", -360.0..=360.0).map(f32::to_radians);
    let [head, spine, tint] = ["head", "upper_body", "tint"].map(|key| kind.get(key));
    let (gaits, death) = (GAITS.map(|(gait, _)| animation?.get(gait)), animation.and_then(|it| it.get("death")));
    let files = kind.named_in("clips", MAX_CLIP_FILES);
    let model = kind.get("model").and_then(|value| assets.model(&value));
    let borrowed: Vec<Clip> = files.iter().map(|value| read_clip(value, model.as_ref(), assets)).collect();

    let model = model?;
    let own = model.facts.clips.iter().enumerate();
    let own = own.map(|(index, clip)| Clip { name: clip.name_at(index), url: None, index, cut: None });
    // A clip that the world names comes first, so that it replaces one of the same name.
    let clips: Vec<Clip> = borrowed.into_iter().chain(own).collect();
    let names: Vec<String> = clips.iter().map(|clip| clip.name.clone()).collect();
    let choose = |value: Value, what, names: &[String]| {
        value.choice(what, &names.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let bone = |value: Option<Value>, words| {
        value.map_or_else(|| clips::bone(&model.facts.nodes, words), |value| choose(value, "bone", &model.facts.nodes))
    };
    let (is_flat, tinted) = (model.facts.is_flat, tint.map(|tint| tinted_nodes(&tint, &model)).unwrap_or_default());
    let look = scene::Character {
        url: model.url.clone(),
        hidden_nodes: model.hidden_nodes(false),
        facing: facing.unwrap_or(if is_flat { FRAC_PI_2 } else { 0.0 }),
        is_flat,
        gaits: clips::assign(&names, gaits.map(|clip| choose(clip?, "clip", &names))),
        clips,
        head_node: bone(head, &["head"]).filter(|_| !is_flat),
        spine_node: bone(spine, &["spine", "chest", "torso"]),
        tint_material: tint
            .filter(|_| tinted.is_empty())
            .and_then(|tint| choose(tint, "material", &model.facts.materials)),
        tint_nodes: tinted,
    };
    let death_clip = death.map_or_else(|| clips::death(&names), |clip| choose(clip, "clip", &names));
    Some(Figure { model, look, death_clip: death_clip.map(|index| index as u16) })
}

/// How a kind or an avatar looks in side-view maps, if that differs.
pub(crate) fn read_side(owner: &Table, assets: &mut Assets) -> Option<Figure> {
    let table = owner.table("side")?;
    table.require("model", "\"models/hero_ske.json\"");
    read(&table, table.table("animation").as_ref(), assets)
}

impl Figure {
    /// As another look for a kind. Scripts know the kind's own clips and bones, so each is matched with this one's by name.
    pub(crate) fn standing_in(self, kind: &Kind) -> scene::Kind {
        let clip = |name: &String| self.look.clips.iter().position(|clip| same_name(&clip.name, name));
        let mut clips: Vec<_> = kind.info.clips.iter().map(clip).collect();
        if let Some(death) = kind.def.death_clip {
            clips[usize::from(death)] = self.death_clip.map(usize::from);
        }
        let nodes = kind.info.bones.iter().map(|bone| clips::named_bone(&self.model.facts.nodes, bone)).collect();
        scene::Kind {
            model: Some(self.look),
            matches: Some(scene::Matches { clips, nodes }),
            side: None,
            ..kind.look.clone()
        }
    }
}

/// Unless a material has this name, the parts whose names start with it.
fn tinted_nodes(tint: &Value, model: &Model) -> Vec<usize> {
    let start = tint.raw().as_str().unwrap_or_default().trim().to_lowercase();
    let is_material = start.is_empty() || model.facts.materials.iter().any(|name| same_name(name, &start));
    let parts = model.facts.parts.iter().map(|part| part.node).filter(|_| !is_material);
    parts.filter(|node| model.facts.nodes[*node].to_lowercase().starts_with(&start)).collect()
}

/// A file, whose first clip is meant, or a table that picks a clip and cuts a stretch out of it.
fn read_clip(value: &Value, model: Option<&Rc<Model>>, assets: &mut Assets) -> Clip {
    let table = value.raw().is_table().then(|| value.table()).flatten();
    let file = table.as_ref().map_or(Some(*value), |table| table.get("model"));
    let borrowed = file.map(|file| borrow(&file, model.map(Rc::as_ref), assets));
    let source = borrowed.clone().unwrap_or(model.cloned());
    let (index, cut) = table.and_then(|table| read_cut(&table, source.as_deref())).unwrap_or_default();
    Clip { name: value.key.into(), url: borrowed.flatten().map(|source| source.url.clone()), index, cut }
}

/// The clip, and the seconds of it.
fn read_cut(table: &Table, source: Option<&Model>) -> Option<(usize, Option<[f32; 2]>)> {
    let (of, rate) = (table.get("of"), table.number("fps", 1.0..=1000.0));
    let (frames, seconds, source) = (table.get("frames"), table.get("seconds"), source?);
    let names: Vec<String> = source.facts.clips.iter().enumerate().map(|(index, clip)| clip.name_at(index)).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let index = of.map_or(Some(0), |of| of.choice("clip", &names))?;
    let no_clip = || table.report(format!("`{}` has no clip", source.path), "export it with its animation");
    let clip = source.facts.clips.get(index).or_else(no_clip)?;
    let (value, per_second, unit) = match (frames, seconds, rate.or(clip.frame_rate)) {
        (None, None, _) => return Some((index, None)),
        (None, Some(seconds), _) => (seconds, 1.0, "seconds"),
        (Some(_), Some(seconds), _) => return seconds.expected("left out, since there are `frames`"),
        (Some(frames), None, Some(rate)) => (frames, rate, "frames"),
        (Some(_), None, None) => {
            return table.report("this model does not count in frames", "add `fps = 30`, or use `seconds`");
        }
    };
    let [from, to] = value.numbers(0.0..=1e6, "[0, 24]")?.map(|it| it / per_second);
    if from > to || from > clip.seconds || to > clip.seconds * OVERRUN + 0.01 {
        let length = (clip.seconds * per_second * 100.0).round() / 100.0;
        return value.expected(&format!("[first, last], within the {length} {unit} of `{}`", clip.name));
    }
    Some((index, Some([from, to.min(clip.seconds)])))
}

/// Another file with clips, as Mixamo gives them: one to a file, on a skeleton with the same names.
fn borrow(value: &Value, model: Option<&Model>, assets: &mut Assets) -> Option<Rc<Model>> {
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
    source
}
