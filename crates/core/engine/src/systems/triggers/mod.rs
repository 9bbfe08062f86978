//! Turns where things have moved into events: entering and leaving areas, and running into things.

mod areas;
mod touch;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};

use self::areas::Areas;
use self::touch::Touches;
use crate::state::MapState;
use crate::{Event, Handle, MapDef};

pub(crate) struct Triggers {
    areas: Areas,
    touches: Touches,
    /// The areas that scripts have moved, with the middles of their floors.
    moved_areas: BTreeMap<usize, DVec3>,
    /// Those that follow an entity, with their offsets in its space.
    attached_areas: BTreeMap<usize, (Handle, Vec3)>,
}

impl Triggers {
    pub(crate) fn new(def: &MapDef) -> Self {
        Self {
            areas: Areas::new(&def.areas),
            touches: Touches::default(),
            moved_areas: BTreeMap::new(),
            attached_areas: BTreeMap::new(),
        }
    }

    /// Takes up the areas of a new definition. One that is as it was `before` stays wherever a script has put it.
    pub(crate) fn amend(&mut self, state: &mut MapState, before: &MapDef, running: &MapDef) {
        let areas = &mut std::sync::Arc::make_mut(&mut state.def).areas;
        for index in self.moved_areas.keys().filter(|index| before.areas[**index] == areas[**index]).collect::<Vec<_>>()
        {
            areas[*index] = running.areas[*index].clone();
        }
        self.areas.index(areas);
        for index in self.moved_areas.keys() {
            self.areas.check_everywhere(*index);
        }
    }

    pub(crate) fn step(&mut self, state: &mut MapState) {
        self.attached_areas.retain(|_, (entity, _)| state.entities.get(*entity).is_some());
        for (area, attachment) in self.attached_areas.clone() {
            self.move_area(state, area, attachment);
        }
        let has_touchables = state.entities.has_touchables() || state.def.level.space.has_entities();
        for index in 0..state.moved.len() {
            let Some(entity) = state.entities.present(state.moved[index]) else { continue };
            if !state.def.areas.is_empty() {
                self.areas.follow(&state.def.areas, entity, false, &mut state.events);
            }
            if entity.is_player && has_touchables {
                self.touches.follow(state, state.moved[index]);
            }
        }
    }

    pub(crate) fn moved_area(&self, area: usize) -> Option<DVec3> {
        self.moved_areas.get(&area).copied()
    }

    pub(crate) fn attach_area(&mut self, state: &mut MapState, area: usize, to: Option<(Handle, Vec3)>) {
        self.attached_areas.remove(&area);
        if let Some(attachment) = to {
            self.attached_areas.insert(area, attachment);
            self.move_area(state, area, attachment);
        }
    }

    /// Moves an area to its entity, and looks again at all that is where it was or where it now is.
    fn move_area(&mut self, state: &mut MapState, index: usize, (entity, offset): (Handle, Vec3)) {
        let Some(floor) = state.entities.get(entity).map(|entity| entity.body.to_world(offset)) else { return };
        match self.moved_areas.insert(index, floor) {
            Some(before) if before == floor => return,
            Some(_) => {}
            None => self.areas.check_everywhere(index),
        }
        let area = &mut Arc::make_mut(&mut state.def).areas[index];
        let before = std::mem::replace(&mut area.region.centre, floor.xz());
        area.region.height = area.region.height.map(|_| floor.y);
        if area.heights[0].is_finite() {
            area.heights = [floor.y, floor.y + area.heights[1] - area.heights[0]];
        }
        let reach = area.region.reach() + 1.0;
        for other in [before, floor.xz()].into_iter().flat_map(|centre| state.entities.near(centre.as_vec2(), reach)) {
            if !state.entities.is_spectator(other.handle.slot) {
                self.areas.follow(&state.def.areas, other, false, &mut state.events);
            }
        }
    }

    /// Call after an entity has been spawned or teleported. A player who appears in a portal must step in anew to travel.
    pub(crate) fn appear(&mut self, state: &mut MapState, handle: Handle) {
        if let Some(entity) = state.entities.present(handle).filter(|_| !state.def.areas.is_empty()) {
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
