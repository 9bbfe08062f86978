//! Players running into things, such as coins.

use crate::entities::Entities;
use crate::entity::Entity;
use crate::{Event, Handle};

/// Bodies this near count as touching, so that a small thing need not be hit exactly.
const TOUCH_METRES: f32 = 0.3;
/// Touchable entities are sought this far beyond the player's radius, so a wider one is not touched at its rim.
const SEARCH_METRES: f32 = 8.0;

#[derive(Default)]
pub(super) struct Touches {
    /// What each player is touching, by slot.
    touching: Vec<Vec<Handle>>,
}

impl Touches {
    /// Call after a player has moved.
    pub(super) fn follow(&mut self, entities: &Entities, player: &Entity, events: &mut Vec<Event>) {
        // A carrier touches things for all who are aboard it.
        let Entity { body, movement, .. } =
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
                && !player.is_dead()
        };
        let reach = 2.0 * half_axis + movement.radius + SEARCH_METRES;
        let near = entities.touchables_around(entities.spot(player.handle), reach);
        let touched: Vec<Handle> = near.filter(is_touched).map(|other| other.handle).collect();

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
