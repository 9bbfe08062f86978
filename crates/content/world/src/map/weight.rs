//! Warns of a map that a cheap phone could not draw.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::DVec3;
use holm_format::{Problem, Source};

use crate::assets::Model;
use crate::lighten::{MOST_PLAIN_TRIANGLES, Sizes};
use crate::scene::Props;

const MOST_TRIANGLES: f64 = 300_000.0;
const COARSEST_TRIANGLES: usize = 300;
const MOST_MERGED_COPIES: usize = 16;
const MOST_DRAW_CALLS: usize = 120;
const MOST_TEXTURE_MB: usize = 128;
const MOST_DOWNLOAD_MB: usize = 20;
/// With `quality=low`, draw distances shrink to this share, and about this much of what is round a player is in view.
const LOW_REACH: f64 = 0.6;
const SHARE_IN_VIEW: f64 = 0.4;
/// Things this near are drawn whichever way the player looks, for their shadows.
const NEAR_METRES: f64 = 30.0;

/// What a map asks of a phone. Each is an estimate, and then the most that is plenty.
#[derive(Clone, Copy, serde::Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct MapCost {
    triangles: [usize; 2],
    draw_calls: [usize; 2],
    download_mb: [usize; 2],
    texture_mb: [usize; 2],
}

#[derive(Default)]
pub(super) struct Weight {
    /// Bytes to fetch and bytes of texture, by file.
    files: BTreeMap<String, [usize; 2]>,
    triangles: BTreeMap<String, f64>,
    draw_calls: usize,
}

impl Weight {
    pub(super) fn add_file(&mut self, name: &str, download_bytes: usize, texture_bytes: usize) {
        self.files.insert(name.into(), [download_bytes, texture_bytes]);
    }

    /// Counts copies of a model, or of a box if there is no model. `in_view` may have a fraction.
    pub(super) fn add_copies(&mut self, model: Option<&Model>, in_view: f64) {
        let (name, triangles, materials) =
            model.map_or(("boxes", 12, 1), |it| (&it.path, it.triangles(), it.materials()));
        // A heavier model has levels of detail, and a page draws the coarsest if it must.
        let triangles =
            if triangles > MOST_PLAIN_TRIANGLES[1] { COARSEST_TRIANGLES.max(triangles / 50) } else { triangles };
        *self.triangles.entry(name.into()).or_default() += triangles as f64 * in_view;
        self.draw_calls += if in_view > 0.0 { materials } else { 0 };
        if let Some(model) = model {
            self.add_file(&model.path, model.download_bytes, model.texture_bytes);
        }
    }

    pub(super) fn add_props(&mut self, model: Option<&Model>, props: &Props, eye: DVec3, fog: f32) {
        let reach = props.look.draw_distance.map_or(fog.into(), |distance| f64::from(distance) * LOW_REACH);
        let share = |placement: &[f64]| match DVec3::from_slice(placement).distance(eye) {
            distance if distance > reach => 0.0,
            distance if distance < NEAR_METRES => 1.0 + f64::from(props.look.casts_shadow),
            _ => SHARE_IN_VIEW,
        };
        let (before, is_plain) = (self.draw_calls, props.look.surface.is_none() && props.look.finish.is_none());
        self.add_copies(model, props.placements.chunks(9).map(share).sum());
        // A page draws together the plain boxes of which there are few of a colour.
        if model.is_none() && is_plain && props.placements.len() <= 9 * MOST_MERGED_COPIES {
            self.draw_calls = before.max(1);
        }
    }

    /// Named scenery is drawn together by model, whatever its colours.
    pub(super) fn add_parts(&mut self, models: &[Option<Rc<Model>>]) {
        let mut groups = BTreeMap::new();
        for model in models.iter().map(Option::as_deref) {
            groups.entry(model.map(|it| &it.path)).or_insert((model, 0.0)).1 += 0.5;
        }
        for (model, in_view) in groups.into_values() {
            self.add_copies(model, in_view);
        }
    }

    pub(super) fn judge(mut self, lighter: Sizes, map: &Source) -> MapCost {
        for (path, sizes) in &mut self.files {
            *sizes = lighter.get(path).copied().unwrap_or(*sizes);
        }
        let warn = |cause: String, help: String| {
            let cause = format!("this map is too heavy for a phone: {cause}");
            map.add(Problem { is_warning: true, ..Problem::in_file(map.path(), cause, Some(&help)) });
        };
        let triangles: f64 = self.triangles.values().sum();
        if let Some((name, most)) =
            self.triangles.iter().max_by(|a, b| a.1.total_cmp(b.1)).filter(|_| triangles > MOST_TRIANGLES)
        {
            warn(
                format!("about {triangles:.0} triangles are in view at the start, and {MOST_TRIANGLES} is plenty"),
                format!("`{name}` has {most:.0} of them: simplify it, use fewer, or give it a `draw_distance`"),
            );
        }
        if self.draw_calls > MOST_DRAW_CALLS {
            warn(
                format!("it takes about {} draw calls, and {MOST_DRAW_CALLS} is plenty", self.draw_calls),
                "each material of each model is one, and so is each colour of box: share them".into(),
            );
        }
        for (part, what, most) in
            [(0, "its files are", MOST_DOWNLOAD_MB), (1, "its textures unpack to", MOST_TEXTURE_MB)]
        {
            let megabytes = self.files.values().map(|sizes| sizes[part]).sum::<usize>() / 1_000_000;
            if let Some((name, sizes)) =
                self.files.iter().max_by_key(|(_, sizes)| sizes[part]).filter(|_| megabytes > most)
            {
                let help = format!(
                    "`{name}` is the largest, at {} MB: make it or its pictures smaller",
                    sizes[part] / 1_000_000
                );
                warn(format!("{what} {megabytes} MB, and {most} is plenty"), help);
            }
        }
        let [download, texture] =
            [0, 1].map(|part| self.files.values().map(|sizes| sizes[part]).sum::<usize>().div_ceil(1_000_000));
        MapCost {
            triangles: [triangles as usize, MOST_TRIANGLES as usize],
            draw_calls: [self.draw_calls, MOST_DRAW_CALLS],
            download_mb: [download, MOST_DOWNLOAD_MB],
            texture_mb: [texture, MOST_TEXTURE_MB],
        }
    }
}
