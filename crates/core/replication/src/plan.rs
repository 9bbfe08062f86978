//! What a map's thread decides about a round of snapshots, for an encoder to finish.

use std::ops::Range;

use holm_protocol::{OwnState, Receipt};

use crate::ViewRequest;

#[derive(Default)]
pub struct SnapshotPlans {
    pub(crate) list: Vec<Plan>,
    /// For each plan in turn, the messages that go before its snapshot, and then those that go after it.
    pub(crate) bytes: Vec<u8>,
}

/// All of one snapshot but its records.
pub(crate) struct Plan {
    /// The slot of the player's avatar.
    pub(crate) slot: u32,
    /// Whether the client knows no entities yet.
    pub(crate) is_arrival: bool,
    pub(crate) request: ViewRequest,
    pub(crate) sequence: u8,
    pub(crate) receipt: Option<Receipt>,
    pub(crate) own: Option<Box<OwnState>>,
    /// Where in the bytes the messages are that go before the snapshot.
    pub(crate) head: Range<usize>,
}

impl SnapshotPlans {
    /// Returns an empty list with room for as much as this one holds.
    pub fn with_same_capacity(&self) -> Self {
        Self { list: Vec::with_capacity(self.list.len()), bytes: Vec::with_capacity(self.bytes.len()) }
    }

    /// Messages that are appended to this go in the same frame as the snapshot that was planned last.
    #[inline]
    pub fn tail(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }

    /// Returns each plan, with the messages that go before and after its snapshot.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Plan, [&[u8]; 2])> {
        self.list.iter().enumerate().map(|(index, plan)| {
            let end = self.list.get(index + 1).map_or(self.bytes.len(), |next| next.head.start);
            (plan, [&self.bytes[plan.head.clone()], &self.bytes[plan.head.end..end]])
        })
    }
}
