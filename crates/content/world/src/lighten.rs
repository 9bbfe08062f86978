//! Fits the art of a map to each quality, by swapping heavy files for lighter ones.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};

use holm_import::{Budget, LEAST_COMPRESSED, is_heavy_picture};
use serde::Serialize;

use crate::assets::{Asset, Assets};
use crate::scene::{Lighter, Scene, Url};

/// What a page may be sent of one map's art, at low quality and at high.
const MOST_TRIANGLES: [usize; 2] = [300_000, 2_500_000];
const MOST_PIXELS: [u64; 2] = [9_000_000, 100_000_000];
const LONGEST_SIDE: [u32; 2] = [2048, 4096];
const SIDES: [u32; 9] = [4096, 2048, 1536, 1024, 768, 512, 384, 256, 128];
/// A model has levels of detail if it has more triangles than this: as a kind or the like, and as scenery that stands still.
pub(crate) const MOST_PLAIN_TRIANGLES: [usize; 2] = [500, 1500];
const MOST_THREADS: usize = 8;

/// What one file asks of a page.
#[derive(Clone, Default)]
pub(crate) struct Cost {
    pub(crate) path: String,
    /// None for a picture.
    pub(crate) triangles: Option<usize>,
    pub(crate) has_clips: bool,
    /// Each picture's size, and the length of its file.
    pub(crate) pictures: Vec<([u32; 2], usize)>,
}

/// The bytes to download and the bytes of texture at low quality, by the author's path, for the files that were made lighter.
pub(crate) type Sizes = HashMap<String, [usize; 2]>;

#[derive(Clone, Copy)]
struct Job<'a> {
    url: &'a Url,
    budget: Budget,
    is_for_high: bool,
}

pub(crate) fn lighten(scene: &Scene, assets: &mut Assets) -> (Lighter, Sizes) {
    let costs = assets.costs.clone();
    let files_of = |json: String| urls_in(&json).filter(|url| costs.contains_key(*url)).map(str::to_owned).collect();
    let [all, moving]: [BTreeSet<Url>; 2] =
        [text_of(scene), text_of(&(&scene.parts, &scene.platforms, scene.shared_scene))].map(files_of);
    // A page holds few locations at a time, so only the heaviest counts.
    let streamed: Vec<BTreeSet<Url>> = scene.locations.iter().map(text_of).map(files_of).collect();
    let total = |measure: &dyn Fn(&Cost) -> u64| {
        let always = all.iter().filter(|url| !streamed.iter().any(|files| files.contains(*url)));
        let of_location = streamed.iter().map(|files| files.iter().map(|url| measure(&costs[url])).sum::<u64>());
        always.map(|url| measure(&costs[url])).sum::<u64>() + of_location.max().unwrap_or(0)
    };

    let (mut jobs, mut sizes) = (Vec::new(), Sizes::new());
    for quality in 0..2 {
        let fits = |side: &u32| *side <= LONGEST_SIDE[quality] && total(&|it| it.pixels(*side)) <= MOST_PIXELS[quality];
        let longest_side = SIDES.into_iter().find(fits).unwrap_or(SIDES[SIDES.len() - 1]);
        // It goes in coarse steps, so that adding a model seldom has all the others made again.
        let mut steps = 0;
        while steps < 12 && total(&|it| it.kept_triangles(steps) as u64) > MOST_TRIANGLES[quality] as u64 {
            steps += 1;
        }
        for url in &all {
            let (cost, is_still) = (&costs[url], !moving.contains(url) && !costs[url].has_clips);
            let has_levels = cost.triangles.unwrap_or(0) > MOST_PLAIN_TRIANGLES[usize::from(is_still)];
            let has_pictures = cost.pictures.iter().any(|(size, bytes)| is_heavy_picture(*size, *bytes, longest_side));
            if has_levels || has_pictures {
                let longest_side = if has_pictures { longest_side } else { SIDES[0] };
                // A small model has the same budget at both qualities, so it is made only once.
                let is_high = quality == 1 && (has_pictures || cost.triangles >= Some(LEAST_COMPRESSED));
                let budget = Budget { triangles: cost.kept_triangles(steps), longest_side, is_high, is_still };
                jobs.push(Job { url, budget, is_for_high: quality == 1 });
            }
        }
    }

    let mut lighter = Lighter::default();
    for (at, made) in make_all(&jobs, assets) {
        let (Job { url, budget, is_for_high }, length) = (jobs[at], made.bytes.len());
        let ending = made.media_type.strip_prefix("image/").unwrap_or("glb");
        let table = if is_for_high { &mut lighter.high } else { &mut lighter.low };
        table.insert(url.clone(), assets.serve(ending, made.media_type, made.bytes.to_vec()));
        if !is_for_high {
            sizes.insert(costs[url].path.clone(), [length, costs[url].pixels(budget.longest_side) as usize * 16 / 3]);
        }
    }
    (lighter, sizes)
}

impl Cost {
    fn pixels(&self, longest_side: u32) -> u64 {
        let scaled = |([width, height], _): &([u32; 2], usize)| {
            let scale = (f64::from(longest_side) / f64::from(*width.max(height))).min(1.0);
            (f64::from(*width) * f64::from(*height) * scale * scale) as u64
        };
        self.pictures.iter().map(scaled).sum()
    }

    /// Each step keeps about 70% of what a model has beyond a plain one's triangles.
    fn kept_triangles(&self, steps: i32) -> usize {
        let (own, plain) = (self.triangles.unwrap_or(0), MOST_PLAIN_TRIANGLES[0]);
        own.min(plain) + (own.saturating_sub(plain) as f64 * 0.7f64.powi(steps)) as usize
    }
}

/// Returns the results by the places of their jobs. A job without one leaves its file as it is.
fn make_all(jobs: &[Job], assets: &Assets) -> BTreeMap<usize, Asset> {
    let (next, cache) = (AtomicUsize::new(0), &assets.lighter_files);
    let sources: Vec<&Asset> = jobs.iter().map(|job| assets.served(job.url)).collect();
    let work = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|at| *at < jobs.len());
        places.filter_map(|at| Some((at, cache.get(jobs[at].url, sources[at], jobs[at].budget)?))).collect::<Vec<_>>()
    };
    let count = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(jobs.len());
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap_or_default()).collect()
    })
}

pub(crate) fn text_of(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a scene's keys are all text")
}

fn urls_in(json: &str) -> impl Iterator<Item = &str> {
    json.split('"').filter(|text| text.starts_with("world/"))
}
