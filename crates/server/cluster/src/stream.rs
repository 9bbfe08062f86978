//! Each node's events as a numbered stream, so that what the broker loses is noticed and sent again.

use std::collections::VecDeque;
use std::sync::Arc;

use holm_common::{EventBus, Topic};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

/// A reader that is further behind than this starts afresh, and misses the chat between.
const KEPT_BYTES: usize = 16 << 20;
/// This is a quarter of a broker's default limit on the size of a message.
const MOST_BYTES_PER_BATCH: usize = 256 << 10;

/// Takes events from any thread, and never waits. The default log has no readers, and drops every event.
#[derive(Clone, Default)]
pub(crate) struct EventLog(Option<Arc<(Mutex<Log>, Notify)>>);

#[derive(Default)]
struct Log {
    items: VecDeque<Item>,
    bytes: usize,
    /// `first` numbers the oldest item that is kept, and `cursor` the next item to send.
    first: u64,
    cursor: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Item {
    Event(Topic, Vec<u8>),
    /// The node publishes all its lasting state again after this item, so a reader can begin here.
    FreshStart,
}

/// A stretch of a node's stream. A batch with no items still says how far the stream has come.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct EventBatch {
    first: u64,
    items: Vec<Item>,
    /// The number of the oldest item that can still be sent again.
    oldest: u64,
}

impl Item {
    fn bytes(&self) -> usize {
        size_of::<Self>() + if let Self::Event(_, bytes) = self { bytes.len() } else { 0 }
    }
}

impl EventLog {
    pub(crate) fn new(has_readers: bool) -> Self {
        Self(has_readers.then(Arc::default))
    }

    pub(crate) fn push(&self, item: Item) {
        let Some((log, has_more)) = self.0.as_deref() else { return };
        let log = &mut *log.lock();
        log.bytes += item.bytes();
        log.items.push_back(item);
        while log.bytes > KEPT_BYTES {
            log.bytes -= log.items.pop_front().map_or(0, |oldest| oldest.bytes());
            log.first += 1;
        }
        has_more.notify_one();
    }

    /// Makes the log send again from item `to`. Returns false if that item is no longer kept.
    pub(crate) fn rewind(&self, to: u64) -> bool {
        let Some((log, has_more)) = self.0.as_deref() else { return false };
        let log = &mut *log.lock();
        if to >= log.first {
            log.cursor = log.cursor.min(to);
            has_more.notify_one();
        }
        to >= log.first
    }

    pub(crate) async fn more(&self) {
        if let Some((log, has_more)) = self.0.as_deref() {
            while log.lock().is_sent() {
                has_more.notified().await;
            }
        }
    }

    pub(crate) fn next_batch(&self) -> EventBatch {
        let Some((log, _)) = self.0.as_deref() else { return EventBatch::default() };
        let log = &mut *log.lock();
        let (first, mut bytes) = (log.cursor.max(log.first), 0);
        let fits = |item: &&Item| {
            let before = bytes;
            bytes += item.bytes();
            before < MOST_BYTES_PER_BATCH
        };
        let items: Vec<_> = log.items.range((first - log.first) as usize..).take_while(fits).cloned().collect();
        log.cursor = first + items.len() as u64;
        EventBatch { first, items, oldest: log.first }
    }
}

impl EventBus for EventLog {
    fn has_readers(&self) -> bool {
        self.0.is_some()
    }

    fn publish(&self, topic: Topic, event: Vec<u8>) {
        self.push(Item::Event(topic, event));
    }
}

impl Log {
    fn is_sent(&self) -> bool {
        self.cursor == self.first + self.items.len() as u64
    }
}

impl EventBatch {
    /// Passes items to `take` in order from `next`, with a fresh start only if the reader needs one. Returns whether
    /// there is a gap.
    pub(crate) fn read(self, next: &mut Option<u64>, mut take: impl FnMut(Item)) -> bool {
        *next = next.filter(|next| *next >= self.oldest);
        let end = self.first + self.items.len() as u64;
        for (number, item) in (self.first..).zip(self.items) {
            match item {
                Item::FreshStart if *next == Some(number) => {}
                Item::FreshStart if next.is_none() => take(item),
                Item::Event(..) if *next == Some(number) => take(item),
                _ => continue,
            }
            *next = Some(number + 1);
        }
        *next < Some(end)
    }
}

#[cfg(test)]
mod tests {
    use holm_protocol::encode;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_reader_gets_each_item_once_and_in_order_however_many_stretches_are_lost() {
        for seed in 0..200 {
            let (mut random, event_log) = (rand_pcg::Pcg32::seed_from_u64(seed), EventLog::new(true));
            let (mut next, mut told, mut heard) = (Some(0), Vec::new(), Vec::new());
            for step in 0..200_u8 {
                let is_calm = step > 190;
                if !is_calm && random.random_bool(0.7) {
                    told.push(vec![step; if random.random_bool(0.02) { 200_000 } else { 1 }]);
                    event_log.push(Item::Event(Topic::Chat, told[told.len() - 1].clone()));
                }
                // Another reader has asked for this fresh start.
                if !is_calm && random.random_bool(0.1) {
                    event_log.push(Item::FreshStart);
                }
                let batch = event_log.next_batch();
                let take = |item| if let Item::Event(_, bytes) = item { heard.push(bytes) } else { heard.push(vec![]) };
                if (is_calm || random.random_bool(0.6)) && batch.read(&mut next, take) {
                    assert!(event_log.rewind(next.unwrap()));
                }
            }
            assert!(heard == told, "seed {seed}");
        }
    }

    #[test]
    fn a_reader_that_is_too_far_behind_begins_at_a_fresh_start() {
        let (event_log, mut heard) = (EventLog::new(true), Vec::new());
        for _ in 0..100 {
            event_log.push(Item::Event(Topic::Chat, vec![0; 200_000]));
        }
        assert!(!event_log.rewind(3));
        for item in [Item::FreshStart, Item::Event(Topic::Chat, vec![7])] {
            event_log.push(item);
        }
        let mut next = Some(3);
        while event_log.next_batch().read(&mut next, |item| heard.push(encode(&item))) {}
        assert_eq!(heard, [encode(&Item::FreshStart), encode(&Item::Event(Topic::Chat, vec![7]))]);
    }
}
