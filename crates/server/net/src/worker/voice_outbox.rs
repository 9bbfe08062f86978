//! The voices that wait for one worker's clients. A write costs far more than its bytes, so on a busy worker they wait for
//! the client's next snapshot, or for each other.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::link::LinkId;

/// A voice waits this long for each of the worker's clients who are hearing any, up to a limit just above the usual time
/// between two snapshots.
const PATIENCE_PER_LISTENER: Duration = Duration::from_micros(100);
const MOST_PATIENCE: Duration = Duration::from_millis(55);
/// This many bytes of voices fit in a datagram.
const MOST_BYTES: usize = 1000;

#[derive(Default)]
pub(super) struct VoiceOutbox {
    /// By the index in the link's id.
    waiting: Vec<Waiting>,
    deadlines: VecDeque<(Instant, LinkId)>,
    /// The number of the present second, and how many clients have heard a voice in it and in the one before.
    second: u32,
    listeners: [u32; 2],
}

#[derive(Default)]
struct Waiting {
    bytes: Vec<u8>,
    deadline: Option<Instant>,
    last_second: Option<u32>,
}

impl VoiceOutbox {
    pub(super) fn has_room(&self, id: LinkId, message: &[u8]) -> bool {
        self.waiting.get(id.index as usize).is_none_or(|waiting| waiting.bytes.len() + message.len() <= MOST_BYTES)
    }

    /// `loudness` takes the place of the message's last byte.
    pub(super) fn add(&mut self, id: LinkId, message: &[u8], loudness: u8, now: Instant) {
        let Some((_, shared)) = message.split_last() else { return };
        self.waiting.resize_with(self.waiting.len().max(id.index as usize + 1), Waiting::default);
        let waiting = &mut self.waiting[id.index as usize];
        waiting.bytes.extend_from_slice(shared);
        waiting.bytes.push(loudness);
        self.listeners[0] += u32::from(waiting.last_second.replace(self.second) != Some(self.second));
        if waiting.deadline.is_none() {
            let patience = (PATIENCE_PER_LISTENER * self.listeners[1]).min(MOST_PATIENCE);
            waiting.deadline = Some(now + patience);
            self.deadlines.push_back((now + patience, id));
        }
    }

    /// Moves the voices that wait for a link to the end of `frame`.
    #[inline]
    pub(super) fn take(&mut self, id: LinkId, frame: &mut Vec<u8>) {
        if let Some(waiting) = self.waiting.get_mut(id.index as usize)
            && waiting.deadline.take().is_some()
        {
            frame.append(&mut waiting.bytes);
        }
    }

    /// Returns a link whose voices can wait no longer.
    pub(super) fn pop_due(&mut self, now: Instant) -> Option<LinkId> {
        while let Some((deadline, id)) = self.deadlines.pop_front_if(|(deadline, _)| *deadline <= now) {
            if self.waiting[id.index as usize].deadline == Some(deadline) {
                return Some(id);
            }
        }
        None
    }

    pub(super) fn next_deadline(&self) -> Option<Instant> {
        self.deadlines.front().map(|(deadline, _)| *deadline)
    }

    /// Call about once a second.
    pub(super) fn begin_second(&mut self) {
        (self.second, self.listeners) = (self.second.wrapping_add(1), [0, self.listeners[0]]);
    }
}
