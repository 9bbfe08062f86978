//! Players running into things, such as coins.

use super::Map;
use crate::details::Onlooker;
use crate::{Event, Handle};

/// Bodies this near count as touching, so that a small thing need not be hit exactly.
const TOUCH_METRES: f32 = 0.3;
/// Beyond the player's own radius. Nothing wider than this is touched at its rim.
const SEARCH_METRES: f32 = 8.0;

impl Map {
    pub(super) fn feel(&mut self, handle: Handle) {
        let (Some(player), Some(avatar)) = (self.players.get_mut(handle), self.entities.get(handle)) else { return };
        let onlooker = Onlooker { id: handle.id, party: player.viewer.party };
        // A ship touches things for all who are aboard it.
        let toucher = player.carrier.and_then(|carrier| self.entities.get(carrier)).unwrap_or(avatar);
        let (ahead, movement) = (toucher.controls.yaw.axes().0, &toucher.movement);
        let keel = movement.hull.map_or(0.0, |hull| (hull.length / 2.0 - movement.radius).max(0.0));
        let near = self
            .entities
            .touchables
            .around(self.entities.spots[handle.index()], 2.0 * keel + movement.radius + SEARCH_METRES);
        let touched = near.filter_map(|slot| {
            let other = self.entities.in_slot(slot)?;
            let apart = (other.body.position - toucher.body.position).as_vec3();
            let apart = apart - ahead * apart.dot(ahead).clamp(-keel, keel);
            let is_near = apart.with_y(0.0).length() <= movement.radius + other.movement.radius + TOUCH_METRES
                && (-other.movement.height - TOUCH_METRES..movement.height + TOUCH_METRES).contains(&apart.y);
            (is_near && other.details.is_visible_to(onlooker) && !avatar.details.is_dead())
                .then_some(Handle { slot, id: other.id })
        });
        let touched: Vec<Handle> = touched.collect();
        let fresh = touched.iter().filter(|other| !player.touching.contains(other));
        self.events.extend(fresh.map(|other| Event::Touched { player: handle, with: *other }));
        player.touching = touched;
    }
}
