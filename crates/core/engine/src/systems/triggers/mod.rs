//! Turns where things have moved into events: entering and leaving areas, and running into things.

mod areas;
mod touch;

use self::areas::Areas;
use self::touch::Touches;
use crate::state::MapState;
use crate::{Event, Handle, MapDef};

pub(crate) struct Triggers {
    areas: Areas,
    touches: Touches,
}

impl Triggers {
    pub(crate) fn new(def: &MapDef) -> Self {
        Self { areas: Areas::new(&def.areas), touches: Touches::default() }
    }

    pub(crate) fn step(&mut self, MapState { def, entities, moved, events, .. }: &mut MapState) {
        for entity in moved.iter().filter_map(|handle| entities.get(*handle)) {
            if !def.areas.is_empty() {
                self.areas.follow(&def.areas, entity, false, events);
            }
            if entity.is_player && entities.has_touchables() {
                self.touches.follow(entities, entity, events);
            }
        }
    }

    /// Call after an entity has been spawned or teleported. A player who appears in a portal must step in anew to travel.
    pub(crate) fn appear(&mut self, state: &mut MapState, handle: Handle) {
        if let Some(entity) = state.entities.get(handle).filter(|_| !state.def.areas.is_empty()) {
            self.areas.follow(&state.def.areas, entity, true, &mut state.events);
        }
    }

    pub(crate) fn leave_areas(&mut self, state: &mut MapState, entity: Handle) {
        for area in self.areas.forget(entity) {
            state.events.push(Event::Left { entity, area: area.into() });
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        self.areas.forget(handle);
        self.touches.forget(handle);
    }
}
