//! How a kind is drawn: its model, its clips and its bones.

use std::rc::Rc;
use std::sync::LazyLock;

use holm_format::{self as format, Cut, Either, File, Name, Named, same_name};
use holm_import::Source;

use crate::assets::{Assets, Model};
use crate::clips;
use crate::kinds::Kind;
use crate::scene::{self, Clip};

/// A cut may end as late as this multiple of its clip's length, since people round a timeline's length up.
const OVERRUN: f32 = 1.1;

/// A humanoid that has no clips borrows this one's.
static LENDER: LazyLock<holm_import::Model> = LazyLock::new(|| {
    let file = include_bytes!("../../../../worlds/starter/models/islander.glb");
    holm_import::import(&Source::alone(file)).expect("the starter world's tests import it")
});

pub(crate) struct Figure {
    pub(crate) model: Rc<Model>,
    pub(crate) look: scene::Character,
    pub(crate) death_clip: Option<u16>,
}

/// None for a kind without a model, or with one that cannot be read.
pub(crate) fn build(figure: &format::Figure, chosen: &format::Clips, assets: &mut Assets) -> Option<Figure> {
    let gaits = [&chosen.idle, &chosen.walk, &chosen.run, &chosen.jump, &chosen.fall];
    let model = figure.model.as_ref().and_then(|file| assets.model(file));
    let borrowed: Vec<Clip> = figure.clips.iter().map(|clip| build_clip(clip, model.as_ref(), assets)).collect();
    let Some(model) = model else {
        // Without a model these keys have no effect, so a mistake in them need not keep a world from running.
        for key in gaits.into_iter().chain([&chosen.death, &figure.head, &figure.upper_body]) {
            key.excuse();
        }
        return None;
    };

    let own = model.facts.clips.iter().enumerate();
    let own = own.map(|(index, clip)| Clip { name: clip.name_at(index), url: None, index, cut: None });
    // A clip that the world names comes first, so that it replaces one of the same name.
    let mut clips: Vec<Clip> = borrowed.into_iter().chain(own).collect();
    let rig = &model.facts.rig;
    if rig.is_humanoid() && !(0..model.facts.clips.len()).any(|clip| rig.moves(clip)) {
        for (index, lent) in LENDER.clips.iter().enumerate() {
            let is_new = !clips.iter().any(|clip| same_name(&clip.name, &lent.name));
            if let Some(fitted) = LENDER.rig.fit_clip(index, rig).filter(|_| is_new) {
                clips.push(Clip { name: lent.name.clone(), url: Some(assets.serve_json(&fitted)), index, cut: None });
            }
        }
    }
    let names: Vec<String> = clips.iter().map(|clip| clip.name.clone()).collect();
    let bone = |name: Option<&Name>, usual| match name {
        Some(name) => name.find_in(&model.facts.nodes),
        None => clips::bone(&model.facts.nodes, usual),
    };
    let (is_flat, tint) = (model.facts.is_flat, figure.tint.as_ref());
    let tinted = tint.map(|tint| tinted_nodes(&tint.text, &model)).unwrap_or_default();
    let look = scene::Character {
        url: model.url.clone(),
        hidden_nodes: model.hidden_nodes(false),
        facing: if is_flat { figure.facing.unwrap_or(90.0) } else { figure.facing.or(rig.facing()).unwrap_or(0.0) }
            .to_radians(),
        is_flat,
        gaits: clips::assign(&names, gaits.map(|clip| clip.as_ref()?.find_in(&names))),
        clips,
        head_node: bone(figure.head.as_ref(), &["head"]).filter(|_| !is_flat),
        spine_node: bone(figure.upper_body.as_ref(), &["spine", "chest", "torso"]),
        tint_material: tint.filter(|_| tinted.is_empty()).and_then(|tint| tint.find_in(&model.facts.materials)),
        tint_nodes: tinted,
    };
    let death_clip = chosen.death.as_ref().map_or_else(|| clips::death(&names), |clip| clip.find_in(&names));
    Some(Figure { model, look, death_clip: death_clip.map(|index| index as u16) })
}

/// How a kind or an avatar looks in side-view maps.
pub(crate) fn build_cutout(cutout: &format::Cutout, assets: &mut Assets) -> Option<Figure> {
    cutout.figure.model.require("\"models/hero_ske.json\"");
    build(&cutout.figure, &cutout.animation, assets)
}

impl Figure {
    /// Makes this figure an alternative look for a kind. Scripts know the kind's own clips and bones, so each is matched with
    /// this figure's by name.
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

/// Returns the nodes whose names start with `tint`, or none if a material has that name.
fn tinted_nodes(tint: &str, model: &Model) -> Vec<usize> {
    let start = tint.trim().to_lowercase();
    let is_material = start.is_empty() || model.facts.materials.iter().any(|name| same_name(name, &start));
    let parts = model.facts.parts.iter().map(|part| part.node).filter(|_| !is_material);
    parts.filter(|node| model.facts.nodes[*node].to_lowercase().starts_with(&start)).collect()
}

/// Builds a clip from a file, whose first clip is used, or from a table that picks a clip and cuts a stretch out of it.
fn build_clip(clip: &Named<Either<File, Cut>>, model: Option<&Rc<Model>>, assets: &mut Assets) -> Clip {
    let (file, cut) = match &clip.value {
        Some(Either::First(file)) => (Some(file), None),
        Some(Either::Second(cut)) => (cut.model.as_ref(), Some(cut)),
        None => (None, None),
    };
    let borrowed = file.and_then(|file| borrow(file, assets));
    let found = cut.and_then(|cut| {
        let source = if cut.model.is_written() { borrowed.as_ref() } else { model };
        find_cut(cut, source.map(Rc::as_ref))
    });
    let (index, cut) = found.unwrap_or_default();
    let fit = |((file, source), model): ((&File, Rc<Model>), &Rc<Model>)| {
        let fitted = source.facts.rig.fit_clip(index, &model.facts.rig);
        if fitted.is_none() {
            let help = "both must be humanoids, or have bones with the same names";
            file.span
                .report(format!("the clip of `{}` moves none of the bones of `{}`", source.path, model.path), help);
        }
        Some(assets.serve_json(&fitted?))
    };
    Clip { name: clip.name.clone(), url: file.zip(borrowed).zip(model).and_then(fit), index, cut }
}

/// Returns the index of the clip that a cut picks, and the range of seconds to use.
fn find_cut(cut: &Cut, source: Option<&Model>) -> Option<(usize, Option<[f32; 2]>)> {
    let Some(source) = source else {
        // Without a model these keys have no effect, so a mistake in them need not keep a world from running.
        cut.of.excuse();
        cut.frames.excuse();
        cut.seconds.excuse();
        return None;
    };
    let names: Vec<String> = source.facts.clips.iter().enumerate().map(|(index, clip)| clip.name_at(index)).collect();
    let index = if cut.of.is_written() { cut.of.as_ref()?.find_in(&names)? } else { 0 };
    let Some(clip) = source.facts.clips.get(index) else {
        cut.span.report(format!("`{}` has no clip", source.path), "export it with its animation");
        return None;
    };
    let (stretch, per_second, unit) =
        match (cut.frames.is_written(), cut.seconds.is_written(), cut.fps.or(clip.frame_rate)) {
            (false, false, _) => return Some((index, None)),
            (false, true, _) => (&cut.seconds, 1.0, "seconds"),
            (true, true, _) => return cut.seconds.span.expected("left out, since there are `frames`"),
            (true, false, Some(rate)) => (&cut.frames, rate, "frames"),
            (true, false, None) => {
                cut.span.report("this model does not count in frames", "add `fps = 30`, or use `seconds`");
                return None;
            }
        };
    let [from, to] = stretch.value?.map(|it| it / per_second);
    if from > to || from > clip.seconds || to > clip.seconds * OVERRUN + 0.01 {
        let length = (clip.seconds * per_second * 100.0).round() / 100.0;
        return stretch.span.expected(&format!("[first, last], within the {length} {unit} of `{}`", clip.name));
    }
    Some((index, Some([from, to.min(clip.seconds)])))
}

/// Loads another file for its clips, as Mixamo gives them.
fn borrow(file: &File, assets: &mut Assets) -> Option<Rc<Model>> {
    let source = assets.model(file)?;
    if source.facts.clips.is_empty() {
        file.span.report(format!("`{}` has no clip", source.path), "export it with its animation");
        return None;
    }
    Some(source)
}
