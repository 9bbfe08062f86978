//! Where an armature's bones are at one moment, with partial inheritance and IK worked out.

use std::f32::consts::PI;

use glam::{Affine2, Vec2};

use super::animation::Animation;
use super::armature::{Armature, Inherits, Reach};
use super::timeline::{Moment, Timeline};
use super::transform::{Transform, short_way};

/// A clip and a moment in it, or nothing for the setup pose.
pub(super) type Playing<'a> = Option<(&'a Animation<'a>, Moment)>;

pub(super) struct Posed {
    /// Each bone's transform in its parent, chosen so that plain inheritance gives the same result.
    pub(super) local: Vec<Transform>,
    pub(super) world: Vec<Affine2>,
}

pub(super) fn bones(armature: &Armature, playing: Playing) -> Posed {
    let mut local: Vec<Transform> = (0..armature.bones.len()).map(|bone| keyed(armature, bone, playing)).collect();
    let (mut world, mut is_solved) = (vec![Affine2::IDENTITY; local.len()], vec![false; local.len()]);
    let flips: Vec<bool> = local.iter().map(|own| own.scale.x < 0.0).collect();
    let is_flipped = |bone: Option<usize>| bone.is_some_and(|bone| flips[bone]);
    for &index in &armature.order {
        let bone = &armature.bones[index];
        let parent = bone.parent.map_or(Affine2::IDENTITY, |parent| world[parent]);
        if !is_solved[index] {
            world[index] = inherit(parent, is_flipped(bone.parent), local[index], bone.inherits);
        }
        for (number, reach) in armature.reaches.iter().enumerate().filter(|(_, reach)| reach.root == index) {
            let keys = playing.and_then(|(animation, now)| animation.reaches.get(&number)?.between(now));
            let (bend, weight) = keys.map_or((reach.bends_positive, reach.weight), |(from, to, share)| {
                (from.0, from.1 + (to.1 - from.1) * share)
            });
            if let Some(tip) = reach.tip {
                world[tip] = inherit(world[index], is_flipped(Some(index)), local[tip], armature.bones[tip].inherits);
                is_solved[tip] = true;
                bend_limb(
                    &mut world,
                    reach,
                    (tip, armature.bones[tip].length),
                    bend != (parent.matrix2.determinant() < 0.0),
                    weight,
                );
            } else {
                let (aim, own) = (world[reach.target].translation - world[index].translation, world[index].x_axis);
                world[index] = turned(world[index], short_way(aim.to_angle() - own.to_angle()) * weight);
            }
            is_solved[index] = true;
        }
        let Inherits { place, turn, scale, .. } = bone.inherits;
        let relative = parent.inverse() * world[index];
        if (is_solved[index] || !(place && turn && scale)) && relative.is_finite() {
            local[index] = Transform::of_matrix(relative);
        }
    }
    Posed { local, world }
}

/// Returns a bone's animated transform. Keys are relative to the setup pose.
fn keyed(armature: &Armature, bone: usize, playing: Playing) -> Transform {
    let setup = armature.bones[bone].setup;
    let Some((keys, now)) = playing.and_then(|(animation, now)| Some((animation.bones.get(&bone)?, now))) else {
        return setup;
    };
    let mix = |keys: &Timeline<Vec2>, default| {
        keys.between(now).map_or(default, |(from, to, share)| *from + (*to - *from) * share)
    };
    let angles = keys.angles.between(now).map_or(Vec2::ZERO, |(from, to, share)| {
        let is_back_to_first = std::ptr::eq(to, &keys.angles.keys[0].value);
        *from + if is_back_to_first { (*to - *from).map(short_way) } else { *to - *from } * share
    });
    Transform {
        at: setup.at + mix(&keys.shift, Vec2::ZERO),
        turn: setup.turn + angles.x,
        skew: setup.skew + angles.y,
        scale: setup.scale * mix(&keys.scale, Vec2::ONE),
    }
}

/// Returns a bone's world matrix. A parent that `is_flipped` in X points the other way, but that does not count as a rotation.
fn inherit(parent: Affine2, is_flipped: bool, mut own: Transform, inherits: Inherits) -> Affine2 {
    let (parent_turn, is_mirrored) = (parent.x_axis.to_angle(), parent.matrix2.determinant() < 0.0);
    let translation = if inherits.place { parent.transform_point2(own.at) } else { own.at };
    let matrix2 = if inherits.scale {
        own.turn -= if inherits.turn { 0.0 } else { parent_turn - PI * f32::from(is_flipped) };
        parent.matrix2 * own.matrix().matrix2
    } else {
        if inherits.turn {
            own.turn = parent_turn + if is_mirrored { -own.turn } else { own.turn };
            own.skew += if is_mirrored && inherits.reflection { PI } else { 0.0 };
        }
        own.matrix().matrix2
    };
    Affine2 { matrix2, translation }
}

/// Rotates a matrix about its own origin.
fn turned(matrix: Affine2, angle: f32) -> Affine2 {
    Affine2 { matrix2: glam::Mat2::from_angle(angle) * matrix.matrix2, ..matrix }
}

/// Turns two bones so that the end of the second, of this length, comes as near to the target as it can.
fn bend_limb(world: &mut [Affine2], reach: &Reach, (tip, length): (usize, f32), is_positive: bool, weight: f32) {
    let [hip, knee, goal] = [reach.root, tip, reach.target].map(|bone| world[bone].translation);
    let (upper, lower, distance) = (hip.distance(knee), (world[tip].x_axis * length).length(), hip.distance(goal));
    // The law of cosines gives the angle. A goal that is out of reach straightens the limb, and one that is too near folds it.
    let opening =
        ((upper * upper + distance * distance - lower * lower) / (2.0 * upper * distance)).clamp(-1.0, 1.0).acos();
    let opening = if opening.is_nan() { 0.0 } else { opening };
    let wanted = (goal - hip).to_angle() + if is_positive { -opening } else { opening };
    let full_swing = short_way(wanted - (knee - hip).to_angle());
    let swing = full_swing * weight;
    world[reach.root] = turned(world[reach.root], swing);

    let knee = hip + Vec2::from_angle(swing).rotate(knee - hip);
    let carried = turned(Affine2 { translation: knee, ..world[tip] }, swing);
    let bend = short_way((goal - knee).to_angle() - world[tip].x_axis.to_angle() - full_swing);
    world[tip] = turned(carried, bend * weight);
}
