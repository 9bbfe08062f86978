//! The side effects of a handler, which take place only if its changes to saved data commit.

use std::collections::BTreeMap;

use holm_engine::{Handle, Map};
use holm_protocol::{FieldValue, Worn};
use rustc_hash::FxHashSet;

use crate::Output;
use crate::screens::UiEvent;

/// Of the toasts and sounds of transactions that have been joined, only the newest are kept.
const MOST_JOINED_ONE_OFFS: usize = 1000;

#[derive(Default)]
pub(crate) struct Effects {
    pub(crate) ui_events: Vec<UiEvent>,
    /// Travel, queries and requests to the server.
    pub(crate) outputs: Vec<Output>,
    /// The promises of the handler's dialogues and queries, which are cancelled if it is undone.
    pub(crate) promises: Vec<u64>,
    /// The promises of its other waits, which are cancelled if it is undone after changing saved data.
    pub(crate) waits: Vec<u64>,
    /// Changes to players' fields and items, by handle bits. They apply at once, so handlers can read them, until undone.
    attributes: BTreeMap<u64, AttributesChange>,
    /// How many UI events were left when the outdated ones were last dropped.
    ui_events_after_pruning: usize,
}

/// A player's own fields and items, which may reveal saved data, such as what they have earned.
#[derive(Clone)]
struct Attributes {
    fields: Vec<FieldValue>,
    worn: Vec<Worn>,
}

struct AttributesChange {
    before: Attributes,
    /// Only a pending transaction has this.
    after: Option<Attributes>,
}

impl Attributes {
    fn of(player: Handle, map: &Map) -> Option<Self> {
        let facts = map.entity(player).filter(|facts| facts.kind == map.def().player_kind)?;
        Some(Self { fields: facts.fields.to_vec(), worn: facts.appearance.worn.clone() })
    }
}

impl Effects {
    /// Call before an entity's fields or items are changed.
    pub(crate) fn note_attributes(&mut self, entity: Handle, map: &Map) {
        if !self.attributes.contains_key(&entity.to_bits())
            && let Some(before) = Attributes::of(entity, map)
        {
            self.attributes.insert(entity.to_bits(), AttributesChange { before, after: None });
        }
    }

    /// Call when the transaction becomes pending. Players are not shown their new fields and items until it is decided.
    pub(crate) fn hold_attributes(&mut self, map: &mut Map) {
        for (bits, change) in self.attributes.iter_mut().filter(|(_, change)| change.after.is_none()) {
            change.after = Attributes::of(Handle::from_bits(*bits), map);
            map.clients().hold_attributes(Handle::from_bits(*bits), true);
        }
    }

    pub(crate) fn release_attributes(&self, map: &mut Map) {
        for (bits, _) in self.attributes.iter().filter(|(_, change)| change.after.is_some()) {
            map.clients().hold_attributes(Handle::from_bits(*bits), false);
        }
    }

    /// Undoes the changes to fields and items. Whatever a later handler has changed again is left as it is.
    pub(crate) fn restore_attributes(&self, map: &mut Map) {
        let def = std::sync::Arc::clone(map.def());
        for (bits, AttributesChange { before, after }) in &self.attributes {
            let player = Handle::from_bits(*bits);
            let Some(present) = Attributes::of(player, map) else { continue };
            let Ok(mut entity) = map.entity_mut(player) else { continue };
            let after = after.as_ref().unwrap_or(&present);
            for (index, field) in def.kinds[usize::from(def.player_kind)].fields.iter().enumerate() {
                if present.fields[index] == after.fields[index] {
                    entity.set_field(&field.name, before.fields[index].clone()).ok();
                }
            }
            if present.worn == after.worn {
                entity.change_appearance(|look| look.worn.clone_from(&before.worn));
            }
        }
    }

    /// Adds the effects of the next transaction, whose changes to fields and items must not be held yet.
    pub(crate) fn absorb(&mut self, next: Self) {
        self.ui_events.extend(next.ui_events);
        self.outputs.extend(next.outputs);
        self.promises.extend(next.promises);
        self.waits = next.waits;
        for (bits, change) in next.attributes {
            self.attributes.entry(bits).or_insert(change);
        }
        if self.ui_events.len() > 2 * self.ui_events_after_pruning.max(MOST_JOINED_ONE_OFFS) {
            let (mut slots, mut one_offs) = (FxHashSet::default(), 0);
            self.ui_events.reverse();
            self.ui_events.retain(|ui_event| {
                one_offs += usize::from(ui_event.slot.is_empty());
                let target = (ui_event.player.map(Handle::to_bits), ui_event.slot.clone());
                if ui_event.slot.is_empty() { one_offs <= MOST_JOINED_ONE_OFFS } else { slots.insert(target) }
            });
            self.ui_events.reverse();
            self.ui_events_after_pruning = self.ui_events.len();
        }
    }
}
