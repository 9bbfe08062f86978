//! A clip's timelines, in the combined form of 4.5 and 5.0 or the split form of 5.5.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Vec2, Vec4};

use super::armature::{self, Armature, places};
use super::pose::Playing;
use super::timeline::{Moment, Timeline};
use super::transform::{Transform, pair, short_way};
use crate::document::Document;
use crate::json::Json;
use crate::{Result, check};

const MAX_FRAMES: f32 = 100_000.0;

pub(super) struct Animation<'a> {
    pub(super) name: &'a str,
    pub(super) frames: usize,
    pub(super) loops: bool,
    pub(super) bones: HashMap<usize, BoneKeys<'a>>,
    pub(super) slots: HashMap<usize, SlotKeys<'a>>,
    /// Mesh deformations, by slot and the mesh's name. Each key has an `offset` and `vertices`.
    pub(super) deforms: HashMap<(usize, &'a str), Timeline<'a, &'a Json>>,
    /// For each IK constraint, whether it bends the positive way, and its weight.
    pub(super) reaches: HashMap<usize, Timeline<'a, (bool, f32)>>,
    /// Each slot's place from the back, or nothing for the usual order.
    pub(super) order: Timeline<'a, Vec<usize>>,
}

pub(super) struct BoneKeys<'a> {
    pub(super) shift: Timeline<'a, Vec2>,
    /// Turn and skew.
    pub(super) angles: Timeline<'a, Vec2>,
    pub(super) scale: Timeline<'a, Vec2>,
}

pub(super) struct SlotKeys<'a> {
    pub(super) shown: Timeline<'a, Option<usize>>,
    pub(super) colour: Timeline<'a, Vec4>,
}

impl<'a> Animation<'a> {
    pub(super) fn at(&'a self, frame: f32) -> Playing<'a> {
        Some((self, Moment { frame, period: if self.loops { self.frames as f32 } else { 0.0 } }))
    }

    pub(super) fn read(json: &'a Json, armature: &Armature, document: &Document) -> Result<Self> {
        let frames = json["duration"].number_or(1.0);
        check((0.0..=MAX_FRAMES).contains(&frames), "a clip's length is not between 0 and 100,000 frames")?;
        document.accessors.spend(armature.bones.len() + armature.slots.len() + armature.reaches.len() + 64)?;
        if json["frame"].items().iter().any(has_actions) {
            document.warnings.leave_out("events and actions");
        }
        if json["timeline"].is_set() {
            document.warnings.leave_out("timelines of version 5.6");
        }
        let bones = places(armature.bones.iter().map(|bone| bone.name));
        let slots = places(armature.slots.iter().map(|slot| slot.name));
        let reaches = places(armature.reaches.iter().map(|reach| reach.name));
        let named = |list: &str, key: &'static str, known: &armature::Places| {
            let found = json[list].items().iter().filter_map(|it| Some((*known.get(it[key].text())?, it)));
            found.collect::<Vec<_>>().into_iter()
        };
        let order = &json["zOrder"]["frame"];
        document.accessors.spend(2 * order.items().len() * armature.slots.len())?;
        let reach = |key: &Json| (key["bendPositive"].flag().unwrap_or(true), key["weight"].number_or(1.0));
        Ok(Self {
            name: json["name"].text(),
            frames: frames.round() as usize,
            loops: json["playTimes"].number() == Some(0.0),
            bones: named("bone", "name", &bones).map(|(bone, json)| (bone, BoneKeys::read(json))).collect(),
            slots: named("slot", "name", &slots).map(|(slot, json)| (slot, SlotKeys::read(json, document))).collect(),
            deforms: named("ffd", "slot", &slots)
                .map(|(slot, it)| ((slot, it["name"].text()), Timeline::read(&it["frame"], |key| key)))
                .collect(),
            reaches: named("ik", "name", &reaches)
                .map(|(index, json)| (index, Timeline::read(&json["frame"], reach)))
                .collect(),
            order: Timeline::read(order, |key| draw_order(key["zOrder"].numbers(), armature.slots.len())),
        })
    }
}

impl<'a> BoneKeys<'a> {
    fn read(json: &'a Json) -> Self {
        if json["frame"].is_set() {
            let (keys, whole) = (&json["frame"], |key: &Json| Transform::read(&key["transform"]));
            return Self {
                shift: Timeline::read(keys, |key| whole(key).at),
                angles: turns(keys, |key| Vec2::new(whole(key).turn, whole(key).skew)),
                scale: Timeline::read(keys, |key| whole(key).scale),
            };
        }
        Self {
            shift: Timeline::read(&json["translateFrame"], |key| pair(key, ["x", "y"], 0.0)),
            angles: turns(&json["rotateFrame"], |key| pair(key, ["rotate", "skew"], 0.0).map(f32::to_radians)),
            scale: Timeline::read(&json["scaleFrame"], |key| pair(key, ["x", "y"], 1.0)),
        }
    }
}

/// Each key turns the short way from the one before, unless that one asked for a direction and whole turns.
fn turns<'a>(keys: &'a Json, angles: impl Fn(&Json) -> Vec2) -> Timeline<'a, Vec2> {
    let mut before: Option<(f32, f32)> = None;
    Timeline::read(keys, |key| {
        let mut now = angles(key);
        now.x = match before {
            None => now.x,
            Some((last, 0.0)) => last + short_way(now.x - last),
            Some((last, count)) if (now.x - last) * count >= 0.0 => now.x + TAU * (count - count.signum()),
            Some((_, count)) => now.x + TAU * count,
        };
        before = Some((now.x, key["clockwise"].or(&key["tweenRotate"]).number_or(0.0)));
        now
    })
}

impl<'a> SlotKeys<'a> {
    fn read(json: &'a Json, document: &Document) -> Self {
        let [shown, colours] = ["displayFrame", "colorFrame"].map(|key| json[key].or(&json["frame"]));
        if shown.items().iter().any(has_actions) {
            document.warnings.leave_out("events and actions");
        }
        Self {
            shown: Timeline::read(shown, |key| armature::shown(key["value"].or(&key["displayIndex"]))),
            colour: Timeline::read(colours, |key| armature::colour(key["value"].or(&key["color"]), document)),
        }
    }
}

fn has_actions(key: &Json) -> bool {
    ["event", "events", "sound", "action", "actions"].iter().any(|name| key[name].is_set())
}

/// Builds a draw order from pairs of a slot and how far it moves. The other slots fill the gaps, in their usual order.
fn draw_order(moves: &[f64], slots: usize) -> Vec<usize> {
    let (mut places, mut is_taken) = (vec![None; slots], vec![false; slots]);
    for [slot, place] in moves.as_chunks().0.iter().map(|[slot, by]| [*slot as usize, (slot + by) as usize]) {
        if slot < slots && place < slots && places[slot].is_none() && !std::mem::replace(&mut is_taken[place], true) {
            places[slot] = Some(place);
        }
    }
    let mut free = (0..slots).filter(|place| !is_taken[*place]);
    places.into_iter().filter_map(|place| place.or_else(|| free.next())).collect()
}
