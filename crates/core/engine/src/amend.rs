//! Changes the scenery of a running map, as an editor does. The entities stay, apart from those whose own entries have changed.

use std::sync::Arc;

use glam::Vec3Swizzles;
use holm_sim::{Collider, Space};

use crate::solids::space_mut;
use crate::{Handle, Map, MapDef};

/// An entity that is this near to the terrain rises and sinks with it.
const STANDING_METRES: f64 = 0.3;

impl Map {
    /// `before` is the definition that it was made from or last given. `def` must have the same kinds, locations, named scenery and
    /// areas, though the last two may have moved. Returns false, and changes nothing, if the map must start again instead.
    pub fn amend(&mut self, before: &MapDef, def: &Arc<MapDef>) -> bool {
        let (old, new) = (&before.level.space, &def.level.space);
        let is_reshaped = old.terrain() != new.terrain();
        if is_reshaped && self.rigid_bodies.has_joints() {
            return false;
        }
        let running = std::mem::replace(&mut self.state.def, Arc::clone(def));
        space_mut(&mut self.state.def).adopt_additions(&running.level.space, old);
        for (space, other) in [(old, new), (new, old)] {
            for (id, collider) in
                space.scenery().filter(|(id, it)| other.collider(*id).is_none_or(|twin| !is_alike(it, twin)))
            {
                self.state.solids.note(id, collider);
            }
        }
        self.state.solids.changes.sort_by_key(|change| change.id);
        self.triggers.amend(&mut self.state, before, &running);
        self.amend_parts(before, def);
        self.amend_spawns(before, def);
        if is_reshaped {
            self.ai.forget_ground();
            self.follow_terrain(old, new);
        }
        self.state.update_colliders();
        true
    }

    fn amend_parts(&mut self, before: &MapDef, def: &MapDef) {
        let parts =
            self.state.entities.iter().filter_map(|it| Some((it.handle, it.attributes.appearance.part? as usize)));
        for (handle, index) in parts.collect::<Vec<_>>() {
            let (old, new) = (&before.parts[index], &def.parts[index]);
            if old.course != new.course {
                self.courses.set(&mut self.state, handle, Some(new.course.clone()));
                self.state.entities.publish_jump(handle);
            }
            if (&old.prompt, old.is_hidden, old.is_passable) != (&new.prompt, new.is_hidden, new.is_passable) {
                self.state.entities.change_appearance(handle, |look| {
                    (look.prompt, look.is_hidden, look.is_passable) =
                        (new.prompt.clone(), new.is_hidden, new.is_passable);
                });
            }
            if before.level.parts[index] != def.level.parts[index] {
                self.state.entities.changed_solids.push(handle);
            }
        }
    }

    fn amend_spawns(&mut self, before: &MapDef, def: &MapDef) {
        let mut earlier: Vec<_> = before.spawns.iter().zip(std::mem::take(&mut self.spawned)).map(Some).collect();
        let take =
            |spawn| earlier.iter_mut().find_map(|it| it.take_if(|(old, _)| *old == spawn)).map(|(_, handles)| handles);
        let kept: Vec<Option<Vec<Handle>>> = def.spawns.iter().map(take).collect();
        for handle in earlier.into_iter().flatten().flat_map(|(_, handles)| handles) {
            if self.state.entities.get(handle).is_some() {
                self.vanish(handle);
            }
        }
        for (spawn, handles) in def.spawns.iter().zip(kept) {
            let handles =
                handles.unwrap_or_else(|| (0..spawn.count).filter_map(|_| self.spawn_one_of(spawn)).collect());
            self.spawned.push(handles);
        }
    }

    fn follow_terrain(&mut self, old: &Space, new: &Space) {
        let free = self.state.entities.iter().filter(|it| it.attributes.appearance.course.is_none());
        let places: Vec<_> = free.map(|it| (it.handle, it.body.position)).collect();
        // A physics world holds its terrain, so it is made again by taking out all of its bodies.
        let bodies: Vec<Handle> = places.iter().map(|it| it.0).filter(|it| self.rigid_bodies.contains(*it)).collect();
        for handle in &bodies {
            self.rigid_bodies.remove(&mut self.state, *handle);
        }
        for handle in bodies {
            self.rigid_bodies.add(&self.state, handle);
        }
        for (handle, feet) in places {
            let [from, to] = [old, new].map(|space| space.terrain().map(|it| f64::from(it.at(feet.xz()).height)));
            let is_standing = from.is_some_and(|from| (feet.y - from).abs() < STANDING_METRES);
            if let Some(height) = to.filter(|height| to != from && (is_standing || feet.y < *height)) {
                self.entity_mut(handle).and_then(|mut entity| entity.teleport(feet.with_y(height))).ok();
            }
        }
    }
}

fn is_alike(first: &Collider, second: &Collider) -> bool {
    first.placement == second.placement && first.surface == second.surface && first.bounds() == second.bounds()
}
