//! Finds entities by their names and tags, whatever the letter case.

use std::collections::BTreeSet;

use holm_protocol::EntityId;

use crate::Handle;

/// Each entry is a folded word and an entity that has it. The id comes before the slot, so that the oldest is first.
#[derive(Default)]
pub(crate) struct LabelIndex(BTreeSet<(String, EntityId, u32)>);

impl LabelIndex {
    pub(crate) fn insert(&mut self, word: &str, handle: Handle) {
        self.0.insert((word.to_lowercase(), handle.id, handle.slot));
    }

    pub(crate) fn remove(&mut self, word: &str, handle: Handle) {
        self.0.remove(&(word.to_lowercase(), handle.id, handle.slot));
    }

    pub(crate) fn find(&self, word: &str) -> impl Iterator<Item = Handle> + use<'_> {
        let word = word.to_lowercase();
        let range = (word.clone(), EntityId(0), 0)..=(word, EntityId(u32::MAX), u32::MAX);
        self.0.range(range).map(|(_, id, slot)| Handle { slot: *slot, id: *id })
    }
}
