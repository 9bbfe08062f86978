//! The world's chat: one log, encoded once, in which each connection keeps its place.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use holm_common::{Event, Events, Topic};
use holm_protocol::{Channel, ChatLine, ServerMessage, decode, encode};
use holm_store::NodeId;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::player::{AccountId, Permissions};

/// A client that falls further behind than this misses lines.
const KEPT_LINES: usize = 512;
/// Lines beyond this wait for the next frame.
const MOST_BYTES_PER_FRAME: usize = 1024;

/// A line of chat, encoded once for all its recipients.
#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    /// The sender. Players who have blocked them do not get the line.
    pub from: AccountId,
    pub bytes: Arc<[u8]>,
    stamp: Stamp,
}

/// Identifies a line of the world's chat by the node where it was said, and its place in that node's log.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Stamp(NodeId, u64);

/// How far a connection has read.
pub(crate) struct ChatCursor {
    place: u64,
    /// For a reader who came from another node: the last line that they had from each node, if it had yet to arrive here.
    ahead: Box<[Stamp]>,
}

impl ChatCursor {
    pub(crate) fn at(place: u64) -> Self {
        Self { place, ahead: Box::default() }
    }

    fn has_had(&self, Stamp(node, place): Stamp) -> bool {
        self.ahead.iter().any(|last| last.0 == node && last.1 >= place)
    }
}

impl Event for Line {
    const TOPIC: Topic = Topic::Chat;
}

impl Line {
    pub fn new(from: AccountId, line: ChatLine) -> Self {
        Self { from, bytes: encode(&ServerMessage::Chat(line)).into(), stamp: Stamp::default() }
    }

    /// `named` is whom the line shows: its speaker, or in the speaker's own copy of a private one, its recipient.
    pub fn said(from: AccountId, channel: Channel, named: (AccountId, &str), is_staff: bool, text: &str) -> Self {
        let (account, name) = (named.0.0, named.1.into());
        Self::new(from, ChatLine::Said { channel, account, name, is_staff, text: text.into() })
    }

    fn read(&self) -> Option<ChatLine> {
        if let Ok(ServerMessage::Chat(line)) = decode(&self.bytes) { Some(line) } else { None }
    }
}

#[derive(Default)]
pub struct Chat {
    log: Mutex<Arc<ChatLog>>,
    events: Events,
    node: NodeId,
    hides_visits: AtomicBool,
}

#[derive(Clone, Default)]
pub struct ChatLog {
    lines: VecDeque<Line>,
    /// How many lines there have ever been.
    end: u64,
    /// The place of the last line from each node.
    newest: BTreeMap<NodeId, u64>,
}

impl Chat {
    pub fn new(events: Events, node: NodeId) -> Self {
        Self { log: Mutex::default(), events, node, hides_visits: false.into() }
    }

    /// A world without a channel for everyone does not tell everyone who comes and goes either.
    pub fn set_hides_visits(&self, hides_visits: bool) {
        self.hides_visits.store(hides_visits, Relaxed);
    }

    /// Posts that someone has joined or left. Returns the place from which they are to read.
    pub(crate) fn post_visit(&self, line: Line) -> u64 {
        if self.hides_visits.load(Relaxed) { self.count() } else { self.post(line) }
    }

    /// Posts a line on every node. Returns its place in this node's log.
    pub fn post(&self, mut line: Line) -> u64 {
        let mut log = self.log.lock();
        line.stamp = Stamp(self.node, log.end);
        self.events.publish(|| line.clone());
        Arc::make_mut(&mut log).push(line);
        log.end - 1
    }

    pub fn post_here(&self, line: Line) {
        Arc::make_mut(&mut self.log.lock()).push(line);
    }

    /// Writes the lines owed to a reader who is going to another node, and returns the last that they have had from each node.
    pub(crate) fn settle(&self, cursor: &mut ChatCursor, permissions: &Permissions, frame: &mut Vec<u8>) -> Vec<Stamp> {
        let log = self.log.lock();
        log.write(cursor, permissions, frame);
        log.newest.iter().map(|(node, place)| Stamp(*node, *place)).chain(cursor.ahead.clone()).collect()
    }

    /// Makes a cursor for a reader who has come from another node, which skips the lines that they have had.
    pub(crate) fn resume(&self, had: Vec<Stamp>) -> ChatCursor {
        let log = self.log.lock();
        let ahead = had.into_iter().filter(|Stamp(node, place)| log.newest.get(node) < Some(place)).collect();
        ChatCursor { place: log.end, ahead }
    }

    pub fn read(&self, place: &mut Option<u64>) -> Vec<ChatLine> {
        let log = self.log.lock();
        log.since(place.replace(log.end).unwrap_or(log.end)).filter_map(Line::read).collect()
    }

    /// How many lines there have ever been.
    pub fn count(&self) -> u64 {
        self.log.lock().end
    }

    /// Returns the log as it is now, so that a map takes the lock once a tick and not once a player. A line that is posted
    /// while this is held costs a copy of the log, so drop it soon.
    pub fn log(&self) -> Arc<ChatLog> {
        Arc::clone(&self.log.lock())
    }
}

impl ChatLog {
    #[inline]
    pub(crate) fn write(&self, cursor: &mut ChatCursor, permissions: &Permissions, frame: &mut Vec<u8>) {
        let full = frame.len() + MOST_BYTES_PER_FRAME;
        cursor.place = cursor.place.max(self.end - self.lines.len() as u64);
        for line in self.since(cursor.place) {
            if frame.len() >= full {
                break;
            }
            if !permissions.blocked.contains(&line.from) && !cursor.has_had(line.stamp) {
                frame.extend_from_slice(&line.bytes);
            }
            cursor.place += 1;
        }
    }

    fn since(&self, place: u64) -> impl Iterator<Item = &Line> {
        self.lines.range(self.lines.len().saturating_sub(self.end.saturating_sub(place) as usize)..)
    }

    fn push(&mut self, line: Line) {
        if self.lines.len() == KEPT_LINES {
            self.lines.pop_front();
        }
        self.newest.insert(line.stamp.0, line.stamp.1);
        self.lines.push_back(line);
        self.end += 1;
    }
}

#[cfg(test)]
mod tests {
    use holm_protocol::decode_each;

    use super::*;

    #[test]
    fn a_reader_that_fell_behind_gets_the_newest_lines_in_order_and_in_small_frames() {
        let (chat, mut cursor, mut names) = (Chat::default(), ChatCursor::at(0), Vec::new());
        for number in 0..2000 {
            chat.post(Line::new(AccountId(1), ChatLine::Joined { account: 1, name: number.to_string() }));
        }
        while cursor.place < 2000 {
            let mut frame = Vec::new();
            chat.log().write(&mut cursor, &Permissions::default(), &mut frame);
            assert!(frame.len() < MOST_BYTES_PER_FRAME + 10);
            for message in decode_each(&frame) {
                let Ok(ServerMessage::Chat(ChatLine::Joined { name, .. })) = message else { panic!("{message:?}") };
                names.push(name.parse::<usize>().unwrap());
            }
        }
        assert_eq!(names, (2000 - KEPT_LINES..2000).collect::<Vec<_>>());
    }
}
