//! Keeps the colliders of entities in step with what their viewers are told, and notes each change to the fixed ones.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_replication::{Audience, Visibility};
use holm_sim::{Collider, ColliderId, Filter, Layer, Space};
use rustc_hash::FxHashMap;

use crate::entities::Entities;
use crate::entity::Entity;
use crate::{Handle, MapDef};

#[derive(Default)]
pub(crate) struct Solids {
    owners: FxHashMap<ColliderId, Handle>,
    /// The fixed colliders and the pools that have come, gone or changed since the paths and the physics last looked.
    pub(crate) changes: Vec<SpaceChange>,
}

pub(crate) struct SpaceChange {
    pub(crate) id: ColliderId,
    /// A box that held it before the change, or that holds it now.
    pub(crate) bounds: [DVec3; 2],
    pub(crate) is_still: bool,
    pub(crate) is_water: bool,
}

impl Solids {
    pub(crate) fn owner_of(&self, id: ColliderId) -> Option<Handle> {
        self.owners.get(&id).copied()
    }

    /// Notes that a collider is about to be removed, or has been added.
    pub(crate) fn note(&mut self, id: ColliderId, collider: &Collider) {
        let is_water = collider.is_water();
        if collider.layer == Layer::Fixed || is_water {
            self.changes.push(SpaceChange {
                id,
                bounds: collider.bounds(),
                is_still: collider.motion.is_none(),
                is_water,
            });
        }
    }

    /// Remakes the collider of each solid entity whose key, appearance or audience has changed.
    pub(crate) fn update(&mut self, def: &mut Arc<MapDef>, entities: &mut Entities) {
        while let Some(handle) = entities.changed_solids.pop() {
            let id = handle.id.collider();
            let new = entities.get(handle).and_then(|it| {
                let collider = def.level.collider_of(it.kind, &it.attributes.appearance, &it.tracks.nearest())?;
                Some(Collider { audience: audience_of(it.attributes.visibility), ..collider })
            });
            let space = space_mut(def);
            if let Some(old) = space.collider(id) {
                self.note(id, old);
            }
            let Some(new) = new else {
                space.remove(id);
                self.owners.remove(&id);
                continue;
            };
            let (bounds, placement) = (new.shape.bounds(), new.placement);
            let extent = bounds.mins.abs().max(bounds.maxs.abs()) * placement.scale;
            let is_upright = (placement.rotation * Vec3::Y).y > 0.999 && new.motion.is_none();
            entities.frame.set_radius(handle.slot, if is_upright { extent.xz().length() } else { extent.length() });
            self.note(id, &new);
            self.owners.insert(id, handle);
            space.insert(id, new);
        }
    }
}

/// Returns the colliders for changing. The first change copies the level, which other maps may share.
pub(crate) fn space_mut(def: &mut Arc<MapDef>) -> &mut Space {
    &mut Arc::make_mut(&mut Arc::make_mut(def).level).space
}

/// The number by which a private entity's collider is kept from those who cannot see it. It is zero for a public one.
pub(crate) fn audience_of(visibility: Visibility) -> u64 {
    match (visibility.audience, visibility.party) {
        (Audience::Everyone, _) => 0,
        (Audience::Party, Some(_)) => audiences_of(visibility)[0],
        (Audience::Party | Audience::Owner, _) => audiences_of(visibility)[1],
    }
}

/// The audiences that an entity is in: that of its party, and that of its owner.
pub(crate) fn audiences_of(visibility: Visibility) -> [u64; 2] {
    [visibility.party.map_or(0, |party| party.0 | 1 << 63), visibility.owner.map_or(1, |id| u64::from(id.0) + 2)]
}

impl Entity {
    /// Which colliders are there for this entity.
    pub(crate) fn filter(&self) -> Filter {
        Filter {
            own: Some(self.handle.id.collider()),
            audiences: audiences_of(self.attributes.visibility),
            ..Filter::default()
        }
    }
}
