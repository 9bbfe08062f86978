//! Finds the entities that a behaviour's `Target` refers to.

use crate::entity::Entity;
use crate::state::MapState;
use crate::{Handle, Target};

/// Returns the slots of the entities other than `me` that match a target and are within a distance.
pub(super) fn matching(state: &MapState, target: Target, me: Handle, within: f32) -> impl Iterator<Item = u32> {
    let (entities, are_players) = (&state.entities, target == Target::Kind(state.def.player_kind));
    let spot = entities.spot(me);
    let (kind, one) = match target {
        Target::Kind(kind) => (Some(kind), None),
        Target::One(one) => (None, entities.get(one).filter(|_| entities.spot(one).distance(spot) <= within)),
    };
    let of_kind = kind.into_iter().flat_map(move |kind| {
        let is_of_kind =
            move |slot: &u32| are_players || entities.in_slot(*slot).is_some_and(|other| other.kind == kind);
        entities.slots_near(spot, within, are_players).filter(is_of_kind)
    });
    of_kind.chain(one.map(|one| one.handle.slot)).filter(move |slot| *slot != me.slot && !entities.is_spectator(*slot))
}

pub(super) fn nearest(state: &MapState, target: Target, me: Handle, within: f32) -> Option<&Entity> {
    let distance = |slot: &u32| state.entities.frame.spot(*slot).distance_squared(state.entities.spot(me)).to_bits();
    state.entities.in_slot(matching(state, target, me, within).min_by_key(distance)?)
}
