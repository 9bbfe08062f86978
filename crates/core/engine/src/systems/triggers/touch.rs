//! Players running into things, such as coins.

use holm_sim::{ColliderId, Filter};

use crate::entity::Entity;
use crate::state::MapState;
use crate::{Event, Handle};

/// Bodies this near count as touching, so that a small thing need not be hit exactly.
const TOUCH_METRES: f32 = 0.3;
/// A solid is touched by its own shape, so it needs far less.
const SOLID_TOUCH_METRES: f32 = 0.06;
/// Touchable entities are sought this far beyond the player's radius, so a wider one is not touched at its rim.
const SEARCH_METRES: f32 = 8.0;

#[derive(Default)]
pub(super) struct Touches {
    /// What each player is touching, by slot.
    touching: Vec<Vec<Handle>>,
    /// This is only a buffer.
    colliders: Vec<ColliderId>,
}

impl Touches {
    /// Call after a player has moved.
    pub(super) fn follow(&mut self, state: &mut MapState, player: Handle) {
        let MapState { def, entities, stepper, solids, events, .. } = state;
        let Some(player) = entities.get(player) else { return };
        // A carrier touches things for all who are aboard it.
        let Entity { handle, body, movement, .. } =
            player.parent.as_ref().and_then(|it| entities.get(it.carrier)).unwrap_or(player);
        let half_axis = movement.half_axis();
        let is_touched = |other: &&Entity| {
            let mut apart = (other.body.position - body.position).as_vec3();
            if half_axis > 0.0 {
                let ahead = body.yaw().axes().0;
                apart -= ahead * apart.dot(ahead).clamp(-half_axis, half_axis);
            }
            apart.with_y(0.0).length() <= movement.radius + other.movement.radius + TOUCH_METRES
                && (-other.movement.height - TOUCH_METRES..movement.height + TOUCH_METRES).contains(&apart.y)
                && other.is_visible_to(player)
                && other.parent.as_ref().is_none_or(|parent| parent.carrier != player.handle)
                && !player.is_dead()
        };
        let reach = 2.0 * half_axis + movement.radius + SEARCH_METRES;
        let near = entities.touchables_around(entities.spot(player.handle), reach);
        let mut touched: Vec<Handle> = near.filter(is_touched).map(|other| other.handle).collect();
        if def.level.space.has_entities() && !player.is_dead() {
            stepper.set_filter(Filter { own: Some(handle.id.collider()), ..player.filter() });
            stepper.list_touched(&def.level.space, movement, body, SOLID_TOUCH_METRES, &mut self.colliders);
            stepper.set_filter(Filter::default());
            for owner in self.colliders.iter().filter_map(|id| solids.owner_of(*id)) {
                if !touched.contains(&owner) {
                    touched.push(owner);
                }
            }
        }

        self.touching.resize_with(self.touching.len().max(player.handle.index() + 1), Vec::new);
        let before = &mut self.touching[player.handle.index()];
        for with in touched.iter().filter(|other| !before.contains(other)) {
            events.push(Event::Touched { player: player.handle, with: *with });
        }
        *before = touched;
    }

    pub(super) fn forget(&mut self, handle: Handle) {
        if let Some(touching) = self.touching.get_mut(handle.index()) {
            touching.clear();
        }
    }
}
