//! Compares what some bots draw with the server's truth.
//!
//! The truth is the exact state that the server sends each player of its own avatar, twice a second. When an observer
//! draws that player at that tick, the distance between the two is one sample.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec3Swizzles};
use holm_client::{Figure, Play};
use holm_protocol::EntityId;
use serde::Serialize;

use super::report::rounded;

const NEAREST: usize = 50;
const RANGES: [(&str, f64); 3] = [("0-30m", 30.0), ("30-60m", 60.0), ("60m+", f64::INFINITY)];
/// Somebody who was drawn for fewer frames than this may not have had time to move.
const FRAMES_TO_MOVE: u32 = 30;

#[derive(Default)]
pub(super) struct Audit {
    /// The newest tick and position of each player.
    truths: HashMap<EntityId, (f64, DVec3)>,
    /// The figures as they were last drawn, by observer and then by place in its view.
    last_drawn: Vec<Vec<Option<Figure>>>,
    frame: Vec<(usize, Figure, f64)>,
    /// Each sample's error in metres and its delay in ticks, by group.
    samples: BTreeMap<&'static str, Vec<(f64, f64)>>,
    /// For each player seen: the frames in which it was drawn, and the metres that it moved in them.
    paths: HashMap<EntityId, (u32, f64)>,
    ticks_watched: f64,
    farthest: f64,
    fewest_players_in_view: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Error {
    pub(super) p99: f64,
    max: f64,
    /// How far behind the observer's own avatar these are drawn, on average.
    delay_ms: f64,
    samples: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Observed {
    pub(super) seen: usize,
    pub(super) moving: usize,
    speed: f64,
    pub(super) farthest: f64,
    pub(super) fewest_players_in_view: usize,
}

impl Audit {
    pub(super) fn note_truth(&mut self, play: &Play) {
        if let Some((tick, body)) = play.stats().confirmed {
            self.truths.insert(play.id(), (tick.0.into(), body.position));
        }
    }

    /// Draws one frame, which is counted only while `is_measuring`.
    pub(super) fn observe(&mut self, observer: usize, play: &mut Play, is_measuring: bool) {
        let me = play.me();
        self.frame.clear();
        play.draw(|place, figure| self.frame.push((place, figure, figure.position.xz().distance(me.position.xz()))));
        if !is_measuring {
            return;
        }
        self.farthest = self.frame.iter().fold(self.farthest, |farthest, (.., metres)| farthest.max(*metres));
        self.frame.retain(|(_, figure, _)| figure.kind == me.kind);
        self.fewest_players_in_view = Some(self.frame.len().min(self.fewest_players_in_view.unwrap_or(usize::MAX)));
        if self.frame.len() > NEAREST {
            self.frame.select_nth_unstable_by(NEAREST, |a, b| a.2.total_cmp(&b.2));
        }

        self.last_drawn.resize_with(self.last_drawn.len().max(observer + 1), Vec::new);
        let last_drawn = &mut self.last_drawn[observer];
        for (rank, &(place, figure, metres)) in self.frame.iter().enumerate() {
            last_drawn.resize(last_drawn.len().max(place + 1), None);
            let Some(last) = last_drawn[place].replace(figure).filter(|last| last.id == figure.id) else { continue };
            // A long gap means that the entity left the view, and has come back to the same place in the list.
            if figure.tick - last.tick > 60.0 {
                continue;
            }
            let path = self.paths.entry(figure.id).or_default();
            *path = (path.0 + 1, path.1 + figure.position.xz().distance(last.position.xz()));
            self.ticks_watched += figure.tick - last.tick;

            if let Some(&(tick, truth)) =
                self.truths.get(&figure.id).filter(|(tick, _)| last.tick < *tick && *tick <= figure.tick)
            {
                let drawn = last.position.lerp(figure.position, (tick - last.tick) / (figure.tick - last.tick));
                let range = RANGES.iter().find(|(_, limit)| metres <= *limit).map_or("", |(name, _)| name);
                for group in [range, if rank < NEAREST { "nearest50" } else { "beyondNearest50" }] {
                    self.samples.entry(group).or_default().push((drawn.distance(truth), me.tick - figure.tick));
                }
            }
        }
    }

    pub(super) fn errors(&mut self, tick_rate: f64) -> BTreeMap<&'static str, Error> {
        let summarise = |samples: &mut Vec<(f64, f64)>| {
            samples.sort_by(|a, b| a.0.total_cmp(&b.0));
            let delay_ticks = samples.iter().map(|sample| sample.1).sum::<f64>() / samples.len() as f64;
            Error {
                p99: rounded(samples[samples.len() * 99 / 100].0, 3),
                max: rounded(samples[samples.len() - 1].0, 3),
                delay_ms: rounded(delay_ticks / tick_rate * 1000.0, 0),
                samples: samples.len(),
            }
        };
        self.samples.iter_mut().map(|(group, samples)| (*group, summarise(samples))).collect()
    }

    pub(super) fn observed(&self, tick_rate: f64) -> Observed {
        let seen = || self.paths.values().filter(|(frames, _)| *frames >= FRAMES_TO_MOVE);
        let metres: f64 = self.paths.values().map(|(_, metres)| metres).sum();
        Observed {
            seen: seen().count(),
            moving: seen().filter(|(_, metres)| *metres > 0.0).count(),
            speed: rounded(metres / self.ticks_watched.max(1.0) * tick_rate, 2),
            farthest: rounded(self.farthest, 1),
            fewest_players_in_view: self.fewest_players_in_view.unwrap_or(0),
        }
    }
}
